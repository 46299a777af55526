/* Ranges and tables: a driver streams counts or residues, and each becomes an answer. One that its
 * value does not settle, or whose cross-check has no stream, is asked for alone. */
#include "api/evaluation.h"
#include "board/space.h"

/* Up to here, a step on exact counts costs less than one answer by a form's own way. A count may be
 * 0 between long ones, so the query's own size must be modest as well. */
static const double SHORT_COUNT_DIGITS = 10000, SHORT_QUERY_SIZE = 30000;

/* The share of trailing digits that start with 0, and so need the count's length. */
static const double UNSETTLED_TRAILING = 0.1;

/* A quicker plan may be for a count that is plainly 0, which says nothing of the others. */
static const double LEAST_TABLE_SECONDS = 1e-4;

/* A range's residues for a check come in runs: each as long as the range so far, within these. The
 * second is in words. */
enum { SHORTEST_RUN = 256, LONGEST_RUN = 1 << 16, WORD_MODULUS_BITS = 62, SHORT_ROUNDED_WALK = 16 };

/* The same counts by another route, from a position on. */
typedef struct {
    mpz_t modulus;
    uint64_t first, skipped;
    mp_limb_t *words; /* as many for each as the modulus has */
    size_t word_count, word_capacity;
} residue_run;

typedef struct {
    bw_counter *counter;
    bw_context *context;
    bwi_goal goal;
    mpz_t modulus; /* of what is streamed; 0 for exact counts */
    uint32_t used;
    bwi_scale scale; /* of the next exact count */

    /* The next count: its position, and how to ask for it alone. */
    uint64_t position;
    bw_counter *asked;
    bw_query query;
    bw_answer answer;

    bw_term_fn take_term;
    bw_point_fn take_cell;
    void *data;

    /* The self-check's are fetched only once a count is large. The cross-check's avoid some groups,
     * and where it has none before its end, each term is checked alone. */
    residue_run own, second;
    uint32_t avoided;
    uint64_t second_end;
} stream;

static bool is_walk(const bw_counter *counter)
{
    return counter->prepared.question->family == BW_WALKS;
}

/* The table that reaches the largest count passes all the others on its way, where answers that are
 * asked for alone may each fill one of their own. */
static bw_status compare_exact_counts(bool *win, bwi_evaluation *largest, double answers)
{
    BWI_TRY(bwi_evaluation_plan_exact(largest));
    if (!bwi_choice_is_allowed(&largest->exact))
        return BW_OK;
    const bw_plan exact = bwi_plan_summary(&largest->exact.best);
    const bw_query *query = largest->query.query;
    const bw_form form = largest->form->kind;
    double size = bwi_index_estimate(&query->length);
    for (size_t axis = 0; axis < BW_MAX_DIMENSION && !is_walk(largest->counter); axis++)
        size += (double)bwi_query_end(query).at[axis];
    const bool check_needs_them = largest->query.context->cross_check &&
                                  exact.algorithm != BW_ALGORITHM_FORMULA &&
                                  bwi_form_is_of_a_ball(largest->form) &&
                                  bwi_question_is_plain(largest->query.shared->question);
    *win = check_needs_them || (size <= SHORT_QUERY_SIZE && exact.digits <= SHORT_COUNT_DIGITS);
    const bool passes_all = exact.algorithm == BW_ALGORITHM_DP ||
                            largest->exact.best.method->group == BWI_GROUP_SPLITTING;
    if (*win || !passes_all || exact.seconds < LEAST_TABLE_SECONDS ||
        (form == BW_FORM_VALUATION && is_walk(largest->counter)))
        return BW_OK;
    BWI_TRY(bwi_evaluation_plan(largest));
    const double alone = bwi_plan_summary(&bwi_evaluation_choice(largest)->best).seconds;
    *win = exact.seconds <= (form == BW_FORM_TRAILING ? UNSETTLED_TRAILING : 1) * answers * alone;
    return BW_OK;
}

/* Binomials cannot afford high powers of a prime. A walk needs them only if it can have no graph.
 */
