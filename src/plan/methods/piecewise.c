/* A strip whose columns change along the way, with a transfer matrix for each stretch of like
 * columns. Shared squares win on narrow strips, and recurrences on wide ones. */
#include "linear/matrix/matrix.h"
#include "plan/methods/rows.h"

/* Sets *stretches only if they are at hand. Otherwise the plan is complete. Either method takes the
 * cube of the states at least. */
static bw_status take_stretches(const bwi_piecewise **stretches, bwi_plan *plan)
{
    bwi_prepared_query *query = plan->query;
    const bwi_strip_layout *strip =
        bwi_plan_paths(plan) == NULL ? NULL : bwi_offer_strip_layout(query, &plan->obstacle);
    if (strip == NULL)
        return BW_OK;
    plan->sources |= BWI_GROUP_STRIP;
    const bwi_cost least = {bwi_strip_least_seconds(strip) +
                                pow(strip->states, 3) * BWI_RATE(narrow_product),
                            strip->states * strip->states * sizeof(ulong)};
    if (bwi_plan_defers(plan, least.seconds))
        return BW_OK;
    if (!bwi_affordable(query->context, least) || bwi_plan_spares_strip(plan, least.seconds)) {
        plan->cost = least;
        return BW_OK;
    }
    return bwi_offer_piecewise(stretches, query, &plan->obstacle);
}

static bw_status plan_squares(bwi_plan *plan)
{
    const bwi_piecewise *stretches = NULL;
    BWI_TRY(take_stretches(&stretches, plan));
    if (stretches == NULL)
        return BW_OK;
    const slong precision = plan->goal->kind == BWI_DIGITS ? plan->goal->precision : 0;
    plan->data = bwi_matrix_plan_piecewise(&plan->cost, stretches, plan->goal->modulus, precision);
    plan->free_data = bwi_free;
    return BW_OK;
}

/* What the matrices leave out: a start's chance, and if exact, a denominator for each tick. */
static void find_scale(bwi_scale *scale, const bwi_plan *plan)
{
    const bwi_strip_layout *strip = &plan->query->layout;
    BWI_TEMPORARY(fmpq, chance);
    bwi_instance_start_chance(chance, strip->instance);
    bwi_scale_multiply(scale, chance, NULL, NULL);
    if (plan->goal->kind != BWI_COUNT || plan->goal->modulus != NULL)
        return;
    BWI_TEMPORARY(fmpz, first);
    BWI_TEMPORARY(fmpz, step);
    bwi_system_denominators(first, step, plan->query->piecewise.matrices);
    const mp_limb_t limbs[] = {(mp_limb_t)strip->ticks, (mp_limb_t)(strip->ticks >> FLINT_BITS)};
    mpz_t ticks;
    bwi_scale_divide(scale, step, mpz_roinit_n(ticks, limbs, 2), NULL);
}

static bw_status scale_count(mpz_t count, const bwi_plan *plan)
{
    mpz_srcptr modulus = plan->goal->modulus;
    BWI_SCOPED(bwi_scale_clear) bwi_scale scale = {0};
    find_scale(modulus == NULL ? plan->goal->scale : &scale, plan);
    return modulus == NULL || bwi_scale_residue(count, &scale, modulus)
               ? BW_OK
               : bwi_fail_to_invert(plan->context);
}

static bw_status run_squares(const bwi_plan *plan, bwi_destination result)
{
    if (plan->goal->kind == BWI_COUNT) {
        BWI_TRY(bwi_matrix_term(result.count->binary, plan->data, plan->context));
        return scale_count(result.count->binary, plan);
    }
    BWI_TEMPORARY(arb, ball);
    BWI_TRY(bwi_matrix_ball(ball, plan->data, plan->context));
    BWI_SCOPED(bwi_scale_clear) bwi_scale scale = {0};
    find_scale(&scale, plan);
    bwi_scale_ball(ball, &scale, plan->goal->precision);
    bwi_digits_read(result.digits, ball, plan->goal->precision);
    return BW_OK;
}

const bwi_method BWI_PIECEWISE_MATRICES = {
    .name = "strip-matrices",
    .phrase = "a power of a transfer matrix for each stretch of columns",
    .algorithm = BW_ALGORITHM_MATRIX,
    .goals = BWI_COUNT | BWI_DIGITS,
    .group = BWI_GROUP_MATRIX,
    .plan = plan_squares,
    .run = run_squares};

static bw_status plan_recurrences(bwi_plan *plan)
{
    const bwi_piecewise *stretches = NULL;
    if (plan->goal->modulus == NULL)
        plan->obstacle = "it is for residues";
    else
        BWI_TRY(take_stretches(&stretches, plan));
    if (stretches != NULL)
        plan->cost = bwi_piecewise_residue_cost(stretches, plan->goal->modulus);
    return BW_OK;
}

static bw_status run_recurrences(const bwi_plan *plan, bwi_destination result)
{
    BWI_TRY(bwi_piecewise_residue(result.count->binary, &plan->query->piecewise,
                                  plan->goal->modulus, plan->context));
    return scale_count(result.count->binary, plan);
}

const bwi_method BWI_PIECEWISE_RECURRENCES = {.name = "strip-recurrences",
                                              .phrase =
                                                  "a linear recurrence for each stretch of columns",
                                              .algorithm = BW_ALGORITHM_RECURRENCE,
                                              .goals = BWI_COUNT,
                                              .group = BWI_GROUP_RECURRENCE,
                                              .plan = plan_recurrences,
                                              .run = run_recurrences};
