#include "walk/subject.h"

#include <math.h>

#include "core/context.h"
#include "walk/impossible.h"
#include "walk/rough.h"
#include "walk/tuning.h"

bw_status bwi_walks_accept(const bwi_walks *walks, const bw_query *query, bw_context *context)
{
    if (context->algorithm == BW_ALGORITHM_FORMULA)
        return BWI_FAIL(context, BW_INVALID,
                        "--algorithm formula is for paths; walks have dp, matrix and recurrence");
    BWI_TRY(bwi_course_check(walks->question, query, context));
    return bwi_check_reach(walks->question, bwi_horizon_of(&query->length), context);
}

bwi_model_options bwi_options_for(const bw_question *question, uint64_t horizon, mpz_srcptr modulus,
                                  const bw_context *context)
{
    if (bwi_board_is_small(question))
        return (bwi_model_options){.horizon = BWI_UNLIMITED, .merges = true};
    const double moves = (double)horizon;
    const double exact_words = 1 + moves * log2((double)question->move_count) / (2 * FLINT_BITS);
    const double words =
        modulus == NULL ? exact_words : fmin(exact_words, (double)mpz_size(modulus));
    return (bwi_model_options){.horizon = horizon,
                               .merges = moves * words >= BWI_MERGE_FROM_WORD_STEPS ||
                                         context->algorithm > BW_ALGORITHM_DP};
}

static bw_status build(bwi_subject *subject, const bwi_course *course, const bw_query *query,
                       bwi_need need, bwi_purpose purpose, bw_context *context)
{
    bwi_model_options options =
        bwi_options_for(course->question, bwi_horizon_of(&query->length), need.modulus, context);
    bwi_survey survey = {0};
    if (!bwi_course_is_empty(course))
        survey = bwi_survey_of(course, options.horizon, BWI_SEEK_WALKS);
    subject->build_seconds = bwi_graph_cost(survey.squares, survey.edges).seconds;
    const bool is_large = subject->build_seconds > BWI_REFUSAL_SECONDS;
    const bool is_hopeless =
        is_large && bwi_is_hopeless(course, &survey, subject->k, need, context);
    if (is_hopeless || (is_large && purpose == BWI_FOR_PLAN))
        options.effort = purpose == BWI_FOR_PLAN ? BWI_PROBE_SEARCH : BWI_TRIAL_SEARCH;
    bwi_model model;
    const bw_status status = bwi_model_build(&model, course, options, context);
    if (status == BW_OK) {
        subject->entry =
            bwi_cache_add(&subject->walks->cache, query, model, course->notes, context);
        subject->entry->unbilled_nanoseconds = bwi_nanoseconds(subject->build_seconds);
        return BW_OK;
    }
    bwi_model_clear(&model);
    if (status != BW_LIMIT || survey.squares == 0)
        return status;
    subject->rough = bwi_rough_plan(&survey, subject->k, need, context);
    if (purpose == BWI_FOR_PLAN)
        return BW_OK;
    if (is_hopeless && bwi_graph_affordable(context, survey.squares, survey.edges))
        BWI_TRY(bwi_admit_plan(&subject->rough, need, context));
    return status;
}

static bw_status open_anew(bwi_subject *subject, const bw_query *query, bwi_need need,
                           bwi_purpose purpose, bw_context *context)
{
    bwi_course course;
    bw_status status = bwi_course_init(&course, subject->walks->question, query, context);
    context->notes |= course.notes;
    /* A small board's graph shows as much, and serves the next query too. */
    if (status == BW_OK && !bwi_board_is_small(course.question) && purpose != BWI_FOR_RANGE)
        subject->is_zero = bwi_is_impossible(&course, subject->k);
    if (status == BW_OK && !subject->is_zero)
        status = build(subject, &course, query, need, purpose, context);
    bwi_course_clear(&course);
    return status;
}

bw_status bwi_subject_open(bwi_subject *subject, bwi_walks *walks, const bw_query *query,
                           bwi_need need, bwi_purpose purpose, bw_context *context)
{
    *subject = (bwi_subject){.walks = walks, .k = &query->length};
    BWI_TRY(bwi_walks_accept(walks, query, context));
    const uint64_t horizon = bwi_horizon_of(subject->k);
    subject->entry = bwi_cache_find(&walks->cache, query, horizon);
    if (subject->entry == NULL)
        BWI_TRY(open_anew(subject, query, need, purpose, context));
    if (subject->entry == NULL)
        return BW_OK;
    const bwi_model *model = &subject->entry->model;
    context->notes |= subject->entry->notes;
    subject->is_zero = bwi_model_is_zero(model, subject->k);
    if (horizon > model->settled) {
        bwi_index_init(&subject->settled);
        mpz_set_ui(subject->settled.value, model->settled);
        subject->k = &subject->settled;
    }
    return BW_OK;
}

void bwi_subject_close(bwi_subject *subject)
{
    if (subject->k == &subject->settled)
        bwi_index_clear(&subject->settled);
    bwi_entry_release(subject->entry);
}