static bool may_need_binomials(bwi_prepared_query *largest)
{
    return largest->shared->formula_obstacle == NULL &&
           (!bwi_query_is_walk(largest) || !bwi_linear_term_is_affordable(largest));
}

/* Streams exact counts if `largest` shows that to be the cheaper way to about so many answers. A
 * residue that is not 0 has the valuation of the count, and one modulo 1 settles nothing. Fails
 * only if cancelled. */
static bw_status choose_modulus(stream *run, const bw_query *largest, double answers)
{
    const bwi_form *form = &run->counter->form;
    mpz_set(run->modulus, form->modulus);
    if (form->kind == BW_FORM_EXACT || form->kind == BW_FORM_RESIDUE)
        return BW_OK;
    BWI_SCOPED(bwi_evaluation_clear) bwi_evaluation evaluation;
    bw_status status = bwi_evaluation_init(&evaluation, run->counter, form, largest, run->context);
    evaluation.is_dry_run = evaluation.query.is_range = true;
    bool is_exact = false;
    if (status == BW_OK)
        status = compare_exact_counts(&is_exact, &evaluation, answers);
    if (is_exact || mpz_sgn(form->modulus) == 0)
        mpz_set_ui(run->modulus, !is_exact);
    if (status == BW_OK && !is_exact && run->counter->has_residues &&
        !may_need_binomials(&evaluation.query))
        bwi_prime_power_within(run->modulus, form->parameter, WORD_MODULUS_BITS);
    return status == BW_CANCELLED ? status : BW_OK;
}

/* Clear the stream even after a failure. First arrivals cannot be asked for cell by cell. */
static bw_status stream_init(stream *run, const bw_query *largest, double answers)
{
    run->asked = run->counter;
    mpz_inits(run->modulus, run->own.modulus, run->second.modulus, NULL);
    run->query = bwi_query_copy(run->goal.first);
    run->answer = bwi_answer_zero();
    if (run->goal.kind == BWI_PROGRESSION || run->counter->form.kind == BW_FORM_RESIDUE ||
        !bwi_question_has(run->counter->prepared.question, BW_FIRST_ARRIVAL))
        BWI_TRY(choose_modulus(run, largest, answers));
    run->goal.algorithm = run->context->algorithm;
    run->goal.modulus = mpz_sgn(run->modulus) == 0 ? NULL : run->modulus;
    run->goal.used = &run->used;
    run->goal.scale = &run->scale;
    return BW_OK;
}

static void stream_clear(stream *run)
{
    if (run->asked != run->counter)
        bw_counter_free(run->asked);
    mpz_clears(run->modulus, run->own.modulus, run->second.modulus, NULL);
    bwi_scale_clear(&run->scale);
    bwi_query_clear(&run->query);
    bwi_answer_clear(&run->answer);
    bwi_free(run->own.words);
    bwi_free(run->second.words);
}

static bw_status keep_residue(void *data, const mpz_t residue)
{
    residue_run *kept = data;
    for (size_t i = 0; i < mpz_size(kept->modulus); i++)
        BWI_APPEND(kept->words, kept->word_count, kept->word_capacity) =
            mpz_getlimbn(residue, (mp_size_t)i);
    return BW_OK;
}

static bw_status keep_cell(void *data, bw_point square, bool blocked, const mpz_t residue)
{
    (void)square, (void)blocked;
    residue_run *kept = data;
    return kept->skipped++ < kept->first ? BW_OK : keep_residue(kept, residue);
}

/* A view of the one at a position, or NULL. */
static mpz_srcptr residue_at(mpz_t view, const residue_run *kept, uint64_t position)
{
    const size_t size = mpz_size(kept->modulus);
    if (size == 0 || position - kept->first >= kept->word_count / size)
        return NULL;
    return mpz_roinit_n(view, kept->words + (position - kept->first) * size, (mp_size_t)size);
}

/* Empties the run, and gives the goal that fills it from this position on. With no modulus, it
 * takes the checks' prime. */
