/* A table's layers, one after another. A slab takes over the memory of one that no slab will read
 * again, so walks hold little more than one layer. */
#include "lattice/table/parts.h"

/* Some positions of a level. Theirs are the nodes from `first` on, or in a row, the cells. */
typedef struct {
    int32_t low, high;
    size_t first;
} node;

/* The counts come first, and then the running sums of each slide: a plane of `cells` for each. The
 * sum at x is f(x), plus the decay times the sum at x + by. */
typedef struct {
    node *nodes;
    uint64_t *words;
    size_t node_count, node_capacity, cells, capacity;
} slab;

typedef struct {
    bw_point origin;
    bwi_positions span;
    slab *slabs;
} layer;

/* What a step reads in the layer that is being made. */
typedef struct {
    const bwi_table_step *step;
    const layer *from;
    size_t plane;
    int64_t shift[BW_MAX_DIMENSION]; /* of the positions */
} reading;

/* Apart from the next by more than a cache line. */
typedef struct {
    slab spare;
    bwi_row_addend *addends;
    size_t count, capacity;
    double rows, words;
    char gap[64];
} worker;

typedef struct {
    const bwi_lattice_table *table;
    const bwi_table_frame *frame;
    const bwi_table_region *region;
    layer *layers; /* a ring of depth + 1 */
    layer stale;   /* the last to leave it, if its slabs could not be given up one by one */
    reading *readings;
    worker *workers;
    int64_t t, lag;
    size_t planes, width, new_width, stretches;
    bool has_squares;
    bool is_long; /* the layer takes long enough to be cancelled within */
    bwi_job job;
} sweep;

typedef struct {
    bw_point first; /* square */
    int64_t positions[BW_MAX_DIMENSION];
    int64_t count;
} row;

static layer *layer_at(const sweep *s, int64_t t)
{
    return &s->layers[(t + s->frame->depth + 1) % (s->frame->depth + 1)];
}

static const bwi_table_level *row_level(const sweep *s)
{
    return &s->region->levels[s->region->level_count - 1];
}

static void slab_clear(slab *old)
{
    bwi_free(old->nodes);
    bwi_free(old->words);
    *old = (slab){0};
}

static void layer_clear(layer *old)
{
    for (int64_t i = 0; i < old->span.high - old->span.low; i++)
        slab_clear(&old->slabs[i]);
    bwi_free(old->slabs);
    *old = (layer){0};
}

/* ---- Reading cells ---- */

/* Those that are held of a segment of a row, given its first one's positions and its own `at`. */
static bwi_row_addend held_part(const sweep *s, const layer *from, size_t plane,
                                const int64_t *positions, bwi_positions at)
{
    const bwi_row_addend none = {.at = {at.low, at.low}};
    if (positions[0] < from->span.low || positions[0] >= from->span.high)
        return none;
    const slab *held = &from->slabs[positions[0] - from->span.low];
    const node *n = held->nodes;
    const size_t last = s->region->level_count - 1;
    for (size_t i = 1; i < last; i++) {
        if (positions[i] < n->low || positions[i] >= n->high)
            return none;
        n = &held->nodes[n->first + (size_t)(positions[i] - n->low)];
    }
    const int64_t shift = positions[last] - at.low;
    at = (bwi_positions){FLINT_MAX(at.low, n->low - shift), FLINT_MIN(at.high, n->high - shift)};
    if (at.low >= at.high)
        return none;
    const size_t cell = plane * held->cells + n->first + (size_t)(at.low + shift - n->low);
    return (bwi_row_addend){held->words + cell * s->width, 1, at};
}

static void push(worker *w, bwi_row_addend addend, int64_t weight)
{
    addend.weight = weight;
    if (addend.at.low < addend.at.high)
        BWI_APPEND(w->addends, w->count, w->capacity) = addend;
}

