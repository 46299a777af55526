/* Counts that are 0 by convention, by colour, by distance or by a wall, at any size. */
#include "plan/methods/rows.h"

/* Before work longer than this, it is worth looking whether any path gets through. So it is once a
 * first try has left the digits or the valuation in doubt. */
static const double SEARCH_SECONDS = 1e-3;

static bool has_no_path(bwi_plan *plan)
{
    bwi_prepared_query *query = plan->query;
    const bwi_goal *goal = plan->goal;
    const bool is_in_doubt = goal->kind == BWI_DIGITS
                                 ? !goal->may_gamble
                                 : goal->kind == BWI_VALUATION && goal->is_retry;
    if (bwi_plan_defers(plan, is_in_doubt ? 0 : SEARCH_SECONDS))
        return false;
    if (query->instance.space != NULL)
        return !bwi_query_is_walk(query) && bwi_is_impossible(&query->instance, NULL);
    const bwi_board_instance *paths = bwi_offer_paths(query, NULL);
    if (paths != NULL && bwi_paths_are_cut_off(paths))
        return true;
    /* That the terms of the sum cancel is a gamble. */
    if (goal->kind == BWI_COUNT &&
        bwi_plan_defers(plan, bwi_binomial_sum_seconds(query) / BWI_GAMBLE_SHARE))
        return false;
    const bwi_binomial_sum *sum = bwi_offer_binomial_sum(query, NULL);
    return sum != NULL && sum->count == 0;
}

/* A small board's graph shows as much, and serves the next query too. A cross-check takes only the
 * conventions on trust. */
static bw_status plan_zero(bwi_plan *plan)
{
    bwi_prepared_query *query = plan->query;
    bwi_linear_term_find(query);
    bool is_zero = query->made.linear.is_zero;
    if (query->made.linear.sequence == NULL) {
        BWI_TRY(bwi_query_instance(query));
        is_zero = bwi_instance_is_empty(&query->instance);
        const bool looks_further =
            !is_zero && !query->is_cross_check &&
            !(bwi_query_is_walk(query) && bwi_board_is_small(query->instance.question));
        if (looks_further && bwi_query_is_walk(query))
            is_zero = bwi_is_impossible(&query->instance, &query->query->length);
        if (looks_further && !is_zero)
            is_zero = has_no_path(plan);
    }
    if (is_zero)
        bwi_plan_zero(plan);
    else if (plan->least_seconds == 0)
        plan->obstacle = "the count is not plainly 0";
    return BW_OK;
}

const bwi_method BWI_PLAIN_ZERO = {.name = "zero",
                                   .phrase = "no counting at all",
                                   .goals = BWI_COUNT | BWI_DIGITS | BWI_VALUATION,
                                   .plan = plan_zero};
