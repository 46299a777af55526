/* Deriving a system is a gamble: its order, and so the price of its terms, is known only once it is
 * found. So it gets a share of its rival's time, and an order that could still win. */
#include "plan/methods/derived_term.h"

#include "plan/sequences/derived.h"
#include "recurrence/holonomic/splitting.h"

/* What the simplest takes. */
#define LEAST_DERIVING_SECONDS (3e5 * BWI_RATE(operation))

/* A dry run must be quick, though it may then miss a system. */
static const double DRY_PROVING_SECONDS = 0.3;

static const char TOO_LARGE[] = "the system of these steps is too large to pay";

/* Of the plan's goal, if the system were one number with one factor to a step. */
static bwi_cost least_cost(const bwi_plan *plan, const bwi_free_count *count, bwi_site site)
{
    BWI_SCOPED(bwi_chain_clear)
    bwi_chain chain = {.is_integral = true, .bits = bwi_free_count_bits(count, site)};
    uint64_t length = (uint64_t)site.moves;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION && count->is_paths; axis++)
        length = FLINT_MAX(length, bwi_magnitude(site.at.at[axis]));
    bwi_rational_matrix step;
    bwi_rational_matrix_init(&step, 1, 1);
    fmpz_poly_set_coeff_ui(step.denominator, 1, 1);
    fmpz_poly_set_coeff_ui(fmpz_poly_mat_entry(step.numerator, 0, 0), 1, 1);
    (void)bwi_chain_add(&chain, step, length / 4 + 1, BWI_NO_SOURCE);
    const bwi_goal *goal = plan->goal;
    const uint32_t threads = plan->context->threads;
    if (goal->kind == BWI_DIGITS)
        return bwi_chain_ball_cost(&chain, goal->precision, threads);
    const bwi_cost exact = bwi_chain_value_cost(&chain, threads);
    if (goal->modulus == NULL)
        return exact;
    const bwi_cost residue = bwi_chain_residue_cost(&chain, goal->modulus, threads);
    return bwi_is_better(exact, residue, plan->context) ? exact : residue;
}

/* Time grows with the order at least as its square, and memory as the order itself. */
static bool could_win(const bwi_plan *plan, bwi_cost least, size_t order)
{
    const bwi_cost cost = {least.seconds * (double)(order * order), least.bytes * (double)order};
    return cost.seconds < plan->to_beat && bwi_affordable(plan->context, cost);
}

/* Never 0. Two ends that shared it would only cost one of them a hint. */
static uint64_t end_key(const bwi_plan *plan)
{
    return 2 * bwi_query_end_hash(plan->query->query) + 1;
}

/* False if nothing is to be tried, and the plan is complete. A range's reader may stop early, so
 * it is judged by its first term. */
static bool set_limits(bwi_derivation_limits *limits, bwi_plan *plan, const bwi_free_count *count,
                       bwi_site site)
{
    const bwi_cost least = least_cost(plan, count, site);
    if (bwi_plan_defers(plan, least.seconds))
        return false;
    if (!bwi_affordable(plan->context, least)) {
        plan->cost = least;
        plan->is_estimate = true;
    }
    if (!could_win(plan, least, 1))
        return false;
    *limits = BWI_MOST_DERIVATION;
    while (!could_win(plan, least, limits->order))
        limits->order--;
    const double rival = plan->goal->avoided == 0 ? plan->query->made.derivation.rival_seconds : 0;
    const double share =
        BWI_GAMBLE_SHARE * (rival > 0 ? fmin(rival, plan->to_beat) : plan->to_beat);
    limits->searching_seconds = fmin(limits->searching_seconds, share);
    limits->proving_seconds =
        fmin(plan->goal->is_dry_run ? DRY_PROVING_SECONDS : limits->proving_seconds, share);
    bwi_derivation_limits *tried = &plan->query->made.derivation.tried;
    const bool allows_more =
        limits->searching_seconds > 2 * tried->searching_seconds ||
        (plan->query->made.derivation.was_found &&
         (limits->proving_seconds > 2 * tried->proving_seconds || limits->order > tried->order));
    const bool is_new = allows_more && !(plan->goal->is_dry_run &&
                                         plan->query->shared->underivable_end == end_key(plan));
    plan->obstacle = is_new ? NULL : TOO_LARGE;
    plan->query->derived_weight.count = 0;
    if (is_new)
        *tried = *limits;
    return is_new;
}

