/* A move is made range by range: along the rows, and then along the columns. One rectangle of steps
 * on an open board moves each coordinate on its own, so its walks are a product of two on lines. */
#include "board/running_sums.h"

#include "arith/number.h"
#include "arith/sliding_sum.h"
#include "board/dice.h"

#include <flint/ulong_extras.h>

/* Columns are summed so many at a time. A cost is the mean of so many moves. */
enum {
    LANES = 256,
    SAMPLED_MOVES = 16,
    SIDE_SUMS = 3,
    MOST_RUNS = BWI_LENGTH(((bwi_unwrapped *)0)->runs)
};
#define MOVE_SECONDS (150 * BWI_RATE(operation))
#define WEIGHING_SECONDS (600 * BWI_RATE(operation))
/* The start takes as long as so many moves on a few squares, and a blocked rectangle as that share
 * of a range. */
static const double SETUP_MOVES = 16, BLOCK_SHARE = 0.06;

typedef struct {
    bwi_board_instance instance;
    bw_question question; /* a line has its own, with these three */
    bwi_step_range range;
    bw_rectangle start, end;
    bwi_dice dice;
    bool is_dice; /* it is counted as those, and holds no squares */

    bwi_cells cells;
    uint64_t horizon, empty_walks;
    bwi_axis axes[2];
    bw_rectangle window, live; /* the squares that are held, and those whose counts matter now */
    bwi_cell_array now, next, rows, sums;
    /* For each run of each side of each range: what it is multiplied by. */
    fmpq *factors;
    bwi_cell_array factor_cells;
    /* For each square: 1 over the weight of its legal moves, or the weight of those that leave. */
    bwi_cell_array square_weights;
    bwi_job *job;
    double square_seconds;
} grid;

enum { TOTAL, SUM, ACROSS, UPWARD, DENOMINATOR, REGISTERS };

struct bwi_running_sums {
    grid grids[2];
    size_t count;
    bwi_cost cost;
    uint64_t moves;
    bwi_cell_array registers;
    bwi_job job;
};

/* ---- The squares that matter ---- */

/* Those that so many moves reach, and from which the rest may reach an end. */
static bw_rectangle live_after(const grid *g, uint64_t moves)
{
    bwi_interval sides[2];
    for (int is_y = 0; is_y < 2; is_y++) {
        const bwi_axis axis = g->axes[is_y];
        const bwi_interval starts = bwi_range_on(axis.f, g->instance.start_box);
        bwi_interval side = {starts.low + axis.gain.low * moves,
                             starts.high + axis.gain.high * moves};
        if (!axis.wraps)
            side = bwi_overlap(
                side, bwi_axis_around(&axis, g->instance.end_box, g->horizon - moves, true));
        sides[is_y] = bwi_overlap(bwi_axis_on_board(&axis, side), bwi_range_on(axis.f, g->window));
    }
    return bwi_rectangle_with_sides(sides[0], sides[1]);
}

/* False if it passes 2^62. */
static bool find_window(grid *g)
{
    bwi_interval sides[2];
    for (int is_y = 0; is_y < 2; is_y++) {
        const bwi_axis axis = g->axes[is_y];
        sides[is_y] =
            bwi_overlap(bwi_axis_on_board(&axis, bwi_axis_between(&axis, &g->instance, g->horizon)),
                        bwi_range_on(axis.f, g->instance.room));
    }
    g->window = bwi_rectangle_with_sides(sides[0], sides[1]);
    return bwi_rectangle_is_in_reach(g->window);
}

static bw_rectangle as_row(bw_rectangle r, bool is_y)
{
    return is_y ? (bw_rectangle){r.y_min, r.y_max, 0, 0} : (bw_rectangle){r.x_min, r.x_max, 0, 0};
}

/* The walks of one coordinate. Those of x carry the weight. */
static void keep_line(grid *g, bool is_y)
{
    bwi_board_instance *line = &g->instance;
    g->axes[0] = g->axes[is_y];
    g->axes[0].f = BWI_AXES[0];
    g->axes[1] = (bwi_axis){.f = BWI_AXES[1]};
    g->question = *line->question;
    g->range = (bwi_step_range){as_row(g->question.ranges->steps, is_y),
                                is_y ? BWI_WEIGHT_ONE : g->question.ranges->weight};
    g->question.ranges = &g->range;
    g->question.weights = is_y ? NULL : g->question.weights;
    g->question.rules &= ~(uint32_t)(BW_WRAP_X | BW_WRAP_Y);
    g->question.rules |= g->axes[0].wraps ? BW_WRAP_X : 0;
    line->question = &g->question;
    line->board = line->room = as_row(line->board, is_y);
    line->start_box = g->start = as_row(line->start_box, is_y);
    line->end_box = g->end = as_row(line->end_box, is_y);
    line->starts = (bwi_region){&g->start, 1, 0};
    line->ends = (bwi_region){&g->end, 1, 0};
}

