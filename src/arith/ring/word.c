/* Elements of one word, in portable C. */
#include "arith/ring/kernels.h"
#include "arith/ring/tuning.h"
#include "base/wide.h"

/* The sum of a[i] b[i * stride], reduced once. */
typedef ulong (*strided_dot_fn)(const ulong *a, const ulong *b, ptrdiff_t stride, size_t count,
                                const bwi_ring *ring);

/* Below 2^63, four products add up within two words. There are fewer than count M^2 / 2^128 < M
 * carries, as the three-word reduction needs. */
static inline ulong word_sum(const ulong *a, const ulong *b, ptrdiff_t stride, size_t count,
                             const bwi_ring *ring)
{
    bwi_u128 sum = 0;
    ulong carries = 0;
    ptrdiff_t i = 0;
    const ptrdiff_t grouped = ring->word.n <= INT64_MAX ? (ptrdiff_t)(count / 4 * 4) : 0;
    for (; i < grouped; i += 4) {
        const bwi_u128 group =
            (bwi_u128)a[i] * b[i * stride] + (bwi_u128)a[i + 1] * b[(i + 1) * stride] +
            (bwi_u128)a[i + 2] * b[(i + 2) * stride] + (bwi_u128)a[i + 3] * b[(i + 3) * stride];
        sum += group;
        carries += sum < group;
    }
    for (; i < (ptrdiff_t)count; i++) {
        const bwi_u128 product = (bwi_u128)a[i] * b[i * stride];
        sum += product;
        carries += sum < product;
    }
    ulong residue = 0;
    NMOD_RED3(residue, carries, (ulong)(sum >> FLINT_BITS), (ulong)sum, ring->word);
    return residue;
}

/* M - 1, also for 2^64, whose word is 0. */
static ulong binary_mask(const bwi_ring *ring)
{
    return ring->word.n - 1;
}

static inline ulong binary_sum(const ulong *a, const ulong *b, ptrdiff_t stride, size_t count,
                               const bwi_ring *ring)
{
    ulong sum = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[(ptrdiff_t)i * stride];
    return sum & binary_mask(ring);
}

static inline void multiply_by(strided_dot_fn sum, ulong *product, size_t first, size_t count,
                               bwi_ring_poly a, bwi_ring_poly b, const bwi_ring *ring)
{
    if (FLINT_MIN(a.length, b.length) > BWI_WORD_SCHOOLBOOK_MAX) {
        bwi_ring_multiply_long(product, first, count, a, b, ring);
        return;
    }
    for (size_t t = first; t < first + count; t++) {
        const size_t low = t < b.length ? 0 : t - b.length + 1;
        product[t - first] =
            sum(a.at + low, b.at + (t - low), -1, FLINT_MIN(a.length, t + 1) - low, ring);
    }
}

static void word_dot(ulong *sum, const ulong *a, const ulong *b, size_t count, const bwi_ring *ring)
{
    *sum = word_sum(a, b, 1, count, ring);
}

static void word_add_scaled(ulong *a, const ulong *b, const ulong *scalar, size_t count,
                            const bwi_ring *ring)
{
    _nmod_vec_scalar_addmul_nmod(a, b, (slong)count, *scalar, ring->word);
}

static void word_multiply(ulong *product, size_t first, size_t count, bwi_ring_poly a,
                          bwi_ring_poly b, const bwi_ring *ring)
{
    multiply_by(word_sum, product, first, count, a, b, ring);
}

static void binary_dot(ulong *sum, const ulong *a, const ulong *b, size_t count,
                       const bwi_ring *ring)
{
    *sum = binary_sum(a, b, 1, count, ring);
}

static void binary_add_scaled(ulong *a, const ulong *b, const ulong *scalar, size_t count,
                              const bwi_ring *ring)
{
    const ulong factor = *scalar;
    const ulong mask = binary_mask(ring);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        a[i] = (a[i] + factor * b[i]) & mask;
}

static void binary_multiply(ulong *product, size_t first, size_t count, bwi_ring_poly a,
                            bwi_ring_poly b, const bwi_ring *ring)
{
    multiply_by(binary_sum, product, first, count, a, b, ring);
}

const bwi_ring_kernel BWI_RING_WORD = {word_dot, word_add_scaled, word_multiply};
const bwi_ring_kernel BWI_RING_BINARY = {binary_dot, binary_add_scaled, binary_multiply};
