/* From a lattice to a free count: reading it, the order of the stages, and the series of paths. */
#include "lattice/unfold/walled.h"

enum { MOST_WALLS = 64, MOST_HEIGHT_ROUNDS = 256 };

#define TRY_STAGE(call)                                                                            \
    do {                                                                                           \
        const char *const stage_obstacle = (call);                                                 \
        if (stage_obstacle != NULL)                                                                \
            return stage_obstacle;                                                                 \
    } while (0)

static void walled_clear(bwi_walled *w)
{
    bwi_laurent_clear(&w->steps);
    bwi_laurent_clear(&w->slides);
    bwi_laurent_clear(&w->starts);
    fmpz_clear(&w->denominator);
    bwi_free(w->ends);
    bwi_free(w->walls);
}

/* ---- Reading the lattice ---- */

static const char *read_moves(bwi_walled *w, const bwi_lattice *lattice)
{
    BWI_TEMPORARY(fmpq, whole);
    for (size_t i = 0; i < lattice->move_count; i++)
        bwi_common_denominator(&w->denominator, bwi_lattice_weight(lattice, i), 1);
    for (size_t i = 0; i < lattice->move_count; i++) {
        const bwi_lattice_move *move = &lattice->moves[i];
        for (size_t axis = 0; axis < w->dimension; axis++)
            if (FLINT_ABS(move->by.at[axis]) > BWI_LONGEST_FREE_STEP)
                return "a step is too long";
        fmpq_mul_fmpz(whole, bwi_lattice_weight(lattice, i), &w->denominator);
        bwi_laurent_add(move->slides ? &w->slides : &w->steps, move->by, fmpq_numref(whole));
    }
    bwi_laurent_tidy(&w->steps);
    if (w->slides.count > 0 && !w->is_paths)
        return "the walks slide";
    return lattice->move_count == 0 ? "there are no moves" : NULL;
}

static const bw_point *move_that_does_not_rise(const bwi_lattice *lattice, const bw_point *height)
{
    for (size_t i = 0; i < lattice->move_count; i++)
        if (bwi_point_dot(height, &lattice->moves[i].by) < 1)
            return &lattice->moves[i].by;
    return NULL;
}

/* The first of -1, 0 and 1 with the fewest axes, if one serves; or else by the perceptron rule. */
static const char *find_height(bwi_walled *w, const bwi_lattice *lattice)
{
    bw_box cube = {0};
    for (size_t axis = 0; axis < w->dimension; axis++)
        cube.low.at[axis] = -(cube.high.at[axis] = 1);
    bw_point tried = cube.low;
    bwi_i128 fewest = BWI_NO_LEVEL;
    do
        if (bwi_point_dot(&tried, &tried) < fewest && !move_that_does_not_rise(lattice, &tried)) {
            fewest = bwi_point_dot(&tried, &tried);
            w->height = tried;
        }
    while (bwi_box_next(&tried, &cube));
    for (size_t round = 0; round < MOST_HEIGHT_ROUNDS; round++) {
        const bw_point *move = move_that_does_not_rise(lattice, &w->height);
        if (move == NULL)
            return NULL;
        w->height = bwi_point_add(w->height, 1, *move);
    }
    return "the steps have no clear direction";
}

static const char *read_starts(bwi_walled *w, const bwi_lattice *lattice)
{
    double squares = 0;
    for (size_t i = 0; i < lattice->starts.count; i++) {
        if ((squares += bwi_box_volume(&lattice->starts.at[i])) > BWI_MOST_FREE_TERMS)
            return BWI_TOO_MANY_TERMS;
        bw_point start = lattice->starts.at[i].low;
        do
            if (bwi_lattice_is_free(lattice, &start))
                bwi_laurent_add(&w->starts, start, &(fmpz){1});
            else if (lattice->free_start)
                return "a start is blocked";
        while (bwi_box_next(&start, &lattice->starts.at[i]));
    }
    return NULL;
}

static void add_end(bwi_walled *w, bw_box box, const fmpq *weight)
{
    if (!bwi_box_is_empty(&box))
        BWI_APPEND(w->ends, w->end_count, w->end_capacity) = (bwi_end){box, weight};
}

static const char *read_walls(bwi_walled *w, const bwi_lattice *lattice, const bw_box *board)
{
    if (lattice->wall_count > MOST_WALLS)
        return "there are too many walls";
    for (size_t axis = 0; axis < w->dimension; axis++)
        for (int64_t sign = -1; sign <= 1 && (lattice->wraps >> axis & 1) == 0; sign += 2) {
            const bw_point normal = bwi_axis_normal(axis, sign);
            const int64_t side = (sign < 0 ? board->low : board->high).at[axis];
            const bool grows = sign > 0 && w->extent.board_grows && w->extent.horizon > 0;
            if (grows && bwi_walled_rise(w, bwi_opposite(normal), 1) > 0)
                return "the paths can touch a side that moves";
            if (!grows && !bwi_side_is_open(side))
                BWI_APPEND(w->walls, w->wall_count, w->wall_capacity) =
                    (bwi_wall){normal, sign * side};
        }
    for (size_t i = 0; i < lattice->wall_count; i++)
        BWI_APPEND(w->walls, w->wall_count, w->wall_capacity) = lattice->walls[i];
    return NULL;
}

