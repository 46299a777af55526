/* Pieces of text that need no terminator, and a string that grows. Nothing here heeds the locale.
 */
#ifndef BW_TEXT_SPAN_H
#define BW_TEXT_SPAN_H

#include "base/memory.h"

typedef struct {
    const char *start, *end;
} bwi_span;

static inline bwi_span bwi_span_of(const char *text)
{
    return (bwi_span){text, text + strlen(text)};
}

static inline size_t bwi_span_length(bwi_span span)
{
    return (size_t)(span.end - span.start);
}

static inline bool bwi_span_is_empty(bwi_span span)
{
    return span.start == span.end;
}

/* Byte for byte. */
static inline bool bwi_spans_match(bwi_span a, bwi_span b)
{
    return bwi_span_length(a) == bwi_span_length(b) &&
           (a.start == a.end || memcmp(a.start, b.start, bwi_span_length(a)) == 0);
}

static inline bool bwi_span_has(bwi_span span, char c)
{
    return memchr(span.start, c, bwi_span_length(span)) != NULL;
}

static inline bool bwi_span_has_any(bwi_span span, const char *set)
{
    while (*set != '\0' && !bwi_span_has(span, *set))
        set++;
    return *set != '\0';
}

static inline bool bwi_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char bwi_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool bwi_is_letter(char c)
{
    return bwi_lower(c) >= 'a' && bwi_lower(c) <= 'z';
}

static inline bool bwi_is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c) != NULL;
}

/* These four ignore the case of the span. `word` is in lower case. The first takes it off the
 * start, if it stands there. */
static inline bool bwi_span_take(bwi_span *span, const char *word)
{
    const char *at = span->start;
    for (; *word != '\0'; at++, word++)
        if (at == span->end || bwi_lower(*at) != *word)
            return false;
    span->start = at;
    return true;
}

static inline bool bwi_span_starts_with(bwi_span span, const char *word)
{
    return bwi_span_take(&span, word);
}

bool bwi_span_ends_with(bwi_span span, const char *word);
bool bwi_span_is(bwi_span span, const char *word);

/* The first character that is not in the set, or the end. */
const char *bwi_span_skip(bwi_span span, const char *set);
const char *bwi_span_skip_digits(bwi_span span);
/* The start of the span: up to the first character of the set, and as far as it is letters. */
bwi_span bwi_span_until(bwi_span span, const char *set);
bwi_span bwi_span_letters(bwi_span span);

bwi_span bwi_span_trim(bwi_span span, const char *set);
bool bwi_span_has_only(bwi_span span, const char *set);

/* Where `word` first starts, or the end. */
const char *bwi_span_find(bwi_span span, const char *word);

/* These take the first line, with its end, and the first word between ASCII white space. */
bwi_span bwi_span_take_line(bwi_span *span);
bwi_span bwi_span_take_word(bwi_span *span);
bool bwi_have_same_words(bwi_span a, bwi_span b);

enum { BWI_NOT_UTF8 = 0x110000 };

/* Takes one character off a span that is not empty. A byte that starts none is taken alone, and
 * given as BWI_NOT_UTF8 plus its value. */
uint32_t bwi_span_take_character(bwi_span *span);
size_t bwi_span_characters(bwi_span span);

/* All zeros is empty. After any append the text is terminated. */
typedef struct {
    char *text;
    size_t length, capacity;
} bwi_string;

/* The end of the text, with room for so many more characters and a terminator. */
static inline char *bwi_string_room(bwi_string *string, size_t more)
{
    if (string->length + more >= string->capacity)
        string->text = bwi_reserve(string->text, &string->capacity, string->length + more + 1, 1);
    return string->text + string->length;
}

/* Inline, since a batch's lines are made of many short pieces. */
static inline void bwi_string_add_bytes(bwi_string *string, const char *text, size_t length)
{
    char *room = bwi_string_room(string, length);
    memcpy(room, text, length);
    room[length] = '\0';
    string->length += length;
}

static inline void bwi_string_add(bwi_string *string, const char *text)
{
    bwi_string_add_bytes(string, text, strlen(text));
}

static inline void bwi_string_append(bwi_string *string, bwi_span span)
{
    bwi_string_add_bytes(string, span.start, bwi_span_length(span));
}

void bwi_string_append_without(bwi_string *string, bwi_span span, const char *set);
void bwi_string_printf(bwi_string *string, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void bwi_string_add_word(bwi_string *string, int64_t number);
void bwi_string_add_mpz(bwi_string *string, const mpz_t number, int radix);

/* Makes the text "", and keeps its room. */
void bwi_string_reset(bwi_string *string);
void bwi_string_clear(bwi_string *string);

static inline bwi_span bwi_string_span(const bwi_string *string)
{
    return string->text == NULL ? bwi_span_of("")
                                : (bwi_span){string->text, string->text + string->length};
}

/* A bw_sink_fn whose data is a string. */
bool bwi_string_sink(void *data, const char *text, size_t length);

#endif
