/* The calls that answer one query, or say how they would. */
#include "api/evaluation.h"
#include "api/shortest.h"

static bw_status answer_query(bw_answer *answer, bw_counter *counter, const bw_query *query,
                              bw_context *context)
{
    BWI_TRY_LOCAL(bwi_evaluation, evaluation, counter, &counter->form, query, context);
    BWI_TRY(bwi_evaluation_plan(&evaluation));
    BWI_SCOPED(bwi_answer_clear) bw_answer fresh = bwi_answer_zero();
    if (context->cross_check)
        BWI_TRY(bwi_cross_check_start(&evaluation));
    BWI_TRY(bwi_evaluation_run(&fresh, &evaluation));
    if (context->cross_check)
        BWI_TRY(bwi_cross_check(&fresh, &evaluation));
    BWI_SWAP(bw_answer, *answer, fresh);
    return BW_OK;
}

/* It reuses the answer's memory. */
static bool recalls(bw_answer *answer, const bw_counter *counter, const bw_query *query,
                    const bw_context *context)
{
    const bwi_form *form = &counter->form;
    if (form->kind != BW_FORM_RESIDUE || context->cross_check ||
        context->algorithm != BW_ALGORITHM_AUTO || !bwi_answer_is_natural(answer))
        return false;
    return bwi_recall_residue(answer->number.binary, &counter->prepared, query, form->modulus);
}

bw_status bw_count(bw_answer *answer, bw_counter *counter, const bw_query *query,
                   bw_context *context)
{
    BWI_TRY(bwi_counter_accept(counter, query, context));
    if (recalls(answer, counter, query, context))
        return BW_OK;
    return bwi_with_hints(answer_query(answer, counter, query, context),
                          (bwi_call){.counter = counter, .query = query}, context);
}

/* A shorter walk is left to the search. A longer one is sought among so many lengths. */
enum { LONGEST_SEARCHED_WALK = 1000, LONGEST_SEARCHED_IN_SPACE = 20, LENGTHS_TRIED = 8 };

/* What may be spent on counting those lengths: a share of a search's time, up to so much. */
static const double COUNTED_SHARE = 0.5, LONGEST_COUNTING_SECONDS = 30;

typedef enum { UNKNOWN, NO_WALK, SOME_WALK, CANCELLED } verdict;

/* On the walks of the query's length, by a plan within *seconds, which lose its time. A residue of
 * 0 tells nothing. */
static verdict judge(double *seconds, bwi_goal goal, bw_counter *counter, const bw_query *query,
                     bw_context *context)
{
    BWI_SCOPED(bwi_scale_clear) bwi_scale scale = {0};
    goal.scale = &scale;
    BWI_SCOPED(bwi_prepared_query_clear) bwi_prepared_query prepared;
    BWI_LOCAL(bwi_choice, choice, (bwi_cost){*seconds, 0});
    BWI_LOCAL(bwi_digits, digits, 1);
    BWI_LOCAL(bwi_number, count);
    bw_status status = bwi_prepared_query_init(&prepared, &counter->prepared, query, context);
    if (status == BW_OK)
        status = bwi_choose(&choice, &prepared, &goal);
    if (status != BW_OK || !bwi_choice_is_allowed(&choice))
        return status == BW_CANCELLED ? CANCELLED : UNKNOWN;
    *seconds -= choice.best.cost.seconds;
    status = bwi_choice_run(&choice, (bwi_destination){.count = &count, .digits = &digits});
    if (status == BW_OK && goal.kind == BWI_COUNT)
        status = bwi_number_get_mpz(digits.leading, &count, context);
    if (status != BW_OK || (goal.kind == BWI_DIGITS && !digits.is_certain))
        return status == BW_CANCELLED ? CANCELLED : UNKNOWN;
    if (mpz_sgn(digits.leading) != 0)
        return SOME_WALK;
    return goal.modulus == NULL || bwi_plan_is_zero(&choice.best) ? NO_WALK : UNKNOWN;
}

/* Binomials may tell at once. Otherwise a residue may show that there is a walk, but only the exact
 * count that there is none. */
static verdict judge_length(double *seconds, bw_counter *counter, const bw_query *query,
                            bw_context *context)
{
    static const mp_limb_t PRIME = 1000000007;
    mpz_t prime;
    const bwi_goal ball = {.kind = BWI_DIGITS,
                           .algorithm = BW_ALGORITHM_FORMULA,
                           .precision = bwi_first_precision(1, INFINITY)};
    const bwi_goal residue = {.kind = BWI_COUNT, .modulus = mpz_roinit_n(prime, &PRIME, 1)};
    verdict found = judge(&(double){BWI_REFUSAL_SECONDS}, ball, counter, query, context);
    if (found == UNKNOWN)
        found = judge(seconds, residue, counter, query, context);
    return found != UNKNOWN
               ? found
               : judge(seconds, (bwi_goal){.kind = BWI_COUNT}, counter, query, context);
}

