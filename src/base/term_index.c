#include "base/term_index.h"

void bwi_term_index_init(bwi_term_index *k)
{
    mpz_inits(k->value, k->base, k->exponent, NULL);
    k->is_power = false;
}

void bwi_term_index_clear(bwi_term_index *k)
{
    mpz_clears(k->value, k->base, k->exponent, NULL);
}

void bwi_index_set(bwi_term_index *k, const bwi_term_index *source)
{
    mpz_set(k->value, source->value);
    k->is_power = source->is_power;
    if (source->is_power) {
        mpz_set(k->base, source->base);
        mpz_set(k->exponent, source->exponent);
    }
}

void bwi_index_write_out(mpz_t whole, const bwi_term_index *k)
{
    mpz_set_ui(whole, 0);
    if (k->is_power)
        mpz_pow_ui(whole, k->base, mpz_get_ui(k->exponent));
    mpz_add(whole, whole, k->value);
}

void bwi_index_residue(mpz_t residue, const bwi_term_index *k, const mpz_t modulus)
{
    BWI_TEMPORARY(mpz, sum);
    if (k->is_power)
        mpz_powm(sum, k->base, k->exponent, modulus);
    mpz_add(sum, sum, k->value);
    mpz_mod(residue, sum, modulus);
}

uint64_t bwi_index_residue_word(const bwi_term_index *k, uint64_t modulus)
{
    if (!k->is_power)
        return mpz_fits_ulong_p(k->value) ? mpz_get_ui(k->value) % modulus
                                          : mpz_fdiv_ui(k->value, modulus);
    BWI_TEMPORARY(mpz, residue);
    mpz_set_ui(residue, modulus);
    bwi_index_residue(residue, k, residue);
    return mpz_get_ui(residue);
}

double bwi_index_estimate(const bwi_term_index *k)
{
    if (k->is_power || mpz_sizeinbase(k->value, 2) >= DBL_MAX_EXP)
        return INFINITY;
    return mpz_get_d(k->value);
}

double bwi_power_bits(const mpz_t base, const mpz_t exponent)
{
    if (mpz_sizeinbase(exponent, 2) >= DBL_MAX_EXP)
        return INFINITY;
    long scale = 0;
    const double mantissa = fabs(mpz_get_d_2exp(&scale, base));
    return mpz_get_d(exponent) * (log2(mantissa) + (double)scale);
}

double bwi_index_bits(const bwi_term_index *k)
{
    return k->is_power ? bwi_power_bits(k->base, k->exponent) + 1
                       : (double)mpz_sizeinbase(k->value, 2);
}
