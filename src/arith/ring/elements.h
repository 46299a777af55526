/* Single elements of a ring. */
#ifndef BW_ARITH_RING_ELEMENTS_H
#define BW_ARITH_RING_ELEMENTS_H

#include "arith/ring/ring.h"

/* The product may be an operand: a dot product is stored only once it is complete. */
static inline void bwi_ring_times(ulong *product, const ulong *a, const ulong *b,
                                  const bwi_ring *ring)
{
    if (ring->word.n != 0)
        *product = nmod_mul(*a, *b, ring->word);
    else
        ring->kernel->dot(product, a, b, 1, ring);
}

static inline double bwi_ring_times_seconds(const mpz_t modulus)
{
    return mpz_fits_ulong_p(modulus)
               ? BWI_RATE(modular_product)
               : 4 * BWI_RATE(integer_call) + 3 * bwi_ring_dot_seconds(modulus);
}

/* False, with the element as it was, if it is no unit. */
static inline bool bwi_ring_invert(ulong *element, const bwi_ring *ring)
{
    BWI_TEMPORARY(mpz, inverse);
    if (mpz_invert(inverse, BWI_RING_VIEW(element, ring), ring->modulus) == 0)
        return false;
    bwi_ring_set(element, inverse, ring);
    return true;
}

#endif
