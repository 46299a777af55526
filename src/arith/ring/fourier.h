/* The number-theoretic transform modulo M itself, on 32-bit words. It needs an M below 2^31 with
 * enough roots of unity: a prime such as 998244353, for which the size divides M - 1. */
#ifndef BW_ARITH_RING_FOURIER_H
#define BW_ARITH_RING_FOURIER_H

#include "arith/ring/ring.h"

/* A shorter factor is multiplied term by term. */
enum { BWI_FOURIER_MIN_LENGTH = 256 };

/* For polynomials modulo x^size - 1. Values 2 i and 2 i + 1 are at w_i and -w_i, and value i is at
 * the square of these; but a vector kernel keeps each 16 in an order of its own. */
typedef struct {
    uint32_t modulus, inverse; /* the second is 1 / M modulo 2^32 */
    size_t size;
    uint32_t *roots[2]; /* the w_i and their inverses, times 2^32 */
    uint32_t *values;   /* room for the arrays that were asked for, end to end */
    bwi_buffer buffer;
} bwi_fourier;

/* The size that holds so many coefficients, or 0 if M has too few roots of unity. */
size_t bwi_fourier_size(const mpz_t modulus, double length);

void bwi_fourier_init(bwi_fourier *fourier, const bwi_ring *ring, size_t size, size_t arrays);

static inline void bwi_fourier_clear(bwi_fourier *fourier)
{
    bwi_buffer_clear(&fourier->buffer);
}

void bwi_fourier_evaluate(uint32_t *values, bwi_ring_poly poly, const bwi_fourier *fourier);
/* The first so many coefficients. It spoils the values. */
void bwi_fourier_interpolate(ulong *coefficients, size_t count, uint32_t *values,
                             const bwi_fourier *fourier);

/* For a and q of at most size / 2 coefficients, let a(x) q(-x) = even(x^2) + x odd(x^2). Gives the
 * values of one of these two, times a unit that depends only on M. `half` may be `a`. */
void bwi_fourier_halve(uint32_t *half, const uint32_t *a, const uint32_t *q, bool is_odd,
                       const bwi_fourier *fourier);

/* A kernel's `multiply`. False, with nothing done, if M has too few roots. */
bool bwi_fourier_multiply(ulong *product, size_t first, size_t count, bwi_ring_poly a,
                          bwi_ring_poly b, const bwi_ring *ring);

/* Of one transform, with its share of the work on each value. */
double bwi_fourier_seconds(size_t size);

#endif
