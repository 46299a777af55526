/* The terms of a sequence on one residue class. */
#ifndef BW_RECURRENCE_EXACT_DECIMATE_H
#define BW_RECURRENCE_EXACT_DECIMATE_H

#include "recurrence/recurrence.h"

/* The sequence a(first + every n), for every >= 1. The two may be the same. */
bw_status bwi_recurrence_decimate(bwi_linear_recurrence *part,
                                  const bwi_linear_recurrence *sequence, uint64_t every,
                                  uint64_t first, bw_context *context);

/* Roots whose ratio is a root of unity can cancel on a whole class of indexes. This looks for an m
 * such that the class of floor(k / stride) modulo m has a shorter recurrence, and gives 1 if it
 * sees none up to `most`. It works modulo a prime, so it is only a hint. `stride` times m is below
 * 2^63. The order is positive. */
uint64_t bwi_recurrence_degeneracy(const bwi_linear_recurrence *sequence, const bwi_term_index *k,
                                   uint64_t stride, uint64_t most);

#endif
