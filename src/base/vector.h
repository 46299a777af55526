/* Vectors of 256 bits, in one AVX2 register or two of NEON. No other file names an intrinsic.
 *
 * Each operation gives the same bits on both, so a kernel and its proof are written once, and rest
 * only on what is promised here. tests/base/vector_test.c holds each one to plain C. */
#ifndef BW_BASE_VECTOR_H
#define BW_BASE_VECTOR_H

#include "base/machine.h"

/* One register of words, with C's operators, for a kernel that is its own portable twin. */
typedef uint64_t bwi_word_register
    __attribute__((vector_size(BWI_HAVE_AVX2 ? 32 : 16), aligned(8), may_alias));

#if BWI_HAVE_VECTORS

#define BWI_VECTOR BWI_INLINE BWI_VECTORIZED

/* A bwi_doubles is 4 doubles. A bwi_integers is 4 words, or 8 halves: half 2i is the low one of
 * word i. Lane 0 has the lowest address. */
#if BWI_HAVE_AVX2
#include <immintrin.h>

typedef __m256d bwi_doubles;
typedef __m256i bwi_integers;

#define BWI_EITHER(avx2, ...) avx2
#else
#include <arm_neon.h>

/* GCC would keep a vector type that is wider than a register on the stack. */
typedef struct {
    float64x2_t low, high;
} bwi_doubles;

typedef struct {
    uint64x2_t low, high;
} bwi_integers;

/* A register as four halves, and the vector of two registers of any kind. */
#define BWI_U32(a) ((uint32x4_t)(a))
#define BWI_JOIN(low, high) ((bwi_integers){(uint64x2_t)(low), (uint64x2_t)(high)})

#define BWI_EITHER(avx2, ...) __VA_ARGS__
#endif

/* An operation on two vectors, which NEON does register by register, taking each as a `view`. */
#define BWI_BY_REGISTER(type, name, avx2, neon, view)                                              \
    BWI_VECTOR type name(type a, type b)                                                           \
    {                                                                                              \
        return BWI_EITHER(avx2(a, b),                                                              \
                          (type){(__typeof__(a.low))neon((view)a.low, (view)b.low),                \
                                 (__typeof__(a.low))neon((view)a.high, (view)b.high)});            \
    }

/* ---- Memory. Any type may be read or written. ---- */

BWI_VECTOR bwi_integers bwi_vload_integers(const void *from)
{
    const uint8_t *bytes = from;
    return BWI_EITHER(_mm256_loadu_si256((const void *)bytes),
                      BWI_JOIN(vld1q_u8(bytes), vld1q_u8(bytes + 16)));
}

BWI_VECTOR void bwi_vstore_integers(void *to, bwi_integers a)
{
    BWI_EITHER(_mm256_storeu_si256(to, a), vst1q_u8(to, (uint8x16_t)a.low),
               vst1q_u8((uint8_t *)to + 16, (uint8x16_t)a.high));
}

/* The same bits. No operation converts a value: there the processors differ. */
BWI_VECTOR bwi_doubles bwi_vas_doubles(bwi_integers a)
{
    return BWI_EITHER((bwi_doubles)a, (bwi_doubles){(float64x2_t)a.low, (float64x2_t)a.high});
}

BWI_VECTOR bwi_integers bwi_vas_integers(bwi_doubles a)
{
    return BWI_EITHER((bwi_integers)a, BWI_JOIN(a.low, a.high));
}

BWI_VECTOR bwi_doubles bwi_vload_unaligned(const double *from)
{
    return BWI_EITHER(_mm256_loadu_pd(from), bwi_vas_doubles(bwi_vload_integers(from)));
}

BWI_VECTOR void bwi_vstore_unaligned(double *to, bwi_doubles a)
{
    BWI_EITHER(_mm256_storeu_pd(to, a), bwi_vstore_integers(to, bwi_vas_integers(a)));
}

/* The next three need an address that is a multiple of 32. */
BWI_VECTOR bwi_doubles bwi_vload(const double *from)
{
    return BWI_EITHER(_mm256_load_pd, bwi_vload_unaligned)(from);
}

BWI_VECTOR void bwi_vstore(double *to, bwi_doubles a)
{
    BWI_EITHER(_mm256_store_pd, bwi_vstore_unaligned)(to, a);
}

/* May write around the cache. After bwi_vstream_fence it is ordered as a plain store is. */
BWI_VECTOR void bwi_vstream(double *to, bwi_doubles a)
{
    BWI_EITHER(_mm256_stream_pd, bwi_vstore_unaligned)(to, a);
}

