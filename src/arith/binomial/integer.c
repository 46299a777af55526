#include "arith/binomial/integer.h"

#include <math.h>

#include "arith/binomial/tuning.h"

enum { FACTORS_IN_A_LEAF = 16 };

void bwi_mul_range(mpz_t product, uint64_t low, uint64_t high)
{
    if (high - low <= FACTORS_IN_A_LEAF) {
        while (low < high)
            mpz_mul_ui(product, product, ++low);
        return;
    }
    const uint64_t middle = low + (high - low) / 2;
    mpz_t lower;
    mpz_t upper;
    mpz_init_set_ui(lower, 1);
    mpz_init_set_ui(upper, 1);
    bwi_mul_range(lower, low, middle);
    bwi_mul_range(upper, middle, high);
    mpz_mul(lower, lower, upper);
    mpz_mul(product, product, lower);
    mpz_clears(lower, upper, NULL);
}

static bool suits_gmp(double n, double k)
{
    return k <= BWI_GMP_BINOMIAL_FACTORS || n < k * BWI_GMP_SIEVE_RATIO;
}

void bwi_binomial(mpz_t value, uint64_t i, uint64_t j)
{
    const uint64_t k = i < j ? i : j;
    if (suits_gmp((double)(i + j), (double)k)) {
        mpz_bin_uiui(value, i + j, k);
        return;
    }
    mpz_t divisor;
    mpz_init(divisor);
    mpz_fac_ui(divisor, k);
    mpz_set_ui(value, 1);
    bwi_mul_range(value, i + j - k, i + j);
    mpz_divexact(value, value, divisor);
    mpz_clear(divisor);
}

/* Stirling's formula, arranged so that nothing cancels. */
double bwi_binomial_bits(double i, double j)
{
    if (i < 1 || j < 1)
        return 0;
    return (i * log1p(j / i) + j * log1p(i / j) - log(2 * M_PI * i * j / (i + j)) / 2) / M_LN2;
}

double bwi_binomial_seconds(double i, double j)
{
    const double k = fmin(i, j);
    const double bits = suits_gmp(i + j, k) ? bwi_binomial_bits(i, j) : k * log2(i + j);
    const double levels = log2(bits + 2);
    return BWI_RESIDUE_CALL_SECONDS + bits * levels * levels * levels * BWI_TREE_BIT_SECONDS;
}

double bwi_mul_mod_seconds(double bits)
{
    const double limbs = ceil(bits / GMP_NUMB_BITS);
    return BWI_RESIDUE_CALL_SECONDS + limbs * sqrt(limbs) * BWI_MUL_MOD_LIMB_SECONDS;
}

uint64_t bwi_factorial_valuation(uint64_t n, uint64_t prime)
{
    uint64_t valuation = 0;
    while (n >= prime) {
        n /= prime;
        valuation += n;
    }
    return valuation;
}
