/* A closed form modulo a prime power, and the exponents of that prime in its terms. */
#include "arith/binomial/factorise.h"
#include "arith/binomial/sum.h"
#include "base/context.h"

/* Also sets `unit` to the coefficient without its factors p. */
static uint64_t term_valuation(mpz_t unit, const bwi_binomial_term *term, const mpz_t prime)
{
    const int64_t in_coefficient = (int64_t)mpz_remove(unit, term->coefficient, prime);
    const int64_t in_quotients =
        mpz_fits_ulong_p(prime) ? bwi_ratios_valuation(term, mpz_get_ui(prime)) : 0;
    return (uint64_t)(in_coefficient + in_quotients);
}

uint64_t bwi_binomial_sum_least_valuation(bool *ties, const bwi_binomial_sum *form,
                                          const mpz_t prime)
{
    mpz_t unit;
    mpz_init(unit);
    uint64_t least = UINT64_MAX;
    for (size_t t = 0; t < form->count; t++) {
        const uint64_t valuation = term_valuation(unit, &form->terms[t], prime);
        if (valuation <= least) {
            *ties = valuation == least;
            least = valuation;
        }
    }
    mpz_clear(unit);
    return least;
}

bw_status bwi_binomial_sum_by_factorials(mpz_t residue, const bwi_binomial_sum *form,
                                         uint64_t shift, const bwi_p_free_factorials *units,
                                         bw_context *context)
{
    mpz_t value;
    mpz_t divisor;
    mpz_inits(value, divisor, NULL);
    mpz_set_ui(residue, 0);
    bw_status status = BW_OK;
    for (size_t t = 0; t < form->count && status == BW_OK; t++) {
        const bwi_binomial_term *term = &form->terms[t];
        const uint64_t valuation = term_valuation(value, term, units->q->prime) - shift;
        if (valuation >= units->q->exponent)
            continue;
        mpz_set_ui(divisor, 1);
        for (size_t i = 0; i < term->count && status == BW_OK; i++) {
            bwi_factorials_mul_factorial(value, units, term->ratios[i].top);
            bwi_factorials_mul_factorial(divisor, units, term->ratios[i].low);
            bwi_factorials_mul_factorial(divisor, units, term->ratios[i].high);
            status = bwi_progress(context, "binomials", (double)t / (double)form->count);
        }
        bwi_factorials_finish(value, divisor, valuation, units);
        mpz_add(residue, residue, value);
    }
    mpz_mod(residue, residue, units->q->power);
    mpz_clears(value, divisor, NULL);
    return status;
}
