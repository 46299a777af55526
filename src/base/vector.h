/* Vectors of 256 bits, in one AVX2 register or two of NEON; or under BWI_WIDE, of 512 bits. No
 * other file names an intrinsic.
 *
 * Each operation gives the same bits on all, so a kernel and its proof are written once, and rest
 * only on what is promised here. tests/base/vector_test.c holds each one to plain C. */
#ifndef BW_BASE_VECTOR_H
#define BW_BASE_VECTOR_H

#include "base/machine.h"

/* One register of words, with C's operators, for a kernel that is its own portable twin. */
typedef uint64_t bwi_word_register
    __attribute__((vector_size(BWI_HAVE_AVX2 ? 32 : 16), aligned(8), may_alias));

#if BWI_HAVE_VECTORS

#define BWI_VECTOR BWI_INLINE BWI_VECTORIZED

/* A bwi_doubles is BWI_LANES doubles. A bwi_integers is as many words, or twice as many halves:
 * half 2i is the low one of word i. Lane 0 has the lowest address. */
#if BWI_HAVE_AVX2
#include <immintrin.h>

#ifdef BWI_WIDE
#define BWI_LANES 8
typedef __m512d bwi_doubles;
typedef __m512i bwi_integers;
#define BWI_X86(name) _mm512_##name
#define BWI_BY_WIDTH(narrow, ...) __VA_ARGS__
#else
#define BWI_LANES 4
typedef __m256d bwi_doubles;
typedef __m256i bwi_integers;
#define BWI_X86(name) _mm256_##name
#define BWI_BY_WIDTH(narrow, ...) narrow
#endif

#define BWI_EITHER(avx2, ...) avx2
#else
#include <arm_neon.h>

#define BWI_LANES 4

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
    return BWI_EITHER(BWI_BY_WIDTH(_mm256_loadu_si256, _mm512_loadu_si512)((const void *)bytes),
                      BWI_JOIN(vld1q_u8(bytes), vld1q_u8(bytes + 16)));
}

BWI_VECTOR void bwi_vstore_integers(void *to, bwi_integers a)
{
    BWI_EITHER(BWI_BY_WIDTH(_mm256_storeu_si256, _mm512_storeu_si512)(to, a),
               vst1q_u8(to, (uint8x16_t)a.low), vst1q_u8((uint8_t *)to + 16, (uint8x16_t)a.high));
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
    return BWI_EITHER(BWI_X86(loadu_pd)(from), bwi_vas_doubles(bwi_vload_integers(from)));
}

BWI_VECTOR void bwi_vstore_unaligned(double *to, bwi_doubles a)
{
    BWI_EITHER(BWI_X86(storeu_pd)(to, a), bwi_vstore_integers(to, bwi_vas_integers(a)));
}

/* The next three need an address that is a multiple of the vector's size. */
BWI_VECTOR bwi_doubles bwi_vload(const double *from)
{
    return BWI_EITHER(BWI_X86(load_pd), bwi_vload_unaligned)(from);
}

BWI_VECTOR void bwi_vstore(double *to, bwi_doubles a)
{
    BWI_EITHER(BWI_X86(store_pd), bwi_vstore_unaligned)(to, a);
}

/* May write around the cache. After bwi_vstream_fence it is ordered as a plain store is. */
BWI_VECTOR void bwi_vstream(double *to, bwi_doubles a)
{
    BWI_EITHER(BWI_X86(stream_pd), bwi_vstore_unaligned)(to, a);
}

BWI_VECTOR void bwi_vstream_fence(void)
{
    BWI_EITHER(_mm_sfence(), (void)0);
}

/* ---- Doubles ----
 * Each result is the exact one rounded once, as IEEE 754 says, in the thread's rounding mode. No
 * two operations are merged into one: the build has -ffp-contract=off. Nothing is promised of NaNs
 * or subnormal numbers, and no kernel makes one. */

BWI_VECTOR bwi_doubles bwi_vsplat(double value)
{
    return BWI_EITHER(BWI_X86(set1_pd)(value),
                      (bwi_doubles){vdupq_n_f64(value), vdupq_n_f64(value)});
}

