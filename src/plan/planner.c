/* A batch cannot afford to price a method that has no chance. So each row is first asked only
 * whether it is quick, and gives a bound if it cannot tell; those are then priced from the lowest
 * bound up. */
#include "plan/planner.h"

#include <stdio.h>

/* To avoid a refusal, a method of which nothing else is known may take this long to set up. */
static const double LONGEST_GAMBLE_SECONDS = 2;

/* A double holds a count of digits up to here exactly. */
static const double MOST_DIGITS_IN_FULL = 1e15;

bool bwi_method_serves(const bwi_method *method, const bwi_prepared_query *query,
                       const bwi_goal *goal)
{
    return (method->goals & goal->kind) != 0 && (method->group & goal->avoided) == 0 &&
           (query->is_cross_check || !method->only_checks);
}

bw_status bwi_plan_init(bwi_plan *plan, size_t row, bwi_prepared_query *query, const bwi_goal *goal,
                        double to_beat)
{
    const bwi_method *method = bwi_methods()[row];
    bwi_zero(plan, sizeof *plan);
    plan->method = method;
    plan->query = query;
    plan->goal = goal;
    plan->memo = &query->shared->memos[row];
    plan->to_beat = to_beat;
    plan->cost = BWI_OUT_OF_REACH;
    if (goal->algorithm == BW_ALGORITHM_AUTO || method->algorithm == BW_ALGORITHM_AUTO ||
        method->algorithm == goal->algorithm)
        return method->plan(plan);
    plan->obstacle = "another algorithm is asked for";
    return BW_OK;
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
    const bw_context *context = plan->query->context;
    const bwi_cost cost = standing(plan);
    const bwi_cost least = standing(best);
    const int lead = shared_groups(best) - shared_groups(plan);
    if (lead != 0 && bwi_affordable(context, cost) && bwi_affordable(context, least))
        return lead > 0;
    return bwi_is_better(cost, least, context);
}

static double seconds_to_beat(const bwi_choice *choice, const bw_context *context)
{
    const bwi_cost cost = standing(&choice->best);
    const bool stands = isfinite(cost.seconds) && shared_groups(&choice->best) == 0 &&
                        bwi_affordable(context, cost);
    return stands ? cost.seconds : INFINITY;
}

/* Takes over the plan. */
static void consider(bwi_choice *choice, bwi_plan *plan)
{
    if (plan->obstacle == NULL && beats(plan, &choice->best)) {
        bwi_plan_clear(&choice->best);
        choice->best = *plan;
        choice->goal = *plan->goal;
        choice->best.goal = &choice->goal;
    } else {
        bwi_plan_clear(plan);
    }
}

