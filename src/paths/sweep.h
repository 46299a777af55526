/* The table: each square's count is the sum over the squares it is reached from. Only as many rows
 * are kept as a move spans. */
#ifndef BW_PATHS_SWEEP_H
#define BW_PATHS_SWEEP_H

#include "base/cost.h"
#include "paths/cells.h"
#include "paths/frame.h"

typedef struct {
    const bwi_board_instance *instance;
    bwi_cells cells;
    double bits; /* of the largest count */
    bwi_frame frame;
    bwi_cost cost; /* infinite seconds if there is no frame to sweep */
} bwi_sweep;

/* Chooses the cheapest frame that is affordable, else the cheapest. */
void bwi_sweep_plan(bwi_sweep *sweep, const bwi_board_instance *instance, bwi_cells cells,
                    double bits, const bw_context *context);
/* The same with the rows given. */
void bwi_sweep_plan_rows(bwi_sweep *sweep, const bwi_board_instance *instance, bwi_cells cells,
                         double bits, bwi_vector row_of);

/* A finished row, which may be empty. A blocked start that is free to leave counts 1 in it. */
typedef struct {
    int64_t index, first_column;
    size_t width, layers;
    void *cells; /* for each column, its count and then its running totals */
} bwi_swept_row;

static inline void *bwi_swept_count(const bwi_sweep *sweep, const bwi_swept_row *row,
                                    size_t position)
{
    return bwi_cell_at(sweep->cells, row->cells, position * row->layers);
}

typedef bw_status (*bwi_swept_row_fn)(void *data, const bwi_swept_row *row);

/* Passes each row to `take`. The caller admits the cost. */
bw_status bwi_sweep_run(const bwi_sweep *sweep, bwi_swept_row_fn take, void *data,
                        bw_context *context);

/* Fills an array of zeros with the counts at the free ends first + t stride, within the instance's
 * `end_box`. With `leaves`, its one entry counts the paths that leave the board. */
bw_status bwi_sweep_count(void *counts, const bwi_sweep *sweep, bwi_vector first, bwi_vector stride,
                          size_t terms, bw_context *context);

/* The count at every square of the instance's `ends`, row by row from the lowest y. The first call
 * plans the sweep, and gives the cost for the caller to admit. `modulus` is NULL for exact counts.
 */
bwi_cost bwi_listing_plan(bwi_sweep *sweep, const bwi_board_instance *instance, mpz_srcptr modulus,
                          const bw_context *context);
bw_status bwi_paths_list(bwi_cell_fn take, void *data, const bwi_sweep *sweep, bw_context *context);

#endif
