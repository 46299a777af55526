/* A direction's parts are coprime and at most 2^62, and a coordinate is at most 2^63, so a
 * projection is below 2^126. The most that a move gains is at most 2^62 along an axis, 2^42 across
 * a side of the hull and 0 across one of the cone, so 2^64 such gains fit as well. */
#include "board/moves.h"

#include <flint/ulong_extras.h>

enum { LONGEST_HULL_MOVE = 1 << 20 };

static void add_side(bwi_reach_bounds *bounds, const bw_question *question, bwi_vector direction)
{
    for (size_t i = 0; i < bounds->count; i++)
        if (bwi_vector_equal(bounds->sides[i].normal, direction))
            return;
    bwi_i128 best = 0;
    for (size_t i = 0; i < question->move_count; i++) {
        const bwi_move move = question->moves[i];
        const bwi_i128 gain = bwi_dot(direction, bwi_move_vector(move));
        if (gain > 0 && move.kind == BWI_SLIDE)
            return;
        if (i == 0 || gain > best)
            best = gain;
    }
    if (bounds->count < BWI_MAX_REACH_SIDES)
        bounds->sides[bounds->count++] = (bwi_half_plane){direction, best};
}

/* Of a side that runs anticlockwise. */
static bwi_vector outward(bwi_vector side)
{
    return bwi_primitive((bwi_vector){side.y, -side.x});
}

/* The side of the hull that leaves `from` anticlockwise. */
static bwi_vector next_side(const bw_question *question, bwi_vector from)
{
    bwi_vector side = {0, 0};
    for (size_t i = 0; i < question->move_count; i++) {
        const bwi_vector other = {question->moves[i].dx - from.x, question->moves[i].dy - from.y};
        const bwi_i128 turn = bwi_cross(side, other);
        if (turn < 0 || (turn == 0 && bwi_dot(other, other) > bwi_dot(side, side)))
            side = other;
    }
    return side;
}

/* Gift wrapping, from the least move. */
static void add_hull(bwi_reach_bounds *bounds, const bw_question *question)
{
    for (size_t i = 0; i < question->move_count; i++)
        if (bwi_magnitude(question->moves[i].dx) > LONGEST_HULL_MOVE ||
            bwi_magnitude(question->moves[i].dy) > LONGEST_HULL_MOVE)
            return;
    const bwi_vector first = bwi_move_vector(question->moves[0]);
    bwi_vector at = first;
    do {
        const bwi_vector side = next_side(question, at);
        add_side(bounds, question, outward(side));
        at = (bwi_vector){at.x + side.x, at.y + side.y};
    } while (!bwi_vector_equal(at, first) && bounds->count < BWI_MAX_REACH_SIDES);
}

void bwi_reach_bounds_init(bwi_reach_bounds *bounds, const bw_question *question,
                           bwi_heading heading)
{
    const bool has_x = !heading.fold_x && !bwi_question_has(question, BW_WRAP_X);
    const bool has_y = !heading.fold_y && !bwi_question_has(question, BW_WRAP_Y);
    bounds->count = 0;
    for (int64_t sign = -1; sign <= 1; sign += 2) {
        if (has_x)
            add_side(bounds, question, (bwi_vector){sign, 0});
        if (has_y)
            add_side(bounds, question, (bwi_vector){0, sign});
    }
    if (!has_x || !has_y)
        return;
    bwi_cone cone;
    if (bwi_cone_span(&cone, question->moves, question->move_count)) {
        add_side(bounds, question, outward(cone.first));
        add_side(bounds, question, outward((bwi_vector){-cone.last.x, -cone.last.y}));
    }
    if (question->move_count > 1)
        add_hull(bounds, question);
}

/* Whether the true gap is endlessly negative, since `to` is open against the direction. */
static bool is_open(bwi_vector direction, bw_rectangle to)
{
    return (direction.x > 0 && to.x_min == INT64_MIN) ||
           (direction.x < 0 && to.x_max == INT64_MAX) ||
           (direction.y > 0 && to.y_min == INT64_MIN) || (direction.y < 0 && to.y_max == INT64_MAX);
}

bool bwi_reach_bounds_allow(const bwi_reach_bounds *bounds, bw_rectangle from, bw_rectangle to,
                            uint64_t fewest, uint64_t most)
{
    for (size_t i = 0; i < bounds->count; i++) {
        const bwi_half_plane *side = &bounds->sides[i];
        const int64_t gain = (int64_t)side->bound;
        if (gain > 0 && most == BWI_UNLIMITED)
            continue;
        const bwi_i128 gap = bwi_least_on(side->normal, to) - bwi_greatest_on(side->normal, from);
        if (gap > (bwi_i128)gain * (gain > 0 ? most : fewest) && !is_open(side->normal, to))
            return false;
    }
    return true;
}

