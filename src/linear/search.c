/* The one search of a graph source, and the trimming of what it finds. */
#include "linear/graph_source.h"
#include "linear/tuning.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

struct bwi_search {
    bwi_graph *graph;
    const bwi_graph_source *source;
    bwi_vertex_index index;
    uint32_t state; /* in hand */
    uint32_t exit;  /* its state, or BWI_NO_STATE */
    uint32_t depth; /* of the vertices being added: 0 for starts */
    /* A search for the nearest end keeps only the edges that go deeper, to the states from this one
     * on. The others are work all the same, and count towards the limit. */
    uint32_t first_linked;
    size_t unlinked;
    size_t state_capacity, most_states;
    size_t edges, edge_capacity, most_edges; /* in rising order; the capacity is 0 among starts */
    uint64_t start_total, end_total;
    bool is_full;
};

void bwi_graph_clear(bwi_graph *graph)
{
    bwi_system_clear(&graph->system);
    bwi_free(graph->vertices);
    bwi_free(graph->depths);
    *graph = (bwi_graph){0};
}

static bool overflow(bwi_search *search)
{
    search->is_full = true;
    return false;
}

static bool add_weight(bwi_search *search, uint32_t *sum, uint64_t *total, uint32_t weight)
{
    *sum += weight;
    *total += weight;
    return *total <= (uint64_t)BWI_MAX_EDGES || overflow(search);
}

/* The new state is the last of the index. */
static bool append_state(bwi_search *search, uint32_t *slot, bwi_vertex vertex, uint32_t end_weight)
{
    bwi_system *system = &search->graph->system;
    if (search->index.count == search->most_states)
        return overflow(search);
    const uint32_t state = bwi_vertex_index_append(&search->index, slot, vertex);
    if (state == search->state_capacity) {
        const size_t capacity = search->state_capacity = search->index.capacity;
        search->graph->depths = bwi_resize(search->graph->depths, capacity, sizeof(uint32_t));
        system->start = bwi_resize(system->start, capacity, sizeof(uint32_t));
        system->end = bwi_resize(system->end, capacity, sizeof(uint32_t));
        system->row_first = bwi_resize(system->row_first, capacity + 1, sizeof(size_t));
    }
    search->graph->depths[state] = search->depth;
    system->start[state] = system->end[state] = 0;
    return add_weight(search, &system->start[state], &search->end_total, end_weight);
}

static bool add_state(bwi_search *search, uint32_t *slot, bwi_vertex vertex)
{
    const bwi_graph_source *source = search->source;
    return append_state(search, slot, vertex,
                        source->end_weight(source->data, vertex, search->depth));
}

static bool can_finish(const bwi_graph_source *source, bwi_vertex vertex, uint64_t steps)
{
    return source->can_finish == NULL || source->can_finish(source->data, vertex, steps);
}

static bool prune(bwi_search *search, bwi_vertex vertex)
{
    bwi_graph *graph = search->graph;
    graph->is_cut = graph->is_cut || can_finish(search->source, vertex, BWI_UNLIMITED);
    return true;
}

static bool link_state(bwi_search *search, uint32_t state, uint32_t weight)
{
    bwi_system *system = &search->graph->system;
    if (search->depth == 0)
        return add_weight(search, &system->end[state], &search->start_total, weight);
    if (weight > bwi_search_edges_left(search))
        return overflow(search);
    if (state < search->first_linked) {
        search->unlinked += weight;
        return true;
    }
    if (search->edges + weight > search->edge_capacity) {
        system->sources = bwi_reserve(system->sources, &search->edge_capacity,
                                      search->edges + weight, sizeof(uint32_t));
        if (search->edge_capacity > search->most_edges)
            search->edge_capacity = search->most_edges;
        /* An edge weighs 1 until it is given another weight. */
        if (system->weights != NULL) {
            system->edge_weights =
                bwi_resize(system->edge_weights, search->edge_capacity, sizeof(uint32_t));
            bwi_zero(system->edge_weights + search->edges,
                     (search->edge_capacity - search->edges) * sizeof(uint32_t));
        }
    }
    while (weight-- > 0)
        system->sources[search->edges++] = state;
    return true;
}

