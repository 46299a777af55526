#ifndef BW_PATHS_SIZE_H
#define BW_PATHS_SIZE_H

#include "paths/problem.h"

/* About the binary logarithm of the count at any of the ends, were nothing in the way. It errs on
 * the high side. */
double bwi_paths_bits(const bwi_problem *problem);

/* The most moves that a path can have. */
double bwi_paths_longest(const bwi_problem *problem);

#endif
