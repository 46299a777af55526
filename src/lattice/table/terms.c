/* Pricing a lattice's table from samples of its layers, and giving its terms. */
#include "lattice/table/parts.h"

/* So many layers are sampled, each at so many positions of a level, by the number of levels. */
enum { SAMPLED_LAYERS = 16 };
static const int64_t SAMPLES[BW_MAX_DIMENSION + 1] = {0, 0, 8, 5, 4, 3, 3};

/* The largest layer may lie between two samples, and slabs and the heap have room to spare. */
static const double MEMORY_MARGIN = 1.9;
enum { LAYER_ROWS = 4, NODE_BYTES = 32, SLAB_BYTES = 256 };

/* In operations: a row's own work, and that for each of its steps, sides and boxes; folding a step,
 * for each pair of axes; looking up a target; and reducing a cell of one, two or more limbs. */
enum { ROW = 60, STEP = 30, FOLD = 5, SIDE = 4, BOX = 4, TARGET = 60 };
static const double REDUCTION[] = {3, 12, 150};

typedef struct {
    double slabs, rows, cells;
} layer_size;

/* Each sample stands for `share` of its like. The sides that end a span are worth keeping. A level
 * knows nothing of the later ones' sides, so in a simplex every sample could miss. One that does
 * cuts off its part of the region, and gives false: the layer must be sampled again. */
static bool sample(layer_size *size, bwi_table_region *region, size_t depth, bw_point from,
                   int64_t layer, double share)
{
    bwi_table_level *level = &region->levels[depth];
    size_t tight[2] = {SIZE_MAX, SIZE_MAX};
    const bwi_positions span = bwi_level_span(level, &from, layer, tight);
    const int64_t count = span.high - span.low;
    for (size_t i = 0; i < 2; i++)
        if (tight[i] != SIZE_MAX)
            level->sides[tight[i]].is_kept = true;
    if (depth == 0)
        *size = (layer_size){.slabs = (double)count};
    else if (count == 0 && bwi_region_cut_off(region, level->sides[tight[0]],
                                              level->sides[tight[1]], &from, layer))
        return false;
    if (depth + 1 == region->level_count) {
        size->rows += count > 0 ? share : share / 4;
        size->cells += share * (double)count;
        return true;
    }
    const int64_t samples = FLINT_MIN(count, SAMPLES[region->level_count]);
    for (int64_t i = 0; i < samples; i++)
        if (!sample(
                size, region, depth + 1,
                bwi_point_add(from, span.low + count * (2 * i + 1) / (2 * samples), level->stride),
                layer, share * (double)count / (double)samples))
            return false;
    return true;
}

static void drop_idle_sides(bwi_table_level *level)
{
    size_t kept = 0;
    for (size_t i = 0; i < level->side_count; i++)
        if (level->sides[i].is_kept)
            level->sides[kept++] = level->sides[i];
    level->side_count = kept;
}

static double row_seconds(const bwi_lattice_table *table)
{
    const bwi_table_frame *frame = &table->frame;
    const bwi_table_region *region = &table->region;
    const size_t steps = frame->step_count + 2 * frame->slide_count;
    const size_t boxes = frame->blocked.count * (1 + frame->slide_count) +
                         frame->sources.count * (frame->is_paths + frame->first_arrival);
    const size_t fold = region->folding.folds ? FOLD * frame->dimension * frame->dimension : 0;
    return (double)(ROW + steps * (STEP + fold) + boxes * BOX +
                    region->levels[region->level_count - 1].side_count * SIDE) *
           BWI_RATE(operation);
}

static bwi_cost layer_cost(const bwi_lattice_table *table, layer_size size, int64_t layer,
                           uint32_t threads)
{
    const bwi_limb_format *format = &table->format;
    const size_t needed = bwi_limb_likely_width(format, layer);
    const size_t width = FLINT_MIN(needed, format->widest);
    const double cells = size.cells * (double)(table->frame.slide_count + 1);
    /* A lone slab never gets memory that is still in the cache. A layer costs a few rows itself. */
    const double words = size.cells * (double)width * (size.slabs > 1 ? 1 : 2);
    double seconds = bwi_layer_seconds(table, size.rows + LAYER_ROWS, words);
    if (needed > width) {
        const double room = (double)(width * format->radix) - format->reduced_bits;
        seconds += cells * (double)table->frame.depth * format->growth /
                   fmax(room, format->growth) * REDUCTION[FLINT_MIN(width, 3) - 1] *
                   BWI_RATE(operation);
    }
    const uint32_t workers =
        bwi_useful_workers((uint32_t)fmin(threads, fmax(1, size.slabs)), seconds);
    /* The oldest layer lingers at the ends of each stretch. */
    const double stretches = workers == 1 ? 1 : workers * BWI_STRETCHES_PER_WORKER;
    const double lingering = stretches * 2 * (double)bwi_slab_lag(table) / fmax(1, size.slabs);
    const double layers =
        ceil((double)table->frame.depth / (double)table->region.period) + fmin(1, lingering);
    return (bwi_cost){seconds / bwi_speedup(workers),
                      MEMORY_MARGIN * layers *
                          (cells * (double)(width * sizeof(uint64_t)) + size.rows * NODE_BYTES +
                           size.slabs * SLAB_BYTES)};
}

