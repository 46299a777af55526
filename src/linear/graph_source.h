/* A graph given by callbacks, and the breadth-first search that turns it into a system. */
#ifndef BW_LINEAR_GRAPH_SOURCE_H
#define BW_LINEAR_GRAPH_SOURCE_H

#include "base/cost.h"
#include "base/job.h"
#include "base/term_index.h"
#include "linear/vertex_index.h"

/* Merging states sums their weights. So that those stay within 32 bits, a search allows no greater
 * total than this of the edges' weights, of the starts', or of the ends'. */
#define BWI_MAX_EDGES 0x1p31

typedef struct bwi_search bwi_search;

/* The first three callbacks are needed; the other fields may be 0. `depth` is the fewest steps
 * from a start. A callback that returns false ends the search with BW_LIMIT. */
typedef struct {
    void *data;
    /* Each calls bwi_search_add for its vertices, and gives false as soon as that does. */
    bool (*starts)(void *data, bwi_search *search);
    bool (*successors)(void *data, bwi_search *search, bwi_vertex vertex, uint32_t depth);
    uint32_t (*end_weight)(void *data, bwi_vertex vertex, uint32_t depth);
    /* Pruning: false only if no end is within so many steps, which may be BWI_UNLIMITED. */
    bool (*can_finish)(void *data, bwi_vertex vertex, uint64_t steps);
    /* Vertices outside it are pruned. If the expected states fill much of it, they are numbered
     * through an array and not by hashing. */
    const bwi_vertex_box *box;
    double expected_states; /* also measures progress */
} bwi_graph_source;

/* Adds a start, or an edge from the vertex in hand; repeats add up. An edge takes the time and
 * memory of `weight` edges. False once a limit is passed. */
bool bwi_search_add(bwi_search *search, bwi_vertex vertex, uint32_t weight);

/* Adds a start that no edge leads to: a walk that comes back to its vertex is in another state. */
bool bwi_search_add_apart(bwi_search *search, bwi_vertex vertex, uint32_t weight);

/* Adds to the end weight of the vertex in hand, for a source that learns it from the successors. */
bool bwi_search_add_end(bwi_search *search, uint32_t weight);

/* How many more edges the limits allow. */
size_t bwi_search_edges_left(const bwi_search *search);

typedef struct {
    uint64_t horizon;     /* the most steps that matter, or BWI_UNLIMITED */
    double states, edges; /* at most; the caller admits their bwi_graph_cost */
    bool stops_at_end;    /* once the nearest is found */
} bwi_search_limits;

/* A state's row lists its successors. So the system runs against the edges: its `end` holds the
 * source's start weights, and its `start` the end weights. It has the same a(k) as its transpose,
 * whose vector holds the number of walks to each vertex. */
typedef struct {
    bwi_system system; /* of period 1 */
    bwi_vertex *vertices;
    uint32_t *depths; /* they never fall */
    uint64_t horizon;
    bool is_cut; /* something was left out that a walk past the horizon might need */
} bwi_graph;

/* BW_LIMIT, with no message, if it outgrows its limits. Clear the graph even after a failure. */
bw_status bwi_graph_search(bwi_graph *graph, const bwi_graph_source *source,
                           bwi_search_limits limits, bwi_job *job);
void bwi_graph_clear(bwi_graph *graph);

/* Drops the states that lie on no walk from a start to an end within the horizon, and sorts the
 * others by their vertices' second words, then their first. The depths are gone after it. */
void bwi_graph_trim(bwi_graph *graph);

/* Of a graph's search and shrinking. */
bwi_cost bwi_graph_cost(double states, double edges);

#endif