static bool is_worth_setting_up(const bwi_plan *plan, const bwi_choice *choice)
{
    const bw_context *context = plan->query->context;
    const bool is_known = isfinite(plan->cost.seconds);
    const double to_beat = seconds_to_beat(choice, context);
    if (!bwi_affordable(context, plan->setup) ||
        (plan->goal->is_dry_run && is_known && plan->setup.seconds > BWI_PLAN_SECONDS))
        return false;
    if (bwi_affordable(context, plan->cost) && beats(plan, &choice->best))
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

/* The rows that are still to be heard, each with its bound. Set-up waits for all the others. */
typedef struct {
    struct waiting_row {
        size_t row;
        double seconds, rough_seconds;
    } rows[BWI_MAX_METHODS];
    size_t count;
} waiting_list;

static bool goes_before(const bwi_plan *plan, const struct waiting_row *other)
{
    return plan->least_seconds == other->seconds ? plan->rough_seconds < other->rough_seconds
                                                 : plan->least_seconds < other->seconds;
}

static void enlist(waiting_list *list, size_t row, const bwi_plan *plan)
{
    size_t place = list->count++;
    for (; place > 0 && goes_before(plan, &list->rows[place - 1]); place--)
        list->rows[place] = list->rows[place - 1];
    list->rows[place] = (struct waiting_row){row, plan->least_seconds, plan->rough_seconds};
}

typedef enum { IF_QUICK, IN_FULL, WITH_SETUP } hearing;

typedef struct {
    bwi_choice *choice;
    bwi_prepared_query *query;
    const bwi_goal *goal;
    double to_beat, quick_seconds;
} contest;

static bw_status hear(contest *run, size_t row, hearing depth, waiting_list *next)
{
    bwi_choice *choice = run->choice;
    bwi_plan plan;
    const double to_beat = depth == IF_QUICK ? run->quick_seconds : run->to_beat;
    bw_status status = bwi_plan_init(&plan, row, run->query, run->goal, to_beat);
    if (status == BW_OK && depth == WITH_SETUP && plan.is_provisional &&
        is_worth_setting_up(&plan, choice)) {
        status = plan.method->set_up(&plan);
        bwi_plan_clear(&plan);
        if (status == BW_OK || status == BW_LIMIT)
            status = bwi_plan_init(&plan, row, run->query, run->goal, INFINITY);
    }
    if (plan.rent != NULL)
        note_rent(choice, plan.rent);
    if (choice->obstacle == NULL && plan.method->algorithm == run->goal->algorithm)
        choice->obstacle = plan.obstacle;
    const bool waits = depth == IF_QUICK ? plan.least_seconds > 0 || plan.is_provisional
                                         : depth == IN_FULL && plan.is_provisional;
    if (status == BW_OK && !waits) {
        consider(choice, &plan);
        if (plan.obstacle == NULL)
            run->to_beat = seconds_to_beat(choice, run->query->context);
        return BW_OK;
    }
    enlist(next, row, &plan);
    bwi_plan_clear(&plan);
    return status;
}

bw_status bwi_choose(bwi_choice *choice, bwi_prepared_query *query, const bwi_goal *goal)
{
    if (goal->algorithm == BW_ALGORITHM_FORMULA && query->shared->formula_obstacle != NULL)
        return BWI_FAIL(query->context, BW_INVALID, "--algorithm formula does not apply: %s",
                        query->shared->formula_obstacle);
    if (choice->best.method == NULL) {
        choice->best.query = query;
        choice->goal = *goal;
    }
    const double quick = BWI_QUICK_SECONDS;
    contest run = {choice, query, goal, seconds_to_beat(choice, query->context), quick};
    waiting_list unpriced;
    waiting_list provisional;
    unpriced.count = provisional.count = 0;
    const bwi_method *const *methods = bwi_methods();
    for (size_t row = 0; run.to_beat > quick && methods[row] != NULL; row++)
        if (bwi_method_serves(methods[row], query, goal))
            BWI_TRY(hear(&run, row, IF_QUICK, &unpriced));
    /* A bound can fall once another row has built a sequence, so each is asked again. */
    for (size_t i = 0; i < unpriced.count; i++)
        if (run.to_beat > quick || unpriced.rows[i].seconds == 0)
            BWI_TRY(hear(&run, unpriced.rows[i].row, IN_FULL, &provisional));
    for (size_t i = 0; i < provisional.count; i++)
        BWI_TRY(hear(&run, provisional.rows[i].row, WITH_SETUP, &unpriced));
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
           bwi_affordable(plan->query->context, cost_to_admit(plan));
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
    const double digits = name == NULL ? digits_of(plan) : 0;
    if (name != NULL || !isfinite(digits))
        (void)snprintf(work, size, "%s", name != NULL ? name : "the count, of over 1e300 digits,");
    else
        (void)snprintf(work, size,
                       digits < MOST_DIGITS_IN_FULL ? "the count, of about %.0f digits,"
                                                    : "the count, of about %.4g digits,",
                       digits);
}

static bw_status blame(const bwi_plan *best)
{
    bw_status status = BW_OK;
    for (size_t row = 0; status == BW_OK && bwi_methods()[row] != NULL; row++) {
        if (bwi_methods()[row]->blame == NULL ||
            !bwi_method_serves(bwi_methods()[row], best->query, best->goal))
            continue;
        bwi_plan plan;
        status = bwi_plan_init(&plan, row, best->query, best->goal, INFINITY);
        if (status == BW_OK && plan.obstacle == NULL && plan.method->blame != NULL)
            status = plan.method->blame(&plan);
        bwi_plan_clear(&plan);
    }
    return status;
}

bw_status bwi_choice_admit(const bwi_choice *choice)
{
    static const char *const NAMES[] = {"auto", "dp", "matrix", "recurrence", "formula"};
    if (bwi_choice_is_allowed(choice))
        return BW_OK;
    const bwi_plan *plan = &choice->best;
    bw_context *context = plan->query->context;
    if (plan->method == NULL && plan->goal->algorithm != BW_ALGORITHM_AUTO)
        return BWI_FAIL(
            context, BW_INVALID, "--algorithm %s does not apply: %s", NAMES[plan->goal->algorithm],
            choice->obstacle != NULL ? choice->obstacle : "it counts one end at a time");
    if (plan->is_refused)
        return BWI_FAIL(context, BW_LIMIT, "%s", plan->query->refusal);
    BWI_TRY(blame(plan));
    char work[BWI_MESSAGE_SIZE];
    name_work(work, sizeof work, plan);
    BWI_TRY(bwi_admit(context, cost_to_admit(plan), work));
    return BWI_FAIL(context, BW_LIMIT, "%s is out of reach", work);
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
    if (choice->rent_count > 0 && !bwi_plan_is_zero(plan))
        pay_rent(choice);
    return plan->method->run(plan, result);
}

bw_status bwi_reach_goal(bwi_prepared_query *query, const bwi_goal *goal, bwi_destination result)
{
    bwi_choice choice;
    bwi_choice_init(&choice, BWI_OUT_OF_REACH);
    bw_status status = bwi_choose(&choice, query, goal);
    if (status == BW_OK)
        status = goal->is_dry_run ? bwi_choice_admit(&choice) : bwi_choice_run(&choice, result);
    bwi_choice_clear(&choice);
    return status;
}

bw_plan bwi_plan_summary(const bwi_plan *plan)
{
    const bool is_named = plan->goal->algorithm != BW_ALGORITHM_AUTO && bwi_plan_is_zero(plan);
    bw_plan summary = {is_named ? plan->goal->algorithm : plan->method->algorithm,
                       plan->method->phrase, digits_of(plan), plan->cost.seconds, plan->cost.bytes};
    const bwi_linear_term *term = &plan->query->made.linear;
    if (term->sequence != NULL && plan->method->guess != NULL) {
        const bwi_walk_system *model = &term->sequence->model;
        summary.seconds += term->build_seconds;
        summary.bytes = fmax(summary.bytes + bwi_system_bytes(&model->system), model->build_bytes);
    }
    summary.seconds = fmax(summary.seconds, BWI_QUERY_SECONDS);
    return summary;
}