BWI_BY_REGISTER(bwi_doubles, bwi_vadd, BWI_X86(add_pd), vaddq_f64, float64x2_t)
BWI_BY_REGISTER(bwi_doubles, bwi_vsub, BWI_X86(sub_pd), vsubq_f64, float64x2_t)
BWI_BY_REGISTER(bwi_doubles, bwi_vmul, BWI_X86(mul_pd), vmulq_f64, float64x2_t)

/* c + a b, and c - a b. They are fused: the product is not rounded. */
BWI_VECTOR bwi_doubles bwi_vfma(bwi_doubles a, bwi_doubles b, bwi_doubles c)
{
    return BWI_EITHER(BWI_X86(fmadd_pd)(a, b, c), (bwi_doubles){vfmaq_f64(c.low, a.low, b.low),
                                                                vfmaq_f64(c.high, a.high, b.high)});
}

BWI_VECTOR bwi_doubles bwi_vfnma(bwi_doubles a, bwi_doubles b, bwi_doubles c)
{
    return BWI_EITHER(
        BWI_X86(fnmadd_pd)(a, b, c),
        (bwi_doubles){vfmsq_f64(c.low, a.low, b.low), vfmsq_f64(c.high, a.high, b.high)});
}

/* The nearest integer, and the even one of two, whatever the rounding mode. */
BWI_VECTOR bwi_doubles bwi_vround(bwi_doubles a)
{
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion" /* in GCC's own macro for AVX-512 */
    return BWI_EITHER(BWI_BY_WIDTH(_mm256_round_pd(a, _MM_FROUND_NO_EXC),
                                   _mm512_roundscale_pd(a, _MM_FROUND_NO_EXC)),
                      (bwi_doubles){vrndnq_f64(a.low), vrndnq_f64(a.high)});
#pragma GCC diagnostic pop
}

/* In the next two, `run` is a constant: a power of 2 below BWI_LANES. */

/* Swaps each odd run of lanes in a with the even run before that place in b. For runs of 1, the two
 * become a0 b0 a2 b2 ... and a1 b1 a3 b3 ... */
BWI_VECTOR void bwi_vexchange(bwi_doubles *a, bwi_doubles *b, size_t run)
{
    const bwi_doubles x = *a, y = *b;
#if BWI_LANES == 8
    *a = run == 1   ? _mm512_unpacklo_pd(x, y)
         : run == 2 ? _mm512_mask_permutex_pd(x, 0xCC, y, 0x44)
                    : _mm512_shuffle_f64x2(x, y, 0x44);
    *b = run == 1   ? _mm512_unpackhi_pd(x, y)
         : run == 2 ? _mm512_mask_permutex_pd(y, 0x33, x, 0xEE)
                    : _mm512_shuffle_f64x2(x, y, 0xEE);
#elif BWI_HAVE_AVX2
    *a = run == 1 ? _mm256_unpacklo_pd(x, y) : _mm256_permute2f128_pd(x, y, 0x20);
    *b = run == 1 ? _mm256_unpackhi_pd(x, y) : _mm256_permute2f128_pd(x, y, 0x31);
#else
    *a = run == 1 ? (bwi_doubles){vtrn1q_f64(x.low, y.low), vtrn1q_f64(x.high, y.high)}
                  : (bwi_doubles){x.low, y.low};
    *b = run == 1 ? (bwi_doubles){vtrn2q_f64(x.low, y.low), vtrn2q_f64(x.high, y.high)}
                  : (bwi_doubles){x.high, y.high};
#endif
}

/* Lane i is from[i / run]. */
BWI_VECTOR bwi_doubles bwi_vload_runs(const double *from, size_t run)
{
    if (run == 1)
        return bwi_vload_unaligned(from);
#if BWI_LANES == 8
    return run == 2
               ? _mm512_permutexvar_pd(_mm512_setr_epi64(0, 0, 1, 1, 2, 2, 3, 3),
                                       _mm512_castpd256_pd512(_mm256_loadu_pd(from)))
               : _mm512_mask_broadcastsd_pd(_mm512_set1_pd(from[0]), 0xF0, _mm_load_sd(from + 1));
#else
    return BWI_EITHER(_mm256_blend_pd(_mm256_set1_pd(from[0]), _mm256_set1_pd(from[1]), 0x0C),
                      (bwi_doubles){vdupq_n_f64(from[0]), vdupq_n_f64(from[1])});
#endif
}

