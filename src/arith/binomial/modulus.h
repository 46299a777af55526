/* A modulus split into prime powers, with the factorials built so far for each. Any number of
 * threads may use one at once. */
#ifndef BW_ARITH_BINOMIAL_MODULUS_H
#define BW_ARITH_BINOMIAL_MODULUS_H

#include "arith/binomial/prime_power.h"
#include "arith/factor.h"
#include "base/cache.h"

typedef enum {
    BWI_BY_WORD_TABLE,
    BWI_BY_WIDE_TABLE,
    BWI_BY_CHECKPOINTS,
    BWI_BY_BLOCK_POLYNOMIALS,
    BWI_FACTORIAL_KINDS
} bwi_factorial_kind;

typedef struct {
    bwi_prime_power q;
    mpz_t idempotent;                     /* 1 modulo this part and 0 modulo the others */
    bwi_memo tables[BWI_FACTORIAL_KINDS]; /* of factorials; the newest reach furthest */
} bwi_modulus_part;

typedef struct {
    mpz_t value;
    bwi_factor_effort effort;
    mpz_t unsplit; /* the factor that so much effort could not split, or 1 */
    bwi_rent rent; /* the time that a larger table might have saved */
    size_t part_count;
    bwi_modulus_part parts[];
} bwi_modulus;

/* For a value of at least 1. Fails only if cancelled. */
bw_status bwi_modulus_new(bwi_modulus **modulus, const mpz_t value, bwi_factor_effort effort,
                          bw_context *context);
void bwi_modulus_free(void *item);

/* `count` factorials are wanted, of arguments up to `largest`. */
typedef struct {
    uint64_t largest;
    double count;
} bwi_factorial_need;

/* Of what bwi_factorials_get would build, and of each factorial. */
bwi_factorial_price bwi_factorials_price(bwi_modulus *modulus, bwi_modulus_part *part,
                                         bwi_factorial_kind kind, bwi_factorial_need need,
                                         uint32_t threads);
/* The factorials live as long as the modulus. This admits no cost. */
bw_status bwi_factorials_get(const bwi_p_free_factorials **factorials, bwi_modulus *modulus,
                             bwi_modulus_part *part, bwi_factorial_kind kind,
                             bwi_factorial_need need, bw_context *context);

/* Multiplies `residue` by n! without its factors p. */
void bwi_factorials_mul_factorial(mpz_t residue, const bwi_p_free_factorials *factorials,
                                  uint64_t n);
/* Sets `residue` to p^valuation times itself, over `divisor`, a unit that is overwritten. */
void bwi_factorials_finish(mpz_t residue, mpz_t divisor, uint64_t valuation,
                           const bwi_p_free_factorials *factorials);
/* (i + j + k)! / (i! j! k!). */
void bwi_factorials_multinomial(mpz_t residue, const bwi_p_free_factorials *factorials, uint64_t i,
                                uint64_t j, uint64_t k);

#endif