__attribute__((noinline)) static bool add_vertex(bwi_search *search, bwi_vertex vertex,
                                                 uint32_t weight)
{
    if (weight == 0)
        return true;
    if (!bwi_vertex_index_admits(&search->index, vertex))
        return prune(search, vertex);
    uint32_t *slot = bwi_vertex_index_slot(&search->index, vertex);
    if (*slot != 0)
        return link_state(search, *slot - 1, weight);
    const uint64_t horizon = search->graph->horizon;
    const uint64_t steps = horizon == BWI_UNLIMITED ? horizon : horizon - search->depth;
    if (search->depth > 0 && !can_finish(search->source, vertex, steps))
        return prune(search, vertex);
    return add_state(search, slot, vertex) && link_state(search, search->index.count - 1, weight);
}

/* Most calls are one more edge to a known state, and this keeps them short. */
bool bwi_search_add(bwi_search *search, bwi_vertex vertex, uint32_t weight)
{
    const bwi_vertex_index *index = &search->index;
    if (weight != 1 || search->edges == search->edge_capacity || index->width == 0 ||
        !bwi_vertex_index_admits(index, vertex) || *bwi_vertex_index_slot(index, vertex) == 0)
        return add_vertex(search, vertex, weight);
    const uint32_t state = *bwi_vertex_index_slot(index, vertex) - 1;
    search->graph->system.sources[search->edges] = state;
    search->edges += state >= search->first_linked;
    search->unlinked += state < search->first_linked;
    return true;
}

static bool is_zero(const bwi_search *search, uint32_t weight_number)
{
    return weight_number != BWI_WEIGHT_ONE &&
           fmpq_is_zero(search->source->weights->values + weight_number);
}

/* The edge may have been pruned. */
static bool weigh_edge(bwi_search *search, size_t edge, uint32_t weight_number)
{
    if (edge < search->edges && weight_number != BWI_WEIGHT_ONE)
        search->graph->system.edge_weights[edge] = weight_number;
    return true;
}

bool bwi_search_add_weighted(bwi_search *search, bwi_vertex vertex, uint32_t weight_number)
{
    const size_t edge = search->edges;
    return is_zero(search, weight_number) ||
           (bwi_search_add(search, vertex, 1) && weigh_edge(search, edge, weight_number));
}

bool bwi_search_add_exit(bwi_search *search, uint32_t weight_number)
{
    const size_t edge = search->edges;
    if (is_zero(search, weight_number))
        return true;
    if (search->exit == BWI_NO_STATE) {
        if (!append_state(search, NULL, search->index.vertices[search->state], 1))
            return false;
        search->exit = search->index.count - 1;
    }
    return link_state(search, search->exit, 1) && weigh_edge(search, edge, weight_number);
}

bool bwi_search_add_apart(bwi_search *search, bwi_vertex vertex, uint32_t weight)
{
    return weight == 0 ||
           (add_state(search, NULL, vertex) && link_state(search, search->index.count - 1, weight));
}

bool bwi_search_add_end(bwi_search *search, uint32_t weight)
{
    return add_weight(search, &search->graph->system.start[search->state], &search->end_total,
                      weight);
}

size_t bwi_search_edges_left(const bwi_search *search)
{
    return search->most_edges - FLINT_MIN(search->most_edges, search->edges + search->unlinked);
}

static bw_status explore(bwi_search *search, bool stops_at_end, bwi_job *job)
{
    const bwi_graph_source *source = search->source;
    bwi_graph *graph = search->graph;
    bwi_system *system = &graph->system;
    if (!source->starts(source->data, search) || search->is_full)
        return BW_LIMIT;
    const double edge_seconds = BWI_GRAPH_EDGE_SECONDS;
    const double share = source->expected_states > 0 ? 1 / source->expected_states : 0;
    bool is_done = false;
    for (uint32_t state = 0; state < search->index.count; state++) {
        const uint32_t depth = graph->depths[state];
        if (stops_at_end && state == search->first_linked) {
            search->first_linked = search->index.count;
            is_done = search->end_total > 0;
        }
        const size_t unlinked = search->unlinked;
        search->state = state;
        search->depth = depth + 1;
        if (state == search->exit || is_done || depth == graph->horizon)
            graph->is_cut |= state != search->exit;
        else if (!source->successors(source->data, search, search->index.vertices[state], depth) ||
                 search->is_full)
            return BW_LIMIT;
        system->row_first[state + 1] = search->edges;
        const double work =
            (double)(search->edges - system->row_first[state] + search->unlinked - unlinked + 1);
        BWI_TRY(bwi_job_advance(job, work * edge_seconds, state * share < 1 ? state * share : 1));
    }
    system->class_first[1] = system->order_bound = system->states = search->index.count;
    return BW_OK;
}

