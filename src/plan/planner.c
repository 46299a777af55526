/* A batch cannot afford to price a method that has no chance. So each row is first asked only
 * whether it is quick, and gives a bound if it cannot tell; those are then priced from the lowest
 * bound up. Set-up for later queries comes last, when its rivals are known. */
#include "plan/planner.h"

/* To avoid a refusal, a method of which nothing else is known may take this long to set up. */
static const double LONGEST_GAMBLE_SECONDS = 2;

bool bwi_method_serves(const bwi_method *method, const bwi_prepared_query *query,
                       const bwi_goal *goal)
{
    return (method->goals & goal->kind) != 0 && (method->group & goal->avoided) == 0 &&
           (query->is_cross_check || !method->only_checks) &&
           (!query->made.is_past_reach || method->group == BWI_GROUP_DIGIT_BY_DIGIT);
}

static bw_status start_plan(bwi_plan *plan, size_t row, bwi_prepared_query *query,
                            const bwi_goal *goal, double to_beat)
{
    const bwi_method *method = bwi_methods()[row];
    bwi_zero(plan, sizeof *plan);
    plan->method = method;
    plan->query = query;
    plan->goal = goal;
    plan->context = query->context;
    plan->memo = &query->shared->memos[row];
    plan->to_beat = to_beat;
    plan->cost = BWI_OUT_OF_REACH;
    if (goal->algorithm != BW_ALGORITHM_AUTO && method->algorithm != BW_ALGORITHM_AUTO &&
        method->algorithm != goal->algorithm) {
        plan->obstacle = "another algorithm is asked for";
        return BW_OK;
    }
    BWI_TRY(method->plan(plan));
    /* That time is spent, but each later query of a range or a batch would spend it again. */
    if ((plan->sources & BWI_GROUP_DERIVED) != 0)
        plan->cost.seconds += query->made.derivation.seconds;
    return BW_OK;
}

bw_status bwi_plan_init(bwi_plan *plan, size_t row, bwi_prepared_query *query, const bwi_goal *goal,
                        double to_beat)
{
    BWI_TRY(start_plan(plan, row, query, goal, to_beat));
    return plan->has_built ? start_plan(plan, row, query, goal, to_beat) : BW_OK;
}

void bwi_plan_clear(bwi_plan *plan)
{
    if (plan->free_data != NULL)
        plan->free_data(plan->data);
    plan->free_data = NULL;
}

uint32_t bwi_plan_groups(const bwi_plan *plan)
{
    return plan->method->group | plan->method->relies_on | plan->sources;
}

void bwi_choice_init(bwi_choice *choice, bwi_cost rival)
{
    bwi_zero(&choice->best, sizeof choice->best);
    choice->best.goal = &choice->goal;
    choice->best.cost = rival;
    choice->obstacle = NULL;
    choice->rent_count = 0;
}

void bwi_choice_clear(bwi_choice *choice)
{
    bwi_plan_clear(&choice->best);
}

static double owed_seconds(const bwi_plan *plan)
{
    return plan->rent == NULL ? plan->setup.seconds
                              : bwi_rent_owed(plan->rent, plan->setup.seconds);
}

/* The cost that plans are compared by. */
static bwi_cost standing(const bwi_plan *plan)
{
    bwi_cost cost = plan->cost;
    if (plan->rent != NULL && isfinite(cost.seconds))
        cost.seconds -= plan->setup.seconds - owed_seconds(plan);
    if (plan->is_refused)
        cost.bytes = INFINITY;
    return cost;
}

/* How much a cross-check has in common with the answer: a source, or a method that it relies on. */
static int shared_groups(const bwi_plan *plan)
{
    if (plan->method == NULL || plan->goal->avoided == 0)
        return 0;
    return __builtin_popcount(bwi_plan_groups(plan) & plan->goal->avoided);
}

/* Among plans that are allowed, independence comes before speed. */
static bool beats(const bwi_plan *plan, const bwi_plan *best)
{
    if (best->method == NULL && !isfinite(best->cost.seconds))
        return true;
    const bwi_cost cost = standing(plan);
    const bwi_cost least = standing(best);
    const int lead = shared_groups(best) - shared_groups(plan);
    if (lead != 0 && bwi_affordable(plan->context, cost) && bwi_affordable(plan->context, least))
        return lead > 0;
    return bwi_is_better(cost, least, plan->context);
}

