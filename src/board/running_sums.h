/* Walks by ranges of steps, on a dense window of the board. A range's share of a move is a sum over
 * a sliding rectangle, which takes a few additions a square whatever the rectangle's size. */
#ifndef BW_BOARD_RUNNING_SUMS_H
#define BW_BOARD_RUNNING_SUMS_H

#include "base/cost.h"
#include "board/moves.h"

typedef struct bwi_running_sums bwi_running_sums;

/* For so many counts of walks of up to `horizon` moves. NULL, with the reason as a clause, if it
 * does not apply. It borrows the instance, and holds no squares until it is started. */
bwi_running_sums *bwi_running_sums_new(const char **obstacle, const bwi_board_instance *instance,
                                       uint64_t horizon, uint64_t terms, bwi_cells cells);
/* Takes the address of the pointer, which may be NULL. */
void bwi_running_sums_free(bwi_running_sums **variable);
bwi_cost bwi_running_sums_cost(const bwi_running_sums *sums);

/* Sets the D for which it gives D^k times the sum of the walks' weights. BW_INVALID if a chance has
 * no residue. */
bw_status bwi_running_sums_start(fmpz_t denominator, bwi_running_sums *sums, bw_context *context);

/* Sets *count to a cell that is good until the next call, whose k may not be smaller. */
bw_status bwi_running_sums_count(void **count, bwi_running_sums *sums, uint64_t k);

#endif
