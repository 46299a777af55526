/* Vectors and rectangles. A square, a move and a linear function of a square are all vectors.
 * Components are within 2^63 of 0 on one side of a product and 2^62 + 1 on the other, so two
 * products and their sum fit 128 bits. */
#ifndef BW_BOARD_GEOMETRY_H
#define BW_BOARD_GEOMETRY_H

#include "base/context.h"

typedef struct {
    int64_t x, y;
} bwi_vector;

/* The vectors v with bwi_dot(normal, v) <= bound. */
typedef struct {
    bwi_vector normal;
    bwi_i128 bound;
} bwi_half_plane;

/* Empty if low > high. */
typedef struct {
    bwi_i128 low, high;
} bwi_interval;

/* Bounds sides, starts and steps, so that a square plus a step always fits in 64 bits. */
#define BWI_MAX_COORDINATE (INT64_C(1) << 62)

typedef enum {
    BWI_STEP,
    BWI_LAME_STEP, /* stopped if the square at dx / 2, dy / 2 (rounded toward 0) is blocked */
    BWI_SLIDE
} bwi_move_kind;

typedef struct {
    int64_t dx, dy;
    bwi_move_kind kind;
    uint32_t weight; /* its number among the question's weights */
} bwi_move;

static inline bwi_vector bwi_move_vector(bwi_move move)
{
    return (bwi_vector){move.dx, move.dy};
}

static inline bool bwi_vector_equal(bwi_vector a, bwi_vector b)
{
    return a.x == b.x && a.y == b.y;
}

/* By x, then y. */
static inline int bwi_vector_compare(bwi_vector a, bwi_vector b)
{
    return a.x != b.x ? BWI_COMPARE(a.x, b.x) : BWI_COMPARE(a.y, b.y);
}

/* How many times the shortest vector in its direction it is. */
static inline int64_t bwi_vector_gcd(bwi_vector v)
{
    return v.y != 0 ? bwi_vector_gcd((bwi_vector){v.y, v.x % v.y}) : v.x < 0 ? -v.x : v.x;
}

