/* The plain table: take the lowest square that has been reached, and pass its count on by every
 * legal move. It shares nothing with the sweep, and visits only squares that a path does, so it
 * also serves moves that are too long or too skewed for rows. */
#ifndef BW_PATHS_FRONTIER_H
#define BW_PATHS_FRONTIER_H

#include "base/cost.h"
#include "board/instance.h"

/* `modulus` is NULL for the exact count, which has at most `bits` bits. The caller admits the
 * cost. */
bw_status bwi_frontier_count(mpz_t count, const bwi_board_instance *instance, mpz_srcptr modulus,
                             bw_context *context);
bwi_cost bwi_frontier_cost(const bwi_board_instance *instance, mpz_srcptr modulus, double bits);

#endif
