/* A contestant's output, read strictly: integers 0|-?[1-9][0-9]* between ASCII white space, after
 * an optional byte-order mark. */
#ifndef BW_JUDGE_CLAIM_H
#define BW_JUDGE_CLAIM_H

#include <stdio.h>

#include "judge/compose.h"

typedef enum { JUDGE_NO_TOKEN, JUDGE_INTEGER, JUDGE_MALFORMED } judge_token_kind;

typedef struct {
    judge_token_kind kind;
    bwi_string token;
    uint64_t length; /* of the whole token, which may go on past what was kept */
} judge_claim;

/* A stream, or if that is NULL, the text from `next` to `end`. */
typedef struct {
    FILE *stream;
    const char *next, *end;
    bool has_begun;
} judge_source;

judge_source judge_source_of_text(const char *text, size_t length);

/* Reads the next token. It keeps well over `expected_length` characters, but not without bound. A
 * read error looks like the end: see ferror. */
void judge_read_claim(judge_claim *claim, judge_source *source, size_t expected_length);

#endif
