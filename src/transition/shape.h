/* Facts about a system's matrix, for bounds and predictions. */
#ifndef BW_TRANSITION_SHAPE_H
#define BW_TRANSITION_SHAPE_H

#include <stdbool.h>

#include "recurrence/system.h"

/* The entries of all rows together. */
size_t bwi_system_edges(const bwi_system *system);

/* The largest row sum: a step multiplies the largest entry of a vector by at most this. */
size_t bwi_system_longest_row(const bwi_system *system);

/* Estimates the bits in the largest entry of A^k start, to within some per cent for large k. It is
 * no bound. k may be INFINITY. */
double bwi_system_bits(const bwi_system *system, double k);

#endif