static const char *find_obstacle(const bwi_board_instance *instance)
{
    const bw_question *question = instance->question;
    for (size_t i = 0; i < question->move_count; i++)
        if (question->moves[i].kind != BWI_STEP)
            return "some moves are no plain steps";
    if (bwi_instance_is_empty(instance))
        return "the counts are all 0";
    return instance->closed ? "each start has its own end" : NULL;
}

static size_t factor_count(const grid *g)
{
    return g->instance.question->range_count * 2 * MOST_RUNS;
}

void bwi_running_sums_free(bwi_running_sums **variable)
{
    bwi_running_sums *sums = *variable;
    if (sums == NULL)
        return;
    for (grid *g = sums->grids; g < sums->grids + sums->count; g++) {
        bwi_cell_array *arrays[] = {&g->now,  &g->next,         &g->rows,
                                    &g->sums, &g->factor_cells, &g->square_weights};
        for (size_t i = 0; i < BWI_LENGTH(arrays); i++)
            bwi_cell_array_clear(arrays[i]);
        if (g->factors != NULL)
            _fmpq_vec_clear(g->factors, (slong)factor_count(g));
    }
    bwi_cell_array_clear(&sums->registers);
    bwi_free(sums);
}

/* ---- Cost ---- */

static bool draws_legal(const grid *g)
{
    return bwi_question_draws_legal(g->instance.question);
}

static const fmpq *weight_of(const grid *g, size_t range)
{
    return bwi_question_weight(g->instance.question, g->instance.question->ranges[range].weight);
}

static bool has_rows(const grid *g)
{
    return g->axes[1].down + g->axes[1].up > 0;
}

/* What a move adds to the integers, at most. The weights of the legal moves are up to some T, and
 * lcm(1..T) < 2^(1.5 T). */
static double bits_per_move(const grid *g)
{
    BWI_TEMPORARY(fmpz, denominator);
    bwi_question_denominator(denominator, g->instance.question);
    const double bits =
        bwi_question_move_bits(g->instance.question) + fmpz_dlog(denominator) / M_LN2;
    return draws_legal(g) ? fmin(1.5 * exp2(bits + 1), bits * bwi_rectangle_area(g->window)) : bits;
}

static bwi_cost grid_cost(const grid *g)
{
    const bw_question *question = g->instance.question;
    const double moves = (double)g->horizon;
    const double held = bwi_rectangle_area(g->window);
    const double move_bits = bits_per_move(g);
    const double bits = moves * move_bits + log2(1 + held);
    const double sum = bwi_cell_seconds(g->cells, bits);
    const bool weighs_squares = draws_legal(g) || g->instance.leaves;
    double sums =
        weighs_squares ? 3 + (bwi_cells_are_exact(g->cells) ? move_bits / FLINT_BITS : 0) : 0;
    for (size_t i = 0; i < question->range_count; i++) {
        const bw_rectangle r = question->ranges[i].steps;
        sums += (r.x_min < r.x_max ? SIDE_SUMS : 1) + (r.y_min < r.y_max ? SIDE_SUMS : 0) +
                (fmpz_is_one(fmpq_numref(weight_of(g, i))) ? 0 : 4);
    }
    double live = 0;
    for (uint64_t i = 0; i < SAMPLED_MOVES; i++)
        live += bwi_rectangle_area(
            live_after(g, (uint64_t)((bwi_u128)g->horizon * (2 * i + 1) / (2 * SAMPLED_MOVES))));
    const double calls =
        (double)question->range_count + BLOCK_SHARE * (double)g->instance.blocked.count;
    const double arrays = has_rows(g) ? 3 : 2;
    const double bytes =
        held * (arrays * bwi_cell_bytes(g->cells, bits) +
                (weighs_squares ? sizeof(fmpq) + bwi_cell_bytes(g->cells, move_bits) : 0));
    return (bwi_cost){(moves + SETUP_MOVES) * calls * MOVE_SECONDS +
                          moves * live / SAMPLED_MOVES * sums * sum +
                          held * (sums * sum + (weighs_squares ? calls * WEIGHING_SECONDS : 0)),
                      bytes};
}