BWI_VECTOR void bwi_vstream_fence(void)
{
    BWI_EITHER(_mm_sfence(), (void)0);
}

/* Lanes 0 and 1 at `low`, and lanes 2 and 3 at `high`. */
BWI_VECTOR bwi_doubles bwi_vload_pairs(const double *low, const double *high)
{
    return BWI_EITHER(_mm256_loadu2_m128d(high, low),
                      (bwi_doubles){(float64x2_t)vld1q_u8((const uint8_t *)low),
                                    (float64x2_t)vld1q_u8((const uint8_t *)high)});
}

BWI_VECTOR void bwi_vstore_pairs(double *low, double *high, bwi_doubles a)
{
    BWI_EITHER(_mm256_storeu2_m128d(high, low, a), vst1q_u8((uint8_t *)low, (uint8x16_t)a.low),
               vst1q_u8((uint8_t *)high, (uint8x16_t)a.high));
}

/* ---- Doubles ----
 * Each result is the exact one rounded once, as IEEE 754 says, in the thread's rounding mode. No
 * two operations are merged into one: the build has -ffp-contract=off. Nothing is promised of NaNs
 * or subnormal numbers, and no kernel makes one. */

BWI_VECTOR bwi_doubles bwi_vsplat(double value)
{
    return BWI_EITHER(_mm256_set1_pd(value), (bwi_doubles){vdupq_n_f64(value), vdupq_n_f64(value)});
}

BWI_BY_REGISTER(bwi_doubles, bwi_vadd, _mm256_add_pd, vaddq_f64, float64x2_t)
BWI_BY_REGISTER(bwi_doubles, bwi_vsub, _mm256_sub_pd, vsubq_f64, float64x2_t)
BWI_BY_REGISTER(bwi_doubles, bwi_vmul, _mm256_mul_pd, vmulq_f64, float64x2_t)

/* c + a b, and c - a b. They are fused: the product is not rounded. */
BWI_VECTOR bwi_doubles bwi_vfma(bwi_doubles a, bwi_doubles b, bwi_doubles c)
{
    return BWI_EITHER(_mm256_fmadd_pd(a, b, c), (bwi_doubles){vfmaq_f64(c.low, a.low, b.low),
                                                              vfmaq_f64(c.high, a.high, b.high)});
}

BWI_VECTOR bwi_doubles bwi_vfnma(bwi_doubles a, bwi_doubles b, bwi_doubles c)
{
    return BWI_EITHER(_mm256_fnmadd_pd(a, b, c), (bwi_doubles){vfmsq_f64(c.low, a.low, b.low),
                                                               vfmsq_f64(c.high, a.high, b.high)});
}

/* The nearest integer, and the even one of two, whatever the rounding mode. */
BWI_VECTOR bwi_doubles bwi_vround(bwi_doubles a)
{
    return BWI_EITHER(_mm256_round_pd(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC),
                      (bwi_doubles){vrndnq_f64(a.low), vrndnq_f64(a.high)});
}

/* a0 b0 a2 b2, and a1 b1 a3 b3. */
BWI_BY_REGISTER(bwi_doubles, bwi_vevens, _mm256_unpacklo_pd, vtrn1q_f64, float64x2_t)
BWI_BY_REGISTER(bwi_doubles, bwi_vodds, _mm256_unpackhi_pd, vtrn2q_f64, float64x2_t)

/* a0 a2 a1 a3 */
BWI_VECTOR bwi_doubles bwi_vswap_middle(bwi_doubles a)
{
    return BWI_EITHER(_mm256_permute4x64_pd(a, 0xD8),
                      (bwi_doubles){vtrn1q_f64(a.low, a.high), vtrn2q_f64(a.low, a.high)});
}

/* ---- Words, modulo 2^64 ---- */

BWI_VECTOR bwi_integers bwi_vsplat64(uint64_t value)
{
    return BWI_EITHER(_mm256_set1_epi64x((int64_t)value),
                      BWI_JOIN(vdupq_n_u64(value), vdupq_n_u64(value)));
}

BWI_BY_REGISTER(bwi_integers, bwi_vand, _mm256_and_si256, vandq_u64, uint64x2_t)
BWI_BY_REGISTER(bwi_integers, bwi_vxor, _mm256_xor_si256, veorq_u64, uint64x2_t)
BWI_BY_REGISTER(bwi_integers, bwi_vadd64, _mm256_add_epi64, vaddq_u64, uint64x2_t)
BWI_BY_REGISTER(bwi_integers, bwi_vsub64, _mm256_sub_epi64, vsubq_u64, uint64x2_t)