/* That shortest vector; 0,0 for 0,0. */
static inline bwi_vector bwi_primitive(bwi_vector v)
{
    const int64_t divisor = bwi_vector_gcd(v);
    return divisor <= 1 ? v : (bwi_vector){v.x / divisor, v.y / divisor};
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

static inline bwi_interval bwi_range_on(bwi_vector f, bw_rectangle r)
{
    return (bwi_interval){bwi_least_on(f, r), bwi_greatest_on(f, r)};
}

static inline uint64_t bwi_magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

static inline bool bwi_is_in_reach(bwi_vector v)
{
    return bwi_magnitude(v.x) <= BWI_MAX_COORDINATE && bwi_magnitude(v.y) <= BWI_MAX_COORDINATE;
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

static inline bwi_interval bwi_overlap(bwi_interval a, bwi_interval b)
{
    return (bwi_interval){bwi_wide_max(a.low, b.low), bwi_wide_min(a.high, b.high)};
}

/* For fewer than 2^64 integers. */
static inline uint64_t bwi_interval_length(bwi_interval a)
{
    return a.low > a.high ? 0 : (uint64_t)(a.high - a.low + 1);
}

/* The same as an estimate, for any number of them. */
static inline double bwi_interval_size(bwi_interval a)
{
    return a.low > a.high ? 0 : (double)(a.high - a.low) + 1;
}

/* The i for which base + i step lies in a range, among those of `within`. */
static inline bwi_interval bwi_multiples_in(bwi_interval range, bwi_i128 base, int64_t step,
                                            bwi_interval within)
{
    if (step == 0)
        return range.low <= base && base <= range.high ? within : (bwi_interval){1, 0};
    const bwi_i128 behind = step > 0 ? base - range.low : range.high - base;
    const bwi_i128 ahead = step > 0 ? range.high - base : base - range.low;
    const uint64_t size = bwi_magnitude(step);
    return bwi_overlap(within,
                       (bwi_interval){-bwi_floor_div(behind, size), bwi_floor_div(ahead, size)});
}

static inline bool bwi_interval_covers(bwi_interval outer, bwi_interval inner)
{
    return outer.low <= inner.low && inner.high <= outer.high;
}

#define BWI_NO_SQUARES ((bw_rectangle){0, -1, 0, -1})

static inline bw_rectangle bwi_square(int64_t x, int64_t y)
{
    return (bw_rectangle){x, x, y, y};
}

/* For sides that are empty or fit 64 bits. */
static inline bw_rectangle bwi_rectangle_with_sides(bwi_interval x, bwi_interval y)
{
    if (x.low > x.high || y.low > y.high)
        return BWI_NO_SQUARES;
    return (bw_rectangle){(int64_t)x.low, (int64_t)x.high, (int64_t)y.low, (int64_t)y.high};
}

static inline bool bwi_rectangle_contains(bw_rectangle r, int64_t x, int64_t y)
{
    return r.x_min <= x && x <= r.x_max && r.y_min <= y && y <= r.y_max;
}

static inline bool bwi_rectangle_is_empty(bw_rectangle r)
{
    return r.x_min > r.x_max || r.y_min > r.y_max;
}

static inline bool bwi_rectangle_is_square(bw_rectangle r)
{
    return r.x_min == r.x_max && r.y_min == r.y_max;
}

static inline bw_box bwi_box_of(bw_rectangle r)
{
    return (bw_box){{{r.x_min, r.y_min}}, {{r.x_max, r.y_max}}};
}

static inline bool bwi_rectangle_is_open(bw_rectangle r)
{
    return !bwi_rectangle_is_empty(r) && (r.x_min == INT64_MIN || r.x_max == INT64_MAX ||
                                          r.y_min == INT64_MIN || r.y_max == INT64_MAX);
}

/* Whether all its squares are within 2^62 of 0. */
static inline bool bwi_rectangle_is_in_reach(bw_rectangle r)
{
    return bwi_rectangle_is_empty(r) || (bwi_is_in_reach((bwi_vector){r.x_min, r.y_min}) &&
                                         bwi_is_in_reach((bwi_vector){r.x_max, r.y_max}));
}

/* Its least x and y. */
static inline bwi_vector bwi_corner(bw_rectangle r)
{
    return (bwi_vector){r.x_min, r.y_min};
}

static inline bw_rectangle bwi_rectangle_intersect(bw_rectangle a, bw_rectangle b)
{
    return (bw_rectangle){FLINT_MAX(a.x_min, b.x_min), FLINT_MIN(a.x_max, b.x_max),
                          FLINT_MAX(a.y_min, b.y_min), FLINT_MIN(a.y_max, b.y_max)};
}

/* The least rectangle that holds both; either may be empty. */
static inline bw_rectangle bwi_hull(bw_rectangle a, bw_rectangle b)
{
    if (bwi_rectangle_is_empty(a) || bwi_rectangle_is_empty(b))
        return bwi_rectangle_is_empty(a) ? b : a;
    return (bw_rectangle){FLINT_MIN(a.x_min, b.x_min), FLINT_MAX(a.x_max, b.x_max),
                          FLINT_MIN(a.y_min, b.y_min), FLINT_MAX(a.y_max, b.y_max)};
}

/* Subtracts before rounding, so that a short side far from 0 stays exact. */
static inline double bwi_rectangle_area(bw_rectangle r)
{
    if (bwi_rectangle_is_empty(r))
        return 0;
    return ((double)((uint64_t)r.x_max - (uint64_t)r.x_min) + 1) *
           ((double)((uint64_t)r.y_max - (uint64_t)r.y_min) + 1);
}

/* ---- Cones ----
 * The directions that a question's moves span. They form no cycle just when they lie in an open
 * half-plane. A lame step comes only with a piece, and so with its opposite: no path has one. */

enum { BWI_MAX_RISING = 10 };

typedef struct {
    bwi_vector first, last; /* the outermost moves: bwi_cross(first, last) >= 0 */
    /* Linear functions that no move lowers, each with coprime components. Those along the axes come
     * first. */
    bwi_vector rising[BWI_MAX_RISING];
    size_t rising_count;
    bwi_vector edges[2]; /* two of them, or one twice, whose sum every move raises */
    bw_rectangle span;   /* of the moves and 0,0 */
    bool wraps_x, wraps_y;
} bwi_cone;

/* Sets only `first`, `last` and `span`. False if the moves lie in no open half-plane. */
bool bwi_cone_span(bwi_cone *cone, const bwi_move *moves, size_t count);

/* BW_INVALID if the moves can form a cycle under these rules of a question. */
bw_status bwi_cone_init(bwi_cone *cone, const bwi_move *moves, size_t count, uint32_t rules,
                        bw_context *context);

/* Every move raises this. For coordinates within 2^62 of 0. */
static inline bwi_i128 bwi_cone_height(const bwi_cone *cone, bwi_vector square)
{
    return bwi_dot(cone->edges[0], square) + bwi_dot(cone->edges[1], square);
}

/* Widens first..last to hold a vector. False if they then lie in no open half-plane. */
bool bwi_widen_cone(bwi_vector *first, bwi_vector *last, bwi_vector added);

#endif