/* A line whose edges are out of the way is a sum of dice. */
static bwi_cost plan_dice(grid *g, uint64_t terms)
{
    const bwi_axis *axis = &g->axes[0];
    const bw_rectangle ends = bwi_rectangle_intersect(g->end, g->window);
    if (draws_legal(g) || bwi_rectangle_is_empty(ends) || g->horizon == 0 ||
        g->horizon > BWI_MAX_COORDINATE ||
        !bwi_interval_covers(axis->board, bwi_axis_between(axis, &g->instance, g->horizon)))
        return BWI_OUT_OF_REACH;
    const uint64_t modulus = g->cells.word_modulus;
    g->dice = (bwi_dice){axis->gain, bwi_range_on(axis->f, g->start), bwi_range_on(axis->f, ends),
                         n_is_prime(modulus) ? modulus : 0};
    const double k = (double)g->horizon;
    const double bits = k * (double)(fmpz_bits(fmpq_numref(weight_of(g, 0))) - 1);
    const double counts = bwi_question_has(&g->question, BW_AT_MOST) ? k : (double)terms;
    const bwi_cost each =
        bwi_cost_sum(bwi_dice_cost(&g->dice, g->horizon), bwi_mul_cost(bits + 1, 1));
    return (bwi_cost){k * MOVE_SECONDS + counts * each.seconds, each.bytes};
}

static bw_status read_dice(const grid *g, uint64_t k, void *cell)
{
    BWI_TEMPORARY(fmpq, count);
    BWI_TEMPORARY(fmpz, weight);
    BWI_TRY(bwi_dice_count(fmpq_numref(count), &g->dice, k, g->job));
    fmpz_pow_ui(weight, fmpq_numref(weight_of(g, 0)), k);
    fmpq_mul_fmpz(count, count, weight);
    BWI_SCOPED(bwi_cell_array_clear)
    bwi_cell_array made = bwi_cells_of_fractions(g->cells, count, 1);
    bwi_cell_set(g->cells, cell, made.items);
    return BW_OK;
}

/* ---- The plan ---- */

bwi_running_sums *bwi_running_sums_new(const char **obstacle, const bwi_board_instance *instance,
                                       uint64_t horizon, uint64_t terms, bwi_cells cells)
{
    *obstacle = find_obstacle(instance);
    if (*obstacle != NULL)
        return NULL;
    const bool is_product = instance->question->range_count == 1 && instance->blocked.count == 0 &&
                            instance->walls.count == 0 && !instance->first_arrival &&
                            !instance->leaves && instance->starts.count == 1 &&
                            instance->ends.count == 1;
    bwi_running_sums *sums = bwi_new(1, sizeof *sums);
    sums->count = is_product ? 2 : 1;
    for (size_t i = 0; i < sums->count; i++) {
        grid *g = &sums->grids[i];
        *g = (grid){.instance = *instance,
                    .cells = cells,
                    .horizon = horizon,
                    .axes = {bwi_axis_of(instance->question, BWI_AXES[0]),
                             bwi_axis_of(instance->question, BWI_AXES[1])},
                    .job = &sums->job};
        if (is_product)
            keep_line(g, i == 1);
        if (!find_window(g))
            *obstacle = "the walks can reach past 2^62";
        const bwi_cost stepped = grid_cost(g);
        const bwi_cost direct = is_product ? plan_dice(g, terms) : BWI_OUT_OF_REACH;
        g->is_dice = direct.seconds < stepped.seconds;
        sums->cost = bwi_cost_sum(sums->cost, g->is_dice ? direct : stepped);
    }
    if (*obstacle == NULL)
        return sums;
    bwi_free(sums);
    return NULL;
}

bwi_cost bwi_running_sums_cost(const bwi_running_sums *sums)
{
    return sums->cost;
}

/* ---- One move ---- */

static size_t width_of(const grid *g)
{
    return (size_t)(g->window.x_max - g->window.x_min) + 1;
}

static size_t index_of(const grid *g, int64_t x, int64_t y)
{
    return (size_t)(y - g->window.y_min) * width_of(g) + (size_t)(x - g->window.x_min);
}

static void *cell_of(const grid *g, bwi_cell_array array, int64_t x, int64_t y)
{
    return bwi_cell_at(g->cells, array.items, index_of(g, x, y));
}