bw_status bwi_graph_search(bwi_graph *graph, const bwi_graph_source *source,
                           bwi_search_limits limits, bwi_job *job)
{
    *graph = (bwi_graph){.system = bwi_system_new(0, 0), .horizon = limits.horizon};
    bwi_search search = {.graph = graph,
                         .source = source,
                         .exit = BWI_NO_STATE,
                         .most_states = (size_t)fmin(limits.states, BWI_MAX_EDGES),
                         .most_edges = (size_t)fmin(limits.edges, BWI_MAX_EDGES)};
    bwi_vertex_index_init(&search.index, source->box,
                          fmin((double)search.most_states, source->expected_states));
    bwi_system *system = &graph->system;
    bwi_system_hold_weights(system, source->weights, 0);
    const bw_status status = explore(&search, limits.stops_at_end, job);
    if (system->weights != NULL && system->weights->count == 1)
        bwi_system_drop_weights(system);
    graph->listed_edges = search.edges + search.unlinked;
    graph->vertices = search.index.vertices;
    search.index.vertices = NULL;
    bwi_vertex_index_clear(&search.index);
    return status;
}

static uint64_t word_of(bwi_vertex vertex, bool is_second)
{
    return (uint64_t)(is_second ? vertex.second : vertex.first);
}

/* A stable radix sort by one word, with as many passes as the words' spread has digits. */
static void sort_by_word(uint32_t *states, size_t count, const bwi_vertex *vertices, bool is_second)
{
    int64_t least = INT64_MAX;
    int64_t most = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        const int64_t word = (int64_t)word_of(vertices[states[i]], is_second);
        least = word < least ? word : least;
        most = word > most ? word : most;
    }
    const uint64_t base = (uint64_t)least;
    BWI_FREED uint32_t *sorted = bwi_new(count, sizeof *sorted);
    for (uint32_t shift = 0; shift < 64 && ((uint64_t)most - base) >> shift != 0;
         shift += DIGIT_BITS) {
        uint32_t next[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            next[((word_of(vertices[states[i]], is_second) - base) >> shift) % DIGITS + 1]++;
        for (size_t digit = 0; digit < DIGITS; digit++)
            next[digit + 1] += next[digit];
        for (size_t i = 0; i < count; i++)
            sorted[next[((word_of(vertices[states[i]], is_second) - base) >> shift) % DIGITS]++] =
                states[i];
        memcpy(states, sorted, count * sizeof *states);
    }
}

void bwi_graph_trim(bwi_graph *graph)
{
    const uint32_t states = graph->system.states;
    bwi_system reverse = bwi_system_transpose(&graph->system);
    BWI_FREED uint32_t *image = bwi_system_distances(&reverse);
    bwi_system_clear(&reverse);
    BWI_FREED uint32_t *kept = bwi_new(states, sizeof *kept);
    uint32_t count = 0;
    for (uint32_t i = 0; i < states; i++) {
        if (image[i] == BWI_NO_STATE)
            continue;
        if ((uint64_t)image[i] + graph->depths[i] <= graph->horizon)
            kept[count++] = i;
        else
            graph->is_cut = true;
        image[i] = BWI_NO_STATE;
    }
    sort_by_word(kept, count, graph->vertices, false);
    sort_by_word(kept, count, graph->vertices, true);
    bwi_graph trimmed = {.vertices = bwi_new(count, sizeof(bwi_vertex)),
                         .horizon = graph->horizon,
                         .is_cut = graph->is_cut};
    for (uint32_t j = 0; j < count; j++) {
        image[kept[j]] = j;
        trimmed.vertices[j] = graph->vertices[kept[j]];
    }
    trimmed.system = bwi_system_project(&graph->system, image, count);
    bwi_graph_clear(graph);
    *graph = trimmed;
}

bwi_cost bwi_graph_cost(double states, double edges)
{
    return (bwi_cost){BWI_GRAPH_STATE_SECONDS * states + BWI_GRAPH_EDGE_SECONDS * edges,
                      BWI_GRAPH_STATE_BYTES * states + BWI_GRAPH_EDGE_BYTES * edges};
}

bwi_cost bwi_nearest_cost(double states, double edges)
{
    return (bwi_cost){BWI_NEAREST_STATE_SECONDS * states + BWI_NEAREST_EDGE_SECONDS * edges,
                      BWI_NEAREST_STATE_BYTES * states + BWI_NEAREST_EDGE_BYTES * edges};
}