/* For a query of length 0, which it changes. */
static bw_status find_fewest(bwi_shortest *found, bw_counter *counter, bw_query *trial,
                             bw_context *context)
{
    BWI_TRY(bwi_counter_accept(counter, trial, context));
    BWI_TRY_LOCAL(bwi_prepared_query, prepared, &counter->prepared, trial, context);
    BWI_TRY(bwi_query_instance(&prepared));
    const bwi_board_instance *walks = &prepared.instance;
    if (walks->question->graph != NULL)
        return bwi_shortest_find(found, walks, context);
    const uint64_t least = bwi_instance_is_empty(walks) ? 0 : bwi_fewest_possible(walks);
    const uint64_t searched_walk =
        walks->space != NULL ? LONGEST_SEARCHED_IN_SPACE : LONGEST_SEARCHED_WALK;
    if (!bwi_question_is_plain(walks->question) || least <= searched_walk ||
        least >= (uint64_t)BWI_MAX_COORDINATE)
        return bwi_shortest_find(found, walks, context);
    const bwi_graph_estimate graph = bwi_graph_estimate_of(walks, least + 1, BWI_SEEK_NEAREST);
    const bwi_cost search = bwi_nearest_cost(graph.squares, graph.edges);
    const double allowed = graph.squares <= BWI_MAX_SQUARES && bwi_affordable(context, search)
                               ? fmin(LONGEST_COUNTING_SECONDS, COUNTED_SHARE * search.seconds)
                               : LONGEST_COUNTING_SECONDS;
    double left = allowed;
    verdict last = NO_WALK;
    for (uint64_t k = least; k < least + LENGTHS_TRIED && last == NO_WALK; k++) {
        mpz_set_ui(trial->length.value, found->moves = k);
        last = judge_length(&left, counter, trial, context);
    }
    found->cost.seconds = allowed - left;
    if (last == CANCELLED)
        return BW_CANCELLED;
    return last == SOME_WALK ? BW_OK : bwi_shortest_find(found, walks, context);
}

bw_status bwi_shortest_query_init(bwi_shortest_query *fewest, bw_counter *counter,
                                  const bw_query *query, bw_context *context)
{
    *fewest = (bwi_shortest_query){.query = *query};
    bwi_term_index_init(&fewest->query.length);
    const bw_question *question = counter->prepared.question;
    if (question->family != BW_WALKS || question->is_any_length || question->given != NULL)
        return BWI_FAIL(context, BW_INVALID, "only walks have a fewest number of moves");
    bwi_shortest *found = &fewest->found;
    BWI_TRY(find_fewest(found, counter, &fewest->query, context));
    const bool arrives = found->moves != BWI_UNLIMITED;
    mpz_set_ui(fewest->query.length.value, arrives ? found->moves : 0);
    fewest->query.shortest = arrives && found->walks.rows != NULL ? &found->walks : NULL;
    return BW_OK;
}

void bwi_shortest_query_clear(bwi_shortest_query *fewest)
{
    bwi_query_clear(&fewest->query);
    bwi_shortest_clear(&fewest->found);
}

bw_status bw_count_shortest(mpz_t moves, bw_answer *answer, bw_counter *counter,
                            const bw_query *query, bw_context *context)
{
    BWI_TRY_LOCAL(bwi_shortest_query, fewest, counter, query, context);
    if (fewest.found.moves != BWI_UNLIMITED) {
        const bw_status status = bw_count(answer, counter, &fewest.query, context);
        context->hints &= ~(uint32_t)BW_HINT_FEWER_MOVES;
        BWI_TRY(status);
    } else {
        bwi_answer_reset(answer);
        BWI_TRY(bwi_answer_of_count(answer, &(bwi_scale){0}, &counter->form, context));
    }
    mpz_set(moves, fewest.query.length.value);
    return BW_OK;
}

/* Clear the evaluation even after a failure. */
static bw_status plan_dry_run(bwi_evaluation *evaluation, bw_counter *counter,
                              const bw_query *query, bw_context *context)
{
    BWI_TRY(bwi_evaluation_init(evaluation, counter, &counter->form, query, context));
    evaluation->is_dry_run = evaluation->query.is_explained = true;
    BWI_TRY(bwi_evaluation_plan(evaluation));
    const bwi_choice *choice = bwi_evaluation_choice(evaluation);
    return choice->best.method == NULL ? bwi_choice_admit(choice) : BW_OK;
}