static void clear_squares(const grid *g, bwi_cell_array array, bw_rectangle r)
{
    for (int64_t y = r.y_min; y <= r.y_max && r.x_min <= r.x_max; y++)
        bwi_cells_zero(g->cells, cell_of(g, array, r.x_min, y), (size_t)(r.x_max - r.x_min + 1));
}

static void clear_region(const grid *g, const bwi_region *region)
{
    for (size_t i = 0; i < region->count; i++)
        clear_squares(g, g->now, bwi_rectangle_intersect(region->rectangles[i], g->live));
}

static bwi_unwrapped side_of(const grid *g, size_t range, int is_y)
{
    const bwi_vector periods = bwi_instance_periods(&g->instance);
    return bwi_unwrap(bwi_range_on(BWI_AXES[is_y], g->instance.question->ranges[range].steps),
                      is_y ? periods.y : periods.x);
}

/* Keeps to the steps that lead from one rectangle to the other, and the places that they reach. */
static bool plan_pass(bwi_sliding_sum *p, const grid *g, bw_rectangle to, bw_rectangle from,
                      bwi_interval steps, int is_y)
{
    const bwi_i128 origin = is_y ? g->window.y_min : g->window.x_min;
    const bwi_interval in = bwi_range_on(BWI_AXES[is_y], from);
    bwi_interval out = bwi_range_on(BWI_AXES[is_y], to);
    steps = bwi_overlap(steps, (bwi_interval){out.low - in.high, out.high - in.low});
    out = bwi_overlap(out, (bwi_interval){in.low + steps.low, in.high + steps.high});
    *p = (bwi_sliding_sum){.out_low = (int64_t)(out.low - origin),
                           .out_high = (int64_t)(out.high - origin),
                           .in_low = (int64_t)(in.low - origin),
                           .in_high = (int64_t)(in.high - origin),
                           .least = (int64_t)steps.low,
                           .most = (int64_t)steps.high,
                           .stride = is_y ? width_of(g) : 1};
    return steps.low <= steps.high;
}

/* By one side of a range. The rectangles agree along the other axis. */
static bw_status add_side(const grid *g, bwi_cell_array out, bw_rectangle to, bwi_cell_array in,
                          bw_rectangle from, size_t range, int is_y)
{
    const bwi_unwrapped side = side_of(g, range, is_y);
    for (size_t run = 0; run < side.count; run++) {
        bwi_sliding_sum p;
        if (!plan_pass(&p, g, to, from, side.runs[run].steps, is_y))
            continue;
        const size_t factor = (2 * range + (size_t)is_y) * MOST_RUNS + run;
        if (!fmpq_is_one(g->factors + factor))
            p.factor = bwi_cell_at(g->cells, g->factor_cells.items, factor);
        const int64_t last = is_y ? to.x_max : to.y_max;
        for (int64_t at = is_y ? to.x_min : to.y_min; at <= last; at += is_y ? LANES : 1) {
            const bwi_vector first = {is_y ? at : g->window.x_min, is_y ? g->window.y_min : at};
            p.out = cell_of(g, out, first.x, first.y);
            p.in = cell_of(g, in, first.x, first.y);
            p.lanes = is_y ? (size_t)FLINT_MIN(LANES, last - at + 1) : 1;
            bwi_slide(g->cells, p, g->sums.items);
            const double squares = (double)(p.out_high - p.out_low + 1) * (double)p.lanes;
            BWI_TRY(bwi_job_advance(g->job, squares * g->square_seconds, g->job->fraction));
        }
    }
    return BW_OK;
}

static bool keeps_rows(const grid *g, size_t range)
{
    const bw_rectangle steps = g->instance.question->ranges[range].steps;
    return steps.y_min == 0 && steps.y_max == 0;
}

static bw_status add_range(const grid *g, bw_rectangle to, size_t range)
{
    bw_rectangle between = {to.x_min, to.x_max, g->live.y_min, g->live.y_max};
    if (keeps_rows(g, range))
        return add_side(g, g->next, bwi_rectangle_intersect(between, to), g->now, g->live, range,
                        0);
    clear_squares(g, g->rows, between);
    BWI_TRY(add_side(g, g->rows, between, g->now, g->live, range, 0));
    return add_side(g, g->next, to, g->rows, between, range, 1);
}

