#include "judge/claim.h"

#include <string.h>

enum { SPARE_LENGTH = 1 << 20 };

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

judge_source judge_source_of_text(const char *text, size_t length)
{
    return length == 0 ? (judge_source){0} : (judge_source){.next = text, .end = text + length};
}

static int next_byte(judge_source *source)
{
    if (source->stream != NULL)
        return getc_unlocked(source->stream);
    return source->next == source->end ? EOF : (unsigned char)*source->next++;
}

static bool is_space(int byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static bool is_integer(const bwi_string *token)
{
    const size_t sign = token->text[0] == '-' ? 1 : 0;
    const size_t digits = strspn(token->text + sign, "0123456789");
    return digits > 0 && sign + digits == token->length &&
           (token->text[sign] != '0' || token->length == 1);
}

void judge_read_claim(judge_claim *claim, judge_source *source, size_t expected_length)
{
    bwi_string *token = &claim->token;
    judge_empty(token);
    uint64_t dropped = 0;
    bool ends_in_digits = true;
    for (int byte = next_byte(source); byte != EOF; byte = next_byte(source)) {
        const char character = (char)byte;
        if (is_space(byte) && token->length > 0)
            break;
        if (is_space(byte)) {
            source->has_begun = true;
        } else if (token->length < expected_length + SPARE_LENGTH) {
            (void)bwi_string_sink(token, &character, 1);
        } else {
            dropped++;
            ends_in_digits = ends_in_digits && byte >= '0' && byte <= '9';
        }
        if (!source->has_begun && token->length == strlen(BYTE_ORDER_MARK)) {
            source->has_begun = true;
            if (strcmp(token->text, BYTE_ORDER_MARK) == 0)
                judge_empty(token);
        }
    }
    source->has_begun = true;
    claim->length = token->length + dropped;
    if (token->length == 0)
        claim->kind = JUDGE_NO_TOKEN;
    else
        claim->kind = ends_in_digits && is_integer(token) ? JUDGE_INTEGER : JUDGE_MALFORMED;
}