/* For squares that are not held: each is 0, or has another as its representative. */
static void push_folded(worker *w, const sweep *s, const row *r, const reading *read,
                        bwi_positions at, int64_t weight)
{
    const bw_point *stride = &row_level(s)->stride;
    const bw_point square =
        bwi_point_add(bwi_point_add(r->first, 1, read->step->by), at.low, *stride);
    const bw_point along = bwi_point_scale(at.high - at.low - 1, *stride);
    bw_point image = square;
    int64_t positions[BW_MAX_DIMENSION];
    if (!bwi_fold_segment(&image, at.high - at.low > 1 ? &along : NULL, s->t - read->step->depth,
                          &s->region->folding, s->frame)) {
        const int64_t middle = (at.low + at.high) / 2;
        push_folded(w, s, r, read, (bwi_positions){at.low, middle}, weight);
        push_folded(w, s, r, read, (bwi_positions){middle, at.high}, weight);
    } else if (bwi_point_compare(&image, &square) != 0 &&
               bwi_square_positions(positions, s->region,
                                    bwi_point_add(image, -1, read->from->origin))) {
        push(w, held_part(s, read->from, read->plane, positions, at), weight);
    }
}

static void push_step(worker *w, const sweep *s, const row *r, const reading *read, int64_t weight)
{
    if (read->from->slabs == NULL)
        return;
    int64_t positions[BW_MAX_DIMENSION];
    for (size_t i = 0; i < BW_MAX_DIMENSION; i++)
        positions[i] = r->positions[i] + read->shift[i];
    const bwi_row_addend held =
        held_part(s, read->from, read->plane, positions, (bwi_positions){0, r->count});
    push(w, held, weight);
    if (s->region->folding.folds && held.at.low > 0)
        push_folded(w, s, r, read, (bwi_positions){0, held.at.low}, weight);
    if (s->region->folding.folds && held.at.high < r->count)
        push_folded(w, s, r, read, (bwi_positions){held.at.high, r->count}, weight);
}

/* ---- Making a row ---- */

static bwi_positions within(const sweep *s, const row *r, const bw_box *box)
{
    bwi_positions at = {0, r->count};
    for (size_t axis = 0; axis < s->frame->dimension && at.low < at.high; axis++) {
        const int64_t pace = row_level(s)->stride.at[axis];
        int64_t behind = r->first.at[axis] - box->low.at[axis];
        int64_t ahead = box->high.at[axis] - r->first.at[axis];
        if (pace < 0)
            BWI_SWAP(int64_t, behind, ahead);
        if (pace != 0)
            at = (bwi_positions){FLINT_MAX(at.low, -bwi_floor_quotient(behind, llabs(pace))),
                                 FLINT_MIN(at.high, bwi_floor_quotient(ahead, llabs(pace)) + 1)};
        else if (behind < 0 || ahead < 0)
            at.high = 0;
    }
    return at;
}

static void erase(uint64_t *cells, const sweep *s, const row *r, const bwi_boxes *boxes)
{
    for (size_t i = 0; i < boxes->count; i++) {
        const bwi_positions at = within(s, r, &boxes->at[i]);
        if (at.low < at.high)
            memset(cells + (size_t)at.low * s->width, 0,
                   (size_t)(at.high - at.low) * s->width * sizeof *cells);
    }
}

static void add_within(uint64_t *cells, const sweep *s, const row *r, const bw_box *box,
                       int64_t amount)
{
    for (bwi_positions at = within(s, r, box); at.low < at.high; at.low++)
        cells[(size_t)at.low * s->width] += (uint64_t)amount;
}

