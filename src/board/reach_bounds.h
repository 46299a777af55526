/* Bounds on distance that ignore blocked squares. If no move gains more than g along a direction,
 * then k moves gain at most k g. The edges of the moves' convex hull give the best directions. */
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

/* False only if no walk of at most `moves` moves leads from one rectangle to the other. */
bool bwi_reach_bounds_reaches(const bwi_reach_bounds *bounds, bw_rectangle from, bw_rectangle to,
                              uint64_t moves);

/* False only if every walk from one to the other has fewer than `moves` moves. */
bool bwi_reach_bounds_lasts(const bwi_reach_bounds *bounds, bw_rectangle from, bw_rectangle to,
                            uint64_t moves);

#endif
