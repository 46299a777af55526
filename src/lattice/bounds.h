/* What a lattice's sets of squares hold, and how far its moves can go. */
#ifndef BW_LATTICE_BOUNDS_H
#define BW_LATTICE_BOUNDS_H

#include "lattice/lattice.h"

static inline bw_point bwi_axis_normal(size_t axis, int64_t sign)
{
    bw_point normal = {{0}};
    normal.at[axis] = sign;
    return normal;
}

/* A value that does not fit becomes an open side. */
static inline int64_t bwi_level_as_side(bwi_i128 level)
{
    return (int64_t)FLINT_MAX(INT64_MIN, FLINT_MIN(INT64_MAX, level));
}

static inline bool bwi_side_is_open(int64_t side)
{
    return side == INT64_MIN || side == INT64_MAX;
}

/* ---- Sets of squares ---- */

static inline bool bwi_box_is_square(const bw_box *box)
{
    return bwi_point_compare(&box->low, &box->high) == 0;
}

/* Clips the boxes and sorts them: single squares come last, in order. */
void bwi_boxes_sort(bwi_boxes *boxes, bw_box within);
/* The same, and makes them disjoint. False if that takes too many. */
bool bwi_boxes_tidy(bwi_boxes *boxes, bw_box within);
/* As bwi_boxes_contain, in logarithmic time among single squares. */
bool bwi_sorted_boxes_contain(const bwi_boxes *boxes, const bw_point *point);
/* Empty if there is none. */
bw_box bwi_boxes_hull(const bwi_boxes *boxes);
/* The least value on a box of a linear function, whose coefficients are within 2^60 of 0. */
bwi_i128 bwi_box_least(const bw_box *box, const bw_point *normal);
/* Whether it lies strictly within 2^62 of 0. */
bool bwi_box_is_near(const bw_box *box);

/* Sets the number of free squares in disjoint boxes on the board, or of all their squares if the
 * lattice is NULL. Its blocked boxes are sorted. False if that takes more than so many steps. */
bool bwi_free_volume(fmpz_t volume, const bwi_boxes *boxes, const bwi_lattice *lattice,
                     int64_t steps);

/* ---- Bounds by linear programming, in exact arithmetic ---- */

/* Finds a short linear function that every move raises, and that is 0 along the axes that wrap.
 * False if there is none, so that moves can form a cycle; or if it is wanted (not NULL), and its
 * coefficients pass 2^60. */
bool bwi_lattice_height(bw_point *height, const bwi_lattice *lattice);

/* Bounds the moves of a walk from a start to a free square of a box, by a linear function that
 * every move raises and that is bounded there. False if there is none. The bound saturates. */
bool bwi_lattice_longest(uint64_t *moves, const bwi_lattice *lattice, const bw_box *ends);

/* Cuts a box down toward the squares in it that no wall blocks. */
bw_box bwi_lattice_room(const bwi_lattice *lattice, bw_box box);

#endif
