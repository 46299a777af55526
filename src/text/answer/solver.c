#include "text/answer/solver.h"

void bwi_solver_init(bwi_solver *solver, const bwi_request *request, bw_counter *counter,
                     bw_context *context)
{
    *solver = (bwi_solver){.request = request, .context = context, .counter = counter};
    *solver->query = bwi_query_copy(NULL);
    *solver->stride = bwi_query_copy(NULL);
    *solver->answer = bwi_answer_zero();
}

bw_status bwi_solver_open(bwi_solver *solver, const bwi_request *request, bw_context *context)
{
    bwi_solver_init(solver, request, NULL, context);
    solver->owns_counter = true;
    if (request->given[BWI_OPTION_TABLE] && request->fields.count == 0 &&
        !bwi_request_is_bounded(request) && !bwi_request_has_graph(request))
        return BWI_FAIL(
            context, BW_INVALID,
            "--table shows every end: give N and M in place of --to, or a finite board");
    const bw_status status = bw_counter_new(&solver->counter, request->family, request->question,
                                            request->form, request->parameter, context);
    if (status != BW_OK && context->cycle_vertex != NULL && !request->input.is_unseen)
        bwi_extend_message(context, "; it passes '%s'", bwi_show_word(context->cycle_vertex).text);
    return status;
}

void bwi_solver_close(bwi_solver *solver)
{
    if (solver->owns_counter)
        bw_counter_free(solver->counter);
    bwi_query_clear(solver->query);
    bwi_query_clear(solver->stride);
    bwi_answer_clear(solver->answer);
}

/* The library counts a given sequence's terms from 0. */
static void set_length(bwi_solver *solver, const bwi_value *k)
{
    const int64_t first = solver->request->fields.least_k - solver->request->hidden_terms;
    if (k->kind == BWI_VALUE_WORD) {
        const mp_limb_t limb = (mp_limb_t)k->word - (mp_limb_t)first;
        mpz_t view;
        bw_query_set_length(solver->query, mpz_roinit_n(view, &limb, 1));
        return;
    }
    BWI_TEMPORARY(mpz, number);
    mpz_set_si(number, first);
    mpz_sub(number, k->number, number);
    if (k->kind == BWI_VALUE_POWER)
        bw_query_set_length_power(solver->query, k->base, k->exponent, number);
    else
        bw_query_set_length(solver->query, number);
    if (k->kind == BWI_VALUE_RANGE)
        bw_query_set_length(solver->stride, k->step);
}

/* The last term has been checked, so the step fits wherever it is taken at all. */
static bw_point stride_of(const bwi_value *values, size_t axes)
{
    bw_point stride = {0};
    for (size_t axis = 0; axis < axes; axis++)
        if (values[axis].kind == BWI_VALUE_RANGE && values[axis].terms > 1)
            stride.at[axis] = mpz_get_si(values[axis].step);
    return stride;
}

bw_status bwi_solver_set(bwi_solver *solver, const bwi_row *row)
{
    const bwi_fields *fields = &solver->request->fields;
    const bwi_value *values = row->values;
    BWI_TRY(bwi_row_check(row, fields, solver->context));
    solver->row = row;
    solver->is_range = false;
    solver->terms = 1;
    for (size_t i = 0; i < fields->count; i++)
        if (values[i].kind == BWI_VALUE_RANGE) {
            solver->is_range = true;
            solver->terms = values[i].terms;
        }
    const size_t axes = bwi_count_axes(fields);
    bw_point end = {0};
    for (size_t axis = 0; axis < axes; axis++)
        end.at[axis] = bwi_coordinate(&values[axis], fields->origin);
    if (axes > 0)
        bw_query_set_end_point(solver->query, end);
    if (fields->problem == BWI_COMMAND_PAWN)
        bw_query_set_horse(solver->query, bwi_coordinate(&values[BWI_PAWN_HORSE_X], fields->origin),
                           bwi_coordinate(&values[BWI_PAWN_HORSE_Y], fields->origin));
    if (solver->request->family == BW_WALKS)
        set_length(solver, &values[fields->count - 1]);
    else if (solver->is_range)
        bw_query_set_end_point(solver->stride, stride_of(values, axes));
    return BW_OK;
}

