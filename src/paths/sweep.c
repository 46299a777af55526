#include "paths/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/job.h"
#include "base/memory.h"
#include "paths/tuning.h"

/* ---- The squares of a region, row after row: a rectangle costs only in the rows it meets ---- */

typedef struct {
    const bw_rectangle *squares;
    int64_t first_row, last_row;
} scanned;

/* The rectangles before `active` meet the current row, and those from `waiting` on come later. */
typedef struct {
    const bwi_frame *frame;
    scanned *rectangles;
    size_t active, waiting, count;
} region_scanner;

static int compare_first_rows(const void *a, const void *b)
{
    const int64_t first = ((const scanned *)a)->first_row;
    const int64_t second = ((const scanned *)b)->first_row;
    return (first > second) - (first < second);
}

static bool is_open(bw_rectangle r)
{
    return r.x_min == INT64_MIN || r.x_max == INT64_MAX || r.y_min == INT64_MIN ||
           r.y_max == INT64_MAX;
}

static void scanner_init(region_scanner *scanner, const bwi_frame *frame, const bwi_region *region)
{
    *scanner = (region_scanner){frame, bwi_new(region->count, sizeof(scanned)), 0, 0, 0};
    const bwi_i128 at_origin = bwi_dot(frame->row_of, frame->origin);
    bool is_sorted = true;
    int64_t before = frame->first_row;
    for (const bw_rectangle *r = region->rectangles; r < region->rectangles + region->count; r++) {
        bwi_i128 first = frame->first_row;
        bwi_i128 last = frame->last_row;
        if (!is_open(*r)) {
            first = bwi_wide_max(first, bwi_least_on(frame->row_of, *r) - at_origin);
            last = bwi_wide_min(last, bwi_greatest_on(frame->row_of, *r) - at_origin);
        }
        if (first > last)
            continue;
        scanner->rectangles[scanner->count++] = (scanned){r, (int64_t)first, (int64_t)last};
        is_sorted = is_sorted && before <= first;
        before = (int64_t)first;
    }
    if (!is_sorted)
        qsort(scanner->rectangles, scanner->count, sizeof(scanned), compare_first_rows);
}

/* marks[0] is for the first of the columns. */
static void mark_interval(uint8_t *marks, uint8_t bit, bwi_interval part, bwi_interval columns)
{
    if (part.low > part.high)
        return;
    const size_t last = (size_t)(part.high - columns.low);
    for (size_t i = (size_t)(part.low - columns.low); i <= last; i++)
        marks[i] |= bit;
}

/* Sets `bit` in the marks of the region's squares. Rows must rise from call to call. */
static void scanner_mark(region_scanner *scanner, uint8_t *marks, uint8_t bit, int64_t row,
                         bwi_interval columns)
{
    scanned *rectangles = scanner->rectangles;
    while (scanner->waiting < scanner->count && rectangles[scanner->waiting].first_row <= row)
        rectangles[scanner->active++] = rectangles[scanner->waiting++];
    size_t kept = 0;
    for (size_t i = 0; i < scanner->active; i++) {
        mark_interval(marks, bit,
                      bwi_frame_crossing(scanner->frame, *rectangles[i].squares, row, columns),
                      columns);
        if (rectangles[i].last_row > row)
            rectangles[kept++] = rectangles[i];
    }
    scanner->active = kept;
}

/* ---- The arithmetic of one row ---- */

enum { MARK_BLOCKED = 1, MARK_START = 2 };

/* A link as it is read in one row: position j takes position j + shift of an earlier row. */
typedef struct {
    void *cells;
    int64_t shift;
    size_t width;
    bool is_plain; /* it adds, and is always legal */
} feed;

typedef struct {
    bwi_swept_row row;
    size_t capacity; /* in cells */
} stored_row;

typedef struct {
    const bwi_sweep *sweep;
    bwi_job job;
    double square_seconds;
    bwi_links links;
    feed *feeds;    /* one for each link */
    uint8_t *marks; /* one for each position */
    size_t mark_capacity;
    void *scratch; /* two cells: a sum, then 1 */
    region_scanner blocked, starts;
    stored_row *ring; /* the last depth + 1 rows */
    size_t ring_size;
} sweeper;

