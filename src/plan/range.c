/* The driver of ranges. Where the board grows with the terms, a range is served in stages, so that
 * the first terms do not wait for the last. Each stage is one plan for all its terms, or else a
 * count for each. */
#include "base/random.h"
#include "paths/tables.h"
#include "plan/planner.h"

/* A stage's board is this much larger than the one before, or as large as a reader will wait for.
 */
static const double STAGE_GROWTH = 8, PROMPT_SECONDS = 0.05;

static const uint32_t BOARD_GROUPS = BWI_GROUP_TABLE | BWI_GROUP_MATRIX | BWI_GROUP_RECURRENCE |
                                     BWI_GROUP_SWEEP | BWI_GROUP_BINOMIALS |
                                     BWI_GROUP_RUNNING_SUMS | BWI_GROUP_CORRIDOR;

/* A range is judged by this many terms at most. If so many of them are 0, all are taken to be. */
enum { JUDGED_TERMS = 100000, SAMPLED_TERMS = 32 };

typedef struct {
    bwi_destination result;
    bwi_prepared_question *question;
    bwi_goal goal;
    bw_query *first; /* of the terms that are left */
    bw_context *context;
    bool is_cross_check;
    double rival_seconds; /* of a way that the caller has already, or INFINITY */
} range;

/* The term at a position from the first that is left. */
typedef struct {
    bw_query query;
    bwi_prepared_query prepared;
} range_term;

/* A look ahead raises no note. Close the term even after a failure. */
static bw_status look_at(range_term *term, const range *r, uint64_t position)
{
    term->query = bwi_query_copy(r->first);
    (void)bwi_query_advance(&term->query, r->goal.stride, position);
    const uint32_t notes = r->context->notes;
    const bw_status status =
        bwi_prepared_query_init(&term->prepared, r->question, &term->query, r->context);
    term->prepared.is_range = true;
    term->prepared.is_cross_check = r->is_cross_check;
    r->context->notes = notes;
    return status;
}

static void close_term(range_term *term)
{
    bwi_prepared_query_clear(&term->prepared);
    bwi_query_clear(&term->query);
}

static bw_status count_next(mpz_t value, const range *r)
{
    bwi_goal goal = r->goal;
    goal.kind = BWI_COUNT;
    *goal.used = 0;
    BWI_TRY_LOCAL(bwi_prepared_query, query, r->question, r->first, r->context);
    return bwi_reach_count(value, &query, &goal);
}

/* Single terms go as far as the limits allow, and then say why they stop. */
static bw_status count_each(const range *r, uint64_t terms)
{
    BWI_TEMPORARY(mpz, value);
    for (uint64_t i = 0; i < terms; i++) {
        BWI_TRY(count_next(value, r));
        BWI_TRY(r->result.take_term(r->result.data, value));
        (void)bwi_query_advance(r->first, r->goal.stride, 1);
    }
    return BW_OK;
}

/* Of all the judged terms, if each is like the one at a position. If that is 0 it says nothing of
 * the others, so more are tried: the one before, and then at random, since zeros can be periodic.
 */
static bw_status price_like(bwi_cost *cost, const range *r, uint64_t position, uint64_t judged,
                            uint64_t horizon)
{
    bwi_goal goal = r->goal;
    goal.may_gamble = goal.kind == BWI_ROUNDED_RANGE;
    goal.kind = goal.may_gamble ? BWI_DIGITS : BWI_COUNT;
    goal.is_dry_run = true;
    uint64_t scatter = 0;
    for (uint64_t i = 0; i < FLINT_MIN(judged, SAMPLED_TERMS); i++) {
        const uint64_t back =
            i < 2 || judged <= SAMPLED_TERMS ? i : bwi_random_next(&scatter) % judged;
        BWI_SCOPED(close_term) range_term typical;
        BWI_TRY(look_at(&typical, r, (position + judged - back) % judged));
        typical.prepared.horizon = horizon;
        BWI_LOCAL(bwi_choice, choice, BWI_OUT_OF_REACH);
        BWI_TRY(bwi_choose(&choice, &typical.prepared, &goal));
        const bwi_plan *plan = &choice.best;
        *cost = plan->cost;
        if (isfinite(cost->seconds))
            cost->seconds +=
                (cost->seconds - plan->setup.seconds + BWI_QUERY_SECONDS) * (double)(judged - 1);
        if (!bwi_plan_is_zero(plan))
            return BW_OK;
    }
    /* No stream can beat zeros that are spared the long way to the first. */
    cost->seconds = 0;
    return BW_OK;
}