/* A walk with one move left leaves the board by all its moves, less those that stay on it. */
static void add_sources(uint64_t *cells, const sweep *s, const row *r)
{
    const bwi_table_frame *frame = s->frame;
    for (size_t i = 0; i < frame->sources.count && !frame->leaves; i++)
        add_within(cells, s, r, &frame->sources.at[i], 1);
    for (size_t i = 0; i < frame->step_count && frame->leaves; i++) {
        bw_point by = frame->steps[i].by;
        for (size_t axis = 0; axis < frame->dimension; axis++)
            by.at[axis] *= (frame->wraps >> axis & 1) == 0;
        const bw_box stays = {bwi_point_add(frame->board.low, -1, by),
                              bwi_point_add(frame->board.high, -1, by)};
        add_within(cells, s, r, &frame->board, frame->steps[i].weight);
        add_within(cells, s, r, &stays, -frame->steps[i].weight);
    }
}

static void sum_pushed(uint64_t *cells, worker *w, const sweep *s, const row *r)
{
    if (2 * w->count > w->capacity)
        w->addends = bwi_reserve(w->addends, &w->capacity, 2 * w->count, sizeof *w->addends);
    bwi_sum_addends(cells, r->count, w->addends, w->count, s->width, s->table->format.radix);
    w->count = 0;
}

/* An end may stop the walks that come to it, but never those that start there. */
static void make_counts(uint64_t *cells, worker *w, const sweep *s, const row *r, bool ends_stop)
{
    for (const reading *read = s->readings; read < s->readings + s->frame->step_count; read++)
        push_step(w, s, r, read, read->step->weight);
    sum_pushed(cells, w, s, r);
    if (ends_stop)
        erase(cells, s, r, &s->frame->sources);
    if (s->frame->is_paths || s->t == s->frame->first_layer)
        add_sources(cells, s, r);
    erase(cells, s, r, &s->frame->blocked);
}

static void make_row(uint64_t *cells, size_t plane_words, worker *w, const sweep *s, const row *r)
{
    make_counts(cells, w, s, r, s->frame->first_arrival);
    for (const reading *read = s->readings; read < s->readings + s->frame->step_count; read++)
        if (read->plane > 0) {
            push(w, (bwi_row_addend){cells, 1, {0, r->count}}, 1);
            push_step(w, s, r, read, read->step->decay);
            sum_pushed(cells + read->plane * plane_words, w, s, r);
            erase(cells + read->plane * plane_words, s, r, &s->frame->blocked);
        }
}

/* ---- Making a layer ---- */

static void lay_out(slab *made, const sweep *s, size_t index, size_t depth, bw_point from)
{
    const bwi_table_level *level = &s->region->levels[depth];
    const bwi_positions span = bwi_level_span(level, &from, s->t, (size_t[2]){0});
    const size_t count = (size_t)(span.high - span.low);
    size_t *used = level == row_level(s) ? &made->cells : &made->node_count;
    const size_t first = *used;
    *used += count;
    made->nodes = bwi_reserve(made->nodes, &made->node_capacity, made->node_count, sizeof(node));
    made->nodes[index] = (node){(int32_t)span.low, (int32_t)span.high, first};
    for (size_t i = 0; i < count && level != row_level(s); i++)
        lay_out(made, s, first + i, depth + 1,
                bwi_point_add(from, span.low + (int64_t)i, level->stride));
}

static void fill(const slab *made, worker *w, const sweep *s, const node *n, size_t depth, row r)
{
    const bwi_table_level *level = &s->region->levels[depth];
    r.first = bwi_point_add(r.first, n->low, level->stride);
    r.positions[depth] = n->low;
    r.count = n->high - n->low;
    if (level == row_level(s) && r.count > 0)
        make_row(made->words + n->first * s->width, made->cells * s->width, w, s, &r);
    for (size_t i = 0; i < (size_t)r.count && level != row_level(s); i++, r.positions[depth]++) {
        fill(made, w, s, &made->nodes[n->first + i], depth + 1, r);
        r.first = bwi_point_add(r.first, 1, level->stride);
    }
}

/* The coordinate of a slab along the first level's axis. */
static int64_t place_of(const sweep *s, const layer *l, int64_t position)
{
    const bwi_table_level *level = s->region->levels;
    return l->origin.at[level->axis] + position * level->stride.at[level->axis];
}

