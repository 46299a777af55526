/* Roots of a recurrence whose ratio is a root of unity can cancel on a whole class of indexes. */
#ifndef BW_RECURRENCE_MODULAR_DEGENERATE_H
#define BW_RECURRENCE_MODULAR_DEGENERATE_H

#include "base/term_index.h"
#include "boardwalk.h"
#include "recurrence/recurrence.h"

/* Looks, with bounded work, for an m >= 2 such that the class of floor(k / stride) modulo m has a
 * shorter recurrence than the whole sequence; *every is 1 if it sees none. It works modulo a prime,
 * so it is only a hint. `stride` times m stays below 2^63. */
bw_status bwi_find_degeneracy(uint64_t *every, const bwi_linear_recurrence *sequence,
                              const bwi_term_index *k, uint64_t stride, bw_context *context);

#endif
