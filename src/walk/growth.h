/* How large a system's terms are, for predictions made before its recurrence is known. */
#ifndef BW_WALK_GROWTH_H
#define BW_WALK_GROWTH_H

#include "base/cost.h"
#include "base/term_index.h"
#include "linear/system.h"

/* Estimate the bits in k itself, and in a(k). */
double bwi_count_bits(const bwi_system *system, const bwi_term_index *k);

/* Of the exact a(k) from a recurrence that is as long as it can be. */
bwi_cost bwi_unseen_term_cost(const bwi_system *system, const bwi_term_index *k, uint32_t threads);

#endif