static void make_slab(slab *made, worker *w, const sweep *s, int64_t position)
{
    const row r = {bwi_point_add(layer_at(s, s->t)->origin, position, s->region->levels[0].stride),
                   {position},
                   0};
    *made = w->spare;
    w->spare = (slab){0};
    made->node_count = 1;
    made->cells = 0;
    lay_out(made, s, 0, 1, r.first);
    const size_t words = made->cells * s->planes * s->width;
    if (made->capacity < words || made->capacity > words + words / 8) {
        bwi_free(made->words);
        made->capacity = words + words / 16;
        made->words = bwi_resize(NULL, made->capacity, sizeof *made->words);
    }
    fill(made, w, s, made->nodes, 1, r);
    w->rows += (double)made->node_count;
    w->words += (double)(made->cells * s->width);
}

/* Of the oldest layer, it gives up the slabs that only its own could read, once they have. */
static void make_stretch(void *data, size_t index, uint32_t number)
{
    sweep *s = data;
    worker *w = &s->workers[number];
    const layer *now = layer_at(s, s->t);
    const layer *old = layer_at(s, s->t + 1);
    const size_t count = (size_t)(now->span.high - now->span.low);
    const int64_t first = now->span.low + (int64_t)(count * index / s->stretches);
    const int64_t end = now->span.low + (int64_t)(count * (index + 1) / s->stretches);
    int64_t spent = old->span.low;
    while (spent < old->span.high && place_of(s, old, spent) - place_of(s, now, first) < s->lag)
        spent++;
    for (int64_t i = first; i < end && (!s->is_long || bwi_job_continues(&s->job, number)); i++) {
        if (w->spare.words == NULL && i - now->span.low < s->stale.span.high - s->stale.span.low)
            BWI_SWAP(slab, w->spare, s->stale.slabs[i - now->span.low]);
        make_slab(&now->slabs[i - now->span.low], w, s, i);
        for (; spent < old->span.high && place_of(s, now, i) - place_of(s, old, spent) >= s->lag;
             spent++) {
            slab_clear(&w->spare);
            BWI_SWAP(slab, w->spare, old->slabs[spent - old->span.low]);
        }
    }
}

/* False if the layer has no squares. */
static bool aim_steps(sweep *s)
{
    layer *now = layer_at(s, s->t);
    if (!bwi_layer_origin(&now->origin, s->region, s->t))
        return false;
    for (size_t i = 0, plane = 0; i < s->frame->step_count; i++) {
        const bwi_table_step *step = &s->frame->steps[i];
        reading *read = &s->readings[i];
        *read =
            (reading){step, layer_at(s, s->t - step->depth), step->decay != 0 ? ++plane : 0, {0}};
        const bw_point reached = bwi_point_add(now->origin, 1, step->by);
        (void)bwi_square_positions(read->shift, s->region,
                                   bwi_point_add(reached, -1, read->from->origin));
    }
    return true;
}

/* `seconds` is the work of the layer before, and becomes that of this one. */
static void make_layer(sweep *s, double *seconds)
{
    layer *now = layer_at(s, s->t);
    now->span = bwi_level_span(s->region->levels, &now->origin, s->t, (size_t[2]){0});
    now->slabs = bwi_new((size_t)(now->span.high - now->span.low), sizeof *now->slabs);
    const uint32_t workers = bwi_useful_workers(s->job.threads, *seconds);
    s->stretches = workers == 1 ? 1 : workers * BWI_STRETCHES_PER_WORKER;
    s->is_long = *seconds > BWI_REPORT_SECONDS;
    bwi_parallel_for(workers, s->stretches, make_stretch, s);
    *seconds = 0;
    for (worker *w = s->workers; w < s->workers + workers; w++) {
        *seconds += bwi_layer_seconds(s->table, w->rows, w->words);
        w->rows = w->words = 0;
    }
}

/* ---- Making room for the counts to grow ---- */