BWI_INLINE void *source_of(bwi_cells cells, const sweeper *s, const bwi_swept_row *row, size_t link,
                           size_t position)
{
    const feed *from = &s->feeds[link];
    int64_t source = (int64_t)position + from->shift;
    if (source < 0)
        source += s->sweep->frame.period;
    if ((uint64_t)source >= from->width)
        return NULL;
    if (!from->is_plain) {
        const bwi_vector landing =
            bwi_frame_square(&s->sweep->frame, row->index, row->first_column + (int64_t)position);
        if (!bwi_link_is_clear(&s->links, &s->links.links[link], s->sweep->instance, landing))
            return NULL;
    }
    return bwi_cell_at(cells, from->cells, (size_t)source * row->layers);
}

/* A cell that holds the sum of the links: `sum`, or the only source. NULL if there is none. A link
 * that subtracts has a source only if an earlier one that adds has. */
BWI_INLINE void *sum_links(bwi_cells cells, const sweeper *s, const bwi_swept_row *row,
                           size_t position, void *sum)
{
    void *total = NULL;
    for (size_t link = 0; link < s->links.count; link++) {
        void *source = source_of(cells, s, row, link, position);
        if (source == NULL)
            continue;
        if (total != NULL && s->links.links[link].subtracts)
            bwi_cell_sub(cells, sum, total, source);
        else if (total != NULL)
            bwi_cell_add(cells, sum, total, source);
        total = total == NULL ? source : sum;
    }
    return total;
}

/* A slide's running total is what it carries onward: this count, and what passes through. */
BWI_INLINE void carry_slides(bwi_cells cells, const sweeper *s, const bwi_swept_row *row,
                             size_t position, void *count)
{
    for (size_t link = 0; link < s->links.count; link++) {
        const size_t layer = s->links.links[link].layer;
        if (layer == 0)
            continue;
        const void *passing =
            s->marks[position] & MARK_BLOCKED ? NULL : source_of(cells, s, row, link, position);
        if (passing != NULL)
            bwi_cell_add(cells, bwi_cell_at(cells, count, layer), passing, count);
        else
            bwi_cell_set(cells, bwi_cell_at(cells, count, layer), count);
    }
}

BWI_INLINE void fill_square(bwi_cells cells, const sweeper *s, const bwi_swept_row *row,
                            size_t position)
{
    const uint8_t mark = s->marks[position];
    void *sum = s->scratch;
    void *count = bwi_cell_at(cells, row->cells, position * row->layers);
    void *total = mark & MARK_BLOCKED ? NULL : sum_links(cells, s, row, position, sum);
    const bool starts = mark == MARK_START || (mark & MARK_START && s->sweep->instance->free_start);
    if (total == NULL)
        bwi_cell_set_bit(cells, count, starts);
    else if (starts)
        bwi_cell_add(cells, count, total, bwi_cell_at(cells, s->scratch, 1));
    else if (total == sum)
        bwi_cell_move(cells, count, sum);
    else
        bwi_cell_set(cells, count, total);
    if (row->layers > 1)
        carry_slides(cells, s, row, position, count);
}

BWI_INLINE void *fed_cell(bwi_cells cells, feed from, size_t position)
{
    return bwi_cell_at(cells, from.cells, position + (size_t)from.shift);
}

/* Most squares have no mark, and are reached by each of two or more plain steps. Fills those from
 * `position` on, and returns the first that has a mark, or `end`. */
BWI_INLINE size_t fill_open_squares(bwi_cells cells, const sweeper *s, void *counts,
                                    size_t position, size_t end)
{
    const feed *feeds = s->feeds;
    const size_t last = s->links.count - 1;
    const feed first_feed = feeds[0];
    const feed last_feed = feeds[last];
    const uint8_t *marks = s->marks;
    uint64_t word = 0;
    void *sum = cells.kind == BWI_WORD_CELLS ? &word : s->scratch;
    for (; position < end && marks[position] == 0; position++) {
        void *count = bwi_cell_at(cells, counts, position);
        if (last == 1) {
            bwi_cell_add(cells, count, fed_cell(cells, first_feed, position),
                         fed_cell(cells, last_feed, position));
            continue;
        }
        bwi_cell_add(cells, sum, fed_cell(cells, first_feed, position),
                     fed_cell(cells, feeds[1], position));
        for (size_t link = 2; link < last; link++)
            bwi_cell_add(cells, sum, sum, fed_cell(cells, feeds[link], position));
        bwi_cell_add(cells, count, sum, fed_cell(cells, last_feed, position));
    }
    return position;
}

