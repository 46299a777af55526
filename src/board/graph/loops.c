/* Closed walks from several starts. They are a trace, which one vector cannot carry, so each start
 * gets a copy of the squares on its loops. */
#include "board/graph/graph.h"

typedef struct {
    bwi_graph *graph;
    const bwi_board_instance *instance;
    const bwi_graph_estimate *estimate;
    bwi_symmetry symmetry;
    bwi_effort effort;
    double searched;   /* states, and one for each start */
    double seconds;    /* predicted, of the work so far */
    uint32_t open_end; /* the end of the copy that unobstructed starts share, or BWI_NO_STATE */
    size_t state_capacity, edge_capacity, weight_capacity;
    bwi_job job;
    bw_status status;
} collector;

/* Each copy numbers its weights in its own way. */
static void append_weights(collector *c, const bwi_system *part, size_t edges)
{
    bwi_system *all = &c->graph->system;
    if (all->weights == NULL) {
        all->weights = bwi_weights_new();
        all->edge_weights = bwi_new(c->weight_capacity = edges, sizeof(uint32_t));
    }
    all->edge_weights = bwi_reserve(all->edge_weights, &c->weight_capacity,
                                    edges + bwi_system_edges(part), sizeof(uint32_t));
    for (size_t e = 0; e < bwi_system_edges(part); e++)
        all->edge_weights[edges + e] =
            part->weights == NULL
                ? BWI_WEIGHT_ONE
                : bwi_weights_number(all->weights, part->weights->values + part->edge_weights[e]);
}

static void append(collector *c, const bwi_system *part, uint32_t weight)
{
    bwi_system *all = &c->graph->system;
    const size_t edges = bwi_system_edges(all);
    const size_t new_edges = bwi_system_edges(part);
    if (all->states + part->states > c->state_capacity) {
        all->start = bwi_reserve(all->start, &c->state_capacity, all->states + part->states,
                                 sizeof(uint32_t));
        all->end = bwi_resize(all->end, c->state_capacity, sizeof(uint32_t));
        all->row_first = bwi_resize(all->row_first, c->state_capacity + 1, sizeof(size_t));
    }
    all->sources =
        bwi_reserve(all->sources, &c->edge_capacity, edges + new_edges, sizeof(uint32_t));
    for (size_t e = 0; e < new_edges; e++)
        all->sources[edges + e] = all->states + part->sources[e];
    if (all->weights != NULL || part->weights != NULL)
        append_weights(c, part, edges);
    for (uint32_t i = 0; i < part->states; i++) {
        all->row_first[all->states + i + 1] = edges + part->row_first[i + 1];
        all->start[all->states + i] = part->start[i];
        all->end[all->states + i] = weight * part->end[i];
    }
    all->class_first[1] = all->states += part->states;
}

/* The prediction is from one start, so the whole is admitted again after each report. */
static bw_status check_growth(collector *c)
{
    const bwi_graph_estimate *estimate = c->estimate;
    bw_context *context = c->job.context;
    const double states = c->graph->system.states;
    const double edges = (double)bwi_system_edges(&c->graph->system);
    const double most = bwi_effort_squares(c->effort);
    if (c->effort != BWI_FULL_SEARCH &&
        (c->searched > most || edges > most * BWI_TRIAL_EDGES_PER_SQUARE))
        return bwi_graph_refuse(context, estimate->squares, estimate->edges);
    const double added = bwi_graph_cost(c->searched, edges).seconds - c->seconds;
    c->seconds += added;
    BWI_TRY(bwi_job_advance(&c->job, added, fmin(1, c->searched / estimate->squares)));
    if (c->job.unreported_seconds > 0 || bwi_graph_affordable(context, states, edges))
        return BW_OK;
    return bwi_graph_refuse(context, fmax(states, estimate->squares), fmax(edges, estimate->edges));
}

