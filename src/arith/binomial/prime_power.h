/* Factorials modulo q = p^e. Write U(n) for the product of the integers up to n that p does not
 * divide. Then n! is p^v times U(n) U(n / p) U(n / p^2) ..., and U(n + q) = U(q) U(n), where U(q)
 * is -1, or 1 if q is a power of 2 other than 4. So a method need only give U below q. */
#ifndef BW_ARITH_BINOMIAL_PRIME_POWER_H
#define BW_ARITH_BINOMIAL_PRIME_POWER_H

#include <gmp.h>

#include <flint/nmod.h>

#include "base/cost.h"
#include "base/wide.h"

typedef struct {
    nmod_t mod;
    uint64_t reciprocal; /* (2^64 - 1) / n if residues fit 32 bits, else 0 */
} bwi_word_modulus;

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

typedef struct {
    mpz_t prime, power;
    uint64_t exponent;
    /* UINT64_MAX for one that is longer than a word, and so is past every argument. */
    uint64_t prime_word, power_word;
    bwi_word_modulus word;  /* if the power fits one */
    bool period_negates;    /* U(q) = -1 */
    double product_seconds; /* of two residues, with the remainder */
} bwi_prime_power;

static inline bool bwi_power_is_word(const bwi_prime_power *q)
{
    return q->power_word != UINT64_MAX;
}

/* The digits of n in base p. */
static inline size_t bwi_prime_digits(const bwi_prime_power *q, uint64_t n)
{
    size_t digits = 1;
    for (; n >= q->prime_word; n /= q->prime_word)
        digits++;
    return digits;
}

/* U is wanted `calls` times, at arguments up to `limit`, which is below q. */
typedef struct {
    uint64_t limit;
    double calls;
} bwi_demand;

/* Fetching one value into an integer. */
#define BWI_LOOKUP_SECONDS (2.7 * BWI_RATE(integer_call))

/* A way to have U. What it builds is never changed, so threads may share it. */
typedef struct {
    /* Infinite seconds where it cannot apply. */
    bwi_cost (*build_cost)(const bwi_prime_power *q, bwi_demand demand, uint32_t threads);
    double (*call_seconds)(const bwi_prime_power *q, bwi_demand demand);
    /* Sets *built even if it is cancelled. */
    bw_status (*build)(void **built, const bwi_prime_power *q, bwi_demand demand,
                       bw_context *context);
    void (*release)(void *built);
    void (*get)(mpz_t product, const void *built, const bwi_prime_power *q, uint64_t n);
} bwi_factorial_method;

extern const bwi_factorial_method BWI_WORD_TABLE;  /* builds a bwi_word_table */
extern const bwi_factorial_method BWI_WIDE_TABLE;  /* the same for q of several words */
extern const bwi_factorial_method BWI_CHECKPOINTS; /* a large word prime, in square-root time */
extern const bwi_factorial_method BWI_BLOCK_POLYNOMIALS; /* a high power of a small prime */

#endif