typedef struct {
    const sweep *sweep;
    slab *slabs;
} refitting;

/* Widens the cells, or if they stay as wide, reduces them. */
static void refit_slab(void *data, size_t index, uint32_t number)
{
    (void)number;
    const sweep *s = ((const refitting *)data)->sweep;
    slab *old = &((const refitting *)data)->slabs[index];
    const size_t cells = old->cells * s->planes;
    if (s->new_width == s->width) {
        bwi_limbs_reduce(old->words, cells, &s->table->format);
        return;
    }
    if (old->capacity < cells * s->new_width) {
        old->capacity = cells * s->new_width;
        old->words = bwi_resize(old->words, old->capacity, sizeof *old->words);
    }
    for (size_t i = cells; i-- > 0;) {
        uint64_t *cell = old->words + i * s->new_width;
        memmove(cell, old->words + i * s->width, s->width * sizeof *cell);
        memset(cell + s->width, 0, (s->new_width - s->width) * sizeof *cell);
    }
}

static void refit(sweep *s, size_t width, double seconds)
{
    s->new_width = width;
    for (const layer *l = s->layers; l <= s->layers + s->frame->depth; l++)
        bwi_parallel_for(bwi_useful_workers(s->job.threads, seconds),
                         (size_t)(l->span.high - l->span.low), refit_slab,
                         &(refitting){s, l->slabs});
    s->width = width;
}

/* At least the magnitude of any cell's top limb. */
static uint64_t largest_top(const sweep *s)
{
    uint64_t top = 0;
    for (const layer *l = s->layers; l <= s->layers + s->frame->depth; l++)
        for (int64_t i = 0; i < l->span.high - l->span.low; i++)
            for (size_t cell = 1; cell <= l->slabs[i].cells * s->planes; cell++)
                top |= (uint64_t)llabs((int64_t)l->slabs[i].words[cell * s->width - 1]);
    return top;
}

/* ---- The targets, each as a row of one cell, before the layer is made ---- */

static void add_count(fmpz_t sum, const sweep *s, bw_point square)
{
    const bwi_table_frame *frame = s->frame;
    const bwi_lattice room = bwi_table_walled_board(frame);
    row r = {.first = square, .count = 1};
    (void)bwi_fold_segment(&r.first, NULL, s->t, &s->region->folding, frame);
    const bw_point offset = bwi_point_add(r.first, -1, layer_at(s, s->t)->origin);
    if (!s->has_squares || !bwi_square_positions(r.positions, s->region, offset) ||
        !bwi_lattice_is_free(&room, &square))
        return;
    BWI_FREED uint64_t *cell = bwi_resize(NULL, s->width, sizeof *cell);
    BWI_TEMPORARY(fmpz, count);
    make_counts(cell, s->workers, s, &r, false);
    bwi_limbs_get(count, cell, s->width, s->table->format.radix);
    fmpz_add(sum, sum, count);
}

/* A square of paths that belongs to another layer is not on this one's lattice. */
static void add_targets(fmpz_t sum, sweep *s)
{
    const bwi_boxes *targets = &s->frame->targets;
    for (const bw_box *box = targets->at; box < targets->at + targets->count; box++) {
        bw_point square = box->low;
        do
            add_count(sum, s, square);
        while (bwi_job_advance(&s->job, s->table->row_seconds, s->job.fraction) == BW_OK &&
               bwi_box_next(&square, box));
    }
}

/* `total` is the sum over the layers so far, if the terms are such sums. */
static void read_layer(fmpz *terms, fmpz_t total, sweep *s)
{
    const bwi_table_frame *frame = s->frame;
    const bool is_sum = frame->sums_layers;
    if (is_sum) {
        fmpz_mul_si(total, total, frame->denominator);
        add_targets(total, s);
    }
    if (is_sum && s->table->format.modulus != NULL) {
        BWI_TEMPORARY(fmpz, modulus);
        fmpz_set_mpz(modulus, s->table->format.modulus);
        fmpz_mod(total, total, modulus);
    }
    const int64_t past = s->t - frame->term_layer;
    for (int64_t i = frame->layer_stride == 0 ? 0 : past / frame->layer_stride;
         i >= 0 && i < frame->terms && i * frame->layer_stride == past; i++)
        if (is_sum)
            fmpz_set(terms + i, total);
        else if (frame->is_paths)
            add_count(terms + i, s,
                      bwi_point_add(frame->targets.at[0].low, i, frame->target_stride));
        else
            add_targets(terms + i, s);
}

