/* Closed walks from several starts. They are a trace, which one vector cannot carry, so each start
 * gets a copy of the squares on its loops. */
#ifndef BW_BOARD_GRAPH_LOOPS_H
#define BW_BOARD_GRAPH_LOOPS_H

#include "board/graph/search.h"

/* Like bwi_board_search and then bwi_graph_trim, for a closed instance. It sets no squares. */
bw_status bwi_graph_loops(bwi_graph *graph, const bwi_board_instance *instance, uint64_t horizon,
                          bwi_aim aim, bwi_effort effort, bw_context *context);

#endif
