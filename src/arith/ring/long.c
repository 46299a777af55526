/* Products of long polynomials. */
#include <math.h>

#include "arith/product.h"
#include "arith/ring/kernels.h"
#include "arith/ring/tuning.h"
#include "base/memory.h"

#include <flint/nmod_poly.h>

static void spread(mpz_t packed, bwi_ring_poly factor, size_t slot, const bwi_ring *ring)
{
    const mp_size_t size = (mp_size_t)(factor.length * slot);
    ulong *limbs = mpz_limbs_write(packed, size);
    mpn_zero(limbs, size);
    for (size_t i = 0; i < factor.length; i++)
        bwi_ring_copy(limbs + i * slot, factor.at + i * ring->width, 1, ring);
    mpz_limbs_finish(packed, size);
}

/* Kronecker substitution. A coefficient of the product is below the shorter length times M^2, so it
 * stays within its slot. */
static void multiply_as_integers(ulong *product, size_t first, size_t count, bwi_ring_poly a,
                                 bwi_ring_poly b, const bwi_ring *ring)
{
    const size_t bits =
        2 * mpz_sizeinbase(ring->modulus, 2) + FLINT_BIT_COUNT(FLINT_MIN(a.length, b.length));
    const size_t slot = (bits + FLINT_BITS - 1) / FLINT_BITS;
    const bool square = a.at == b.at && a.length == b.length;
    mpz_t left, right, whole, view;
    mpz_inits(left, right, whole, NULL);
    spread(left, a, slot, ring);
    if (!square)
        spread(right, b, slot, ring);
    bwi_mul(whole, left, square ? left : right, 1);
    const size_t size = mpz_size(whole);
    for (size_t i = 0; i < count; i++) {
        const size_t start = FLINT_MIN((first + i) * slot, size);
        mpz_roinit_n(view, mpz_limbs_read(whole) + start, (mp_size_t)FLINT_MIN(slot, size - start));
        mpz_tdiv_r(left, view, ring->modulus);
        bwi_ring_set_reduced(product + i * ring->width, left, ring);
    }
    mpz_clears(left, right, whole, NULL);
}

static void multiply_by_flint(ulong *product, size_t first, size_t count, bwi_ring_poly longer,
                              bwi_ring_poly shorter, const bwi_ring *ring)
{
    ulong *whole = bwi_ring_vector(longer.length + shorter.length - 1, ring);
    _nmod_poly_mul(whole, longer.at, (slong)longer.length, shorter.at, (slong)shorter.length,
                   ring->word);
    bwi_ring_copy(product, whole + first, count, ring);
    bwi_free(whole);
}

void bwi_ring_multiply_long(ulong *product, size_t first, size_t count, bwi_ring_poly a,
                            bwi_ring_poly b, const bwi_ring *ring)
{
#if BWI_HAVE_AVX2
    if (ring->width == 1 && bwi_ring_transform_applies((double)(a.length + b.length))) {
        bwi_ring_multiply_transform(product, first, count, a, b, ring);
        return;
    }
#endif
    if (ring->word.n == 0)
        multiply_as_integers(product, first, count, a, b, ring);
    else if (a.length >= b.length)
        multiply_by_flint(product, first, count, a, b, ring);
    else
        multiply_by_flint(product, first, count, b, a, ring);
}

double bwi_integer_product_seconds(double limbs)
{
    return BWI_WIDE_LIMB_SECONDS *
           fmin(pow(limbs, BWI_WIDE_EXPONENT), BWI_FFT_OVER_LIMB * limbs * log2(limbs + 2));
}

double bwi_ring_integer_product_seconds(const mpz_t modulus, double length)
{
    const double slot = (double)mpz_sizeinbase(modulus, 2) / 32 + 0.5;
    return bwi_integer_product_seconds(length * slot) + length * bwi_ring_scale_seconds(modulus);
}

double bwi_ring_long_seconds(const mpz_t modulus, double length)
{
    if (bwi_ring_element_bytes(modulus) == sizeof(ulong) && bwi_ring_transform_applies(2 * length))
        return bwi_ring_transform_seconds(modulus, length);
    return bwi_ring_integer_product_seconds(modulus, length);
}
