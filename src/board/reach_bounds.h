/* Bounds on distance that ignore blocked squares. If no move gains more than g along a direction,
 * then k moves gain at most k g. The sides of the moves' convex hull, and of their cone, give the
 * best directions. */
#ifndef BW_BOARD_REACH_BOUNDS_H
#define BW_BOARD_REACH_BOUNDS_H

#include "board/move_generator.h"

enum { BWI_MAX_REACH_SIDES = 32 };

typedef struct {
    bwi_half_plane sides[BWI_MAX_REACH_SIDES]; /* each holds every move */
    size_t count;
} bwi_reach_bounds;

/* Leaves out the axes that wrap or are folded. */
void bwi_reach_bounds_init(bwi_reach_bounds *bounds, const bw_question *question,
                           bwi_heading heading);

/* False only if no walk of `fewest` to `most` moves leads from one rectangle to the other. */
bool bwi_reach_bounds_allow(const bwi_reach_bounds *bounds, bw_rectangle from, bw_rectangle to,
                            uint64_t fewest, uint64_t most);

/* ---- Along one direction: a linear function with parts 0, 1 or -1 ---- */

static const bwi_vector BWI_AXES[2] = {{1, 0}, {0, 1}};

typedef struct {
    bwi_vector f;
    bwi_interval board; /* its values there */
    bwi_interval gain;  /* by one move; a slide's is 2^62, which is right along an axis */
    bwi_i128 down, up;  /* the most that a move takes or adds, or 0 */
    uint64_t grain;     /* the greatest common divisor of the gains */
    bool wraps;
} bwi_axis;

bwi_axis bwi_axis_of(const bw_question *question, bwi_vector f);

/* The values within so many moves of a rectangle, as if the board had no edges. With no limit they
 * pass any 64-bit bound. */
bwi_interval bwi_axis_around(const bwi_axis *axis, bw_rectangle squares, uint64_t moves,
                             bool backward);

/* The same for the values on the way from a start to an end. */
bwi_interval bwi_axis_between(const bwi_axis *axis, const bwi_board_instance *instance,
                              uint64_t moves);

/* The part of the board that such values touch. */
bwi_interval bwi_axis_on_board(const bwi_axis *axis, bwi_interval reach);

#endif