/* Results on their way from the library's callbacks. */
typedef struct {
    bwi_result_fn take;
    void *data;
    bwi_result result;
    bwi_value square[BW_MAX_DIMENSION];
    size_t dimension;
    int64_t origin;
    const bw_graph *graph;
    bw_status status;   /* of `take` */
    bw_context context; /* for `take`, whose message the cancelled count would overwrite */
} stream;

static bool take_term(void *data, uint64_t position, const bw_answer *answer)
{
    stream *results = data;
    results->result.position = position;
    results->result.answer = answer;
    results->status = results->take(results->data, &results->result, &results->context);
    return results->status == BW_OK;
}

static bool take_square(void *data, bw_point square, bool blocked, const bw_answer *answer)
{
    stream *results = data;
    for (size_t axis = 0; axis < results->dimension; axis++)
        bwi_value_set_word(&results->square[axis], square.at[axis] + results->origin);
    if (results->graph != NULL)
        results->result.vertex = bw_graph_name(results->graph, (uint32_t)square.at[0]);
    results->result.blocked = blocked;
    return take_term(results, 0, answer);
}

static bw_status solve_many(bwi_solver *solver, bwi_result result, bwi_result_fn take, void *data)
{
    const bwi_request *request = solver->request;
    bw_context *context = solver->context;
    stream results = {take,
                      data,
                      result,
                      .dimension = request->fields.dimension,
                      .origin = request->fields.origin,
                      .graph = request->question->graph,
                      .context = *context};
    bw_status status = BW_OK;
    if (solver->is_range) {
        status = bw_count_range(take_term, &results, solver->counter, solver->query, solver->stride,
                                solver->terms, context);
    } else {
        if (results.graph == NULL && request->family == BW_WALKS)
            results.result.values[results.dimension] = result.values[request->fields.count - 1];
        /* These are the numbers of paths. Words hold no memory, so they need no clearing. */
        for (size_t axis = 0; results.graph == NULL && axis < results.dimension; axis++)
            results.result.values[axis] = &results.square[axis];
        status = bw_count_points(take_square, &results, solver->counter, solver->query, context);
    }
    if (results.status == BW_OK)
        return status;
    bwi_set_message(context, "%s", results.context.message);
    context->hints = results.context.hints;
    context->hinted_moves = results.context.hinted_moves;
    return results.status;
}

static bw_status solve_shortest(bwi_solver *solver, bwi_result result, bwi_result_fn take,
                                void *data)
{
    BWI_LOCAL(bwi_value, moves);
    BWI_TRY(bw_count_shortest(moves.number, solver->answer, solver->counter, solver->query,
                              solver->context));
    bwi_value_set_mpz(&moves, moves.number);
    result.values[solver->request->fields.count - 1] = &moves;
    return take(data, &result, solver->context);
}

bw_status bwi_solve(bwi_solver *solver, bwi_result_fn take, void *data)
{
    bwi_result result = {.answer = solver->answer};
    for (size_t i = 0; i < solver->request->fields.count; i++)
        result.values[i] = &solver->row->values[i];
    const bool is_table = solver->request->given[BWI_OPTION_TABLE];
    if (solver->is_range && is_table)
        return BWI_FAIL(solver->context, BW_INVALID, "--table shows one query, not a range");
    if (solver->is_range || is_table)
        return solve_many(solver, result, take, data);
    if (solver->request->shortest)
        return solve_shortest(solver, result, take, data);
    BWI_TRY(bw_count(solver->answer, solver->counter, solver->query, solver->context));
    return take(data, &result, solver->context);
}

bw_status bwi_count_variant(bw_answer *answer, const bwi_request *request,
                            const bw_question *question, const bw_query *query, bw_form form,
                            const mpz_t parameter, bw_context *context)
{
    bw_counter *counter = NULL;
    BWI_TRY(bw_counter_new(&counter, request->family, question, form, parameter, context));
    BWI_TEMPORARY(mpz, moves);
    const bw_status status = request->shortest
                                 ? bw_count_shortest(moves, answer, counter, query, context)
                                 : bw_count(answer, counter, query, context);
    bw_counter_free(counter);
    return status;
}
