#include "base/job.h"
#include "paths/feeds.h"
#include "paths/tables.h"
#include "paths/tuning.h"

/* ---- The squares of a region, row after row: a rectangle costs only in the rows it meets ---- */

typedef struct {
    const bw_rectangle *squares;
    int64_t first_row, last_row;
} scanned;

/* The rectangles before `active` meet the current row, and those from `waiting` on come later. */
typedef struct {
    scanned *rectangles;
    size_t active, waiting, count;
} region_scanner;

static int compare_first_rows(const void *a, const void *b)
{
    return BWI_COMPARE(((const scanned *)a)->first_row, ((const scanned *)b)->first_row);
}

/* As the rectangles of a tidy region are sorted. */
static bool is_by_rising_y(bwi_vector row_of)
{
    return row_of.x == 0 && row_of.y == 1;
}

static region_scanner scanner_of(const bwi_frame *frame, const bwi_region *region)
{
    region_scanner made = {.rectangles = bwi_new(region->count, sizeof(scanned))};
    const bwi_i128 at_origin = bwi_dot(frame->row_of, frame->origin);
    for (const bw_rectangle *r = region->rectangles; r < region->rectangles + region->count; r++) {
        const bwi_i128 first =
            bwi_wide_max(frame->first_row, bwi_least_on(frame->row_of, *r) - at_origin);
        const bwi_i128 last =
            bwi_wide_min(frame->last_row, bwi_greatest_on(frame->row_of, *r) - at_origin);
        if (first <= last)
            made.rectangles[made.count++] = (scanned){r, (int64_t)first, (int64_t)last};
    }
    if (!is_by_rising_y(frame->row_of))
        qsort(made.rectangles, made.count, sizeof(scanned), compare_first_rows);
    return made;
}

/* marks[0] is for the first of the columns. Blocked squares are marked before any others. */
static void mark_interval(uint8_t *marks, uint8_t bit, bwi_interval part, bwi_interval columns)
{
    if (part.low > part.high)
        return;
    const size_t length = (size_t)(part.high - part.low) + 1;
    marks += (size_t)(part.low - columns.low);
    if (bit == BWI_MARK_BLOCKED)
        memset(marks, bit, length);
    for (size_t i = 0; i < length && bit != BWI_MARK_BLOCKED; i++)
        marks[i] |= bit;
}

/* Sets `bit` in the marks of the region's squares. Rows must rise from call to call. */
static void scanner_mark(region_scanner *scanner, const bwi_frame *frame, uint8_t *marks,
                         uint8_t bit, int64_t row, bwi_interval columns)
{
    scanned *rectangles = scanner->rectangles;
    while (scanner->waiting < scanner->count && rectangles[scanner->waiting].first_row <= row)
        rectangles[scanner->active++] = rectangles[scanner->waiting++];
    size_t kept = 0;
    for (size_t i = 0; i < scanner->active; i++) {
        mark_interval(marks, bit, bwi_frame_crossing(frame, *rectangles[i].squares, row, columns),
                      columns);
        if (rectangles[i].last_row > row)
            rectangles[kept++] = rectangles[i];
    }
    scanner->active = kept;
}

/* ---- The arithmetic of one row ---- */

/* It may be empty. A blocked start that is free to leave counts 1 in it. */
typedef struct {
    int64_t index, first_column;
    size_t width;
    bwi_cell_array cells; /* the counts, and then as many for each slide's running totals */
} swept_row;

typedef struct {
    const bwi_sweep *sweep;
    bwi_job job;
    bwi_links links;
    bwi_feed *feeds; /* one for each link */
    uint8_t *marks;  /* one for each position */
    size_t mark_capacity;
    bwi_cell_array scratch; /* a sum, then 1, then the sum of the latest row's shares so far */
    /* With weights or running sums, rows hold shares, and only the latest has its counts. */
    bwi_weighing *weighing;
    bwi_cell_array counts;
    bwi_ring *words; /* if rows are made as arrays of words, and not by plain steps */
    region_scanner blocked, starts, ends;
    swept_row *ring; /* the last depth + 1 rows */
    swept_row *row;  /* the latest */
    /* Threads sum the links from `near_links` on for a block of rows, before any of those is made.
     */
    size_t near_links;
    swept_row *block; /* NULL if there are no such links */
} sweeper;

static swept_row *row_before(const sweeper *s, int64_t rows)
{
    return s->row - s->ring >= rows ? s->row - rows : s->row + (s->links.depth + 1 - rows);
}

BWI_INLINE void *cell_at(bwi_cells cells, const sweeper *s, size_t position)
{
    return bwi_cell_at(cells, s->row->cells.items, position);
}

static void *count_at(bwi_cells cells, const sweeper *s, size_t position)
{
    const bool are_apart = s->weighing != NULL && (s->words == NULL || s->sweep->frame.is_summed);
    return are_apart ? bwi_cell_at(cells, s->counts.items, position) : cell_at(cells, s, position);
}

static bwi_vector square_at(const sweeper *s, size_t position)
{
    return bwi_frame_square(&s->sweep->frame, s->row->index,
                            s->row->first_column + (int64_t)position);
}

BWI_INLINE void *source_of(bwi_cells cells, const sweeper *s, size_t link, size_t position)
{
    const bwi_feed *from = &s->feeds[link];
    int64_t source = (int64_t)position + from->shift;
    if (source < 0)
        source += s->sweep->frame.period;
    if ((uint64_t)source >= from->width) {
        if (!from->is_summed || source < 0)
            return NULL;
        source = (int64_t)from->width - 1;
    }
    if (!from->is_plain && !bwi_link_is_clear(&s->links, &s->links.links[link], s->sweep->instance,
                                              square_at(s, position)))
        return NULL;
    return bwi_cell_at(cells, from->cells, (size_t)source);
}

