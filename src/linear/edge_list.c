#include "linear/edge_list.h"

bw_graph *bw_graph_new(uint32_t vertices)
{
    bw_graph *graph = bwi_new(1, sizeof *graph);
    graph->vertices = vertices;
    return bwi_graph_hold(graph);
}

bw_graph *bwi_graph_hold(bw_graph *graph)
{
    if (graph != NULL)
        graph->holders++;
    return graph;
}

void bw_graph_free(bw_graph *graph)
{
    if (graph == NULL || --graph->holders > 0)
        return;
    bwi_free(graph->edges);
    bwi_free(graph->edge_weights);
    bwi_weights_release(graph->weights);
    bwi_names_clear(&graph->names);
    bwi_free(graph);
}

void bwi_graph_add_edge(bw_graph *graph, uint32_t from, uint32_t to, uint32_t weight)
{
    const bool grows = graph->edge_count == graph->edge_capacity;
    BWI_APPEND(graph->edges, graph->edge_count, graph->edge_capacity) = (bwi_edge){from, to};
    graph->vertices = FLINT_MAX(graph->vertices, (uint64_t)FLINT_MAX(from, to) + 1);
    if (graph->weights == NULL)
        return;
    if (graph->edge_weights == NULL)
        graph->edge_weights = bwi_new(graph->edge_capacity, sizeof(uint32_t));
    else if (grows)
        graph->edge_weights =
            bwi_resize(graph->edge_weights, graph->edge_capacity, sizeof(uint32_t));
    graph->edge_weights[graph->edge_count - 1] = weight;
}

void bw_graph_add_edge(bw_graph *graph, uint32_t from, uint32_t to, const mpq_t weight)
{
    bwi_graph_add_edge(graph, from, to, bwi_weights_number_mpq(&graph->weights, weight));
}

uint64_t bw_graph_vertices(const bw_graph *graph)
{
    return graph->vertices;
}

const char *bw_graph_name(const bw_graph *graph, uint32_t vertex)
{
    return vertex < graph->names.count ? bwi_name(&graph->names, vertex) : NULL;
}

int64_t bw_graph_find(const bw_graph *graph, const char *name)
{
    return bwi_names_find(&graph->names, name, strlen(name));
}
