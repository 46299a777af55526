/* Polynomials modulo M and a monic polynomial f of degree d. */
#ifndef BW_RECURRENCE_MODULAR_QUOTIENT_H
#define BW_RECURRENCE_MODULAR_QUOTIENT_H

#include "arith/factor.h"
#include "arith/ring/ring.h"
#include "base/cache.h"
#include "base/term_index.h"

/* x^d is the sum of rule[i] x^i: the recurrence is a(n + d) = the sum of rule[i] a(n + i). */
typedef struct {
    const bwi_ring *ring;
    size_t order;
    ulong *rule;
    ulong *reciprocal; /* floor(x^(2 d - 1) / f) */
} bwi_quotient;

/* From f's lower coefficients. The ring outlives the quotient. All zeros may be cleared too. */
bwi_quotient bwi_quotient_of(const ulong *f, size_t order, const bwi_ring *ring);
void bwi_quotient_clear(bwi_quotient *quotient);

/* Given the d terms before `terms`, writes the next `count`, which are at most d, or 1. */
void bwi_extend_terms(ulong *terms, size_t count, const bwi_quotient *quotient);
/* For bwi_quotient_of and d such terms; the bytes are their scratch. */
bwi_cost bwi_quotient_setup_cost(const mpz_t modulus, double order);

/* A polynomial of 1 to 2 d coefficients. A product is reduced only when it is next multiplied, so
 * the last one never is: its dot product with 2 d terms is already the term it stands for. */
typedef struct {
    const bwi_quotient *quotient;
    ulong *at;
    size_t length;
    ulong *spare;
} bwi_remainder;

/* The polynomial x, for d >= 1. */
bwi_remainder bwi_remainder_x(const bwi_quotient *quotient);
void bwi_remainder_clear(bwi_remainder *remainder);
void bwi_remainder_set(bwi_remainder *remainder, bwi_ring_poly value);

/* Brings it to at most d coefficients, and gives them. */
bwi_ring_poly bwi_remainder_reduce(bwi_remainder *remainder);

/* Term j, if it is x^j and `terms` are the first 2 d. */
void bwi_remainder_apply(ulong *term, const bwi_remainder *remainder, const ulong *terms);

/* The factor has at most d coefficients. */
void bwi_remainder_multiply(bwi_remainder *remainder, bwi_ring_poly factor);

bw_status bwi_remainder_power_of_x(bwi_remainder *remainder, const mpz_t exponent,
                                   bw_context *context);
/* For an exponent of at least 1. */
bw_status bwi_remainder_raise(bwi_remainder *remainder, const mpz_t exponent, bw_context *context);

/* For one product with its reduction. */
double bwi_quotient_product_seconds(const mpz_t modulus, double order);
/* For x to an exponent of this many bits. */
bwi_cost bwi_quotient_power_cost(const mpz_t modulus, double order, double bits);

/* Term k of the sequence that has these d >= 1 first terms, with no power of x. It applies only
 * where its cost is finite. */
bw_status bwi_term_by_halving(ulong *term, const bwi_quotient *quotient, const ulong *terms,
                              const mpz_t k, bw_context *context);
bwi_cost bwi_halving_cost(const mpz_t modulus, double order, double bits);

/* ---- Finding f ----
 * The shortest recurrence of a list of terms, modulo any M, factored or not.
 *
 * Two sequences with recurrences of orders d and n that agree on d + n terms agree for ever, over
 * any ring: the product of the two polynomials is a recurrence for their difference. So where the
 * true order is at most n, what the finder has is proved once it has read n more terms than its
 * order, and 2 n terms are always enough. */

/* M is the product of the parts' moduli, which are coprime. All zeros may be cleared. */
typedef struct {
    const bwi_ring *ring;
    struct bwi_reeds_sloane *parts;
    size_t part_count;
} bwi_finder;

/* The ring outlives it. It needs M split only as far as is quick. */
bwi_finder bwi_finder_of(const bwi_ring *ring, const bwi_factors *factors);
void bwi_finder_clear(bwi_finder *finder);

/* `terms` is the list from its start: each call brings a longer one. */
bw_status bwi_finder_read(bwi_finder *finder, const ulong *terms, size_t count,
                          bw_context *context);

size_t bwi_finder_order(const bwi_finder *finder);
/* The recurrence's monic polynomial. Release it with bwi_free. */
ulong *bwi_finder_polynomial(const bwi_finder *finder);

/* All of the above in one call. *rule is set only on success. */
bw_status bwi_find_rule(bwi_quotient *rule, const ulong *terms, size_t count, const bwi_ring *ring,
                        bw_context *context);

/* For 2 `order` terms. */
bwi_cost bwi_finder_cost(const mpz_t modulus, double order);

/* ---- Powers of x by the cheapest route, with what the queries of a batch share ---- */

/* For each modulus and recurrence, of which most ends of one board have the same: the cycle, and a
 * table of windows once enough powers have been asked for. */
typedef bwi_cache bwi_power_pool;

/* x^floor(k / stride). It admits its own cost. */
bw_status bwi_powers_of_x(bwi_remainder *power, bwi_power_pool *pool, const bwi_term_index *k,
                          uint64_t stride, bw_context *context);
bwi_cost bwi_powers_cost(const mpz_t modulus, double order, const bwi_term_index *k);

/* The same for the term that this power stands for, given the first 2 d. That may be cheaper. */
bw_status bwi_powers_term(ulong *term, const bwi_quotient *quotient, const ulong *terms,
                          bwi_power_pool *pool, const bwi_term_index *k, uint64_t stride,
                          bw_context *context);
bwi_cost bwi_powers_term_cost(const mpz_t modulus, double order, const bwi_term_index *k);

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
