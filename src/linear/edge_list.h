/* A graph that the user gives, edge by edge, with its vertices' names. */
#ifndef BW_LINEAR_EDGE_LIST_H
#define BW_LINEAR_EDGE_LIST_H

#include "arith/weights.h"
#include "linear/names.h"

/* docs/limits.md states them. */
enum { BWI_MAX_VERTICES = 50000000, BWI_MAX_LISTED_EDGES = 500000000 };

typedef struct {
    uint32_t from, to;
} bwi_edge;

/* Questions share it. It may be past the limits until one of them is prepared. */
struct bw_graph {
    uint64_t vertices;
    bwi_edge *edges; /* directed; parallel ones add up, and a weight may be 0 */
    size_t edge_count, edge_capacity;
    bwi_weights *weights;   /* NULL, as the next is, while every edge weighs 1 */
    uint32_t *edge_weights; /* numbers in those */
    bwi_names names;        /* of a graph that was read; else empty */
    _Atomic uint32_t holders;
};

/* As bw_graph_add_edge, for a weight that has its number. */
void bwi_graph_add_edge(bw_graph *graph, uint32_t from, uint32_t to, uint32_t weight);
/* One more holder, who calls bw_graph_free. Accepts NULL. */
bw_graph *bwi_graph_hold(bw_graph *graph);

#endif
