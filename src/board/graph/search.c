#include "board/graph/search.h"

#include <math.h>

#include "base/context.h"
#include "base/memory.h"
#include "board/graph/square_index.h"
#include "board/graph/tuning.h"
#include "board/reach_bounds.h"
#include "linear/reshape.h"

typedef struct {
    bwi_graph *graph;
    const bwi_board_instance *instance;
    bwi_move_generator mover;
    bwi_reach_bounds compass;
    bwi_square_index atlas;
    size_t most_squares, most_edges;
    size_t square_capacity, edge_capacity, edges;
    uint32_t seeds;
} search;

void bwi_graph_clear(bwi_graph *graph)
{
    bwi_system_clear(&graph->system);
    bwi_free(graph->squares);
    bwi_free(graph->depths);
    *graph = (bwi_graph){0};
}

static bool is_end(const bwi_board_instance *instance, bwi_vector square)
{
    return bwi_region_contains(&instance->ends, square.x, square.y);
}

/* Whether a walk may finish here, as the search sees it. */
static bool is_goal(const search *s, bwi_vector square, bool is_seed)
{
    const bwi_graph_estimate *estimate = &s->graph->estimate;
    if (estimate->heading.backward)
        return bwi_region_contains(&s->instance->starts, square.x, square.y);
    if (is_seed && bwi_move_generator_is_blocked(&s->mover, square))
        return s->instance->ends_anywhere && estimate->aim != BWI_SEEK_ANYWHERE;
    return estimate->aim == BWI_SEEK_ANYWHERE ||
           (!s->instance->leaves && is_end(s->instance, square));
}

static void grow(search *s)
{
    bwi_graph *graph = s->graph;
    bwi_system *system = &graph->system;
    graph->squares =
        bwi_reserve(graph->squares, &s->square_capacity, system->states + 1, sizeof(bwi_vector));
    graph->depths = bwi_resize(graph->depths, s->square_capacity, sizeof(uint32_t));
    system->start = bwi_resize(system->start, s->square_capacity, sizeof(uint32_t));
    system->end = bwi_resize(system->end, s->square_capacity, sizeof(uint32_t));
    system->row_first = bwi_resize(system->row_first, s->square_capacity + 1, sizeof(size_t));
}

static bool add_state(search *s, bwi_vector square, uint32_t depth)
{
    bwi_system *system = &s->graph->system;
    if (system->states == s->most_squares)
        return false;
    if (system->states == s->square_capacity)
        grow(s);
    const uint32_t state = system->states++;
    s->graph->squares[state] = square;
    s->graph->depths[state] = depth;
    system->start[state] = is_goal(s, square, depth == 0);
    system->end[state] = depth == 0;
    return true;
}

/* Under first arrival, coming back to an end is not the same as starting there. */
static bool add_seed(void *data, bwi_vector square)
{
    search *s = data;
    if (!add_state(s, square, 0))
        return false;
    s->seeds++;
    if (s->instance->first_arrival && is_end(s->instance, square))
        return true;
    bwi_square_index_reserve(&s->atlas, s->graph->squares, s->seeds);
    *bwi_square_index_slot(&s->atlas, s->graph->squares, square) = s->seeds;
    return true;
}

static bool can_finish(const search *s, bwi_vector square, uint64_t moves)
{
    const bw_rectangle here = bwi_square(square.x, square.y);
    return s->graph->estimate.heading.backward
               ? bwi_reach_bounds_reaches(&s->compass, s->instance->start_box, here, moves)
               : bwi_reach_bounds_reaches(&s->compass, here, s->instance->end_box, moves);
}

static bool add_edge(search *s, bwi_vector square, uint32_t depth)
{
    bwi_graph *graph = s->graph;
    const uint64_t horizon = graph->estimate.horizon;
    uint32_t *slot = bwi_rectangle_contains(graph->estimate.window, square.x, square.y)
                         ? bwi_square_index_slot(&s->atlas, graph->squares, square)
                         : NULL;
    if (slot == NULL || *slot == 0) {
        if (slot == NULL ||
            !can_finish(s, square, horizon == BWI_UNLIMITED ? horizon : horizon - depth)) {
            graph->is_cut = graph->is_cut || can_finish(s, square, BWI_UNLIMITED);
            return true;
        }
        if (!add_state(s, square, depth))
            return false;
        *slot = graph->system.states;
    }
    graph->system.sources[s->edges++] = *slot - 1;
    return true;
}

