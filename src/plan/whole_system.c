/* What the study of a sequence needs from walks. */
#include "plan/methods/rows.h"
#include "plan/planner.h"

/* The graph is built as the recurrence would build it for the digits of a term. */
bw_status bwi_whole_system(bwi_system *system, const bw_question *question, bw_context *context)
{
    BWI_TRY_LOCAL(bwi_prepared_question, prepared, BW_WALKS, question, context);
    BWI_SCOPED(bwi_query_clear) bw_query no_end = bwi_query_copy(NULL);
    BWI_TRY_LOCAL(bwi_prepared_query, query, &prepared, &no_end, context);
    query.horizon = BWI_UNLIMITED;
    query.is_range = true;
    BWI_TRY(bwi_query_instance(&query));
    if (bwi_is_impossible(&query.instance, NULL))
        bwi_region_clear(&query.instance.ends);
    bwi_plan plan = {.method = &BWI_RECURRENCE,
                     .query = &query,
                     .context = context,
                     .goal = &(bwi_goal){.kind = BWI_DIGITS},
                     .to_beat = INFINITY};
    BWI_TRY(bwi_plan_linear_term(&plan));
    if (plan.is_estimate && !plan.is_refused)
        BWI_TRY(bwi_admit(context, plan.cost, "finding the recurrence"));
    if (plan.is_estimate)
        return BWI_FAIL(context, BW_LIMIT, "%s", query.refusal);
    bwi_system *built = &query.made.linear.sequence->model.system;
    *system = *built;
    *built = (bwi_system){0};
    return BW_OK;
}
