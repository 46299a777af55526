#include "plan/sequences/prepared.h"

/* A table of fewer steps times words costs less than merging its states would. */
static const double MERGE_FROM_WORD_STEPS = 1500;

/* A graph of more states than this is worth comparing with a strip. */
static const double LARGE_GRAPH_STATES = 1e4;

/* Closed walks need a copy of the board for each start. */
bool bwi_board_is_small(const bw_question *question)
{
    if (question->space != NULL) {
        const bw_box starts = bwi_boxes_hull(&question->space->starts);
        return (question->end_rule == BW_END_START ? bwi_box_volume(&starts) : 1) *
                   bwi_box_volume(&question->space->board) <=
               BWI_SMALL_BOARD_SQUARES;
    }
    const double copies = question->end_rule == BW_END_START
                              ? bwi_region_area(&question->starts, question->board)
                              : 1;
    return copies * bwi_rectangle_area(question->board) <= BWI_SMALL_BOARD_SQUARES;
}

bwi_walk_system_options bwi_walk_options(const bw_question *question, uint64_t horizon,
                                         mpz_srcptr modulus, bw_algorithm algorithm)
{
    if (bwi_board_is_small(question))
        return (bwi_walk_system_options){.horizon = BWI_UNLIMITED, .merges = true};
    const double moves = (double)horizon;
    const double exact_words =
        1 + moves * log2(fmax(2, (double)bwi_question_listed_moves(question))) / (2 * FLINT_BITS);
    const double words =
        modulus == NULL ? exact_words : fmin(exact_words, (double)mpz_size(modulus));
    return (bwi_walk_system_options){.horizon = horizon,
                                     .merges = moves * words >= MERGE_FROM_WORD_STEPS ||
                                               algorithm > BW_ALGORITHM_DP};
}

static bwi_term_index *own_index(bwi_prepared_query *query)
{
    if (!query->made.has_index)
        bwi_term_index_init(&query->index);
    query->made.has_index = true;
    query->made.linear.k = &query->index;
    return &query->index;
}

/* A far term of walks that have all stopped is the same as a near one. */
static void adopt(bwi_prepared_query *query, bwi_linear_sequence *sequence)
{
    bwi_linear_term *term = &query->made.linear;
    term->sequence = sequence;
    if (bwi_index_word(term->k) > sequence->model.settled)
        mpz_set_ui(own_index(query)->value, sequence->model.settled);
    term->is_zero = query->is_cross_check ? sequence->model.system.states == 0
                                          : bwi_walk_system_is_zero(&sequence->model, term->k);
}

/* The ends of a board of up to 64x64 never displace one another. */
uint64_t bwi_query_end_hash(const bw_query *query)
{
    enum { SIDE = 1 << BWI_CACHE_SLOT_BITS / 2 };
    enum { SCATTER = 2481 }; /* odd, and far from any simple fraction of the slots */
    uint64_t hash = 0;
    for (size_t i = 0; i < BWI_LENGTH(query->further); i++)
        hash = (hash + (uint64_t)query->further[i]) * SCATTER;
    return hash + (uint64_t)query->end.y * SIDE + (uint64_t)query->end.x % SIDE;
}

static bool counts_walks_of(const void *item, const void *key)
{
    const bwi_linear_sequence *sequence = item;
    const bwi_prepared_query *query = key;
    const bw_point end = bwi_query_end(query->query);
    return !sequence->is_strip && sequence->has_end == query->query->has_end &&
           bwi_point_compare(&sequence->end, &end) == 0 &&
           query->horizon <= sequence->model.horizon;
}

void bwi_linear_term_find(bwi_prepared_query *query)
{
    const bwi_linear_term *term = &query->made.linear;
    if (term->sequence != NULL || term->estimate.is_tried || query->is_cross_check ||
        !bwi_query_is_walk(query))
        return;
    bwi_linear_sequence *found = bwi_cache_find(
        &query->shared->sequences.cache, bwi_query_end_hash(query->query), counts_walks_of, query);
    if (found != NULL) {
        query->context->notes |= found->notes;
        adopt(query, found);
    }
}

/* A way round a blocked rectangle is about as long as its outline at most. The bound by distance
 * knows nothing of a given graph, of an axis that wraps, or of what is blocked in space. */
