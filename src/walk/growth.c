#include "walk/growth.h"

#include <math.h>

#include "linear/system.h"
#include "recurrence/exact/term.h"

double bwi_count_bits(const bwi_system *system, const bwi_term_index *k)
{
    const double bits = bwi_system_bits(system, bwi_index_estimate(k));
    return isfinite(bits) ? bits : bwi_system_slow_bits(system, bwi_index_bits(k));
}

/* Past BWI_MAX_BITS rounds only slow growth is affordable, and its cost hardly depends on k. */
bwi_cost bwi_unseen_term_cost(const bwi_system *system, const bwi_term_index *k, uint32_t threads)
{
    const double rounds = fmin(bwi_index_estimate(k) / system->period + 1, BWI_MAX_BITS);
    return bwi_exact_term_estimate(ceil((double)system->order_bound / system->period),
                                   bwi_count_bits(system, k) / rounds, rounds, threads);
}
