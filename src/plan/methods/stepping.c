/* A sparse system applied k times: by the table, by the plain table that checks it, or by a power
 * of the transfer matrix. The table wins while k is below a few times the number of states, and the
 * matrix only on a handful of states. */
#include "linear/matrix/matrix.h"
#include "linear/tuning.h"
#include "plan/methods/rows.h"

/* No method is priced in less than this. No table is faster than this for each move and step, nor
 * matrix for each product of entries; setting up an entry takes as long as so many products. */
#define LEAST_SECONDS (2000 * BWI_RATE(operation))
#define LEAST_EDGE_SECONDS (2 * BWI_RATE(vector_sum))
#define LEAST_PRODUCT_SECONDS (0.1 * BWI_RATE(operation))
#define LEAST_LONG_PRODUCT_SECONDS (0.5 * BWI_RATE(operation))
static const double LEAST_PRODUCTS = 40;

static const bwi_system *system_of(const bwi_plan *plan)
{
    return &plan->term->sequence->model.system;
}

static uint64_t steps_of(const bwi_plan *plan)
{
    return bwi_index_word(plan->term->k);
}

/* On a board without weights, the recurrence gives balls, and no system is built to learn that. */
static bool has_no_ball(bwi_plan *plan)
{
    const bw_question *question = plan->query->shared->question;
    if (bwi_goal_has_balls(plan->goal) && question->weights == NULL &&
        (bwi_question_is_board(question) || question->space != NULL) &&
        !bwi_question_is_random(question))
        plan->obstacle = "the moves have no weights";
    return plan->obstacle != NULL;
}

/* A rounding of a few places is first tried in doubles, without the driver's guard bits. */
static bwi_table_plan plan_ball(const bwi_plan *plan, uint64_t steps)
{
    const slong precision = plan->goal->precision;
    const slong guard_bits = plan->goal->is_rounding ? bwi_first_precision(0, 0) : 0;
    return bwi_ball_plan_of(system_of(plan), steps, precision, precision - guard_bits,
                            plan->goal->kind == BWI_DIGITS, plan->context->threads);
}

/* A stream admits its memory as it grows. Its own cost is that of two terms, so that a huge stride
 * is refused at once. */
static void plan_stream(bwi_plan *plan)
{
    const bwi_goal *goal = plan->goal;
    const uint32_t threads = plan->context->threads;
    BWI_SCOPED(bwi_range_indexes_clear) bwi_range_indexes range;
    if (!bwi_range_indexes_init(&range, plan) || bwi_index_word(&range.first) == BWI_UNLIMITED ||
        mpz_cmp_ui(range.step, BWI_UNLIMITED) >= 0)
        return;
    const bwi_progression indexes = {bwi_index_word(&range.first), mpz_get_ui(range.step),
                                     goal->terms};
    bwi_table_plan *table = bwi_plan_data(plan, sizeof *table);
    if (goal->kind == BWI_PROGRESSION) {
        *table = bwi_stream_plan_of(system_of(plan), indexes, goal->modulus, threads);
        plan->cost.seconds = bwi_stream_cost(table, goal->judged_terms, threads).seconds;
        table->cost = bwi_stream_cost(table, FLINT_MIN(goal->terms, 2), threads);
        return;
    }
    const bwi_u128 last = indexes.first + (bwi_u128)indexes.stride * (goal->judged_terms - 1);
    if (last >= BWI_UNLIMITED)
        return;
    *table = plan_ball(plan, (uint64_t)last);
    table->indexes = indexes;
    plan->cost = table->cost;
}

/* The try is priced as if it took all its steps. False if there is none. */
static bool plan_mixing(bwi_plan *plan)
{
    const bwi_system *system = system_of(plan);
    bwi_mixing_plan mixing;
    if (!bwi_mixing_plan_init(&mixing, system, plan->term->k))
        return false;
    const slong precision = plan->goal->precision;
    plan->is_gamble = true;
    plan->cost = bwi_ball_plan_of(system, mixing.steps, precision, precision, true, 1).cost;
    *(bwi_mixing_plan *)bwi_plan_data(plan, sizeof mixing) = mixing;
    return true;
}

static bw_status plan_table(bwi_plan *plan)
{
    if (has_no_ball(plan))
        return BW_OK;
    BWI_TRY(bwi_plan_linear_term(plan));
    if (plan->term == NULL)
        return BW_OK;
    const bwi_system *system = system_of(plan);
    if (bwi_goal_has_balls(plan->goal) && system->weights == NULL) {
        plan->obstacle = "the moves have no weights";
        return BW_OK;
    }
    if (plan->goal->kind == BWI_PROGRESSION || plan->goal->kind == BWI_ROUNDED_RANGE) {
        plan_stream(plan);
        return BW_OK;
    }
    const double step = LEAST_EDGE_SECONDS * (double)bwi_system_edges(system) / system->period;
    const double steps = (double)steps_of(plan);
    if (bwi_goal_may_mix(plan->goal) &&
        (bwi_plan_defers(plan, LEAST_SECONDS + step * fmin(steps, BWI_MIXING_STEPS)) ||
         plan_mixing(plan)))
        return BW_OK;
    if (steps_of(plan) == BWI_UNLIMITED || bwi_plan_defers(plan, LEAST_SECONDS + step * steps))
        return BW_OK;
    bwi_table_plan *table = bwi_plan_data(plan, sizeof *table);
    *table = bwi_goal_has_balls(plan->goal)
                 ? plan_ball(plan, steps_of(plan))
                 : bwi_table_plan_of(system, steps_of(plan), plan->goal->modulus,
                                     plan->goal->kind == BWI_COUNT, plan->context->threads);
    plan->cost = table->cost;
    return BW_OK;
}