static double seconds_to_beat(const bwi_choice *choice, const bw_context *context)
{
    const bwi_cost cost = standing(&choice->best);
    const bool stands = isfinite(cost.seconds) && shared_groups(&choice->best) == 0 &&
                        bwi_affordable(context, cost);
    return stands ? cost.seconds : INFINITY;
}

static bool is_worth_setting_up(const bwi_plan *plan, const bwi_choice *choice)
{
    const bool is_known = isfinite(plan->cost.seconds);
    const double to_beat = seconds_to_beat(choice, plan->context);
    if (!bwi_affordable(plan->context, plan->setup) ||
        (plan->goal->is_dry_run && is_known && plan->setup.seconds > BWI_PLAN_SECONDS))
        return false;
    if (bwi_affordable(plan->context, plan->cost) && beats(plan, &choice->best))
        return true;
    if (isinf(to_beat))
        return plan->setup.seconds <= (is_known ? BWI_REFUSAL_SECONDS : LONGEST_GAMBLE_SECONDS);
    return owed_seconds(plan) <= BWI_GAMBLE_SHARE * to_beat;
}

static void note_rent(bwi_choice *choice, bwi_rent *rent)
{
    size_t i = 0;
    while (i < choice->rent_count && choice->rents[i] != rent)
        i++;
    if (i == choice->rent_count && i < BWI_MAX_METHODS)
        choice->rents[choice->rent_count++] = rent;
}

void bwi_choice_adopt_rents(bwi_choice *choice, const bwi_choice *other)
{
    for (size_t i = 0; i < other->rent_count; i++)
        note_rent(choice, other->rents[i]);
}

typedef enum { IF_QUICK, IN_FULL, WITH_SETUP, HEARINGS } hearing;

typedef struct {
    bwi_choice *choice;
    bwi_prepared_query *query;
    const bwi_goal *goal;
    double to_beat, quick_seconds;
    uint32_t waiting[HEARINGS]; /* the set of rows for each kind of hearing */
    double *bounds;             /* of those that wait to be priced in full */
} contest;

/* Takes over the plan's data if it is the best so far. */
static void consider(contest *run, bwi_plan *plan)
{
    bwi_choice *choice = run->choice;
    if (plan->obstacle != NULL || !beats(plan, &choice->best))
        return;
    bwi_plan_clear(&choice->best);
    choice->best = *plan;
    choice->goal = *plan->goal;
    choice->best.goal = &choice->goal;
    plan->free_data = NULL;
    run->to_beat = seconds_to_beat(choice, run->query->context);
}

static bw_status hear(contest *run, size_t row, hearing depth)
{
    bwi_choice *choice = run->choice;
    BWI_SCOPED(bwi_plan_clear) bwi_plan plan;
    BWI_TRY(start_plan(&plan, row, run->query, run->goal,
                       depth == IF_QUICK ? run->quick_seconds : run->to_beat));
    if (depth == WITH_SETUP && plan.is_provisional && is_worth_setting_up(&plan, choice)) {
        const bw_status status = plan.method->set_up(&plan);
        if (status != BW_OK && status != BW_LIMIT)
            return status;
        bwi_plan_clear(&plan);
        BWI_TRY(bwi_plan_init(&plan, row, run->query, run->goal, INFINITY));
    }
    if (plan.rent != NULL)
        note_rent(choice, plan.rent);
    if (choice->obstacle == NULL && plan.method->algorithm == run->goal->algorithm)
        choice->obstacle = plan.obstacle;
    run->bounds[row] = plan.least_seconds;
    if (plan.has_built) {
        run->waiting[IF_QUICK] |= run->waiting[IN_FULL] | 1U << row;
        run->waiting[IN_FULL] = 0;
    } else if (depth == IF_QUICK && (plan.least_seconds > 0 || plan.is_provisional)) {
        run->waiting[IN_FULL] |= 1U << row;
    } else if (depth == IN_FULL && plan.is_provisional) {
        run->waiting[WITH_SETUP] |= 1U << row;
    } else {
        consider(run, &plan);
    }
    return BW_OK;
}

