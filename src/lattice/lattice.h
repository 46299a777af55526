/* Walks or paths on a part of the integer lattice, in one to six dimensions. Coordinates past the
 * dimension are 0, in every point and box. */
#ifndef BW_LATTICE_LATTICE_H
#define BW_LATTICE_LATTICE_H

#include "arith/weights.h"

/* ---- Points and boxes ---- */

static inline int bwi_point_compare(const bw_point *a, const bw_point *b)
{
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        if (a->at[axis] != b->at[axis])
            return BWI_COMPARE(a->at[axis], b->at[axis]);
    return 0;
}

/* a + times b, where that fits. */
static inline bw_point bwi_point_add(bw_point a, int64_t times, bw_point b)
{
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        a.at[axis] += times * b.at[axis];
    return a;
}

static inline bw_point bwi_point_scale(int64_t times, bw_point a)
{
    return bwi_point_add((bw_point){{0}}, times, a);
}

static inline bw_point bwi_opposite(bw_point a)
{
    return bwi_point_scale(-1, a);
}

/* For a normal within 2^60 of 0. */
static inline bwi_i128 bwi_point_dot(const bw_point *normal, const bw_point *point)
{
    bwi_i128 sum = 0;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        sum += (bwi_i128)normal->at[axis] * point->at[axis];
    return sum;
}

static inline bool bwi_point_is_zero(const bw_point *point)
{
    return bwi_point_compare(point, &(bw_point){{0}}) == 0;
}

/* Whether every coordinate is within the limit of 0. */
static inline bool bwi_point_is_within(bw_point point, int64_t limit)
{
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        if (point.at[axis] < -limit || point.at[axis] > limit)
            return false;
    return true;
}

static inline bool bwi_point_has_negative(const bw_point *point)
{
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        if (point->at[axis] < 0)
            return true;
    return false;
}

/* Whether b is a positive multiple of a, by a fraction; and if so, whether by an integer. */
bool bwi_points_along(bool *is_multiple, const bw_point *a, const bw_point *b);

static inline bool bwi_box_contains(const bw_box *box, const bw_point *point)
{
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        if (point->at[axis] < box->low.at[axis] || point->at[axis] > box->high.at[axis])
            return false;
    return true;
}

static inline bool bwi_box_is_empty(const bw_box *box)
{
    return !bwi_box_contains(box, &box->low);
}

bw_box bwi_box_intersect(bw_box a, bw_box b);
double bwi_box_volume(const bw_box *box);
/* Moves a point of a bounded box on to the next, the first axis fastest. False after the last. */
bool bwi_box_next(bw_point *point, const bw_box *box);

/* All zeros is none. */
typedef struct {
    bw_box *at;
    size_t count, capacity;
} bwi_boxes;

static inline void bwi_boxes_add(bwi_boxes *boxes, bw_box box)
{
    BWI_APPEND(boxes->at, boxes->count, boxes->capacity) = box;
}

bool bwi_boxes_contain(const bwi_boxes *boxes, const bw_point *point);
double bwi_boxes_volume(const bwi_boxes *boxes);

/* ---- The lattice ---- */

enum { BWI_MAX_WALL_SLOPE = 1 << 30 };

/* It blocks the squares x with normal . x > bound. The normal's parts are coprime, and within
 * BWI_MAX_WALL_SLOPE of 0. */
typedef struct {
    bw_point normal;
    int64_t bound;
} bwi_wall;

typedef struct {
    bw_point by; /* within 2^62 of 0 */
    bool slides; /* by any positive multiple, over free squares only */
    uint32_t weight;
} bwi_lattice_move;

/* One query's count, with the conventions applied. It owns all that it points to. */
typedef struct {
    size_t dimension;
    bw_box board;   /* INT64_MIN and INT64_MAX leave a side open */
    uint32_t wraps; /* a bit for each axis that does; those run from 0 */
    bwi_wall *walls;
    size_t wall_count;
    bwi_boxes blocked; /* they may overlap */

    /* No displacement is offered twice, and no weight is 0. Paths have no cycle. */
    bwi_lattice_move *moves;
    size_t move_count;
    bwi_weights *weights; /* NULL if all are 1 */

    /* Each is disjoint and on the board, and the starts are bounded. Squares that are not free are
     * neither starts nor ends, though the boxes may hold them. A path counts once at each end that
     * it reaches. */
    bwi_boxes starts, ends;
    fmpq start_weight; /* of every start */

    bool is_paths;
    bool at_most;       /* walks of 0 to k moves */
    bool first_arrival; /* an end stops the walk */
    bool closed;        /* there are several starts, and each walk ends at its own */
    bool leaves;        /* the last move, and no earlier one, leaves the board; `ends` is unused */
    bool free_start;    /* a start that is not free counts, and may be left */
    bool ends_anywhere; /* `ends` is the board, and the empty walk ends on such a start too */
    bool draws_legal;   /* at each square, weights are divided by the sum of the legal ones */
} bwi_lattice;

/* With no move, start or end. */
void bwi_lattice_init(bwi_lattice *lattice, size_t dimension);
void bwi_lattice_clear(bwi_lattice *lattice);
/* A copy on the heap, which shares the weights; and its release, which accepts NULL. */
bwi_lattice *bwi_lattice_duplicate(const bwi_lattice *lattice);
void bwi_lattice_free(bwi_lattice *lattice);

static inline const fmpq *bwi_lattice_weight(const bwi_lattice *lattice, size_t move)
{
    static const fmpq ONE = {1, 1};
    return lattice->weights == NULL ? &ONE : lattice->weights->values + lattice->moves[move].weight;
}

static inline bool bwi_lattice_is_behind_wall(const bwi_lattice *lattice, const bw_point *square)
{
    for (size_t i = 0; i < lattice->wall_count; i++)
        if (bwi_point_dot(&lattice->walls[i].normal, square) > lattice->walls[i].bound)
            return true;
    return false;
}

/* On the board, behind no wall, and not blocked. */
bool bwi_lattice_is_free(const bwi_lattice *lattice, const bw_point *square);

/* Drops the moves that a slide makes too. False if some displacement is still offered twice. */
bool bwi_lattice_drop_repeats(bwi_lattice *lattice);

#endif
