/* Polynomials modulo M and a monic polynomial f of degree d. */
#ifndef BW_RECURRENCE_MODULAR_QUOTIENT_H
#define BW_RECURRENCE_MODULAR_QUOTIENT_H

#include "arith/ring/ring.h"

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

/* Given the d terms before `terms`, writes the next `count`. */
void bwi_extend_terms(ulong *terms, size_t count, const bwi_quotient *quotient);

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

#endif
