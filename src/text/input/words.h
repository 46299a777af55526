/* A line as names, which unlike tokens keep what is written, and may be any number. */
#ifndef BW_TEXT_INPUT_WORDS_H
#define BW_TEXT_INPUT_WORDS_H

#include "text/input/lines.h"

typedef struct {
    bwi_span text; /* without its quotes; empty for an empty cell, and past the end of the line */
    const char *at;
    char gap; /* what ends it: a comma, a semicolon or a bar; else a tab; else a space */
    bool is_quoted;
} bwi_word;

/* All zeros is fit to start. */
typedef struct {
    /* The character between the cells of CSV. If it is 0, blanks part words, with or without one
     * comma, semicolon or bar, but not inside brackets. */
    uint32_t separator;
    bwi_span rest;
    bwi_string unquoted;
} bwi_words;

/* The line is not folded. Its words live until the next start. */
static inline void bwi_words_start(bwi_words *words, bwi_span line)
{
    words->rest = line;
    words->unquoted.length = 0;
}

static inline void bwi_words_clear(bwi_words *words)
{
    bwi_string_clear(&words->unquoted);
}

static inline bool bwi_words_remain(const bwi_words *words)
{
    return words->rest.start < words->rest.end;
}

/* False if a quote or a bracket of the word at word->at has no partner. */
bool bwi_words_next(bwi_word *word, bwi_words *words);

/* Without the spaces of any kind at its ends. */
bwi_span bwi_trim_blanks(bwi_span text);

/* Takes a string in quotes, or all up to the partner of a bracket, as Python writes them; or else
 * one character. False if there is no partner. */
bool bwi_take_group(bwi_span *text);

#endif
