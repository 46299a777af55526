#ifndef BW_PATHS_LISTING_H
#define BW_PATHS_LISTING_H

#include "board/instance.h"

/* The count at every square of the instance's `ends`, row by row from the lowest y. `modulus` is
 * NULL for exact counts. Admits its cost. */
bw_status bwi_paths_list(bwi_cell_fn take, void *data, const bwi_board_instance *instance,
                         mpz_srcptr modulus, bw_context *context);

#endif
