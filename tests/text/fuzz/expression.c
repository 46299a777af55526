/* Any text is refused with a printable cause, or has a value that reads back as itself. */
#include "tests/text/fuzz/fuzz.h"
#include "text/value.h"

enum { MOST_LIMBS_WRITTEN = 500 };

static void require_round_trip(const bwi_value *value, bw_context *context)
{
    bwi_string first = {0}, second = {0};
    bwi_value again;
    bwi_value_init(&again);
    bwi_value_write(value, 0, bwi_string_sink, &first);
    require(bwi_parse_expression(&again, bwi_string_span(&first), BWI_POWERS_KEPT_IF_LARGE,
                                 context) == BW_OK);
    bwi_value_write(&again, 0, bwi_string_sink, &second);
    require(strcmp(first.text, second.text) == 0);
    bwi_value_clear(&again);
    bwi_string_clear(&first);
    bwi_string_clear(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static bw_context context;
    const bwi_span text = {(const char *)data, (const char *)data + size};
    const bool is_range = bwi_span_find(text, "..") != text.end;
    bwi_value value;
    bwi_value_init(&value);
    const bw_status status =
        is_range ? bwi_parse_range(&value, text, &context)
                 : bwi_parse_expression(&value, text, BWI_POWERS_KEPT_IF_LARGE, &context);
    if (status != BW_OK)
        require_sound_failure(status, &context);
    else if (mpz_size(value.number) + mpz_size(value.base) + mpz_size(value.exponent) <
             MOST_LIMBS_WRITTEN)
        require_round_trip(&value, &context);
    int64_t word = 0;
    if (bwi_parse_word(&word, text))
        require(status == BW_OK && value.kind == BWI_VALUE_WORD && value.word == word);
    bwi_value_clear(&value);
    return 0;
}