/* Multiplies each count by its square's weight: in place, or into a sum. */
static void weigh_squares(const grid *g, void *sum)
{
    for (int64_t y = g->live.y_min; y <= g->live.y_max; y++)
        for (int64_t x = g->live.x_min; x <= g->live.x_max; x++) {
            void *count = cell_of(g, g->now, x, y);
            if (sum == NULL)
                bwi_cells_zero(g->cells, g->sums.items, 1);
            bwi_cell_addmul(g->cells, sum == NULL ? g->sums.items : sum, count,
                            cell_of(g, g->square_weights, x, y));
            if (sum == NULL)
                bwi_cell_set(g->cells, count, g->sums.items);
        }
}

static void sum_ends(const grid *g, void *sum)
{
    for (size_t i = 0; i < g->instance.ends.count; i++) {
        const bw_rectangle r = bwi_rectangle_intersect(g->instance.ends.rectangles[i], g->live);
        for (int64_t y = r.y_min; y <= r.y_max; y++)
            for (int64_t x = r.x_min; x <= r.x_max; x++)
                bwi_cell_add(g->cells, sum, sum, cell_of(g, g->now, x, y));
    }
}

/* Makes the move of that number. Unless `ended` is NULL, it gains the walks that end by it. */
static bw_status make_move(grid *g, uint64_t number, void *ended)
{
    const bwi_board_instance *instance = &g->instance;
    if (g->is_dice)
        return ended == NULL ? BW_OK : read_dice(g, number, ended);
    if (number > 1 && instance->first_arrival)
        clear_region(g, &instance->ends);
    if (draws_legal(g))
        weigh_squares(g, NULL);
    if (instance->leaves && ended != NULL)
        weigh_squares(g, ended);
    const bw_rectangle to = bwi_rectangle_is_empty(g->live) ? g->live : live_after(g, number);
    clear_squares(g, g->next, to);
    for (size_t i = 0; i < instance->question->range_count && !bwi_rectangle_is_empty(to); i++)
        BWI_TRY(add_range(g, to, i));
    BWI_SWAP(bwi_cell_array, g->now, g->next);
    g->live = to;
    clear_region(g, &instance->blocked);
    for (int64_t y = to.y_min; y <= to.y_max && instance->walls.count > 0; y++) {
        bw_rectangle behind[2];
        bwi_walls_row_ends(behind, instance->walls, to, y);
        clear_squares(g, g->now, behind[0]);
        clear_squares(g, g->now, behind[1]);
    }
    if (!instance->leaves && ended != NULL)
        sum_ends(g, ended);
    return BW_OK;
}

/* ---- The start ---- */

/* The weights are made integers, and go with the rows. */
static void set_factors(grid *g, const fmpz_t denominator)
{
    g->factors = _fmpq_vec_init((slong)factor_count(g));
    for (size_t i = 0; i < 2 * g->instance.question->range_count; i++) {
        const bwi_unwrapped side = side_of(g, i / 2, (int)(i % 2));
        for (size_t run = 0; run < side.count; run++) {
            fmpq *factor = g->factors + i * MOST_RUNS + run;
            fmpz_set_ui(fmpq_numref(factor), side.runs[run].times);
            if (i % 2 == 0) {
                fmpz_mul(fmpq_numref(factor), fmpq_numref(factor), denominator);
                fmpq_mul(factor, factor, weight_of(g, i / 2));
            }
        }
    }
    g->factor_cells = bwi_cells_of_fractions(g->cells, g->factors, factor_count(g));
}

/* Exact counts take the denominator of the chances. */
static bw_status set_square_weights(grid *g, fmpz_t denominator)
{
    BWI_LOCAL(bwi_move_generator, moves, &g->instance, (bwi_heading){0});
    moves.window = BWI_NO_SQUARES;
    const size_t count = g->now.count;
    fmpq *weights = _fmpq_vec_init((slong)count);
    bw_status status = BW_OK;
    for (size_t i = 0; i < count && status == BW_OK; i++) {
        const bwi_vector square = {g->window.x_min + (int64_t)(i % width_of(g)),
                                   g->window.y_min + (int64_t)(i / width_of(g))};
        if (g->instance.free_start || !bwi_instance_blocks(&g->instance, square))
            bwi_move_generator_weigh(weights + i, &moves, square);
        fmpq_mul_fmpz(weights + i, weights + i, denominator);
        if (draws_legal(g) && !fmpq_is_zero(weights + i))
            fmpq_inv(weights + i, weights + i);
        status = bwi_job_advance(g->job, WEIGHING_SECONDS, 0);
    }
    if (status == BW_OK && !bwi_cells_can_hold(g->cells, weights, count))
        status = bwi_fail_to_invert(g->job->context);
    if (status == BW_OK)
        g->square_weights = bwi_cells_of_fractions(g->cells, weights, count);
    if (status == BW_OK && bwi_cells_are_exact(g->cells))
        bwi_common_denominator(denominator, weights, count);
    _fmpq_vec_clear(weights, (slong)count);
    return status;
}

