/* How methods take up a query's offers, without making one that could not pay. */
#include "plan/methods/method.h"

#include "linear/tuning.h"

/* For a graph that has not been built: how far it shrinks as a rule and at best, and the time of an
 * operation on a word. */
static const double TYPICAL_SHRINKING = 4, BEST_SHRINKING = 32;
static const double EXPLAINED_SEARCH_SECONDS = 3;
#define ROUGH_WORD_SECONDS (0.3 * BWI_RATE(operation))

static bw_status run_zero(const bwi_plan *plan, bwi_destination result)
{
    if (plan->goal->kind == BWI_DIGITS) {
        mpz_set_ui(result.digits->length, 1);
        mpz_set_ui(result.digits->leading, 0);
        result.digits->is_certain = true;
    } else if (plan->goal->kind == BWI_VALUATION) {
        result.valuation->is_certain = result.valuation->is_infinite = true;
    }
    return BW_OK;
}

/* A sum of binomials may be what shows it. */
static const bwi_method NO_WALK = {.phrase = "none: no walk of this length can reach an end",
                                   .algorithm = BW_ALGORITHM_DP,
                                   .group = BWI_GROUP_ZERO | BWI_GROUP_BINOMIALS,
                                   .run = run_zero};
static const bwi_method NO_PATH = {.phrase = "no path gets through",
                                   .algorithm = BW_ALGORITHM_FORMULA,
                                   .group = BWI_GROUP_ZERO | BWI_GROUP_BINOMIALS,
                                   .run = run_zero};

void bwi_plan_zero(bwi_plan *plan)
{
    plan->method = bwi_query_is_walk(plan->query) ? &NO_WALK : &NO_PATH;
    plan->cost = (bwi_cost){0, 0};
}

bool bwi_plan_is_zero(const bwi_plan *plan)
{
    return plan->method == &NO_WALK || plan->method == &NO_PATH;
}

/* A walk must first be turned into something else. */
static bool defers_reduction(bwi_plan *plan)
{
    if (!bwi_query_is_walk(plan->query))
        return false;
    plan->sources |= BWI_GROUP_WALK_AS_PATHS;
    return bwi_plan_defers(plan, bwi_binomial_sum_seconds(plan->query));
}

const bwi_board_instance *bwi_plan_paths(bwi_plan *plan)
{
    return defers_reduction(plan) ? NULL : bwi_offer_paths(plan->query, &plan->obstacle);
}

/* The default board grows with the end, which changes no earlier count if no move goes back, and no
 * chance depends on it. */
bool bwi_path_ends_share_a_board(const bw_question *question)
{
    const bwi_cone *cone = &question->cone;
    const bool chance_varies =
        bwi_question_draws_legal(question) ||
        (bwi_question_is_random(question) &&
         (question->starts.count > 1 || !bwi_rectangle_is_square(question->starts.rectangles[0])));
    return question->end_rule != BW_END_OFF &&
           (question->board_kind != BWI_BOARD_UNSET ||
            (!chance_varies && cone->span.x_min == 0 && cone->span.y_min == 0 && !cone->wraps_x &&
             !cone->wraps_y));
}

bwi_formula *bwi_plan_formula(bwi_plan *plan)
{
    bwi_formula *formula =
        defers_reduction(plan) ? NULL : bwi_offer_formula(plan->query, &plan->obstacle);
    plan->common_weight = plan->query->made.common_weight;
    return formula;
}

const bwi_binomial_sum *bwi_plan_binomial_sum(bwi_plan *plan)
{
    if (defers_reduction(plan) || bwi_plan_defers(plan, bwi_binomial_sum_seconds(plan->query)))
        return NULL;
    const bwi_binomial_sum *sum = bwi_offer_binomial_sum(plan->query, &plan->obstacle);
    const bwi_lattice *space = plan->query->shared->question->space;
    plan->sources |= space != NULL && space->wall_count > 0 ? BWI_GROUP_UNFOLDED : 0;
    plan->common_weight = plan->query->made.common_weight;
    if (sum == NULL || sum->count > 0)
        return sum;
    bwi_plan_zero(plan);
    return NULL;
}

/* Making the offer, and pricing any method on it, takes about so long. */
#define LATTICE_SECONDS (5e4 * BWI_RATE(operation))

const bwi_lattice *bwi_plan_lattice(bwi_plan *plan)
{
    return bwi_plan_defers(plan, LATTICE_SECONDS) ? NULL
                                                  : bwi_offer_lattice(plan->query, &plan->obstacle);
}

bool bwi_plan_cedes_small_board(bwi_plan *plan)
{
    static const double CEDED_SECONDS = 0.02;
    return bwi_board_is_small(plan->query->shared->question) &&
           bwi_plan_defers(plan, CEDED_SECONDS);
}

/* Images and sums over ends may make thousands of terms. */
#define UNFOLDING_SECONDS (10 * LATTICE_SECONDS)

