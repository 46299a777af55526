/* A multiple of the period of the powers of x, by which any exponent can be shortened. It needs the
 * primes of M, but not those of p^d - 1. */
#ifndef BW_RECURRENCE_MODULAR_CYCLE_H
#define BW_RECURRENCE_MODULAR_CYCLE_H

#include "arith/factor.h"
#include "base/term_index.h"
#include "recurrence/modular/quotient.h"

/* x^(n + length) = x^n for every n >= start. */
typedef struct {
    mpz_t length;
    uint64_t start;
} bwi_cycle;

/* All the primes of M, or BW_LIMIT, which says that `work` needs them. */
bw_status bwi_split_modulus(bwi_factors *factors, const mpz_t modulus, const char *work,
                            bw_context *context);

/* Initialises the cycle if it succeeds. */
bw_status bwi_cycle_find(bwi_cycle *cycle, const bwi_quotient *quotient, bw_context *context);
void bwi_cycle_clear(bwi_cycle *cycle);

/* A short exponent that gives the same power as floor(k / stride), which is past the start. */
void bwi_cycle_shorten(mpz_t exponent, const bwi_cycle *cycle, const bwi_term_index *k,
                       uint64_t stride);

/* For all three steps: finding the cycle, shortening k, and the power. */
bwi_cost bwi_cycle_power_cost(const mpz_t modulus, double order, const bwi_term_index *k);

#endif
