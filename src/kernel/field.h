/* Arithmetic modulo a prime p < 0.99996 * 2^50, on integers held in doubles, four at a time.
 * Every integer up to 8p is a double. Rounding is to nearest: see bwi_transform_usable. */
#ifndef BW_KERNEL_FIELD_H
#define BW_KERNEL_FIELD_H

#include "kernel/simd.h"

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

/* x - qp, for the integer q nearest to x times the rounded inverse; |x| must be below 2^51 p. That
 * inverse errs by one part in 2^53, so the result is at most p/2 + |x| / 2^53, and exact. For |x|
 * up to 8p that is below p/2 + 1, which we call reduced. */
BWI_VECTOR __m256d bwi_reduce(__m256d x, bwi_field field)
{
    const __m256d rounder = _mm256_set1_pd(BWI_ROUNDER);
    const __m256d quotient = _mm256_fmadd_pd(x, field.inverse, rounder) - rounder;
    return _mm256_fnmadd_pd(quotient, field.p, x);
}

/* a w modulo p, for a reduced w and |a| <= 4p. The product is high + low exactly, with |low| at
 * most |high| / 2^53, and |high| is just over 2p^2 at most, below 2^51 p. So the result is at most
 * p/2 + |a w| / 2^52, which is less than p/2 + |a| / 8. */
BWI_VECTOR __m256d bwi_times(__m256d a, __m256d w, bwi_field field)
{
    const __m256d high = a * w;
    return bwi_reduce(high, field) + _mm256_fmsub_pd(a, w, high);
}

#endif
#endif