static bwi_cost terms_cost(const bwi_lattice_table *table)
{
    const bwi_table_frame *frame = &table->frame;
    const size_t needed = bwi_limb_likely_width(&table->format, frame->last_layer);
    const double width = (double)FLINT_MIN(needed, table->format.widest);
    const double targets = bwi_boxes_volume(&frame->targets);
    const double readings = (double)(frame->sums_layers ? frame->last_layer + 1 : frame->terms);
    const double value =
        table->row_seconds + width * (2 * BWI_RATE(integer_call) + width * BWI_RATE(limb_sum) / 2);
    const double each =
        readings * TARGET * BWI_RATE(operation) + (frame->is_paths ? 1 : readings) * value;
    return (bwi_cost){targets * each,
                      (double)frame->terms * (width * sizeof(uint64_t) + 2 * BWI_HEAP_BLOCK_BYTES)};
}

static void price(bwi_lattice_table *table, uint32_t threads)
{
    bwi_table_region *region = &table->region;
    const int64_t last = table->frame.last_layer;
    const int64_t count = FLINT_MIN(last, SAMPLED_LAYERS);
    layer_size sizes[SAMPLED_LAYERS + 1] = {0};
    for (int64_t i = 0; i <= count; i++) {
        int64_t layer = last * i / FLINT_MAX(count, 1);
        bw_point origin;
        while (!bwi_layer_origin(&origin, region, layer))
            layer++;
        while (!sample(&sizes[i], region, 0, origin, layer, 1))
            continue;
    }
    for (size_t i = 0; i < region->level_count; i++)
        drop_idle_sides(&region->levels[i]);
    table->row_seconds = row_seconds(table);
    for (int64_t i = 0; i <= count; i++) {
        bwi_cost cost = layer_cost(table, sizes[i], last * i / FLINT_MAX(count, 1), threads);
        cost.seconds *= (double)(last + 1) / (double)region->period / (double)FLINT_MAX(count, 1) /
                        (i == 0 || i == count ? 2 : 1);
        table->cost = bwi_cost_then(table->cost, cost);
    }
    table->cost = bwi_cost_sum(table->cost, terms_cost(table));
}

double bwi_lattice_table_plan_seconds(const bwi_lattice *lattice)
{
    return pow(3, (double)lattice->dimension) * (2000 + 20 * (double)lattice->move_count) *
           BWI_RATE(operation);
}

bwi_lattice_table *bwi_lattice_table_new(const char **obstacle, const bwi_table_request *request)
{
    bwi_lattice_table *table = bwi_new(1, sizeof *table);
    const bwi_table_frame *frame = &table->frame;
    *obstacle = bwi_table_frame_set(&table->frame, request);
    const bool has_layers = frame->last_layer >= frame->first_layer;
    if (*obstacle == NULL && has_layers)
        *obstacle = bwi_table_region_set(&table->region, frame);
    if (*obstacle == NULL && request->modulus != NULL &&
        !(mpz_gcd_ui(NULL, request->modulus, (ulong)frame->denominator) == 1 &&
          bwi_are_invertible(&frame->start_weight, 1, request->modulus)))
        *obstacle = "a denominator shares a factor with the modulus";
    if (*obstacle != NULL) {
        bwi_lattice_table_free(table);
        return NULL;
    }
    table->format = bwi_limb_format_of(frame, request->modulus);
    if (has_layers)
        price(table, request->threads);
    table->cost.seconds += bwi_lattice_table_plan_seconds(request->lattice);
    return table;
}

void bwi_lattice_table_free(void *table)
{
    bwi_table_frame_clear(&((bwi_lattice_table *)table)->frame);
    bwi_table_region_clear(&((bwi_lattice_table *)table)->region);
    bwi_free(table);
}

bwi_cost bwi_lattice_table_cost(const bwi_lattice_table *table)
{
    return table->cost;
}

double bwi_lattice_table_narrow_bits(const bwi_lattice_table *table)
{
    const bwi_limb_format *format = &table->format;
    const double bits =
        format->expected_bits + (double)table->frame.last_layer * format->expected_growth;
    return format->is_narrow && table->frame.denominator == 1 ? bits + 1 : 0;
}

bw_status bwi_lattice_table_run(bwi_term_fn take, void *data, bwi_scale *scale,
                                const bwi_lattice_table *table, bw_context *context)
{
    const bwi_table_frame *frame = &table->frame;
    BWI_TEMPORARY(bwi_fmpz_vec, terms, frame->terms);
    BWI_SCOPED(bwi_scale_clear) bwi_scale own = {0};
    BWI_TEMPORARY(mpz, value);
    BWI_TEMPORARY(mpz, stride);
    if (frame->last_layer >= frame->first_layer) {
        BWI_TRY(bwi_table_sweep(terms->at, table, context));
        mpz_set_si(value, frame->term_layer);
        mpz_set_si(stride, frame->layer_stride);
        bwi_scale_multiply(&own, &frame->start_weight, NULL, NULL);
        bwi_scale_divide(&own, &(fmpz){frame->denominator}, value, stride);
    }
    return bwi_scale_give(take, data, scale, terms->at,
                          (bwi_progression){0, 1, (uint64_t)frame->terms}, &own,
                          table->format.modulus);
}
