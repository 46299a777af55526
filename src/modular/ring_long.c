/* Products of long polynomials. */
#include <math.h>

#include "core/memory.h"
#include "modular/ring_kernels.h"
#include "modular/tuning.h"

#include <flint/nmod_poly.h>

static ulong *spread(bwi_span factor, size_t slot, const bwi_ring *ring)
{
    ulong *limbs = bwi_new(factor.length, slot * sizeof(ulong));
    for (size_t i = 0; i < factor.length; i++)
        bwi_ring_copy(limbs + i * slot, factor.at + i * ring->width, 1, ring);
    return limbs;
}

/* Kronecker substitution, for a no shorter than b. A coefficient of the product is below
 * b.length M^2, so it stays within its slot. */
static void multiply_as_integers(ulong *product, size_t first, size_t count, bwi_span a, bwi_span b,
                                 const bwi_ring *ring)
{
    const size_t bits = 2 * mpz_sizeinbase(ring->modulus, 2) + FLINT_BIT_COUNT(b.length);
    const size_t slot = (bits + FLINT_BITS - 1) / FLINT_BITS;
    const mp_size_t modulus_size = (mp_size_t)mpz_size(ring->modulus);
    const bool square = a.at == b.at && a.length == b.length;
    ulong *left = spread(a, slot, ring);
    ulong *right = square ? left : spread(b, slot, ring);
    ulong *whole = bwi_new(a.length + b.length, slot * sizeof(ulong));
    if (square)
        mpn_sqr(whole, left, (mp_size_t)(a.length * slot));
    else
        mpn_mul(whole, left, (mp_size_t)(a.length * slot), right, (mp_size_t)(b.length * slot));
    for (size_t i = 0; i < count; i++) {
        ulong *coefficient = whole + (first + i) * slot;
        mpn_tdiv_qr(left, coefficient, 0, coefficient, (mp_size_t)slot,
                    mpz_limbs_read(ring->modulus), modulus_size);
        bwi_ring_copy(product + i * ring->width, coefficient, 1, ring);
    }
    bwi_free(whole);
    if (!square)
        bwi_free(right);
    bwi_free(left);
}

void bwi_ring_multiply_long(ulong *product, size_t first, size_t count, bwi_span a, bwi_span b,
                            const bwi_ring *ring)
{
    if (a.length < b.length) {
        bwi_ring_multiply_long(product, first, count, b, a, ring);
    } else if (ring->word.n == 0) {
        multiply_as_integers(product, first, count, a, b, ring);
    } else {
        ulong *whole = bwi_ring_vector(a.length + b.length - 1, ring);
        _nmod_poly_mul(whole, a.at, (slong)a.length, b.at, (slong)b.length, ring->word);
        bwi_ring_copy(product, whole + first, count, ring);
        bwi_free(whole);
    }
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
    return bwi_ring_integer_product_seconds(modulus, length);
}
