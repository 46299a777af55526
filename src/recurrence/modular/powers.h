/* Powers of x by the cheapest route, with what the queries of a batch share. */
#ifndef BW_RECURRENCE_MODULAR_POWERS_H
#define BW_RECURRENCE_MODULAR_POWERS_H

#include "arith/factor.h"
#include "base/cache.h"
#include "base/term_index.h"
#include "recurrence/modular/quotient.h"

/* For each modulus and recurrence, of which most ends of one board have the same: the cycle, and a
 * table of windows once enough powers have been asked for. */
typedef bwi_cache bwi_power_pool;

/* x^floor(k / stride). It admits its own cost. */
bw_status bwi_powers_of_x(bwi_remainder *power, bwi_power_pool *pool, const bwi_term_index *k,
                          uint64_t stride, bw_context *context);
bwi_cost bwi_powers_cost(const mpz_t modulus, double order, const bwi_term_index *k);

/* Write f = x^s g modulo a prime p, with g(0) not 0. If the irreducible factors of g have degrees
 * d_i and multiplicities at most p^t, then x^(N p^t) = 1 modulo p and g, for any common multiple N
 * of the p^d_i - 1. Each further p-th power gains a power of p. So modulo p^e and f, the powers of
 * x repeat after N p^(t + e - 1) steps, from x^(e s) on.
 *
 * For a p that divides the quotient's modulus, this fills an empty list with p^(t + e - 1) and then
 * the factors of an N: the m-th cyclotomic polynomial at p, for each m that divides some d_i. It
 * gives e s. */
uint64_t bwi_cycle_factors(fmpz_factor_t length, const bwi_quotient *quotient, const fmpz_t prime,
                           ulong exponent);
double bwi_cycle_factors_seconds(const fmpz_t prime, double order);

/* Initialises `factors`, even on failure, to all the primes of M. Or else BW_LIMIT, which says that
 * `work` needs them. */
bw_status bwi_split_modulus(bwi_factors *factors, const mpz_t modulus, const char *work,
                            bw_context *context);

#endif
