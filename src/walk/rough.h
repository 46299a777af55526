/* Plans for graphs that have not been built, and the words of plans and refusals. */
#ifndef BW_WALK_ROUGH_H
#define BW_WALK_ROUGH_H

#include "walk/subject.h"

bw_plan bwi_make_plan(bw_algorithm algorithm, bwi_cost cost, double digits);

static inline bwi_cost bwi_plan_cost(const bw_plan *plan)
{
    return (bwi_cost){plan->seconds, plan->bytes};
}

bool bwi_may_use(bw_algorithm algorithm, const bw_context *context);

/* BW_LIMIT with advice, and for an exact count with its number of digits. */
bw_status bwi_admit_plan(const bw_plan *plan, bwi_need need, bw_context *context);

bw_plan bwi_rough_plan(const bwi_graph_estimate *estimate, const bwi_term_index *k, bwi_need need,
                       const bw_context *context);

/* Whether counting would be past the limits even if the graph shrank as well as any does. */
bool bwi_is_hopeless(const bwi_board_instance *instance, const bwi_graph_estimate *estimate,
                     const bwi_term_index *k, bwi_need need, const bw_context *context);

#endif