static bwi_goal begin_run(residue_run *kept, const stream *run, mpz_srcptr modulus, uint32_t *used)
{
    if (modulus != NULL)
        mpz_set(kept->modulus, modulus);
    else if (mpz_sgn(kept->modulus) == 0)
        mpz_set_ui(kept->modulus, bwi_counter_prime(run->counter));
    kept->first = run->position;
    kept->word_count = kept->skipped = 0;
    const uint64_t length = FLINT_MIN(FLINT_MAX(run->position, SHORTEST_RUN),
                                      LONGEST_RUN / mpz_size(kept->modulus) + 1);
    return (bwi_goal){.kind = run->goal.kind,
                      .modulus = kept->modulus,
                      .first = &run->query,
                      .stride = run->goal.stride,
                      .terms = FLINT_MIN(length, run->goal.terms - run->position),
                      .used = used};
}

/* Streams the same counts again modulo a prime, by any method. */
static bw_status fetch_residues(stream *run)
{
    uint32_t used = 0;
    bwi_goal goal = begin_run(&run->own, run, NULL, &used);
    goal.avoided = BWI_GROUP_SPLITTING;
    bwi_prepared_question *question = &run->counter->prepared;
    bw_status status =
        goal.kind == BWI_PROGRESSION
            ? bwi_count_progression(keep_residue, &run->own, question, &goal, run->context)
            : bwi_count_all_ends(keep_cell, &run->own, question, run->goal.first, &goal,
                                 run->context);
    if (status == BW_OK && run->own.word_count == 0)
        status = BWI_FAIL(run->context, BW_MISMATCH, "the modular route ends too soon");
    return status == BW_OK ? status
                           : BWI_FAIL(run->context, status, "the count cannot be checked: %s",
                                      run->context->message);
}

/* The methods may change from term to term, so one run avoids all that it has met. Where it is
 * refused, the terms alone will say why. */
static bw_status fetch_second_route(stream *run)
{
    const bool has_ended = run->position >= run->second_end;
    if (!has_ended && (run->used & ~run->avoided) == 0)
        return BW_OK;
    uint32_t used = 0;
    bwi_goal goal = begin_run(&run->second, run, run->goal.modulus, &used);
    goal.avoided = run->avoided = run->used | (has_ended ? 0 : run->avoided);
    run->second_end = run->position + goal.terms;
    if (goal.terms == 1 || goal.avoided == 0)
        return BW_OK;
    const uint32_t notes = run->context->notes;
    const bw_status status = bwi_try_progression(
        keep_residue, &run->second, &run->counter->prepared, &goal, INFINITY, run->context);
    run->context->notes = notes;
    return status == BW_LIMIT || status == BW_INVALID ? BW_OK : status;
}

/* For a residue that was streamed; or if that is NULL, for the answer times a scale. */
static bw_status check_in_stream(bool *is_checked, stream *run, mpz_srcptr residue,
                                 const bwi_scale *scale)
{
    if (!run->context->cross_check || run->goal.kind != BWI_PROGRESSION)
        return BW_OK;
    BWI_TRY(fetch_second_route(run));
    mpz_t view;
    mpz_srcptr second = residue_at(view, &run->second, run->position);
    *is_checked = second != NULL;
    if (second == NULL)
        return BW_OK;
    const uint64_t prime = mpz_get_ui(run->second.modulus);
    return bwi_cross_check_verdict(
        residue != NULL ? mpz_cmp(second, residue) == 0
                        : mpz_cmp_ui(second, bwi_answer_residue(&run->answer, scale, prime)) == 0,
        run->context);
}

static bw_status take_count(bool *is_checked, stream *run, const mpz_t count)
{
    const bwi_form *form = &run->counter->form;
    bw_answer *answer = &run->answer;
    mpz_set(answer->number.binary, count);
    BWI_SCOPED(bwi_scale_clear) bwi_scale scale;
    scale.count = 0;
    bwi_scale_join(&scale, &run->scale);
    bwi_scale_advance(&run->scale);
    BWI_TRY(bwi_settle_count(answer, &scale, form, run->context));
    if (bwi_needs_self_check(answer)) {
        mpz_t view;
        if (residue_at(view, &run->own, run->position) == NULL)
            BWI_TRY(fetch_residues(run));
        BWI_TRY(bwi_check_residue(answer, &scale, mpz_get_ui(run->own.modulus),
                                  mpz_get_ui(residue_at(view, &run->own, run->position)),
                                  run->context));
    }
    BWI_TRY(check_in_stream(is_checked, run, NULL, &scale));
    return bwi_answer_of_count(answer, &scale, form, run->context);
}

