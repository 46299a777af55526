/* A number as a user gives it: a word, a larger integer, a power too large to write, or a range. */
#ifndef BW_TEXT_VALUE_H
#define BW_TEXT_VALUE_H

#include "base/algebra.h"
#include "text/span.h"

typedef enum {
    BWI_VALUE_WORD,    /* `word`: every single number that fits one */
    BWI_VALUE_LARGE,   /* `number` */
    BWI_VALUE_POWER,   /* base^exponent + number */
    BWI_VALUE_RANGE,   /* number, number + step, ...: `terms` of them, at least 1 */
    BWI_VALUE_INTERVAL /* `side`, of a rectangle; `word` is its least */
} bwi_value_kind;

typedef struct {
    int64_t least, most; /* open at INT64_MIN or INT64_MAX */
} bwi_side;

typedef struct {
    bwi_value_kind kind;
    int64_t word;
    bwi_side side;
    mpz_t number, base, exponent, step;
    uint64_t terms;
} bwi_value;

/* Zero. Allocates nothing. */
void bwi_value_init(bwi_value *value);
void bwi_value_clear(bwi_value *value);
void bwi_value_set(bwi_value *value, const bwi_value *source);
void bwi_value_set_mpz(bwi_value *value, const mpz_t number);

static inline void bwi_value_set_word(bwi_value *value, int64_t word)
{
    value->kind = BWI_VALUE_WORD;
    value->word = word;
}

/* The value at a position of a range; a single number is the same at every position. Of a power it
 * gives only `number`. */
void bwi_value_get_mpz(mpz_t number, const bwi_value *value, uint64_t position);

/* The same in decimal, and a power as A^B, A^B+C or A^B-C. False if the sink fails. */
bool bwi_value_write(const bwi_value *value, uint64_t position, bw_sink_fn sink, void *data);

/* ---- The limits on what is read. docs/limits.md states them ---- */

enum {
    BWI_MAX_LINE_BYTES = 1 << 26,
    BWI_MAX_LINE_TOKENS = 4096,
    BWI_MAX_TITLE_LINES = 1000,
    BWI_MAX_NUMBER_LENGTH = 20000000,
    BWI_MAX_EXPRESSION_DEPTH = 200,
    /* Of any number written out: a little over 20 million digits. */
    BWI_MAX_NUMBER_BITS = 1 << 26,
    /* The bits of all an expression's products and powers together: about a second's work. */
    BWI_MAX_EXPRESSION_BITS = 1 << 27,
    /* Past this, a residue is found sooner from A^B+C than from K written out. */
    BWI_KEPT_POWER_BITS = 1 << 21,
    BWI_MAX_MAP_CELLS = 100000000,
    BWI_MAX_LISTED_BLOCKS = 10000000,
    BWI_MAX_THREADS_ASKED = 1024
};

/* ---- Expressions ----
 * Exact integer expressions. The size of each step is predicted before it is computed, and past a
 * limit above is BW_LIMIT. Messages quote the text. */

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

/* A weight, a term or a claim: an integer expression, a fraction of two such as 1/8, or a decimal
 * such as 0.125, 2., .5 or 1e-05. It is exactly what is written. */
bw_status bwi_parse_fraction(fmpq_t value, bwi_span text, bw_context *context);
/* The same as GMP holds it; and for a caller that needs no cause. */
bw_status bwi_parse_mpq(mpq_t value, bwi_span text, bw_context *context);
bool bwi_try_fraction(fmpq_t value, bwi_span text);
/* The same for a number in a file or a list, which a program may have printed from a double. A long
 * decimal is the short one that gives the same double. Unless strict, what may be rounded, a date
 * or an account's negative number is BW_INVALID. */
bw_status bwi_parse_printed_fraction(fmpq_t value, bwi_span text, bool is_strict,
                                     bw_context *context);
/* An integer, or a decimal such as 0.5, times `scale` and rounded down. */
bw_status bwi_parse_measure(mpz_t number, bwi_span text, uint64_t scale, bw_context *context);

/* The end of the literal that the text starts with, such as 1_000, 2.5e9 or .5; else its start. */
const char *bwi_literal_end(bwi_span text);

/* BW_INVALID if a number in text from a file has the form that a spreadsheet rounds to. */
bw_status bwi_refuse_rounded(bwi_span text, bw_context *context);

/* A..B or A..B..STEP. */
bw_status bwi_parse_range(bwi_value *value, bwi_span text, bw_context *context);

/* As a judge writes one: 0|-?[1-9][0-9]*. */
static inline bool bwi_is_plain_integer(bwi_span text)
{
    const bool is_negative = bwi_span_take(&text, "-");
    return !bwi_span_is_empty(text) && bwi_span_skip_digits(text) == text.end &&
           (*text.start != '0' || (!is_negative && bwi_span_length(text) == 1));
}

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
