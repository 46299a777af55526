/* Any text is refused with a printable cause, or gives a list or a recurrence whose fractions are
 * in lowest terms. The first byte picks a list, a generating function or an equation. */
#include "text/terms/terms.h"
#include "tests/text/fuzz/fuzz.h"

enum { MOST_BYTES = 1 << 20 };

static void require_canonical(const fmpq *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        require(fmpq_is_canonical(values + i));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    bw_context context;
    bwi_context_init(&context);
    bw_context_set_max_memory(&context, MOST_BYTES);
    BWI_SCOPED(bwi_string_clear) bwi_string folded = {0};
    const bwi_span text =
        bwi_fold_line(&folded, (bwi_span){(const char *)data + 1, (const char *)data + size});
    BWI_SCOPED(bwi_fractions_clear) bwi_fractions list = {0};
    bwi_given_recurrence *given = NULL;
    const int kind = data[0] % 4;
    int64_t offset = data[0] / 4 % 5 - 2;
    if (kind == 3)
        require(bwi_parse_list(&list, bwi_span_of("1, -1/2, 3"), false, &context) == BW_OK);
    const bw_status status =
        kind == 0   ? bwi_parse_list(&list, text, false, &context)
        : kind == 1 ? bwi_parse_generating_function(&given, &offset, data[0] >= 128, text, &context)
                    : bwi_parse_equation(&given, &offset, text, &list, &context);
    if (status != BW_OK) {
        require_sound_failure(status, &context);
        require(given == NULL);
    } else if (kind == 0) {
        require_canonical(list.items, list.count);
    } else {
        require(given->order <= given->count && given->count <= BWI_MAX_ORDER);
        require_canonical(given->signature, given->order + given->count);
    }
    bwi_given_free(given);
    return 0;
}