/* A cell that holds the sum of some links, and of those that a block has put in `sum`: that, or the
 * only source. NULL if there is none. A link that subtracts has a source only if an earlier one
 * that adds has. */
BWI_INLINE void *sum_links(bwi_cells cells, const sweeper *s, size_t position, void *sum,
                           size_t first, size_t end)
{
    void *total = s->block != NULL ? sum : NULL;
    for (size_t link = first; link < end; link++) {
        void *source = source_of(cells, s, link, position);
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
BWI_INLINE void carry_slides(bwi_cells cells, const sweeper *s, size_t position, void *count)
{
    for (size_t link = 0; link < s->links.count; link++) {
        const size_t layer = s->links.links[link].layer;
        if (layer == 0)
            continue;
        const void *passing =
            s->marks[position] & BWI_MARK_BLOCKED ? NULL : source_of(cells, s, link, position);
        void *total = bwi_cell_at(cells, count, layer * s->row->width);
        if (passing != NULL)
            bwi_cell_add(cells, total, passing, count);
        else
            bwi_cell_set(cells, total, count);
    }
}

BWI_INLINE bool is_start(const sweeper *s, uint8_t mark)
{
    return mark == BWI_MARK_START || (mark & BWI_MARK_START && s->sweep->instance->free_start);
}

BWI_INLINE void fill_square(bwi_cells cells, const sweeper *s, size_t position)
{
    const uint8_t mark = s->marks[position];
    void *count = cell_at(cells, s, position);
    void *sum = s->block != NULL ? count : s->scratch.items;
    void *total =
        mark & BWI_MARK_BLOCKED ? NULL : sum_links(cells, s, position, sum, 0, s->near_links);
    const bool starts = is_start(s, mark);
    if (total == NULL)
        bwi_cell_set_word(cells, count, starts);
    else if (starts)
        bwi_cell_add(cells, count, total, bwi_cell_at(cells, s->scratch.items, 1));
    else if (total == sum && cells.kind == BWI_INTEGER_CELLS)
        mpz_swap(count, sum);
    else
        bwi_cell_set(cells, count, total);
    if (s->links.layers > 1)
        carry_slides(cells, s, position, count);
}

/* Neighbouring links of one weight share a product. */
BWI_INLINE void add_weighted_links(bwi_cells cells, const sweeper *s, size_t position, void *count)
{
    const bwi_link *links = s->links.links;
    for (size_t first = 0, end = 0; first < s->links.count; first = end) {
        const uint32_t weight = links[first].weight;
        while (end < s->links.count && links[end].weight == weight)
            end++;
        const void *total = sum_links(cells, s, position, s->scratch.items, first, end);
        if (total != NULL && weight == BWI_WEIGHT_ONE && fmpz_is_one(s->weighing->denominator))
            bwi_cell_add(cells, count, count, total);
        else if (total != NULL)
            bwi_cell_addmul(cells, count, total,
                            bwi_cell_at(cells, s->weighing->weights.items, weight));
    }
}

BWI_INLINE void set_share(bwi_cells cells, const bwi_weighing *weighing, void *share,
                          const void *count)
{
    if (fmpz_is_one(weighing->divisor)) {
        bwi_cell_set(cells, share, count);
    } else if (bwi_cells_are_exact(cells)) {
        mpz_divexact(share, count, weighing->factor.items);
    } else {
        bwi_cell_set_word(cells, share, 0);
        bwi_cell_addmul(cells, share, count, weighing->factor.items);
    }
}

BWI_INLINE void fill_weighted_squares(bwi_cells cells, const sweeper *s, size_t first, size_t end)
{
    const bool is_legal_only = bwi_question_draws_legal(s->sweep->instance->question);
    const swept_row *above = s->links.depth > 0 ? row_before(s, 1) : NULL;
    void *along_row = bwi_cell_at(cells, s->scratch.items, 2);
    if (first == 0)
        bwi_cell_set_word(cells, along_row, 0);
    for (size_t position = first; position < end; position++) {
        const uint8_t mark = s->marks[position];
        void *count = bwi_cell_at(cells, s->counts.items, position);
        void *share = cell_at(cells, s, position);
        bwi_cell_set_word(cells, count, 0);
        if (!(mark & BWI_MARK_BLOCKED))
            add_weighted_links(cells, s, position, count);
        if (is_start(s, mark))
            bwi_cell_add(cells, count, count, s->weighing->start.items);
        if (is_legal_only && (!(mark & BWI_MARK_BLOCKED) || is_start(s, mark)))
            bwi_weighing_move_to(s->weighing, square_at(s, position));
        set_share(cells, s->weighing, share, count);
        if (s->links.layers > 1)
            carry_slides(cells, s, position, share);
        if (!s->sweep->frame.is_summed)
            continue;
        bwi_cell_add(cells, along_row, along_row, share);
        if (above != NULL && above->width > 0)
            bwi_cell_add(cells, share, along_row, bwi_cell_at(cells, above->cells.items, position));
        else
            bwi_cell_set(cells, share, along_row);
    }
}

BWI_INLINE void *fed_cell(bwi_cells cells, bwi_feed from, size_t position)
{
    return bwi_cell_at(cells, from.cells, position + (size_t)from.shift);
}

/* Most squares have no mark, and are reached by each of two or more plain steps. Fills those from
 * `position` on, and returns the first that has a mark, or `end`. */
static size_t fill_open_squares(bwi_cells cells, const sweeper *s, void *counts, size_t position,
                                size_t end)
{
    const bwi_feed *feeds = s->feeds;
    const size_t last = s->links.count - 1;
    const bwi_feed first_feed = feeds[0];
    const bwi_feed last_feed = feeds[last];
    const uint8_t *marks = s->marks;
    void *sum = s->scratch.items;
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

static void fill_squares(bwi_cells cells, const sweeper *s, size_t first, size_t end)
{
    int64_t inner_first = 0;
    int64_t inner_end =
        s->links.layers == 1 && s->links.count > 1 && s->block == NULL ? (int64_t)end : 0;
    for (const bwi_feed *from = s->feeds; from < s->feeds + s->links.count; from++) {
        inner_first = FLINT_MAX(inner_first, -from->shift);
        inner_end = FLINT_MIN(inner_end, (int64_t)from->width - from->shift);
    }
    for (size_t position = first; position < end; position++) {
        if (inner_first <= (int64_t)position && (int64_t)position < inner_end)
            position =
                fill_open_squares(cells, s, s->row->cells.items, position, (size_t)inner_end);
        if (position < end)
            fill_square(cells, s, position);
    }
}

/* With no squares to guard, every link is plain. */
static bool adds_arrays(const bwi_sweep *sweep, const bwi_links *links)
{
    return sweep->cells.kind == BWI_WORD_CELLS && links->guard_squares == 0 &&
           (links->layers == 1 || !sweep->frame.is_summed) &&
           !bwi_question_draws_legal(sweep->instance->question);
}

static void fill_words(const sweeper *s, size_t first, size_t end)
{
    bwi_word_row row = {.counts = s->row->cells.items,
                        .is_begun = s->block != NULL,
                        .marks = s->marks,
                        .free_start = s->sweep->instance->free_start,
                        .has_slides = s->links.layers > 1,
                        .modulus = s->sweep->cells.word_modulus,
                        .start = s->sweep->cells.word_modulus != 1,
                        .feeds = {s->feeds, s->near_links, s->sweep->frame.period, s->words}};
    if (s->weighing != NULL) {
        const swept_row *above = s->links.depth > 0 ? row_before(s, 1) : NULL;
        row.start = *(const uint64_t *)s->weighing->start.items;
        row.single_counts = s->sweep->frame.is_summed ? s->counts.items : NULL;
        row.above = above != NULL && above->width > 0 ? above->cells.items : NULL;
    }
    while (row.own_feeds < s->near_links && s->links.links[row.own_feeds].rows == 0)
        row.own_feeds++;
    bwi_fill_word_row(&row, first, end);
}

/* Words have loops that are compiled for that kind alone. */
static void fill_piece(const sweeper *s, size_t first, size_t end)
{
    const bwi_cells cells = s->sweep->cells;
    const bwi_cells words = {.kind = BWI_WORD_CELLS, .word_modulus = cells.word_modulus};
    if (adds_arrays(s->sweep, &s->links))
        fill_words(s, first, end);
    else if (s->weighing != NULL && cells.kind == BWI_WORD_CELLS)
        fill_weighted_squares(words, s, first, end);
    else if (s->weighing != NULL)
        fill_weighted_squares(cells, s, first, end);
    else
        fill_squares(cells, s, first, end);
}

static bw_status fill_row(sweeper *s)
{
    const bwi_frame *frame = &s->sweep->frame;
    const size_t width = s->row->width;
    const double rows = (double)(frame->last_row - frame->first_row + 1);
    const double square_seconds = s->sweep->cost.seconds / (frame->squares + rows);
    const size_t piece = (size_t)(BWI_REPORT_SECONDS / square_seconds) + 1;
    for (size_t first = 0; first <= width; first += piece) {
        const size_t end = FLINT_MIN(width, first + piece);
        fill_piece(s, first, end);
        const double done =
            (double)(s->row->index - frame->first_row) + (double)end / (double)(width + 1);
        BWI_TRY(bwi_job_advance(&s->job, (double)(end - first + 1) * square_seconds, done / rows));
    }
    return s->weighing != NULL && s->weighing->lacks_inverse ? bwi_fail_to_invert(s->job.context)
                                                             : BW_OK;
}

/* ---- Row after row ---- */

static bool is_weighed(const bwi_frame *frame)
{
    return frame->is_summed || !bwi_question_is_plain(frame->instance->question);
}

static bool has_plain_steps(const bwi_frame *frame, const bwi_links *links)
{
    return !is_weighed(frame) && links->layers == 1;
}

static int compare_links(const void *a, const void *b)
{
    const bwi_link *first = a;
    const bwi_link *second = b;
    return bwi_vector_compare((bwi_vector){first->rows, first->columns},
                              (bwi_vector){second->rows, second->columns});
}

/* It stands before the first row. Clear it even after a failure. */
static bw_status sweeper_init(sweeper *s, const bwi_sweep *sweep, bw_context *context)
{
    *s = (sweeper){.sweep = sweep,
                   .job = bwi_job_of(context, "table"),
                   .scratch = bwi_cell_zeros(sweep->cells, 3),
                   .blocked = scanner_of(&sweep->frame, &sweep->instance->blocked),
                   .starts = scanner_of(&sweep->frame, &sweep->instance->starts)};
    if (sweep->instance->sums_ends)
        s->ends = scanner_of(&sweep->frame, &sweep->instance->ends);
    (void)bwi_links_init(&s->links, &sweep->frame);
    if (sweep->cells.kind != BWI_WORD_CELLS || sweep->cells.word_modulus != 0)
        bwi_cell_set_word(sweep->cells, bwi_cell_at(sweep->cells, s->scratch.items, 1), true);
    if ((has_plain_steps(&sweep->frame, &s->links) || adds_arrays(sweep, &s->links)) &&
        s->links.count > 1)
        qsort(s->links.links, s->links.count, sizeof(bwi_link), compare_links);
    s->near_links = s->links.count;
    while (sweep->block_rows > 0 && s->near_links > 0 &&
           s->links.links[s->near_links - 1].rows >= sweep->block_rows)
        s->near_links--;
    if (sweep->block_rows > 0)
        s->block = bwi_new((size_t)sweep->block_rows, sizeof *s->block);
    s->feeds = bwi_new(s->links.count, sizeof *s->feeds);
    s->row = s->ring = bwi_new((size_t)s->links.depth + 1, sizeof *s->ring);
    s->row->index = sweep->frame.first_row - 1;
    if (!has_plain_steps(&sweep->frame, &s->links) && adds_arrays(sweep, &s->links)) {
        BWI_TEMPORARY(mpz, modulus);
        mpz_set_ui(modulus, sweep->cells.word_modulus);
        bwi_ring_init(s->words = bwi_new(1, sizeof *s->words), modulus);
    }
    return is_weighed(&sweep->frame) ? bwi_weighing_open(&s->weighing, sweep, context) : BW_OK;
}

static void sweeper_clear(sweeper *s)
{
    for (int64_t i = 0; i <= s->links.depth; i++)
        bwi_cell_array_clear(&s->ring[i].cells);
    for (int64_t i = 0; i < s->sweep->block_rows; i++)
        bwi_cell_array_clear(&s->block[i].cells);
    bwi_free(s->block);
    bwi_cell_array_clear(&s->scratch);
    bwi_cell_array_clear(&s->counts);
    bwi_weighing_free(s->weighing);
    if (s->words != NULL)
        bwi_ring_clear(s->words);
    bwi_free(s->words);
    bwi_free(s->blocked.rectangles);
    bwi_free(s->starts.rectangles);
    bwi_free(s->ends.rectangles);
    bwi_free(s->marks);
    bwi_free(s->feeds);
    bwi_free(s->ring);
    bwi_links_clear(&s->links);
}

/* The oldest row can be overwritten as it is read, if no position reads one before itself. */
static bool can_overwrite(const sweeper *s, const swept_row *oldest)
{
    bool can = s->links.depth > 0 && s->links.layers == 1 && s->block == NULL &&
               s->sweep->frame.period == 0 && !s->sweep->frame.is_summed &&
               oldest->cells.count >= s->row->width;
    for (size_t i = 0; can && i < s->links.count; i++)
        if (s->links.links[i].rows == s->links.depth)
            can = s->row->first_column - s->links.links[i].columns >= oldest->first_column;
    return can;
}

/* One of a few rows gets room for the widest, and one of many for little more than its own. */
static bw_status make_room(swept_row *row, sweeper *s)
{
    const bwi_sweep *sweep = s->sweep;
    const size_t width = row->width;
    const size_t layers = s->links.layers;
    if (row->cells.count >= width * layers)
        return BW_OK;
    const double bytes = (double)width * (double)layers * bwi_cell_bytes(sweep->cells, sweep->bits);
    if ((double)width > 2 * sweep->frame.widest) /* the plan's samples missed this row */
        BWI_TRY(bwi_admit(s->job.context, (bwi_cost){0, bytes}, "a row of the table"));
    const size_t room = FLINT_MAX(
        width + (sweep->frame.is_summed || (double)width == sweep->frame.widest ? 0 : width / 8),
        s->links.depth > BWI_TALLEST_BLOCK ? 0 : (size_t)sweep->frame.widest);
    bwi_cell_array_clear(&row->cells);
    /* Words are left untouched, for the threads of a block to bring in. */
    row->cells =
        sweep->cells.kind == BWI_WORD_CELLS
            ? (bwi_cell_array){BWI_WORD_CELLS, bwi_resize(NULL, room * layers, sizeof(uint64_t)),
                               room * layers}
            : bwi_cell_zeros(sweep->cells, room * layers);
    if (s->weighing != NULL && s->counts.count < room) {
        bwi_cell_array_clear(&s->counts);
        s->counts = bwi_cell_zeros(sweep->cells, room);
    }
    return BW_OK;
}

static uint64_t factor_of(const sweeper *s, const bwi_link *link)
{
    if (s->words == NULL || s->weighing == NULL)
        return 1;
    const uint64_t weight = ((const uint64_t *)s->weighing->weights.items)[link->weight];
    return link->subtracts ? nmod_neg(weight, s->words->word) : weight;
}

/* Gives the row its cells, and each link the cells that it reads. */
static bw_status connect_row(sweeper *s)
{
    swept_row *row = s->row;
    swept_row *oldest = row_before(s, s->links.depth);
    const bool overwrites = can_overwrite(s, oldest);
    if (overwrites)
        BWI_SWAP(bwi_cell_array, row->cells, oldest->cells);
    BWI_TRY(make_room(row, s));
    for (size_t i = 0; i < s->near_links; i++) {
        const bwi_link *link = &s->links.links[i];
        const swept_row *from = row_before(s, link->rows);
        void *cells = overwrites && from == oldest ? row->cells.items : from->cells.items;
        s->feeds[i] = (bwi_feed){
            from->width == 0 ? NULL
                             : bwi_cell_at(s->sweep->cells, cells, link->layer * from->width),
            row->first_column - link->columns - from->first_column,
            from->width,
            link->others == BWI_NO_LINK,
            s->sweep->frame.is_summed && link->layer == 0 && from->width > 0,
            factor_of(s, link),
            link->layer > 0 && s->words != NULL
                ? (uint64_t *)row->cells.items + link->layer * row->width
                : NULL};
    }
    return BW_OK;
}

/* It keeps its cells. */
static void place_row(swept_row *row, const bwi_frame *frame, int64_t index)
{
    const bwi_interval columns = bwi_frame_free_columns(frame, index);
    *row = (swept_row){index, columns.low <= columns.high ? (int64_t)columns.low : 0,
                       (size_t)bwi_interval_length(columns), row->cells};
}

/* A task takes a stretch of columns down all the rows, since those read much the same squares. */
static void begin_stretch(void *data, size_t stretch, uint32_t worker)
{
    (void)worker;
    const sweeper *s = data;
    const bwi_sweep *sweep = s->sweep;
    const size_t count = s->links.count - s->near_links;
    BWI_FREED bwi_feed *feeds = bwi_new(count, sizeof *feeds);
    for (int64_t i = 0; i < sweep->block_rows; i++) {
        const swept_row *row = &s->block[i];
        for (size_t j = 0; j < count; j++) {
            const bwi_link *link = &s->links.links[s->near_links + j];
            const swept_row *from = row_before(s, link->rows - i - 1);
            feeds[j] = (bwi_feed){.cells = from->cells.items,
                                  .shift = row->first_column - link->columns - from->first_column,
                                  .width = from->width,
                                  .factor = factor_of(s, link)};
        }
        bwi_sum_feeds(sweep->cells, row->cells.items,
                      (bwi_feeds){feeds, count, sweep->frame.period, s->words},
                      row->width * stretch / sweep->stretches,
                      row->width * (stretch + 1) / sweep->stretches);
    }
}

/* For the rows after the latest. */
static bw_status begin_block(sweeper *s)
{
    const bwi_sweep *sweep = s->sweep;
    for (int64_t i = 0; i < sweep->block_rows; i++) {
        const int64_t index = s->row->index + 1 + i;
        s->block[i].width = 0;
        if (index <= sweep->frame.last_row)
            place_row(&s->block[i], &sweep->frame, index);
        BWI_TRY(make_room(&s->block[i], s));
    }
    bwi_job_run(&s->job, sweep->workers, sweep->stretches, begin_stretch, s);
    return s->job.status;
}

static bw_status sweep_row(sweeper *s)
{
    const bwi_frame *frame = &s->sweep->frame;
    const int64_t index = s->row->index + 1;
    const int64_t in_block =
        s->block != NULL ? (index - frame->first_row) % s->sweep->block_rows : -1;
    if (in_block == 0)
        BWI_TRY(begin_block(s));
    s->row = row_before(s, s->links.depth);
    if (s->block != NULL)
        BWI_SWAP(swept_row, *s->row, s->block[in_block]);
    else
        place_row(s->row, frame, index);
    if (s->row->width == 0)
        return fill_row(s);
    const bwi_interval columns = {s->row->first_column,
                                  s->row->first_column + (int64_t)s->row->width - 1};
    BWI_TRY(connect_row(s));
    s->marks = bwi_reserve(s->marks, &s->mark_capacity, s->row->width, 1);
    memset(s->marks, 0, s->row->width);
    scanner_mark(&s->blocked, frame, s->marks, BWI_MARK_BLOCKED, index, columns);
    if (frame->instance->walls.count > 0) {
        const bwi_interval within = bwi_frame_within_walls(frame, index, columns);
        mark_interval(s->marks, BWI_MARK_BLOCKED,
                      bwi_overlap(columns, (bwi_interval){columns.low, within.low - 1}), columns);
        mark_interval(s->marks, BWI_MARK_BLOCKED,
                      bwi_overlap(columns, (bwi_interval){within.high + 1, columns.high}), columns);
    }
    scanner_mark(&s->starts, frame, s->marks, BWI_MARK_START, index, columns);
    return fill_row(s);
}

/* ---- What is read off the rows: the ways out, a set of ends, ends along a line, or every end ----
 */

/* The columns of the latest row that lie in a rectangle. */
static bwi_interval columns_in(const sweeper *s, bw_rectangle squares)
{
    const swept_row *row = s->row;
    const bwi_interval all = {row->first_column, row->first_column + (bwi_i128)row->width - 1};
    return bwi_frame_crossing(&s->sweep->frame, squares, row->index, all);
}

static void add_count(bwi_cells cells, void *total, const void *count)
{
    uint64_t *word = total;
    if (cells.kind == BWI_WORD_CELLS)
        *word = bwi_add_residues(*word, *(const uint64_t *)count, cells.word_modulus);
    else
        bwi_cell_add(cells, total, total, count);
}

/* No move leaves from the inner part of the board, so that is passed over. */
static void add_exits(void *total, const sweeper *s)
{
    const bwi_board_instance *instance = s->sweep->instance;
    const bw_rectangle ends = instance->end_box;
    const bw_rectangle span = instance->cone->span;
    const bw_rectangle middle = {
        (int64_t)bwi_wide_min((bwi_i128)ends.x_min - span.x_min, INT64_MAX),
        ends.x_max - span.x_max,
        (int64_t)bwi_wide_min((bwi_i128)ends.y_min - span.y_min, INT64_MAX),
        ends.y_max - span.y_max};
    const bwi_interval inner = columns_in(s, middle);
    for (size_t position = 0; position < s->row->width; position++) {
        const int64_t column = s->row->first_column + (int64_t)position;
        if (inner.low <= column && column <= inner.high) {
            position += (size_t)(inner.high - column);
            continue;
        }
        const bwi_vector square = square_at(s, position);
        const void *count = count_at(s->sweep->cells, s, position);
        if (s->weighing != NULL) {
            set_share(s->sweep->cells, s->weighing, s->scratch.items, count);
            bwi_weighing_add_exits(total, s->weighing, s->scratch.items, square);
            continue;
        }
        bwi_vector landing;
        for (size_t i = 0; i < instance->question->move_count; i++)
            if (!bwi_instance_step(&landing, instance, square,
                                   bwi_move_vector(instance->question->moves[i]), 1))
                add_count(s->sweep->cells, total, count);
    }
}

static void add_ends(void *total, sweeper *s)
{
    const swept_row *row = s->row;
    scanner_mark(&s->ends, &s->sweep->frame, s->marks, BWI_MARK_END, row->index,
                 (bwi_interval){row->first_column, row->first_column + (bwi_i128)row->width - 1});
    for (size_t position = 0; position < row->width; position++)
        if ((s->marks[position] & (BWI_MARK_END | BWI_MARK_BLOCKED)) == BWI_MARK_END)
            add_count(s->sweep->cells, total, count_at(s->sweep->cells, s, position));
}

/* Sweeps as far as the end's row. The count is left alone if no path can visit the end. */
static bw_status read_end(void *count, sweeper *s, bwi_vector end)
{
    const bwi_frame *frame = &s->sweep->frame;
    const bwi_i128 index = bwi_frame_coordinate(frame, frame->row_of, end);
    while (s->row->index < index && index <= frame->last_row)
        BWI_TRY(sweep_row(s));
    const bwi_i128 position =
        bwi_frame_coordinate(frame, frame->column_of, end) - s->row->first_column;
    if (s->row->index == index && position >= 0 && position < s->row->width)
        bwi_cell_set(s->sweep->cells, count, count_at(s->sweep->cells, s, (size_t)position));
    return BW_OK;
}

bw_status bwi_sweep_count(bwi_cell_array counts, const bwi_sweep *sweep, bwi_vector first,
                          bwi_vector stride, bw_context *context)
{
    BWI_TRY_LOCAL(sweeper, s, sweep, context);
    const bool is_total = sweep->instance->leaves || sweep->instance->sums_ends;
    while (is_total && s.row->index < sweep->frame.last_row) {
        BWI_TRY(sweep_row(&s));
        if (sweep->instance->leaves)
            add_exits(counts.items, &s);
        else
            add_ends(counts.items, &s);
    }
    const bool meets_last_first = bwi_dot(sweep->frame.row_of, stride) < 0;
    for (size_t i = 0; !is_total && i < counts.count; i++) {
        const size_t term = meets_last_first ? counts.count - 1 - i : i;
        const bwi_vector end = {first.x + (int64_t)term * stride.x,
                                first.y + (int64_t)term * stride.y};
        BWI_TRY(read_end(bwi_cell_at(sweep->cells, counts.items, term), &s, end));
    }
    return BW_OK;
}

/* Where the moves let the sweep go by rising y, each row of a listing is passed on as it is made.
 * Otherwise all are held until the sweep ends. */
static bw_rectangle first_held(const bwi_board_instance *instance)
{
    bw_rectangle held = instance->end_box;
    if (is_by_rising_y(instance->cone->rising[0]))
        held.y_max = held.y_min;
    return held;
}

static size_t place_in(bw_rectangle held, bwi_vector square)
{
    return (size_t)((square.y - held.y_min) * (held.x_max - held.x_min + 1) +
                    (square.x - held.x_min));
}

/* Sweeps on past the squares of a rectangle, and sets their counts among zeros. */
static bw_status read_rectangle(void *counts, sweeper *s, bw_rectangle held)
{
    const bwi_frame *frame = &s->sweep->frame;
    const bwi_cells cells = s->sweep->cells;
    while (s->row->index <
           bwi_greatest_on(frame->row_of, held) - bwi_dot(frame->row_of, frame->origin)) {
        BWI_TRY(sweep_row(s));
        const bwi_interval inside = columns_in(s, held);
        for (bwi_i128 column = inside.low; column <= inside.high; column++) {
            const bwi_vector square = bwi_frame_square(frame, s->row->index, (int64_t)column);
            bwi_cell_set(cells, bwi_cell_at(cells, counts, place_in(held, square)),
                         count_at(cells, s, (size_t)(column - s->row->first_column)));
        }
    }
    return BW_OK;
}

bw_status bwi_paths_list(bwi_cell_fn take, void *data, const bwi_sweep *sweep, bw_context *context)
{
    const bw_rectangle listed = sweep->instance->end_box;
    if (bwi_rectangle_is_empty(listed))
        return BW_OK;
    bw_rectangle held = first_held(sweep->instance);
    BWI_SCOPED(bwi_cell_array_clear)
    bwi_cell_array counts = bwi_cell_zeros(sweep->cells, (size_t)bwi_rectangle_area(held));
    BWI_TRY_LOCAL(sweeper, s, sweep, context);
    BWI_TEMPORARY(mpz, count);
    for (int64_t y = listed.y_min; y <= listed.y_max; y++) {
        if (y > held.y_max)
            held.y_min = held.y_max = y;
        BWI_TRY(read_rectangle(counts.items, &s, held));
        for (int64_t x = listed.x_min; x <= listed.x_max; x++) {
            const bwi_vector square = {x, y};
            const bool blocked = bwi_instance_blocks(sweep->instance, square);
            void *cell = bwi_cell_at(sweep->cells, counts.items, place_in(held, square));
            if (blocked)
                mpz_set_ui(count, 0);
            else
                bwi_cell_get_mpz(sweep->cells, count, cell);
            bwi_cell_set_word(sweep->cells, cell, false);
            BWI_TRY(take(data, (bw_point){{x, y}}, blocked, count));
        }
    }
    return BW_OK;
}

/* ---- The plan ---- */

/* A rectangle is looked at in every row that it meets. That is counted for a sample of the blocked.
 */
static bwi_cost scanning_cost(const bwi_frame *frame)
{
    const bwi_region *blocked = &frame->instance->blocked;
    const size_t stride = blocked->count / BWI_SAMPLED_RECTANGLES + 1;
    double looks = 0;
    for (size_t i = 0; i < blocked->count; i += stride) {
        const bw_rectangle r = bwi_rectangle_intersect(blocked->rectangles[i], frame->box);
        if (!bwi_rectangle_is_empty(r))
            looks += (double)stride * fmin(bwi_interval_size(bwi_range_on(frame->row_of, r)) - 1,
                                           (double)(frame->last_row - frame->first_row));
    }
    const double count = (double)(frame->instance->blocked.count + frame->instance->starts.count +
                                  frame->instance->ends.count - 1);
    const bool comes_sorted = is_by_rising_y(frame->row_of);
    return (bwi_cost){(count + looks) * BWI_SWEEP_RECTANGLE_SECONDS +
                          (comes_sorted ? 0 : count * BWI_SWEEP_SORT_SECONDS),
                      count * sizeof(scanned) * (comes_sorted ? 1 : 2)};
}

/* A row takes the oldest's place if it starts no further left and reads it only straight up. */
static double rows_held(const bwi_links *links, const bwi_frame *frame)
{
    bool overwrites = links->depth > 0 && links->layers == 1 && frame->period == 0 &&
                      !frame->is_summed && frame->instance->starts.count <= 1;
    for (const bwi_link *link = links->links; link < links->links + links->count; link++)
        overwrites &= link->rows == links->depth ? link->columns == 0 : link->columns >= 0;
    return (double)links->depth + (overwrites ? 0 : 1) + is_weighed(frame);
}

/* What weights add to a square, and running sums. */
static double weighing_seconds(const bwi_sweep *sweep, const bwi_links *links)
{
    const bw_question *question = sweep->instance->question;
    double products = question->weights != NULL &&
                      (bwi_cells_are_exact(sweep->cells) || bwi_question_draws_legal(question));
    for (size_t i = 0; i < links->count; i++)
        products +=
            links->links[i].weight != (i == 0 ? BWI_WEIGHT_ONE : links->links[i - 1].weight);
    const bool lists_moves =
        bwi_question_draws_legal(question) || (sweep->instance->leaves && sweep->frame.is_summed);
    return (3 + products * BWI_SWEEP_PRODUCT_SUMS) *
               bwi_cell_seconds(sweep->cells, 2 * sweep->bits) +
           (double)links->count * BWI_SWEEP_LINK_SECONDS +
           (lists_moves ? bwi_legal_seconds(sweep->instance) : 0);
}

/* The radii of running sums add up in a difference, so balls widen each time that a path may cross
 * the shortest range. This is a guess: the ball shows what was really lost. */
static slong lost_bits(const bwi_frame *frame)
{
    const bw_question *question = frame->instance->question;
    double shortest = INFINITY;
    for (size_t i = 0; i < question->range_count; i++)
        shortest = fmin(shortest, bwi_rectangle_area(question->ranges[i].steps));
    const double way = (double)(frame->last_row - frame->first_row) + frame->widest;
    return (slong)(BWI_SUMMED_LOST_BITS * way / shortest);
}

/* For the mean square, of the plain steps that span at least so many rows. One that is long misses
 * many squares, and finds its row out of the cache. */
static double plain_seconds(const bwi_sweep *sweep, const bwi_links *links, int64_t least_rows)
{
    const bwi_frame *frame = &sweep->frame;
    const double rows = (double)(frame->last_row - frame->first_row) + 1;
    const double width = fmax(1, frame->widest);
    const double sum = bwi_cell_seconds(sweep->cells, sweep->bits);
    double seconds = 0;
    for (const bwi_link *link = links->links; link < links->links + links->count; link++) {
        if (link->rows < least_rows)
            continue;
        const double aside = frame->period != 0 ? 0 : fabs((double)link->columns);
        const double share = (1 - (double)link->rows / rows) * fmax(0, 1 - aside / width);
        const bool multiplies = link->subtracts || link->weight != BWI_WEIGHT_ONE;
        const bool is_chained = link->rows == 0 && link->columns < BWI_CHUNK_WORDS;
        if (multiplies || (is_chained && !has_plain_steps(frame, links)))
            seconds +=
                share * (is_chained ? 2 * BWI_RATE(modular_product) : BWI_SWEEP_SCALED_SECONDS);
        if (sweep->cells.kind != BWI_WORD_CELLS)
            seconds += share * sum;
        else if (is_chained)
            seconds += BWI_SWEEP_CHAINED_SECONDS;
        else if ((double)link->rows * frame->squares / rows > BWI_SWEEP_CACHED_WORDS)
            seconds += share * BWI_SWEEP_FAR_WORD_SECONDS;
        else
            seconds += share * BWI_SWEEP_NEAR_WORD_SECONDS;
    }
    return seconds;
}

/* Takes the block of rows in which threads save most, if they save any. Gives the time of a square.
 */
static double plan_plain_steps(bwi_sweep *sweep, const bwi_links *links, uint32_t threads)
{
    const bwi_frame *frame = &sweep->frame;
    const bool has_words = sweep->cells.kind == BWI_WORD_CELLS;
    const double width = frame->squares / ((double)(frame->last_row - frame->first_row) + 1);
    const double sum =
        has_words ? BWI_SWEEP_NEAR_WORD_SECONDS : bwi_cell_seconds(sweep->cells, sweep->bits);
    const double alone = fmax(sum, plain_seconds(sweep, links, 0) + (has_words ? sum : -sum)) +
                         frame->is_summed * 3 * BWI_SWEEP_CHAINED_SECONDS +
                         (double)(links->layers - 1) * 2 * sum;
    double least = alone;
    for (int64_t rows = 1;
         rows <= FLINT_MIN(links->depth, BWI_TALLEST_BLOCK) && !frame->is_summed &&
         links->layers == 1 && frame->squares * alone > BWI_SWEEP_SHARED_SECONDS;
         rows *= 2) {
        const double far = plain_seconds(sweep, links, rows) + (has_words ? sum : -sum);
        const double squares = (double)rows * width;
        const uint32_t workers = bwi_useful_workers(threads, squares * far);
        const double shared = alone + (has_words ? 2 * sum : 0) - far + far / bwi_speedup(workers) +
                              workers * BWI_RATE(thread_start) / squares;
        if (workers > 1 && shared < fmin(least, BWI_SWEEP_WORTH_SHARING * alone)) {
            least = shared;
            sweep->block_rows = rows;
            sweep->workers = workers;
            sweep->stretches = (size_t)fmax(BWI_STRETCHES_PER_THREAD * workers,
                                            fmin(width, squares * far / BWI_REPORT_SECONDS));
        }
    }
    return least;
}

/* Plain steps are only added, which words can do modulo anything up to 2^64. */
static void widen_words(bwi_cells *cells)
{
    mpz_srcptr modulus = cells->modulus;
    if (cells->kind == BWI_INTEGER_CELLS && modulus != NULL &&
        mpz_sizeinbase(modulus, 2) <= FLINT_BITS + (mpz_scan1(modulus, 0) == FLINT_BITS))
        *cells = (bwi_cells){.kind = BWI_WORD_CELLS, .word_modulus = mpz_getlimbn(modulus, 0)};
}

void bwi_sweep_plan_frame(bwi_sweep *sweep, bwi_vector row_of, bool is_summed, uint32_t threads)
{
    const bwi_frame *frame = &sweep->frame;
    BWI_SCOPED(bwi_links_clear) bwi_links links = {0};
    sweep->cost = BWI_OUT_OF_REACH;
    sweep->block_rows = 0;
    if (!bwi_frame_init(&sweep->frame, sweep->instance, row_of, is_summed) ||
        !bwi_links_init(&links, frame))
        return;
    if (is_summed && sweep->cells.kind == BWI_BALL_CELLS)
        sweep->cells.precision += lost_bits(frame);
    if (has_plain_steps(frame, &links))
        widen_words(&sweep->cells);
    const bool is_plain = has_plain_steps(frame, &links) || adds_arrays(sweep, &links);
    const double reads = (double)(links.count + links.layers);
    const double square = is_plain
                              ? plan_plain_steps(sweep, &links, threads)
                              : fmax(1, reads - 2) * bwi_cell_seconds(sweep->cells, sweep->bits) +
                                    (links.layers > 1 ? reads * BWI_SWEEP_LINK_SECONDS : 0) +
                                    links.guard_squares * BWI_SWEEP_RECTANGLE_SECONDS +
                                    (is_weighed(frame) ? weighing_seconds(sweep, &links) : 0);
    const double rows = (double)(frame->last_row - frame->first_row) + 1;
    const double row_bytes =
        fmax(1, frame->widest) * (double)links.layers * bwi_cell_bytes(sweep->cells, sweep->bits);
    sweep->cost = scanning_cost(frame);
    const double all_rows = links.depth > BWI_TALLEST_BLOCK
                                ? 2 + 1.125 * frame->squares / fmax(1, frame->widest)
                                : INFINITY;
    const double held = (fmin(rows_held(&links, frame), all_rows) + (double)sweep->block_rows +
                         (sweep->block_rows > 0)) *
                        row_bytes;
    sweep->cost.seconds += BWI_SWEEP_SECONDS +
                           rows * (BWI_SWEEP_ROW_SECONDS + reads * BWI_SWEEP_LINK_SECONDS) +
                           frame->squares * square + held * BWI_RATE(fresh_byte);
    sweep->cost.bytes += held +
                         ((double)links.depth + 1) * (sizeof(swept_row) + BWI_HEAP_BLOCK_BYTES) +
                         frame->widest;
}

static void plan_rows(bwi_sweep *sweep, bwi_vector row_of, const bw_context *context)
{
    bwi_sweep summed = *sweep;
    bwi_sweep_plan_frame(sweep, row_of, false, context->threads);
    if (!bwi_moves_have_ranges(sweep->instance->question))
        return;
    bwi_sweep_plan_frame(&summed, row_of, true, context->threads);
    if (bwi_is_better(summed.cost, sweep->cost, context))
        *sweep = summed;
}

/* Rows along an axis are tried in both senses. Slanted rows are more, but no step need go along
 * them. So they are for moves that allow no other, and for long work. */
void bwi_sweep_plan(bwi_sweep *sweep, const bw_context *context)
{
    const bwi_cone *cone = sweep->instance->cone;
    const bwi_cells cells = sweep->cells;
    plan_rows(sweep, cone->rising[0], context);
    for (size_t i = 1; i < cone->rising_count && sweep->cost.seconds > BWI_QUICK_SECONDS; i++) {
        const bwi_vector row_of = cone->rising[i];
        const bool has_straight_rows = sweep->frame.row_of.x == 0 || sweep->frame.row_of.y == 0;
        if (row_of.x != 0 && row_of.y != 0 && sweep->cost.seconds < BWI_SWEEP_SHARED_SECONDS &&
            has_straight_rows)
            break;
        bwi_sweep other = *sweep;
        other.cells = cells;
        plan_rows(&other, row_of, context);
        if (bwi_is_better(other.cost, sweep->cost, context))
            *sweep = other;
    }
}

bwi_cost bwi_listing_plan(bwi_sweep *sweep, const bw_context *context)
{
    const bwi_board_instance *instance = sweep->instance;
    if (bwi_rectangle_is_empty(instance->end_box))
        return (bwi_cost){0, 0};
    if (is_by_rising_y(instance->cone->rising[0]))
        plan_rows(sweep, instance->cone->rising[0], context);
    else
        bwi_sweep_plan(sweep, context);
    const double held = bwi_rectangle_area(first_held(instance));
    return bwi_cost_sum(
        sweep->cost, (bwi_cost){bwi_rectangle_area(instance->end_box) * BWI_SWEEP_RECTANGLE_SECONDS,
                                held * bwi_cell_bytes(sweep->cells, sweep->bits)});
}