typedef struct {
    const bwi_goal *goal;
    bwi_destination result;
} rounder;

static bw_status round_term(void *data, const arb_t ball)
{
    const rounder *to = data;
    BWI_LOCAL(bwi_digits, digits, to->goal->places);
    digits.is_rounding = true;
    bwi_digits_read(&digits, ball, to->goal->precision);
    return to->result.take_term(to->result.data, digits.is_certain ? digits.leading : NULL);
}

static bw_status run_table(const bwi_plan *plan, bwi_destination result)
{
    const bwi_table_plan *table = plan->data;
    bw_context *context = plan->context;
    if (plan->is_gamble)
        return bwi_mixing_digits(result.digits, plan->data, plan->term->k, plan->goal->precision,
                                 context);
    if (plan->goal->kind == BWI_DIGITS) {
        BWI_TEMPORARY(arb, ball);
        BWI_TRY(bwi_table_ball(ball, table, context));
        bwi_digits_read(result.digits, ball, plan->goal->precision);
        return BW_OK;
    }
    if (plan->goal->kind == BWI_ALL_DECIMALS)
        return bwi_table_balls(result.balls, table, context);
    if (plan->goal->kind == BWI_ROUNDED_RANGE)
        return bwi_table_ball_stream(round_term, &(rounder){plan->goal, result}, table, context);
    bwi_plan_scale_term(plan);
    if (plan->goal->kind == BWI_COUNT)
        return bwi_table_term(result.count->binary, table, context);
    if (plan->goal->kind == BWI_ALL_ENDS)
        return bwi_table_vector(result.vector, table, context);
    BWI_TRY(bwi_admit(context, table->cost, "the table"));
    return bwi_table_stream(result.take_term, result.data, table, context);
}

static bwi_system_work guess_table(bwi_system_size size)
{
    return (bwi_system_work){size.steps * size.edges * (size.first_words + size.words) / 2,
                             2 * size.states * size.words};
}

const bwi_method BWI_TABLE = {.name = "table",
                              .phrase = "a table stepped once for each move",
                              .algorithm = BW_ALGORITHM_DP,
                              .goals = BWI_COUNT | BWI_DIGITS | BWI_PROGRESSION | BWI_ALL_ENDS |
                                       BWI_ALL_DECIMALS | BWI_ROUNDED_RANGE,
                              .group = BWI_GROUP_TABLE,
                              .plan = plan_table,
                              .run = run_table,
                              .guess = guess_table};

/* The plain table checks the residues of a range. A matrix may take it to the first of them. */
typedef struct {
    bwi_range_indexes range;
    bwi_progression stepped;
    bwi_matrix_plan *jump;
} range_check;

static void free_range_check(void *data)
{
    range_check *check = data;
    bwi_range_indexes_clear(&check->range);
    bwi_free(check->jump);
    bwi_free(check);
}

static void plan_range_check(bwi_plan *plan, bool jumps)
{
    const bwi_goal *goal = plan->goal;
    range_check *check = bwi_plan_data(plan, sizeof *check);
    plan->free_data = free_range_check;
    const bwi_range_indexes *range = &check->range;
    if (!bwi_range_indexes_init(&check->range, plan) || range->first.is_power)
        return;
    plan->streams = false;
    BWI_TEMPORARY(mpz, steps);
    mpz_mul_ui(steps, range->step, goal->terms);
    mpz_addmul_ui(steps, range->first.value, !jumps);
    if (mpz_cmp_ui(steps, BWI_UNLIMITED) >= 0)
        return;
    check->stepped = (bwi_progression){jumps ? 0 : mpz_get_ui(range->first.value),
                                       mpz_get_ui(range->step), goal->terms};
    bwi_cost jump = {0, 0};
    if (jumps)
        check->jump = bwi_matrix_plan_new(&jump, system_of(plan), range->first.value, goal->modulus,
                                          false, plan->context->threads);
    plan->cost =
        bwi_cost_sum(jump, bwi_reference_cost(system_of(plan), mpz_get_ui(steps), goal->modulus));
}