const bwi_free_count *bwi_plan_free_count(bwi_plan *plan)
{
    plan->sources |= BWI_GROUP_UNFOLDED;
    return bwi_plan_cedes_small_board(plan) || bwi_plan_defers(plan, UNFOLDING_SECONDS)
               ? NULL
               : bwi_offer_free_count(plan->query, &plan->obstacle);
}

bool bwi_plan_spares_strip(const bwi_plan *plan, double least_seconds)
{
    return plan->goal->is_listing && !plan->query->made.strip.is_tried &&
           least_seconds > BWI_REFUSAL_SECONDS;
}

/* Of building a system and running the plan's method on it, from its predicted size alone. */
static bwi_cost estimated_cost(const bwi_plan *plan, double shrinking)
{
    const bwi_linear_term *term = &plan->query->made.linear;
    const double degree = isinf(term->states) ? 1 : term->edges / fmax(1, term->states);
    bwi_system_size size = {.states = term->states / (term->is_strip ? 1 : shrinking),
                            .steps = term->steps,
                            .spare =
                                shrinking == BEST_SHRINKING ? term->least_spare : term->most_spare};
    size.edges = size.states * degree;
    const bw_question *question = plan->query->shared->question;
    if (bwi_goal_may_mix(plan->goal) && plan->method->group == BWI_GROUP_TABLE &&
        question->graph != NULL)
        size.steps = fmin(size.steps, BWI_MIXING_STEPS);
    size.first_words = plan->goal->modulus != NULL ? (double)mpz_size(plan->goal->modulus) : 1;
    size.words_per_step = plan->goal->modulus != NULL ? 0 : log2(fmax(2, degree)) / FLINT_BITS;
    size.words = size.first_words + (size.words_per_step > 0 && !bwi_goal_has_balls(plan->goal)
                                         ? size.steps * size.words_per_step
                                         : 0);
    const bwi_system_work work = plan->method->guess(size);
    const bool has_weights = !bwi_question_is_plain(question);
    return (bwi_cost){
        term->build_seconds + ROUGH_WORD_SECONDS * work.operations,
        fmax(bwi_graph_bytes(term->states, term->edges, has_weights), work.held * sizeof(ulong))};
}

static bool has_lattice(const bwi_prepared_query *query)
{
    return query->made.lattice.is_tried && query->made.lattice.obstacle == NULL;
}

/* Walks may be shut in a small room, which a search finds and a lattice's methods do not. */
static bw_status probe_if_cheap(bwi_plan *plan)
{
    const bwi_linear_term *term = &plan->query->made.linear;
    const double seconds =
        term->build_seconds * bwi_effort_squares(BWI_PROBE_SEARCH) / term->states;
    if (!has_lattice(plan->query) || !(seconds < BWI_GAMBLE_SHARE * plan->to_beat))
        return BW_OK;
    BWI_TRY(bwi_linear_term_build(plan->query, BWI_PROBE_SEARCH, plan->goal->modulus,
                                  plan->goal->algorithm));
    plan->has_built = term->sequence != NULL;
    if (plan->has_built)
        plan->least_seconds = 0;
    return BW_OK;
}

/* Blocked squares can make a graph far smaller than predicted. So a large one gets a probe in a dry
 * run, and a trial even if the method would be past the limits on the best that it could be. */
static bw_status build_if_worthwhile(bwi_plan *plan)
{
    bwi_prepared_query *query = plan->query;
    const bwi_linear_term *term = &query->made.linear;
    if (term->is_strip) {
        bwi_cost least = estimated_cost(plan, 1);
        least.seconds = fmax(least.seconds, term->least_seconds);
        if (bwi_plan_defers(plan, least.seconds))
            return BW_OK;
        if (bwi_plan_spares_strip(plan, least.seconds)) {
            plan->cost = least;
            return BW_OK;
        }
    }
    BWI_TRY(bwi_linear_term_open(query));
    plan->obstacle = term->estimate.obstacle;
    const bool is_large = term->build_seconds > BWI_REFUSAL_SECONDS;
    const bwi_cost at_best = term->is_strip || (is_large && !term->may_stop_short)
                                 ? estimated_cost(plan, BEST_SHRINKING)
                                 : (bwi_cost){term->build_seconds, 0};
    /* On an open lattice, the table with no graph has the savings that shrinking might find. */
    const bool is_outdone = is_large && plan->method->group == BWI_GROUP_TABLE &&
                            query->shared->question->board_kind == BWI_BOARD_UNBOUNDED &&
                            has_lattice(query);
    const double least = (is_outdone ? estimated_cost(plan, TYPICAL_SHRINKING) : at_best).seconds;
    /* A graph may serve a whole batch, so the earlier queries pay towards it. */
    const double price = bwi_graph_collapses(query->shared->question)
                             ? term->build_seconds
                             : fmax(least, term->build_seconds / BWI_GAMBLE_SHARE);
    const double paid = query->is_cross_check ? 0 : query->made.graph_credit;
    if (plan->obstacle != NULL)
        return BW_OK;
    if (bwi_plan_defers(plan, price - paid))
        return probe_if_cheap(plan);
    if (paid > 0)
        query->shared->graph_rent.nanoseconds = 0;
    const bool is_hopeless = is_large && !bwi_affordable(query->context, at_best);
    /* Only a search shows how many moves are to spare, and all else depends on that. */
    const bool is_measured = query->is_explained && !plan->goal->is_listing &&
                             plan->method->group == BWI_GROUP_CORRIDOR &&
                             term->least_spare < term->steps / 2 &&
                             term->build_seconds <= EXPLAINED_SEARCH_SECONDS;
    const bwi_effort effort = is_large && plan->goal->is_dry_run && !is_measured ? BWI_PROBE_SEARCH
                              : is_hopeless                                      ? BWI_TRIAL_SEARCH
                                                                                 : BWI_FULL_SEARCH;
    BWI_TRY(bwi_linear_term_build(query, effort, plan->goal->modulus, plan->goal->algorithm));
    plan->has_built = term->sequence != NULL;
    if (!plan->has_built) {
        plan->cost = estimated_cost(plan, TYPICAL_SHRINKING);
        plan->is_estimate = true;
        plan->is_refused = term->tried_states > 0 &&
                           (effort == BWI_FULL_SEARCH || !bwi_linear_term_is_affordable(query));
    }
    return BW_OK;
}

