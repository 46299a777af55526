#include "arith/product.h"

#include "arith/thresholds.h"
#include "arith/transform/convolve.h"
#include "base/machine.h"
#include "base/memory.h"

bool bwi_transform_wins(double bits)
{
    return bits >= 64.0 * BWI_TRANSFORM_WORDS && bwi_transform_usable();
}

#if BWI_HAVE_AVX2
/* A product within BWI_MAX_BITS has 10^9 limbs at most, which is within the transform's limits. */
static void mul_by_transform(mpz_t product, const mpz_t a, const mpz_t b, bwi_job *crew)
{
    bwi_transform transform = {.crew = crew, .radix = BWI_BINARY_RADIX};
    bwi_buffer memory = {0};
    const bool negative = mpz_sgn(a) != mpz_sgn(b);
    const bwi_balanced left = bwi_balanced_from_mpz(a);
    const bwi_balanced right = a == b ? left : bwi_balanced_from_mpz(b);
    const bwi_balanced result = bwi_balanced_mul(&transform, left, right, &memory);
    if (right.digits != left.digits)
        bwi_free(right.digits);
    bwi_free(left.digits);
    bwi_balanced_get_mpz(product, result);
    if (negative)
        mpz_neg(product, product);
    bwi_buffer_clear(&memory);
    bwi_transform_clear(&transform);
}
#endif

void bwi_job_mul(mpz_t product, const mpz_t a, const mpz_t b, bwi_job *crew)
{
    if (!bwi_job_continues(crew, 0))
        return;
#if BWI_HAVE_AVX2
    if (bwi_transform_wins(64.0 *
                           (double)(mpz_size(a) < mpz_size(b) ? mpz_size(a) : mpz_size(b)))) {
        mul_by_transform(product, a, b, crew);
        return;
    }
#endif
    mpz_mul(product, a, b);
}

void bwi_mul(mpz_t product, const mpz_t a, const mpz_t b, uint32_t threads)
{
    bwi_job_mul(product, a, b, &(bwi_job){.threads = threads});
}
