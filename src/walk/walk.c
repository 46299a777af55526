#include "walk/walk.h"

#include "base/context.h"
#include "board/impossible.h"
#include "walk/rough.h"

/* The system is wanted for its recurrence, so a graph too large for that gets only a trial. */
static bw_status build(bwi_walk_system *model, const bwi_board_instance *instance,
                       bw_context *context)
{
    bwi_walk_system_options options = {.horizon = BWI_UNLIMITED, .merges = true};
    if (bwi_instance_is_empty(instance))
        return bwi_walk_system_build(model, instance, options, context);
    const bwi_graph_estimate estimate =
        bwi_graph_estimate_of(instance, BWI_UNLIMITED, BWI_SEEK_WALKS);
    const bwi_need need = {BW_FORM_LEADING, NULL};
    bw_context by_recurrence = *context;
    by_recurrence.algorithm = BW_ALGORITHM_RECURRENCE;
    bwi_term_index first;
    bwi_index_init(&first);
    const bool is_hopeless =
        bwi_graph_cost(estimate.squares, estimate.edges).seconds > BWI_REFUSAL_SECONDS &&
        bwi_is_hopeless(instance, &estimate, &first, need, &by_recurrence);
    const bw_plan plan = bwi_rough_plan(&estimate, &first, need, &by_recurrence);
    bwi_index_clear(&first);
    options.effort = is_hopeless ? BWI_TRIAL_SEARCH : BWI_FULL_SEARCH;
    const bw_status status = bwi_walk_system_build(model, instance, options, context);
    if (status == BW_LIMIT && is_hopeless &&
        bwi_graph_affordable(context, estimate.squares, estimate.edges))
        BWI_TRY(bwi_admit(context, bwi_plan_cost(&plan), plan.method));
    return status;
}

bw_status bwi_walk_whole_system(bwi_system *system, const bw_question *question,
                                bw_context *context)
{
    *system = (bwi_system){0};
    bwi_board_instance instance;
    bwi_walk_system model = {0};
    bw_status status = bwi_instance_init(&instance, question, NULL, context);
    context->notes |= instance.notes;
    if (status == BW_OK && bwi_is_impossible(&instance, NULL))
        bwi_region_clear(&instance.ends);
    if (status == BW_OK)
        status = build(&model, &instance, context);
    if (status == BW_OK) {
        *system = model.system;
        model.system = (bwi_system){0};
    }
    bwi_walk_system_clear(&model);
    bwi_instance_clear(&instance);
    return status;
}
