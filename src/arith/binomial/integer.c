#include "arith/binomial/binomial.h"

enum { FACTORS_ONE_BY_ONE = 16 };

/* GMP's product tree, for each bit times log2(bits)^3. */
#define TREE_BIT_SECONDS (0.003 * BWI_RATE(word_product))

void bwi_mul_range(mpz_t product, uint64_t low, uint64_t high)
{
    if (high - low <= FACTORS_ONE_BY_ONE) {
        while (low < high)
            mpz_mul_ui(product, product, ++low);
        return;
    }
    BWI_TEMPORARY(fmpz, rising);
    BWI_TEMPORARY(mpz, factor);
    fmpz_rfac_uiui(rising, low + 1, high - low);
    fmpz_get_mpz(factor, rising);
    mpz_mul(product, product, factor);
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
    BWI_TEMPORARY(mpz, divisor);
    mpz_fac_ui(divisor, k);
    mpz_set_ui(value, 1);
    bwi_mul_range(value, i + j - k, i + j);
    mpz_divexact(value, value, divisor);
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
    return 2.7 * BWI_RATE(integer_call) + bits * levels * levels * levels * TREE_BIT_SECONDS;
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
