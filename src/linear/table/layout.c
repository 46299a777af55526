#include "arith/ring/ring.h"
#include "linear/table/table.h"
#include "linear/tuning.h"

#include <float.h>

/* ---- The system's shape ---- */

static bool continues_run(const bwi_system *system, uint32_t state)
{
    const size_t first = system->row_first[state];
    const size_t length = system->row_first[state + 1] - first;
    if (first - system->row_first[state - 1] != length)
        return false;
    uint32_t difference = 0;
    for (size_t e = first; e < first + length; e++)
        difference |= system->sources[e] - system->sources[e - length] - 1;
    return difference == 0;
}

bwi_row_run bwi_row_run_at(const bwi_system *system, uint32_t class_index, uint32_t low)
{
    const uint32_t first = system->class_first[class_index];
    uint32_t high = low + 1;
    while (high < bwi_class_size(system, class_index) && continues_run(system, first + high))
        high++;
    const size_t *row = system->row_first + first + low;
    return (bwi_row_run){low, high, (uint32_t)row[0], (uint32_t)(row[1] - row[0])};
}

/* All rows of a run have the same length and shifts, so only its first is looked at. */
static void measure_runs(bwi_layout *layout)
{
    const bwi_system *system = layout->system;
    int64_t least = INT64_MAX;
    int64_t most = INT64_MIN;
    for (uint32_t c = 0; c < system->period; c++) {
        const int64_t offset = system->class_first[bwi_class_before(system, c)];
        for (bwi_row_run run = {0}; run.high < bwi_class_size(system, c); layout->runs++) {
            run = bwi_row_run_at(system, c, run.high);
            layout->run_edges += run.count;
            for (size_t e = 0; e < run.count; e++) {
                const int64_t shift = offset + run.low - system->sources[run.first_source + e];
                least = FLINT_MIN(least, shift);
                most = FLINT_MAX(most, shift);
            }
        }
    }
    layout->least_shift = least <= most ? least : 0;
    layout->most_shift = least <= most ? most : 0;
}

static bwi_window start_window(const bwi_system *system)
{
    bwi_window window = {0, bwi_class_size(system, 0)};
    while (window.high > 0 && system->start[window.high - 1] == 0)
        window.high--;
    while (window.low < window.high && system->start[window.low] == 0)
        window.low++;
    return window;
}

/* ---- Limbs and blocks ---- */

/* t steps multiply the largest word by at most factors[t - 1], for t up to `steps`. */
typedef struct {
    uint64_t factors[BWI_MAX_HEADROOM];
    uint32_t steps;
} growth;

/* A step makes each word a sum of at most `longest_row` others, so its powers serve. But a few long
 * rows would make them far too large; then the first factors are measured. */
static growth growth_of(const bwi_system *system)
{
    const size_t longest_row = bwi_system_longest_row(system);
    growth g = {.steps = 0};
    if (longest_row > BWI_UNEVEN_ROWS * (bwi_system_edges(system) / system->states + 1)) {
        double measured[BWI_MEASURED_STEPS + 1];
        bwi_system_growth(measured, system, BWI_MEASURED_STEPS);
        /* While all the sums are under 2^53, none is rounded. */
        for (; g.steps < BWI_MEASURED_STEPS && measured[g.steps + 1] < 0x1p53; g.steps++)
            g.factors[g.steps] = (uint64_t)measured[g.steps + 1];
    }
    uint64_t factor = g.steps == 0 ? 1 : g.factors[g.steps - 1];
    while (g.steps < BWI_MAX_HEADROOM && !__builtin_mul_overflow(factor, longest_row, &factor))
        g.factors[g.steps++] = factor;
    return g;
}

/* How many steps keep words of at most `bound` under 2^64. */
static uint32_t safe_steps(uint64_t bound, const growth *g)
{
    uint32_t steps = 0;
    while (steps < g->steps && (bwi_u128)bound * g->factors[steps] <= UINT64_MAX)
        steps++;
    return steps;
}