/* Whether the answer is read off the count modulo the form's modulus, a power of its prime, or 1.
 */
static bool take_residue(bw_answer *answer, const bw_counter *counter, const mpz_t residue)
{
    const bwi_form *form = &counter->form;
    mpz_ptr value = answer->number.binary;
    if (form->kind == BW_FORM_VALUATION && mpz_sgn(residue) != 0) {
        mpz_set_ui(value, mpz_remove(value, residue, form->parameter));
        return true;
    }
    if (mpz_sgn(form->modulus) == 0)
        return false;
    mpz_set(value, residue);
    return form->kind == BW_FORM_RESIDUE || bwi_trailing_is_settled(counter, residue);
}

static bw_status ask_alone(stream *run, bool is_settled, bool is_checked)
{
    const bwi_form *form = &run->asked->form;
    BWI_TRY_LOCAL(bwi_evaluation, evaluation, run->asked, form, &run->query, run->context);
    if (is_settled || mpz_sgn(form->modulus) != 0) {
        evaluation.used = run->used;
        BWI_TRY(is_settled ? BW_OK : bwi_settle_trailing(&run->answer, &evaluation));
    } else {
        BWI_TRY(bwi_evaluation_plan(&evaluation));
        BWI_TRY(run->context->cross_check ? bwi_cross_check_start(&evaluation) : BW_OK);
        BWI_TRY(bwi_evaluation_run(&run->answer, &evaluation));
    }
    return is_checked ? BW_OK : bwi_cross_check(&run->answer, &evaluation);
}

/* Makes run->answer out of the next value, with the checks that are due. */
static bw_status take_value(stream *run, const mpz_t value)
{
    bwi_answer_reset(&run->answer);
    bool is_settled = true;
    bool is_checked = !run->context->cross_check;
    if (value == NULL) /* a rounding that is in doubt */
        is_settled = false;
    else if (run->goal.is_rounding)
        bwi_answer_of_digits(&run->answer, value, &run->counter->form);
    else if (run->goal.modulus != NULL)
        is_settled = take_residue(&run->answer, run->counter, value);
    else
        BWI_TRY(take_count(&is_checked, run, value));
    if (run->goal.modulus != NULL && (is_settled || mpz_sgn(run->counter->form.modulus) != 0))
        BWI_TRY(check_in_stream(&is_checked, run, value, NULL));
    if (!is_settled || !is_checked)
        BWI_TRY(ask_alone(run, is_settled, is_checked));
    run->position++;
    return BW_OK;
}

/* Whether one vector of balls is worth a try. Short exact counts are cheap, and settle ties too. */
static bool rounds_together(const stream *run, const bw_query *longest)
{
    return run->counter->form.kind == BW_FORM_DECIMAL && run->counter->may_be_fraction &&
           is_walk(run->counter) && !run->counter->prepared.question->is_any_length &&
           !run->context->cross_check && bwi_index_word(&longest->length) > SHORT_ROUNDED_WALK &&
           (run->goal.kind == BWI_PROGRESSION ||
            !bwi_question_has(run->counter->prepared.question, BW_FIRST_ARRIVAL));
}

/* Gives the goal that it replaces. */
static bwi_goal aim_at_roundings(stream *run)
{
    const bwi_goal counts = run->goal;
    run->goal.kind = counts.kind == BWI_PROGRESSION ? BWI_ROUNDED_RANGE : BWI_ALL_DECIMALS;
    run->goal.modulus = NULL;
    run->goal.is_rounding = true;
    run->goal.places = run->counter->form.wanted_digits;
    run->goal.precision = bwi_first_precision(run->goal.places, INFINITY);
    return counts;
}

/* ---- Ranges ---- */

