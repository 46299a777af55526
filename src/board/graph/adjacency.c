/* A graph that the user gave, as a graph source. Vertex v is the square v,0. */
#include "board/graph/graph.h"

typedef struct {
    const bwi_board_instance *instance;
    bool seeks_anywhere;
    bwi_search *search; /* while the starts are added */
} graph_source;

static bool add_start(void *data, bwi_vector square)
{
    const graph_source *graph = data;
    const bwi_vertex vertex = {square.x, 0};
    return bwi_instance_stops(graph->instance, square)
               ? bwi_search_add_apart(graph->search, vertex, 1)
               : bwi_search_add(graph->search, vertex, 1);
}

static bool add_starts(void *data, bwi_search *search)
{
    graph_source *graph = data;
    graph->search = search;
    return bwi_instance_visit(graph->instance, false, graph->instance->board, add_start, graph);
}

static bool add_successors(void *data, bwi_search *search, bwi_vertex vertex, uint32_t depth)
{
    const bwi_board_instance *instance = ((const graph_source *)data)->instance;
    const bwi_system *rows = &instance->question->adjacency;
    if (depth > 0 && bwi_instance_stops(instance, (bwi_vector){vertex.first, 0}))
        return true;
    bool has_room = true;
    for (size_t e = rows->row_first[vertex.first];
         e < rows->row_first[vertex.first + 1] && has_room; e++) {
        const bwi_vertex next = {rows->sources[e], 0};
        has_room = rows->weights == NULL
                       ? bwi_search_add(search, next, 1)
                       : bwi_search_add_weighted(search, next, rows->edge_weights[e]);
    }
    return has_room;
}

static uint32_t is_end(void *data, bwi_vertex vertex, uint32_t depth)
{
    const graph_source *graph = data;
    return bwi_instance_ends_at(graph->instance, (bwi_vector){vertex.first, 0}, depth,
                                graph->seeks_anywhere);
}

/* The last move must land on an end. That spares a short search most of its vertices. */
static bool can_finish(void *data, bwi_vertex vertex, uint64_t moves)
{
    return moves > 0 || is_end(data, vertex, 1);
}

/* Of one search. The mean degree stands for all, which is no bound, so only the whole graph's size
 * may decide a refusal. */
static double likely_vertices(const bwi_system *rows, double starts, uint64_t horizon)
{
    const double degree = (double)bwi_system_edges(rows) / rows->states;
    return fmin(rows->states, starts * pow(degree + 1, (double)horizon));
}

bwi_graph_estimate bwi_boardless_estimate(const bwi_board_instance *instance, uint64_t horizon,
                                          bwi_aim aim)
{
    const bwi_given_recurrence *given = instance->question->given;
    const bwi_system *rows = &instance->question->adjacency;
    bwi_graph_estimate estimate = {.aim = aim,
                                   .horizon = horizon,
                                   .window = instance->board,
                                   .seeds = bwi_region_area(&instance->starts, instance->board)};
    estimate.squares = given != NULL ? (double)given->count : rows->states;
    estimate.edges = (double)(given != NULL ? given->count + given->order : bwi_system_edges(rows));
    if (instance->closed && aim != BWI_SEEK_ANYWHERE) {
        const double copies = estimate.seeds * likely_vertices(rows, 1, horizon / 2) / rows->states;
        estimate.squares *= copies;
        estimate.edges *= copies;
    }
    return estimate;
}

bw_status bwi_adjacency_search(bwi_graph *graph, const bwi_board_instance *instance,
                               uint64_t horizon, bwi_aim aim, bw_context *context)
{
    const bwi_graph_estimate whole = bwi_boardless_estimate(instance, horizon, aim);
    const bwi_system *rows = &instance->question->adjacency;
    bwi_cost cost = bwi_graph_cost(whole.squares, whole.edges);
    /* The rows stay in memory, as does the list of edges, which is about as large. */
    cost.bytes = bwi_graph_bytes(whole.squares, whole.edges, rows->weights != NULL) +
                 2 * bwi_system_bytes(rows);
    BWI_TRY(bwi_admit(context, cost, "searching the graph"));
    const bwi_vertex_box box = {{0, 0}, {instance->board.x_max, 0}};
    graph_source data = {.instance = instance, .seeks_anywhere = aim == BWI_SEEK_ANYWHERE};
    const bwi_graph_source source = {.data = &data,
                                     .starts = add_starts,
                                     .successors = add_successors,
                                     .end_weight = is_end,
                                     .can_finish = can_finish,
                                     .box = &box,
                                     .expected_states = likely_vertices(rows, whole.seeds, horizon),
                                     .weights = rows->weights};
    const bwi_search_limits limits = {horizon, BWI_MAX_EDGES, BWI_MAX_EDGES, false};
    bwi_job job = bwi_job_of(context, "finding vertices");
    return bwi_graph_search(graph, &source, limits, &job);
}

/* ---- Orders in which one pass counts ---- */

/* No edge leads to a blocked vertex, so one that is in reach is a start. */
bool bwi_adjacency_is_end(const void *instance, uint32_t vertex)
{
    return bwi_instance_ends_at(instance, (bwi_vector){vertex, 0}, 0, false);
}

static bool list_start(void *data, bwi_vector square)
{
    bwi_acyclic *walks = data;
    walks->starts[walks->start_count++] = (uint32_t)square.x;
    return true;
}

static bwi_acyclic from_starts(const bwi_board_instance *instance)
{
    const size_t starts = (size_t)bwi_region_area(&instance->starts, instance->board);
    bwi_acyclic walks = {&instance->question->adjacency, bwi_new(starts, sizeof(uint32_t)),
                         .count = 0};
    (void)bwi_instance_visit(instance, false, instance->board, list_start, &walks);
    return walks;
}

uint64_t bwi_adjacency_shortest(bwi_acyclic *walks, const bwi_board_instance *instance)
{
    *walks = from_starts(instance);
    const uint32_t moves = bwi_acyclic_search(walks, bwi_adjacency_is_end, instance);
    return moves == BWI_NO_STATE ? BWI_UNLIMITED : moves;
}

bw_status bwi_adjacency_paths(bwi_acyclic *paths, const bw_question *question, bw_context *context)
{
    BWI_SCOPED(bwi_instance_clear) bwi_board_instance instance;
    BWI_TRY(bwi_instance_init(&instance, question, NULL, context));
    *paths = from_starts(&instance);
    const uint32_t vertex = bwi_acyclic_sort(paths);
    if (vertex == BWI_NO_STATE)
        return BW_OK;
    bwi_set_message(context, "a cycle is in reach of the start, so the paths never end");
    context->cycle_vertex = bw_graph_name(question->graph, vertex);
    return BW_INVALID;
}