/* After a carry, a limb is its own low `radix` bits plus the high bits of the word below. That is
 * under 2^33 in radix 2^32, and never under a start weight. */
static uint64_t carried_bound(uint32_t radix)
{
    return (UINT64_MAX >> (64 - radix)) + (UINT64_MAX >> radix);
}

static void choose_for_word(bwi_layout *layout, const growth *g)
{
    layout->word_modulus = mpz_get_ui(layout->modulus);
    layout->width = 1;
    layout->blocks = 1;
    layout->headroom = safe_steps(layout->word_modulus - 1, g);
    if (layout->headroom < BWI_LEAST_NARROW_STEPS && layout->word_modulus > UINT32_MAX) {
        layout->width = 2;
        layout->headroom = safe_steps(UINT32_MAX, g);
    }
}

/* A larger radix means fewer limbs and more carries. */
static void choose_radix(bwi_layout *layout, const growth *g, double limb_seconds)
{
    double best = INFINITY;
    for (uint32_t radix = 32; radix <= 62; radix++) {
        const uint32_t steps = safe_steps(carried_bound(radix), g);
        if (steps == 0)
            break;
        const double seconds = (limb_seconds + BWI_RATE(limb_sum) / steps) / radix;
        if (seconds < best) {
            best = seconds;
            layout->radix = radix;
            layout->headroom = steps;
        }
    }
}

/* Narrow blocks waste least at the top of a number; wide ones make short runs long. */
static void choose_blocks(bwi_layout *layout, double run_length)
{
    const double most_bits = layout->modulus == NULL
                                 ? INFINITY
                                 : (double)(mpz_sizeinbase(layout->modulus, 2) + BWI_SLACK_BITS);
    const double limbs = fmin(layout->bits, most_bits) / layout->radix;
    size_t width = 4;
    while ((double)(2 * width * BWI_LEAST_BLOCKS) <= limbs &&
           ((double)width * run_length < BWI_FULL_RUN_WORDS ||
            width * layout->largest_class < BWI_FULL_BLOCK_WORDS))
        width *= 2;
    layout->width = width;
    layout->blocks = ceil(limbs / (double)width);
    if (layout->modulus != NULL)
        layout->most_blocks = (size_t)ceil(most_bits / (double)(layout->radix * width));
}

static bwi_layout shape_of(const bwi_system *system, double steps, mpz_srcptr modulus)
{
    bwi_layout layout = {.system = system,
                         .start = start_window(system),
                         .largest_class = bwi_system_largest_class(system),
                         .modulus = modulus,
                         .radix = 32,
                         .most_blocks = SIZE_MAX,
                         .steps = steps};
    measure_runs(&layout);
    return layout;
}

/* ---- Cells ---- */

/* Exact numbers grow with the time, as the window often does: their mean share of the last bits. */
static const double MEAN_SHARE = 0.6;

/* Gives the layout the width and the speed of cells that reach its bits. */
static void size_cells(bwi_layout *layout)
{
    const bwi_cells cells = layout->cells;
    const double edges = (double)bwi_system_edges(layout->system);
    const double states = layout->system->states;
    const double bits = fmin(layout->bits, 2 * BWI_MAX_BITS);
    double edge = BWI_WEIGHTED_EDGE_SECONDS;
    double row = BWI_WEIGHTED_ROW_SECONDS;
    double bytes = sizeof(uint64_t);
    if (layout->has_floats) {
        bytes = 2 * sizeof(double);
    } else if (cells.kind == BWI_BALL_CELLS) {
        edge = BWI_BALL_EDGE_SECONDS + bwi_gmp_seconds(bits, bits);
        row = BWI_RATE(ball_call);
        bytes = bwi_cell_bytes(cells, bits);
    } else if (cells.kind == BWI_INTEGER_CELLS) {
        const bool is_exact = cells.modulus == NULL;
        edge = bwi_gmp_seconds(is_exact ? MEAN_SHARE * bits : bits, layout->weight_bits);
        row = is_exact ? BWI_MPZ_CALL_SECONDS : 3 * edge;
        bytes = BWI_MPZ_BYTES + (is_exact ? 1 : 2) * bits / 8;
    } else {
        row += layout->dense_words / states * bwi_ring_dot_seconds(layout->modulus);
    }
    layout->width = (size_t)ceil(bytes / sizeof(uint64_t));
    layout->position_seconds = row + (edges - layout->dense_edges) / states * edge;
}