/* Both shifts bring in zeros, and take 0 to 63 bits. */
BWI_VECTOR bwi_integers bwi_vshift_left64(bwi_integers a, int bits)
{
    return BWI_EITHER(_mm256_slli_epi64(a, bits), BWI_JOIN(a.low << bits, a.high << bits));
}

BWI_VECTOR bwi_integers bwi_vshift_right64(bwi_integers a, int bits)
{
    return BWI_EITHER(__builtin_constant_p(bits) ? _mm256_srli_epi64(a, bits)
                                                 : _mm256_srlv_epi64(a, _mm256_set1_epi64x(bits)),
                      BWI_JOIN(a.low >> bits, a.high >> bits));
}

/* The whole products of the low halves, taken as unsigned and as signed. */
BWI_VECTOR bwi_integers bwi_vmul_u32(bwi_integers a, bwi_integers b)
{
#if BWI_HAVE_AVX2
    return _mm256_mul_epu32(a, b);
#else
    const uint32x4_t x = vuzp1q_u32(BWI_U32(a.low), BWI_U32(a.high)),
                     y = vuzp1q_u32(BWI_U32(b.low), BWI_U32(b.high));
    return BWI_JOIN(vmull_u32(vget_low_u32(x), vget_low_u32(y)), vmull_high_u32(x, y));
#endif
}

BWI_VECTOR bwi_integers bwi_vmul_i32(bwi_integers a, bwi_integers b)
{
#if BWI_HAVE_AVX2
    return _mm256_mul_epi32(a, b);
#else
    const int32x4_t x = (int32x4_t)vuzp1q_u32(BWI_U32(a.low), BWI_U32(a.high));
    const int32x4_t y = (int32x4_t)vuzp1q_u32(BWI_U32(b.low), BWI_U32(b.high));
    return BWI_JOIN(vmull_s32(vget_low_s32(x), vget_low_s32(y)), vmull_high_s32(x, y));
#endif
}

BWI_VECTOR uint64_t bwi_vfirst64(bwi_integers a)
{
    return BWI_EITHER((uint64_t)a[0], vgetq_lane_u64(a.low, 0));
}

