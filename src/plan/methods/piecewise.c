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
    if (strip->instance->question->weights != NULL ||
        bwi_question_is_random(strip->instance->question)) {
        plan->obstacle = "the moves have weights";
        return BW_OK;
    }
    plan->sources |= BWI_GROUP_STRIP;
    const bwi_cost least = {bwi_strip_least_seconds(strip) +
                                pow(strip->states, 3) * BWI_RATE(narrow_product),
                            strip->states * strip->states * sizeof(ulong)};
    if (bwi_plan_defers(plan, least.seconds))
        return BW_OK;
    if (!bwi_affordable(query->context, least)) {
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

static bw_status run_squares(const bwi_plan *plan, bwi_destination result)
{
    if (plan->goal->kind == BWI_COUNT)
        return bwi_matrix_term(result.count->binary, plan->data, plan->context);
    BWI_TEMPORARY(arb, ball);
    BWI_TRY(bwi_matrix_ball(ball, plan->data, plan->context));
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
    return bwi_piecewise_residue(result.count->binary, &plan->query->piecewise, plan->goal->modulus,
                                 plan->context);
}

const bwi_method BWI_PIECEWISE_RECURRENCES = {.name = "strip-recurrences",
                                              .phrase =
                                                  "a linear recurrence for each stretch of columns",
                                              .algorithm = BW_ALGORITHM_RECURRENCE,
                                              .goals = BWI_COUNT,
                                              .group = BWI_GROUP_RECURRENCE,
                                              .plan = plan_recurrences,
                                              .run = run_recurrences};
