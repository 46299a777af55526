#ifndef BW_PATHS_SIZE_H
#define BW_PATHS_SIZE_H

#include "board/instance.h"

/* At least the binary logarithm of the count at any of the ends, but for rounding. It is close if
 * nothing is in the way. */
double bwi_paths_bits(const bwi_board_instance *instance);

/* The most that one of the cone's edges gains from a start to an end, or 0. */
double bwi_paths_gain(const bwi_board_instance *instance, size_t edge);

/* The most moves that a path can have. */
double bwi_paths_longest(const bwi_board_instance *instance);

#endif
