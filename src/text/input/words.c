#include "text/input/words.h"

/* What a character is to a line, by the ASCII that it folds to. */
typedef enum { PLAIN, BLANK, INVISIBLE, MARK, QUOTE, OPENING, CLOSING } role;

// clang-format off
static const uint8_t ROLES[128] = {
    [' '] = BLANK, ['\t'] = BLANK, ['\v'] = BLANK, ['\f'] = BLANK, [BWI_NO_BREAK_SPACE] = BLANK,
    [BWI_ZERO_WIDTH_SPACE] = INVISIBLE, [','] = MARK, [';'] = MARK, ['|'] = MARK,
    ['"'] = QUOTE, ['\''] = QUOTE,
    ['('] = OPENING, ['['] = OPENING, ['{'] = OPENING,
    [')'] = CLOSING, [']'] = CLOSING, ['}'] = CLOSING};
// clang-format on

typedef struct {
    uint32_t code;
    char ascii; /* or 0 */
    const char *end;
} character;

static character first_wide(bwi_span text)
{
    const uint32_t code = bwi_span_take_character(&text);
    return (character){code, bwi_fold_character(code), text.start};
}

/* Of a span that is not empty. */
static inline character first_of(bwi_span text)
{
    const unsigned char byte = (unsigned char)*text.start;
    return byte < 0x80 ? (character){byte, (char)byte, text.start + 1} : first_wide(text);
}

static inline role role_of(character c)
{
    return ROLES[(unsigned char)c.ascii];
}

/* An invisible character is a blank only beside a word: Persian has them inside. */
static inline bool is_blank(character c)
{
    return role_of(c) == BLANK || role_of(c) == INVISIBLE;
}

bwi_span bwi_trim_blanks(bwi_span text)
{
    while (text.start < text.end && is_blank(first_of(text)))
        text.start = first_of(text).end;
    while (text.start < text.end) {
        const char *last = text.end - 1;
        while (last > text.start && (*last & 0xc0) == 0x80)
            last--;
        if (!is_blank(first_of((bwi_span){last, text.end})))
            break;
        text.end = last;
    }
    return text;
}

bool bwi_take_group(bwi_span *text)
{
    size_t depth = 0;
    char quote = 0;
    bool follows_word = false; /* as the apostrophe of O'Neil does */
    do {
        const character c = first_of(*text);
        text->start = c.end;
        if (quote != 0 && c.ascii == '\\' && text->start < text->end)
            text->start = first_of(*text).end;
        else if (quote != 0)
            quote = (char)(c.ascii == quote ? 0 : quote);
        else if (role_of(c) == QUOTE && !follows_word)
            quote = c.ascii;
        else if (role_of(c) == OPENING || (role_of(c) == CLOSING && depth > 0))
            depth = role_of(c) == OPENING ? depth + 1 : depth - 1;
        follows_word = role_of(c) == PLAIN && c.ascii != ':';
    } while ((depth > 0 || quote != 0) && text->start < text->end);
    return depth == 0 && quote == 0;
}

static inline bool ends_word(const bwi_words *words, character c)
{
    return words->separator != 0 ? c.code == words->separator
                                 : role_of(c) == BLANK || role_of(c) == MARK;
}

/* Gives the gap that they make: 0 if there are none. */
static inline char take_blanks(bwi_span *rest, uint32_t separator)
{
    char gap = 0;
    while (rest->start < rest->end) {
        const character c = first_of(*rest);
        if (!is_blank(c) || c.code == separator)
            break;
        gap = gap == '\t' || c.code == '\t' ? '\t' : ' ';
        rest->start = c.end;
    }
    return gap;
}

/* Takes what follows a word. False if that does not part it from the next. */
static inline bool take_gap(bwi_word *word, bwi_words *words)
{
    word->gap = take_blanks(&words->rest, words->separator);
    if (!bwi_words_remain(words))
        return true;
    const character c = first_of(words->rest);
    if (!ends_word(words, c))
        return words->separator == 0 && word->gap != 0;
    word->gap = c.ascii;
    words->rest.start = c.end;
    return true;
}

/* As in CSV, a quote inside is written twice. It takes nothing if it fails. */
static bool take_quoted(bwi_word *word, bwi_words *words)
{
    const bwi_span whole = words->rest;
    const character quote = first_of(whole);
    /* The rest of the line has room from here on, so earlier words never move. */
    char *start = bwi_string_room(&words->unquoted, bwi_span_length(whole)), *end = start;
    for (bwi_span rest = {quote.end, whole.end}; rest.start < rest.end;) {
        const char *at = rest.start;
        const character c = first_of(rest);
        rest.start = c.end;
        if (quote.code < 0x80 ? c.code == quote.code : c.ascii == quote.ascii) {
            if (rest.start < rest.end && first_of(rest).code == c.code) {
                rest.start = first_of(rest).end;
            } else {
                words->rest = rest;
                word->is_quoted = take_gap(word, words);
                break;
            }
        }
        while (at < c.end)
            *end++ = *at++;
    }
    word->text = (bwi_span){start, end};
    if (word->is_quoted)
        words->unquoted.length += bwi_span_length(word->text);
    else
        words->rest = whole;
    return word->is_quoted;
}

bool bwi_words_next(bwi_word *word, bwi_words *words)
{
    (void)take_blanks(&words->rest, words->separator);
    bwi_span rest = words->rest;
    *word = (bwi_word){.at = rest.start};
    if (rest.start < rest.end && role_of(first_of(rest)) == QUOTE) {
        /* Other quotes may be part of a name, as in 't Zand. */
        if (take_quoted(word, words) || *word->at == '"')
            return word->is_quoted;
    }
    const char *end = rest.start;
    while (rest.start < rest.end) {
        const character c = first_of(rest);
        if (ends_word(words, c))
            break;
        if (words->separator != 0 || role_of(c) < OPENING)
            rest.start = c.end;
        else if (role_of(c) == CLOSING || !bwi_take_group(&rest))
            return false;
        end = is_blank(c) ? end : rest.start;
    }
    word->text = (bwi_span){word->at, end};
    words->rest = rest;
    return take_gap(word, words);
}
