/* The proved recurrence of a sparse system, or one that is given. It wins once k is past a few
 * times the number of states, and sooner in a batch. */
#include "plan/methods/rows.h"
#include "recurrence/exact/term.h"
#include "recurrence/growth/growth.h"

/* What it takes to plan an exact term. */
#define TERM_PRICING_SECONDS (5e4 * BWI_RATE(operation))

/* Each part is set only if the goal needs it. A batch's residues need none, and so have no data. */
typedef struct {
    bwi_table_plan finding; /* of the recurrence */
    bwi_term_plan *term;    /* an exact one, from a recurrence that is at hand */
    bwi_range_indexes range;
    bool has_range;
} recurrence_plan;

static void free_parts(void *data)
{
    recurrence_plan *parts = data;
    bwi_term_plan_free(parts->term);
    if (parts->has_range)
        bwi_range_indexes_clear(&parts->range);
    bwi_free(parts);
}

static recurrence_plan *parts_of(bwi_plan *plan)
{
    if (plan->data == NULL)
        (void)bwi_plan_data(plan, sizeof(recurrence_plan));
    plan->free_data = free_parts;
    return plan->data;
}

/* Finding one takes two steps for each state, and pricing that some passes of its own. */
static double least_setup_seconds(const bwi_linear_sequence *sequence, mpz_srcptr modulus)
{
    enum { SETUP_OPERATIONS = 22000, PRICING_OPERATIONS = 300 };
    const bwi_system *system = &sequence->model.system;
    if (sequence->given != NULL)
        return system->states * BWI_RATE(integer_call);
    const bool is_word = modulus != NULL && mpz_size(modulus) == 1;
    const double sums = 4.0 * system->order_bound / system->period;
    return SETUP_OPERATIONS * BWI_RATE(operation) +
           (double)bwi_system_edges(system) *
               (sums * BWI_RATE(vector_sum) +
                (is_word ? 0 : PRICING_OPERATIONS * BWI_RATE(operation)));
}

/* An unknown recurrence is taken to be as long as it can be. Past BWI_MAX_BITS rounds only slow
 * growth is affordable, and its cost hardly depends on k. */
static bwi_cost exact_term_cost(bwi_plan *plan, const bwi_linear_term *term, uint32_t threads)
{
    const bwi_rational_recurrence *recurrence = bwi_sequence_recurrence(term->sequence);
    const bwi_system *system = &term->sequence->model.system;
    /* No denominator can be raised to a k that is a power. */
    if (term->k->is_power &&
        (recurrence != NULL ? !fmpz_is_one(recurrence->step)
                            : system->weights != NULL && system->weights->has_fraction))
        return BWI_OUT_OF_REACH;
    if (recurrence != NULL) {
        bwi_cost cost;
        parts_of(plan)->term = bwi_term_plan_new(&cost, &recurrence->integers, term->k, threads);
        return cost;
    }
    const bwi_given_recurrence *given = term->sequence->given;
    const double beyond = bwi_index_estimate(term->k) - system->states;
    if (given != NULL && beyond < (double)given->order)
        return (bwi_cost){fmax(0, beyond) * (double)given->order * BWI_RATE(integer_call), 0};
    const double rounds = fmin(bwi_index_estimate(term->k) / system->period + 1, BWI_MAX_BITS);
    return bwi_exact_term_estimate(ceil((double)system->order_bound / system->period),
                                   bwi_sequence_bits(term->sequence, term->k) / rounds, rounds,
                                   threads);
}

/* Only the recurrence itself tells what an exact range costs. */
static bwi_cost range_cost(bwi_plan *plan, const bwi_linear_term *term, uint32_t threads)
{
    const bwi_goal *goal = plan->goal;
    bwi_range_indexes *indexes = &parts_of(plan)->range;
    parts_of(plan)->has_range = true;
    const bool is_one_sequence = bwi_range_indexes_init(indexes, plan);
    if (is_one_sequence && goal->modulus != NULL)
        return bwi_residues_range_cost(bwi_sequence_order(term->sequence, goal->modulus),
                                       term->sequence->model.system.period, goal->modulus,
                                       &indexes->first, indexes->step, goal->judged_terms);
    const bwi_rational_recurrence *recurrence = bwi_sequence_recurrence(term->sequence);
    const bool can_step = is_one_sequence && mpz_fits_ulong_p(indexes->step);
    plan->is_provisional &= can_step;
    if (!can_step || recurrence == NULL || (term->k->is_power && !fmpz_is_one(recurrence->step)))
        return BWI_OUT_OF_REACH;
    const double steps = mpz_get_d(indexes->step) * (double)(goal->judged_terms - 1);
    const double halfway = bwi_index_estimate(&indexes->first) + steps / 2;
    const double bits =
        bwi_recurrence_term_bits(&recurrence->integers, halfway, bwi_index_bits(term->k));
    return bwi_recurrence_step_cost(&recurrence->integers, &indexes->first, steps, bits, threads);
}

