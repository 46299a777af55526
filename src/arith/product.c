#include "arith/number.h"
#include "arith/transform/transform.h"
#include "base/algebra.h"

/* The peak of GMP's product, in sizes of the result. */
#define GMP_PRODUCT_SPACE 6.0
#define REPACK_SECONDS (6 * BWI_RATE(operation)) /* for each limb */

bool bwi_transform_wins(double bits)
{
    return bits >= 64.0 * BWI_TRANSFORM_WORDS && bwi_transform_usable();
}

#if BWI_HAVE_VECTORS
/* A product within BWI_MAX_BITS has 10^9 limbs at most, which is within the transform's limits. */
void bwi_mul_by_transform(mpz_t product, const mpz_t a, const mpz_t b, bwi_job *job)
{
    BWI_SCOPED(bwi_transform_clear)
    bwi_transform transform = {.job = job, .radix = BWI_BINARY_RADIX};
    const bool negative = mpz_sgn(a) != mpz_sgn(b);
    const bwi_balanced left = bwi_balanced_from_mpz(a);
    const bwi_balanced right = a == b ? left : bwi_balanced_from_mpz(b);
    const bwi_balanced result = bwi_balanced_mul(&transform, left, right);
    if (right.digits != left.digits)
        bwi_free(right.digits);
    bwi_free(left.digits);
    bwi_balanced_get_mpz(product, result);
    if (negative)
        mpz_neg(product, product);
}
#endif

void bwi_job_mul(mpz_t product, const mpz_t a, const mpz_t b, bwi_job *job)
{
    if (!bwi_job_continues(job, 0))
        return;
    const size_t shorter = FLINT_MIN(mpz_size(a), mpz_size(b));
    if (BWI_HAVE_VECTORS && bwi_transform_wins(64 * (double)shorter))
        bwi_mul_by_transform(product, a, b, job);
    else
        mpz_mul(product, a, b);
}

void bwi_mul(mpz_t product, const mpz_t a, const mpz_t b, uint32_t threads)
{
    bwi_job_mul(product, a, b, &(bwi_job){.threads = threads});
}

/* The transform holds six rows, the operands as balanced digits, and the operands and the product
 * themselves. */
bwi_cost bwi_mul_cost(double bits, uint32_t threads)
{
    if (!bwi_transform_wins(bits / 2))
        return (bwi_cost){bwi_gmp_seconds(bits / 2, bits / 2), GMP_PRODUCT_SPACE * bits / 8};
    const double limbs = bits / BWI_LIMB_BITS;
    const uint32_t workers = bwi_transform_workers(threads, 2 * limbs);
    const double shared = bwi_transform_seconds((bwi_transform_work){limbs, 2, 1, 1});
    const double bytes = bwi_transform_bytes(limbs, 9, workers);
    return (bwi_cost){shared / bwi_speedup(workers) + limbs * REPACK_SECONDS +
                          bytes * BWI_RATE(fresh_byte),
                      bytes};
}
