/* The index k of a term, which may be too large to write out. */
#ifndef BW_CORE_INDEX_H
#define BW_CORE_INDEX_H

#include "boardwalk.h"

/* k is `value`, plus base^exponent if `is_power`. Then base >= 2, `value` has either sign, and k
 * is past 2^(2^20): beyond any pre-period. */
typedef struct {
    mpz_t value, base, exponent;
    bool is_power;
} bwi_index;

void bwi_index_init(bwi_index *k);
void bwi_index_clear(bwi_index *k);
void bwi_index_set(bwi_index *k, const bwi_index *source);

/* k modulo a positive number. */
void bwi_index_residue(mpz_t residue, const bwi_index *k, const mpz_t modulus);
uint64_t bwi_index_residue_word(const bwi_index *k, uint64_t modulus);

/* For predicting costs: INFINITY past the range of a double. */
double bwi_index_estimate(const bwi_index *k);

#endif
