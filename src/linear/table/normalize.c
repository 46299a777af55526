#include "linear/table/normalize.h"

#include <flint/flint.h>
#include <flint/nmod.h>
#include <flint/nmod_vec.h>

#include "base/machine.h"
#include "base/wide.h"

#if BWI_HAVE_AVX2
#include <immintrin.h>

BWI_AVX2 static void carry_avx2(uint64_t *words, uint64_t *carries, size_t count, size_t width,
                                uint32_t radix)
{
    const __m256i mask = _mm256_set1_epi64x((INT64_C(1) << radix) - 1);
    const __m256i shift = _mm256_set1_epi64x(radix);
    __m256i *limbs = (__m256i *)words;
    for (size_t i = 0; i < count; i++) {
        __m256i below = _mm256_set1_epi64x((int64_t)carries[i]);
        for (size_t j = 0; j < width; j += 4, limbs++) {
            const __m256i value = _mm256_loadu_si256(limbs);
            /* Each lane's high bits move up one lane, and the top lane's come round to lane 0. */
            const __m256i high =
                _mm256_permute4x64_epi64(_mm256_srlv_epi64(value, shift), _MM_SHUFFLE(2, 1, 0, 3));
            const __m256i gained = _mm256_blend_epi32(high, below, 0x03);
            _mm256_storeu_si256(limbs, _mm256_add_epi64(_mm256_and_si256(value, mask), gained));
            below = high;
        }
        carries[i] = (uint64_t)_mm_cvtsi128_si64(_mm256_castsi256_si128(below));
    }
}
#endif

void bwi_settle_carry(uint64_t *words, uint64_t *carries, size_t count, const bwi_layout *layout,
                      bool avx2)
{
    const size_t width = layout->width;
    const uint32_t radix = layout->radix;
#if BWI_HAVE_AVX2
    if (avx2) {
        carry_avx2(words, carries, count, width, radix);
        return;
    }
#else
    (void)avx2;
#endif
    const uint64_t mask = (UINT64_C(1) << radix) - 1;
    for (size_t i = 0; i < count; i++) {
        uint64_t below = carries[i];
        for (size_t j = 0; j < width; j++, words++) {
            const uint64_t value = *words;
            *words = (value & mask) + below;
            below = value >> radix;
        }
        carries[i] = below;
    }
}

/* The inverse is at least 2^64 / m - 1, so the quotient is short by at most 1. */
static void reduce_whole(uint64_t *words, size_t count, uint64_t modulus)
{
    const uint64_t inverse = UINT64_MAX / modulus;
    for (size_t i = 0; i < count; i++) {
        const uint64_t rest = words[i] - (uint64_t)((bwi_u128)words[i] * inverse >> 64) * modulus;
        words[i] = rest >= modulus ? rest - modulus : rest;
    }
}

/* A number is under 2^96 + 2^64, so its high word is at most 2^32, and halves are only used for a
 * modulus of at least 2^32. */
static void reduce_halves(uint64_t *words, size_t count, uint64_t modulus)
{
    nmod_t mod;
    nmod_init(&mod, modulus);
    for (size_t i = 0; i < count; i++, words += 2) {
        const bwi_u128 value = words[0] + ((bwi_u128)words[1] << 32);
        ulong high = (ulong)(value >> 64);
        high -= high >= modulus ? modulus : 0;
        ulong rest;
        NMOD_RED2(rest, high, (ulong)value, mod);
        words[0] = rest & UINT32_MAX;
        words[1] = rest >> 32;
    }
}

void bwi_settle_reduce(uint64_t *words, size_t count, const bwi_layout *layout)
{
    if (layout->width == 1)
        reduce_whole(words, count, layout->word_modulus);
    else
        reduce_halves(words, count, layout->word_modulus);
}