static uint32_t live_class(const bwi_linear_term *term)
{
    return (uint32_t)bwi_index_residue_word(term->k, term->sequence->model.system.period);
}

static bwi_cost vector_cost(bwi_plan *plan, const bwi_linear_term *term, uint32_t threads)
{
    const bwi_system *system = &term->sequence->model.system;
    if (plan->goal->modulus != NULL)
        return bwi_residues_vector_cost(system, term->k, plan->goal->modulus);
    const bwi_cost one = bwi_cost_then(bwi_recurrence_find_plan(system, threads).cost,
                                       exact_term_cost(plan, term, threads));
    const double count = bwi_class_size(system, live_class(term));
    return (bwi_cost){count * one.seconds,
                      one.bytes + count * bwi_sequence_bits(term->sequence, term->k) / 8};
}

/* A valuation takes the exact recurrence. */
static mpz_srcptr residue_modulus(const bwi_goal *goal)
{
    return goal->kind == BWI_VALUATION ? NULL : goal->modulus;
}

static bwi_cost solved_cost(bwi_plan *plan, const bwi_linear_term *term, uint32_t threads)
{
    const bwi_goal *goal = plan->goal;
    const uint64_t order = bwi_sequence_order(term->sequence, residue_modulus(goal));
    if (goal->kind == BWI_PROGRESSION)
        return range_cost(plan, term, threads);
    if (goal->kind == BWI_DIGITS)
        return bwi_recurrence_digits_cost((slong)order, term->k, goal->precision, goal->is_rounding,
                                          threads);
    if (goal->modulus == NULL)
        return exact_term_cost(plan, term, threads);
    const bwi_system *system = &term->sequence->model.system;
    const double each = ceil((double)order / system->period);
    bwi_cost cost = bwi_powers_term_cost(goal->modulus, each, term->k);
    /* A valuation among fractions first shortens their recurrence, whose integers are long. */
    enum { SHORTENING_PRODUCTS = 16 };
    if (goal->kind == BWI_VALUATION && system->weights != NULL && system->weights->has_fraction)
        cost.seconds += SHORTENING_PRODUCTS * each * each * bwi_gmp_seconds(each, each);
    return cost;
}

static bw_status plan_recurrence(bwi_plan *plan)
{
    const bwi_goal *goal = plan->goal;
    if (goal->kind == BWI_VALUATION && !goal->is_retry) {
        plan->obstacle = "a residue may settle the valuation";
        return BW_OK;
    }
    BWI_TRY(bwi_plan_linear_term(plan));
    const bwi_linear_term *term = plan->term;
    if (term == NULL)
        return BW_OK;
    const uint32_t threads = plan->context->threads;
    if (goal->kind == BWI_ALL_ENDS) {
        plan->cost = vector_cost(plan, term, threads);
        return BW_OK;
    }
    bwi_linear_sequence *sequence = term->sequence;
    mpz_srcptr modulus = residue_modulus(goal);
    if (bwi_sequence_is_solved(sequence, modulus)) {
        if (goal->kind == BWI_COUNT && modulus == NULL &&
            bwi_plan_defers(plan, TERM_PRICING_SECONDS))
            return BW_OK;
    } else {
        plan->rent = &sequence->rent;
        const double least = fmax(least_setup_seconds(sequence, modulus),
                                  modulus == NULL ? sequence->solve_seconds : 0);
        if (bwi_plan_defers(plan, bwi_rent_owed(plan->rent, least)))
            return BW_OK;
        parts_of(plan)->finding = bwi_sequence_solve_plan(sequence, modulus, threads);
        plan->setup = parts_of(plan)->finding.cost;
        if (modulus == NULL)
            sequence->solve_seconds = plan->setup.seconds;
        /* It is often far shorter than its bound, which tells most on long numbers. */
        plan->is_provisional = goal->modulus == NULL && goal->kind != BWI_DIGITS;
    }
    plan->cost = bwi_cost_then(plan->setup, solved_cost(plan, term, threads));
    if (plan->is_provisional && bwi_affordable(plan->context, plan->cost))
        plan->query->made.derivation.rival_seconds = plan->cost.seconds;
    return BW_OK;
}

/* A plan that has rent was made without the recurrence. */
static bw_status solve(const bwi_plan *plan)
{
    const recurrence_plan *parts = plan->data;
    if (plan->rent == NULL)
        return BW_OK;
    return bwi_sequence_solve(plan->term->sequence, &parts->finding, plan->context);
}