static bwi_layout with_cells(bwi_layout layout, bwi_cells cells)
{
    const bwi_system *system = layout.system;
    layout.has_cells = true;
    layout.cells = cells;
    layout.word_modulus = cells.word_modulus;
    layout.radix = FLINT_BITS;
    layout.blocks = layout.headroom = 1;
    if (cells.kind == BWI_BALL_CELLS) {
        layout.weight_bits = layout.bits = (double)cells.precision;
    } else if (layout.modulus != NULL) {
        layout.weight_bits = layout.bits = (double)mpz_sizeinbase(layout.modulus, 2);
    } else {
        layout.bits = bwi_system_bits(system, layout.steps);
        layout.weight_bits = bwi_system_weight_bits(system);
    }
    for (uint32_t i = 0; i < system->states && cells.kind == BWI_WORD_CELLS; i++) {
        const bwi_window span = bwi_dense_span(system, i);
        layout.dense_words += span.high - span.low;
        layout.dense_edges +=
            span.high == 0 ? 0 : (double)(system->row_first[i + 1] - system->row_first[i]);
    }
    size_cells(&layout);
    return layout;
}

/* Of one vector's weights: by number, and for words and doubles by edge. */
static bwi_cost weights_cost(const bwi_layout *layout)
{
    if (!layout->has_cells) {
        const double edges = (double)layout->repeated_edges;
        return (bwi_cost){edges * BWI_PREPARE_SECONDS,
                          edges == 0 ? 0 : 4 * edges + 16.0 * layout->system->states};
    }
    const bwi_system *system = layout->system;
    const double bits = layout->weight_bits;
    const double count = (double)system->weights->count;
    const double each = (system->weights->has_fraction ? 8 : 2) * bwi_gmp_seconds(bits, FLINT_BITS);
    const bool is_by_edge = layout->has_floats || layout->word_modulus != 0;
    const double words =
        is_by_edge ? (double)bwi_system_edges(system) + layout->dense_words + 2.0 * system->states
                   : 0;
    /* The start is made for all states, as short as a weight. */
    const double cells = count + system->states;
    return (bwi_cost){cells * each, 8 * words + count * bwi_cell_bytes(layout->cells, bits) +
                                        system->states * bwi_cell_bytes(layout->cells, 0)};
}

/* ---- Layouts ---- */

bwi_layout bwi_layout_mirror(const bwi_layout *layout, const bwi_system *reversed)
{
    if (!layout->has_cells)
        return bwi_layout_of(reversed, layout->steps, layout->modulus);
    const bwi_layout shape = shape_of(reversed, layout->steps, layout->modulus);
    bwi_layout mirror = *layout;
    mirror.system = reversed;
    mirror.start = shape.start;
    mirror.least_shift = shape.least_shift;
    mirror.most_shift = shape.most_shift;
    return mirror;
}

bwi_layout bwi_layout_of(const bwi_system *system, double steps, mpz_srcptr modulus)
{
    const bool is_word = modulus != NULL && mpz_fits_ulong_p(modulus);
    bwi_layout layout = shape_of(system, steps, modulus);
    if (system->weights != NULL)
        return with_cells(layout, is_word ? (bwi_cells){.kind = BWI_WORD_CELLS,
                                                        .word_modulus = mpz_get_ui(modulus)}
                                          : bwi_cells_modulo(modulus));
    layout.bits = is_word ? 64 : bwi_system_bits(system, steps);
    const double row_length = (double)bwi_system_edges(system) / system->states;
    const double run_length = system->states / (double)layout.runs;
    const double limb_seconds = (row_length + 2) * BWI_RATE(vector_sum);
    const growth g = growth_of(system);
    if (is_word) {
        choose_for_word(&layout, &g);
    } else {
        choose_radix(&layout, &g, limb_seconds);
        choose_blocks(&layout, run_length);
    }
    const double normalize_seconds =
        is_word ? BWI_REDUCE_SECONDS * (double)layout.width : BWI_RATE(limb_sum);
    layout.position_seconds =
        BWI_RUN_SECONDS / run_length +
        BWI_RUN_EDGE_SECONDS * (double)layout.run_edges / system->states +
        (double)layout.width * (limb_seconds + normalize_seconds / layout.headroom);
    return layout;
}