/* ---- Words, modulo 2^64 ---- */

BWI_VECTOR bwi_integers bwi_vsplat64(uint64_t value)
{
    return BWI_EITHER(BWI_BY_WIDTH(_mm256_set1_epi64x, _mm512_set1_epi64)((int64_t)value),
                      BWI_JOIN(vdupq_n_u64(value), vdupq_n_u64(value)));
}

BWI_BY_REGISTER(bwi_integers, bwi_vand, BWI_BY_WIDTH(_mm256_and_si256, _mm512_and_si512), vandq_u64,
                uint64x2_t)
BWI_BY_REGISTER(bwi_integers, bwi_vxor, BWI_BY_WIDTH(_mm256_xor_si256, _mm512_xor_si512), veorq_u64,
                uint64x2_t)
BWI_BY_REGISTER(bwi_integers, bwi_vadd64, BWI_X86(add_epi64), vaddq_u64, uint64x2_t)
BWI_BY_REGISTER(bwi_integers, bwi_vsub64, BWI_X86(sub_epi64), vsubq_u64, uint64x2_t)

/* Both shifts bring in zeros, and take 0 to 63 bits. */
BWI_VECTOR bwi_integers bwi_vshift_left64(bwi_integers a, int bits)
{
    return BWI_EITHER(BWI_X86(slli_epi64)(a, (uint8_t)bits),
                      BWI_JOIN(a.low << bits, a.high << bits));
}

BWI_VECTOR bwi_integers bwi_vshift_right64(bwi_integers a, int bits)
{
    return BWI_EITHER(__builtin_constant_p(bits)
                          ? BWI_X86(srli_epi64)(a, (uint8_t)bits)
                          : BWI_X86(srlv_epi64)(a, bwi_vsplat64((uint64_t)bits)),
                      BWI_JOIN(a.low >> bits, a.high >> bits));
}

/* The whole products of the low halves, taken as unsigned and as signed. */
BWI_VECTOR bwi_integers bwi_vmul_u32(bwi_integers a, bwi_integers b)
{
#if BWI_HAVE_AVX2
    return BWI_X86(mul_epu32)(a, b);
#else
    const uint32x4_t x = vuzp1q_u32(BWI_U32(a.low), BWI_U32(a.high)),
                     y = vuzp1q_u32(BWI_U32(b.low), BWI_U32(b.high));
    return BWI_JOIN(vmull_u32(vget_low_u32(x), vget_low_u32(y)), vmull_high_u32(x, y));
#endif
}