/* A walk round a wrapped axis is a walk along an open one, to any copy of its end. */
static const char *unroll(bwi_walled *w, const bwi_lattice *lattice, size_t axis)
{
    bool is_simple = !w->is_paths && !w->closed && lattice->blocked.count == 0;
    for (size_t i = 0; i < lattice->wall_count; i++)
        is_simple &= lattice->walls[i].normal.at[axis] == 0;
    if (!is_simple)
        return "the board wraps";
    const int64_t side = lattice->board.high.at[axis] + 1;
    const bw_box reach = bwi_walled_reach(w);
    const bwi_i128 low = reach.low.at[axis], high = reach.high.at[axis];
    for (size_t i = w->end_count; i-- > 0;) {
        bw_box *box = &w->ends[i].box;
        if (box->high.at[axis] - box->low.at[axis] + 1 == side) {
            box->low.at[axis] = INT64_MIN;
            box->high.at[axis] = INT64_MAX;
            continue;
        }
        if (low - side <= INT64_MIN || high + side >= INT64_MAX ||
            (high - low) / side + w->end_count > BWI_MOST_FREE_TERMS)
            return BWI_TOO_MANY_TERMS;
        const bwi_end end = w->ends[i];
        const bw_point turn = bwi_axis_normal(axis, side);
        for (int64_t n = (int64_t)((low - side + 1) / side); n <= high / side; n++)
            if (n != 0)
                add_end(w,
                        (bw_box){bwi_point_add(end.box.low, n, turn),
                                 bwi_point_add(end.box.high, n, turn)},
                        end.weight);
    }
    return NULL;
}

static bool has_one_end(const bwi_lattice *lattice)
{
    return lattice->ends.count == 1 && bwi_box_volume(lattice->ends.at) == 1;
}

static const char *read_ends(bwi_walled *w, const bwi_lattice *lattice)
{
    if (lattice->leaves || (lattice->first_arrival && !(w->is_paths && has_one_end(lattice))))
        return "the walks stop where they end";
    TRY_STAGE(read_walls(w, lattice, &lattice->board));
    for (size_t i = 0; !w->closed && i < lattice->ends.count; i++)
        add_end(w, lattice->ends.at[i], NULL);
    if (w->closed)
        add_end(w, (bw_box){0}, NULL);
    for (size_t axis = 0; axis < w->dimension && w->starts.count > 0; axis++)
        if ((lattice->wraps >> axis & 1) != 0)
            TRY_STAGE(unroll(w, lattice, axis));
    if (!w->is_paths || w->extent.horizon == 0)
        return w->is_paths && (w->closed || lattice->draws_legal) ? "it is for walks" : NULL;
    bool stays_inside = has_one_end(lattice) && !w->closed && !lattice->draws_legal;
    for (size_t i = 0; i < w->wall_count; i++)
        stays_inside &= bwi_ends_level(w, w->walls[i].normal) <= w->walls[i].bound;
    return stays_inside ? NULL : "the ends are not all within the walls";
}

/* ---- The series of paths ---- */

static void add_multiple(bwi_laurent *sum, const bwi_laurent *terms, const bwi_monomial *by)
{
    BWI_TEMPORARY(fmpz, product);
    for (size_t i = 0; i < terms->count; i++) {
        fmpz_mul(product, &terms->terms[i].coefficient, &by->coefficient);
        bwi_laurent_add(sum, bwi_point_add(terms->terms[i].power, 1, by->power), product);
    }
}

static void multiply_by_one_less(bwi_laurent *terms, bw_point power)
{
    bwi_monomial factor[] = {{{{0}}, 1}, {power, -1}};
    bwi_laurent_mul(terms, terms, &(bwi_laurent){factor, 2, 2});
}

/* The paths are 1 / (1 - steps - the sum of w x^s / (1 - x^s) over the slides), which is N / Q for
 * N the product of the 1 - x^s. This sets the steps to D Q, and folds N into the ends. */
