#include "board/walls.h"

/* Keeps the t with slope t <= most. */
static bwi_interval keep_below(bwi_interval t, bwi_i128 slope, bwi_i128 most)
{
    if (slope == 0)
        return most >= 0 ? t : (bwi_interval){1, 0};
    const bwi_i128 bound = bwi_floor_div(most, bwi_wide_abs(slope));
    return slope > 0 ? (bwi_interval){t.low, bwi_wide_min(t.high, bound)}
                     : (bwi_interval){bwi_wide_max(t.low, -bound), t.high};
}

bwi_interval bwi_walls_cut(bwi_walls walls, bwi_vector origin, bwi_vector down, bwi_i128 row,
                           bwi_vector across, bwi_interval columns)
{
    for (const bwi_wall *wall = walls.at; wall != walls.at + walls.count; wall++)
        columns =
            keep_below(columns, bwi_dot(bwi_wall_normal(wall), across),
                       bwi_wall_slack(wall, origin) - bwi_dot(bwi_wall_normal(wall), down) * row);
    return columns;
}

bw_rectangle bwi_walls_row(bwi_walls walls, bw_rectangle r, int64_t y)
{
    const bwi_interval x = bwi_walls_cut(walls, (bwi_vector){0, 0}, (bwi_vector){0, 1}, y,
                                         (bwi_vector){1, 0}, (bwi_interval){r.x_min, r.x_max});
    return bwi_rectangle_with_sides(x, (bwi_interval){y, y});
}

void bwi_walls_row_ends(bw_rectangle behind[2], bwi_walls walls, bw_rectangle r, int64_t y)
{
    const bw_rectangle within = bwi_walls_row(walls, r, y);
    const bwi_i128 past = (bwi_i128)r.x_max + 1;
    const bool is_empty = bwi_rectangle_is_empty(within);
    const bwi_interval row = {y, y};
    behind[0] = bwi_rectangle_with_sides(
        (bwi_interval){r.x_min, (is_empty ? past : within.x_min) - 1}, row);
    behind[1] = bwi_rectangle_with_sides(
        (bwi_interval){is_empty ? past : (bwi_i128)within.x_max + 1, r.x_max}, row);
}

/* ---- Counting, as a sum over rows ---- */

/* The sum of floor((slope i + first) / divisor) for 0 <= i < n, modulo 2^128. Once slope and first
 * are reduced, it counts the points under a line, which are then counted along the other axis. */
static bwi_u128 floor_sum(bwi_u128 n, bwi_i128 slope, bwi_i128 first, int64_t divisor)
{
    const bwi_u128 whole = (bwi_u128)bwi_floor_div(slope, divisor) * (n * (n - 1) / 2) +
                           (bwi_u128)bwi_floor_div(first, divisor) * n;
    const int64_t rest = bwi_floor_mod(slope, divisor);
    const bwi_i128 top = rest * (bwi_i128)n + bwi_floor_mod(first, divisor);
    return top < divisor
               ? whole
               : whole + floor_sum((bwi_u128)(top / divisor), divisor, top % divisor, rest);
}

/* In row y, a side of the polygon keeps x, or on the left -x, at most (first + slope y) / divisor.
 */
typedef struct {
    bwi_i128 first;
    int64_t slope, divisor;
} side;

/* At that y, times both divisors: a's bound, plus `sign` times b's. */
static bwi_i128 combine(side a, int sign, side b, int64_t y)
{
    return (a.first + (bwi_i128)a.slope * y) * b.divisor +
           sign * (b.first + (bwi_i128)b.slope * y) * a.divisor;
}

static side tightest(bwi_walls walls, bw_rectangle r, int64_t sign, int64_t y)
{
    side best = {sign > 0 ? r.x_max : -(bwi_i128)r.x_min, 0, 1};
    for (const bwi_wall *wall = walls.at; wall != walls.at + walls.count; wall++) {
        const side own = {wall->bound, -wall->normal.at[1], sign * wall->normal.at[0]};
        if (own.divisor > 0 && combine(own, -1, best, y) < 0)
            best = own;
    }
    return best;
}

