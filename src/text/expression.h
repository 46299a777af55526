/* Exact integer expressions. The size of each step is predicted before it is computed, and past a
 * limit of text/bounds.h is BW_LIMIT. Messages quote the text. */
#ifndef BW_TEXT_EXPRESSION_H
#define BW_TEXT_EXPRESSION_H

#include "text/bounds.h"
#include "text/span.h"
#include "text/value.h"

/* What becomes of A^B, A^B+C and A^B-C: a power is kept as one if it has more bits than this. */
typedef enum {
    BWI_POWERS_WRITTEN = 0, /* never */
    BWI_POWERS_KEPT_IF_NEEDED = BWI_MAX_NUMBER_BITS,
    BWI_POWERS_KEPT_IF_LARGE = BWI_KEPT_POWER_BITS
} bwi_power_rule;

/* Sets a word, a large number or a power. After a failure the value is arbitrary. */
bw_status bwi_parse_expression(bwi_value *value, bwi_span text, bwi_power_rule powers,
                               bw_context *context);

bw_status bwi_parse_integer(mpz_t number, bwi_span text, bw_context *context);

/* An integer, or a decimal such as 0.5, times `scale` and rounded down. */
bw_status bwi_parse_measure(mpz_t number, bwi_span text, uint64_t scale, bw_context *context);

/* BW_INVALID if a number in text from a file has the form that a spreadsheet rounds to. */
bw_status bwi_refuse_rounded(bwi_span text, bw_context *context);

/* A..B or A..B..STEP. */
bw_status bwi_parse_range(bwi_value *value, bwi_span text, bw_context *context);

/* So many digits always fit a word, and stay below 2^62. */
enum { BWI_WORD_DIGITS = 18 };

/* The common case: an optional minus, and no more digits than that. */
static inline bool bwi_parse_word(int64_t *word, bwi_span text)
{
    const bool negative = text.start < text.end && *text.start == '-';
    text.start += negative;
    if (text.start == text.end || bwi_span_length(text) > BWI_WORD_DIGITS)
        return false;
    int64_t magnitude = 0;
    for (const char *at = text.start; at < text.end; at++) {
        if (!bwi_is_digit(*at))
            return false;
        magnitude = magnitude * 10 + (*at - '0');
    }
    *word = negative ? -magnitude : magnitude;
    return true;
}

#endif
