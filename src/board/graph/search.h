/* The graph of an instance, searched from its starts or its ends. */
#ifndef BW_BOARD_GRAPH_SEARCH_H
#define BW_BOARD_GRAPH_SEARCH_H

#include "board/graph/estimate.h"

/* For an instance that is neither empty nor closed. A vertex is a square's x and y, and an end that
 * a first arrival starts from has two states. The system counts the walks, but for the last move of
 * one that leaves. The horizon has passed bwi_check_reach, or is BWI_UNLIMITED: then the graph is
 * proved whole, or refused. Clear the graph even after a failure. */
bw_status bwi_board_search(bwi_graph *graph, const bwi_board_instance *instance, uint64_t horizon,
                           bwi_aim aim, bwi_effort effort, bw_context *context);

/* Like that and then bwi_graph_trim, for a closed instance. It sets no vertices. */
bw_status bwi_graph_loops(bwi_graph *graph, const bwi_board_instance *instance, uint64_t horizon,
                          bwi_aim aim, bwi_effort effort, bw_context *context);

/* A bound by distance alone, for an instance that is not empty. */
uint64_t bwi_fewest_possible(const bwi_board_instance *instance);

/* The fewest moves of any walk, or BWI_UNLIMITED if no end can be reached. */
bw_status bwi_fewest_moves(uint64_t *moves, const bwi_board_instance *instance,
                           bw_context *context);

#endif
