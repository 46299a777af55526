/* A direction's parts are at most 2^21 and a coordinate at most 2^63, so a projection is below
 * 2^86. A gain is at most 2^62 along an axis and 2^42 otherwise, so 2^64 of them fit as well. */
#include "board/reach_bounds.h"

#include <flint/ulong_extras.h>

enum { LONGEST_HULL_MOVE = 1 << 20 };

static bwi_i128 project(bwi_point direction, int64_t x, int64_t y)
{
    return (bwi_i128)direction.x * x + (bwi_i128)direction.y * y;
}

static void add_bearing(bwi_reach_bounds *compass, const bw_question *question, bwi_point direction)
{
    for (size_t i = 0; i < compass->count; i++)
        if (compass->bearings[i].direction.x == direction.x &&
            compass->bearings[i].direction.y == direction.y)
            return;
    bwi_i128 best = 0;
    for (size_t i = 0; i < question->move_count; i++) {
        const bwi_move move = question->moves[i];
        const bwi_i128 gain = project(direction, move.dx, move.dy);
        if (gain > 0 && move.kind == BWI_SLIDE)
            return;
        if (i == 0 || gain > best)
            best = gain;
    }
    if (compass->count < BWI_MAX_BEARINGS)
        compass->bearings[compass->count++] = (bwi_bearing){direction, best};
}

/* The moves, and after them the origin. */
static bwi_point corner(const bw_question *question, size_t index)
{
    if (index == question->move_count)
        return (bwi_point){0, 0};
    return (bwi_point){question->moves[index].dx, question->moves[index].dy};
}

/* The side of the hull that leaves `from` anticlockwise. */
static bwi_point next_side(const bw_question *question, size_t corners, bwi_point from)
{
    bwi_point side = {0, 0};
    for (size_t i = 0; i < corners; i++) {
        const bwi_point other = {corner(question, i).x - from.x, corner(question, i).y - from.y};
        const int64_t turn = side.x * other.y - side.y * other.x;
        if (turn < 0 || (turn == 0 &&
                         other.x * other.x + other.y * other.y > side.x * side.x + side.y * side.y))
            side = other;
    }
    return side;
}

/* Gift wrapping, from the least corner. */
static void add_hull(bwi_reach_bounds *compass, const bw_question *question, size_t corners)
{
    bwi_point first = corner(question, 0);
    if (corners > question->move_count && (first.x > 0 || (first.x == 0 && first.y > 0)))
        first = (bwi_point){0, 0};
    bwi_point at = first;
    do {
        const bwi_point side = next_side(question, corners, at);
        const int64_t common = (int64_t)n_gcd(bwi_magnitude(side.x), bwi_magnitude(side.y));
        if (common == 0)
            return;
        add_bearing(compass, question, (bwi_point){side.y / common, -side.x / common});
        at = (bwi_point){at.x + side.x, at.y + side.y};
    } while ((at.x != first.x || at.y != first.y) && compass->count < BWI_MAX_BEARINGS);
}

void bwi_reach_bounds_init(bwi_reach_bounds *compass, const bw_question *question,
                           bwi_heading heading)
{
    const bool has_x = !heading.fold_x && !bwi_question_has(question, BW_WRAP_X);
    const bool has_y = !heading.fold_y && !bwi_question_has(question, BW_WRAP_Y);
    compass->count = 0;
    for (int64_t sign = -1; sign <= 1; sign += 2) {
        if (has_x)
            add_bearing(compass, question, (bwi_point){sign, 0});
        if (has_y)
            add_bearing(compass, question, (bwi_point){0, sign});
    }
    bool has_hull = has_x && has_y;
    for (size_t i = 0; i < question->move_count; i++)
        has_hull &= bwi_magnitude(question->moves[i].dx) <= LONGEST_HULL_MOVE &&
                    bwi_magnitude(question->moves[i].dy) <= LONGEST_HULL_MOVE;
    if (has_hull) {
        add_hull(compass, question, question->move_count + 1);
        add_hull(compass, question, question->move_count);
    }
}

/* The least that a walk from one rectangle to the other must gain. */
static bwi_i128 gap(bwi_point direction, bw_rectangle from, bw_rectangle to)
{
    const bool right = direction.x > 0;
    const bool up = direction.y > 0;
    return project(direction, right ? to.x_min : to.x_max, up ? to.y_min : to.y_max) -
           project(direction, right ? from.x_max : from.x_min, up ? from.y_max : from.y_min);
}

bool bwi_reach_bounds_reaches(const bwi_reach_bounds *compass, bw_rectangle from, bw_rectangle to,
                              uint64_t moves)
{
    for (size_t i = 0; i < compass->count; i++) {
        const bwi_bearing *bearing = &compass->bearings[i];
        if (bearing->gain > 0 && moves == BWI_UNLIMITED)
            continue;
        if (gap(bearing->direction, from, to) > (bearing->gain > 0 ? bearing->gain * moves : 0))
            return false;
    }
    return true;
}

bool bwi_reach_bounds_lasts(const bwi_reach_bounds *compass, bw_rectangle from, bw_rectangle to,
                            uint64_t moves)
{
    for (size_t i = 0; i < compass->count; i++) {
        const bwi_bearing *bearing = &compass->bearings[i];
        if (bearing->gain < 0 && gap(bearing->direction, from, to) > bearing->gain * moves)
            return false;
    }
    return true;
}
