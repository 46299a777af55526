/* Factorials and their quotients modulo a prime power, from any method for U. */
#include "arith/binomial/integer.h"
#include "arith/binomial/modulus.h"

void bwi_factorials_mul_factorial(mpz_t residue, const bwi_p_free_factorials *units, uint64_t n)
{
    const bwi_prime_power *q = units->q;
    mpz_t product;
    mpz_init(product);
    for (; n > 1; n /= q->prime_word) {
        units->method->get(product, units->built, q, n % q->power_word);
        mpz_mul(residue, residue, product);
        if (q->period_negates && n / q->power_word % 2 == 1)
            mpz_neg(residue, residue);
        mpz_mod(residue, residue, q->power);
    }
    mpz_clear(product);
}

void bwi_factorials_finish(mpz_t residue, mpz_t divisor, uint64_t valuation,
                           const bwi_p_free_factorials *units)
{
    const bwi_prime_power *q = units->q;
    mpz_invert(divisor, divisor, q->power);
    mpz_mul(residue, residue, divisor);
    mpz_pow_ui(divisor, q->prime, valuation);
    mpz_mul(residue, residue, divisor);
    mpz_mod(residue, residue, q->power);
}

void bwi_factorials_multinomial(mpz_t residue, const bwi_p_free_factorials *units, uint64_t i,
                                uint64_t j, uint64_t k)
{
    const uint64_t p = units->q->prime_word;
    const uint64_t valuation = bwi_factorial_valuation(i + j + k, p) -
                               bwi_factorial_valuation(i, p) - bwi_factorial_valuation(j, p) -
                               bwi_factorial_valuation(k, p);
    mpz_set_ui(residue, valuation < units->q->exponent);
    if (valuation >= units->q->exponent)
        return;
    mpz_t divisor;
    mpz_init_set_ui(divisor, 1);
    bwi_factorials_mul_factorial(residue, units, i + j + k);
    bwi_factorials_mul_factorial(divisor, units, i);
    bwi_factorials_mul_factorial(divisor, units, j);
    bwi_factorials_mul_factorial(divisor, units, k);
    bwi_factorials_finish(residue, divisor, valuation, units);
    mpz_clear(divisor);
}