static const char *fold_slides(bwi_free_count *count, const bwi_walled *w)
{
    BWI_SCOPED(bwi_laurent_clear) bwi_laurent minus_n = {0};
    bwi_laurent_add(&minus_n, (bw_point){{0}}, &(fmpz){-1});
    bwi_laurent_add(&count->steps, (bw_point){{0}}, &w->denominator);
    add_multiple(&count->steps, &w->steps, minus_n.terms);
    for (size_t i = 0; i < w->slides.count; i++) {
        const bwi_monomial *slide = &w->slides.terms[i];
        multiply_by_one_less(&count->steps, slide->power);
        add_multiple(&count->steps, &minus_n, slide);
        multiply_by_one_less(&minus_n, slide->power);
        multiply_by_one_less(&count->ends, bwi_opposite(slide->power));
        if (FLINT_MAX(count->steps.count, count->ends.count) > BWI_MOST_FREE_TERMS)
            return BWI_TOO_MANY_TERMS;
    }
    bwi_laurent_tidy(&count->steps);
    for (size_t i = 0; i < count->steps.count; i++)
        for (size_t axis = 0; axis < w->dimension; axis++)
            if (FLINT_ABS(count->steps.terms[i].power.at[axis]) > BWI_LONGEST_FREE_STEP)
                return "a step is too long";
    return NULL;
}

/* Multiplies each term by D^(offset + sign height . m). */
static const char *rescale(bwi_laurent *terms, const bwi_free_count *count, bwi_i128 offset,
                           int sign)
{
    BWI_TEMPORARY(fmpz, power);
    for (bwi_monomial *term = terms->terms; term < terms->terms + terms->count; term++) {
        const bwi_i128 exponent = offset + sign * bwi_point_dot(&count->height, &term->power);
        if (exponent * (bwi_i128)fmpz_bits(&count->divisor) > BWI_MOST_COEFFICIENT_BITS)
            return "the weights' denominators grow too long";
        fmpz_pow_ui(power, &count->divisor, (ulong)FLINT_ABS(exponent));
        (exponent < 0 ? fmpz_divexact : fmpz_mul)(&term->coefficient, &term->coefficient, power);
    }
    return NULL;
}

/* With D^height x for x, Q has integer coefficients, and c(m) gains the factor D^(height . m). */
static const char *make_series(bwi_free_count *count, const bwi_walled *w)
{
    TRY_STAGE(fold_slides(count, w));
    bwi_i128 top = -BWI_NO_LEVEL;
    for (size_t i = 0; i < count->ends.count; i++)
        if (bwi_point_dot(&w->height, &count->ends.terms[i].power) > top) {
            count->end = count->ends.terms[i].power;
            top = bwi_point_dot(&w->height, &count->end);
        }
    if (fmpz_is_one(&count->divisor))
        return NULL;
    TRY_STAGE(rescale(&count->steps, count, -1, 1));
    return rescale(&count->ends, count, top, -1);
}

/* ---- The stages ---- */

/* Where no move is ever illegal, the legal ones weigh the same at every square. */
static const char *divide_by_legal(bwi_free_count *count, const bwi_walled *w)
{
    fmpz_zero(&count->divisor);
    for (size_t i = 0; i < w->steps.count; i++)
        fmpz_add(&count->divisor, &count->divisor, &w->steps.terms[i].coefficient);
    return w->wall_count > 0 || fmpz_sgn(&count->divisor) <= 0 ? "the chances vary by the square"
                                                               : NULL;
}

static const char *take_walls_away(bwi_free_count *count, bwi_walled *w, const bwi_lattice *lattice)
{
    BWI_SCOPED(bwi_laurent_clear) bwi_laurent images = {0};
    TRY_STAGE(bwi_drop_walls(w, &lattice->blocked, !lattice->draws_legal));
    if (lattice->draws_legal)
        TRY_STAGE(divide_by_legal(count, w));
    if (!w->closed && !(w->is_paths && has_one_end(lattice)))
        TRY_STAGE(bwi_project(w));
    if (!w->closed && !(w->is_paths && w->extent.horizon > 0))
        TRY_STAGE(bwi_clip_ends(w));
    if (w->end_count == 0)
        return NULL;
    TRY_STAGE(bwi_reflect_starts(&images, &count->factor, w));
    return bwi_sum_ends(count, w, &images);
}

const char *bwi_lattice_unfold(bwi_free_count *count, const bwi_lattice *lattice, bwi_extent extent)
{
    extent.board_grows &= lattice->is_paths;
    BWI_SCOPED(walled_clear)
    bwi_walled w = {.dimension = lattice->dimension,
                    .is_paths = lattice->is_paths,
                    .closed = lattice->closed,
                    .denominator = 1,
                    .extent = extent};
    TRY_STAGE(read_moves(&w, lattice));
    if (w.is_paths)
        TRY_STAGE(find_height(&w, lattice));
    TRY_STAGE(read_starts(&w, lattice));
    TRY_STAGE(read_ends(&w, lattice));
    fmpq_set(&count->factor, &lattice->start_weight);
    fmpz_set(&count->divisor, &w.denominator);
    if (w.starts.count > 0 && w.end_count > 0)
        TRY_STAGE(take_walls_away(count, &w, lattice));
    count->dimension = w.dimension;
    count->is_paths = w.is_paths;
    count->at_most = lattice->at_most && !w.is_paths;
    count->height = w.height;
    if (w.is_paths)
        return make_series(count, &w);
    BWI_SWAP(bwi_laurent, count->steps, w.steps);
    return NULL;
}