/* ---- Costs ---- */

/* Times at which the work of a step is sampled. */
enum { SAMPLES = 8 };

/* What the smallest vector takes besides its blocks. */
static const double SMALL_BYTES = 512;

/* With no more edges than this, no row or column is too long for one step in radix 2^32. */
static const double MOST_EDGES = 0x1p31;

double bwi_layout_bytes(const bwi_layout *layout, double blocks, double threads)
{
    const double block_bytes =
        8.0 * layout->largest_class * (double)layout->width + 2 * BWI_LINE_BYTES;
    const double carry_bytes = layout->word_modulus != 0 ? 0 : 8.0 * layout->largest_class;
    return blocks * block_bytes + fmin(threads, blocks) * (block_bytes + carry_bytes);
}

/* That a number reaches. */
static double limbs_of(const bwi_layout *layout)
{
    return layout->blocks * (double)layout->width;
}

/* How many positions the window holds after so many steps. */
static double spread(const bwi_layout *layout, double time)
{
    const double size = (double)layout->system->states / layout->system->period;
    const double low = fmax(0, layout->start.low + time * (double)layout->least_shift);
    const double high = fmin(size, layout->start.high + time * (double)layout->most_shift);
    return fmax(1, high - low);
}

/* A position's share, in each step on a block, of the reductions by a modulus of many words. */
static double reduction_seconds(const bwi_layout *layout)
{
    if (layout->blocks < (double)layout->most_blocks)
        return 0;
    const double bits = limbs_of(layout) * layout->radix;
    const double slack = bits - (double)mpz_sizeinbase(layout->modulus, 2);
    const double reduction = 3 * BWI_READ_SECONDS + 2 * limbs_of(layout) * BWI_READ_LIMB_SECONDS +
                             2 * bwi_gmp_seconds(slack, bits);
    return reduction * layout->bits / slack / (layout->steps + 1) / layout->blocks;
}

/* One vector's steps, in rounds of at most `round_steps`. */
static double stepping_seconds(const bwi_layout *layout, uint32_t threads, double round_steps)
{
    const double block_bits = (double)(layout->width * layout->radix);
    const double per_position = layout->position_seconds + reduction_seconds(layout);
    double seconds = 0;
    for (int i = 0; i < SAMPLES; i++) {
        const double part = (i + 0.5) / SAMPLES;
        const double blocks = fmin(layout->blocks, 1 + floor(part * layout->bits / block_bits));
        const double step =
            blocks * (BWI_LIMB_BLOCK_SECONDS + spread(layout, part * layout->steps) * per_position);
        const double round = step * fmin(round_steps, layout->headroom);
        const uint32_t workers = bwi_useful_workers(threads, round);
        const double share = layout->has_cells ? 1 / bwi_speedup(workers)
                                               : ceil(blocks / fmin(blocks, workers)) / blocks;
        seconds += step * share * layout->steps / SAMPLES;
    }
    return seconds;
}

static double read_seconds(const bwi_layout *layout)
{
    return BWI_READ_SECONDS + limbs_of(layout) * BWI_READ_LIMB_SECONDS;
}

