/* One move by a slide, for all the squares of a window at once. What slides onto a square is what
 * slid onto the one before, unless that is blocked, and what stood there: two additions a square,
 * however long the slides are. */
#ifndef BW_BOARD_SLIDES_H
#define BW_BOARD_SLIDES_H

#include "arith/cells.h"
#include "board/square_map.h"

typedef struct {
    bwi_cells cells;
    const bwi_square_map *map; /* its window is all of the board along an axis that wraps */
    bwi_vector periods;
    void *out, *in; /* a cell for each square of the window, row by row */
    bwi_vector step;
    const void *factor; /* a cell, or NULL for 1 */
} bwi_slide_sum;

/* Adds to each free square of `out` the factor times the sum of `in` over the squares that slide to
 * it. The blocked ones may gain anything. It never subtracts, so balls stay tight. */
void bwi_add_slides(const bwi_slide_sum *sum);
/* For each of so many squares, if the cells hold counts of so many bits. */
double bwi_slide_seconds(const bwi_slide_sum *sum, double squares, double bits);

/* About how many landings the question's slides have from a square of a window in reach, by a
 * sample. INFINITY if too little is blocked for that to differ from an open board. */
double bwi_sampled_landings(const bwi_board_instance *instance, bw_rectangle window);

#endif
