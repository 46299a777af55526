/* A move is made range by range, along the rows and then along the columns; and then slide by
 * slide. */
#include "board/running_grid.h"

#include "arith/sliding_sum.h"

/* Columns are summed so many at a time. */
enum { LANES = 256, MOST_RUNS = BWI_LENGTH(((bwi_unwrapped *)0)->runs) };

bw_rectangle bwi_grid_live_after(const bwi_grid *g, uint64_t moves)
{
    if (bwi_grid_slides(g))
        return g->window;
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

bwi_slide_sum bwi_grid_slide_of(const bwi_grid *g, size_t move)
{
    return (bwi_slide_sum){.cells = g->cells,
                           .map = &g->map,
                           .periods = bwi_instance_periods(&g->instance),
                           .out = g->next.items,
                           .in = g->now.items,
                           .step = bwi_move_vector(g->instance.question->moves[move])};
}

static size_t range_factors(const bwi_grid *g)
{
    return g->instance.question->range_count * 2 * MOST_RUNS;
}

static size_t factor_count(const bwi_grid *g)
{
    return range_factors(g) + (bwi_grid_slides(g) ? g->instance.question->move_count : 0);
}

/* ---- One move ---- */

static size_t width_of(const bwi_grid *g)
{
    return (size_t)(g->window.x_max - g->window.x_min) + 1;
}

static size_t index_of(const bwi_grid *g, int64_t x, int64_t y)
{
    return (size_t)(y - g->window.y_min) * width_of(g) + (size_t)(x - g->window.x_min);
}

static void *cell_of(const bwi_grid *g, bwi_cell_array array, int64_t x, int64_t y)
{
    return bwi_cell_at(g->cells, array.items, index_of(g, x, y));
}

static void clear_squares(const bwi_grid *g, bwi_cell_array array, bw_rectangle r)
{
    for (int64_t y = r.y_min; y <= r.y_max && r.x_min <= r.x_max; y++)
        bwi_cells_zero(g->cells, cell_of(g, array, r.x_min, y), (size_t)(r.x_max - r.x_min + 1));
}

static void clear_region(const bwi_grid *g, const bwi_region *region)
{
    for (size_t i = 0; i < region->count; i++)
        clear_squares(g, g->now, bwi_rectangle_intersect(region->rectangles[i], g->live));
}

static bwi_unwrapped side_of(const bwi_grid *g, size_t range, int is_y)
{
    const bwi_vector periods = bwi_instance_periods(&g->instance);
    return bwi_unwrap(bwi_range_on(BWI_AXES[is_y], g->instance.question->ranges[range].steps),
                      is_y ? periods.y : periods.x);
}

/* Keeps to the steps that lead from one rectangle to the other, and the places that they reach. */
static bool plan_pass(bwi_sliding_sum *p, const bwi_grid *g, bw_rectangle to, bw_rectangle from,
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
static bw_status add_side(const bwi_grid *g, bwi_cell_array out, bw_rectangle to, bwi_cell_array in,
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

static bool keeps_rows(const bwi_grid *g, size_t range)
{
    const bw_rectangle steps = g->instance.question->ranges[range].steps;
    return steps.y_min == 0 && steps.y_max == 0;
}

static bw_status add_range(const bwi_grid *g, bw_rectangle to, size_t range)
{
    bw_rectangle between = {to.x_min, to.x_max, g->live.y_min, g->live.y_max};
    if (keeps_rows(g, range))
        return add_side(g, g->next, bwi_rectangle_intersect(between, to), g->now, g->live, range,
                        0);
    clear_squares(g, g->rows, between);
    BWI_TRY(add_side(g, g->rows, between, g->now, g->live, range, 0));
    return add_side(g, g->next, to, g->rows, between, range, 1);
}

static bw_status add_slides(const bwi_grid *g)
{
    const bw_question *question = g->instance.question;
    for (size_t i = 0; i < question->move_count; i++) {
        if (question->moves[i].kind != BWI_SLIDE)
            continue;
        bwi_slide_sum slide = bwi_grid_slide_of(g, i);
        const size_t factor = range_factors(g) + i;
        if (!fmpq_is_one(g->factors + factor))
            slide.factor = bwi_cell_at(g->cells, g->factor_cells.items, factor);
        bwi_add_slides(&slide);
        BWI_TRY(
            bwi_job_advance(g->job, (double)g->now.count * g->square_seconds, g->job->fraction));
    }
    return BW_OK;
}

/* Multiplies each count by its square's weight: in place, or into a sum. */
static void weigh_squares(const bwi_grid *g, void *sum)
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

static void sum_ends(const bwi_grid *g, void *sum)
{
    for (size_t i = 0; i < g->instance.ends.count; i++) {
        const bw_rectangle r = bwi_rectangle_intersect(g->instance.ends.rectangles[i], g->live);
        for (int64_t y = r.y_min; y <= r.y_max; y++)
            for (int64_t x = r.x_min; x <= r.x_max; x++)
                bwi_cell_add(g->cells, sum, sum, cell_of(g, g->now, x, y));
    }
}

/* By Horner's rule, since each length has its own power of the denominator. */
void bwi_grid_sum_squares(const bwi_grid *g, const void *denominator)
{
    for (int64_t y = g->window.y_min; y <= g->window.y_max; y++)
        for (int64_t x = g->window.x_min; x <= g->window.x_max; x++) {
            void *total = cell_of(g, g->totals, x, y);
            bwi_cells_zero(g->cells, g->sums.items, 1);
            if (bwi_rectangle_contains(g->live, x, y))
                bwi_cell_set(g->cells, g->sums.items, cell_of(g, g->now, x, y));
            bwi_cell_addmul(g->cells, g->sums.items, total, denominator);
            bwi_cell_set(g->cells, total, g->sums.items);
        }
}

static bw_status make_move(bwi_grid *g, uint64_t number, void *ended)
{
    const bwi_board_instance *instance = &g->instance;
    if (number > 1 && instance->first_arrival)
        clear_region(g, &instance->ends);
    if (bwi_grid_draws_legal(g))
        weigh_squares(g, NULL);
    if (instance->leaves && ended != NULL)
        weigh_squares(g, ended);
    const bw_rectangle to =
        bwi_rectangle_is_empty(g->live) ? g->live : bwi_grid_live_after(g, number);
    clear_squares(g, g->next, to);
    for (size_t i = 0; i < instance->question->range_count && !bwi_rectangle_is_empty(to); i++)
        BWI_TRY(add_range(g, to, i));
    if (g->map.bits != NULL)
        BWI_TRY(add_slides(g));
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

/* ---- Limbs ---- */

typedef struct {
    const bwi_grid *whole;
    uint64_t number;
} plane_move;

static void move_plane(void *data, size_t plane, uint32_t worker)
{
    const plane_move *move = data;
    bwi_cell_array *spare = move->whole->spares[worker];
    bwi_job quiet = {.threads = 1};
    bwi_grid own = *move->whole;
    own.job = &quiet;
    own.now = own.planes[plane];
    own.next = spare[0];
    own.rows = spare[1];
    own.sums = spare[2];
    (void)make_move(&own, move->number, NULL);
    own.planes[plane] = own.now;
    spare[0] = own.next;
}

static size_t squares_of(const bwi_grid *g)
{
    return (size_t)bwi_rectangle_area(g->window);
}

/* A limb is below 2^62, and a carry below 2^31. */
static void carry(bwi_grid *g)
{
    const size_t squares = squares_of(g);
    const uint32_t radix = g->radix;
    uint64_t *carries = g->carries.items;
    uint64_t carried = 0;
    for (size_t plane = 0; plane < g->plane_count || carried != 0; plane++) {
        if (plane == g->plane_count)
            BWI_APPEND(g->planes, g->plane_count, g->plane_capacity) =
                bwi_cell_zeros(g->cells, squares);
        uint64_t *limbs = g->planes[plane].items;
        carried = 0;
        for (size_t i = 0; i < squares; i++) {
            const uint64_t sum = limbs[i] + carries[i];
            limbs[i] = sum & ((UINT64_C(1) << radix) - 1);
            carried |= carries[i] = sum >> radix;
        }
    }
}

/* Adds the counts of some rectangles. A plane's share is below 2^62 times the squares. */
static void add_limbs(mpz_t sum, const bwi_grid *g, const bw_rectangle *rectangles, size_t count)
{
    BWI_TEMPORARY(mpz, all);
    for (size_t plane = g->plane_count; plane-- > 0;) {
        const uint64_t *limbs = g->planes[plane].items;
        bwi_u128 share = 0;
        for (size_t i = 0; i < count; i++) {
            const bw_rectangle r = bwi_rectangle_intersect(rectangles[i], g->window);
            for (int64_t y = r.y_min; y <= r.y_max; y++)
                for (int64_t x = r.x_min; x <= r.x_max; x++)
                    share += limbs[index_of(g, x, y)];
        }
        const mp_limb_t words[] = {(mp_limb_t)share, (mp_limb_t)(share >> 64)};
        mpz_t view;
        mpz_mul_2exp(all, all, g->radix);
        mpz_add(all, all, mpz_roinit_n(view, words, 2));
    }
    mpz_add(sum, sum, all);
}

/* A move is linear, so it is made on each plane by itself. */
bw_status bwi_grid_move(bwi_grid *g, uint64_t number, void *ended)
{
    if (g->radix == 0)
        return make_move(g, number, ended);
    const double seconds = (double)g->plane_count * g->move_seconds;
    const uint32_t workers =
        (uint32_t)FLINT_MIN(g->plane_count, bwi_useful_workers(g->job->threads, seconds));
    g->spares = bwi_resize(g->spares, FLINT_MAX(workers, g->spare_count), sizeof *g->spares);
    for (; g->spare_count < workers; g->spare_count++) {
        bwi_cell_array *spare = g->spares[g->spare_count];
        spare[0] = bwi_cell_zeros(g->cells, squares_of(g));
        spare[1] = bwi_cell_zeros(g->cells, bwi_grid_has_rows(g) ? squares_of(g) : 0);
        spare[2] = bwi_cell_zeros(g->cells, LANES);
    }
    bwi_parallel_for(workers, g->plane_count, move_plane, &(plane_move){g, number});
    carry(g);
    if (ended != NULL)
        add_limbs(ended, g, g->instance.ends.rectangles, g->instance.ends.count);
    return bwi_job_advance(g->job, seconds, g->job->fraction);
}

void bwi_grid_read(mpz_t count, const bwi_grid *g, bwi_vector square)
{
    const bw_rectangle here = bwi_square(square.x, square.y);
    mpz_set_ui(count, 0);
    if (g->radix != 0)
        add_limbs(count, g, &here, 1);
    else if (bwi_rectangle_contains(g->sums_squares ? g->window : g->live, square.x, square.y))
        bwi_cell_get_mpz(g->cells, count,
                         cell_of(g, g->sums_squares ? g->totals : g->now, square.x, square.y));
}

/* ---- The start ---- */

/* The weights are made integers, and go with the rows. */
static void set_factors(bwi_grid *g, const fmpz_t denominator)
{
    g->factors = _fmpq_vec_init((slong)factor_count(g));
    for (size_t i = 0; i < 2 * g->instance.question->range_count; i++) {
        const bwi_unwrapped side = side_of(g, i / 2, (int)(i % 2));
        for (size_t run = 0; run < side.count; run++) {
            fmpq *factor = g->factors + i * MOST_RUNS + run;
            fmpz_set_ui(fmpq_numref(factor), side.runs[run].times);
            if (i % 2 == 0) {
                fmpz_mul(fmpq_numref(factor), fmpq_numref(factor), denominator);
                fmpq_mul(factor, factor, bwi_grid_range_weight(g, i / 2));
            }
        }
    }
    const bw_question *question = g->instance.question;
    for (size_t i = 0; i < question->move_count && bwi_grid_slides(g); i++)
        if (question->moves[i].kind == BWI_SLIDE)
            fmpq_mul_fmpz(g->factors + range_factors(g) + i,
                          bwi_question_weight(question, question->moves[i].weight), denominator);
    g->factor_cells = bwi_cells_of_fractions(g->cells, g->factors, factor_count(g));
}

/* Exact counts take the denominator of the chances. */
static bw_status set_square_weights(bwi_grid *g, fmpz_t denominator)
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
        if (bwi_grid_draws_legal(g) && !fmpq_is_zero(weights + i))
            fmpq_inv(weights + i, weights + i);
        status = bwi_job_advance(g->job, BWI_WEIGHING_SECONDS, 0);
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
    bwi_grid *g = data;
    bwi_cell_set_word(g->cells, cell_of(g, g->now, square.x, square.y), 1);
    g->empty_walks += bwi_instance_ends_at(&g->instance, square, 0, false);
    return true;
}

bw_status bwi_grid_start(bwi_grid *g, fmpz_t denominator)
{
    const size_t squares = squares_of(g);
    g->now = bwi_cell_zeros(g->cells, squares);
    if (bwi_grid_slides(g) && squares > 0)
        bwi_square_map_init(&g->map, &g->instance, g->window);
    g->live = bwi_grid_live_after(g, 0);
    (void)bwi_instance_visit(&g->instance, false, g->live, add_start, g);
    set_factors(g, denominator);
    if (g->radix != 0) {
        BWI_APPEND(g->planes, g->plane_count, g->plane_capacity) = g->now;
        g->now = (bwi_cell_array){0};
        g->carries = bwi_cell_zeros(g->cells, squares);
        return BW_OK;
    }
    g->next = bwi_cell_zeros(g->cells, squares);
    g->rows = bwi_cell_zeros(g->cells, bwi_grid_has_rows(g) ? squares : 0);
    g->totals = bwi_cell_zeros(g->cells, g->sums_squares ? squares : 0);
    g->sums = bwi_cell_zeros(g->cells, LANES);
    return bwi_grid_draws_legal(g) || g->instance.leaves ? set_square_weights(g, denominator)
                                                         : BW_OK;
}

void bwi_grid_clear(bwi_grid *g)
{
    bwi_cell_array *arrays[] = {&g->now,    &g->next,    &g->rows,         &g->sums,
                                &g->totals, &g->carries, &g->factor_cells, &g->square_weights};
    for (size_t i = 0; i < BWI_LENGTH(arrays); i++)
        bwi_cell_array_clear(arrays[i]);
    for (size_t i = 0; i < g->plane_count; i++)
        bwi_cell_array_clear(&g->planes[i]);
    for (size_t i = 0; i < g->spare_count; i++)
        for (size_t j = 0; j < BWI_LENGTH(*g->spares); j++)
            bwi_cell_array_clear(&g->spares[i][j]);
    bwi_free(g->planes);
    bwi_free(g->spares);
    if (g->factors != NULL)
        _fmpq_vec_clear(g->factors, (slong)factor_count(g));
    bwi_square_map_clear(&g->map);
}
