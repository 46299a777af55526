/* A graph given by callbacks, and the breadth-first search that turns it into a system. */
#ifndef BW_LINEAR_GRAPH_SOURCE_H
#define BW_LINEAR_GRAPH_SOURCE_H

#include "linear/system.h"

/* ---- Vertices ----
 * Numbers vertices in the order that they are met, and finds a vertex's number: through an array
 * if they fill much of a box, or else by hashing. */

/* Only its source knows what the two words mean. */
typedef struct {
    int64_t first, second;
} bwi_vertex;

typedef struct {
    bwi_vertex least, most; /* in each word */
} bwi_vertex_box;

typedef struct {
    bwi_vertex *vertices; /* by number */
    uint32_t count;
    size_t capacity;
    bwi_vertex_box box;
    uint32_t *slots; /* each holds 0, or 1 plus a number */
    size_t width;    /* of the box, or 0 when hashing */
    size_t mask;
} bwi_vertex_index;

/* `box` may be NULL, for one that holds every vertex. */
void bwi_vertex_index_init(bwi_vertex_index *index, const bwi_vertex_box *box,
                           double expected_count);
void bwi_vertex_index_clear(bwi_vertex_index *index);

static inline bool bwi_vertex_index_admits(const bwi_vertex_index *index, bwi_vertex vertex)
{
    return index->box.least.first <= vertex.first && vertex.first <= index->box.most.first &&
           index->box.least.second <= vertex.second && vertex.second <= index->box.most.second;
}

uint32_t *bwi_vertex_index_probe(const bwi_vertex_index *index, bwi_vertex vertex);

/* For a vertex that the index admits. The slot is good until the next vertex is appended. */
static inline uint32_t *bwi_vertex_index_slot(const bwi_vertex_index *index, bwi_vertex vertex)
{
    if (index->width == 0)
        return bwi_vertex_index_probe(index, vertex);
    return &index->slots[(size_t)(vertex.second - index->box.least.second) * index->width +
                         (size_t)(vertex.first - index->box.least.first)];
}

/* Gives a vertex the next number. `slot` is its empty slot, or NULL if it is never to be found. */
uint32_t bwi_vertex_index_append(bwi_vertex_index *index, uint32_t *slot, bwi_vertex vertex);

/* The number of a vertex that the index admits, which is the next if the vertex is new. */
static inline uint32_t bwi_vertex_index_number(bwi_vertex_index *index, bwi_vertex vertex)
{
    uint32_t *slot = bwi_vertex_index_slot(index, vertex);
    return *slot != 0 ? *slot - 1 : bwi_vertex_index_append(index, slot, vertex);
}

/* ---- The search ---- */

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
    /* Those that its edges' numbers refer to, or NULL. The source may add to them as it goes, and
     * the system holds them afterwards. */
    bwi_weights *weights;
} bwi_graph_source;

/* Adds a start, or an edge from the vertex in hand; repeats add up. An edge takes the time and
 * memory of `weight` edges. False once a limit is passed. */
bool bwi_search_add(bwi_search *search, bwi_vertex vertex, uint32_t weight);

/* The same for one edge of a source that has weights. A weight of 0 adds nothing. */
bool bwi_search_add_weighted(bwi_search *search, bwi_vertex vertex, uint32_t weight_number);
/* Such an edge to an end that is no vertex of the source's, and has no successors. All exits share
 * one state, which is listed under the vertex that first led to it. */
bool bwi_search_add_exit(bwi_search *search, uint32_t weight_number);
/* Adds a start that no edge leads to: a walk that comes back to its vertex is in another state. */
bool bwi_search_add_apart(bwi_search *search, bwi_vertex vertex, uint32_t weight);

/* Adds to the end weight of the vertex in hand, for a source that learns it from the successors. */
bool bwi_search_add_end(bwi_search *search, uint32_t weight);

/* How many more edges the limits allow. */
size_t bwi_search_edges_left(const bwi_search *search);

typedef struct {
    uint64_t horizon;     /* the most steps that matter, or BWI_UNLIMITED */
    double states, edges; /* at most; the caller admits their bwi_graph_cost */
    bool stops_at_end;    /* at the depth of the nearest; and it keeps only edges that go deeper */
} bwi_search_limits;

/* A state's row lists its successors. So the system runs against the edges: its `end` holds the
 * source's start weights, and its `start` the end weights. It has the same a(k) as its transpose,
 * whose vector holds the number of walks to each vertex. */
typedef struct {
    bwi_system system; /* of period 1 */
    bwi_vertex *vertices;
    uint32_t *depths; /* they never fall */
    uint64_t horizon;
    size_t listed_edges; /* by the search, kept or not */
    bool is_cut;         /* something was left out that a walk past the horizon might need */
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

/* Of a search that stops at the nearest end, and lists so many edges. */
bwi_cost bwi_nearest_cost(double states, double edges);

/* Its memory, where it is known whether there are weights. Those double the room of an edge. */
static inline double bwi_graph_bytes(double states, double edges, bool has_weights)
{
    return bwi_graph_cost(states, has_weights ? 2 * edges : edges).bytes;
}

#endif
