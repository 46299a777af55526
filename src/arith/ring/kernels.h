/* The arithmetic behind ring.h, by the size of M. */
#ifndef BW_ARITH_RING_KERNELS_H
#define BW_ARITH_RING_KERNELS_H

#include "arith/ring/ring.h"
#include "base/machine.h"

#define BWI_NARROW_MAX (UINT64_C(1) << 31)

#if BWI_HAVE_AVX2
extern const bwi_ring_kernel BWI_RING_NARROW; /* M up to BWI_NARROW_MAX */
#endif
extern const bwi_ring_kernel BWI_RING_BINARY; /* a power of 2 up to 2^64 */
extern const bwi_ring_kernel BWI_RING_WORD;   /* M below 2^64 */
extern const bwi_ring_kernel BWI_RING_WIDE;   /* any M */

/* A kernel's `multiply` for long polynomials, and any M. */
void bwi_ring_multiply_long(ulong *product, size_t first, size_t count, bwi_ring_poly a,
                            bwi_ring_poly b, const bwi_ring *ring);
double bwi_ring_long_seconds(const mpz_t modulus, double length);

/* The same for a width of 1, where it applies. */
bool bwi_ring_transform_applies(double product_length);
double bwi_ring_transform_seconds(const mpz_t modulus, double length);

#if BWI_HAVE_AVX2
#include <immintrin.h>

void bwi_ring_multiply_transform(ulong *product, size_t first, size_t count, bwi_ring_poly a,
                                 bwi_ring_poly b, const bwi_ring *ring);

/* For lanes below 2^52. */
BWI_AVX2 static inline __m256d bwi_small_words_to_doubles(__m256i words)
{
    const __m256d shift = _mm256_set1_pd(0x1p52);
    return _mm256_sub_pd(_mm256_or_pd(_mm256_castsi256_pd(words), shift), shift);
}
#endif

#endif