/* Adds what every vector needs to the rest of a cost. The reversed system may have more runs. */
static bwi_cost with_vectors(const bwi_layout *layout, double vectors, double threads_each,
                             bwi_cost rest)
{
    const bwi_system *system = layout->system;
    const double edges = (double)bwi_system_edges(system);
    /* Residues are reduced just after they spill into one block too many. */
    const double blocks = layout->blocks + (layout->blocks >= (double)layout->most_blocks);
    const double stepper_bytes = 4.0 * system->states + 8.0 * system->period +
                                 2.0 * sizeof(bwi_row_run) * (double)layout->runs;
    const bwi_cost weights = weights_cost(layout);
    const double bytes = bwi_layout_bytes(layout, blocks, threads_each) + stepper_bytes +
                         32 * limbs_of(layout) + SMALL_BYTES + weights.bytes;
    const double seconds =
        rest.seconds + vectors * ((edges + system->states) * BWI_PREPARE_SECONDS + weights.seconds);
    const bool fits = edges <= MOST_EDGES && vectors * 64 * limbs_of(layout) < BWI_MAX_BITS;
    return (bwi_cost){fits ? seconds : INFINITY,
                      BWI_MEMORY_MARGIN * (rest.bytes + vectors * bytes)};
}

static bwi_cost term_cost(const bwi_layout *layout, uint32_t threads)
{
    const uint32_t threads_each = threads > 1 ? threads / 2 : 1;
    const double bits = limbs_of(layout) * layout->radix;
    const double seconds = 2 * stepping_seconds(layout, threads_each, INFINITY) +
                           (double)layout->largest_class / threads_each *
                               (2 * read_seconds(layout) + bwi_gmp_seconds(bits, bits));
    const bool shared = bwi_useful_workers(threads, seconds / 4) > 1;
    const double reversed_bytes =
        (layout->has_cells ? 8 : 4) * (double)bwi_system_edges(layout->system) +
        20.0 * layout->system->states;
    return with_vectors(layout, 2, threads_each,
                        (bwi_cost){shared ? seconds / 2 : seconds, reversed_bytes});
}

static bwi_cost vector_cost(const bwi_layout *layout, uint64_t k, uint32_t threads)
{
    mpz_srcptr modulus = layout->modulus;
    const double count = bwi_class_size(layout->system, (uint32_t)(k % layout->system->period));
    const double bits =
        modulus == NULL ? layout->bits : fmin(layout->bits, (double)mpz_sizeinbase(modulus, 2));
    const bwi_cost rest = {stepping_seconds(layout, threads, INFINITY) +
                               count * 2 * read_seconds(layout),
                           bits <= FLINT_BITS - 2 ? 0 : count * (BWI_MPZ_BYTES + bits / 8)};
    return with_vectors(layout, 1, threads, rest);
}

/* Small weights are often quicker as repeated edges, since those need only additions. */
static bwi_layout best_layout(const bwi_system *system, double steps, mpz_srcptr modulus)
{
    const bwi_layout layout = bwi_layout_of(system, steps, modulus);
    if (system->weights == NULL)
        return layout;
    BWI_SCOPED(bwi_system_clear) bwi_system repeated = {0};
    if (!bwi_system_repeat_edges(&repeated, system))
        return layout;
    bwi_layout sums = bwi_layout_of(&repeated, steps, modulus);
    sums.system = system;
    sums.repeated_edges = bwi_system_edges(&repeated);
    const double seconds = stepping_seconds(&sums, 1, INFINITY) + weights_cost(&sums).seconds;
    return sums.repeated_edges > 0 && seconds < stepping_seconds(&layout, 1, INFINITY) ? sums
                                                                                       : layout;
}

bwi_table_plan bwi_table_plan_of(const bwi_system *system, uint64_t k, mpz_srcptr modulus,
                                 bool is_term, uint32_t threads)
{
    bwi_table_plan plan = {.layout = {.system = system, .modulus = modulus}, .indexes = {k, 0, 1}};
    if (system->states == 0)
        return plan;
    plan.layout = best_layout(system, (double)(is_term ? k - k / 2 : k), modulus);
    plan.cost = is_term ? term_cost(&plan.layout, threads) : vector_cost(&plan.layout, k, threads);
    return plan;
}

