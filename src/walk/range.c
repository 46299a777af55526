/* Ranges of lengths. Where the graph grows with the length, a range is served in stages, each on
 * its own graph, so that the first terms do not wait for the last. */
#include <math.h>

#include "base/context.h"
#include "base/wide.h"
#include "board/impossible.h"
#include "linear/table/table.h"
#include "recurrence/exact/stepper.h"
#include "walk/choice.h"
#include "walk/rough.h"
#include "walk/services.h"
#include "walk/tuning.h"

typedef struct {
    bwi_term_fn take;
    void *data;
    bwi_walks *walks;
    bw_query first; /* of the terms that are left */
    const bw_query *stride;
    uint64_t left;
    mpz_srcptr modulus;
} range;

typedef enum { TERM_BY_TERM, BY_TABLE, BY_RECURRENCE } route;

/* The next `count` terms of a range, on the subject of the last of them. */
typedef struct {
    range *range;
    bwi_subject subject;
    uint64_t count;
    route route;
    bwi_cost cost;
} stage;

static void set_term(bw_query *query, const range *r, uint64_t position)
{
    bwi_query_set(query, &r->first);
    (void)bwi_query_advance(query, r->stride, position);
}

static uint64_t judged_terms(const stage *s)
{
    return s->count < BWI_RANGE_JUDGED_TERMS ? s->count : BWI_RANGE_JUDGED_TERMS;
}

static bwi_progression indexes_of(const range *r, uint64_t count)
{
    return (bwi_progression){bwi_index_word(&r->first.length), bwi_index_word(&r->stride->length),
                             count};
}

static void offer(stage *s, route candidate, bwi_cost cost, const bw_context *context)
{
    if (bwi_is_better(cost, s->cost, context)) {
        s->route = candidate;
        s->cost = cost;
    }
}

/* `typical` is the subject of a term halfway. Finding the sequence is the only way to know what an
 * exact range costs by it, so that is done if it takes less than the best route so far. */
static bw_status offer_recurrence(stage *s, const bwi_subject *typical, bw_context *context)
{
    const range *r = s->range;
    const bwi_progression indexes = indexes_of(r, judged_terms(s));
    const bwi_cost setup = bwi_setup_cost(typical, r->modulus);
    if (r->modulus != NULL) {
        const bwi_cost rest = bwi_residues_range_cost(
            bwi_subject_order(typical), typical->entry->model.system.period, r->modulus,
            &r->first.length, r->stride->length.value, indexes.count);
        offer(s, BY_RECURRENCE, bwi_cost_then(setup, rest), context);
        return BW_OK;
    }
    if (indexes.stride == BWI_UNLIMITED || !bwi_affordable(context, setup) ||
        setup.seconds > (bwi_affordable(context, s->cost) ? BWI_RANGE_GAMBLE_SHARE * s->cost.seconds
                                                          : BWI_REFUSAL_SECONDS))
        return BW_OK;
    BWI_TRY(bwi_entry_find_sequence(typical->entry, &r->walks->cache, context));
    offer(s, BY_RECURRENCE,
          bwi_recurrence_step_cost(typical->entry->sequence, &r->first.length,
                                   (double)indexes.stride * (double)(indexes.count - 1),
                                   bwi_subject_digits(typical) * log2(10), context->threads),
          context);
    return BW_OK;
}

static bw_status choose_route(stage *s, const bwi_subject *typical, bw_context *context)
{
    const range *r = s->range;
    const bwi_progression indexes = indexes_of(r, judged_terms(s));
    bwi_choice single;
    BWI_TRY(bwi_choose(&single, typical, r->modulus, 0, context));
    const double shared = single.algorithm == BW_ALGORITHM_RECURRENCE
                              ? bwi_setup_cost(typical, r->modulus).seconds
                              : 0;
    s->route = TERM_BY_TERM;
    s->cost = single.cost;
    if (isfinite(shared))
        s->cost.seconds +=
            (single.cost.seconds - shared + BWI_QUERY_SECONDS) * (double)(indexes.count - 1);
    if (bwi_may_use(BW_ALGORITHM_DP, context) && indexes.first != BWI_UNLIMITED &&
        indexes.stride != BWI_UNLIMITED)
        offer(s, BY_TABLE,
              bwi_table_stream_cost(&typical->entry->model.system, indexes, r->modulus,
                                    context->threads),
              context);
    if (bwi_may_use(BW_ALGORITHM_RECURRENCE, context))
        BWI_TRY(offer_recurrence(s, typical, context));
    /* Single terms go as far as the limits allow, and then say why they stop. A table admits its
     * memory as it grows. */
    const bwi_cost each = {s->cost.seconds / (double)indexes.count,
                           s->route == BY_TABLE ? 0 : s->cost.bytes};
    if (!bwi_affordable(context, each))
        s->route = TERM_BY_TERM;
    return BW_OK;
}

static bw_status count_term_by_term(const range *r, uint64_t count, bw_context *context)
{
    bw_query query;
    bwi_query_init(&query);
    mpz_t value;
    mpz_init(value);
    bw_status status = BW_OK;
    for (uint64_t position = 0; position < count && status == BW_OK; position++) {
        set_term(&query, r, position);
        bwi_number exact;
        bwi_number_init(&exact);
        status = r->modulus != NULL ? bwi_walk_residue(value, r->walks, &query, r->modulus, context)
                                    : bwi_walk_exact(&exact, r->walks, &query, context);
        if (status == BW_OK && r->modulus == NULL)
            status = bwi_number_get_mpz(value, &exact, context);
        bwi_number_clear(&exact);
        if (status == BW_OK)
            status = r->take(r->data, value);
        if (status == BW_OK)
            status = bwi_progress(context, "counting", (double)position / (double)count);
    }
    mpz_clear(value);
    bwi_query_clear(&query);
    return status;
}

