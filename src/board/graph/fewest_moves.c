/* The fewest moves. The bounds on distance give a least number; searches then allow more and more
 * moves to spare, since the fewer they allow, the fewer squares they meet. */
#include "board/graph/search.h"
#include "board/graph/tuning.h"
#include "board/impossible.h"
#include "board/reach_bounds.h"

enum { GROWTH = 4 }; /* of the moves to spare, from one search to the next */

static uint64_t fewest_possible(const bwi_board_instance *instance)
{
    bwi_reach_bounds bounds;
    bwi_reach_bounds_init(&bounds, instance->question, (bwi_heading){0});
    uint64_t low = 0;
    for (uint64_t high = BWI_UNLIMITED; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        if (bwi_reach_bounds_reaches(&bounds, instance->start_box, instance->end_box, middle))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* A search of the whole board stops at the nearest end, and settles the matter. */
static bool whole_board_is_near(const bwi_board_instance *instance, uint64_t horizon)
{
    if (instance->question->board_kind != BWI_BOARD_FINITE)
        return false;
    return bwi_graph_estimate_of(instance, BWI_UNLIMITED, BWI_SEEK_NEAREST).squares <=
           GROWTH * bwi_graph_estimate_of(instance, horizon, BWI_SEEK_NEAREST).squares +
               BWI_SMALL_BOARD_SQUARES;
}

/* Leaves *moves alone if no end is within the horizon. */
static bw_status search_within(uint64_t *moves, bool *is_cut, const bwi_board_instance *instance,
                               uint64_t horizon, bw_context *context)
{
    BWI_TRY(bwi_check_reach(instance->question, horizon, context));
    bwi_graph graph;
    const bw_status status =
        bwi_board_search(&graph, instance, horizon, BWI_SEEK_NEAREST, BWI_FULL_SEARCH, context);
    for (uint32_t i = 0; status == BW_OK && i < graph.system.states; i++)
        if (graph.system.start[i] != 0) {
            *moves = (uint64_t)graph.depths[i] + instance->leaves;
            break;
        }
    *is_cut = graph.is_cut;
    bwi_graph_clear(&graph);
    return status;
}

bw_status bwi_fewest_moves(uint64_t *moves, const bwi_board_instance *instance, bw_context *context)
{
    *moves = BWI_UNLIMITED;
    if (bwi_is_impossible(instance, NULL))
        return BW_OK;
    if (instance->closed) {
        *moves = 0;
        return BW_OK;
    }
    const uint64_t least = fewest_possible(instance);
    bool is_cut = true;
    for (bwi_u128 spare = 1; is_cut && *moves == BWI_UNLIMITED; spare *= GROWTH) {
        uint64_t horizon =
            least + spare < BWI_UNLIMITED ? (uint64_t)(least + spare) : BWI_UNLIMITED;
        if (whole_board_is_near(instance, horizon))
            horizon = BWI_UNLIMITED;
        BWI_TRY(search_within(moves, &is_cut, instance, horizon, context));
    }
    return BW_OK;
}