static hearing next_hearing(const contest *run)
{
    hearing depth = IF_QUICK;
    while (depth != HEARINGS && run->waiting[depth] == 0)
        depth++;
    return depth;
}

/* Takes the next of the rows that wait for a hearing: the first, or the one of the lowest bound. */
static size_t take_row(contest *run, hearing depth)
{
    size_t next = (size_t)__builtin_ctz(run->waiting[depth]);
    for (size_t row = next + 1; depth == IN_FULL && run->waiting[depth] >> row != 0; row++)
        if ((run->waiting[depth] >> row & 1) != 0 && run->bounds[row] < run->bounds[next])
            next = row;
    run->waiting[depth] &= ~(1U << next);
    return next;
}

bw_status bwi_choose(bwi_choice *choice, bwi_prepared_query *query, const bwi_goal *goal)
{
    if (goal->algorithm == BW_ALGORITHM_FORMULA && query->shared->formula_obstacle != NULL)
        return BWI_FAIL(query->context, BW_INVALID, "--algorithm formula does not apply: %s",
                        query->shared->formula_obstacle);
    if (choice->best.method == NULL) {
        choice->best.query = query;
        choice->best.context = query->context;
        choice->goal = *goal;
    }
    const double quick = BWI_QUICK_SECONDS;
    double bounds[BWI_MAX_METHODS];
    contest run = {choice, query, goal,  seconds_to_beat(choice, query->context),
                   quick,  {0},   bounds};
    const bwi_method *const *methods = bwi_methods();
    for (size_t row = 0; run.to_beat > quick && methods[row] != NULL; row++)
        if (bwi_method_serves(methods[row], query, goal))
            BWI_TRY(hear(&run, row, IF_QUICK));
    for (hearing depth = next_hearing(&run); depth != HEARINGS; depth = next_hearing(&run)) {
        const size_t row = take_row(&run, depth);
        /* A bound can fall once another row has made an offer, so even a high one is asked again.
         */
        if (run.to_beat > quick || bounds[row] == 0)
            BWI_TRY(hear(&run, row, depth));
    }
    return BW_OK;
}

static bwi_cost cost_to_admit(const bwi_plan *plan)
{
    bwi_cost cost = plan->cost;
    if (plan->streams)
        cost.seconds /= (double)plan->goal->judged_terms;
    return cost;
}

bool bwi_choice_is_allowed(const bwi_choice *choice)
{
    const bwi_plan *plan = &choice->best;
    return plan->method != NULL && !plan->is_refused &&
           (plan->goal->is_dry_run || !plan->is_estimate) &&
           bwi_affordable(plan->context, cost_to_admit(plan));
}

bool bwi_choice_beats(const bwi_choice *choice, const bwi_choice *other)
{
    return other->best.method == NULL ||
           (bwi_choice_is_allowed(choice) && beats(&choice->best, &other->best));
}

static double digits_of(const bwi_plan *plan)
{
    return bwi_plan_is_zero(plan) ? 1 : fmax(1, ceil(bwi_query_bits(plan->query) * log10(2)));
}

static void name_work(char *work, size_t size, const bwi_plan *plan)
{
    const bwi_goal *goal = plan->goal;
    const char *name = plan->query->is_cross_check  ? "every independent method"
                       : goal->kind == BWI_ALL_ENDS ? "the table of all ends"
                       : goal->kind == BWI_DIGITS   ? "certifying the digits"
                       : goal->modulus != NULL      ? "the residue"
                                                    : NULL;
    const char *noun = plan->query->shared->question->given != NULL ? "term" : "count";
    const double digits = name == NULL ? digits_of(plan) : 0;
    if (name != NULL)
        (void)snprintf(work, size, "%s", name);
    else if (digits < 2 || !isfinite(digits))
        (void)snprintf(work, size, digits < 2 ? "the %s" : "the %s, of over 1e300 digits,", noun);
    else
        (void)snprintf(work, size,
                       digits < BWI_MOST_DIGITS_IN_FULL ? "the %s, of about %.0f digits,"
                                                        : "the %s, of about %.4g digits,",
                       noun, digits);
}

