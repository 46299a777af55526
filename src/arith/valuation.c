#include "arith/valuation.h"

#include "base/context.h"

enum { MOST_POWER_BITS = 1 << 20 };

void bwi_valuation_init(bwi_valuation *valuation, const mpz_t prime)
{
    *valuation = (bwi_valuation){.prime = prime};
    mpz_init(valuation->exponent);
}

void bwi_valuation_clear(bwi_valuation *valuation)
{
    mpz_clear(valuation->exponent);
}

void bwi_valuation_read(bwi_valuation *valuation, const mpz_t residue)
{
    valuation->is_certain = mpz_sgn(residue) != 0;
    if (valuation->is_certain)
        mpz_set_ui(valuation->exponent, mpz_remove(valuation->exponent, residue, valuation->prime));
}

void bwi_prime_power_within(mpz_t power, const mpz_t prime, size_t bits)
{
    const size_t exponent = bits / mpz_sizeinbase(prime, 2);
    mpz_pow_ui(power, prime, exponent > 0 ? exponent : 1);
}

bw_status bwi_find_valuation(bwi_valuation *valuation, size_t first_bits,
                             bwi_valuation_try_fn attempt, void *data, bw_context *context)
{
    BWI_TEMPORARY(mpz, power);
    bwi_prime_power_within(power, valuation->prime, first_bits);
    BWI_TRY(attempt(data, valuation, power));
    while (!valuation->is_certain) {
        const size_t bits = mpz_sizeinbase(power, 2);
        if (2 * bits > MOST_POWER_BITS)
            return BWI_FAIL(context, BW_LIMIT,
                            "the count is 0 modulo a power of %zu bits, and only the exact count "
                            "can tell more",
                            bits);
        mpz_mul(power, power, power);
        BWI_TRY(attempt(data, valuation, power));
    }
    return BW_OK;
}
