/* A cell that its streamed value does not settle, or that is cross-checked, is asked for alone: as
 * a query to the same question without its ends. */
#include "api/stream.h"
#include "base/context.h"

typedef struct {
    bwi_stream stream; /* first, so that a replay can find the rest */
    bw_counter *counter;
    const bw_query *query;
    bw_counter *cell_counter;
    bw_query cell_query;
    uint64_t cells_replayed;
    bw_cell_fn take;
    void *data;
} table;

static bw_status keep_cell(void *data, int64_t x, int64_t y, bool blocked, const mpz_t residue)
{
    (void)x, (void)y, (void)blocked;
    table *run = data;
    if (run->cells_replayed++ < run->stream.position)
        return BW_OK;
    return bwi_stream_keep_residue(&run->stream, residue);
}

static bw_status replay(bwi_stream *stream, const mpz_t prime, bw_context *context)
{
    table *run = (table *)stream;
    run->cells_replayed = 0;
    return run->counter->engine->table(keep_cell, run, run->counter->state, run->query, prime,
                                       context);
}

static bw_status take_cell(void *data, int64_t x, int64_t y, bool blocked, const mpz_t value)
{
    table *run = data;
    bw_context *context = run->stream.context;
    /* What is said of one cell's end is no note on the table. */
    const uint32_t notes = context->notes;
    bw_query_set_end(&run->cell_query, x, y);
    BWI_TRY(bwi_stream_take(&run->stream, value,
                            run->cell_counter != NULL ? run->cell_counter : run->counter,
                            &run->cell_query));
    context->notes = notes;
    if (!run->take(run->data, x, y, blocked, &run->stream.answer))
        return BWI_FAIL(context, BW_CANCELLED, "cancelled");
    return BW_OK;
}

static bw_status open_cell_counter(table *run, bw_context *context)
{
    const bw_counter *counter = run->counter;
    if (bwi_question_has(counter->question, BW_FIRST_ARRIVAL))
        return BWI_FAIL(context, BW_LIMIT,
                        "a table of first arrivals has no second route for --cross-check");
    bw_question *question = bw_question_copy(counter->question);
    bwi_region_clear(&question->ends);
    question->has_ends = false;
    question->end_rule = BW_END_ANY;
    /* The starts already hold the board. Its blocked squares are no starts, so none is freed. */
    if (bwi_question_has(question, BW_FROM_ANY))
        question->rules &= ~(uint32_t)(BW_FROM_ANY | BW_FREE_START);
    const int64_t n = run->query->end_x;
    const int64_t m = run->query->end_y;
    if (question->board_kind == BWI_BOARD_UNSET && n >= 0 && m >= 0)
        bw_question_set_board(question, n + (n < INT64_MAX), m + (m < INT64_MAX));
    const bw_status status = bw_counter_new(&run->cell_counter, counter->family, question,
                                            counter->form, counter->parameter, context);
    bw_question_free(question);
    return status;
}

static double cells_of(const bw_counter *counter, const bw_query *query)
{
    if (counter->family == BW_PATHS)
        return ((double)query->end_x + 1) * ((double)query->end_y + 1);
    return bwi_rectangle_area(counter->question->board);
}

static bool cells_are_settled(const table *run)
{
    return run->counter->form == BW_FORM_RESIDUE || mpz_sgn(run->stream.modulus) == 0;
}

bw_status bw_count_table(bw_cell_fn take, void *data, bw_counter *counter, const bw_query *query,
                         bw_context *context)
{
    BWI_TRY(bwi_counter_accept(counter, query, context));
    table run = {.counter = counter, .query = query, .take = take, .data = data};
    bwi_query_init(&run.cell_query);
    bwi_query_set(&run.cell_query, query);
    bwi_stream_init(&run.stream, counter, query, cells_of(counter, query), replay, context);
    if (counter->family == BW_PATHS)
        run.stream.method = BW_ALGORITHM_DP;
    /* First arrivals cannot be asked for cell by cell. */
    if (!cells_are_settled(&run) && bwi_question_has(counter->question, BW_FIRST_ARRIVAL))
        mpz_set_ui(run.stream.modulus, 0);
    bw_status status = BW_OK;
    if (context->cross_check || !cells_are_settled(&run))
        status = open_cell_counter(&run, context);
    if (status == BW_OK)
        status = counter->engine->table(take_cell, &run, counter->state, query,
                                        bwi_stream_modulus(&run.stream), context);
    bw_counter_free(run.cell_counter);
    bwi_stream_clear(&run.stream);
    bwi_query_clear(&run.cell_query);
    return status;
}