/* Whether a walk that the search has brought here may go on. */
static bool goes_on(const search *s, uint32_t state)
{
    const bwi_vector square = s->graph->squares[state];
    return state < s->seeds ||
           !((s->instance->first_arrival && is_end(s->instance, square)) ||
             (s->mover.onto_blocked && bwi_move_generator_is_blocked(&s->mover, square)));
}

static bool expand(search *s, uint32_t state)
{
    bwi_graph *graph = s->graph;
    bwi_system *system = &graph->system;
    if (!bwi_move_generator_list(&s->mover, graph->squares[state], s->most_edges - s->edges))
        return false;
    const size_t count = s->mover.count;
    if (s->instance->leaves && graph->estimate.aim != BWI_SEEK_ANYWHERE)
        system->start[state] = s->mover.exits;
    if (s->edges + count > s->edge_capacity)
        system->sources =
            bwi_reserve(system->sources, &s->edge_capacity, s->edges + count, sizeof(uint32_t));
    bwi_square_index_reserve(&s->atlas, graph->squares, system->states + count);
    for (size_t i = 0; i < count; i++)
        if (!add_edge(s, s->mover.landings[i], graph->depths[state] + 1))
            return false;
    return true;
}

/* BW_LIMIT, with no message, once it outgrows its allowance. */
static bw_status explore(search *s, bw_context *context)
{
    bwi_graph *graph = s->graph;
    bwi_system *system = &graph->system;
    const bwi_graph_estimate *estimate = &graph->estimate;
    if (!bwi_instance_visit(s->instance, estimate->heading.backward, estimate->window, add_seed, s))
        return BW_LIMIT;
    bool is_done = false;
    size_t next_report = BWI_WORK_PER_PROGRESS;
    for (uint32_t state = 0; state < system->states; state++) {
        if (goes_on(s, state)) {
            if (is_done || graph->depths[state] == estimate->horizon)
                graph->is_cut = true;
            else if (!expand(s, state))
                return BW_LIMIT;
        }
        system->row_first[state + 1] = s->edges;
        is_done |= estimate->aim == BWI_SEEK_NEAREST && system->start[state] != 0;
        if (s->edges + state >= next_report) {
            next_report = s->edges + state + BWI_WORK_PER_PROGRESS;
            BWI_TRY(bwi_progress(context, "finding squares", fmin(1, state / estimate->squares)));
        }
    }
    system->class_first[1] = system->order_bound = system->states;
    return BW_OK;
}

/* Whether longer walks would meet something that a folded axis hides. */
static bool folds_only_so_far(const bwi_board_instance *instance,
                              const bwi_graph_estimate *estimate)
{
    const bwi_heading now = estimate->heading;
    if (!now.fold_x && !now.fold_y)
        return false;
    const bwi_heading ever =
        bwi_graph_estimate_from(instance, BWI_UNLIMITED, estimate->aim, false).heading;
    return (now.fold_x && !ever.fold_x) || (now.fold_y && !ever.fold_y);
}

static bw_status attempt(bwi_graph *graph, const bwi_board_instance *instance,
                         const bwi_graph_estimate *estimate, double squares, double edges,
                         bw_context *context)
{
    bwi_graph_clear(graph);
    if (estimate->seeds > 2 * squares) /* the diagonal blocks at most half of them */
        return BW_LIMIT;
    graph->system = bwi_system_new(0, 0);
    graph->estimate = *estimate;
    graph->is_cut = folds_only_so_far(instance, estimate);
    search s = {.graph = graph,
                .instance = instance,
                .most_squares = (size_t)squares,
                .most_edges = (size_t)edges};
    bwi_move_generator_init(&s.mover, instance, estimate->heading);
    s.mover.window = estimate->window;
    if (estimate->aim == BWI_SEEK_WALKS || estimate->aim == BWI_SEEK_NEAREST)
        bwi_reach_bounds_init(&s.compass, instance->question, estimate->heading);
    bwi_square_index_init(&s.atlas, estimate->window, fmin(squares, estimate->squares));
    const bw_status status = explore(&s, context);
    const bwi_region *seeds = estimate->heading.backward ? &instance->ends : &instance->starts;
    for (size_t i = 0; i < seeds->count; i++) {
        const bw_rectangle r = seeds->rectangles[i];
        graph->is_cut |= !bwi_rectangle_contains(estimate->window, r.x_min, r.y_min) ||
                         !bwi_rectangle_contains(estimate->window, r.x_max, r.y_max);
    }
    graph->is_cut &= estimate->horizon != BWI_UNLIMITED;
    bwi_square_index_clear(&s.atlas);
    bwi_move_generator_clear(&s.mover);
    return status;
}

