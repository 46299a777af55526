/* M up to 2^31, four elements to a vector. The portable twin is in ring.c. */
#include "arith/ring/fourier.h"
#include "arith/transform/field.h"

#if BWI_HAVE_VECTORS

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
    bwi_integers wrapped, high;
} lazy_sum;

BWI_VECTOR lazy_sum accumulate(lazy_sum sum, bwi_integers addend)
{
    return (lazy_sum){bwi_vadd64(sum.wrapped, addend),
                      bwi_vadd64(sum.high, bwi_vshift_right64(addend, 32))};
}

BWI_VECTOR bwi_integers rest_of(lazy_sum sum)
{
    return bwi_vsub64(sum.wrapped, bwi_vshift_left64(sum.high, 32));
}

/* For fewer than 2^18 products, S / M is below 2^49, so three roundings move it by less than 1/4.
 * The nearest integer q then leaves |S - q M| < M <= 2^31, which 32 bits hold. */
BWI_VECTOR bwi_integers reduce(lazy_sum sum, bwi_integers modulus, bwi_doubles inverse)
{
    const bwi_doubles total = bwi_vfma(bwi_small_words_to_doubles(sum.high), bwi_vsplat(0x1p32),
                                       bwi_small_words_to_doubles(rest_of(sum)));
    const bwi_integers quotient = bwi_vas_integers(bwi_vfma(total, inverse, bwi_vsplat(0x1p52)));
    const bwi_integers signed_rest =
        bwi_low_halves(bwi_vsub32(sum.wrapped, bwi_vmul_u32(quotient, modulus)));
    return bwi_vmin_u32(signed_rest, bwi_vadd32(signed_rest, modulus));
}
_Static_assert(BWI_NARROW_SCHOOLBOOK_MAX < 1 << 18, "reduce needs short sums");

/* From below 2 M to below M. */
BWI_VECTOR bwi_integers fold(bwi_integers value, bwi_integers modulus)
{
    return bwi_vmin_u32(value, bwi_vsub32(value, modulus));
}

BWI_VECTORIZED static void dot(ulong *sum, const ulong *a, const ulong *b, size_t count,
                               const bwi_ring *ring)
{
    lazy_sum lanes = {bwi_vsplat64(0), bwi_vsplat64(0)};
    size_t i = 0;
    for (; i + 2 * LANES <= count; i += 2 * LANES)
        lanes = accumulate(
            lanes, bwi_vadd64(bwi_vmul_u32(bwi_vload_integers(a + i), bwi_vload_integers(b + i)),
                              bwi_vmul_u32(bwi_vload_integers(a + i + LANES),
                                           bwi_vload_integers(b + i + LANES))));
    ulong high[LANES], rest[LANES];
    bwi_vstore_integers(high, lanes.high);
    bwi_vstore_integers(rest, rest_of(lanes));
    bwi_u128 total = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        total += ((bwi_u128)high[lane] << 32) + rest[lane];
    for (; i < count; i++)
        total += a[i] * b[i];
    *sum = n_ll_mod_preinv((ulong)(total >> 64), (ulong)total, ring->word.n, ring->word.ninv);
}

/* Shoup's product: with s = floor(2^32 c / M), c b - floor(s b / 2^32) M lies in [0, 2 M). */
BWI_VECTORIZED static void add_scaled(ulong *a, const ulong *b, const ulong *scalar, size_t count,
                                      const bwi_ring *ring)
{
    const bwi_integers modulus = bwi_vsplat64(ring->word.n);
    const bwi_integers factor = bwi_vsplat64(*scalar);
    const bwi_integers scaled = bwi_vsplat64((*scalar << 32) / ring->word.n);
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        const bwi_integers x = bwi_vload_integers(b + i);
        const bwi_integers quotient = bwi_vshift_right64(bwi_vmul_u32(x, scaled), 32);
        const bwi_integers product =
            bwi_vsub64(bwi_vmul_u32(x, factor), bwi_vmul_u32(quotient, modulus));
        const bwi_integers sum = bwi_vadd64(bwi_vload_integers(a + i), fold(product, modulus));
        bwi_vstore_integers(a + i, fold(sum, modulus));
    }
    for (; i < count; i++)
        a[i] = (a[i] + *scalar * b[i]) % ring->word.n;
}

/* In lane t, the sum of a[i] b[t - i] over one group. */
BWI_VECTOR bwi_integers group_sum(const ulong *a, const ulong *b)
{
    const bwi_integers near =
        bwi_vadd64(bwi_vmul_u32(bwi_vsplat64(a[0]), bwi_vload_integers(b)),
                   bwi_vmul_u32(bwi_vsplat64(a[1]), bwi_vload_integers(b - 1)));
    const bwi_integers far =
        bwi_vadd64(bwi_vmul_u32(bwi_vsplat64(a[2]), bwi_vload_integers(b - 2)),
                   bwi_vmul_u32(bwi_vsplat64(a[3]), bwi_vload_integers(b - 3)));
    return bwi_vadd64(near, far);
}

BWI_VECTORIZED static void multiply_padded(ulong *product, size_t first, size_t count,
                                           bwi_ring_poly a, bwi_ring_poly b, ulong n)
{
    const bwi_integers modulus = bwi_vsplat64(n);
    const bwi_doubles inverse = bwi_vsplat(1 / (double)n);
    for (size_t done = 0; done < count; done += BLOCK) {
        const size_t t = first + done;
        const size_t end = FLINT_MIN(a.length, t + BLOCK);
        lazy_sum low = {bwi_vsplat64(0), bwi_vsplat64(0)};
        lazy_sum high = low;
        for (size_t i = t < b.length ? 0 : t - b.length + 1; i < end; i += GROUP) {
            const ulong *window = b.at + ((ptrdiff_t)t - (ptrdiff_t)i);
            low = accumulate(low, group_sum(a.at + i, window));
            high = accumulate(high, group_sum(a.at + i, window + LANES));
        }
        ulong last[BLOCK];
        ulong *out = done + BLOCK <= count ? product + done : last;
        bwi_vstore_integers(out, reduce(low, modulus, inverse));
        bwi_vstore_integers(out + LANES, reduce(high, modulus, inverse));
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