static bw_status take_term(void *data, const mpz_t value)
{
    stream *run = data;
    BWI_TRY(take_value(run, value));
    if (!run->take_term(run->data, run->position - 1, &run->answer))
        return BWI_FAIL(run->context, BW_CANCELLED, "cancelled");
    (void)bwi_query_advance(&run->query, run->goal.stride, 1);
    return bwi_progress(run->context, "range", (double)run->position / (double)run->goal.terms);
}

/* Every count is 0 modulo 1, and no method is needed to say so. */
static bw_status stream_terms(stream *run, const bw_query *last)
{
    bwi_prepared_question *question = &run->counter->prepared;
    const bwi_goal *goal = &run->goal;
    if (rounds_together(run, last)) {
        const double exact = goal->modulus != NULL
                                 ? INFINITY
                                 : bwi_progression_seconds(question, goal->first, goal->stride,
                                                           goal->terms, run->context);
        const bwi_goal counts = aim_at_roundings(run);
        const bw_status status =
            bwi_try_progression(take_term, run, question, goal, exact, run->context);
        if (run->position > 0 || status == BW_CANCELLED || status == BW_MISMATCH)
            return status;
        run->goal = counts;
    }
    if (run->counter->form.kind == BW_FORM_RESIDUE || mpz_cmp_ui(run->modulus, 1) != 0)
        return bwi_count_progression(take_term, run, question, goal, run->context);
    const mpz_t zero = MPZ_ROINIT_N(NULL, 0);
    while (run->position < run->goal.terms)
        BWI_TRY(take_term(run, zero));
    return BW_OK;
}

static bw_status check_stride(const bw_counter *counter, const bw_query *stride,
                              bw_context *context)
{
    if (counter->prepared.question->is_any_length)
        return BWI_FAIL(context, BW_INVALID, "the paths on a graph have no range");
    if (stride->length.is_power)
        return BWI_FAIL(context, BW_LIMIT, "the step of a range is too large to write out");
    const int sign = mpz_sgn(stride->length.value);
    const bw_point step = bwi_query_end(stride);
    BWI_TRY(
        bwi_check_dimension(bwi_question_dimension(counter->prepared.question), &step, context));
    const bool moves_end = !bwi_point_is_zero(&step);
    if (is_walk(counter) && (sign <= 0 || moves_end))
        return BWI_FAIL(context, BW_INVALID, "a range of walks steps by a length of at least 1");
    if (!is_walk(counter) && (sign != 0 || bwi_point_has_negative(&step)))
        return BWI_FAIL(context, BW_INVALID, "a range of paths steps by an end, never backward");
    return BW_OK;
}

bw_status bw_count_range(bw_term_fn take, void *data, bw_counter *counter, const bw_query *first,
                         const bw_query *stride, uint64_t terms, bw_context *context)
{
    BWI_TRY(bwi_counter_accept(counter, first, context));
    BWI_TRY(check_stride(counter, stride, context));
    if (terms == 0)
        return BW_OK;
    BWI_SCOPED(bwi_query_clear) bw_query last = bwi_query_copy(first);
    if (!bwi_query_advance(&last, stride, terms - 1))
        return BWI_FAIL(context, BW_LIMIT, "the range ends past the limit of 2^62");
    BWI_SCOPED(stream_clear)
    stream run = {
        .counter = counter,
        .context = context,
        .goal = {.kind = BWI_PROGRESSION, .first = first, .stride = stride, .terms = terms},
        .take_term = take,
        .data = data};
    BWI_TRY(stream_init(&run, &last, (double)terms));
    const bw_status status = stream_terms(&run, &last);
    const bwi_call call = {counter, &run.query, false, stride,
                           terms - FLINT_MIN(terms, run.position + 1)};
    return bwi_with_hints(status, call, context);
}

/* ---- Tables ---- */

static bw_status take_cell(void *data, bw_point square, bool blocked, const mpz_t value)
{
    stream *run = data;
    /* What is said of one cell's end is no note on the table. */
    const uint32_t notes = run->context->notes;
    bw_query_set_end_point(&run->query, square);
    BWI_TRY(take_value(run, value));
    run->context->notes = notes;
    return run->take_cell(run->data, square, blocked, &run->answer)
               ? BW_OK
               : BWI_FAIL(run->context, BW_CANCELLED, "cancelled");
}