/* The terms grow, so the one in the middle stands for all, unless the last is far harder. */
static bw_status price_each(bwi_cost *cost, const range *r, uint64_t judged, uint64_t horizon)
{
    bwi_cost like_last = {0, 0};
    BWI_TRY(price_like(cost, r, judged / 2, judged, horizon));
    if (cost->seconds > 0)
        BWI_TRY(price_like(&like_last, r, judged - 1, judged, horizon));
    cost->seconds = fmax(cost->seconds, like_last.seconds / STAGE_GROWTH);
    return BW_OK;
}

static bwi_goal goal_of_stage(const range *r, uint64_t terms)
{
    bwi_goal goal = r->goal;
    goal.first = r->first;
    goal.terms = terms;
    goal.judged_terms = FLINT_MIN(terms, JUDGED_TERMS);
    return goal;
}

/* One plan for all the terms competes with a count for each. */
static bw_status choose_for_all(bwi_choice *choice, range_term *last, const range *r,
                                const bwi_goal *goal)
{
    BWI_TRY(price_each(&choice->best.cost, r, goal->judged_terms, last->prepared.horizon));
    if (r->rival_seconds < choice->best.cost.seconds)
        choice->best.cost = (bwi_cost){r->rival_seconds, 0};
    return bwi_choose(choice, &last->prepared, goal);
}

/* Leaves *is_together false, having taken no term, unless one plan for all of them is the better.
 */
static bw_status count_together(bool *is_together, const range *r, uint64_t terms)
{
    const bwi_goal goal = goal_of_stage(r, terms);
    BWI_SCOPED(close_term) range_term last;
    BWI_TRY(look_at(&last, r, terms - 1));
    BWI_LOCAL(bwi_choice, choice, BWI_OUT_OF_REACH);
    BWI_TRY(choose_for_all(&choice, &last, r, &goal));
    *is_together = bwi_choice_is_allowed(&choice);
    if (!*is_together)
        return BW_OK;
    *goal.used = 0;
    BWI_TRY(bwi_choice_run(&choice, r->result));
    (void)bwi_query_advance(r->first, goal.stride, terms);
    return BW_OK;
}

/* What a term's board takes before any term comes from it; infinite if it is past the limits. */
static double board_seconds(const range *r, uint64_t position)
{
    BWI_SCOPED(close_term) range_term term;
    bwi_prepared_query *query = &term.prepared;
    if (look_at(&term, r, position) != BW_OK || bwi_query_instance(query) != BW_OK)
        return INFINITY;
    if (bwi_query_is_walk(query) || query->instance.space != NULL)
        return bwi_linear_term_is_affordable(query) ? query->made.linear.build_seconds : INFINITY;
    bwi_instance_widen_ends(&query->instance, r->first->end);
    if (bwi_instance_is_empty(&query->instance))
        return 0;
    bwi_sweep sweep = {.instance = &query->instance,
                       .cells = bwi_cells_modulo(r->goal.modulus),
                       .bits =
                           r->goal.modulus != NULL ? INFINITY : bwi_paths_bits(&query->instance)};
    bwi_sweep_plan(&sweep, r->context);
    return sweep.cost.seconds;
}

/* The same for a stage by the methods that need no such board. */
static double lattice_seconds(const range *r, uint64_t terms)
{
    bwi_goal goal = goal_of_stage(r, terms);
    goal.is_dry_run = true;
    goal.avoided = BOARD_GROUPS;
    BWI_SCOPED(close_term) range_term last;
    const bw_status status = look_at(&last, r, terms - 1);
    const uint32_t notes = r->context->notes;
    BWI_LOCAL(bwi_choice, choice, BWI_OUT_OF_REACH);
    const bool is_allowed = status == BW_OK &&
                            bwi_choose(&choice, &last.prepared, &goal) == BW_OK &&
                            bwi_choice_is_allowed(&choice);
    r->context->notes = notes;
    const bwi_plan *plan = &choice.best;
    return !is_allowed     ? INFINITY
           : plan->streams ? (plan->cost.seconds - plan->setup.seconds) / (double)goal.judged_terms
                           : plan->cost.seconds - plan->setup.seconds;
}

