#include "walk/rough.h"

#include <math.h>
#include <stdio.h>

#include "base/context.h"
#include "board/reach_bounds.h"
#include "walk/tuning.h"

enum { WORK_SIZE = 96 };

/* A double holds a count of digits up to here exactly. */
static const double PRINTED_IN_FULL = 1e15;

bw_plan bwi_make_plan(bw_algorithm algorithm, bwi_cost cost, double digits)
{
    const char *method = algorithm == BW_ALGORITHM_DP       ? "a table stepped once for each move"
                         : algorithm == BW_ALGORITHM_MATRIX ? "a power of the transition matrix"
                                                            : "a proved linear recurrence";
    return (bw_plan){algorithm, method, digits, cost.seconds, cost.bytes};
}

bool bwi_may_use(bw_algorithm algorithm, const bw_context *context)
{
    return context->algorithm == BW_ALGORITHM_AUTO || context->algorithm == algorithm;
}

bw_status bwi_admit_plan(const bw_plan *plan, bwi_need need, bw_context *context)
{
    if (bwi_affordable(context, bwi_plan_cost(plan)))
        return BW_OK;
    const bool is_forced = context->algorithm != BW_ALGORITHM_AUTO;
    if (need.form != BW_FORM_EXACT)
        return bwi_admit(context, bwi_plan_cost(plan), plan->method);
    char work[WORK_SIZE];
    if (!isfinite(plan->digits))
        (void)snprintf(work, sizeof work, "the count, of over 1e300 digits,");
    else
        (void)snprintf(work, sizeof work,
                       plan->digits < PRINTED_IN_FULL ? "the count, of about %.0f digits,"
                                                      : "the count, of about %.4g digits,",
                       plan->digits);
    const char *advice = isfinite(plan->digits)
                             ? "--mod, --digits or --leading would work"
                             : "--mod would work, as would --digits if K can be written out";
    return bwi_admit(context, bwi_plan_cost(plan), work);
}

static bw_plan plan_shrunk(const bwi_graph_estimate *estimate, const bwi_term_index *k,
                           bwi_need need, double shrinking, const bw_context *context)
{
    const double states = estimate->squares / shrinking;
    const double step_seconds = BWI_ROUGH_WORD_SECONDS * estimate->edges / shrinking;
    const double growth = log2(fmax(2, estimate->edges / estimate->squares));
    const double moves = bwi_index_estimate(k);
    const double bits = moves * growth + log2(fmax(2, estimate->seeds));
    const bool is_modular = need.modulus != NULL;
    const double words = is_modular ? (double)mpz_size(need.modulus) : 1 + bits / FLINT_BITS;
    /* Finding a recurrence takes two terms for each state, of about as many bits if exact. */
    const double term_words = is_modular ? words : 1 + states * growth / FLINT_BITS;
    const double answer_words = need.form == BW_FORM_EXACT ? words : 0;
    const bwi_cost costs[] = {
        [BW_ALGORITHM_DP] = {moves * step_seconds * (is_modular ? words : words / 2),
                             2 * states * words * sizeof(ulong)},
        [BW_ALGORITHM_MATRIX] = {BWI_ROUGH_WORD_SECONDS * pow(states, 3) * log2(moves + 2) * words,
                                 2 * states * states * words * sizeof(ulong)},
        [BW_ALGORITHM_RECURRENCE] = {2 * states * step_seconds * (term_words + answer_words),
                                     2 * states * (term_words + answer_words) * sizeof(ulong)}};
    bw_algorithm best = context->algorithm;
    if (best == BW_ALGORITHM_AUTO)
        best =
            need.form != BW_FORM_LEADING &&
                    bwi_is_better(costs[BW_ALGORITHM_DP], costs[BW_ALGORITHM_RECURRENCE], context)
                ? BW_ALGORITHM_DP
                : BW_ALGORITHM_RECURRENCE;
    const bwi_cost graph = bwi_graph_cost(estimate->squares, estimate->edges);
    return bwi_make_plan(
        best, (bwi_cost){graph.seconds + costs[best].seconds, fmax(graph.bytes, costs[best].bytes)},
        ceil(bits * log10(2)));
}

bw_plan bwi_rough_plan(const bwi_graph_estimate *estimate, const bwi_term_index *k, bwi_need need,
                       const bw_context *context)
{
    return plan_shrunk(estimate, k, need, BWI_TYPICAL_SHRINKING, context);
}

bool bwi_is_hopeless(const bwi_board_instance *instance, const bwi_graph_estimate *estimate,
                     const bwi_term_index *k, bwi_need need, const bw_context *context)
{
    /* Walks that must stop short of k cost less than k suggests. */
    bwi_reach_bounds compass;
    bwi_reach_bounds_init(&compass, instance->question, estimate->heading);
    if (!bwi_reach_bounds_lasts(&compass, estimate->window, estimate->window, estimate->horizon))
        return false;
    const bw_plan plan = plan_shrunk(estimate, k, need, BWI_BEST_SHRINKING, context);
    return !bwi_affordable(context, bwi_plan_cost(&plan));
}