BWI_INLINE void fill_squares(bwi_cells cells, const sweeper *s, const bwi_swept_row *row,
                             size_t first, size_t end)
{
    int64_t inner_first = 0;
    int64_t inner_end = row->layers == 1 && s->links.count > 1 ? (int64_t)end : 0;
    for (const feed *from = s->feeds; from < s->feeds + s->links.count; from++) {
        inner_first = FLINT_MAX(inner_first, -from->shift);
        inner_end = FLINT_MIN(inner_end, (int64_t)from->width - from->shift);
    }
    for (size_t position = first; position < end; position++) {
        if (inner_first <= (int64_t)position && (int64_t)position < inner_end)
            position = fill_open_squares(cells, s, row->cells, position, (size_t)inner_end);
        if (position < end)
            fill_square(cells, s, row, position);
    }
}

/* Fills the positions from `first` up to `end`. Those before are filled. */
static void fill_piece(const sweeper *s, const bwi_swept_row *row, size_t first, size_t end)
{
    const bwi_cells cells = s->sweep->cells;
    if (cells.kind == BWI_WORD_CELLS)
        fill_squares((bwi_cells){.kind = BWI_WORD_CELLS, .word_modulus = cells.word_modulus}, s,
                     row, first, end);
    else
        fill_squares(cells, s, row, first, end);
}

static bw_status fill_row(sweeper *s, const bwi_swept_row *row)
{
    const bwi_frame *frame = &s->sweep->frame;
    const double rows = (double)(frame->last_row - frame->first_row + 1);
    const size_t piece = (size_t)(BWI_REPORT_SECONDS / s->square_seconds) + 1;
    for (size_t first = 0; first <= row->width; first += piece) {
        const size_t end = FLINT_MIN(row->width, first + piece);
        fill_piece(s, row, first, end);
        const double done =
            (double)(row->index - frame->first_row) + (double)end / (double)(row->width + 1);
        BWI_TRY(
            bwi_job_advance(&s->job, (double)(end - first + 1) * s->square_seconds, done / rows));
    }
    return BW_OK;
}

/* ---- Row after row ---- */

static stored_row *slot_of(const sweeper *s, size_t slot, int64_t rows_back)
{
    const size_t back = (size_t)rows_back;
    return &s->ring[slot >= back ? slot - back : slot + s->ring_size - back];
}

/* The oldest row can be overwritten as it is read, if no position reads one before itself. */
static bool can_overwrite(const sweeper *s, const stored_row *oldest, const bwi_swept_row *row)
{
    if (s->links.depth == 0 || s->sweep->frame.period != 0 ||
        oldest->capacity < row->width * row->layers)
        return false;
    for (size_t i = 0; i < s->links.count; i++) {
        const bwi_link *link = &s->links.links[i];
        if (link->rows == s->links.depth &&
            row->first_column - link->columns < oldest->row.first_column)
            return false;
    }
    return true;
}

static bw_status make_room(const sweeper *s, stored_row *stored)
{
    const bwi_sweep *sweep = s->sweep;
    const size_t width = stored->row.width;
    if (stored->capacity >= width * stored->row.layers)
        return BW_OK;
    if ((double)width > 2 * sweep->frame.widest) /* the plan's samples missed this row */
        BWI_TRY(bwi_admit(s->job.context,
                          (bwi_cost){0, (double)width * (double)stored->row.layers *
                                            bwi_cell_bytes(sweep->cells, sweep->bits)},
                          "a row of the table"));
    bwi_cells_free(sweep->cells, stored->row.cells, stored->capacity);
    stored->capacity =
        FLINT_MAX(width + width / 8, (size_t)sweep->frame.widest) * stored->row.layers;
    stored->row.cells = bwi_cells_new(sweep->cells, stored->capacity);
    return BW_OK;
}

