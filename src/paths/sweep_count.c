/* What is read off the rows of a sweep: the counts at ends along a line, the ways out, or a table
 * of every end. */
#include "paths/sweep.h"

#include "base/context.h"
#include "paths/size.h"
#include "paths/tuning.h"

typedef struct {
    const bwi_sweep *sweep;
    void *counts;
    bwi_vector first, stride;
    size_t terms;
} reading;

static void read_end(const reading *reader, const bwi_swept_row *row, size_t term)
{
    const bwi_sweep *sweep = reader->sweep;
    const bwi_vector end = {reader->first.x + (int64_t)term * reader->stride.x,
                            reader->first.y + (int64_t)term * reader->stride.y};
    const bwi_i128 position =
        bwi_frame_coordinate(&sweep->frame, sweep->frame.column_of, end) - row->first_column;
    if (position >= 0 && position < row->width)
        bwi_cell_set(sweep->cells, bwi_cell_at(sweep->cells, reader->counts, term),
                     bwi_swept_count(sweep, row, (size_t)position));
}

static bw_status read_ends(void *data, const bwi_swept_row *row)
{
    const reading *reader = data;
    const bwi_frame *frame = &reader->sweep->frame;
    const bwi_i128 past_first =
        row->index - bwi_frame_coordinate(frame, frame->row_of, reader->first);
    const bwi_i128 per_term = bwi_dot(frame->row_of, reader->stride);
    if (per_term == 0) {
        for (size_t term = 0; past_first == 0 && term < reader->terms; term++)
            read_end(reader, row, term);
    } else if (past_first % per_term == 0) {
        const bwi_i128 term = past_first / per_term;
        if (term >= 0 && term < reader->terms)
            read_end(reader, row, (size_t)term);
    }
    return BW_OK;
}

static void read_exits_between(const reading *reader, const bwi_swept_row *row, bwi_i128 first,
                               bwi_i128 last)
{
    const bwi_sweep *sweep = reader->sweep;
    const bw_question *question = sweep->instance->question;
    for (bwi_i128 column = first; column <= last; column++) {
        const bwi_vector square = bwi_frame_square(&sweep->frame, row->index, (int64_t)column);
        const void *count = bwi_swept_count(sweep, row, (size_t)(column - row->first_column));
        bwi_vector landing;
        for (size_t i = 0; i < question->move_count; i++)
            if (!bwi_instance_step(&landing, sweep->instance, square,
                                   bwi_move_vector(question->moves[i]), 1))
                bwi_cell_add(sweep->cells, reader->counts, reader->counts, count);
    }
}

/* No move leaves from the inner part of the board, so that is passed over. */
static bw_status read_exits(void *data, const bwi_swept_row *row)
{
    const reading *reader = data;
    const bw_rectangle ends = reader->sweep->instance->end_box;
    const bw_rectangle span = reader->sweep->instance->cone->span;
    const bw_rectangle inner = {(int64_t)bwi_wide_min((bwi_i128)ends.x_min - span.x_min, INT64_MAX),
                                ends.x_max - span.x_max, ends.y_min - span.y_min,
                                ends.y_max - span.y_max};
    const bwi_interval columns = {row->first_column, row->first_column + (bwi_i128)row->width - 1};
    const bwi_interval safe = bwi_frame_crossing(&reader->sweep->frame, inner, row->index, columns);
    if (safe.low > safe.high) {
        read_exits_between(reader, row, columns.low, columns.high);
    } else {
        read_exits_between(reader, row, columns.low, safe.low - 1);
        read_exits_between(reader, row, safe.high + 1, columns.high);
    }
    return BW_OK;
}

bw_status bwi_sweep_count(void *counts, const bwi_sweep *sweep, bwi_vector first, bwi_vector stride,
                          size_t terms, bw_context *context)
{
    reading reader = {sweep, counts, first, stride, terms};
    return bwi_sweep_run(sweep, sweep->instance->leaves ? read_exits : read_ends, &reader, context);
}

/* Where the moves let the sweep go by rising y, each row is passed on as it is made. Otherwise the
 * whole table is held until the sweep ends. */
typedef struct {
    bwi_sweep sweep;
    bool streams;
    size_t width;
    void *held; /* the rows from next_y on: one, or all */
    int64_t next_y;
    mpz_t count;
    bwi_cell_fn take;
    void *data;
} listing;

