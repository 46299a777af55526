/* What is read off the rows of a sweep: the counts at ends along a line, or the ways out. */
#include "paths/sweep.h"

typedef struct {
    const bwi_sweep *sweep;
    void *counts;
    bwi_vector first, stride;
    size_t terms;
} reading;

static void read_end(const reading *job, const bwi_swept_row *row, size_t term)
{
    const bwi_sweep *sweep = job->sweep;
    const bwi_vector end = {job->first.x + (int64_t)term * job->stride.x,
                            job->first.y + (int64_t)term * job->stride.y};
    const bwi_i128 position =
        bwi_frame_coordinate(&sweep->frame, sweep->frame.column_of, end) - row->first_column;
    if (position >= 0 && position < row->width)
        bwi_cell_set(sweep->cells, bwi_cell_at(sweep->cells, job->counts, term),
                     bwi_swept_count(sweep, row, (size_t)position));
}

static bw_status read_ends(void *data, const bwi_swept_row *row)
{
    const reading *job = data;
    const bwi_frame *frame = &job->sweep->frame;
    const bwi_i128 past_first = row->index - bwi_frame_coordinate(frame, frame->row_of, job->first);
    const bwi_i128 per_term = bwi_dot(frame->row_of, job->stride);
    if (per_term == 0) {
        for (size_t term = 0; past_first == 0 && term < job->terms; term++)
            read_end(job, row, term);
    } else if (past_first % per_term == 0) {
        const bwi_i128 term = past_first / per_term;
        if (term >= 0 && term < job->terms)
            read_end(job, row, (size_t)term);
    }
    return BW_OK;
}

static void read_exits_between(const reading *job, const bwi_swept_row *row, bwi_i128 first,
                               bwi_i128 last)
{
    const bwi_sweep *sweep = job->sweep;
    const bw_question *question = sweep->instance->question;
    for (bwi_i128 column = first; column <= last; column++) {
        const bwi_vector square = bwi_frame_square(&sweep->frame, row->index, (int64_t)column);
        const void *count = bwi_swept_count(sweep, row, (size_t)(column - row->first_column));
        bwi_vector landing;
        for (size_t i = 0; i < question->move_count; i++)
            if (!bwi_instance_step(&landing, sweep->instance, square,
                                   bwi_move_vector(question->moves[i]), 1))
                bwi_cell_add(sweep->cells, job->counts, job->counts, count);
    }
}

/* No move leaves from the inner part of the board, so that is passed over. */
static bw_status read_exits(void *data, const bwi_swept_row *row)
{
    const reading *job = data;
    const bw_rectangle ends = job->sweep->instance->end_box;
    const bw_rectangle span = job->sweep->instance->cone->span;
    const bw_rectangle inner = {(int64_t)bwi_wide_min((bwi_i128)ends.x_min - span.x_min, INT64_MAX),
                                ends.x_max - span.x_max, ends.y_min - span.y_min,
                                ends.y_max - span.y_max};
    const bwi_interval columns = {row->first_column, row->first_column + (bwi_i128)row->width - 1};
    const bwi_interval safe = bwi_frame_crossing(&job->sweep->frame, inner, row->index, columns);
    if (safe.first > safe.last) {
        read_exits_between(job, row, columns.first, columns.last);
    } else {
        read_exits_between(job, row, columns.first, safe.first - 1);
        read_exits_between(job, row, safe.last + 1, columns.last);
    }
    return BW_OK;
}

bw_status bwi_sweep_count(void *counts, const bwi_sweep *sweep, bwi_vector first, bwi_vector stride,
                          size_t terms, bw_context *context)
{
    reading job = {sweep, counts, first, stride, terms};
    return bwi_sweep_run(sweep, sweep->instance->leaves ? read_exits : read_ends, &job, context);
}
