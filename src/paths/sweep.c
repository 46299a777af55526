#include "paths/sweep.h"

#include <string.h>

#include "core/context.h"
#include "core/memory.h"
#include "paths/links.h"
#include "paths/scanner.h"
#include "paths/tuning.h"

enum { BLOCKED = 1, START = 2 };

typedef struct {
    bwi_swept_row row;
    size_t capacity; /* in cells */
} stored_row;

/* A link as it is read in one row: position j takes position j + shift of an earlier row. */
typedef struct {
    void *cells;
    int64_t shift;
    size_t width;
    bool is_plain; /* it adds, and is always legal */
} feed;

typedef struct {
    const bwi_sweep *sweep;
    bwi_links links;
    bwi_scanner blocked, starts;
    stored_row *ring; /* row r is at r modulo depth + 1 */
    size_t ring_size;
    feed *feeds;
    uint8_t *marks;
    size_t mark_capacity;
    void *scratch; /* a sum, then 1 */
    double square_seconds, unreported_seconds;
} sweeper;

BWI_CELL_INLINE void *source_of(bwi_cells cells, const sweeper *job, const bwi_swept_row *row,
                                size_t link, size_t position)
{
    const feed *from = &job->feeds[link];
    int64_t source = (int64_t)position + from->shift;
    if (source < 0)
        source += job->sweep->frame.period;
    if ((uint64_t)source >= from->width)
        return NULL;
    if (!from->is_plain) {
        const bwi_vector landing =
            bwi_frame_square(&job->sweep->frame, row->index, row->first_column + (int64_t)position);
        if (!bwi_link_is_clear(&job->links, &job->links.links[link], job->sweep->problem, landing))
            return NULL;
    }
    return bwi_cell_at(cells, from->cells, (size_t)source * row->layers);
}

/* A cell that holds the sum of the links: `sum`, or the only source. NULL if there is none. A link
 * that subtracts has a source only if an earlier one that adds has. */
BWI_CELL_INLINE void *sum_links(bwi_cells cells, const sweeper *job, const bwi_swept_row *row,
                                size_t position, void *sum)
{
    void *total = NULL;
    for (size_t link = 0; link < job->links.count; link++) {
        void *source = source_of(cells, job, row, link, position);
        if (source == NULL)
            continue;
        if (total == NULL)
            total = source;
        else if (job->feeds[link].is_plain || !job->links.links[link].subtracts)
            bwi_cell_add(cells, sum, total, source), total = sum;
        else
            bwi_cell_sub(cells, sum, total, source), total = sum;
    }
    return total;
}

/* A slide's running total is what it carries onward: this count, and what passes through. */
BWI_CELL_INLINE void carry_slides(bwi_cells cells, const sweeper *job, const bwi_swept_row *row,
                                  size_t position, void *count)
{
    for (size_t link = 0; link < job->links.count; link++) {
        const size_t layer = job->links.links[link].layer;
        if (layer == 0)
            continue;
        const void *passing =
            job->marks[position] & BLOCKED ? NULL : source_of(cells, job, row, link, position);
        if (passing != NULL)
            bwi_cell_add(cells, bwi_cell_at(cells, count, layer), passing, count);
        else
            bwi_cell_set(cells, bwi_cell_at(cells, count, layer), count);
    }
}

BWI_CELL_INLINE void fill_squares(bwi_cells cells, const sweeper *job, const bwi_swept_row *row,
                                  size_t first, size_t end)
{
    void *sum = job->scratch;
    for (size_t position = first; position < end; position++) {
        const uint8_t mark = job->marks[position];
        void *count = bwi_cell_at(cells, row->cells, position * row->layers);
        void *total = mark & BLOCKED ? NULL : sum_links(cells, job, row, position, sum);
        const bool starts = mark == START || (mark & START && job->sweep->problem->free_start);
        if (total == NULL)
            bwi_cell_set_bit(cells, count, starts);
        else if (starts)
            bwi_cell_add(cells, count, total, bwi_cell_at(cells, job->scratch, 1));
        else if (total == sum)
            bwi_cell_move(cells, count, sum);
        else
            bwi_cell_set(cells, count, total);
        if (row->layers > 1)
            carry_slides(cells, job, row, position, count);
    }
}