BWI_VECTOR bwi_integers bwi_vmul_i32(bwi_integers a, bwi_integers b)
{
#if BWI_HAVE_AVX2
    return BWI_X86(mul_epi32)(a, b);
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

/* c0 a0 a1 ..., where c is *carry. That becomes the same with a's last word first. */
BWI_VECTOR bwi_integers bwi_vslide64(bwi_integers a, bwi_integers *carry)
{
    const bwi_integers below = *carry;
    *carry =
        BWI_EITHER(BWI_BY_WIDTH(_mm256_permute4x64_epi64(a, 0x93), _mm512_alignr_epi64(a, a, 7)),
                   BWI_JOIN(vextq_u64(a.high, a.low, 1), vextq_u64(a.low, a.high, 1)));
    return BWI_EITHER(BWI_BY_WIDTH(_mm256_blend_epi32(*carry, below, 0x03),
                                   _mm512_mask_blend_epi64(1, *carry, below)),
                      BWI_JOIN(vtrn1q_u64(below.low, a.low), carry->high));
}

/* ---- Halves, modulo 2^32 ---- */

BWI_VECTOR bwi_integers bwi_vsplat32(uint32_t value)
{
    return BWI_EITHER(BWI_X86(set1_epi32)((int32_t)value),
                      BWI_JOIN(vdupq_n_u32(value), vdupq_n_u32(value)));
}

BWI_BY_REGISTER(bwi_integers, bwi_vadd32, BWI_X86(add_epi32), vaddq_u32, uint32x4_t)
BWI_BY_REGISTER(bwi_integers, bwi_vsub32, BWI_X86(sub_epi32), vsubq_u32, uint32x4_t)
BWI_BY_REGISTER(bwi_integers, bwi_vmin_u32, BWI_X86(min_epu32), vminq_u32, uint32x4_t)

/* -1 where a > b, and else 0. */
#define BWI_X86_GREATER(a, b)                                                                      \
    BWI_BY_WIDTH(_mm256_cmpgt_epi32(a, b), _mm512_movm_epi32(_mm512_cmpgt_epi32_mask(a, b)))
BWI_BY_REGISTER(bwi_integers, bwi_vgreater_i32, BWI_X86_GREATER, vcgtq_s32, int32x4_t)

BWI_VECTOR bwi_integers bwi_vabs_i32(bwi_integers a)
{
    return BWI_EITHER(BWI_X86(abs_epi32)(a),
                      BWI_JOIN(vabsq_s32((int32x4_t)a.low), vabsq_s32((int32x4_t)a.high)));
}

/* a times the sign of b, which is -1, 0 or 1. */
#define BWI_NEON_SIGN(a, b) vmulq_u32(BWI_U32(a), vsubq_u32(vcltzq_s32(b), vcgtzq_s32(b)))
#define BWI_X86_SIGN(a, b)                                                                         \
    BWI_BY_WIDTH(_mm256_sign_epi32(a, b),                                                          \
                 _mm512_mask_sub_epi32(_mm512_maskz_mov_epi32(_mm512_test_epi32_mask(b, b), a),    \
                                       _mm512_movepi32_mask(b), _mm512_setzero_si512(), a))
BWI_BY_REGISTER(bwi_integers, bwi_vsign_i32, BWI_X86_SIGN, BWI_NEON_SIGN, int32x4_t)

/* a1 a1 a3 a3 ... */
BWI_VECTOR bwi_integers bwi_vrepeat_odds32(bwi_integers a)
{
    return BWI_EITHER(BWI_X86(shuffle_epi32)(a, _MM_PERM_DDBB),
                      BWI_JOIN(vtrn2q_u32(BWI_U32(a.low), BWI_U32(a.low)),
                               vtrn2q_u32(BWI_U32(a.high), BWI_U32(a.high))));
}

/* a0 b0 a2 b2 ..., and a1 b1 a3 b3 ... */
#define BWI_X86_BLEND(a, b)                                                                        \
    BWI_BY_WIDTH(_mm256_blend_epi32(a, b, 0xAA), _mm512_mask_blend_epi32(0xAAAA, a, b))
#define BWI_X86_EVENS(a, b) BWI_X86_BLEND(a, BWI_X86(slli_epi64)(b, 32))
#define BWI_X86_ODDS(a, b) BWI_X86_BLEND(bwi_vrepeat_odds32(a), b)
BWI_BY_REGISTER(bwi_integers, bwi_vevens32, BWI_X86_EVENS, vtrn1q_u32, uint32x4_t)
BWI_BY_REGISTER(bwi_integers, bwi_vodds32, BWI_X86_ODDS, vtrn2q_u32, uint32x4_t)

/* The last half of *carry, and a0 a1 ... The carry becomes a, for the next vector. */
BWI_VECTOR bwi_integers bwi_vslide32(bwi_integers a, bwi_integers *carry)
{
    const bwi_integers below = *carry;
    *carry = a;
    return BWI_EITHER(
        BWI_BY_WIDTH(_mm256_alignr_epi8(a, _mm256_permute2x128_si256(below, a, 0x21), 12),
                     _mm512_alignr_epi32(a, below, 15)),
        BWI_JOIN(vextq_u32(BWI_U32(below.high), BWI_U32(a.low), 3),
                 vextq_u32(BWI_U32(a.low), BWI_U32(a.high), 3)));
}

/* ---- For 256 bits only ---- */
#ifndef BWI_WIDE

BWI_VECTOR uint64_t bwi_vsum64(bwi_integers a)
{
#if BWI_HAVE_AVX2
    const __m128i pair = _mm_add_epi64(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
    return (uint64_t)pair[0] + (uint64_t)pair[1];
#else
    return vaddvq_u64(vaddq_u64(a.low, a.high));
#endif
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

#endif
