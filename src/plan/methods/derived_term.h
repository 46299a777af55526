/* The offers of holonomic_term.h, for walks and paths on a lattice. */
#ifndef BW_PLAN_METHODS_DERIVED_TERM_H
#define BW_PLAN_METHODS_DERIVED_TERM_H

#include "plan/methods/method.h"

bw_status bwi_plan_derived_chain(const bwi_chain **chain, bwi_plan *plan);
bw_status bwi_plan_derived_range(const bwi_holonomic **sequence, bwi_progression *range,
                                 bwi_plan *plan);

#endif
