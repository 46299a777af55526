#include "walk/subject.h"

#include <math.h>

#include "base/context.h"
#include "board/impossible.h"
#include "walk/rough.h"
#include "walk/tuning.h"

bw_status bwi_walks_accept(const bwi_walks *walks, const bw_query *query, bw_context *context)
{
    if (context->algorithm == BW_ALGORITHM_FORMULA)
        return BWI_FAIL(context, BW_INVALID,
                        "--algorithm formula is for paths; walks have dp, matrix and recurrence");
    BWI_TRY(bwi_instance_check(walks->question, query, context));
    return bwi_check_reach(walks->question, bwi_index_word(&query->length), context);
}

bwi_walk_system_options bwi_options_for(const bw_question *question, uint64_t horizon,
                                        mpz_srcptr modulus, const bw_context *context)
{
    if (bwi_board_is_small(question))
        return (bwi_walk_system_options){.horizon = BWI_UNLIMITED, .merges = true};
    const double moves = (double)horizon;
    const double exact_words = 1 + moves * log2((double)question->move_count) / (2 * FLINT_BITS);
    const double words =
        modulus == NULL ? exact_words : fmin(exact_words, (double)mpz_size(modulus));
    return (bwi_walk_system_options){.horizon = horizon,
                                     .merges = moves * words >= BWI_MERGE_FROM_WORD_STEPS ||
                                               context->algorithm > BW_ALGORITHM_DP};
}

static bw_status build(bwi_subject *subject, const bwi_board_instance *instance,
                       const bw_query *query, bwi_need need, bwi_purpose purpose,
                       bw_context *context)
{
    bwi_walk_system_options options =
        bwi_options_for(instance->question, bwi_index_word(&query->length), need.modulus, context);
    bwi_graph_estimate estimate = {0};
    if (!bwi_instance_is_empty(instance))
        estimate = bwi_graph_estimate_of(instance, options.horizon, BWI_SEEK_WALKS);
    subject->build_seconds = bwi_graph_cost(estimate.squares, estimate.edges).seconds;
    const bool is_large = subject->build_seconds > BWI_REFUSAL_SECONDS;
    const bool is_hopeless =
        is_large && bwi_is_hopeless(instance, &estimate, subject->k, need, context);
    if (is_hopeless || (is_large && purpose == BWI_FOR_PLAN))
        options.effort = purpose == BWI_FOR_PLAN ? BWI_PROBE_SEARCH : BWI_TRIAL_SEARCH;
    bwi_walk_system model;
    const bw_status status = bwi_walk_system_build(&model, instance, options, context);
    if (status == BW_OK) {
        subject->entry =
            bwi_end_cache_add(&subject->walks->cache, query, model, instance->notes, context);
        subject->entry->unbilled_nanoseconds = bwi_nanoseconds(subject->build_seconds);
        return BW_OK;
    }
    bwi_walk_system_clear(&model);
    if (status != BW_LIMIT || estimate.squares == 0)
        return status;
    subject->rough = bwi_rough_plan(&estimate, subject->k, need, context);
    if (purpose == BWI_FOR_PLAN)
        return BW_OK;
    if (is_hopeless && bwi_graph_affordable(context, estimate.squares, estimate.edges))
        BWI_TRY(bwi_admit_plan(&subject->rough, need, context));
    return status;
}

static bw_status open_anew(bwi_subject *subject, const bw_query *query, bwi_need need,
                           bwi_purpose purpose, bw_context *context)
{
    bwi_board_instance instance;
    bw_status status = bwi_instance_init(&instance, subject->walks->question, query, context);
    context->notes |= instance.notes;
    /* A small board's graph shows as much, and serves the next query too. */
    if (status == BW_OK && !bwi_board_is_small(instance.question) && purpose != BWI_FOR_RANGE)
        subject->is_zero = bwi_is_impossible(&instance, subject->k);
    if (status == BW_OK && !subject->is_zero)
        status = build(subject, &instance, query, need, purpose, context);
    bwi_instance_clear(&instance);
    return status;
}

bw_status bwi_subject_open(bwi_subject *subject, bwi_walks *walks, const bw_query *query,
                           bwi_need need, bwi_purpose purpose, bw_context *context)
{
    *subject = (bwi_subject){.walks = walks, .k = &query->length};
    BWI_TRY(bwi_walks_accept(walks, query, context));
    const uint64_t horizon = bwi_index_word(subject->k);
    subject->entry = bwi_end_cache_find(&walks->cache, query, horizon);
    if (subject->entry == NULL)
        BWI_TRY(open_anew(subject, query, need, purpose, context));
    if (subject->entry == NULL)
        return BW_OK;
    const bwi_walk_system *model = &subject->entry->model;
    context->notes |= subject->entry->notes;
    subject->is_zero = bwi_walk_system_is_zero(model, subject->k);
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