static void estimate_spare(bwi_linear_term *term, const bwi_board_instance *walks)
{
    if (walks->space == NULL && !bwi_question_is_board(walks->question))
        return;
    term->most_spare = fmax(0, term->steps - (double)bwi_fewest_possible(walks));
    double detours = walks->space != NULL && walks->space->blocked.count > 0 ? term->states : 0;
    if (walks->space != NULL ? walks->space->wraps != 0
                             : (walks->question->rules & (BW_WRAP_X | BW_WRAP_Y)) != 0)
        detours = term->states;
    for (size_t i = 0; i < walks->blocked.count && detours < term->most_spare; i++) {
        const bw_rectangle r = bwi_rectangle_intersect(walks->blocked.rectangles[i], walks->room);
        detours += 2 * (bwi_interval_size(bwi_range_on(BWI_AXES[0], r)) +
                        bwi_interval_size(bwi_range_on(BWI_AXES[1], r)));
    }
    term->least_spare = fmax(0, term->most_spare - fmin(detours, term->states));
}

static void estimate_graph(bwi_prepared_query *query)
{
    bwi_linear_term *term = &query->made.linear;
    const bwi_board_instance *walks = &query->instance;
    if (bwi_instance_is_empty(walks))
        return;
    const bool is_whole = !query->is_cross_check && bwi_board_is_small(walks->question);
    const bwi_graph_estimate graph =
        bwi_graph_estimate_of(walks, is_whole ? BWI_UNLIMITED : query->horizon,
                              query->is_cross_check ? BWI_SEEK_PLAINLY : BWI_SEEK_WALKS);
    term->states = graph.squares;
    term->edges = graph.edges;
    term->starts = graph.seeds;
    term->most_spare = term->steps = bwi_index_estimate(term->k);
    term->least_spare = fmax(0, term->steps - term->states);
    if (graph.squares > LARGE_GRAPH_STATES)
        estimate_spare(term, walks);
    if (graph.squares > LARGE_GRAPH_STATES && !bwi_question_is_board(walks->question)) {
        term->may_stop_short = walks->space == NULL || bwi_lattice_height(NULL, walks->space);
    } else if (graph.squares > LARGE_GRAPH_STATES) {
        bwi_reach_bounds bounds;
        bwi_reach_bounds_init(&bounds, walks->question, graph.heading);
        term->may_stop_short = !bwi_reach_bounds_allow(&bounds, graph.window, graph.window,
                                                       graph.horizon, BWI_UNLIMITED);
    }
}

/* A strip has the count at one length only, so it cannot serve the shorter walks of a horizon. A
 * walk's cross-check has its own graph wherever it can. */
bw_status bwi_linear_term_estimate(bwi_prepared_query *query)
{
    bwi_linear_term *term = &query->made.linear;
    bwi_linear_term_find(query);
    if (term->sequence != NULL || term->estimate.is_tried)
        return BW_OK;
    BWI_TRY(bwi_query_instance(query));
    term->estimate.is_tried = true;
    if (bwi_query_equation(query) != NULL) {
        term->estimate.obstacle = "the coefficients depend on n";
        return BW_OK;
    }
    /* Paths on a lattice are its walks of at most so many moves. */
    if (query->instance.space != NULL && !bwi_query_is_walk(query))
        mpz_set_ui(own_index(query)->value, query->horizon = query->instance.longest);
    const bool is_walk = bwi_query_is_walk(query) || query->instance.space != NULL;
    if (is_walk)
        estimate_graph(query);
    const char *obstacle = NULL;
    const bool keeps_graph =
        query->is_range ||
        (query->is_cross_check ? bwi_graph_affordable(query->context, term->states, term->edges)
                               : term->states <= LARGE_GRAPH_STATES);
    const bwi_strip_layout *strip =
        is_walk && keeps_graph ? NULL : bwi_offer_strip_layout(query, &obstacle);
    term->is_strip = strip != NULL && (!is_walk || strip->states * strip->states < term->states);
    if (term->is_strip) {
        term->states = strip->states;
        term->edges = strip->edges;
        term->least_spare = term->most_spare = term->steps = (double)strip->ticks;
        term->may_stop_short = false;
        term->least_seconds = bwi_strip_least_seconds(strip);
    } else if (!is_walk) {
        term->estimate.obstacle = obstacle;
    }
    term->build_seconds = bwi_graph_cost(term->states, term->edges).seconds;
    return BW_OK;
}

