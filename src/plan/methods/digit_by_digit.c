/* A count with no walls modulo each prime power of M, digit by digit; but M's large primes may be
 * left to giant steps. Reflection may leave a factor whose denominator shares a part G with the
 * others' product N, so their work is modulo N G. */
#include "lattice/digit_by_digit.h"
#include "plan/methods/holonomic_term.h"
#include "plan/methods/rows.h"
#include "plan/sequences/derived.h"

enum { LEAST_LARGE_PRIME = 1 << 10 };

typedef struct {
    const bwi_free_count *count;
    bwi_term_index k;   /* the count's own */
    mpz_t own, working; /* N, and N G */
    bwi_factors parts;  /* of N G */
    mpz_t rest;         /* M / N */
    const bwi_chain *chain;
    const bwi_scale *chain_weight;
} digits_plan;

static void free_digits_plan(void *data)
{
    digits_plan *made = data;
    mpz_clears(made->own, made->working, made->rest, NULL);
    bwi_term_index_clear(&made->k);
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

/* Takes all but the rest. `slow` becomes the part of that with large primes and long work. */
static bwi_cost plan_own(mpz_t slow, const bwi_plan *plan)
{
    digits_plan *made = plan->data;
    mpz_divexact(made->own, plan->goal->modulus, made->rest);
    set_working_modulus(made->working, &made->count->factor, made->own);
    bwi_factors_clear(&made->parts);
    (void)bwi_factors_init(&made->parts, made->working, BWI_FACTOR_QUICK, NULL);
    const fmpz_factor_struct *primes = made->parts.primes;
    BWI_TEMPORARY(mpz, part);
    bwi_cost cost = {BWI_QUICK_SECONDS, 0};
    mpz_set_ui(slow, 1);
    for (slong i = 0; i < bwi_factors_parts(&made->parts); i++) {
        const bwi_cost each = bwi_digit_by_digit_cost(made->count, &made->k, &made->parts, i);
        cost = bwi_cost_then(cost, each);
        bwi_factors_part(part, &made->parts, i);
        if (each.seconds > BWI_PLAN_SECONDS &&
            (i == primes->num || fmpz_cmp_ui(primes->p + i, LEAST_LARGE_PRIME) >= 0))
            mpz_mul(slow, slow, part);
    }
    mpz_gcd(slow, slow, made->own);
    return cost;
}

static bw_status leave_to_giant_steps(bwi_plan *plan, mpz_t slow)
{
    digits_plan *made = plan->data;
    bwi_goal goal = *plan->goal;
    goal.modulus = slow;
    bwi_plan other = *plan;
    other.goal = &goal;
    other.to_beat = fmin(plan->to_beat, plan->cost.seconds);
    BWI_TRY(bwi_plan_chain(&made->chain, &other));
    if (made->chain == NULL)
        return BW_OK;
    const bwi_cost cost = bwi_chain_residue_cost(made->chain, slow, plan->context->threads);
    if (bwi_is_better(cost, plan->cost, plan->context)) {
        made->chain_weight = other.common_weight;
        mpz_set(made->rest, slow);
        plan->sources |= other.sources | BWI_GROUP_GIANT_STEPS;
        plan->cost = bwi_cost_then(cost, plan_own(slow, plan));
    }
    return BW_OK;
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
    bwi_term_index_init(&made->k);
    bwi_index_set(&made->k, k);
    mpz_sub_ui(made->k.value, k->value, count->lags);
    mpz_inits(made->own, made->working, NULL);
    mpz_init_set_ui(made->rest, 1);
    (void)bwi_factors_init(&made->parts, NULL, BWI_FACTOR_QUICK, NULL);
    BWI_TEMPORARY(mpz, slow);
    plan->cost = plan_own(slow, plan);
    const bool is_mixed = mpz_cmp_ui(slow, 1) != 0 && mpz_cmp(slow, modulus) != 0;
    return is_mixed && (plan->goal->avoided & BWI_GROUP_GIANT_STEPS) == 0
               ? leave_to_giant_steps(plan, slow)
               : BW_OK;
}

/* From modulo N G to modulo N. False if there is no such residue. */
static bool apply_scale(mpz_t residue, const bwi_free_count *count, const mpz_t modulus)
{
    BWI_TEMPORARY(fmpq, value);
    fmpz_set_mpz(fmpq_numref(value), residue);
    fmpq_mul(value, value, &count->factor);
    mpz_set_ui(residue, fmpq_is_zero(value) ? 0 : 1);
    if (fmpq_is_zero(value))
        return true;
    bwi_free_count borrowed = *count;
    borrowed.factor = *value;
    BWI_SCOPED(bwi_scale_clear) bwi_scale scale = {0};
    bwi_free_count_scale(&scale, &borrowed, 0, (bwi_site){0});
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
    BWI_TEMPORARY(mpz, own);
    for (slong i = 0; i < bwi_factors_parts(&made->parts); i++) {
        BWI_TRY(bwi_digit_by_digit(value, made->count, &made->k, &made->parts, i, plan->context));
        bwi_factors_part(part, &made->parts, i);
        bwi_join_residue(own, made->working, value, part);
    }
    if (!apply_scale(own, made->count, made->own))
        return bwi_fail_to_invert(plan->context);
    mpz_set_ui(result.count->binary, 0);
    bwi_join_residue(result.count->binary, modulus, own, made->own);
    if (mpz_cmp_ui(made->rest, 1) == 0)
        return BW_OK;
    BWI_TRY(bwi_chain_residue(value, made->chain, made->rest, plan->context));
    if (made->chain_weight != NULL) /* the offer saw to its inverse */
        (void)bwi_scale_residue(value, made->chain_weight, made->rest);
    bwi_join_residue(result.count->binary, modulus, value, made->rest);
    return BW_OK;
}

const bwi_method BWI_DIGIT_BY_DIGIT = {.name = "digit-by-digit",
                                       .phrase = "powers of the steps' polynomial, digit by digit",
                                       .algorithm = BW_ALGORITHM_RECURRENCE,
                                       .goals = BWI_COUNT,
                                       .group = BWI_GROUP_DIGIT_BY_DIGIT,
                                       .plan = plan_digits,
                                       .run = run_digits};
