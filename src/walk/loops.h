/* Closed walks from several starts. They are a trace, which one vector cannot carry, so each start
 * gets a copy of the squares on its loops. */
#ifndef BW_WALK_LOOPS_H
#define BW_WALK_LOOPS_H

#include "walk/search.h"

/* Like bwi_graph_search and then bwi_graph_trim, for a closed course. It sets no squares. */
bw_status bwi_graph_loops(bwi_graph *graph, const bwi_course *course, uint64_t horizon, bwi_aim aim,
                          bwi_effort effort, bw_context *context);

#endif
