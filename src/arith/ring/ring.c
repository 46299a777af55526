#include "arith/ring/ring.h"

#include <math.h>
#include <string.h>

#include "arith/ring/kernels.h"
#include "arith/ring/tuning.h"
#include "base/memory.h"
#include "base/wide.h"

static bool is_power_of_two(const mpz_t n)
{
    return mpz_scan1(n, 0) + 1 == mpz_sizeinbase(n, 2);
}

/* The limbs of M - 1. */
static size_t width_of(const mpz_t modulus)
{
    const size_t bits = mpz_sizeinbase(modulus, 2) - (is_power_of_two(modulus) ? 1 : 0);
    return bits == 0 ? 1 : (bits + FLINT_BITS - 1) / FLINT_BITS;
}

static bool is_narrow(const mpz_t modulus)
{
    return mpz_cmp_ui(modulus, BWI_NARROW_MAX) <= 0 && bwi_use_avx2();
}

static const bwi_ring_kernel *kernel_of(const mpz_t modulus)
{
#if BWI_HAVE_AVX2
    if (is_narrow(modulus))
        return &BWI_RING_NARROW;
#endif
    if (width_of(modulus) > 1)
        return &BWI_RING_WIDE;
    return is_power_of_two(modulus) ? &BWI_RING_BINARY : &BWI_RING_WORD;
}

void bwi_ring_init(bwi_ring *ring, const mpz_t modulus)
{
    *ring = (bwi_ring){.width = width_of(modulus), .kernel = kernel_of(modulus)};
    mpz_init_set(ring->modulus, modulus);
    if (mpz_fits_ulong_p(modulus))
        nmod_init(&ring->word, mpz_get_ui(modulus));
}

void bwi_ring_clear(bwi_ring *ring)
{
    mpz_clear(ring->modulus);
}

ulong *bwi_ring_vector(size_t count, const bwi_ring *ring)
{
    return bwi_new(count, ring->width * sizeof(ulong));
}

void bwi_ring_copy(ulong *to, const ulong *from, size_t count, const bwi_ring *ring)
{
    memmove(to, from, count * ring->width * sizeof(ulong));
}

bool bwi_ring_equal(const ulong *a, const ulong *b, size_t count, const bwi_ring *ring)
{
    return memcmp(a, b, count * ring->width * sizeof(ulong)) == 0;
}

void bwi_ring_zero(ulong *elements, size_t count, const bwi_ring *ring)
{
    memset(elements, 0, count * ring->width * sizeof(ulong));
}

bool bwi_ring_is_zero(const ulong *elements, size_t count, const bwi_ring *ring)
{
    return count == 0 || mpn_zero_p(elements, (mp_size_t)(count * ring->width));
}

void bwi_ring_set(ulong *element, const mpz_t value, const bwi_ring *ring)
{
    if (ring->word.n != 0) {
        *element = mpz_fdiv_ui(value, ring->word.n);
        return;
    }
    mpz_t residue;
    mpz_init(residue);
    mpz_mod(residue, value, ring->modulus);
    bwi_ring_set_reduced(element, residue, ring);
    mpz_clear(residue);
}

void bwi_ring_set_reduced(ulong *element, const mpz_t value, const bwi_ring *ring)
{
    for (size_t i = 0; i < ring->width; i++)
        element[i] = mpz_getlimbn(value, (mp_size_t)i);
}

void bwi_ring_set_word(ulong *element, ulong value, const bwi_ring *ring)
{
    bwi_ring_zero(element, 1, ring);
    *element = ring->word.n != 0 ? value % ring->word.n : value;
}

mpz_srcptr bwi_ring_view(mpz_t view, const ulong *element, const bwi_ring *ring)
{
    return mpz_roinit_n(view, element, (mp_size_t)ring->width);
}

void bwi_ring_add(ulong *a, const ulong *b, size_t count, const bwi_ring *ring)
{
    if (ring->word.n != 0) {
        _nmod_vec_add(a, a, b, (slong)count, ring->word);
        return;
    }
    /* If M is 2^(64 width), its low limbs are zeros, and dropping the carry is the reduction. */
    const ulong *modulus = mpz_limbs_read(ring->modulus);
    const mp_size_t width = (mp_size_t)ring->width;
    for (size_t i = 0; i < count; i++, a += width, b += width)
        if (mpn_add_n(a, a, b, width) != 0 || mpn_cmp(a, modulus, width) >= 0)
            mpn_sub_n(a, a, modulus, width);
}

/* A row has fewer than 2^64 sources, so the high word of its sum is below M. */
void bwi_ring_row_sums(ulong *sums, size_t count, const size_t *row_first, const uint32_t *sources,
                       const ulong *vector, uint32_t offset, const bwi_ring *ring)
{
    if (ring->word.n == 0) {
        bwi_ring_zero(sums, count, ring);
        for (size_t i = 0; i < count; i++)
            for (size_t e = row_first[i]; e < row_first[i + 1]; e++)
                bwi_ring_add(sums + i * ring->width, vector + (sources[e] - offset) * ring->width,
                             1, ring);
        return;
    }
    const nmod_t word = ring->word;
    for (size_t i = 0; i < count; i++) {
        bwi_u128 sum = 0;
        for (size_t e = row_first[i], end = row_first[i + 1]; e < end; e++)
            sum += vector[sources[e] - offset];
        NMOD_RED2(sums[i], (ulong)(sum >> FLINT_BITS), (ulong)sum, word);
    }
}

double bwi_ring_element_bytes(const mpz_t modulus)
{
    return (double)(width_of(modulus) * sizeof(ulong));
}

double bwi_ring_dot_seconds(const mpz_t modulus)
{
    const double width = (double)width_of(modulus);
    if (width > 1)
        return BWI_WIDE_CALL_SECONDS + bwi_integer_product_seconds(width);
    if (is_narrow(modulus))
        return BWI_NARROW_SECONDS;
    return is_power_of_two(modulus) ? BWI_BINARY_SECONDS : BWI_WORD_SECONDS;
}

double bwi_ring_scale_seconds(const mpz_t modulus)
{
    return BWI_SCALE_OVER_DOT * bwi_ring_dot_seconds(modulus);
}

double bwi_ring_product_seconds(const mpz_t modulus, double length)
{
    const bool narrow = is_narrow(modulus);
    if (width_of(modulus) > 1 ||
        length > (narrow ? BWI_NARROW_SCHOOLBOOK_MAX : BWI_WORD_SCHOOLBOOK_MAX))
        return bwi_ring_long_seconds(modulus, length);
    const double each = narrow ? BWI_NARROW_PRODUCT_SECONDS : bwi_ring_dot_seconds(modulus);
    return BWI_PRODUCT_CALL_SECONDS + each * length * (length + BWI_SCHOOLBOOK_EDGE);
}
