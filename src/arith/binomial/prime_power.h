/* Factorials modulo q = p^e. Write U(n) for the product of the integers up to n that p does not
 * divide. Then n! is p^v times U(n) U(n / p) U(n / p^2) ..., and U(n + q) = U(q) U(n), where U(q)
 * is -1, or 1 if q is a power of 2 other than 4. So a method need only give U below q. */
#ifndef BW_ARITH_BINOMIAL_PRIME_POWER_H
#define BW_ARITH_BINOMIAL_PRIME_POWER_H

#include "arith/binomial/word.h"
#include "base/cost.h"
#include "boardwalk.h"

typedef struct {
    mpz_t prime, power;
    uint64_t exponent;
    /* UINT64_MAX for one that is longer than a word, and so is past every argument. */
    uint64_t prime_word, power_word;
    bwi_word_modulus word; /* if the power fits one */
    bool period_negates;   /* U(q) = -1 */
} bwi_prime_power;

static inline bool bwi_power_is_word(const bwi_prime_power *q)
{
    return q->power_word != UINT64_MAX;
}

/* U is wanted `calls` times, at arguments up to `limit`, which is below q. */
typedef struct {
    uint64_t limit;
    double calls;
} bwi_demand;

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