static bool fit_doubles(const fmpq *values, size_t count)
{
    bool fits = true;
    for (size_t i = 0; i < count && values != NULL; i++)
        fits &= fmpq_height_bits(values + i) <= BWI_FLOAT_FRACTION_BITS;
    return fits;
}

/* Unless terms cancel, the rounding errors of a walk's rows add up. */
bwi_table_plan bwi_ball_plan_of(const bwi_system *system, uint64_t k, slong precision,
                                slong needed_bits, bool is_term, uint32_t threads)
{
    bwi_table_plan plan = {.layout = {.system = system}, .indexes = {k, 0, 1}};
    if (system->states == 0)
        return plan;
    const double row_length = (double)bwi_system_edges(system) / system->states;
    const slong lost_bits = (slong)ceil(log2(((double)k + 1) * (row_length + 2)));
    bwi_layout layout = shape_of(system, ceil((double)k / (is_term ? 2 : 1)), NULL);
    layout.has_floats = needed_bits + lost_bits + BWI_FLOAT_SPARE_BITS < DBL_MANT_DIG &&
                        fit_doubles(system->weights->values, system->weights->count) &&
                        fit_doubles(system->start_values, system->states);
    plan.layout =
        with_cells(layout, (bwi_cells){.kind = BWI_BALL_CELLS,
                                       .precision = FLINT_MAX(precision + lost_bits, FLINT_BITS)});
    plan.cost = is_term ? term_cost(&plan.layout, threads) : vector_cost(&plan.layout, k, threads);
    plan.cost.seconds += plan.layout.largest_class * BWI_RATE(ball_call);
    return plan;
}

static double last_of(bwi_progression indexes, uint64_t terms)
{
    return (double)indexes.first + (double)indexes.stride * ((double)terms - 1);
}

bwi_table_plan bwi_stream_plan_of(const bwi_system *system, bwi_progression indexes,
                                  mpz_srcptr modulus, uint32_t threads)
{
    bwi_table_plan plan = {.layout = {.system = system, .modulus = modulus}, .indexes = indexes};
    if (system->states > 0 && indexes.count > 0)
        plan.layout = best_layout(system, last_of(indexes, indexes.count), modulus);
    plan.cost = bwi_stream_cost(&plan, indexes.count, threads);
    return plan;
}

/* The same limbs and blocks, for fewer steps. */
static bwi_layout shortened(bwi_layout layout, double steps)
{
    if (layout.has_cells && layout.modulus == NULL && steps < layout.steps) {
        layout.bits = bwi_system_bits(layout.system, steps);
        size_cells(&layout);
    } else if (!layout.has_cells && layout.word_modulus == 0 && steps < layout.steps) {
        layout.bits = bwi_system_bits(layout.system, steps);
        layout.blocks =
            fmin(layout.blocks, ceil(layout.bits / layout.radix / (double)layout.width));
    }
    layout.steps = steps;
    return layout;
}

bwi_cost bwi_stream_cost(const bwi_table_plan *plan, uint64_t terms, uint32_t threads)
{
    const bwi_system *system = plan->layout.system;
    const double count = (double)terms;
    if (system->states == 0 || terms == 0)
        return (bwi_cost){count * BWI_MPZ_CALL_SECONDS, 0};
    const bwi_layout layout = shortened(plan->layout, last_of(plan->indexes, terms));
    double ends = 0;
    for (uint32_t state = 0; state < system->states; state++)
        ends += system->end[state] != 0;
    const double first = (double)plan->indexes.first;
    const double share = layout.modulus != NULL ? 1 : (1 + first / (layout.steps + 1)) / 2;
    const double limb = BWI_READ_LIMB_SECONDS + ends / system->period * BWI_WORD_TERM_SECONDS;
    const double term = 3 * BWI_READ_SECONDS + share * limbs_of(&layout) * limb;
    const double stepping = stepping_seconds(&layout, threads, layout.steps / count);
    return with_vectors(&layout, 1, threads, (bwi_cost){stepping + count * term, 0});
}
