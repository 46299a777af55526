/* The exponent of a prime p in a count, from its residues modulo rising powers of p. */
#ifndef BW_ARITH_VALUATION_H
#define BW_ARITH_VALUATION_H

#include "boardwalk.h"

typedef struct {
    mpz_srcptr prime;
    bool is_certain;  /* if not, the next two mean nothing */
    bool is_infinite; /* the count is proved to be 0 */
    mpz_t exponent;
} bwi_valuation;

void bwi_valuation_init(bwi_valuation *valuation, const mpz_t prime);
void bwi_valuation_clear(bwi_valuation *valuation);

/* Takes the count modulo a power of p. Unless that is 0, it has the count's own exponent. */
void bwi_valuation_read(bwi_valuation *valuation, const mpz_t residue);

/* One try, modulo `power`, which may leave the valuation uncertain. */
typedef bw_status (*bwi_valuation_try_fn)(void *data, bwi_valuation *valuation, const mpz_t power);

/* The driver of valuations: squares the power from about `first_bits` on, until a try is certain.
 * BW_LIMIT if none is by 2^20 bits. */
bw_status bwi_find_valuation(bwi_valuation *valuation, size_t first_bits,
                             bwi_valuation_try_fn attempt, void *data, bw_context *context);

/* A power of the prime of at most so many bits, or else the prime. */
void bwi_prime_power_within(mpz_t power, const mpz_t prime, size_t bits);

#endif
