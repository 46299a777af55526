#include "walk/walk.h"

#include "core/context.h"
#include "walk/impossible.h"
#include "walk/rough.h"

/* The system is wanted for its recurrence, so a graph too large for that gets only a trial. */
static bw_status build(bwi_model *model, const bwi_course *course, bw_context *context)
{
    bwi_model_options options = {.horizon = BWI_UNLIMITED, .merges = true};
    if (bwi_course_is_empty(course))
        return bwi_model_build(model, course, options, context);
    const bwi_survey survey = bwi_survey_of(course, BWI_UNLIMITED, BWI_SEEK_WALKS);
    const bwi_need need = {BW_FORM_LEADING, NULL};
    bw_context by_recurrence = *context;
    by_recurrence.algorithm = BW_ALGORITHM_RECURRENCE;
    bwi_index first;
    bwi_index_init(&first);
    const bool is_hopeless =
        bwi_graph_cost(survey.squares, survey.edges).seconds > BWI_REFUSAL_SECONDS &&
        bwi_is_hopeless(course, &survey, &first, need, &by_recurrence);
    const bw_plan plan = bwi_rough_plan(&survey, &first, need, &by_recurrence);
    bwi_index_clear(&first);
    options.effort = is_hopeless ? BWI_TRIAL_SEARCH : BWI_FULL_SEARCH;
    const bw_status status = bwi_model_build(model, course, options, context);
    if (status == BW_LIMIT && is_hopeless &&
        bwi_graph_affordable(context, survey.squares, survey.edges))
        BWI_TRY(
            bwi_admit(context, bwi_plan_cost(&plan), plan.method, "a smaller board would work"));
    return status;
}

bw_status bwi_walk_system(bwi_system *system, const bw_question *question, bw_context *context)
{
    *system = (bwi_system){0};
    if (question->board_kind != BWI_BOARD_FINITE)
        return BWI_FAIL(context, BW_INVALID,
                        "walks on an unbounded board need obey no linear recurrence; give --board "
                        "WxH");
    bwi_course course;
    bwi_model model = {0};
    bw_status status = bwi_course_init(&course, question, NULL, context);
    context->notes |= course.notes;
    if (status == BW_OK && bwi_is_impossible(&course, NULL))
        bwi_region_clear(&course.ends);
    if (status == BW_OK)
        status = build(&model, &course, context);
    if (status == BW_OK) {
        *system = model.system;
        model.system = (bwi_system){0};
    }
    bwi_model_clear(&model);
    bwi_course_clear(&course);
    return status;
}