static bw_status pass_on_rows(listing *reader, int64_t last_y)
{
    const bwi_board_instance *instance = reader->sweep.instance;
    const bwi_cells cells = reader->sweep.cells;
    for (size_t row = 0; reader->next_y <= last_y; reader->next_y++, row += !reader->streams)
        for (size_t i = 0; i < reader->width; i++) {
            const int64_t x = instance->end_box.x_min + (int64_t)i;
            const bool blocked = bwi_instance_blocks(instance, (bwi_vector){x, reader->next_y});
            void *cell = bwi_cell_at(cells, reader->held, row * reader->width + i);
            if (blocked)
                mpz_set_ui(reader->count, 0);
            else
                bwi_cell_get_mpz(cells, reader->count, cell);
            bwi_cell_set_bit(cells, cell, false);
            BWI_TRY(reader->take(reader->data, x, reader->next_y, blocked, reader->count));
        }
    return BW_OK;
}

static bw_status keep_row(void *data, const bwi_swept_row *row)
{
    listing *reader = data;
    const bwi_frame *frame = &reader->sweep.frame;
    const bw_rectangle listed = reader->sweep.instance->end_box;
    if (reader->streams)
        BWI_TRY(pass_on_rows(reader, FLINT_MIN(frame->origin.y + row->index - 1, listed.y_max)));
    const bwi_interval columns = {row->first_column, row->first_column + (bwi_i128)row->width - 1};
    const bwi_interval inside = bwi_frame_crossing(frame, listed, row->index, columns);
    for (bwi_i128 column = inside.low; column <= inside.high; column++) {
        const bwi_vector square = bwi_frame_square(frame, row->index, (int64_t)column);
        const size_t index =
            (size_t)(square.y - reader->next_y) * reader->width + (size_t)(square.x - listed.x_min);
        bwi_cell_set(reader->sweep.cells, bwi_cell_at(reader->sweep.cells, reader->held, index),
                     bwi_swept_count(&reader->sweep, row, (size_t)(column - columns.low)));
    }
    return BW_OK;
}

static bool goes_by_rising_y(const bwi_board_instance *instance)
{
    return instance->cone->rising[0].x == 0 && instance->cone->rising[0].y == 1;
}

static double held_squares(const bwi_board_instance *instance)
{
    const bw_rectangle listed = instance->end_box;
    return goes_by_rising_y(instance) ? (double)(listed.x_max - listed.x_min) + 1
                                      : bwi_rectangle_area(listed);
}

bwi_cost bwi_listing_plan(bwi_sweep *sweep, const bwi_board_instance *instance, mpz_srcptr modulus,
                          const bw_context *context)
{
    sweep->instance = instance;
    if (bwi_rectangle_is_empty(instance->end_box))
        return (bwi_cost){0, 0};
    const bwi_cells cells = bwi_cells_modulo(modulus);
    const double bits = cells.kind == BWI_WORD_CELLS ? 0 : bwi_paths_bits(instance);
    if (goes_by_rising_y(instance))
        bwi_sweep_plan_rows(sweep, instance, cells, bits, instance->cone->rising[0]);
    else
        bwi_sweep_plan(sweep, instance, cells, bits, context);
    return bwi_cost_sum(
        sweep->cost, (bwi_cost){bwi_rectangle_area(instance->end_box) * BWI_SWEEP_RECTANGLE_SECONDS,
                                held_squares(instance) * bwi_cell_bytes(cells, bits)});
}

bw_status bwi_paths_list(bwi_cell_fn take, void *data, const bwi_sweep *sweep, bw_context *context)
{
    const bw_rectangle listed = sweep->instance->end_box;
    if (bwi_rectangle_is_empty(listed))
        return BW_OK;
    const size_t held = (size_t)held_squares(sweep->instance);
    listing reader = {.sweep = *sweep,
                      .streams = goes_by_rising_y(sweep->instance),
                      .width = (size_t)(listed.x_max - listed.x_min) + 1,
                      .held = bwi_cells_new(sweep->cells, held),
                      .next_y = listed.y_min,
                      .take = take,
                      .data = data};
    mpz_init(reader.count);
    bw_status status = bwi_sweep_run(sweep, keep_row, &reader, context);
    if (status == BW_OK)
        status = pass_on_rows(&reader, listed.y_max);
    mpz_clear(reader.count);
    bwi_cells_free(sweep->cells, reader.held, held);
    return status;
}
