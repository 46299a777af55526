/* Walks by slides and ranges of steps, with no graph. It wins once those have more than a few
 * steps, unless the walks are so long that a recurrence pays. */
#include "board/running_sums.h"
#include "plan/methods/rows.h"

/* They are used up by a run, and a plan may be run twice. */
static bwi_running_sums *new_sums(const char **obstacle, const bwi_plan *plan)
{
    const bwi_goal *goal = plan->goal;
    return bwi_running_sums_new(obstacle, &plan->query->instance,
                                bwi_index_word(&plan->query->query->length),
                                goal->kind == BWI_PROGRESSION ? goal->terms
                                : goal->kind == BWI_ALL_ENDS  ? BWI_EVERY_SQUARE
                                                              : 1,
                                bwi_goal_cells(goal), plan->context->threads);
}

static bw_status plan_sums(bwi_plan *plan)
{
    bwi_prepared_query *query = plan->query;
    const uint64_t k = bwi_index_word(&query->query->length);
    const bw_question *question = query->shared->question;
    if (!bwi_query_is_walk(query) || !bwi_question_is_board(question) ||
        (question->range_count == 0 && !question->has_slides))
        plan->obstacle = "it is for walks by slides or ranges of steps";
    else if (plan->goal->kind == BWI_ALL_ENDS && query->made.linear.sequence != NULL)
        plan->obstacle = "the table is read off a graph";
    if (plan->obstacle != NULL)
        return BW_OK;
    if (k == BWI_UNLIMITED || (question->range_count == 0 && bwi_plan_cedes_small_board(plan)) ||
        bwi_plan_defers(plan, 2 * BWI_QUICK_SECONDS))
        return BW_OK;
    BWI_TRY(bwi_query_instance(query));
    BWI_SCOPED(bwi_running_sums_free) bwi_running_sums *sums = new_sums(&plan->obstacle, plan);
    if (sums != NULL)
        plan->cost = bwi_running_sums_cost(sums);
    return BW_OK;
}

/* An exact count leaves the scale to the goal. */
static bw_status scale_count(mpz_t value, const bwi_plan *plan, const bwi_scale *scale)
{
    mpz_srcptr modulus = plan->goal->modulus;
    return modulus == NULL || bwi_scale_residue(value, scale, modulus)
               ? BW_OK
               : bwi_fail_to_invert(plan->context);
}

/* Of a cell that is no ball. */
static bw_status read_count(mpz_t value, const bwi_plan *plan, const void *cell,
                            const bwi_scale *scale)
{
    bwi_cell_get_mpz(bwi_goal_cells(plan->goal), value, cell);
    return scale_count(value, plan, scale);
}

static bw_status give_terms(const bwi_plan *plan, bwi_destination result, bwi_running_sums *sums,
                            bwi_scale *scale)
{
    const bwi_goal *goal = plan->goal;
    const uint64_t stride = mpz_get_ui(goal->stride->length.value);
    BWI_TEMPORARY(mpz, value);
    for (uint64_t i = 0, k = bwi_index_word(&goal->first->length); i < goal->terms; i++) {
        void *cell = NULL;
        BWI_TRY(bwi_running_sums_count(&cell, sums, k + i * stride));
        BWI_TRY(read_count(value, plan, cell, scale));
        BWI_TRY(result.take_term(result.data, value));
        bwi_scale_advance(scale);
    }
    return BW_OK;
}

static bw_status give_squares(const bwi_plan *plan, bwi_destination result,
                              const bwi_running_sums *sums, const bwi_scale *scale)
{
    const bw_question *question = plan->query->shared->question;
    const bw_rectangle board = question->board;
    bwi_job job = bwi_job_of(plan->context, "listing squares");
    BWI_TEMPORARY(mpz, value);
    for (int64_t y = board.y_min; y <= board.y_max; y++)
        for (int64_t x = board.x_min; x <= board.x_max; x++) {
            const bool is_blocked = bwi_question_is_blocked(question, x, y);
            mpz_set_ui(value, 0);
            if (!is_blocked)
                bwi_running_sums_read(value, sums, (bwi_vector){x, y});
            BWI_TRY(scale_count(value, plan, scale));
            BWI_TRY(result.take_cell(result.data, (bw_point){{x, y}}, is_blocked, value));
            BWI_TRY(bwi_job_advance(&job, BWI_REPORT_SECONDS / 256,
                                    (double)(y - board.y_min) /
                                        (double)(board.y_max - board.y_min + 1)));
        }
    return BW_OK;
}

static bw_status run_sums(const bwi_plan *plan, bwi_destination result)
{
    const bwi_goal *goal = plan->goal;
    const bool is_range = goal->kind == BWI_PROGRESSION;
    const bwi_term_index *k = &(is_range ? goal->first : plan->query->query)->length;
    const char *obstacle = NULL;
    BWI_SCOPED(bwi_running_sums_free) bwi_running_sums *sums = new_sums(&obstacle, plan);
    bwi_rent_pay(&plan->query->shared->graph_rent, plan->cost.seconds);
    BWI_TEMPORARY(fmpz, denominator);
    BWI_TEMPORARY(fmpq, chance);
    BWI_TRY(bwi_running_sums_start(denominator, sums, plan->context));
    bwi_instance_start_chance(chance, &plan->query->instance);
    BWI_SCOPED(bwi_scale_clear) bwi_scale scale = {0};
    bwi_scale_multiply(&scale, chance, NULL, NULL);
    bwi_scale_divide(&scale, denominator, k->value, is_range ? goal->stride->length.value : NULL);
    if (goal->modulus == NULL && goal->kind != BWI_DIGITS)
        bwi_scale_join(goal->scale, &scale);
    if (is_range)
        return give_terms(plan, result, sums, &scale);
    void *cell = NULL;
    BWI_TRY(bwi_running_sums_count(&cell, sums, bwi_index_word(k)));
    if (goal->kind == BWI_ALL_ENDS)
        return give_squares(plan, result, sums, &scale);
    if (goal->kind == BWI_COUNT)
        return read_count(result.count->binary, plan, cell, &scale);
    bwi_scale_ball(cell, &scale, goal->precision);
    bwi_digits_read(result.digits, cell, goal->precision);
    return BW_OK;
}

const bwi_method BWI_RUNNING_SUMS = {.name = "running-sums",
                                     .phrase = "running sums over the squares in reach",
                                     .algorithm = BW_ALGORITHM_DP,
                                     .goals =
                                         BWI_COUNT | BWI_DIGITS | BWI_PROGRESSION | BWI_ALL_ENDS,
                                     .group = BWI_GROUP_RUNNING_SUMS,
                                     .plan = plan_sums,
                                     .run = run_sums};
