/* The graph of an instance, by breadth-first search from its starts or its ends. */
#ifndef BW_BOARD_GRAPH_SEARCH_H
#define BW_BOARD_GRAPH_SEARCH_H

#include "board/graph/estimate.h"
#include "linear/system.h"

/* A state's row lists the states one move further on in the search. So the system runs towards the
 * seeds, which are its ends. It counts the walks, but for the last move of one that leaves. */
typedef struct {
    bwi_system system;
    bwi_vector *squares; /* an end that a first arrival starts from has two states */
    uint32_t *depths;    /* moves from the nearest seed; they never fall */
    bwi_graph_estimate estimate;
    bool is_cut; /* it holds only up to the horizon */
} bwi_graph;

/* For an instance that is neither empty nor closed. Clear the graph even after a failure. */
bw_status bwi_graph_search(bwi_graph *graph, const bwi_board_instance *instance, uint64_t horizon,
                           bwi_aim aim, bwi_effort effort, bw_context *context);
void bwi_graph_clear(bwi_graph *graph);

/* Drops the states that lie on no walk within the horizon, and sorts the others by rows of the
 * board. The depths are gone after it. */
void bwi_graph_trim(bwi_graph *graph);

#endif
