/* The fewest moves. The bounds on distance give a least number; searches then allow more and more
 * moves to spare, since the fewer they allow, the fewer squares they meet. */
#include "board/graph/graph.h"
#include "board/running_sums.h"

enum { GROWTH = 4 }; /* of the moves to spare, from one search to the next */
enum { MOST_SUMMED_SPARE = 1024, SHORT_WAY = 64 };

uint64_t bwi_fewest_possible(const bwi_board_instance *instance)
{
    if (instance->space != NULL)
        return bwi_lattice_fewest(instance->space);
    bwi_reach_bounds bounds;
    bwi_reach_bounds_init(&bounds, instance->question, (bwi_heading){0});
    uint64_t low = 0;
    for (uint64_t high = BWI_UNLIMITED; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        if (bwi_reach_bounds_allow(&bounds, instance->start_box, instance->end_box, 0, middle))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* A search of the whole board stops at the nearest end, and settles the matter. */
static bool whole_board_is_near(const bwi_board_instance *instance, uint64_t horizon)
{
    if (!bwi_rectangle_is_in_reach(instance->question->room))
        return false;
    return bwi_graph_estimate_of(instance, BWI_UNLIMITED, BWI_SEEK_NEAREST).squares <=
           GROWTH * bwi_graph_estimate_of(instance, horizon, BWI_SEEK_NEAREST).squares +
               BWI_SMALL_BOARD_SQUARES;
}

/* Slides and ranges give a graph many edges, so the first lengths may be summed sooner than
 * searched. That may fail, so it gets half of the time that a search would take. */
static bw_status sum_near_lengths(bwi_shortest *found, const bwi_board_instance *instance,
                                  uint64_t least, bw_context *context)
{
    for (uint64_t spare = 1; spare <= MOST_SUMMED_SPARE && found->moves == BWI_UNLIMITED;
         spare *= GROWTH) {
        const bwi_graph_estimate graph =
            bwi_graph_estimate_of(instance, least + spare, BWI_SEEK_NEAREST);
        const double allowed = bwi_nearest_cost(graph.squares, graph.edges).seconds / 2;
        double left = allowed;
        BWI_TRY(
            bwi_running_sums_fewest(&found->moves, instance, least, least + spare, &left, context));
        found->cost.seconds += allowed - left;
    }
    return BW_OK;
}

/* One pass can count what the search has found, unless a walk stands for several. Sums of fractions
 * are slower than a table that clears them. */
static void keep_walks(bwi_shortest *found, bwi_graph *graph)
{
    const bwi_system *rows = &graph->system;
    bool is_kept = rows->weights == NULL || !rows->weights->has_fraction;
    for (uint32_t i = 0; i < rows->states; i++)
        is_kept &= rows->start[i] <= 1 && rows->end[i] <= 1;
    if (!is_kept)
        return;
    BWI_SWAP(bwi_system, found->rows, graph->system);
    found->walks = bwi_acyclic_of_search(&found->rows, graph->depths, (uint32_t)found->moves);
    graph->depths = NULL;
}

/* Sets the moves if a walk of at most `horizon` arrives, and says whether a longer one might. */
static bw_status search_within(bwi_shortest *found, bool *is_cut,
                               const bwi_board_instance *instance, uint64_t horizon,
                               bw_context *context)
{
    BWI_TRY(bwi_check_reach(instance->question, horizon, context));
    BWI_SCOPED(bwi_graph_clear) bwi_graph graph = {0};
    BWI_TRY(
        bwi_board_search(&graph, instance, horizon, BWI_SEEK_NEAREST, BWI_FULL_SEARCH, context));
    const bwi_system *rows = &graph.system;
    found->cost =
        bwi_cost_then(found->cost, bwi_nearest_cost(rows->states, (double)graph.listed_edges));
    *is_cut = graph.is_cut;
    for (uint32_t i = 0; i < rows->states && found->moves == BWI_UNLIMITED; i++)
        if (rows->start[i] != 0)
            found->moves = (uint64_t)graph.depths[i] + bwi_search_stops_short(instance);
    if (found->moves != BWI_UNLIMITED && !bwi_search_stops_short(instance))
        keep_walks(found, &graph);
    return BW_OK;
}

bw_status bwi_shortest_find(bwi_shortest *found, const bwi_board_instance *instance,
                            bw_context *context)
{
    if (instance->question->graph != NULL) {
        found->moves = bwi_adjacency_shortest(&found->walks, instance);
        return BW_OK;
    }
    found->moves = BWI_UNLIMITED;
    if (bwi_is_impossible(instance, NULL))
        return BW_OK;
    if (instance->closed) {
        found->moves = 0;
        return BW_OK;
    }
    const uint64_t least = bwi_fewest_possible(instance);
    const bw_question *question = instance->question;
    if (bwi_question_is_board(question) && (question->range_count > 0 || question->has_slides) &&
        least < BWI_MAX_COORDINATE)
        BWI_TRY(sum_near_lengths(found, instance, least, context));
    bool is_cut = true;
    for (bwi_u128 spare = 1; is_cut && found->moves == BWI_UNLIMITED; spare *= GROWTH) {
        const uint64_t horizon =
            least + spare < BWI_UNLIMITED ? (uint64_t)(least + spare) : BWI_UNLIMITED;
        /* On a long way with nothing blocked, the bound is close, and it prunes more than is
         * predicted. */
        const bool is_close = instance->blocked.count == 0 && least > SHORT_WAY && spare <= GROWTH;
        const bool is_whole = !is_close && whole_board_is_near(instance, horizon);
        BWI_TRY(
            search_within(found, &is_cut, instance, is_whole ? BWI_UNLIMITED : horizon, context));
    }
    return BW_OK;
}

void bwi_shortest_clear(bwi_shortest *found)
{
    bwi_acyclic_clear(&found->walks);
    bwi_system_clear(&found->rows);
}