static bw_status blame(const bwi_plan *best)
{
    for (size_t row = 0; bwi_methods()[row] != NULL; row++) {
        if (bwi_methods()[row]->blame == NULL ||
            !bwi_method_serves(bwi_methods()[row], best->query, best->goal))
            continue;
        BWI_TRY_LOCAL(bwi_plan, plan, row, best->query, best->goal, INFINITY);
        if (plan.obstacle == NULL && plan.method->blame != NULL)
            BWI_TRY(plan.method->blame(&plan));
    }
    return BW_OK;
}

static bw_status refuse(const bwi_plan *plan)
{
    if (plan->is_refused)
        return BWI_FAIL(plan->context, BW_LIMIT, "%s", plan->query->refusal);
    BWI_TRY(blame(plan));
    char work[BWI_MESSAGE_SIZE];
    name_work(work, sizeof work, plan);
    BWI_TRY(bwi_admit(plan->context, cost_to_admit(plan), work));
    return BWI_FAIL(plan->context, BW_LIMIT, "%s is out of reach", work);
}

bw_status bwi_choice_admit(const bwi_choice *choice)
{
    static const char *const NAMES[] = BWI_ALGORITHM_NAMES;
    if (bwi_choice_is_allowed(choice))
        return BW_OK;
    const bwi_plan *plan = &choice->best;
    bw_context *context = plan->context;
    if (plan->method == NULL && plan->goal->algorithm != BW_ALGORITHM_AUTO)
        return BWI_FAIL(
            context, BW_INVALID, "--algorithm %s does not apply: %s", NAMES[plan->goal->algorithm],
            choice->obstacle != NULL ? choice->obstacle : "it counts one end at a time");
    const bw_status status = refuse(plan);
    const struct bwi_offers *made = &plan->query->made;
    if (made->derivation.tried.order == 0 || made->has_chain || made->has_sequence)
        return status;
    char cause[BWI_MESSAGE_SIZE];
    memcpy(cause, context->message, sizeof cause);
    return BWI_FAIL(context, status, "the recurrence of these steps is too large; without it, %s",
                    cause);
}

/* What the query has cost for want of the tables that the other methods would build. */
static void pay_rent(const bwi_choice *choice)
{
    const bwi_plan *plan = &choice->best;
    bwi_linear_sequence *sequence = plan->query->made.linear.sequence;
    double seconds = plan->cost.seconds + BWI_QUERY_SECONDS;
    if (sequence != NULL && sequence->unbilled_seconds > 0)
        seconds += atomic_exchange(&sequence->unbilled_seconds, 0);
    for (size_t i = 0; i < choice->rent_count; i++)
        if (choice->rents[i] != plan->rent)
            bwi_rent_pay(choice->rents[i], seconds);
}

static bw_status run_with_common_weight(const bwi_plan *plan, bwi_destination result)
{
    const bwi_goal *goal = plan->goal;
    bwi_digits *digits = goal->kind == BWI_DIGITS ? result.digits : NULL;
    bwi_valuation *valuation = goal->kind == BWI_VALUATION ? result.valuation : NULL;
    if (digits != NULL)
        digits->scale = plan->common_weight;
    const bw_status status = plan->method->run(plan, result);
    if (digits != NULL)
        digits->scale = NULL;
    else if (valuation != NULL && valuation->is_certain)
        bwi_scale_valuation(valuation->exponent, plan->common_weight, goal->prime);
    else if (goal->modulus == NULL)
        bwi_scale_join(goal->scale, plan->common_weight);
    else if (goal->kind == BWI_COUNT && status == BW_OK &&
             !bwi_scale_residue(result.count->binary, plan->common_weight, goal->modulus))
        return bwi_fail_to_invert(plan->context);
    return status;
}

static void note_recall(const bwi_plan *plan)
{
    bwi_prepared_question *question = plan->query->shared;
    const uint32_t row = 1U << (plan->memo - question->memos);
    if ((question->recalling_rows & row) == 0)
        question->recalling_rows |= row;
}