bool bwi_linear_term_is_affordable(bwi_prepared_query *query)
{
    const bwi_linear_term *term = &query->made.linear;
    return bwi_linear_term_estimate(query) == BW_OK &&
           bwi_graph_affordable(query->context, term->states, term->edges);
}

static bw_status build_graph(bwi_prepared_query *query, bwi_walk_system_options options)
{
    BWI_SCOPED(bwi_walk_system_clear) bwi_walk_system model;
    BWI_TRY(bwi_walk_system_build(&model, &query->instance, options, query->context));
    bwi_linear_sequence *sequence = bwi_sequence_new(&query->shared->sequences, &model);
    sequence->given = query->shared->question->given;
    sequence->has_end = query->query->has_end;
    sequence->end = bwi_query_end(query->query);
    sequence->notes = query->instance.notes;
    sequence->unbilled_seconds = query->made.linear.build_seconds;
    if (!query->is_cross_check && bwi_query_is_walk(query))
        bwi_sequence_keep(sequence, bwi_query_end_hash(query->query), query->context);
    adopt(query, sequence);
    return BW_OK;
}

static bool has_system(const void *item, const void *system)
{
    const bwi_linear_sequence *sequence = item;
    return sequence->is_strip && bwi_system_equal(&sequence->model.system, system);
}

bw_status bwi_linear_term_open(bwi_prepared_query *query)
{
    bwi_linear_term *term = &query->made.linear;
    if (!term->is_strip)
        return BW_OK;
    const bwi_strip *strip = NULL;
    BWI_TRY(bwi_offer_strip(&strip, query, &term->estimate.obstacle));
    if (strip == NULL)
        return BW_OK;
    if (!strip->is_one_system)
        term->estimate.obstacle = "the strip's columns change along the way";
    term->build_seconds = strip->stages * bwi_graph_cost(term->states, term->edges).seconds;
    return BW_OK;
}

/* Ends along one strip have the same system, and so share its recurrence. */
static bw_status build_strip(bwi_prepared_query *query)
{
    const bwi_strip *strip = query->made.opened_strip;
    BWI_SCOPED(bwi_walk_system_clear)
    bwi_walk_system model = {.horizon = BWI_UNLIMITED, .settled = BWI_UNLIMITED};
    BWI_TRY(bwi_strip_system(&model.system, own_index(query), strip, query->context));
    if (model.system.states > 0 && !query->is_cross_check)
        BWI_TRY(bwi_system_shrink(&model.system, true, query->context));
    BWI_TEMPORARY(fmpq, chance);
    bwi_instance_start_chance(chance, strip->layout.instance);
    bwi_system_weigh_start(&model.system, chance);
    bwi_sequence_store *store = &query->shared->sequences;
    const uint64_t hash = bwi_system_hash(&model.system);
    bwi_linear_sequence *sequence =
        query->is_cross_check ? NULL
                              : bwi_cache_find(&store->cache, hash, has_system, &model.system);
    if (sequence == NULL) {
        sequence = bwi_sequence_new(store, &model);
        sequence->is_strip = true;
        if (!query->is_cross_check)
            bwi_sequence_keep(sequence, hash, query->context);
    }
    adopt(query, sequence);
    return BW_OK;
}

/* Only the board's search can give up early, so a strip gets a full effort or none. */
bw_status bwi_linear_term_build(bwi_prepared_query *query, bwi_effort effort, mpz_srcptr modulus,
                                bw_algorithm algorithm)
{
    bwi_linear_term *term = &query->made.linear;
    const double allowed = effort == BWI_FULL_SEARCH ? INFINITY : bwi_effort_squares(effort);
    if (term->sequence != NULL || term->estimate.obstacle != NULL ||
        allowed <= term->tried_states || (term->is_strip && effort != BWI_FULL_SEARCH))
        return BW_OK;
    term->tried_states = allowed;
    bwi_walk_system_options options = {.horizon = query->horizon, .is_plain = true};
    if (!query->is_cross_check)
        options = bwi_walk_options(query->shared->question, query->horizon, modulus, algorithm);
    options.effort = effort;
    const bw_status status = term->is_strip ? build_strip(query) : build_graph(query, options);
    if (status != BW_LIMIT)
        return status;
    memcpy(query->refusal, query->context->message, sizeof query->refusal);
    return BW_OK;
}
