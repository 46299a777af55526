/* A lattice as steps, starts, ends and walls, with its other rules turned into those or refused. */
#include "lattice/unfold/walled.h"

enum { MOST_WALLS = 64 };

static const char *read_moves(bwi_walled *w, const bwi_lattice *lattice)
{
    BWI_TEMPORARY(fmpq, whole);
    for (size_t i = 0; i < lattice->move_count; i++)
        bwi_common_denominator(&w->denominator, bwi_lattice_weight(lattice, i), 1);
    for (size_t i = 0; i < lattice->move_count; i++) {
        const bwi_lattice_move *move = &lattice->moves[i];
        if (!bwi_point_is_within(move->by, BWI_LONGEST_FREE_STEP))
            return "a step is too long";
        fmpq_mul_fmpz(whole, bwi_lattice_weight(lattice, i), &w->denominator);
        bwi_laurent_add(move->slides ? &w->slides : &w->steps, move->by, fmpq_numref(whole));
    }
    bwi_laurent_tidy(&w->steps);
    if (w->slides.count > 0 && !w->is_paths)
        return "the walks slide";
    return lattice->move_count == 0 ? "there are no moves" : NULL;
}

/* It is no steeper than a wall, so that reach.c can take it for a normal. */
static bool find_height(bw_point *height, const bwi_lattice *lattice)
{
    return bwi_lattice_height(height, lattice) &&
           bwi_point_dot(height, height) <= (bwi_i128)BWI_MAX_WALL_SLOPE * BWI_MAX_WALL_SLOPE;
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

/* The ends become the squares from which a move lands in the target, with that move's weight. */
static void add_last_moves(bwi_walled *w, const bwi_lattice *lattice, const bw_box *board,
                           bw_box target)
{
    for (size_t i = 0; i < lattice->move_count && !bwi_box_is_empty(&target); i++) {
        bw_box from = target;
        for (size_t axis = 0; axis < w->dimension; axis++) {
            const int64_t by = lattice->moves[i].by.at[axis];
            from.low.at[axis] -= bwi_side_is_open(from.low.at[axis]) ? 0 : by;
            from.high.at[axis] -= bwi_side_is_open(from.high.at[axis]) ? 0 : by;
        }
        add_end(w, bwi_box_intersect(from, *board), bwi_lattice_weight(lattice, i));
    }
}

static int64_t *side_of(bw_box *box, size_t axis, int64_t sign)
{
    return &(sign < 0 ? &box->low : &box->high)->at[axis];
}

static void add_ways_off(bwi_walled *w, const bwi_lattice *lattice, bw_box *board)
{
    bw_box rest = {0};
    for (size_t axis = 0; axis < w->dimension; axis++) {
        rest.low.at[axis] = INT64_MIN;
        rest.high.at[axis] = INT64_MAX;
    }
    for (size_t axis = 0; axis < w->dimension; axis++)
        for (int64_t sign = -1; sign <= 1; sign += 2) {
            const int64_t side = *side_of(board, axis, sign);
            if (bwi_side_is_open(side))
                continue;
            bw_box beyond = rest;
            *side_of(&beyond, axis, -sign) = side + sign;
            *side_of(&rest, axis, sign) = side;
            add_last_moves(w, lattice, board, beyond);
        }
}

/* An end that spans the board, and that no step jumps, is a side until the last move. */
static bool stop_before_end(bwi_walled *w, const bwi_lattice *lattice, bw_box *board)
{
    for (size_t axis = 0; axis < w->dimension && lattice->ends.count == 1; axis++)
        for (int64_t sign = -1; sign <= 1; sign += 2) {
            bw_box end = lattice->ends.at[0], spanned = end, before = *board;
            const int64_t near = *side_of(&end, axis, -sign), far = *side_of(&end, axis, sign);
            spanned.low.at[axis] = board->low.at[axis];
            spanned.high.at[axis] = board->high.at[axis];
            bool fits = !bwi_side_is_open(near) && memcmp(&spanned, board, sizeof *board) == 0 &&
                        (far == *side_of(board, axis, sign) ||
                         sign * ((bwi_i128)far - near) + 1 >=
                             bwi_walled_rise(w, bwi_axis_normal(axis, sign), 1));
            *side_of(&before, axis, sign) = fits ? near - sign : 0;
            for (size_t i = 0; i < w->starts.count; i++)
                fits &= bwi_box_contains(&before, &w->starts.terms[i].power);
            if (fits) {
                add_last_moves(w, lattice, &before, end);
                *board = before;
                return true;
            }
        }
    return false;
}

static const char *read_stops(bwi_walled *w, const bwi_lattice *lattice)
{
    bw_box board = lattice->board;
    if (!w->extent.may_lag || w->is_paths || w->closed || lattice->draws_legal ||
        lattice->wraps != 0 || lattice->wall_count + lattice->blocked.count > 0 ||
        !(lattice->leaves || stop_before_end(w, lattice, &board)))
        return "the walks stop where they end";
    if (lattice->leaves)
        add_ways_off(w, lattice, &board);
    return read_walls(w, lattice, &board);
}

static bool has_one_end(const bwi_lattice *lattice)
{
    return lattice->ends.count == 1 && bwi_box_is_square(lattice->ends.at);
}

static const char *read_ends(bwi_walled *w, const bwi_lattice *lattice)
{
    BWI_TRY_STAGE(read_walls(w, lattice, &lattice->board));
    for (size_t i = 0; !w->closed && i < lattice->ends.count; i++)
        add_end(w, lattice->ends.at[i], NULL);
    if (w->closed)
        add_end(w, (bw_box){0}, NULL);
    for (size_t axis = 0; axis < w->dimension && w->starts.count > 0; axis++)
        if ((lattice->wraps >> axis & 1) != 0)
            BWI_TRY_STAGE(unroll(w, lattice, axis));
    if (!w->is_paths || w->extent.horizon == 0)
        return w->is_paths && (w->closed || lattice->draws_legal) ? "it is for walks" : NULL;
    bool stays_inside = has_one_end(lattice) && !w->closed && !lattice->draws_legal;
    for (size_t i = 0; i < w->wall_count; i++)
        stays_inside &= bwi_ends_level(w, w->walls[i].normal) <= w->walls[i].bound;
    return stays_inside ? NULL : "the ends are not all within the walls";
}

const char *bwi_read_lattice(bwi_walled *w, const bwi_lattice *lattice)
{
    BWI_TRY_STAGE(read_moves(w, lattice));
    if (w->is_paths && !find_height(&w->height, lattice))
        return "the steps have no clear direction";
    BWI_TRY_STAGE(read_starts(w, lattice));
    const bool arrives_once = w->is_paths && has_one_end(lattice);
    w->keeps_axes = w->closed || arrives_once;
    w->lags = lattice->leaves || (lattice->first_arrival && !arrives_once);
    return (w->lags ? read_stops : read_ends)(w, lattice);
}
