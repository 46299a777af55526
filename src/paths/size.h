#ifndef BW_PATHS_SIZE_H
#define BW_PATHS_SIZE_H

#include "board/instance.h"

/* At least the binary logarithm of the count at any of the ends, but for rounding. It is close if
 * nothing is in the way. */
double bwi_paths_bits(const bwi_board_instance *instance);

/* The most moves that a path can have. */
double bwi_paths_longest(const bwi_board_instance *instance);

#endif
