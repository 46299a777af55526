#include "text/span.h"

#include "os/text.h"

bool bwi_span_ends_with(bwi_span span, const char *word)
{
    const size_t length = strlen(word);
    return bwi_span_length(span) >= length &&
           bwi_span_starts_with((bwi_span){span.end - length, span.end}, word);
}

bool bwi_span_is(bwi_span span, const char *word)
{
    return bwi_span_take(&span, word) && span.start == span.end;
}

const char *bwi_span_skip(bwi_span span, const char *set)
{
    while (span.start < span.end && bwi_is_one_of(*span.start, set))
        span.start++;
    return span.start;
}

const char *bwi_span_skip_digits(bwi_span span)
{
    while (span.start < span.end && bwi_is_digit(*span.start))
        span.start++;
    return span.start;
}

bwi_span bwi_span_until(bwi_span span, const char *set)
{
    const char *end = span.start;
    while (end < span.end && !bwi_is_one_of(*end, set))
        end++;
    return (bwi_span){span.start, end};
}

bwi_span bwi_span_letters(bwi_span span)
{
    const char *end = span.start;
    while (end < span.end && bwi_is_letter(*end))
        end++;
    return (bwi_span){span.start, end};
}

bwi_span bwi_span_trim(bwi_span span, const char *set)
{
    span.start = bwi_span_skip(span, set);
    while (span.end > span.start && bwi_is_one_of(span.end[-1], set))
        span.end--;
    return span;
}

bool bwi_span_has_only(bwi_span span, const char *set)
{
    return bwi_span_skip(span, set) == span.end;
}

const char *bwi_span_find(bwi_span span, const char *word)
{
    const char *found = bwi_os_find(span.start, bwi_span_length(span), word, strlen(word));
    return found == NULL ? span.end : found;
}

bwi_span bwi_span_take_line(bwi_span *span)
{
    const bwi_span line = {span->start, bwi_span_find(*span, "\n")};
    span->start = line.end + (line.end < span->end);
    return line;
}

bwi_span bwi_span_take_word(bwi_span *span)
{
    static const char spaces[] = " \t\n\v\f\r";
    span->start = bwi_span_skip(*span, spaces);
    const bwi_span word = bwi_span_until(*span, spaces);
    span->start = word.end;
    return word;
}

bool bwi_have_same_words(bwi_span a, bwi_span b)
{
    for (;;) {
        const bwi_span word = bwi_span_take_word(&a);
        if (!bwi_spans_match(word, bwi_span_take_word(&b)))
            return false;
        if (bwi_span_is_empty(word))
            return true;
    }
}

uint32_t bwi_span_take_character(bwi_span *span)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const uint32_t first = (unsigned char)*span->start++;
    if (first < 0x80)
        return first;
    const size_t more = first >= 0xf0 ? 3 : first >= 0xe0 ? 2 : 1;
    if (first < 0xc0 || first > 0xf4 || bwi_span_length(*span) < more)
        return BWI_NOT_UTF8 + first;
    uint32_t code = first & (0x3fU >> more);
    for (size_t i = 0; i < more; i++) {
        const uint32_t next = (unsigned char)span->start[i];
        if ((next & 0xc0) != 0x80)
            return BWI_NOT_UTF8 + first;
        code = code << 6 | (next & 0x3f);
    }
    if (code < least[more] || code >= BWI_NOT_UTF8 || (code >= 0xd800 && code <= 0xdfff))
        return BWI_NOT_UTF8 + first;
    span->start += more;
    return code;
}

size_t bwi_span_characters(bwi_span span)
{
    size_t count = 0;
    for (; span.start < span.end; count++)
        bwi_span_take_character(&span);
    return count;
}

void bwi_string_printf(bwi_string *string, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int needed = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    const size_t length = needed > 0 ? (size_t)needed : 0;
    va_start(arguments, format);
    (void)vsnprintf(bwi_string_room(string, length), length + 1, format, arguments);
    va_end(arguments);
    string->length += length;
}

void bwi_string_add_word(bwi_string *string, int64_t number)
{
    bwi_string_printf(string, "%" PRId64, number);
}

void bwi_string_add_mpz(bwi_string *string, const mpz_t number, int radix)
{
    char *room = bwi_string_room(string, mpz_sizeinbase(number, radix) + strlen("-"));
    string->length += strlen(mpz_get_str(room, radix, number));
}

void bwi_string_reset(bwi_string *string)
{
    string->length = 0;
    *bwi_string_room(string, 0) = '\0';
}

void bwi_string_append_without(bwi_string *string, bwi_span span, const char *set)
{
    for (const char *at = span.start; at < span.end; at++)
        if (!bwi_is_one_of(*at, set))
            bwi_string_add_bytes(string, at, 1);
}

void bwi_string_clear(bwi_string *string)
{
    bwi_free(string->text);
    *string = (bwi_string){0};
}

bool bwi_string_sink(void *data, const char *text, size_t length)
{
    bwi_string_add_bytes(data, text, length);
    return true;
}