static bw_status run_stage(const stage *s, bw_context *context)
{
    const range *r = s->range;
    bwi_entry *entry = s->subject.entry;
    if (s->route == TERM_BY_TERM)
        return count_term_by_term(r, s->count, context);
    if (s->route == BY_TABLE)
        return bwi_table_stream(r->take, r->data, &entry->model.system, indexes_of(r, s->count),
                                r->modulus, context);
    if (r->modulus == NULL)
        return bwi_recurrence_step(r->take, r->data, entry->sequence, &r->first.length,
                                   bwi_index_word(&r->stride->length), s->count, context);
    bwi_residues *residues = NULL;
    bwi_residues *owned = NULL;
    BWI_TRY(bwi_subject_residues(&residues, &owned, &s->subject, r->modulus, context));
    const bw_status status = bwi_residues_range(r->take, r->data, residues, &r->first.length,
                                                r->stride->length.value, s->count, context);
    bwi_residues_free(owned);
    return status;
}

/* Whether every term is 0 by its class, or they are all the settled count. Then no stream can beat
 * the single terms, which are spared the long way to the first. */
static bool is_trivial(const stage *s)
{
    const bwi_walk_system *model = &s->subject.entry->model;
    const range *r = s->range;
    return bwi_walk_system_is_zero(model, &r->first.length) &&
           (bwi_index_residue_word(&r->stride->length, model->system.period) == 0 ||
            bwi_index_word(&r->first.length) >= model->settled);
}

static bw_status serve_stage(range *r, uint64_t count, bw_context *context)
{
    if (count == 1)
        return count_term_by_term(r, 1, context);
    bw_query last;
    bw_query halfway;
    bwi_query_init(&last);
    bwi_query_init(&halfway);
    stage s = {.range = r, .count = count, .route = TERM_BY_TERM};
    set_term(&last, r, count - 1);
    set_term(&halfway, r, judged_terms(&s) / 2);
    bw_status status = bwi_subject_open(&s.subject, r->walks, &last, bwi_need_of(r->modulus),
                                        BWI_FOR_RANGE, context);
    if (status == BW_OK && !is_trivial(&s)) {
        bwi_subject typical = {.walks = r->walks, .entry = s.subject.entry, .k = &halfway.length};
        if (bwi_index_word(typical.k) > bwi_index_word(s.subject.k))
            typical.k = s.subject.k;
        status = choose_route(&s, &typical, context);
    }
    if (status == BW_OK)
        status = run_stage(&s, context);
    bwi_subject_close(&s.subject);
    bwi_query_clear(&halfway);
    bwi_query_clear(&last);
    return status;
}

/* Of the graph for a term, or infinite if that term is past the limits. */
static double graph_seconds(const range *r, const bwi_board_instance *instance, uint64_t position,
                            const bw_context *context)
{
    const bwi_progression indexes = indexes_of(r, 0);
    const bwi_u128 k = indexes.first + (bwi_u128)indexes.stride * position;
    const uint64_t horizon = k < BWI_UNLIMITED ? (uint64_t)k : BWI_UNLIMITED;
    bw_context silent = *context;
    if (bwi_check_reach(instance->question, horizon, &silent) != BW_OK)
        return INFINITY;
    const bwi_graph_estimate estimate = bwi_graph_estimate_of(instance, horizon, BWI_SEEK_WALKS);
    return bwi_graph_affordable(context, estimate.squares, estimate.edges)
               ? bwi_graph_cost(estimate.squares, estimate.edges).seconds
               : INFINITY;
}

static uint64_t stage_length(const range *r, const bwi_board_instance *instance,
                             const bw_context *context)
{
    if (bwi_instance_is_empty(instance))
        return r->left;
    if (!bwi_board_is_small(instance->question) && bwi_is_impossible(instance, &r->first.length))
        return 1;
    const double allowed =
        fmax(BWI_STAGE_SECONDS, BWI_STAGE_GROWTH * graph_seconds(r, instance, 0, context));
    uint64_t count = r->left;
    while (count > 1 && graph_seconds(r, instance, count - 1, context) > allowed)
        count = count / 2 + count % 2;
    return count;
}

bw_status bwi_walk_range(bwi_term_fn take, void *data, void *state, const bw_query *first,
                         const bw_query *stride, uint64_t terms, mpz_srcptr modulus,
                         bw_context *context)
{
    range r = {.take = take,
               .data = data,
               .walks = state,
               .stride = stride,
               .left = terms,
               .modulus = modulus};
    BWI_TRY(bwi_walks_accept(r.walks, first, context));
    bwi_query_init(&r.first);
    bwi_query_set(&r.first, first);
    bwi_board_instance instance;
    bw_status status = bwi_instance_init(&instance, r.walks->question, first, context);
    while (status == BW_OK && r.left > 0) {
        const uint64_t count = stage_length(&r, &instance, context);
        status = serve_stage(&r, count, context);
        (void)bwi_query_advance(&r.first, stride, count);
        r.left -= count;
    }
    bwi_instance_clear(&instance);
    bwi_query_clear(&r.first);
    return status;
}