/* A side that is tightest in the first and the last row is so in all between, and the width is then
 * linear. Other runs of rows are halved. */
static bwi_u128 count_rows(bwi_walls walls, bw_rectangle r)
{
    const side sides[] = {tightest(walls, r, -1, r.y_min), tightest(walls, r, 1, r.y_min)};
    const bool is_open = combine(sides[0], 1, sides[1], r.y_min) >= 0;
    if (combine(sides[0], -1, tightest(walls, r, -1, r.y_max), r.y_max) != 0 ||
        combine(sides[1], -1, tightest(walls, r, 1, r.y_max), r.y_max) != 0 ||
        is_open != (combine(sides[0], 1, sides[1], r.y_max) >= 0)) {
        const int64_t middle = (int64_t)bwi_floor_div((bwi_i128)r.y_min + r.y_max, 2);
        return count_rows(walls, (bw_rectangle){r.x_min, r.x_max, r.y_min, middle}) +
               count_rows(walls, (bw_rectangle){r.x_min, r.x_max, middle + 1, r.y_max});
    }
    const bwi_u128 rows = (bwi_u128)((bwi_i128)r.y_max - r.y_min + 1);
    bwi_u128 count = rows;
    for (const side *s = sides; s < sides + BWI_LENGTH(sides); s++)
        count += floor_sum(rows, s->slope, s->first + (bwi_i128)s->slope * r.y_min, s->divisor);
    return is_open ? count : 0;
}

bwi_u128 bwi_walls_count(bwi_walls walls, bw_rectangle r)
{
    return bwi_rectangle_is_empty(r) ? 0 : count_rows(walls, r);
}

double bwi_walls_area(bwi_walls walls, bw_rectangle r)
{
    if (walls.count == 0 || bwi_rectangle_is_empty(r))
        return bwi_rectangle_area(r);
    r = bwi_walls_hull(walls, r);
    return fmax((double)bwi_walls_count(walls, r),
                bwi_interval_size((bwi_interval){r.y_min, r.y_max}));
}

/* ---- The hull ---- */

/* Fourier and Motzkin's elimination: a value along one axis has a point of the polygon if it obeys
 * each sum of two inequalities in which the other axis cancels. An open side is no inequality, and
 * a bound that passes 64 bits is loosened. */
static bwi_interval shadow(bwi_walls walls, bwi_interval own, bwi_interval other, size_t axis)
{
    bwi_interval kept = {-((bwi_i128)1 << 126), (bwi_i128)1 << 126};
    for (const bwi_wall *a = walls.at; a != walls.at + walls.count; a++) {
        const bwi_i128 across = a->normal.at[1 - axis];
        const bwi_i128 best = across > 0 ? other.low : other.high;
        if (across == 0 || (best != INT64_MIN && best != INT64_MAX))
            kept = keep_below(kept, a->normal.at[axis], a->bound - across * best);
        for (const bwi_wall *b = walls.at; b != walls.at + walls.count && across > 0; b++) {
            const bwi_i128 back = -b->normal.at[1 - axis];
            if (back > 0)
                kept = keep_below(kept, back * a->normal.at[axis] + across * b->normal.at[axis],
                                  back * a->bound + across * b->bound);
        }
    }
    return kept.low > kept.high
               ? kept
               : bwi_overlap(own, (bwi_interval){bwi_wide_min(kept.low, INT64_MAX - 1),
                                                 bwi_wide_max(kept.high, INT64_MIN + 1)});
}

bw_rectangle bwi_walls_hull(bwi_walls walls, bw_rectangle r)
{
    if (walls.count == 0 || bwi_rectangle_is_empty(r))
        return r;
    const bwi_interval x = {r.x_min, r.x_max};
    const bwi_interval y = {r.y_min, r.y_max};
    r = bwi_rectangle_with_sides(shadow(walls, x, y, 0), shadow(walls, y, x, 1));
    /* One wall leaves a corner, but several may pass between the squares. */
    return walls.count == 1 || bwi_rectangle_is_open(r) || bwi_walls_count(walls, r) > 0
               ? r
               : BWI_NO_SQUARES;
}