static double allowed_after(double first_seconds)
{
    return fmax(PROMPT_SECONDS, STAGE_GROWTH * first_seconds);
}

/* The first term has the smallest board, so it alone can be invalid. */
static bw_status stage_length(uint64_t *terms, const range *r)
{
    BWI_TRY_LOCAL(bwi_prepared_query, first, r->question, r->first, r->context);
    BWI_TRY(bwi_query_instance(&first));
    if (bwi_query_is_walk(&first) && !bwi_instance_is_empty(&first.instance) &&
        !bwi_board_is_small(first.instance.question) &&
        bwi_is_impossible(&first.instance, &r->first->length)) {
        *terms = 1;
        return BW_OK;
    }
    const double on_board = allowed_after(board_seconds(r, 0));
    if (*terms == 1 || (isfinite(on_board) && board_seconds(r, *terms - 1) <= on_board))
        return BW_OK;
    const double on_lattice = allowed_after(lattice_seconds(r, 2));
    if (isinf(on_board) && isinf(on_lattice))
        return BW_OK;
    while (*terms > 1 && !(isfinite(on_lattice) && lattice_seconds(r, *terms) <= on_lattice) &&
           !(isfinite(on_board) && board_seconds(r, *terms - 1) <= on_board))
        *terms -= *terms / 2;
    return BW_OK;
}

double bwi_progression_seconds(bwi_prepared_question *question, const bw_query *first,
                               const bw_query *stride, uint64_t terms, bw_context *context)
{
    BWI_SCOPED(bwi_query_clear) bw_query start = bwi_query_copy(first);
    BWI_SCOPED(bwi_query_clear) bw_query end = bwi_query_copy(first);
    if (!bwi_query_advance(&end, stride, terms - 1))
        return INFINITY;
    const bwi_goal dry = {.kind = BWI_PROGRESSION, .stride = stride, .is_dry_run = true};
    const range r = {.question = question,
                     .goal = dry,
                     .first = &start,
                     .context = context,
                     .rival_seconds = INFINITY};
    const bwi_goal goal = goal_of_stage(&r, terms);
    BWI_SCOPED(close_term) range_term last;
    const bw_status status = look_at(&last, &r, terms - 1);
    const uint32_t notes = context->notes;
    BWI_LOCAL(bwi_choice, choice, BWI_OUT_OF_REACH);
    const bool is_priced = status == BW_OK && choose_for_all(&choice, &last, &r, &goal) == BW_OK;
    context->notes = notes;
    return is_priced ? choice.best.cost.seconds : INFINITY;
}

bw_status bwi_try_progression(bwi_term_fn take, void *data, bwi_prepared_question *question,
                              const bwi_goal *goal, double rival_seconds, bw_context *context)
{
    BWI_SCOPED(bwi_query_clear) bw_query first = bwi_query_copy(goal->first);
    const bool is_cross_check = goal->avoided != 0;
    const range r = {{.take_term = take, .data = data},
                     question,
                     *goal,
                     &first,
                     context,
                     is_cross_check,
                     rival_seconds};
    if (!is_cross_check && board_seconds(&r, goal->terms - 1) > allowed_after(board_seconds(&r, 0)))
        return BW_OK;
    bool is_together = false;
    return count_together(&is_together, &r, goal->terms);
}

bw_status bwi_count_progression(bwi_term_fn take, void *data, bwi_prepared_question *question,
                                const bwi_goal *goal, bw_context *context)
{
    BWI_SCOPED(bwi_query_clear) bw_query first = bwi_query_copy(goal->first);
    const range r = {
        {.take_term = take, .data = data}, question, *goal, &first, context, false, INFINITY};
    for (uint64_t left = goal->terms, terms = 0; left > 0; left -= terms) {
        terms = left;
        BWI_TRY(stage_length(&terms, &r));
        bool is_together = false;
        const bw_status status = terms > 1 ? count_together(&is_together, &r, terms) : BW_OK;
        BWI_TRY(is_together || status == BW_CANCELLED ? status : count_each(&r, terms));
    }
    return BW_OK;
}
