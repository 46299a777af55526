/* Factoring with bounded work. */
#ifndef BW_ARITH_FACTOR_H
#define BW_ARITH_FACTOR_H

#include "base/algebra.h"

/* The number is `cofactor` times the primes->num powers primes->p[i] ^ primes->exp[i]. The primes
 * are distinct and rise. The cofactor is prime to them, and is 1 if the number was fully split. */
typedef struct {
    fmpz_factor_t primes;
    fmpz_t cofactor;
} bwi_factors;

typedef enum {
    /* Trial division, perfect powers, whatever then fits a word, and primes of up to 1024 bits. */
    BWI_FACTOR_QUICK,
    /* Also any prime that bwi_is_prime accepts, and elliptic curves for up to about a second. */
    BWI_FACTOR_THOROUGH
} bwi_factor_effort;

/* The factors of n >= 1, or of 1 for NULL. A word is always fully split. Only the curves can be
 * cancelled, so BWI_FACTOR_QUICK cannot fail, and needs no context. Clear them in any case. */
bw_status bwi_factors_init(bwi_factors *factors, mpz_srcptr n, bwi_factor_effort effort,
                           bw_context *context);
void bwi_factors_clear(bwi_factors *factors);

/* Multiplies the number held by n >= 1, likewise. */
bw_status bwi_factors_multiply(bwi_factors *factors, const fmpz_t n, bwi_factor_effort effort,
                               bw_context *context);
/* The same for a power of what is known to be a prime that does not divide the cofactor. */
void bwi_factors_multiply_prime(bwi_factors *factors, const fmpz_t prime, ulong exponent);
bwi_cost bwi_factors_cost(size_t bits, bwi_factor_effort effort);

/* The number's coprime parts: its prime powers, and then the cofactor unless that is 1. */
static inline slong bwi_factors_parts(const bwi_factors *factors)
{
    return factors->primes->num + (fmpz_is_one(factors->cofactor) ? 0 : 1);
}

void bwi_factors_part(mpz_t part, const bwi_factors *factors, slong index);
/* The Chinese remainder theorem: adds to a residue the one that is `value` modulo a part of the
 * modulus, and 0 modulo the rest, which is prime to that part. */
void bwi_join_residue(mpz_t residue, const mpz_t modulus, const mpz_t value, const mpz_t part);

/* What "prime" means above. A proof below 2^64. Past that it is the Baillie-PSW test, which no
 * known composite passes. False for numbers of more than BWI_PRIME_MAX_BITS bits. */
enum { BWI_PRIME_MAX_BITS = 16384 };
bool bwi_is_prime(const fmpz_t n);

#endif
