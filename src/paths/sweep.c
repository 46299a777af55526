#include "paths/sweep.h"

#include <string.h>

#include "base/context.h"
#include "base/memory.h"
#include "paths/scanner.h"
#include "paths/sweep_row.h"
#include "paths/tuning.h"

typedef struct {
    bwi_swept_row row;
    size_t capacity; /* in cells */
} stored_row;

typedef struct {
    const bwi_sweep *sweep;
    bwi_row_inputs inputs;
    size_t mark_capacity;
    bwi_scanner blocked, starts;
    stored_row *ring; /* the last depth + 1 rows */
    size_t ring_size;
    double square_seconds, unreported_seconds;
} sweeper;

static stored_row *slot_of(const sweeper *job, size_t slot, int64_t rows_back)
{
    const size_t back = (size_t)rows_back;
    return &job->ring[slot >= back ? slot - back : slot + job->ring_size - back];
}

/* The oldest row can be overwritten as it is read, if no position reads one before itself. */
static bool can_overwrite(const sweeper *job, const stored_row *oldest, const bwi_swept_row *row)
{
    if (job->inputs.links.depth == 0 || job->sweep->frame.period != 0 ||
        oldest->capacity < row->width * row->layers)
        return false;
    for (size_t i = 0; i < job->inputs.links.count; i++) {
        const bwi_link *link = &job->inputs.links.links[i];
        if (link->rows == job->inputs.links.depth &&
            row->first_column - link->columns < oldest->row.first_column)
            return false;
    }
    return true;
}

static bw_status make_room(const sweeper *job, stored_row *stored, bw_context *context)
{
    const bwi_sweep *sweep = job->sweep;
    const size_t width = stored->row.width;
    if (stored->capacity >= width * stored->row.layers)
        return BW_OK;
    if ((double)width > 2 * sweep->frame.widest) /* the plan's samples missed this row */
        BWI_TRY(bwi_admit(context,
                          (bwi_cost){0, (double)width * (double)stored->row.layers *
                                            bwi_cell_bytes(sweep->cells, sweep->bits)},
                          "a row of the table"));
    bwi_cells_free(sweep->cells, stored->row.cells, stored->capacity);
    stored->capacity =
        FLINT_MAX(width + width / 8, (size_t)sweep->frame.widest) * stored->row.layers;
    stored->row.cells = bwi_cells_new(sweep->cells, stored->capacity);
    return BW_OK;
}

static bw_status open_row(sweeper *job, size_t slot, int64_t index, bw_context *context)
{
    const bwi_interval columns = bwi_frame_columns(&job->sweep->frame, index);
    stored_row *stored = &job->ring[slot];
    bwi_swept_row *row = &stored->row;
    const bool is_empty = columns.first > columns.last;
    *row = (bwi_swept_row){.index = index,
                           .first_column = is_empty ? 0 : (int64_t)columns.first,
                           .width = is_empty ? 0 : (size_t)(columns.last - columns.first + 1),
                           .layers = job->inputs.links.layers,
                           .cells = row->cells};
    if (is_empty)
        return BW_OK;
    stored_row *oldest = slot_of(job, slot, job->inputs.links.depth);
    const bool overwrites = can_overwrite(job, oldest, row);
    if (overwrites) {
        const stored_row spare = *stored;
        stored->capacity = oldest->capacity;
        row->cells = oldest->row.cells;
        oldest->capacity = spare.capacity;
        oldest->row.cells = spare.row.cells;
    }
    BWI_TRY(make_room(job, stored, context));
    for (size_t i = 0; i < job->inputs.links.count; i++) {
        const bwi_link *link = &job->inputs.links.links[i];
        const stored_row *from = slot_of(job, slot, link->rows);
        void *cells = overwrites && from == oldest ? row->cells : from->row.cells;
        job->inputs.feeds[i] = (bwi_feed){
            from->row.width == 0 ? NULL : bwi_cell_at(job->sweep->cells, cells, link->layer),
            row->first_column - link->columns - from->row.first_column, from->row.width,
            link->others == BWI_NO_LINK};
    }
    job->inputs.marks = bwi_reserve(job->inputs.marks, &job->mark_capacity, row->width, 1);
    memset(job->inputs.marks, 0, row->width);
    bwi_scanner_mark(&job->blocked, job->inputs.marks, BWI_MARK_BLOCKED, index, columns);
    bwi_scanner_mark(&job->starts, job->inputs.marks, BWI_MARK_START, index, columns);
    if (job->sweep->instance->below_diagonal)
        bwi_mark_interval(job->inputs.marks, BWI_MARK_BLOCKED,
                          bwi_frame_above_diagonal(&job->sweep->frame, index, columns), columns);
    return BW_OK;
}