/* Searches from each side in turn, within so many squares. */
static bw_status try_both_sides(bwi_graph *graph, const bwi_board_instance *instance,
                                const bwi_graph_estimate *estimate, double squares,
                                bw_context *context)
{
    while (squares > 1 &&
           !bwi_graph_affordable(context, squares, BWI_TRIAL_EDGES_PER_SQUARE * squares))
        squares /= 2;
    const double edges = BWI_TRIAL_EDGES_PER_SQUARE * squares;
    const bw_status status = attempt(graph, instance, estimate, squares, edges, context);
    if (status != BW_LIMIT || !bwi_graph_estimate_can_reverse(instance, estimate->aim))
        return status;
    const bwi_graph_estimate reverse = bwi_graph_estimate_from(
        instance, estimate->horizon, estimate->aim, !estimate->heading.backward);
    return attempt(graph, instance, &reverse, squares, edges, context);
}

bw_status bwi_graph_search(bwi_graph *graph, const bwi_board_instance *instance, uint64_t horizon,
                           bwi_aim aim, bwi_effort effort, bw_context *context)
{
    *graph = (bwi_graph){0};
    const bwi_graph_estimate estimate = bwi_graph_estimate_of(instance, horizon, aim);
    const bool goes_ahead = effort == BWI_FULL_SEARCH &&
                            bwi_graph_affordable(context, estimate.squares, estimate.edges);
    bw_status status = BW_LIMIT;
    if (goes_ahead && estimate.squares > BWI_PROBE_FROM_SQUARES)
        status = try_both_sides(graph, instance, &estimate, BWI_PROBE_SQUARES, context);
    if (status == BW_LIMIT)
        status =
            goes_ahead
                ? attempt(graph, instance, &estimate, BWI_MAX_SQUARES, BWI_MAX_EDGES, context)
                : try_both_sides(graph, instance, &estimate, bwi_effort_squares(effort), context);
    return status == BW_LIMIT ? bwi_graph_refuse(context, estimate.squares, estimate.edges)
                              : status;
}

void bwi_graph_trim(bwi_graph *graph)
{
    const uint32_t states = graph->system.states;
    bwi_system reverse = bwi_system_transpose(&graph->system);
    uint32_t *image = bwi_system_distances(&reverse);
    bwi_system_clear(&reverse);
    uint32_t *kept = bwi_new(states, sizeof *kept);
    uint32_t count = 0;
    for (uint32_t i = 0; i < states; i++) {
        if (image[i] == BWI_NO_STATE)
            continue;
        if ((uint64_t)image[i] + graph->depths[i] <= graph->estimate.horizon)
            kept[count++] = i;
        else
            graph->is_cut = true;
        image[i] = BWI_NO_STATE;
    }
    bwi_sort_by_rows(kept, count, graph->squares, graph->estimate.window);
    bwi_graph trimmed = {.squares = bwi_new(count, sizeof(bwi_vector)),
                         .estimate = graph->estimate,
                         .is_cut = graph->is_cut};
    for (uint32_t j = 0; j < count; j++) {
        image[kept[j]] = j;
        trimmed.squares[j] = graph->squares[kept[j]];
    }
    trimmed.system = bwi_system_project(&graph->system, image, count);
    bwi_free(kept);
    bwi_free(image);
    bwi_graph_clear(graph);
    *graph = trimmed;
}