/* A move is of no use if the other k - 1 cannot make up for it along some direction. */
size_t bwi_usable_moves(bwi_move *usable, const bwi_board_instance *instance, uint64_t k)
{
    const bw_question *question = instance->question;
    bwi_reach_bounds bounds;
    bwi_reach_bounds_init(&bounds, question, (bwi_heading){0});
    size_t count = 0;
    for (const bwi_move *m = question->moves; m < question->moves + question->move_count; m++) {
        bool arrives = true;
        for (const bwi_half_plane *side = bounds.sides; side < bounds.sides + bounds.count;
             side++) {
            const bwi_i128 gap = bwi_least_on(side->normal, instance->end_box) -
                                 bwi_greatest_on(side->normal, instance->start_box);
            arrives &= gap <= side->bound * (k - 1) + bwi_dot(side->normal, bwi_move_vector(*m));
        }
        if (arrives)
            usable[count++] = *m;
    }
    return count;
}

/* ---- Along one direction ----
 * With gains of at most 2^62 and fewer than 2^64 moves, all reaches fit in 128 bits. */

bwi_axis bwi_axis_of(const bw_question *question, bwi_vector f)
{
    bwi_axis axis = {.f = f,
                     .board = bwi_range_on(f, question->board),
                     .gain = {INT64_MAX, INT64_MIN},
                     .wraps = (f.x != 0 && bwi_question_has(question, BW_WRAP_X)) ||
                              (f.y != 0 && bwi_question_has(question, BW_WRAP_Y))};
    for (const bwi_move *m = question->moves; m < question->moves + question->move_count; m++) {
        const bwi_i128 step = bwi_dot(f, bwi_move_vector(*m));
        const bwi_i128 times =
            m->kind == BWI_SLIDE ? FLINT_MAX(1, bwi_longest_slide(question, *m)) : 1;
        const bwi_i128 furthest =
            bwi_wide_max(-BWI_MAX_COORDINATE, bwi_wide_min(step * times, BWI_MAX_COORDINATE));
        axis.gain.low = bwi_wide_min(axis.gain.low, bwi_wide_min(step, furthest));
        axis.gain.high = bwi_wide_max(axis.gain.high, bwi_wide_max(step, furthest));
        if (axis.grain != 1)
            axis.grain = n_gcd(axis.grain, (ulong)bwi_wide_abs(step));
    }
    axis.down = bwi_wide_max(0, -axis.gain.low);
    axis.up = bwi_wide_max(0, axis.gain.high);
    return axis;
}

bwi_interval bwi_axis_around(const bwi_axis *axis, bw_rectangle squares, uint64_t moves,
                             bool backward)
{
    const bwi_interval range = bwi_range_on(axis->f, squares);
    return (bwi_interval){range.low - (backward ? axis->up : axis->down) * moves,
                          range.high + (backward ? axis->down : axis->up) * moves};
}

/* After t moves a walk is at most at from + t up, and must be at most at to + (moves - t) down. The
 * first bound grows with t and the second falls, so the peak is next to where they cross. */
static bwi_i128 peak(bwi_i128 from, bwi_i128 to, bwi_i128 up, bwi_i128 down, uint64_t moves)
{
    if (moves == BWI_UNLIMITED && up > 0 && down > 0)
        return (bwi_i128)1 << 64;
    const bwi_i128 highest = to + down * moves;
    if (up == 0 || highest <= from)
        return bwi_wide_min(highest, from);
    const bwi_i128 t = (highest - from) / (up + down);
    return t >= moves ? from + up * moves : bwi_wide_max(from + up * t, highest - down * (t + 1));
}

bwi_interval bwi_axis_between(const bwi_axis *axis, const bwi_board_instance *instance,
                              uint64_t moves)
{
    if (axis->wraps)
        return bwi_axis_around(axis, instance->start_box, moves, false);
    const bwi_interval starts = bwi_range_on(axis->f, instance->start_box);
    const bwi_interval ends = bwi_range_on(axis->f, instance->end_box);
    return (bwi_interval){-peak(-starts.low, -ends.low, axis->down, axis->up, moves),
                          peak(starts.high, ends.high, axis->up, axis->down, moves)};
}

bwi_interval bwi_axis_on_board(const bwi_axis *axis, bwi_interval reach)
{
    return axis->wraps && !bwi_interval_covers(axis->board, reach)
               ? axis->board
               : bwi_overlap(axis->board, reach);
}
