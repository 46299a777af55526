/* A query's count as a term of a system with polynomial coefficients. If an offer is left NULL, the
 * plan is complete. Each may set plan->sources and plan->common_weight. */
#ifndef BW_PLAN_METHODS_HOLONOMIC_TERM_H
#define BW_PLAN_METHODS_HOLONOMIC_TERM_H

#include "plan/methods/method.h"
#include "recurrence/holonomic/residues.h"

/* It is query->chain, which is cleared with the query. */
bw_status bwi_plan_chain(const bwi_chain **chain, bwi_plan *plan);

/* For a range. The common weight is that of its first term, with strides to the others. The
 * sequence must last as long as the query, and plan->data is left to the method. */
bw_status bwi_plan_holonomic(const bwi_holonomic **sequence, bwi_progression *range,
                             bwi_plan *plan);

#endif
