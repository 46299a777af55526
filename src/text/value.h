/* A number as a user gives it: a word, a larger integer, a power too large to write, or a range. */
#ifndef BW_TEXT_VALUE_H
#define BW_TEXT_VALUE_H

#include "boardwalk.h"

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

#endif
