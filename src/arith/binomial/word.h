/* Products modulo a word. */
#ifndef BW_ARITH_BINOMIAL_WORD_H
#define BW_ARITH_BINOMIAL_WORD_H

#include <stdbool.h>
#include <stdint.h>

#include <gmp.h>

#include <flint/nmod.h>

#include "base/wide.h"

typedef struct {
    nmod_t mod;
    uint64_t reciprocal; /* (2^64 - 1) / n if residues fit 32 bits, else 0 */
} bwi_word_modulus;

static inline bwi_word_modulus bwi_word_modulus_of(uint64_t n)
{
    bwi_word_modulus modulus = {.reciprocal = n <= UINT64_C(1) << 32 ? UINT64_MAX / n : 0};
    nmod_init(&modulus.mod, n);
    return modulus;
}

/* For a, b < n. The reciprocal is within 1 of 2^64 / n and a b < 2^64, so the quotient is at most
 * one short. */
static inline uint64_t bwi_word_mul(uint64_t a, uint64_t b, const bwi_word_modulus *modulus)
{
    if (modulus->reciprocal == 0)
        return nmod_mul(a, b, modulus->mod);
    const uint64_t n = modulus->mod.n;
    const uint64_t product = a * b;
    const uint64_t rest = product - (uint64_t)(((bwi_u128)product * modulus->reciprocal) >> 64) * n;
    return rest >= n ? rest - n : rest;
}

/* The product of the integers above `low` up to `high`, for high < n. */
static inline uint64_t bwi_word_range_product(uint64_t low, uint64_t high,
                                              const bwi_word_modulus *modulus)
{
    enum { CHAINS = 4 }; /* independent, so that their latencies overlap */
    uint64_t chains[CHAINS] = {1, 1, 1, 1};
    for (; high - low >= CHAINS; low += CHAINS)
#pragma GCC unroll 4
        for (uint64_t i = 0; i < CHAINS; i++)
            chains[i] = bwi_word_mul(chains[i], low + i + 1, modulus);
    uint64_t product = 1;
    for (uint64_t i = 0; i < CHAINS; i++)
        product = bwi_word_mul(product, chains[i], modulus);
    while (low < high)
        product = bwi_word_mul(product, ++low, modulus);
    return product;
}

#endif
