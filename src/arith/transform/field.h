/* The finite fields of the transform: their roots of unity, and their arithmetic. */
#ifndef BW_ARITH_TRANSFORM_FIELD_H
#define BW_ARITH_TRANSFORM_FIELD_H

#include "base/vector.h"

/* A transform walks down a binary tree. Node j holds a polynomial modulo x^n - w(j)^2, and splits
 * it into node 2j, modulo x^(n/2) - w(j), and node 2j + 1, modulo x^(n/2) + w(j). Here w(j) is the
 * product, over the bits s of j, of a primitive 2^(s + 2)-th root of 1, each the square of the
 * next. So w(j) does not depend on the length, and w(j + i) = w(j) w(i) if j and i share no bit. */

enum {
    BWI_PRIME_COUNT = 3,
    BWI_TWO_ADICITY = 32, /* 2^32 divides each p - 1 */
    BWI_LISTED_ROOTS = 1 << 12
};

typedef enum { BWI_FORWARD, BWI_BACKWARD } bwi_direction;

/* All values are reduced. Those for BWI_BACKWARD are the inverses. */
typedef struct {
    _Alignas(32) double listed[2][BWI_LISTED_ROOTS]; /* w(j) */
    double of_bit[2][2 * BWI_TWO_ADICITY];           /* w(2^s) */
    double p;
    double inverse_of[BWI_PRIME_COUNT]; /* each earlier prime */
} bwi_prime;

/* The BWI_PRIME_COUNT primes. */
const bwi_prime *bwi_primes(void);

/* Arithmetic modulo a prime p < 0.99996 * 2^50, on integers held in doubles, a vector at a time.
 * Every integer up to 8p is a double.
 *
 * The bounds here and in the kernels hold for every processor alike, since they use only what
 * base/vector.h promises: each operation rounds once, bwi_vfma and bwi_vfnma included, and
 * bwi_vround errs by at most a half. Rounding is to nearest: see bwi_transform_usable. A zero may
 * have either sign: bits are read only after BWI_ROUNDER or the like has been added. */
#if BWI_HAVE_VECTORS

/* Adding it rounds a number of magnitude up to 2^51 to an integer, which is then also the low bits
 * of the sum's encoding. */
#define BWI_ROUNDER 0x1.8p52

typedef struct {
    bwi_doubles p, inverse;
} bwi_field;

BWI_VECTOR bwi_field bwi_field_of(double p)
{
    return (bwi_field){bwi_vsplat(p), bwi_vsplat(1 / p)};
}

/* What flipping these bits of its encoding adds to `bias`. */
BWI_VECTOR bwi_doubles bwi_flip_bits(bwi_integers bits, double bias)
{
    const bwi_doubles biases = bwi_vsplat(bias);
    return bwi_vsub(bwi_vas_doubles(bwi_vxor(bits, bwi_vas_integers(biases))), biases);
}

/* For lanes below 2^52. */
BWI_VECTOR bwi_doubles bwi_small_words_to_doubles(bwi_integers words)
{
    return bwi_flip_bits(words, 0x1p52);
}

BWI_VECTOR bwi_integers bwi_low_halves(bwi_integers words)
{
    return bwi_vand(words, bwi_vsplat64(UINT32_MAX));
}

/* x - qp, for an integer q near x / p, where |x| <= 2.00001p^2 keeps q below 2^51. For |x| up to 8p
 * the quotient errs by 2^-50 before it is rounded to q, so the result is at most p/2 + 2, which we
 * call reduced. It is exact, as qp is not rounded. */
BWI_VECTOR bwi_doubles bwi_reduce(bwi_doubles x, bwi_field field)
{
    const bwi_doubles rounder = bwi_vsplat(BWI_ROUNDER);
    return bwi_vfnma(bwi_vsub(bwi_vfma(x, field.inverse, rounder), rounder), field.p, x);
}

/* a w modulo p, for a reduced w and |a| <= 4p. It is at most p.
 *
 * The product is high - low exactly, since the error of a rounded product is a double, and the
 * fused operation finds it. As |high| < 2^101, |low| <= 2^47 < 0.1251p. The quotient is below 2^51,
 * and the inverse of each of our primes errs by less than 0.99 parts in 2^53, which costs 0.2475p.
 * With the half that rounding to an integer costs, that is 0.873p. Each result on the way is an
 * integer below 2^53, and so exact. */
BWI_VECTOR bwi_doubles bwi_times(bwi_doubles a, bwi_doubles w, bwi_field field)
{
    const bwi_doubles high = bwi_vmul(a, w);
    return bwi_vsub(bwi_reduce(high, field), bwi_vfnma(a, w, high));
}

/* The same for |a| <= 8p, which takes longer on some processors. Both errors above are doubled, and
 * rounding the quotient to a double costs 1/4 more, so it is at most 1.5p. */
BWI_VECTOR bwi_doubles bwi_times_large(bwi_doubles a, bwi_doubles w, bwi_field field)
{
    const bwi_doubles high = bwi_vmul(a, w);
    const bwi_doubles quotient = bwi_vround(bwi_vmul(high, field.inverse));
    return bwi_vsub(bwi_vfnma(quotient, field.p, high), bwi_vfnma(a, w, high));
}

#endif

/* w at the nodes under one node: level[s][i] is for the i-th of those s steps down. */
typedef struct {
    double p, inverse;
    bwi_direction direction;
    const double *level[BWI_TWO_ADICITY];
} bwi_roots;

/* For `depth` levels. Roots that are not listed are made in `room`, which then takes 2^depth
 * doubles and at least 8. */
void bwi_roots_under(bwi_roots *roots, const bwi_prime *prime, bwi_direction direction, size_t node,
                     int depth, double *room);

/* The least d with count <= 2^d. */
static inline int bwi_depth_of(size_t count)
{
    return count <= 1 ? 0 : 64 - __builtin_clzll(count - 1);
}

#endif