static bw_status open_row(sweeper *s, size_t slot, int64_t index)
{
    const bwi_interval columns = bwi_frame_columns(&s->sweep->frame, index);
    stored_row *stored = &s->ring[slot];
    bwi_swept_row *row = &stored->row;
    const bool is_empty = columns.low > columns.high;
    *row = (bwi_swept_row){.index = index,
                           .first_column = is_empty ? 0 : (int64_t)columns.low,
                           .width = is_empty ? 0 : (size_t)(columns.high - columns.low + 1),
                           .layers = s->links.layers,
                           .cells = row->cells};
    if (is_empty)
        return BW_OK;
    stored_row *oldest = slot_of(s, slot, s->links.depth);
    const bool overwrites = can_overwrite(s, oldest, row);
    if (overwrites) {
        const stored_row spare = *stored;
        stored->capacity = oldest->capacity;
        row->cells = oldest->row.cells;
        oldest->capacity = spare.capacity;
        oldest->row.cells = spare.row.cells;
    }
    BWI_TRY(make_room(s, stored));
    for (size_t i = 0; i < s->links.count; i++) {
        const bwi_link *link = &s->links.links[i];
        const stored_row *from = slot_of(s, slot, link->rows);
        void *cells = overwrites && from == oldest ? row->cells : from->row.cells;
        s->feeds[i] =
            (feed){from->row.width == 0 ? NULL : bwi_cell_at(s->sweep->cells, cells, link->layer),
                   row->first_column - link->columns - from->row.first_column, from->row.width,
                   link->others == BWI_NO_LINK};
    }
    s->marks = bwi_reserve(s->marks, &s->mark_capacity, row->width, 1);
    memset(s->marks, 0, row->width);
    scanner_mark(&s->blocked, s->marks, MARK_BLOCKED, index, columns);
    scanner_mark(&s->starts, s->marks, MARK_START, index, columns);
    if (s->sweep->instance->below_diagonal)
        mark_interval(s->marks, MARK_BLOCKED,
                      bwi_frame_above_diagonal(&s->sweep->frame, index, columns), columns);
    return BW_OK;
}

static bw_status run_rows(sweeper *s, bwi_swept_row_fn take, void *data)
{
    const bwi_frame *frame = &s->sweep->frame;
    size_t slot = 0;
    for (int64_t index = frame->first_row; index <= frame->last_row; index++) {
        BWI_TRY(open_row(s, slot, index));
        BWI_TRY(fill_row(s, &s->ring[slot].row));
        BWI_TRY(take(data, &s->ring[slot].row));
        slot = slot + 1 == s->ring_size ? 0 : slot + 1;
    }
    return BW_OK;
}

bw_status bwi_sweep_run(const bwi_sweep *sweep, bwi_swept_row_fn take, void *data,
                        bw_context *context)
{
    const bwi_board_instance *instance = sweep->instance;
    const double rows = (double)(sweep->frame.last_row - sweep->frame.first_row) + 1;
    sweeper s = {.sweep = sweep,
                 .job = bwi_job_of(context, "table"),
                 .square_seconds = sweep->cost.seconds / (sweep->frame.squares + rows)};
    (void)bwi_links_init(&s.links, instance, &sweep->frame);
    scanner_init(&s.blocked, &sweep->frame, &instance->blocked);
    scanner_init(&s.starts, &sweep->frame, &instance->starts);
    s.ring_size = (size_t)s.links.depth + 1;
    s.ring = bwi_new(s.ring_size, sizeof *s.ring);
    s.feeds = bwi_new(s.links.count, sizeof *s.feeds);
    s.scratch = bwi_cells_new(sweep->cells, 2);
    bwi_cell_set_bit(sweep->cells, bwi_cell_at(sweep->cells, s.scratch, 1), true);
    const bw_status status = run_rows(&s, take, data);
    for (size_t slot = 0; slot < s.ring_size; slot++)
        bwi_cells_free(sweep->cells, s.ring[slot].row.cells, s.ring[slot].capacity);
    bwi_cells_free(sweep->cells, s.scratch, 2);
    bwi_free(s.blocked.rectangles);
    bwi_free(s.starts.rectangles);
    bwi_free(s.marks);
    bwi_free(s.feeds);
    bwi_free(s.ring);
    bwi_free(s.links.links);
    return status;
}

