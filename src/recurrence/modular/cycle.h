/* A multiple of the period of the powers of x, by which any exponent can be shortened. It needs the
 * primes of M, but not those of p^d - 1. */
#ifndef BW_RECURRENCE_MODULAR_CYCLE_H
#define BW_RECURRENCE_MODULAR_CYCLE_H

#include "arith/factor.h"
#include "base/term_index.h"
#include "recurrence/modular/quotient.h"

/* How a monic polynomial f splits modulo a prime p, which bounds the cycle of the powers of x.
 *
 * Write f = x^s g modulo p, with g(0) not 0. If the irreducible factors of g have degrees d_i and
 * multiplicities at most p^t, then x^(N p^t) = 1 modulo p and g, for any N that every p^d_i - 1
 * divides. Each further p-th power gains a power of p. So modulo p^e and f, the powers of x repeat
 * after N p^(t + e - 1) steps, from x^(e s) on. */
typedef struct {
    size_t zero_roots; /* s */
    ulong repetition;  /* t */
    size_t order;
    /* For each m up to the order: the m-th cyclotomic polynomial at p if m divides some d_i, or
     * else 0. The product of the former will do for N. */
    fmpz *values;
} bwi_splitting;

/* The prime divides the quotient's modulus. */
void bwi_splitting_init(bwi_splitting *splitting, const bwi_quotient *quotient, const fmpz_t prime);
void bwi_splitting_clear(bwi_splitting *splitting);
double bwi_splitting_seconds(const fmpz_t prime, double order);

/* x^(n + length) = x^n for every n >= start. */
typedef struct {
    mpz_t length;
    uint64_t start;
} bwi_cycle;

/* All the primes of M, or BW_LIMIT, which says that `work` needs them. */
bw_status bwi_split_modulus(bwi_factors *factors, const mpz_t modulus, const char *work,
                            bw_context *context);

/* Initialises the length if it succeeds. */
bw_status bwi_cycle_find(bwi_cycle *cycle, const bwi_quotient *quotient, bw_context *context);

/* A short exponent that gives the same power as floor(k / stride), which is past the start. */
void bwi_cycle_shorten(mpz_t exponent, const bwi_cycle *cycle, const bwi_term_index *k,
                       uint64_t stride);

/* For all three steps: finding the cycle, shortening k, and the power. */
bwi_cost bwi_cycle_power_cost(const mpz_t modulus, double order, const bwi_term_index *k);

#endif