static void fill(const sweeper *job, const bwi_swept_row *row, size_t first, size_t end)
{
    const bwi_cells cells = job->sweep->cells;
    if (cells.kind == BWI_WORD_CELLS)
        fill_squares((bwi_cells){.kind = BWI_WORD_CELLS, .word_modulus = cells.word_modulus}, job,
                     row, first, end);
    else
        fill_squares(cells, job, row, first, end);
}

static stored_row *slot_of(const sweeper *job, size_t slot, int64_t rows_back)
{
    const size_t back = (size_t)rows_back;
    return &job->ring[slot >= back ? slot - back : slot + job->ring_size - back];
}

/* The oldest row can be overwritten as it is read, if no position reads one before itself. */
static bool can_overwrite(const sweeper *job, const stored_row *oldest, const bwi_swept_row *row)
{
    if (job->links.depth == 0 || job->sweep->frame.period != 0 ||
        oldest->capacity < row->width * row->layers)
        return false;
    for (size_t i = 0; i < job->links.count; i++) {
        const bwi_link *link = &job->links.links[i];
        if (link->rows == job->links.depth &&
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
                          "a row of the table", NULL));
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
                           .layers = job->links.layers,
                           .cells = row->cells};
    if (is_empty)
        return BW_OK;
    stored_row *oldest = slot_of(job, slot, job->links.depth);
    const bool overwrites = can_overwrite(job, oldest, row);
    if (overwrites) {
        const stored_row spare = *stored;
        stored->capacity = oldest->capacity;
        row->cells = oldest->row.cells;
        oldest->capacity = spare.capacity;
        oldest->row.cells = spare.row.cells;
    }
    BWI_TRY(make_room(job, stored, context));
    for (size_t i = 0; i < job->links.count; i++) {
        const bwi_link *link = &job->links.links[i];
        const stored_row *from = slot_of(job, slot, link->rows);
        void *cells = overwrites && from == oldest ? row->cells : from->row.cells;
        job->feeds[i] =
            (feed){from->row.width == 0 ? NULL : bwi_cell_at(job->sweep->cells, cells, link->layer),
                   row->first_column - link->columns - from->row.first_column, from->row.width,
                   link->others == BWI_NO_LINK};
    }
    job->marks = bwi_reserve(job->marks, &job->mark_capacity, row->width, 1);
    memset(job->marks, 0, row->width);
    bwi_scanner_mark(&job->blocked, job->marks, BLOCKED, index, columns);
    bwi_scanner_mark(&job->starts, job->marks, START, index, columns);
    if (job->sweep->problem->below_diagonal)
        bwi_mark_interval(job->marks, BLOCKED,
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
        fill(job, row, first, end);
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
    const bwi_problem *problem = sweep->problem;
    const double rows = (double)(sweep->frame.last_row - sweep->frame.first_row) + 1;
    sweeper job = {.sweep = sweep,
                   .square_seconds = sweep->cost.seconds / (sweep->frame.squares + rows)};
    (void)bwi_links_init(&job.links, problem, &sweep->frame);
    bwi_scanner_init(&job.blocked, &sweep->frame, &problem->blocked);
    bwi_scanner_init(&job.starts, &sweep->frame, &problem->question->starts);
    job.ring_size = (size_t)job.links.depth + 1;
    job.ring = bwi_new(job.ring_size, sizeof *job.ring);
    job.feeds = bwi_new(job.links.count, sizeof *job.feeds);
    job.scratch = bwi_cells_new(sweep->cells, 2);
    bwi_cell_set_bit(sweep->cells, bwi_cell_at(sweep->cells, job.scratch, 1), true);
    const bw_status status = run_rows(&job, take, data, context);
    for (size_t slot = 0; slot < job.ring_size; slot++)
        bwi_cells_free(sweep->cells, job.ring[slot].row.cells, job.ring[slot].capacity);
    bwi_cells_free(sweep->cells, job.scratch, 2);
    bwi_scanner_clear(&job.blocked);
    bwi_scanner_clear(&job.starts);
    bwi_free(job.marks);
    bwi_free(job.feeds);
    bwi_free(job.ring);
    bwi_free(job.links.links);
    return status;
}
