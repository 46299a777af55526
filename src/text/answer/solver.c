#include "text/answer/solver.h"

void bwi_solver_share(bwi_solver *solver, const bwi_solver *owner, bw_context *context)
{
    *solver = (bwi_solver){.request = owner->request,
                           .context = context,
                           .counter = owner->counter,
                           .shares_counter = true,
                           .answer = bw_answer_new()};
    bwi_task_init(&solver->task);
}

bw_status bwi_solver_open(bwi_solver *solver, const bwi_request *request, bw_context *context)
{
    *solver = (bwi_solver){.request = request, .context = context, .answer = bw_answer_new()};
    bwi_task_init(&solver->task);
    return bw_counter_new(&solver->counter, request->family, request->question, request->form,
                          bwi_request_parameter(request), context);
}

void bwi_solver_close(bwi_solver *solver)
{
    if (!solver->shares_counter)
        bw_counter_free(solver->counter);
    bwi_task_clear(&solver->task);
    bw_answer_free(solver->answer);
}

bw_status bwi_solver_set(bwi_solver *solver, const bwi_row *row)
{
    solver->row = row;
    return bwi_task_set(&solver->task, row, &solver->request->fields, solver->context);
}

/* Results on their way from the library's callbacks. */
typedef struct {
    bwi_result_fn take;
    void *data;
    bwi_result result;
    bwi_value x, y;
    int64_t origin;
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

static bool take_square(void *data, int64_t x, int64_t y, bool blocked, const bw_answer *answer)
{
    stream *results = data;
    bwi_value_set_word(&results->x, x + results->origin);
    bwi_value_set_word(&results->y, y + results->origin);
    results->result.blocked = blocked;
    return take_term(results, 0, answer);
}

static bw_status solve_many(bwi_solver *solver, bwi_result result, bwi_result_fn take, void *data)
{
    const bwi_request *request = solver->request;
    const bwi_task *task = &solver->task;
    bw_context *context = solver->context;
    stream results = {take, data, result, .origin = request->fields.origin, .context = *context};
    bw_status status = BW_OK;
    if (task->is_range) {
        status = bw_count_range(take_term, &results, solver->counter, task->query, task->stride,
                                task->terms, context);
    } else {
        if (request->family == BW_WALKS)
            results.result.values[BWI_KNIGHT_K] = result.values[request->fields.count - 1];
        /* These are N and M of paths. Words hold no memory, so they need no clearing. */
        results.result.values[BWI_KNIGHT_X] = &results.x;
        results.result.values[BWI_KNIGHT_Y] = &results.y;
        status = bw_count_table(take_square, &results, solver->counter, task->query, context);
    }
    if (results.status == BW_OK)
        return status;
    bwi_set_message(context, "%s", results.context.message);
    context->hints = results.context.hints;
    return results.status;
}

static bw_status solve_shortest(bwi_solver *solver, bwi_result result, bwi_result_fn take,
                                void *data)
{
    BWI_SCOPED(bwi_value_clear) bwi_value moves;
    bwi_value_init(&moves);
    BWI_TRY(bw_count_shortest(moves.number, solver->answer, solver->counter, solver->task.query,
                              solver->context));
    bwi_value_set_mpz(&moves, moves.number);
    result.values[solver->request->fields.count - 1] = &moves;
    return take(data, &result, solver->context);
}

bw_status bwi_solve(bwi_solver *solver, bwi_result_fn take, void *data)
{
    bwi_result result = {.answer = solver->answer};
    for (size_t i = 0; i < BWI_MAX_FIELDS; i++)
        result.values[i] = &solver->row->values[i];
    if (solver->task.is_range || solver->request->given[BWI_OPTION_TABLE])
        return solve_many(solver, result, take, data);
    if (solver->request->shortest)
        return solve_shortest(solver, result, take, data);
    BWI_TRY(bw_count(solver->answer, solver->counter, solver->task.query, solver->context));
    return take(data, &result, solver->context);
}

static bw_status take_digits(void *digits, const bwi_result *result, bw_context *context)
{
    return bw_answer_write(result->answer, bwi_string_sink, digits, context);
}

bw_status bwi_solve_in_digits(bwi_string *digits, bwi_solver *solver, const bwi_row *row)
{
    bwi_string_reset(digits);
    BWI_TRY(bwi_solver_set(solver, row));
    return bwi_solve(solver, take_digits, digits);
}