BWI_VECTOR uint64_t bwi_vsum64(bwi_integers a)
{
#if BWI_HAVE_AVX2
    const __m128i pair = _mm_add_epi64(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
    return (uint64_t)pair[0] + (uint64_t)pair[1];
#else
    return vaddvq_u64(vaddq_u64(a.low, a.high));
#endif
}

/* c0 a0 a1 a2, where c is *carry. That becomes a3 a0 a1 a2, for the next vector. */
BWI_VECTOR bwi_integers bwi_vslide64(bwi_integers a, bwi_integers *carry)
{
    const bwi_integers below = *carry;
    *carry = BWI_EITHER(_mm256_permute4x64_epi64(a, 0x93),
                        BWI_JOIN(vextq_u64(a.high, a.low, 1), vextq_u64(a.low, a.high, 1)));
    return BWI_EITHER(_mm256_blend_epi32(*carry, below, 0x03),
                      BWI_JOIN(vtrn1q_u64(below.low, a.low), carry->high));
}

/* ---- Halves, modulo 2^32 ---- */

BWI_VECTOR bwi_integers bwi_vsplat32(uint32_t value)
{
    return BWI_EITHER(_mm256_set1_epi32((int32_t)value),
                      BWI_JOIN(vdupq_n_u32(value), vdupq_n_u32(value)));
}

BWI_BY_REGISTER(bwi_integers, bwi_vadd32, _mm256_add_epi32, vaddq_u32, uint32x4_t)
BWI_BY_REGISTER(bwi_integers, bwi_vsub32, _mm256_sub_epi32, vsubq_u32, uint32x4_t)
BWI_BY_REGISTER(bwi_integers, bwi_vmin_u32, _mm256_min_epu32, vminq_u32, uint32x4_t)

/* -1 where a > b, and else 0. */
BWI_BY_REGISTER(bwi_integers, bwi_vgreater_i32, _mm256_cmpgt_epi32, vcgtq_s32, int32x4_t)

BWI_VECTOR bwi_integers bwi_vabs_i32(bwi_integers a)
{
    return BWI_EITHER(_mm256_abs_epi32(a),
                      BWI_JOIN(vabsq_s32((int32x4_t)a.low), vabsq_s32((int32x4_t)a.high)));
}

/* a times the sign of b, which is -1, 0 or 1. */
#define BWI_NEON_SIGN(a, b) vmulq_u32(BWI_U32(a), vsubq_u32(vcltzq_s32(b), vcgtzq_s32(b)))
BWI_BY_REGISTER(bwi_integers, bwi_vsign_i32, _mm256_sign_epi32, BWI_NEON_SIGN, int32x4_t)

/* a1 a1 a3 a3 ... */
BWI_VECTOR bwi_integers bwi_vrepeat_odds32(bwi_integers a)
{
    return BWI_EITHER(_mm256_shuffle_epi32(a, 0xF5),
                      BWI_JOIN(vtrn2q_u32(BWI_U32(a.low), BWI_U32(a.low)),
                               vtrn2q_u32(BWI_U32(a.high), BWI_U32(a.high))));
}

/* a0 b0 a2 b2 ..., and a1 b1 a3 b3 ... */
#define BWI_AVX2_EVENS(a, b) _mm256_blend_epi32(a, _mm256_slli_epi64(b, 32), 0xAA)
#define BWI_AVX2_ODDS(a, b) _mm256_blend_epi32(bwi_vrepeat_odds32(a), b, 0xAA)
BWI_BY_REGISTER(bwi_integers, bwi_vevens32, BWI_AVX2_EVENS, vtrn1q_u32, uint32x4_t)
BWI_BY_REGISTER(bwi_integers, bwi_vodds32, BWI_AVX2_ODDS, vtrn2q_u32, uint32x4_t)

/* c7 a0 a1 ... a6, where c is *carry. That becomes a, for the next vector. */
BWI_VECTOR bwi_integers bwi_vslide32(bwi_integers a, bwi_integers *carry)
{
    const bwi_integers below = *carry;
    *carry = a;
    return BWI_EITHER(_mm256_alignr_epi8(a, _mm256_permute2x128_si256(below, a, 0x21), 12),
                      BWI_JOIN(vextq_u32(BWI_U32(below.high), BWI_U32(a.low), 3),
                               vextq_u32(BWI_U32(a.low), BWI_U32(a.high), 3)));
}

/* The first 2, 4 or 8 halves, again and again. */
BWI_VECTOR bwi_integers bwi_vrepeat32(bwi_integers a, uint32_t count)
{
#if BWI_HAVE_AVX2
    const bwi_integers places = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    return _mm256_permutevar8x32_epi32(a, bwi_vand(places, bwi_vsplat32(count - 1)));
#else
    const uint64x2_t low = count == 2 ? vdupq_laneq_u64(a.low, 0) : a.low;
    return BWI_JOIN(low, count == 8 ? a.high : low);
#endif
}

/* The two become a0 b0 a1 b1 ... a7 b7. Unzipping undoes that. */
BWI_VECTOR void bwi_vzip32(bwi_integers *a, bwi_integers *b)
{
    const bwi_integers x = *a, y = *b;
#if BWI_HAVE_AVX2
    const bwi_integers low = _mm256_unpacklo_epi32(x, y), high = _mm256_unpackhi_epi32(x, y);
    *a = _mm256_permute2x128_si256(low, high, 0x20);
    *b = _mm256_permute2x128_si256(low, high, 0x31);
#else
    *a = BWI_JOIN(vzip1q_u32(BWI_U32(x.low), BWI_U32(y.low)),
                  vzip2q_u32(BWI_U32(x.low), BWI_U32(y.low)));
    *b = BWI_JOIN(vzip1q_u32(BWI_U32(x.high), BWI_U32(y.high)),
                  vzip2q_u32(BWI_U32(x.high), BWI_U32(y.high)));
#endif
}

BWI_VECTOR void bwi_vunzip32(bwi_integers *a, bwi_integers *b)
{
    const bwi_integers x = *a, y = *b;
#if BWI_HAVE_AVX2
    *a =
        _mm256_permute4x64_epi64((bwi_integers)_mm256_shuffle_ps((__m256)x, (__m256)y, 0x88), 0xD8);
    *b =
        _mm256_permute4x64_epi64((bwi_integers)_mm256_shuffle_ps((__m256)x, (__m256)y, 0xDD), 0xD8);
#else
    *a = BWI_JOIN(vuzp1q_u32(BWI_U32(x.low), BWI_U32(x.high)),
                  vuzp1q_u32(BWI_U32(y.low), BWI_U32(y.high)));
    *b = BWI_JOIN(vuzp2q_u32(BWI_U32(x.low), BWI_U32(x.high)),
                  vuzp2q_u32(BWI_U32(y.low), BWI_U32(y.high)));
#endif
}

#endif

#endif
