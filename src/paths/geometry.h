/* Vectors, and linear functions of a square, which are vectors too. Components are within 2^63 of 0
 * on one side of a product and 2^62 + 1 on the other, so two products and their sum fit 128 bits.
 */
#ifndef BW_PATHS_GEOMETRY_H
#define BW_PATHS_GEOMETRY_H

#include "base/wide.h"
#include "board/question.h"

typedef struct {
    int64_t x, y;
} bwi_vector;

static inline bwi_vector bwi_move_vector(bwi_move move)
{
    return (bwi_vector){move.dx, move.dy};
}

static inline bwi_i128 bwi_dot(bwi_vector a, bwi_vector b)
{
    return (bwi_i128)a.x * b.x + (bwi_i128)a.y * b.y;
}

/* Positive if b lies less than half a turn from a, in the sense that takes x to y. */
static inline bwi_i128 bwi_cross(bwi_vector a, bwi_vector b)
{
    return (bwi_i128)a.x * b.y - (bwi_i128)a.y * b.x;
}

/* The extremes of a linear function on a bounded rectangle. */
static inline bwi_i128 bwi_least_on(bwi_vector f, bw_rectangle r)
{
    return bwi_dot(f, (bwi_vector){f.x > 0 ? r.x_min : r.x_max, f.y > 0 ? r.y_min : r.y_max});
}

static inline bwi_i128 bwi_greatest_on(bwi_vector f, bw_rectangle r)
{
    return bwi_dot(f, (bwi_vector){f.x > 0 ? r.x_max : r.x_min, f.y > 0 ? r.y_max : r.y_min});
}

static inline bwi_i128 bwi_wide_min(bwi_i128 a, bwi_i128 b)
{
    return a < b ? a : b;
}

static inline bwi_i128 bwi_wide_max(bwi_i128 a, bwi_i128 b)
{
    return a > b ? a : b;
}

static inline bwi_i128 bwi_wide_abs(bwi_i128 a)
{
    return a < 0 ? -a : a;
}

static inline bwi_i128 bwi_wide_gcd(bwi_i128 a, bwi_i128 b)
{
    return b == 0 ? bwi_wide_abs(a) : bwi_wide_gcd(b, a % b);
}

/* For a positive divisor. */
static inline bwi_i128 bwi_floor_div(bwi_i128 a, bwi_i128 divisor)
{
    if (divisor == 1)
        return a;
    return (a >= 0 ? a : a - divisor + 1) / divisor;
}

static inline int64_t bwi_floor_mod(bwi_i128 a, int64_t divisor)
{
    return (int64_t)(a - bwi_floor_div(a, divisor) * divisor);
}

/* The least rectangle that holds both. */
static inline bw_rectangle bwi_hull(bw_rectangle a, bw_rectangle b)
{
    return (bw_rectangle){
        a.x_min < b.x_min ? a.x_min : b.x_min, a.x_max > b.x_max ? a.x_max : b.x_max,
        a.y_min < b.y_min ? a.y_min : b.y_min, a.y_max > b.y_max ? a.y_max : b.y_max};
}

/* For a bounded rectangle. */
static inline bwi_u128 bwi_wide_area(bw_rectangle r)
{
    if (bwi_rectangle_is_empty(r))
        return 0;
    return (bwi_u128)((bwi_i128)r.x_max - r.x_min + 1) *
           (bwi_u128)((bwi_i128)r.y_max - r.y_min + 1);
}

static inline bool bwi_is_one_square(bw_rectangle r)
{
    return r.x_min == r.x_max && r.y_min == r.y_max;
}

#endif