/* ---- The plan ---- */

/* An estimate: a rectangle is looked at in every row that it meets, but few meet many. */
static bwi_cost scanning_cost(const bwi_board_instance *instance, const bwi_frame *frame)
{
    const double count = (double)(instance->blocked.count + instance->starts.count);
    const bool comes_sorted = frame->row_of.x == 0 && frame->row_of.y == 1;
    return (bwi_cost){
        count * (BWI_SWEEP_RECTANGLE_SECONDS + (comes_sorted ? 0 : BWI_SWEEP_SORT_SECONDS)),
        count * sizeof(scanned) * (comes_sorted ? 1 : 2)};
}

/* A row takes the place of the oldest if it starts no further left and reads it only straight up.
 */
static double rows_held(const bwi_links *links, const bwi_board_instance *instance,
                        const bwi_frame *frame)
{
    bool overwrites = links->depth > 0 && frame->period == 0 && instance->starts.count <= 1;
    for (size_t i = 0; i < links->count; i++) {
        const bwi_link *link = &links->links[i];
        overwrites =
            overwrites && (link->rows == links->depth ? link->columns == 0 : link->columns >= 0);
    }
    return (double)links->depth + (overwrites ? 0 : 1);
}

void bwi_sweep_plan_rows(bwi_sweep *sweep, const bwi_board_instance *instance, bwi_cells cells,
                         double bits, bwi_vector row_of)
{
    sweep->instance = instance;
    sweep->cells = cells;
    sweep->bits = bits;
    sweep->cost = (bwi_cost){INFINITY, 0};
    const bwi_frame *frame = &sweep->frame;
    if (!bwi_frame_init(&sweep->frame, instance, row_of))
        return;
    bwi_links links;
    if (bwi_links_init(&links, instance, frame)) {
        const double sums = fmax(1, (double)(links.count + links.layers) - 2);
        const double square =
            sums * bwi_cell_seconds(cells, bits) +
            (links.layers > 1 ? (double)(links.count + links.layers) * BWI_SWEEP_LINK_SECONDS : 0) +
            links.guard_squares * BWI_SWEEP_RECTANGLE_SECONDS;
        const double rows = (double)(frame->last_row - frame->first_row) + 1;
        const double row_bytes = frame->widest * (double)links.layers * bwi_cell_bytes(cells, bits);
        sweep->cost = scanning_cost(instance, frame);
        sweep->cost.seconds +=
            BWI_SWEEP_SECONDS + rows * BWI_SWEEP_ROW_SECONDS + frame->squares * square;
        sweep->cost.bytes += rows_held(&links, instance, frame) * row_bytes +
                             ((double)links.depth + 1) * 2 * sizeof(bwi_swept_row) + frame->widest;
    }
    bwi_free(links.links);
}

/* Rows along an axis are tried in both senses. Slanted rows only lengthen the sweep, so they are
 * for moves that allow no other. */
void bwi_sweep_plan(bwi_sweep *sweep, const bwi_board_instance *instance, bwi_cells cells,
                    double bits, const bw_context *context)
{
    const bwi_cone *cone = instance->cone;
    bwi_sweep_plan_rows(sweep, instance, cells, bits, cone->rising[0]);
    for (size_t i = 1; i < cone->rising_count && sweep->cost.seconds > BWI_PATHS_QUICK_SECONDS;
         i++) {
        const bwi_vector row_of = cone->rising[i];
        const bool has_straight_rows = sweep->frame.row_of.x == 0 || sweep->frame.row_of.y == 0;
        if (row_of.x != 0 && row_of.y != 0 && isfinite(sweep->cost.seconds) && has_straight_rows)
            break;
        bwi_sweep other;
        bwi_sweep_plan_rows(&other, instance, cells, bits, row_of);
        if (bwi_is_better(other.cost, sweep->cost, context))
            *sweep = other;
    }
}
