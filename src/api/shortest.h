/* A query whose length is the fewest moves that arrive, or 0 if none do. */
#ifndef BW_API_SHORTEST_H
#define BW_API_SHORTEST_H

#include "board/graph/graph.h"

/* It is never moved, since the query points to what the search has found. */
typedef struct {
    bw_query query;
    bwi_shortest found;
} bwi_shortest_query;

/* It ignores the length of `query`. Clear the result even after a failure. */
bw_status bwi_shortest_query_init(bwi_shortest_query *fewest, bw_counter *counter,
                                  const bw_query *query, bw_context *context);
void bwi_shortest_query_clear(bwi_shortest_query *fewest);

#endif
