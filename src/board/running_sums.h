/* Walks by slides and ranges of steps, on a dense window of the board. A range's share of a move is
 * a sum over a sliding rectangle, and a slide's a sum along a line. Each takes a few additions a
 * square, whatever its size. */
#ifndef BW_BOARD_RUNNING_SUMS_H
#define BW_BOARD_RUNNING_SUMS_H

#include "base/cost.h"
#include "board/moves.h"

typedef struct bwi_running_sums bwi_running_sums;

/* In place of a number of counts: one for every square. */
enum { BWI_EVERY_SQUARE = 0 };

/* For so many counts of walks of up to `horizon` moves. NULL, with the reason as a clause, if it
 * does not apply. It borrows the instance, and holds no squares until it is started. */
bwi_running_sums *bwi_running_sums_new(const char **obstacle, const bwi_board_instance *instance,
                                       uint64_t horizon, uint64_t terms, bwi_cells cells,
                                       uint32_t threads);
/* Takes the address of the pointer, which may be NULL. */
void bwi_running_sums_free(bwi_running_sums **variable);
bwi_cost bwi_running_sums_cost(const bwi_running_sums *sums);

/* Sets the D for which it gives D^k times the sum of the walks' weights. BW_INVALID if a chance has
 * no residue. */
bw_status bwi_running_sums_start(fmpz_t denominator, bwi_running_sums *sums, bw_context *context);

/* Sets *count to a cell that is good until the next call, whose k may not be smaller. */
bw_status bwi_running_sums_count(void **count, bwi_running_sums *sums, uint64_t k);
/* After that, if it is for every square and has no balls: the count of one. */
void bwi_running_sums_read(mpz_t count, const bwi_running_sums *sums, bwi_vector square);

/* If some walk of `least` to `most` moves arrives, sets *moves to the fewest. Its predicted time is
 * taken from *seconds, and it does nothing if those are too few, or if the sums do not apply. */
bw_status bwi_running_sums_fewest(uint64_t *moves, const bwi_board_instance *instance,
                                  uint64_t least, uint64_t most, double *seconds,
                                  bw_context *context);

#endif