static bw_status run_range_check(const bwi_plan *plan, bwi_destination result)
{
    const range_check *check = plan->data;
    const bwi_system *system = system_of(plan);
    fmpz *start = check->jump != NULL ? _fmpz_vec_init(system->states) : NULL;
    bw_status status = start != NULL ? bwi_matrix_vector(start, check->jump, plan->context) : BW_OK;
    if (status == BW_OK)
        status = bwi_reference_terms(result.take_term, result.data, system, start, check->stepped,
                                     plan->goal->modulus, plan->context);
    if (start != NULL)
        _fmpz_vec_clear(start, system->states);
    return status;
}

static bw_status plan_reference(bwi_plan *plan)
{
    BWI_TRY(bwi_plan_linear_term(plan));
    if (plan->term != NULL && plan->goal->kind == BWI_PROGRESSION)
        plan_range_check(plan, false);
    else if (plan->term != NULL && steps_of(plan) != BWI_UNLIMITED)
        plan->cost = bwi_reference_cost(system_of(plan), steps_of(plan), plan->goal->modulus);
    return BW_OK;
}

static bw_status run_reference(const bwi_plan *plan, bwi_destination result)
{
    if (plan->goal->kind == BWI_PROGRESSION)
        return run_range_check(plan, result);
    bwi_plan_scale_term(plan);
    return bwi_reference_term(result.count->binary, system_of(plan), steps_of(plan),
                              plan->goal->modulus, plan->context);
}

const bwi_method BWI_REFERENCE_TABLE = {.name = "plain-table",
                                        .phrase = "a plain table of integers",
                                        .algorithm = BW_ALGORITHM_DP,
                                        .goals = BWI_COUNT | BWI_PROGRESSION,
                                        .group = BWI_GROUP_REFERENCE,
                                        .only_checks = true,
                                        .plan = plan_reference,
                                        .run = run_reference,
                                        .guess = guess_table};

static bw_status plan_matrix(bwi_plan *plan)
{
    const bwi_goal *goal = plan->goal;
    if (goal->kind == BWI_PROGRESSION && !plan->query->is_cross_check)
        plan->obstacle = "it gives one term at a time";
    if (has_no_ball(plan))
        return BW_OK;
    BWI_TRY(bwi_plan_linear_term(plan));
    if (plan->term != NULL && goal->kind == BWI_PROGRESSION)
        plan_range_check(plan, true);
    if (plan->term == NULL || plan->term->k->is_power || goal->kind == BWI_PROGRESSION)
        return BW_OK;
    const double side = bwi_class_size(system_of(plan), 0);
    const double products =
        side * side * fmax(LEAST_PRODUCTS, side * (bwi_index_bits(plan->term->k) - log2(side + 1)));
    const bool is_word = goal->modulus != NULL && mpz_size(goal->modulus) == 1;
    const double each = is_word ? LEAST_PRODUCT_SECONDS : LEAST_LONG_PRODUCT_SECONDS;
    if (bwi_plan_defers(plan, LEAST_SECONDS + each * products))
        return BW_OK;
    mpz_srcptr k = plan->term->k->value;
    const uint32_t threads = plan->context->threads;
    plan->data = bwi_goal_has_balls(goal)
                     ? bwi_matrix_plan_ball(&plan->cost, system_of(plan), k, goal->precision,
                                            goal->kind == BWI_DIGITS, threads)
                     : bwi_matrix_plan_new(&plan->cost, system_of(plan), k, goal->modulus,
                                           goal->kind == BWI_COUNT, threads);
    plan->free_data = bwi_free;
    return BW_OK;
}

static bw_status run_matrix(const bwi_plan *plan, bwi_destination result)
{
    if (plan->goal->kind == BWI_PROGRESSION)
        return run_range_check(plan, result);
    if (plan->goal->kind == BWI_DIGITS) {
        BWI_TEMPORARY(arb, ball);
        BWI_TRY(bwi_matrix_ball(ball, plan->data, plan->context));
        bwi_digits_read(result.digits, ball, plan->goal->precision);
        return BW_OK;
    }
    if (plan->goal->kind == BWI_ALL_DECIMALS)
        return bwi_matrix_balls(result.balls, plan->data, plan->context);
    bwi_plan_scale_term(plan);
    if (plan->goal->kind == BWI_ALL_ENDS)
        return bwi_matrix_vector(result.vector, plan->data, plan->context);
    return bwi_matrix_term(result.count->binary, plan->data, plan->context);
}

static bwi_system_work guess_matrix(bwi_system_size size)
{
    const double held = size.states * size.states * size.words;
    return (bwi_system_work){held * size.states * log2(size.steps + 2), 2 * held};
}

const bwi_method BWI_MATRIX_POWER = {.name = "matrix",
                                     .phrase = "a power of the transition matrix",
                                     .algorithm = BW_ALGORITHM_MATRIX,
                                     .goals = BWI_COUNT | BWI_DIGITS | BWI_PROGRESSION |
                                              BWI_ALL_ENDS | BWI_ALL_DECIMALS,
                                     .group = BWI_GROUP_MATRIX,
                                     .plan = plan_matrix,
                                     .run = run_matrix,
                                     .guess = guess_matrix};
