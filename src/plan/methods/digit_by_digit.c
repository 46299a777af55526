/* A count with no walls modulo each prime power of M, digit by digit. Reflection may leave a factor
 * whose denominator shares a part G with M, so the work is modulo M G. */
#include "lattice/digit_by_digit.h"
#include "plan/methods/rows.h"

typedef struct {
    const bwi_free_count *count;
    mpz_t working; /* M G */
    bwi_factors parts;
} digits_plan;

static void free_digits_plan(void *data)
{
    digits_plan *made = data;
    mpz_clear(made->working);
    bwi_factors_clear(&made->parts);
    bwi_free(made);
}

/* No prime divides the denominator more often than it has bits. */
static void set_working_modulus(mpz_t working, const fmpq_t factor, const mpz_t modulus)
{
    BWI_TEMPORARY(mpz, denominator);
    fmpz_get_mpz(denominator, fmpq_denref(factor));
    mpz_powm_ui(working, modulus, mpz_sizeinbase(denominator, 2), denominator);
    mpz_gcd(working, working, denominator);
    mpz_mul(working, working, modulus);
}

static bw_status plan_digits(bwi_plan *plan)
{
    mpz_srcptr modulus = plan->goal->modulus;
    const bwi_term_index *k = &plan->query->query->length;
    if (modulus == NULL) {
        plan->obstacle = "it is for residues";
        return BW_OK;
    }
    const bwi_free_count *count = bwi_plan_free_count(plan);
    if (count == NULL)
        return BW_OK;
    plan->obstacle = bwi_digit_by_digit_obstacle(count, k);
    if (plan->obstacle != NULL ||
        bwi_plan_defers(plan,
                        bwi_factors_cost(mpz_sizeinbase(modulus, 2), BWI_FACTOR_QUICK).seconds))
        return BW_OK;
    digits_plan *made = bwi_plan_data(plan, sizeof *made);
    plan->free_data = free_digits_plan;
    made->count = count;
    mpz_init(made->working);
    set_working_modulus(made->working, &count->factor, modulus);
    (void)bwi_factors_init(&made->parts, made->working, BWI_FACTOR_QUICK, NULL);
    plan->cost = (bwi_cost){BWI_QUICK_SECONDS, 0};
    for (slong i = 0; i < bwi_factors_parts(&made->parts); i++)
        plan->cost = bwi_cost_then(plan->cost, bwi_digit_by_digit_cost(count, k, &made->parts, i));
    return BW_OK;
}

/* From modulo M G to modulo M. False if there is no such residue. */
static bool apply_scale(mpz_t residue, const bwi_free_count *count, const mpz_t modulus)
{
    BWI_TEMPORARY(fmpq, value);
    fmpz_set_mpz(fmpq_numref(value), residue);
    fmpq_mul(value, value, &count->factor);
    BWI_SCOPED(bwi_scale_clear) bwi_scale scale = {0};
    if (!fmpq_is_zero(value))
        bwi_scale_multiply(&scale, value, NULL, NULL);
    BWI_TEMPORARY(mpz, size);
    for (size_t axis = 0; axis < count->dimension && count->is_paths; axis++) {
        mpz_set_si(residue, count->height.at[axis]);
        mpz_mul_si(residue, residue, count->end.at[axis]);
        mpz_add(size, size, residue);
    }
    bwi_scale_divide(&scale, &count->divisor, size, NULL);
    mpz_set_ui(residue, fmpq_is_zero(value) ? 0 : 1);
    return bwi_scale_residue(residue, &scale, modulus);
}

static bw_status run_digits(const bwi_plan *plan, bwi_destination result)
{
    const digits_plan *made = plan->data;
    mpz_srcptr modulus = plan->goal->modulus;
    const fmpq weights[] = {{1, made->count->divisor}, plan->query->lattice.start_weight};
    if (!bwi_are_invertible(weights, BWI_LENGTH(weights), modulus))
        return bwi_fail_to_invert(plan->context);
    BWI_TEMPORARY(mpz, part);
    BWI_TEMPORARY(mpz, value);
    for (slong i = 0; i < bwi_factors_parts(&made->parts); i++) {
        BWI_TRY(bwi_digit_by_digit(value, made->count, &plan->query->query->length, &made->parts, i,
                                   plan->context));
        bwi_factors_part(part, &made->parts, i);
        bwi_join_residue(result.count->binary, made->working, value, part);
    }
    return apply_scale(result.count->binary, made->count, modulus)
               ? BW_OK
               : bwi_fail_to_invert(plan->context);
}

const bwi_method BWI_DIGIT_BY_DIGIT = {.name = "digit-by-digit",
                                       .phrase = "powers of the steps' polynomial, digit by digit",
                                       .algorithm = BW_ALGORITHM_RECURRENCE,
                                       .goals = BWI_COUNT,
                                       .group = BWI_GROUP_DIGIT_BY_DIGIT,
                                       .plan = plan_digits,
                                       .run = run_digits};
