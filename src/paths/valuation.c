/* A residue modulo p^e that is not 0 has the count's own exponent of p, so e doubles until one is.
 * A closed form does better: its terms' exponents are known outright, and only a tie for the least
 * leaves anything to compute. */
#include "paths/forms.h"
#include "paths/parts.h"

/* A table works as fast modulo a word as modulo anything less. */
enum { TABLE_POWER_BITS = 62 };

static uint64_t first_exponent(const bwi_path_task *task, const mpz_t prime)
{
    const size_t bits = task->may_use_formula ? BWI_FIRST_POWER_BITS : TABLE_POWER_BITS;
    return FLINT_MAX(1, bits / mpz_sizeinbase(prime, 2));
}

/* Sets *least to the exponent that the count is known to reach, and says whether that is all. */
static bool is_known(uint64_t *least, bwi_path_task *task, const mpz_t prime)
{
    bool ties = true;
    *least = 0;
    if (bwi_path_task_has_closed_form(task))
        *least = bwi_binomial_sum_least_valuation(&ties, &task->closed_form, prime);
    return !ties;
}

bw_status bwi_paths_valuation_route(bwi_route *route, bwi_path_task *task, const mpz_t prime,
                                    bw_context *context)
{
    uint64_t least = 0;
    *route = (bwi_route){BWI_NO_PATH, {0, 0}};
    if (bwi_path_task_is_zero(task))
        return BW_OK;
    if (is_known(&least, task, prime)) {
        *route = (bwi_route){BWI_BY_PRIME_FACTORS, {bwi_formula_sum_seconds(&task->formula), 0}};
        return BW_OK;
    }
    mpz_t power;
    mpz_init(power);
    mpz_pow_ui(power, prime, first_exponent(task, prime));
    const bw_status status = bwi_route_choose(route, task, power, context);
    mpz_clear(power);
    return status;
}

/* The count over p^shift, modulo p^exponent. */
static bw_status shifted_residue(mpz_t residue, bwi_path_task *task, const mpz_t prime,
                                 uint64_t shift, uint64_t exponent, bw_context *context)
{
    mpz_t power;
    mpz_init(power);
    mpz_pow_ui(power, prime, exponent);
    bw_status status =
        shift > 0 ? bwi_path_task_set_modulus(task, power, BWI_FACTOR_QUICK, context) : BW_OK;
    if (status == BW_OK && shift > 0 && bwi_affordable(context, bwi_parts_cost(task, context))) {
        status = bwi_parts_residue(residue, task, shift, context);
    } else if (status == BW_OK) {
        mpz_pow_ui(power, prime, shift + exponent);
        status = bwi_path_task_count(residue, task, power, context);
        mpz_pow_ui(power, prime, shift);
        mpz_tdiv_q(residue, residue, power);
    }
    mpz_clear(power);
    return status;
}

bw_status bwi_paths_valuation(mpz_t valuation, bwi_path_task *task, const mpz_t prime,
                              bw_context *context)
{
    uint64_t least = 0;
    mpz_set_si(valuation, -1);
    if (bwi_path_task_is_zero(task))
        return BW_OK;
    if (is_known(&least, task, prime)) {
        mpz_set_ui(valuation, least);
        return BW_OK;
    }
    const uint64_t prime_bits = mpz_sizeinbase(prime, 2);
    uint64_t exponent = first_exponent(task, prime);
    do {
        BWI_TRY(shifted_residue(valuation, task, prime, least, exponent, context));
        if (mpz_sgn(valuation) != 0) {
            mpz_set_ui(valuation, least + mpz_remove(valuation, valuation, prime));
            return BW_OK;
        }
        exponent *= 2;
    } while (exponent * prime_bits <= BWI_LAST_POWER_BITS);
    return BWI_FAIL(
        context, BW_LIMIT,
        "the count is 0, or its valuation is past %lu, which only the exact count can tell apart",
        (unsigned long)(least + exponent / 2 - 1));
}
