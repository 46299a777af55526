/* M up to 2^31, four elements to an AVX2 vector. The portable twin is in ring.c. */
#include "arith/ring/fourier.h"
#include "arith/transform/field.h"

#if BWI_HAVE_AVX2

enum {
    LANES = 4,
    GROUP = 4,               /* products are below 2^62, so this many add up within a word */
    BLOCK = 2 * LANES,       /* coefficients of a product made at once */
    PADDING = BLOCK + GROUP, /* zeros on each side of a factor, so that loops need no edge cases */
    STACK_WORDS = 1024
};

/* In each lane, a sum of words S = 2^32 high + rest. `wrapped` is S modulo 2^64. With fewer than
 * 2^32 addends the rest is below 2^64, so it is wrapped - 2^32 high. */
typedef struct {
    __m256i wrapped, high;
} lazy_sum;

BWI_AVX2 static inline __m256i load(const ulong *words)
{
    return _mm256_loadu_si256((const __m256i *)words);
}

BWI_AVX2 static inline __m256i broadcast(ulong word)
{
    return _mm256_set1_epi64x((long long)word);
}

BWI_AVX2 static inline lazy_sum accumulate(lazy_sum sum, __m256i addend)
{
    return (lazy_sum){_mm256_add_epi64(sum.wrapped, addend),
                      _mm256_add_epi64(sum.high, _mm256_srli_epi64(addend, 32))};
}

BWI_AVX2 static inline __m256i rest_of(lazy_sum sum)
{
    return _mm256_sub_epi64(sum.wrapped, _mm256_slli_epi64(sum.high, 32));
}

/* For fewer than 2^18 products, S / M is below 2^49, so three roundings move it by less than 1/4.
 * The nearest integer q then leaves |S - q M| < M <= 2^31, which 32 bits hold. */
BWI_AVX2 static inline __m256i reduce(lazy_sum sum, __m256i modulus, __m256d inverse)
{
    const __m256d total =
        _mm256_fmadd_pd(bwi_small_words_to_doubles(sum.high), _mm256_set1_pd(0x1p32),
                        bwi_small_words_to_doubles(rest_of(sum)));
    const __m256i quotient =
        _mm256_castpd_si256(_mm256_fmadd_pd(total, inverse, _mm256_set1_pd(0x1p52)));
    const __m256i signed_rest = _mm256_and_si256(
        _mm256_sub_epi32(sum.wrapped, _mm256_mul_epu32(quotient, modulus)), broadcast(UINT32_MAX));
    return _mm256_min_epu32(signed_rest, _mm256_add_epi32(signed_rest, modulus));
}
_Static_assert(BWI_NARROW_SCHOOLBOOK_MAX < 1 << 18, "reduce needs short sums");

/* From below 2 M to below M. */
BWI_AVX2 static inline __m256i fold(__m256i value, __m256i modulus)
{
    return _mm256_min_epu32(value, _mm256_sub_epi32(value, modulus));
}

BWI_AVX2 static void dot(ulong *sum, const ulong *a, const ulong *b, size_t count,
                         const bwi_ring *ring)
{
    lazy_sum lanes = {_mm256_setzero_si256(), _mm256_setzero_si256()};
    size_t i = 0;
    for (; i + 2 * LANES <= count; i += 2 * LANES)
        lanes = accumulate(
            lanes, _mm256_add_epi64(_mm256_mul_epu32(load(a + i), load(b + i)),
                                    _mm256_mul_epu32(load(a + i + LANES), load(b + i + LANES))));
    ulong high[LANES], rest[LANES];
    _mm256_storeu_si256((__m256i *)high, lanes.high);
    _mm256_storeu_si256((__m256i *)rest, rest_of(lanes));
    bwi_u128 total = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        total += ((bwi_u128)high[lane] << 32) + rest[lane];
    for (; i < count; i++)
        total += a[i] * b[i];
    *sum = n_ll_mod_preinv((ulong)(total >> 64), (ulong)total, ring->word.n, ring->word.ninv);
}

