#include "plan/methods/holonomic_term.h"

#include "plan/methods/derived_term.h"

/* The plan of a later term stays out of reach. */
static const uint64_t FIRST_FAR_INDEX = UINT64_C(1) << 62;

bw_status bwi_plan_chain(const bwi_chain **chain, bwi_plan *plan)
{
    bwi_prepared_query *query = plan->query;
    const bwi_equation *equation = bwi_query_equation(query);
    const uint64_t index = bwi_index_word(&query->query->length);
    *chain = NULL;
    if (equation == NULL)
        return bwi_plan_derived_chain(chain, plan);
    if (index < FIRST_FAR_INDEX) {
        if (!query->made.has_chain) {
            query->chain = (bwi_chain){0};
            bwi_holonomic_term(&query->chain, &equation->terms, index);
        }
        query->made.has_chain = true;
        *chain = &query->chain;
    }
    return BW_OK;
}

bw_status bwi_plan_holonomic(const bwi_holonomic **sequence, bwi_progression *range, bwi_plan *plan)
{
    const bwi_goal *goal = plan->goal;
    const bwi_equation *equation = bwi_query_equation(plan->query);
    *sequence = NULL;
    if (equation == NULL)
        return bwi_plan_derived_range(sequence, range, plan);
    if (bwi_index_word(&plan->query->query->length) < FIRST_FAR_INDEX) {
        *range = (bwi_progression){bwi_index_word(&goal->first->length),
                                   bwi_index_word(&goal->stride->length), goal->terms};
        *sequence = &equation->terms;
    }
    return BW_OK;
}