static bw_status fill_row(sweeper *job, const bwi_swept_row *row, bw_context *context)
{
    const bwi_frame *frame = &job->sweep->frame;
    const size_t piece = (size_t)(BWI_PATHS_REPORT_SECONDS / job->square_seconds) + 1;
    size_t first = 0;
    do {
        const size_t end = FLINT_MIN(row->width, first + piece);
        bwi_fill_row(&job->inputs, row, first, end);
        job->unreported_seconds +=
            (double)(end - first) * job->square_seconds + BWI_SWEEP_ROW_SECONDS;
        if (job->unreported_seconds >= BWI_PATHS_REPORT_SECONDS) {
            const double done =
                (double)(row->index - frame->first_row) + (double)end / (double)(row->width + 1);
            job->unreported_seconds = 0;
            BWI_TRY(bwi_progress(context, "table",
                                 done / (double)(frame->last_row - frame->first_row + 1)));
        }
        first = end;
    } while (first < row->width);
    return BW_OK;
}

static bw_status run_rows(sweeper *job, bwi_swept_row_fn take, void *data, bw_context *context)
{
    const bwi_frame *frame = &job->sweep->frame;
    size_t slot = 0;
    for (int64_t index = frame->first_row; index <= frame->last_row; index++) {
        BWI_TRY(open_row(job, slot, index, context));
        BWI_TRY(fill_row(job, &job->ring[slot].row, context));
        BWI_TRY(take(data, &job->ring[slot].row));
        slot = slot + 1 == job->ring_size ? 0 : slot + 1;
    }
    return BW_OK;
}

bw_status bwi_sweep_run(const bwi_sweep *sweep, bwi_swept_row_fn take, void *data,
                        bw_context *context)
{
    const bwi_board_instance *instance = sweep->instance;
    const double rows = (double)(sweep->frame.last_row - sweep->frame.first_row) + 1;
    sweeper job = {.sweep = sweep,
                   .inputs = {.sweep = sweep},
                   .square_seconds = sweep->cost.seconds / (sweep->frame.squares + rows)};
    (void)bwi_links_init(&job.inputs.links, instance, &sweep->frame);
    bwi_scanner_init(&job.blocked, &sweep->frame, &instance->blocked);
    bwi_scanner_init(&job.starts, &sweep->frame, &instance->starts);
    job.ring_size = (size_t)job.inputs.links.depth + 1;
    job.ring = bwi_new(job.ring_size, sizeof *job.ring);
    job.inputs.feeds = bwi_new(job.inputs.links.count, sizeof *job.inputs.feeds);
    job.inputs.scratch = bwi_cells_new(sweep->cells, 2);
    bwi_cell_set_bit(sweep->cells, bwi_cell_at(sweep->cells, job.inputs.scratch, 1), true);
    const bw_status status = run_rows(&job, take, data, context);
    for (size_t slot = 0; slot < job.ring_size; slot++)
        bwi_cells_free(sweep->cells, job.ring[slot].row.cells, job.ring[slot].capacity);
    bwi_cells_free(sweep->cells, job.inputs.scratch, 2);
    bwi_scanner_clear(&job.blocked);
    bwi_scanner_clear(&job.starts);
    bwi_free(job.inputs.marks);
    bwi_free(job.inputs.feeds);
    bwi_free(job.ring);
    bwi_free(job.inputs.links.links);
    return status;
}