/* Shoup's product: with s = floor(2^32 c / M), c b - floor(s b / 2^32) M lies in [0, 2 M). */
BWI_AVX2 static void add_scaled(ulong *a, const ulong *b, const ulong *scalar, size_t count,
                                const bwi_ring *ring)
{
    const __m256i modulus = broadcast(ring->word.n);
    const __m256i factor = broadcast(*scalar);
    const __m256i scaled = broadcast((*scalar << 32) / ring->word.n);
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        const __m256i x = load(b + i);
        const __m256i quotient = _mm256_srli_epi64(_mm256_mul_epu32(x, scaled), 32);
        const __m256i product =
            _mm256_sub_epi64(_mm256_mul_epu32(x, factor), _mm256_mul_epu32(quotient, modulus));
        const __m256i sum = _mm256_add_epi64(load(a + i), fold(product, modulus));
        _mm256_storeu_si256((__m256i *)(a + i), fold(sum, modulus));
    }
    for (; i < count; i++)
        a[i] = (a[i] + *scalar * b[i]) % ring->word.n;
}

/* In lane t, the sum of a[i] b[t - i] over one group. */
BWI_AVX2 static inline __m256i group_sum(const ulong *a, const ulong *b)
{
    const __m256i near = _mm256_add_epi64(_mm256_mul_epu32(broadcast(a[0]), load(b)),
                                          _mm256_mul_epu32(broadcast(a[1]), load(b - 1)));
    const __m256i far = _mm256_add_epi64(_mm256_mul_epu32(broadcast(a[2]), load(b - 2)),
                                         _mm256_mul_epu32(broadcast(a[3]), load(b - 3)));
    return _mm256_add_epi64(near, far);
}

BWI_AVX2 static void multiply_padded(ulong *product, size_t first, size_t count, bwi_ring_poly a,
                                     bwi_ring_poly b, ulong n)
{
    const __m256i modulus = broadcast(n);
    const __m256d inverse = _mm256_set1_pd(1 / (double)n);
    for (size_t done = 0; done < count; done += BLOCK) {
        const size_t t = first + done;
        const size_t end = FLINT_MIN(a.length, t + BLOCK);
        lazy_sum low = {_mm256_setzero_si256(), _mm256_setzero_si256()};
        lazy_sum high = low;
        for (size_t i = t < b.length ? 0 : t - b.length + 1; i < end; i += GROUP) {
            const ulong *window = b.at + ((ptrdiff_t)t - (ptrdiff_t)i);
            low = accumulate(low, group_sum(a.at + i, window));
            high = accumulate(high, group_sum(a.at + i, window + LANES));
        }
        ulong last[BLOCK];
        ulong *out = done + BLOCK <= count ? product + done : last;
        _mm256_storeu_si256((__m256i *)out, reduce(low, modulus, inverse));
        _mm256_storeu_si256((__m256i *)(out + LANES), reduce(high, modulus, inverse));
        if (out == last)
            memcpy(product + done, last, (count - done) * sizeof(ulong));
    }
}

/* Copies a factor, with zeros after it. */
static bwi_ring_poly pad(ulong *room, bwi_ring_poly factor)
{
    memcpy(room, factor.at, factor.length * sizeof(ulong));
    memset(room + factor.length, 0, PADDING * sizeof(ulong));
    return (bwi_ring_poly){room, factor.length};
}

static void multiply(ulong *product, size_t first, size_t count, bwi_ring_poly a, bwi_ring_poly b,
                     const bwi_ring *ring)
{
    if (FLINT_MIN(a.length, b.length) > BWI_NARROW_SCHOOLBOOK_MAX) {
        bwi_ring_multiply_long(product, first, count, a, b, ring);
        return;
    }
    if (FLINT_MIN(a.length, b.length) >= BWI_FOURIER_MIN_LENGTH &&
        bwi_fourier_multiply(product, first, count, a, b, ring))
        return;
    ulong stack[STACK_WORDS];
    const size_t words = a.length + b.length + 2 * PADDING;
    ulong *room = words <= STACK_WORDS ? stack : bwi_new(words, sizeof(ulong));
    multiply_padded(product, first, count, pad(room, a), pad(room + a.length + PADDING, b),
                    ring->word.n);
    if (room != stack)
        bwi_free(room);
}

const bwi_ring_kernel BWI_RING_NARROW = {dot, add_scaled, multiply};

#endif