/* Notes what was left of the limits. */
static bw_status settle(bw_status status, bwi_plan *plan, const bwi_derivation_limits *left)
{
    bwi_derivation *made = &plan->query->made.derivation;
    made->was_found = left->searching_seconds >= 0;
    made->seconds += made->tried.searching_seconds - left->searching_seconds +
                     made->tried.proving_seconds - left->proving_seconds;
    if (status == BW_LIMIT)
        plan->obstacle = TOO_LARGE;
    const bool had_all = made->tried.order == BWI_MOST_DERIVATION.order || !made->was_found ||
                         left->proving_seconds < 0;
    if (status == BW_LIMIT && had_all && isinf(plan->to_beat))
        plan->query->shared->underivable_end = end_key(plan);
    return status == BW_LIMIT ? BW_OK : status;
}

/* Taking walls away may have brought in a denominator that the weights do not have. */
static bool is_usable(bwi_plan *plan)
{
    const bwi_scale *weight = &plan->query->derived_weight;
    BWI_TEMPORARY(mpz, residue);
    if (plan->goal->modulus != NULL && !bwi_scale_residue(residue, weight, plan->goal->modulus))
        plan->obstacle = "its factor has no inverse for this modulus";
    plan->common_weight = weight->count > 0 ? weight : NULL;
    plan->sources |= BWI_GROUP_UNFOLDED | BWI_GROUP_DERIVED;
    return plan->obstacle == NULL;
}

static bw_status derive_chain(bwi_plan *plan)
{
    bwi_prepared_query *query = plan->query;
    const bwi_free_count *count = bwi_plan_free_count(plan);
    bwi_site site;
    bwi_derivation_limits limits;
    if (count == NULL || !bwi_query_site(&site, query->query, count->is_paths) ||
        !set_limits(&limits, plan, count, (bwi_site){count->end, site.moves}))
        return BW_OK;
    site.moves -= count->lags;
    query->chain = (bwi_chain){0};
    const bw_status status =
        bwi_derive_count(&query->chain, count, site.moves, &limits, plan->context);
    query->made.has_chain = status == BW_OK;
    if (status == BW_OK)
        bwi_free_count_scale(&query->derived_weight, count, site.moves, (bwi_site){0});
    else
        bwi_chain_clear(&query->chain);
    return settle(status, plan, &limits);
}

bw_status bwi_plan_derived_chain(const bwi_chain **chain, bwi_plan *plan)
{
    bwi_prepared_query *query = plan->query;
    if (!query->made.has_chain && !bwi_plan_defers(plan, LEAST_DERIVING_SECONDS / BWI_GAMBLE_SHARE))
        BWI_TRY(derive_chain(plan));
    *chain = query->made.has_chain && is_usable(plan) ? &query->chain : NULL;
    return BW_OK;
}

static bw_status derive_range(bwi_plan *plan)
{
    const bwi_goal *goal = plan->goal;
    bwi_prepared_query *query = plan->query;
    BWI_LOCAL(bwi_free_count, count);
    const uint32_t notes = plan->context->notes;
    plan->obstacle = bwi_unfold_range(&count, query->shared, goal->first, goal->stride,
                                      goal->terms - 1, plan->context);
    plan->context->notes = notes;
    bwi_site first, stride, last;
    bwi_derivation_limits limits;
    if (plan->obstacle != NULL || !bwi_query_site(&last, query->query, count.is_paths) ||
        !bwi_query_site(&first, goal->first, count.is_paths) ||
        !bwi_query_site(&stride, goal->stride, count.is_paths) ||
        !set_limits(&limits, plan, &count, (bwi_site){count.end, first.moves}))
        return BW_OK;
    first.moves -= count.lags;
    query->indexes.count = goal->terms;
    const bw_status status = bwi_derive_sequence(&query->sequence, &query->indexes, &count,
                                                 first.moves, stride, &limits, plan->context);
    query->made.has_sequence = status == BW_OK;
    if (status == BW_OK)
        bwi_free_count_scale(&query->derived_weight, &count, first.moves, stride);
    return settle(status, plan, &limits);
}

bw_status bwi_plan_derived_range(const bwi_holonomic **sequence, bwi_progression *range,
                                 bwi_plan *plan)
{
    bwi_prepared_query *query = plan->query;
    if (!query->made.has_sequence &&
        !bwi_plan_defers(plan, LEAST_DERIVING_SECONDS / BWI_GAMBLE_SHARE))
        BWI_TRY(derive_range(plan));
    *sequence = query->made.has_sequence && is_usable(plan) ? &query->sequence : NULL;
    if (*sequence != NULL)
        *range = query->indexes;
    return BW_OK;
}
