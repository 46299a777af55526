/* Arithmetic modulo a prime p < 0.99996 * 2^50, on integers held in doubles, four at a time.
 * Every integer up to 8p is a double. Rounding is to nearest: see bwi_transform_usable. */
#ifndef BW_ARITH_TRANSFORM_FIELD_H
#define BW_ARITH_TRANSFORM_FIELD_H

#include "base/machine.h"

#if BWI_HAVE_AVX2
#include <immintrin.h>

#define BWI_VECTOR static inline __attribute__((always_inline)) BWI_AVX2

/* Adding it rounds a number of magnitude up to 2^51 to an integer, which is then also the low bits
 * of the sum's encoding. */
#define BWI_ROUNDER 0x1.8p52

typedef struct {
    __m256d p, inverse;
} bwi_field;

BWI_VECTOR bwi_field bwi_field_of(double p)
{
    return (bwi_field){_mm256_set1_pd(p), _mm256_set1_pd(1 / p)};
}

/* x - qp, for an integer q near x / p. For |x| up to 8p the quotient errs by 2^-49 before it is
 * rounded to q, so the result is at most p/2 + 2, which we call reduced. */
BWI_VECTOR __m256d bwi_reduce(__m256d x, bwi_field field)
{
    const __m256d quotient =
        _mm256_round_pd(x * field.inverse, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
    return _mm256_fnmadd_pd(quotient, field.p, x);
}

/* a w modulo p, for a reduced w: at most p if |a| <= 4p, and 1.5p if |a| <= 8p.
 *
 * The product is high + low exactly. For |a| <= 4p, |high| < 2^101, so |low| <= 2^47 < 0.1251p. The
 * quotient is below 2^51, so rounding it to a double costs 1/8. The inverse of each of our primes
 * errs by less than 0.99 parts in 2^53, which costs 0.2475 more. With the half that rounding to an
 * integer costs, that is 0.998p. For 8p, all but that half is doubled. Each result on the way is an
 * integer below 2^53, and so exact. */
BWI_VECTOR __m256d bwi_times(__m256d a, __m256d w, bwi_field field)
{
    const __m256d high = a * w;
    const __m256d low = _mm256_fmsub_pd(a, w, high);
    return bwi_reduce(high, field) + low;
}

#endif
#endif
