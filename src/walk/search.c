#include "walk/search.h"

#include <math.h>

#include "core/context.h"
#include "core/memory.h"
#include "walk/atlas.h"
#include "walk/compass.h"
#include "walk/reshape.h"
#include "walk/tuning.h"

typedef struct {
    bwi_graph *graph;
    const bwi_course *course;
    bwi_mover mover;
    bwi_compass compass;
    bwi_atlas atlas;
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

static bool is_end(const bwi_course *course, bwi_point square)
{
    return bwi_region_contains(&course->ends, square.x, square.y);
}

/* Whether a walk may finish here, as the search sees it. */
static bool is_goal(const search *s, bwi_point square, bool is_seed)
{
    const bwi_survey *survey = &s->graph->survey;
    if (survey->heading.backward)
        return bwi_region_contains(&s->course->starts, square.x, square.y);
    if (is_seed && bwi_mover_is_blocked(&s->mover, square))
        return s->course->ends_anywhere && survey->aim != BWI_SEEK_ANYWHERE;
    return survey->aim == BWI_SEEK_ANYWHERE || (!s->course->leaves && is_end(s->course, square));
}

static void grow(search *s)
{
    bwi_graph *graph = s->graph;
    bwi_system *system = &graph->system;
    graph->squares =
        bwi_reserve(graph->squares, &s->square_capacity, system->states + 1, sizeof(bwi_point));
    graph->depths = bwi_resize(graph->depths, s->square_capacity, sizeof(uint32_t));
    system->start = bwi_resize(system->start, s->square_capacity, sizeof(uint32_t));
    system->end = bwi_resize(system->end, s->square_capacity, sizeof(uint32_t));
    system->row_first = bwi_resize(system->row_first, s->square_capacity + 1, sizeof(size_t));
}

static bool add_state(search *s, bwi_point square, uint32_t depth)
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
static bool add_seed(void *data, bwi_point square)
{
    search *s = data;
    if (!add_state(s, square, 0))
        return false;
    s->seeds++;
    if (s->course->first_arrival && is_end(s->course, square))
        return true;
    bwi_atlas_reserve(&s->atlas, s->graph->squares, s->seeds);
    *bwi_atlas_slot(&s->atlas, s->graph->squares, square) = s->seeds;
    return true;
}

static bool can_finish(const search *s, bwi_point square, uint64_t moves)
{
    const bw_rectangle here = bwi_square(square.x, square.y);
    return s->graph->survey.heading.backward
               ? bwi_compass_reaches(&s->compass, s->course->start_box, here, moves)
               : bwi_compass_reaches(&s->compass, here, s->course->end_box, moves);
}

static bool add_edge(search *s, bwi_point square, uint32_t depth)
{
    bwi_graph *graph = s->graph;
    const uint64_t horizon = graph->survey.horizon;
    uint32_t *slot = bwi_rectangle_contains(graph->survey.window, square.x, square.y)
                         ? bwi_atlas_slot(&s->atlas, graph->squares, square)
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
    const bwi_point square = s->graph->squares[state];
    return state < s->seeds ||
           !((s->course->first_arrival && is_end(s->course, square)) ||
             (s->mover.onto_blocked && bwi_mover_is_blocked(&s->mover, square)));
}

static bool expand(search *s, uint32_t state)
{
    bwi_graph *graph = s->graph;
    bwi_system *system = &graph->system;
    if (!bwi_mover_list(&s->mover, graph->squares[state], s->most_edges - s->edges))
        return false;
    const size_t count = s->mover.count;
    if (s->course->leaves && graph->survey.aim != BWI_SEEK_ANYWHERE)
        system->start[state] = s->mover.exits;
    if (s->edges + count > s->edge_capacity)
        system->sources =
            bwi_reserve(system->sources, &s->edge_capacity, s->edges + count, sizeof(uint32_t));
    bwi_atlas_reserve(&s->atlas, graph->squares, system->states + count);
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
    const bwi_survey *survey = &graph->survey;
    if (!bwi_course_visit(s->course, survey->heading.backward, survey->window, add_seed, s))
        return BW_LIMIT;
    bool is_done = false;
    size_t next_report = BWI_WORK_PER_PROGRESS;
    for (uint32_t state = 0; state < system->states; state++) {
        if (goes_on(s, state)) {
            if (is_done || graph->depths[state] == survey->horizon)
                graph->is_cut = true;
            else if (!expand(s, state))
                return BW_LIMIT;
        }
        system->row_first[state + 1] = s->edges;
        is_done |= survey->aim == BWI_SEEK_NEAREST && system->start[state] != 0;
        if (s->edges + state >= next_report) {
            next_report = s->edges + state + BWI_WORK_PER_PROGRESS;
            BWI_TRY(bwi_progress(context, "finding squares", fmin(1, state / survey->squares)));
        }
    }
    system->class_first[1] = system->order_bound = system->states;
    return BW_OK;
}

/* Whether longer walks would meet something that a folded axis hides. */
static bool folds_only_so_far(const bwi_course *course, const bwi_survey *survey)
{
    const bwi_heading now = survey->heading;
    if (!now.fold_x && !now.fold_y)
        return false;
    const bwi_heading ever = bwi_survey_from(course, BWI_UNLIMITED, survey->aim, false).heading;
    return (now.fold_x && !ever.fold_x) || (now.fold_y && !ever.fold_y);
}

static bw_status attempt(bwi_graph *graph, const bwi_course *course, const bwi_survey *survey,
                         double squares, double edges, bw_context *context)
{
    bwi_graph_clear(graph);
    if (survey->seeds > 2 * squares) /* the diagonal blocks at most half of them */
        return BW_LIMIT;
    graph->system = bwi_system_new(0, 0);
    graph->survey = *survey;
    graph->is_cut = folds_only_so_far(course, survey);
    search s = {.graph = graph,
                .course = course,
                .most_squares = (size_t)squares,
                .most_edges = (size_t)edges};
    bwi_mover_init(&s.mover, course, survey->heading);
    s.mover.window = survey->window;
    if (survey->aim == BWI_SEEK_WALKS || survey->aim == BWI_SEEK_NEAREST)
        bwi_compass_init(&s.compass, course->question, survey->heading);
    bwi_atlas_init(&s.atlas, survey->window, fmin(squares, survey->squares));
    const bw_status status = explore(&s, context);
    const bwi_region *seeds = survey->heading.backward ? &course->ends : &course->starts;
    for (size_t i = 0; i < seeds->count; i++) {
        const bw_rectangle r = seeds->rectangles[i];
        graph->is_cut |= !bwi_rectangle_contains(survey->window, r.x_min, r.y_min) ||
                         !bwi_rectangle_contains(survey->window, r.x_max, r.y_max);
    }
    graph->is_cut &= survey->horizon != BWI_UNLIMITED;
    bwi_atlas_clear(&s.atlas);
    bwi_mover_clear(&s.mover);
    return status;
}

/* Searches from each side in turn, within so many squares. */
static bw_status try_both_sides(bwi_graph *graph, const bwi_course *course,
                                const bwi_survey *survey, double squares, bw_context *context)
{
    while (squares > 1 &&
           !bwi_graph_affordable(context, squares, BWI_TRIAL_EDGES_PER_SQUARE * squares))
        squares /= 2;
    const double edges = BWI_TRIAL_EDGES_PER_SQUARE * squares;
    const bw_status status = attempt(graph, course, survey, squares, edges, context);
    if (status != BW_LIMIT || !bwi_survey_can_reverse(course, survey->aim))
        return status;
    const bwi_survey reverse =
        bwi_survey_from(course, survey->horizon, survey->aim, !survey->heading.backward);
    return attempt(graph, course, &reverse, squares, edges, context);
}

bw_status bwi_graph_search(bwi_graph *graph, const bwi_course *course, uint64_t horizon,
                           bwi_aim aim, bwi_effort effort, bw_context *context)
{
    *graph = (bwi_graph){0};
    const bwi_survey survey = bwi_survey_of(course, horizon, aim);
    const bool goes_ahead =
        effort == BWI_FULL_SEARCH && bwi_graph_affordable(context, survey.squares, survey.edges);
    bw_status status = BW_LIMIT;
    if (goes_ahead && survey.squares > BWI_PROBE_FROM_SQUARES)
        status = try_both_sides(graph, course, &survey, BWI_PROBE_SQUARES, context);
    if (status == BW_LIMIT)
        status = goes_ahead
                     ? attempt(graph, course, &survey, BWI_MAX_SQUARES, BWI_MAX_EDGES, context)
                     : try_both_sides(graph, course, &survey, bwi_effort_squares(effort), context);
    return status == BW_LIMIT ? bwi_graph_refuse(context, survey.squares, survey.edges) : status;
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
        if ((uint64_t)image[i] + graph->depths[i] <= graph->survey.horizon)
            kept[count++] = i;
        else
            graph->is_cut = true;
        image[i] = BWI_NO_STATE;
    }
    bwi_sort_by_rows(kept, count, graph->squares, graph->survey.window);
    bwi_graph trimmed = {.squares = bwi_new(count, sizeof(bwi_point)),
                         .survey = graph->survey,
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