/* Each state in turn is the one end. */
static bw_status exact_vector(fmpz *vector, const bwi_linear_term *term, bw_context *context)
{
    bwi_system system = term->sequence->model.system;
    BWI_FREED uint32_t *end = bwi_new(system.states, sizeof *end);
    system.end = end;
    const uint32_t first = system.class_first[live_class(term)];
    const uint32_t count = bwi_class_size(&system, live_class(term));
    BWI_LOCAL(bwi_linear_recurrence, recurrence);
    for (uint32_t i = first; i < first + count; i++) {
        end[i] = 1;
        BWI_TRY(bwi_recurrence_find(&recurrence,
                                    bwi_recurrence_find_plan(&system, context->threads), context));
        BWI_TRY(bwi_exact_terms(vector + i, &recurrence, term->k, 1, context));
        BWI_TRY(bwi_progress(context, "counting squares", (double)(i - first) / count));
        end[i] = 0;
    }
    return BW_OK;
}

/* The step is 1 if the index is a power. */
static bw_status run_exact(const bwi_plan *plan, bwi_destination result)
{
    const bwi_goal *goal = plan->goal;
    const bwi_rational_recurrence *recurrence = bwi_sequence_recurrence(plan->term->sequence);
    const bwi_linear_recurrence *integers = &recurrence->integers;
    recurrence_plan *parts = plan->data;
    bw_context *context = plan->context;
    if (goal->kind == BWI_PROGRESSION) {
        bwi_rational_scale(goal->scale, recurrence, parts->range.first.value, parts->range.step);
        return bwi_recurrence_step(result.take_term, result.data, integers, &parts->range.first,
                                   mpz_get_ui(parts->range.step), goal->terms, context);
    }
    if (parts->term == NULL)
        parts->term = bwi_term_plan_new(&(bwi_cost){0}, integers, plan->term->k, context->threads);
    bwi_rational_scale(goal->scale, recurrence, plan->term->k->value, NULL);
    bool is_negative = false;
    BWI_TRY(bwi_exact_term(result.count, &is_negative, parts->term, context));
    if (is_negative)
        bwi_scale_negate(goal->scale);
    return BW_OK;
}

static bw_status run_recurrence(const bwi_plan *plan, bwi_destination result)
{
    const bwi_goal *goal = plan->goal;
    const bwi_linear_term *term = plan->term;
    const recurrence_plan *parts = plan->data;
    bw_context *context = plan->context;
    if (goal->kind == BWI_ALL_ENDS) {
        bwi_plan_scale_term(plan);
        return goal->modulus == NULL
                   ? exact_vector(result.vector, term, context)
                   : bwi_residues_vector(result.vector, &term->sequence->model.system, term->k,
                                         goal->modulus, context);
    }
    BWI_TRY(solve(plan));
    if (residue_modulus(goal) != NULL) {
        bwi_residues *residues = NULL;
        BWI_TRY(bwi_sequence_residues(&residues, term->sequence, goal->modulus, context));
        return goal->kind == BWI_COUNT
                   ? bwi_residues_term(result.count->binary, residues, term->k, 1, context)
                   : bwi_residues_range(result.take_term, result.data, residues,
                                        &parts->range.first, parts->range.step, goal->terms,
                                        context);
    }
    const bwi_rational_recurrence *recurrence = bwi_sequence_recurrence(term->sequence);
    if (goal->kind == BWI_DIGITS)
        return bwi_recurrence_digits(result.digits, recurrence, term->k, goal->precision, context);
    if (goal->kind == BWI_VALUATION)
        return bwi_recurrence_valuation(result.valuation, recurrence, term->k, goal->modulus,
                                        context);
    return run_exact(plan, result);
}

/* Finding it takes two terms for each state. */
static bwi_system_work guess_recurrence(bwi_system_size size)
{
    const double held = 2 * size.states * (size.words + size.states * size.words_per_step);
    return (bwi_system_work){held * size.edges, held};
}

const bwi_method BWI_RECURRENCE = {.name = "recurrence",
                                   .phrase = "a proved linear recurrence",
                                   .algorithm = BW_ALGORITHM_RECURRENCE,
                                   .goals = BWI_COUNT | BWI_DIGITS | BWI_VALUATION |
                                            BWI_PROGRESSION | BWI_ALL_ENDS,
                                   .group = BWI_GROUP_RECURRENCE,
                                   .relies_on = BWI_GROUP_TABLE, /* for its first terms */
                                   .plan = plan_recurrence,
                                   .set_up = solve,
                                   .run = run_recurrence,
                                   .guess = guess_recurrence};