/* A cell alone is a query to the same question without its ends. */
static bw_status open_cell_counter(stream *run)
{
    const bw_question *whole = run->counter->prepared.question;
    if (bwi_question_has(whole, BW_FIRST_ARRIVAL))
        return BWI_FAIL(run->context, BW_LIMIT,
                        "a table of first arrivals has no second route for --cross-check");
    bw_question *question = bw_question_copy(whole);
    bwi_region_clear(&question->ends);
    question->has_ends = false;
    question->end_rule = BW_END_ANY;
    /* The starts already hold the board. Its blocked squares are no starts, so none is freed. */
    if (bwi_question_has(question, BW_FROM_ANY))
        question->rules &= ~(uint32_t)(BW_FROM_ANY | BW_FREE_START);
    if (question->space != NULL)
        question->space->ends.count = 0;
    bw_point sides = bwi_query_end(&run->query);
    if (!is_walk(run->counter) && question->board_kind == BWI_BOARD_UNSET &&
        !bwi_point_has_negative(&sides)) {
        for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
            sides.at[axis] += sides.at[axis] < INT64_MAX;
        bw_question_set_sides(question, sides);
    }
    const bwi_form *form = &run->counter->form;
    const bw_status status = bw_counter_new(&run->asked, whole->family, question, form->kind,
                                            form->parameter, run->context);
    bw_question_free(question);
    return status;
}

static bw_status stream_cells(stream *run, const bw_query *query)
{
    bwi_prepared_question *question = &run->counter->prepared;
    if (rounds_together(run, query)) {
        const bwi_goal counts = aim_at_roundings(run);
        const bw_status status =
            bwi_count_all_ends(take_cell, run, question, query, &run->goal, run->context);
        if (run->position > 0 || (status != BW_LIMIT && status != BW_INVALID))
            return status;
        run->goal = counts;
    }
    return bwi_count_all_ends(take_cell, run, question, query, &run->goal, run->context);
}

bw_status bw_count_points(bw_point_fn take, void *data, bw_counter *counter, const bw_query *query,
                          bw_context *context)
{
    BWI_TRY(bwi_counter_accept(counter, query, context));
    const bw_question *question = counter->prepared.question;
    if (question->given != NULL)
        return BWI_FAIL(context, BW_INVALID, "a given sequence has no ends to list");
    const bw_box listed = !is_walk(counter)         ? (bw_box){.high = bwi_query_end(query)}
                          : question->space != NULL ? question->space->board
                                                    : bwi_box_of(question->board);
    const double cells = bwi_box_volume(&listed);
    BWI_SCOPED(stream_clear)
    stream run = {.counter = counter,
                  .context = context,
                  .goal = {.kind = BWI_ALL_ENDS, .first = query},
                  .take_cell = take,
                  .data = data};
    bw_status status = stream_init(&run, query, cells);
    const bool is_settled = run.goal.modulus == NULL || counter->form.kind == BW_FORM_RESIDUE;
    if (status == BW_OK && (context->cross_check || !is_settled || rounds_together(&run, query)))
        status = open_cell_counter(&run);
    if (status == BW_OK)
        status = stream_cells(&run, query);
    return bwi_with_hints(status, (bwi_call){.counter = counter, .query = query, .is_table = true},
                          context);
}

typedef struct {
    bw_cell_fn take;
    void *data;
} cell_taker;

static bool give_cell(void *data, bw_point square, bool blocked, const bw_answer *answer)
{
    const cell_taker *taker = data;
    return taker->take(taker->data, square.at[0], square.at[1], blocked, answer);
}

bw_status bw_count_table(bw_cell_fn take, void *data, bw_counter *counter, const bw_query *query,
                         bw_context *context)
{
    if (counter->prepared.question->space != NULL)
        return BWI_FAIL(context, BW_INVALID, "past two dimensions, bw_count_points lists the ends");
    return bw_count_points(give_cell, &(cell_taker){take, data}, counter, query, context);
}