bw_status bwi_plan_linear_term(bwi_plan *plan)
{
    bwi_prepared_query *query = plan->query;
    const bwi_linear_term *offered = &query->made.linear;
    if (plan->goal->kind == BWI_ALL_ENDS && offered->sequence == NULL) {
        plan->obstacle = "a table of paths has no one system";
        return BW_OK;
    }
    if (plan->goal->kind == BWI_PROGRESSION && query->shared->question->space != NULL &&
        !bwi_query_is_walk(query)) {
        plan->obstacle = "each end has its own system";
        return BW_OK;
    }
    BWI_TRY(bwi_linear_term_estimate(query));
    plan->obstacle = offered->estimate.obstacle;
    if (offered->sequence == NULL)
        return plan->obstacle == NULL ? build_if_worthwhile(plan) : BW_OK;
    if (plan->goal->modulus != NULL && plan->goal->kind != BWI_VALUATION &&
        offered->sequence->model.system.weights != NULL &&
        !bwi_system_is_invertible(&offered->sequence->model.system, plan->goal->modulus))
        return bwi_fail_to_invert(plan->context);
    if (offered->is_strip)
        plan->sources |= BWI_GROUP_STRIP | (bwi_query_is_walk(query) ? BWI_GROUP_WALK_AS_PATHS : 0);
    if ((plan->goal->kind & (BWI_COUNT | BWI_DIGITS | BWI_VALUATION)) != 0 && offered->is_zero)
        bwi_plan_zero(plan);
    else if (offered->sequence->model.system.states == 0)
        plan->obstacle = "the counts are all 0";
    else
        plan->term = offered;
    return BW_OK;
}

bool bwi_range_indexes_init(bwi_range_indexes *indexes, bwi_plan *plan)
{
    const bwi_prepared_query *last = plan->query;
    const bw_query *stride = plan->goal->stride;
    plan->streams = true;
    bwi_term_index_init(&indexes->first);
    mpz_init_set(indexes->step, stride->length.value);
    if (!last->made.linear.is_strip) {
        bwi_index_set(&indexes->first, &plan->goal->first->length);
    } else if (bwi_strip_index_step(indexes->step, last->made.opened_strip, stride->end)) {
        bwi_index_set(&indexes->first, last->made.linear.k);
        mpz_submul_ui(indexes->first.value, indexes->step, plan->goal->terms - 1);
    } else {
        plan->obstacle = "the ends lie on no one strip";
    }
    return plan->obstacle == NULL;
}

void bwi_range_indexes_clear(bwi_range_indexes *indexes)
{
    bwi_term_index_clear(&indexes->first);
    mpz_clear(indexes->step);
}

void bwi_plan_scale_term(const bwi_plan *plan)
{
    const bwi_goal *goal = plan->goal;
    const bwi_system *system = &plan->term->sequence->model.system;
    if (system->weights == NULL || goal->modulus != NULL || goal->kind == BWI_DIGITS)
        return;
    BWI_TEMPORARY(fmpz, first);
    BWI_TEMPORARY(fmpz, step);
    bwi_system_denominators(first, step, system);
    bwi_scale_divide(goal->scale, first, NULL, NULL);
    if (goal->kind != BWI_PROGRESSION) {
        bwi_scale_divide(goal->scale, step, plan->term->k->value, NULL);
        return;
    }
    bwi_plan copy = *plan;
    BWI_SCOPED(bwi_range_indexes_clear) bwi_range_indexes range;
    (void)bwi_range_indexes_init(&range, &copy);
    bwi_scale_divide(goal->scale, step, range.first.value, range.step);
}
