/* With two steps u and v, the paths that take them i and j times number P(i, j) = C(i + j, i).
 * Along a line these telescope, since P(i, j) = P(i, j + 1) - P(i - 1, j + 1). So the ends with one
 * j take two binomials. If the steps lie along the axes, the ends are a rectangle of i and j, and
 * the sum telescopes again, to one binomial for each corner. */
#include "paths/formula.h"

enum { CORNERS = 4 };

static bool has_corners(const bwi_formula *formula)
{
    const bwi_vector u = formula->basis->u;
    const bwi_vector v = formula->basis->v;
    return ((u.y == 0 && v.x == 0) || (u.x == 0 && v.y == 0)) &&
           formula->instance->walls.count == 0;
}

/* How often a step can be taken on the way to a rectangle, from a node. */
static bwi_interval times_taken(const bwi_formula *formula, size_t axis, int64_t left,
                                bw_rectangle ends)
{
    const bwi_basis *basis = formula->basis;
    const bwi_interval range = bwi_range_on(basis->axes[axis], ends);
    const bwi_i128 short_of_end = bwi_floor_div(formula->at_end[axis] - range.low, basis->unit);
    return (bwi_interval){bwi_wide_max(0, left - short_of_end),
                          left + bwi_floor_div(range.high - formula->at_end[axis], basis->unit)};
}

double bwi_end_terms(const bwi_formula *formula)
{
    const bwi_region *ends = &formula->instance->ends;
    if (has_corners(formula))
        return CORNERS * (double)ends->count;
    double lines = 0;
    for (const bw_rectangle *r = ends->rectangles; r < ends->rectangles + ends->count; r++)
        lines += 1 + fmin(bwi_interval_size(times_taken(formula, 0, formula->extent.x, *r)),
                          bwi_interval_size(times_taken(formula, 1, formula->extent.y, *r)));
    return lines * (bwi_basis_has_walls(formula->basis) ? 4 : 2);
}

/* The multiples of `along` that lead to an end, after so many of `across`. */
static bwi_interval ends_on_line(const bwi_formula *formula, bwi_vector from, bw_rectangle ends,
                                 bwi_vector along, bwi_vector across, bwi_i128 times)
{
    const bwi_i128 x = from.x + times * across.x;
    const bwi_i128 y = from.y + times * across.y;
    bwi_interval held = {0, INT64_MAX};
    held = bwi_multiples_in((bwi_interval){ends.x_min, ends.x_max}, x, along.x, held);
    held = bwi_multiples_in((bwi_interval){ends.y_min, ends.y_max}, y, along.y, held);
    return bwi_walls_cut(formula->instance->walls, from, across, times, along, held);
}

/* Each line has four terms: its two ends, and their reflections in the wall. */
static bool set_line_term(bwi_end_term *term, const bwi_formula *formula, bwi_vector left,
                          const bwi_interval times[2], uint64_t index)
{
    const bwi_basis *basis = formula->basis;
    const bwi_vector steps[] = {basis->u, basis->v};
    const bwi_vector from = {
        (int64_t)(formula->end.x - bwi_dot(left, (bwi_vector){basis->u.x, basis->v.x})),
        (int64_t)(formula->end.y - bwi_dot(left, (bwi_vector){basis->u.y, basis->v.y}))};
    const size_t across = bwi_interval_size(times[1]) < bwi_interval_size(times[0]);
    const bwi_i128 line = times[across].low + index / 4;
    if (line > times[across].high)
        return false;
    const bwi_interval held =
        ends_on_line(formula, from, formula->instance->ends.rectangles[term->rectangle],
                     steps[1 - across], steps[across], line);
    const bool is_near = (index & 1) != 0;
    const bool is_reflected = (index & 2) != 0;
    term->sign = 0;
    if (held.low > held.high || (is_reflected && !bwi_basis_has_walls(basis)))
        return true;
    bwi_i128 taken[2];
    taken[across] = line + 1;
    taken[1 - across] = is_near ? held.low - 1 : held.high;
    const size_t wall = basis->walls[1] != NULL;
    const bwi_i128 shift =
        is_reflected ? (wall == 0 ? -1 : 1) * bwi_formula_mirror(formula, wall, left) : 0;
    if (taken[0] + shift < 0 || taken[1] - shift < 0)
        return true;
    term->steps = (bwi_vector){(int64_t)(taken[0] + shift), (int64_t)(taken[1] - shift)};
    term->sign = is_near == is_reflected ? 1 : -1;
    return true;
}

static bool set_corner_term(bwi_end_term *term, const bwi_interval times[2], uint64_t index)
{
    term->steps = (bwi_vector){(int64_t)(index & 1 ? times[0].low : times[0].high + 1),
                               (int64_t)(index & 2 ? times[1].low : times[1].high + 1)};
    term->sign = index == 1 || index == 2 ? -1 : 1;
    return index < CORNERS;
}

bool bwi_next_end_term(bwi_end_term *term, const bwi_formula *formula, bwi_vector left)
{
    const bwi_region *ends = &formula->instance->ends;
    for (; term->rectangle < ends->count; term->rectangle++, term->index = 0) {
        const bwi_interval times[] = {
            times_taken(formula, 0, left.x, ends->rectangles[term->rectangle]),
            times_taken(formula, 1, left.y, ends->rectangles[term->rectangle])};
        if (times[0].low > times[0].high || times[1].low > times[1].high)
            continue;
        while (has_corners(formula) ? set_corner_term(term, times, term->index++)
                                    : set_line_term(term, formula, left, times, term->index++))
            if (term->sign != 0)
                return true;
    }
    return false;
}

/* A square that is one of each step past every end, and on the starts' lattice. */
bool bwi_place_past_ends(bwi_formula *formula)
{
    const bwi_basis *basis = formula->basis;
    const bwi_vector start = bwi_corner(formula->instance->start_box);
    bwi_i128 taken[2];
    for (size_t axis = 0; axis < 2; axis++) {
        const bwi_i128 gain = bwi_greatest_on(basis->axes[axis], formula->instance->end_box) -
                              bwi_dot(basis->axes[axis], start);
        taken[axis] = bwi_floor_div(gain, basis->unit) + 1;
        if (bwi_wide_abs(taken[axis]) > BWI_MAX_COORDINATE + 1)
            return false;
    }
    const bwi_i128 x = start.x + taken[0] * basis->u.x + taken[1] * basis->v.x;
    const bwi_i128 y = start.y + taken[0] * basis->u.y + taken[1] * basis->v.y;
    formula->end = (bwi_vector){(int64_t)x, (int64_t)y};
    const bwi_walls walls = formula->instance->walls;
    for (size_t i = 0; i < walls.count; i++)
        if (bwi_wide_abs(bwi_dot(bwi_wall_normal(walls.at + i), basis->u)) > INT64_MAX ||
            bwi_wide_abs(bwi_dot(bwi_wall_normal(walls.at + i), basis->v)) > INT64_MAX)
            return false;
    return bwi_wide_max(bwi_wide_abs(x), bwi_wide_abs(y)) <= BWI_MAX_COORDINATE + 1;
}