bool bwi_recall_residue(mpz_t count, const bwi_prepared_question *question, const bw_query *query,
                        mpz_srcptr modulus)
{
    for (uint32_t rows = question->recalling_rows; rows != 0; rows &= rows - 1) {
        const int row = __builtin_ctz(rows);
        if (bwi_methods()[row]->recall(count, &question->memos[row], question, query, modulus))
            return true;
    }
    return false;
}

bw_status bwi_choice_run(bwi_choice *choice, bwi_destination result)
{
    const bwi_plan *plan = &choice->best;
    if (plan->goal->is_dry_run && (plan->is_estimate || plan->is_provisional)) {
        bwi_goal goal = *plan->goal;
        goal.is_dry_run = false;
        return bwi_reach_goal(plan->query, &goal, result);
    }
    BWI_TRY(bwi_choice_admit(choice));
    if (plan->goal->used != NULL)
        *plan->goal->used |= bwi_plan_groups(plan);
    if (plan->method->recall != NULL)
        note_recall(plan);
    if (choice->rent_count > 0 && !bwi_plan_is_zero(plan))
        pay_rent(choice);
    if (plan->goal->scale != NULL && plan->goal->scale->count > 0)
        bwi_scale_clear(plan->goal->scale);
    if (plan->common_weight != NULL && !bwi_plan_is_zero(plan))
        return run_with_common_weight(plan, result);
    return plan->method->run(plan, result);
}

bw_status bwi_reach_goal(bwi_prepared_query *query, const bwi_goal *goal, bwi_destination result)
{
    BWI_LOCAL(bwi_choice, choice, BWI_OUT_OF_REACH);
    BWI_TRY(bwi_choose(&choice, query, goal));
    return goal->is_dry_run ? bwi_choice_admit(&choice) : bwi_choice_run(&choice, result);
}

bw_status bwi_reach_count(mpz_t value, bwi_prepared_query *query, const bwi_goal *goal)
{
    BWI_LOCAL(bwi_number, count);
    BWI_TRY(bwi_reach_goal(query, goal, (bwi_destination){.count = &count}));
    return bwi_number_get_mpz(value, &count, query->context);
}

bw_plan bwi_plan_summary(const bwi_plan *plan)
{
    const bool is_named = plan->goal->algorithm != BW_ALGORITHM_AUTO && bwi_plan_is_zero(plan);
    bw_plan summary = {is_named ? plan->goal->algorithm : plan->method->algorithm,
                       plan->method->phrase, digits_of(plan), plan->cost.seconds, plan->cost.bytes};
    const bwi_linear_term *term = &plan->query->made.linear;
    if (term->sequence != NULL && (plan->method->guess != NULL || bwi_plan_is_zero(plan))) {
        const bwi_walk_system *model = &term->sequence->model;
        summary.seconds += term->is_strip ? term->build_seconds
                                          : fmin(term->build_seconds, model->build_cost.seconds);
        /* Planning may have found it, and a run would have to. */
        if (bwi_sequence_recurrence(term->sequence) != NULL)
            summary.seconds += term->sequence->solve_seconds;
        summary.bytes =
            fmax(summary.bytes + bwi_system_bytes(&model->system), model->build_cost.bytes);
    } else if (term->sequence != NULL) {
        /* Planning has built a graph for the methods that then lost. */
        summary.bytes = fmax(summary.bytes, term->sequence->model.build_cost.bytes);
    }
    const bwi_weights *weights = plan->query->shared->question->weights;
    const bool has_fraction = weights != NULL && weights->has_fraction;
    if ((plan->common_weight != NULL || has_fraction) && plan->goal->kind == BWI_COUNT &&
        plan->goal->modulus == NULL && !bwi_plan_is_zero(plan)) {
        /* The count is made binary to take its scale, and then decimal, as is a denominator. */
        const bwi_cost conversion =
            bwi_conversion_cost(bwi_query_bits(plan->query), plan->context->threads);
        summary.seconds += (2 + has_fraction) * conversion.seconds;
        summary.bytes = fmax(summary.bytes, conversion.bytes);
    }
    summary.seconds = fmax(summary.seconds, BWI_QUERY_SECONDS);
    return summary;
}