static bool add_start(void *data, bwi_vector square)
{
    grid *g = data;
    bwi_cell_set_word(g->cells, cell_of(g, g->now, square.x, square.y), 1);
    g->empty_walks += bwi_instance_ends_at(&g->instance, square, 0, false);
    return true;
}

static bw_status start_grid(grid *g, fmpz_t denominator)
{
    bwi_question_denominator(denominator, g->instance.question);
    if (g->is_dice) {
        g->empty_walks = bwi_interval_length(bwi_overlap(g->dice.starts, g->dice.ends));
        return BW_OK;
    }
    const size_t squares = (size_t)bwi_rectangle_area(g->window);
    g->now = bwi_cell_zeros(g->cells, squares);
    g->next = bwi_cell_zeros(g->cells, squares);
    g->rows = bwi_cell_zeros(g->cells, has_rows(g) ? squares : 0);
    g->sums = bwi_cell_zeros(g->cells, LANES);
    g->square_seconds =
        SIDE_SUMS * bwi_cell_seconds(g->cells, (double)g->horizon * bits_per_move(g));
    g->live = live_after(g, 0);
    (void)bwi_instance_visit(&g->instance, false, g->live, add_start, g);
    set_factors(g, denominator);
    return draws_legal(g) || g->instance.leaves ? set_square_weights(g, denominator) : BW_OK;
}

bw_status bwi_running_sums_start(fmpz_t denominator, bwi_running_sums *sums, bw_context *context)
{
    sums->job = bwi_job_of(context, "summing squares");
    fmpq *values = _fmpq_vec_init(REGISTERS);
    BWI_TEMPORARY(fmpz, own);
    fmpz_one(denominator);
    fmpz_one(&values[TOTAL].num);
    bw_status status = BW_OK;
    for (grid *g = sums->grids; g < sums->grids + sums->count && status == BW_OK; g++) {
        status = start_grid(g, own);
        fmpz_mul(denominator, denominator, own);
        fmpz_mul_ui(&values[TOTAL].num, &values[TOTAL].num, g->empty_walks);
    }
    fmpz_set(&values[DENOMINATOR].num, denominator);
    sums->registers = bwi_cells_of_fractions(sums->grids->cells, values, REGISTERS);
    _fmpq_vec_clear(values, REGISTERS);
    return status;
}

/* The sum over lengths is by Horner's rule, since each has its own power of the denominator. */
bw_status bwi_running_sums_count(void **count, bwi_running_sums *sums, uint64_t k)
{
    const grid *first = sums->grids;
    const bwi_cells cells = first->cells;
    const bool is_summed = bwi_question_has(first->instance.question, BW_AT_MOST);
    void *r[REGISTERS];
    for (size_t i = 0; i < REGISTERS; i++)
        r[i] = bwi_cell_at(cells, sums->registers.items, i);
    while (sums->moves < k) {
        const bool is_read = ++sums->moves == k || is_summed;
        bwi_cells_zero(cells, r[SUM], DENOMINATOR - SUM);
        BWI_TRY(make_move(&sums->grids[0], sums->moves,
                          !is_read ? NULL : r[sums->count == 1 ? SUM : ACROSS]));
        if (sums->count == 2)
            BWI_TRY(make_move(&sums->grids[1], sums->moves, is_read ? r[UPWARD] : NULL));
        bwi_cell_addmul(cells, r[SUM], r[ACROSS], r[UPWARD]);
        if (is_summed)
            bwi_cell_addmul(cells, r[SUM], r[TOTAL], r[DENOMINATOR]);
        bwi_cell_set(cells, r[TOTAL], r[SUM]);
        sums->job.fraction = (double)sums->moves / (double)first->horizon;
        BWI_TRY(bwi_job_advance(&sums->job, MOVE_SECONDS, sums->job.fraction));
    }
    *count = r[TOTAL];
    return BW_OK;
}