/* ---- The sweep ---- */

/* A representative is within a step and a period of the square that reads it, along every axis:
 * that square is its own, and reflecting lengthens no such distance. */
int64_t bwi_slab_lag(const bwi_lattice_table *table)
{
    int64_t longest = 0;
    int64_t period = 0;
    for (size_t axis = 0; axis < table->frame.dimension; axis++) {
        for (size_t i = 0; i < table->frame.step_count; i++)
            longest = FLINT_MAX(longest, llabs(table->frame.steps[i].by.at[axis]));
        period = FLINT_MAX(period, table->region.folding.axes[axis].period);
    }
    const bwi_table_level *level = table->region.levels;
    return table->frame.wraps != 0 || level->stride.at[level->axis] == 0 ? INT64_MAX
                                                                         : longest + period;
}

static void sweep_clear(sweep *s)
{
    for (int64_t i = 0; i <= s->frame->depth; i++)
        layer_clear(&s->layers[i]);
    for (uint32_t i = 0; i < s->job.threads; i++) {
        slab_clear(&s->workers[i].spare);
        bwi_free(s->workers[i].addends);
    }
    layer_clear(&s->stale);
    bwi_free(s->layers);
    bwi_free(s->readings);
    bwi_free(s->workers);
}

bw_status bwi_table_sweep(fmpz *terms, const bwi_lattice_table *table, bw_context *context)
{
    const bwi_table_frame *frame = &table->frame;
    BWI_SCOPED(sweep_clear)
    sweep s = {.table = table,
               .frame = frame,
               .region = &table->region,
               .layers = bwi_new((size_t)frame->depth + 1, sizeof(layer)),
               .readings = bwi_new(frame->step_count, sizeof(reading)),
               .workers = bwi_new(context->threads, sizeof(worker)),
               .lag = bwi_slab_lag(table),
               .planes = frame->slide_count + 1,
               .width = 1,
               .job = bwi_job_of(context, "stepping the table")};
    BWI_TEMPORARY(fmpz, total);
    double seconds = 0;
    int64_t reduced = -1; /* the last layer that was, or was measured */
    bwi_limb_format format = table->format;
    for (s.t = frame->first_layer; s.t <= frame->last_layer; s.t++) {
        size_t width = bwi_limb_width(&format, s.t - reduced, reduced >= 0);
        if (s.width < width && format.modulus == NULL && s.t > frame->first_layer) {
            width = bwi_limb_measure(&format, frame, s.width, largest_top(&s));
            reduced = s.t - 1;
        }
        if (s.width < FLINT_MIN(width, table->format.widest))
            refit(&s, FLINT_MIN(width, table->format.widest), seconds);
        if (s.width < width) {
            refit(&s, s.width, seconds);
            reduced = s.t - 1;
        }
        s.has_squares = aim_steps(&s);
        read_layer(terms, total, &s);
        if (s.has_squares && s.t < frame->last_layer)
            make_layer(&s, &seconds);
        BWI_TRY(s.job.status);
        layer_clear(&s.stale);
        if (s.lag == INT64_MAX)
            BWI_SWAP(layer, s.stale, *layer_at(&s, s.t + 1));
        layer_clear(layer_at(&s, s.t + 1));
        BWI_TRY(bwi_job_advance(&s.job, seconds, (double)s.t / (double)(frame->last_layer + 1)));
    }
    return BW_OK;
}
