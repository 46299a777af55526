/* The table: each square's count is the sum over the squares it is reached from. Only as many rows
 * are kept as a move spans. */
#ifndef BW_PATHS_SWEEP_H
#define BW_PATHS_SWEEP_H

#include "arith/cells.h"
#include "paths/frame.h"

/* The caller sets the first three, and a plan the others. */
typedef struct {
    const bwi_board_instance *instance;
    bwi_cells cells;
    double bits; /* of the largest count */
    bwi_frame frame;
    bwi_cost cost; /* infinite seconds if there is no frame to sweep */
} bwi_sweep;

/* Chooses the cheapest frame that is affordable, else the cheapest. */
void bwi_sweep_plan(bwi_sweep *sweep, const bw_context *context);
/* The same with the rows given. */
void bwi_sweep_plan_rows(bwi_sweep *sweep, bwi_vector row_of);

/* Fills an array of zeros with the counts at the free ends first + t stride, within the instance's
 * `end_box`. With `leaves`, its one entry counts the paths that leave the board. */
bw_status bwi_sweep_count(bwi_cell_array counts, const bwi_sweep *sweep, bwi_vector first,
                          bwi_vector stride, bw_context *context);

/* The count at every square of the instance's `ends`, row by row from the lowest y. The first call
 * plans the sweep, and gives the cost for the caller to admit. */
bwi_cost bwi_listing_plan(bwi_sweep *sweep, const bw_context *context);
bw_status bwi_paths_list(bwi_cell_fn take, void *data, const bwi_sweep *sweep, bw_context *context);

#endif
