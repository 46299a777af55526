#include "kernel/product.h"

#include <math.h>

void bwi_mul(mpz_t product, const mpz_t a, const mpz_t b, uint32_t threads)
{
    (void)threads;
    mpz_mul(product, a, b);
}

bwi_cost bwi_mul_cost(double bits, uint32_t threads)
{
    (void)threads;
    return (bwi_cost){1.2e-10 * bits * log2(bits + 2), bits};
}

void bwi_crew_mul(mpz_t product, const mpz_t a, const mpz_t b, bwi_crew *crew)
{
    if (bwi_crew_continues(crew))
        mpz_mul(product, a, b);
}

bool bwi_transform_wins(double bits)
{
    (void)bits;
    return false;
}
