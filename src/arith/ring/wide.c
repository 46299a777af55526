/* Elements of several words. */
#include "arith/ring/kernels.h"
#include "base/memory.h"

static void dot(ulong *sum, const ulong *a, const ulong *b, size_t count, const bwi_ring *ring)
{
    const mp_size_t width = (mp_size_t)ring->width;
    ulong *total = bwi_new(4 * ring->width + 1, sizeof(ulong));
    ulong *product = total + 2 * width + 1;
    for (size_t i = 0; i < count; i++, a += width, b += width) {
        mpn_mul_n(product, a, b, width);
        total[2 * width] += mpn_add_n(total, total, product, 2 * width);
    }
    mpz_t view;
    bwi_ring_set(sum, mpz_roinit_n(view, total, 2 * width + 1), ring);
    bwi_free(total);
}

/* a + c b is at most M (M - 1), so it fits twice the width. M may be one limb wider than that of an
 * element. */
static void add_scaled(ulong *a, const ulong *b, const ulong *scalar, size_t count,
                       const bwi_ring *ring)
{
    const mp_size_t width = (mp_size_t)ring->width;
    ulong *total = bwi_new(3 * ring->width + 1, sizeof(ulong));
    ulong *quotient = total + 2 * width;
    for (size_t i = 0; i < count; i++, a += width, b += width) {
        mpn_mul_n(total, scalar, b, width);
        mpn_add(total, total, 2 * width, a, width);
        mpn_tdiv_qr(quotient, total, 0, total, 2 * width, mpz_limbs_read(ring->modulus),
                    (mp_size_t)mpz_size(ring->modulus));
        mpn_copyi(a, total, width);
    }
    bwi_free(total);
}

const bwi_ring_kernel BWI_RING_WIDE = {dot, add_scaled, bwi_ring_multiply_long};
