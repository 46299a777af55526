#include "arith/transform/carry.h"

#include "arith/transform/field.h"

#if BWI_HAVE_AVX2

/* Three digits of each of four sums, in the low halves of the lanes. */
typedef struct {
    __m256i low, middle, top;
} pieces;

/* With B the radix: the sum's top 52 bits, as a double, are within 2^12 of it, and the inverse of B
 * errs by another 2^10. So the quotient, below 2^34, leaves |low| < B/2 + 2^13. It has |middle| at
 * most B/2 and |top| at most 10. Each fits 32 bits, so only the low 32 are computed. */
BWI_VECTOR pieces cut(__m256i sums, __m256i radix, __m256d inverse)
{
    const __m256d rounder = _mm256_set1_pd(BWI_ROUNDER);
    const __m256d offset = _mm256_set1_pd(0x1.8p64);
    const __m256d rough =
        _mm256_xor_pd(_mm256_castsi256_pd(_mm256_srli_epi64(sums, 12)), offset) - offset;
    const __m256d rounded = _mm256_fmadd_pd(rough, inverse, rounder);
    const __m256i quotient = _mm256_castpd_si256(rounded);
    const __m256i top = _mm256_castpd_si256(_mm256_fmadd_pd(rounded - rounder, inverse, rounder));
    return (pieces){_mm256_sub_epi32(sums, _mm256_mul_epu32(quotient, radix)),
                    _mm256_sub_epi32(quotient, _mm256_mul_epu32(top, radix)), top};
}

BWI_VECTOR __m256i interleave(__m256i even, __m256i odd)
{
    return _mm256_blend_epi32(even, _mm256_slli_epi64(odd, 32), 0xAA);
}

/* Moves digits up a place. *before is the vector below, and becomes this one. */
BWI_VECTOR __m256i move_up(__m256i digits, __m256i *before)
{
    const __m256i straddling = _mm256_permute2x128_si256(*before, digits, 0x21);
    *before = digits;
    return _mm256_alignr_epi8(digits, straddling, 12);
}

/* -1 where a total is above half the radix, 1 where it is below minus that, and else 0. */
BWI_VECTOR __m256i correction(__m256i totals, __m256i half)
{
    return _mm256_sign_epi32(_mm256_cmpgt_epi32(_mm256_abs_epi32(totals), half), totals);
}

/* The three pieces of a place add up to less than B + 2^14 < 2^31. Taking B from that, or adding
 * it, leaves at most B/2; and the place below gives at most 1. */
BWI_AVX2 void bwi_carry(int32_t *digits, const bwi_sums *sums, size_t count, int32_t radix)
{
    const __m256i radixes = _mm256_set1_epi32(radix);
    const __m256d inverse = _mm256_set1_pd(1.0 / radix);
    __m256i *totals = (__m256i *)digits;
    __m256i before[2] = {{0}, {0}};
    for (size_t i = 0; i < count; i++) {
        const pieces even = cut(_mm256_load_si256((const __m256i *)sums[i].even), radixes, inverse);
        const pieces odd = cut(_mm256_load_si256((const __m256i *)sums[i].odd), radixes, inverse);
        const __m256i upper = _mm256_add_epi32(interleave(even.middle, odd.middle),
                                               move_up(interleave(even.top, odd.top), &before[0]));
        _mm256_storeu_si256(totals + i, _mm256_add_epi32(interleave(even.low, odd.low),
                                                         move_up(upper, &before[1])));
    }
    const __m256i half = _mm256_set1_epi32(radix / 2);
    __m256i below = _mm256_setzero_si256();
    for (size_t i = 0; i < count; i++) {
        const __m256i total = _mm256_loadu_si256(totals + i);
        const __m256i owed = correction(total, half);
        const __m256i digit = _mm256_add_epi32(total, _mm256_sign_epi32(radixes, owed));
        _mm256_storeu_si256(totals + i, _mm256_sub_epi32(digit, move_up(owed, &below)));
    }
}

#endif