bw_status bw_explain(bw_plan *plan, bw_counter *counter, const bw_query *query, bw_context *context)
{
    BWI_TRY(bwi_counter_accept(counter, query, context));
    BWI_SCOPED(bwi_evaluation_clear) bwi_evaluation evaluation;
    BWI_TRY(plan_dry_run(&evaluation, counter, query, context));
    *plan = bwi_plan_summary(&bwi_evaluation_choice(&evaluation)->best);
    return BW_OK;
}

/* A goal that only adds to another, such as a valuation's to a residue's, lists only what applies.
 */
static bw_status list_methods(bw_candidate_fn take, void *data, bwi_evaluation *evaluation,
                              const bwi_goal *goal)
{
    const bwi_plan *best = &bwi_evaluation_choice(evaluation)->best;
    const bool by_exact_count =
        goal->kind == BWI_COUNT && goal->modulus == NULL && evaluation->form->kind != BW_FORM_EXACT;
    const bool only_adds = goal->kind == BWI_VALUATION || (by_exact_count && evaluation->has_own);
    const bool is_of_best = goal->kind == best->goal->kind && goal->modulus == best->goal->modulus;
    for (size_t row = 0; bwi_methods()[row] != NULL; row++) {
        const bwi_method *method = bwi_methods()[row];
        if (!bwi_method_serves(method, &evaluation->query, goal))
            continue;
        BWI_TRY_LOCAL(bwi_plan, plan, row, &evaluation->query, goal, INFINITY);
        bw_candidate candidate = {.name = method->name,
                                  .obstacle = plan.obstacle,
                                  .by_exact_count = by_exact_count,
                                  .is_chosen = is_of_best && plan.memo == best->memo};
        if (plan.obstacle == NULL)
            candidate.plan = bwi_plan_summary(&plan);
        candidate.plan.algorithm = method->algorithm;
        candidate.plan.method = method->phrase;
        if (!(only_adds && plan.obstacle != NULL) && !take(data, &candidate))
            return BWI_FAIL(evaluation->query.context, BW_CANCELLED, "cancelled");
    }
    return BW_OK;
}

bw_status bw_explain_methods(bw_candidate_fn take, void *data, bw_counter *counter,
                             const bw_query *query, bw_context *context)
{
    BWI_TRY(bwi_counter_accept(counter, query, context));
    BWI_SCOPED(bwi_evaluation_clear) bwi_evaluation evaluation;
    BWI_TRY(plan_dry_run(&evaluation, counter, query, context));
    bwi_goal goals[3];
    size_t count = evaluation.has_own ? bwi_evaluation_own_goals(goals, &evaluation) : 0;
    if (evaluation.has_exact || evaluation.spares_exact)
        bwi_evaluation_goal(&goals[count++], &evaluation, BWI_COUNT, NULL);
    for (size_t i = 0; i < count; i++) {
        goals[i].is_listing = true;
        BWI_TRY(list_methods(take, data, &evaluation, &goals[i]));
    }
    return BW_OK;
}

/* ---- The two classic problems, each in one call ---- */

/* Answers the default question of a family. */
static bw_status count_once(mpz_t count, bw_family family, const bw_query *query)
{
    static const bw_question DEFAULTS = {.has_ends = false};
    bw_context context;
    bwi_context_init(&context);
    bw_counter *counter = NULL;
    BWI_TRY(bw_counter_new(&counter, family, &DEFAULTS, BW_FORM_EXACT, NULL, &context));
    BWI_SCOPED(bwi_answer_clear) bw_answer answer = bwi_answer_zero();
    const bw_status status = bw_count(&answer, counter, query, &context);
    bw_counter_free(counter);
    BWI_TRY(status);
    BWI_TEMPORARY(mpz, value);
    BWI_TRY(bwi_number_get_mpz(value, &answer.number, &context));
    mpz_swap(count, value);
    return BW_OK;
}

bw_status bw_knight(mpz_t count, int64_t x, int64_t y, const mpz_t k)
{
    BWI_SCOPED(bwi_query_clear) bw_query query = bwi_query_copy(NULL);
    bw_query_set_end(&query, x, y);
    bw_query_set_length(&query, k);
    return count_once(count, BW_WALKS, &query);
}

bw_status bw_pawn(mpz_t count, int64_t n, int64_t m, int64_t horse_x, int64_t horse_y)
{
    BWI_SCOPED(bwi_query_clear) bw_query query = bwi_query_copy(NULL);
    bw_query_set_end(&query, n, m);
    bw_query_set_horse(&query, horse_x, horse_y);
    return count_once(count, BW_PATHS, &query);
}