/* Whether no edge and no blocked square is in reach. All such starts have the same loops. */
static bool is_unobstructed(const collector *c, bw_rectangle start)
{
    const bw_question *question = c->instance->question;
    const bwi_graph_estimate *estimate = c->estimate;
    if (estimate->aim == BWI_SEEK_PLAINLY || !bwi_question_is_board(question) ||
        c->instance->walls.count > 0)
        return false;
    bwi_interval reaches[2];
    for (int is_y = 0; is_y < 2; is_y++) {
        const bwi_axis line = bwi_axis_of(question, BWI_AXES[is_y]);
        reaches[is_y] = bwi_axis_around(&line, start, estimate->horizon, false);
        if (!bwi_interval_covers(line.board, reaches[is_y]))
            return false;
    }
    const bw_rectangle reach = bwi_rectangle_with_sides(reaches[0], reaches[1]);
    return bwi_region_area(&question->blocked, reach) == 0;
}

static bw_status add_copy(collector *c, bw_rectangle start, uint32_t weight)
{
    const bool is_open = is_unobstructed(c, start);
    if (is_open && c->open_end != BWI_NO_STATE) {
        c->graph->system.end[c->open_end] += weight;
        return BW_OK;
    }
    const bwi_board_instance loop = bwi_instance_loop(c->instance, &start);
    const bwi_graph_estimate *estimate = c->estimate;
    BWI_SCOPED(bwi_graph_clear) bwi_graph part = {0};
    BWI_TRY(bwi_board_search(&part, &loop, estimate->horizon, estimate->aim, c->effort,
                             c->job.context));
    c->searched += part.system.states;
    bwi_graph_trim(&part);
    for (uint32_t i = 0; is_open && i < part.system.states; i++)
        if (part.system.end[i] != 0)
            c->open_end = c->graph->system.states + i;
    append(c, &part.system, weight);
    c->graph->is_cut |= part.is_cut || (is_open && estimate->horizon != BWI_UNLIMITED);
    return BW_OK;
}

static bool add_loop(void *data, bwi_vector square)
{
    collector *c = data;
    const uint32_t weight = (uint32_t)bwi_symmetry_weight(&c->symmetry, square);
    c->searched++;
    if (weight > 0)
        c->status = add_copy(c, bwi_square(square.x, square.y), weight);
    if (c->status == BW_OK)
        c->status = check_growth(c);
    return c->status == BW_OK;
}

bw_status bwi_graph_loops(bwi_graph *graph, const bwi_board_instance *instance, uint64_t horizon,
                          bwi_aim aim, bwi_effort effort, bw_context *context)
{
    *graph = (bwi_graph){.system = bwi_system_new(0, 0), .horizon = horizon};
    const bwi_graph_estimate estimate = bwi_graph_estimate_of(instance, horizon, aim);
    const double starts = bwi_instance_area(instance, true, instance->end_box);
    if (starts > BWI_MAX_EDGES)
        return BWI_FAIL(context, BW_LIMIT,
                        "there are %.3g starts of closed walks, and the limit is %.0f", starts,
                        BWI_MAX_EDGES);
    if (effort == BWI_FULL_SEARCH &&
        !bwi_graph_affordable(context, estimate.squares, estimate.edges))
        effort = BWI_TRIAL_SEARCH;
    collector c = {.graph = graph,
                   .instance = instance,
                   .estimate = &estimate,
                   .symmetry = bwi_symmetry_of(instance, aim == BWI_SEEK_PLAINLY),
                   .effort = effort,
                   .open_end = BWI_NO_STATE,
                   .job = bwi_job_of(context, "finding loops")};
    bwi_instance_visit(instance, true, c.symmetry.window, add_loop, &c);
    /* Each whole copy is a strong component of the board's graph, and different components share
     * no square. So the product of their characteristic polynomials annihilates every copy. */
    const double area = bwi_rectangle_area(instance->question->room);
    const bool repeats = !graph->is_cut && !instance->first_arrival && area < graph->system.states;
    graph->system.order_bound = repeats ? (uint32_t)area : graph->system.states;
    return c.status;
}
