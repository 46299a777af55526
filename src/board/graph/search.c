#include "board/graph/graph.h"

/* A board as a graph source. A vertex is a square, and the search sets out from the seeds: the
 * starts, or the ends if it runs backward. */
typedef struct {
    const bwi_board_instance *instance;
    const bwi_graph_estimate *estimate;
    bwi_move_generator moves;
    bwi_reach_bounds bounds;
    uint64_t ample_moves; /* with more, the bounds prune nothing in the window */
    bwi_search *search;   /* while the seeds are added */
    /* For weighed moves. Listing them is work even if they are pruned, so that has a limit. */
    size_t listings_left;
    bwi_weights *chances;     /* under BW_RANDOM_LEGAL, the edges' weights */
    bwi_move_generator ahead; /* which a backward search then needs at each landing */
} board_source;

/* Under first arrival, coming back to an end is not the same as starting there. */
static bool add_seed(void *data, bwi_vector square)
{
    const board_source *board = data;
    const bwi_vertex vertex = {square.x, square.y};
    return bwi_instance_stops(board->instance, square)
               ? bwi_search_add_apart(board->search, vertex, 1)
               : bwi_search_add(board->search, vertex, 1);
}

static bool add_seeds(void *data, bwi_search *search)
{
    board_source *board = data;
    board->search = search;
    return bwi_instance_visit(board->instance, board->estimate->heading.backward,
                              board->estimate->window, add_seed, board);
}

static bool list_moves(board_source *board, bwi_move_generator *moves, bwi_vector square)
{
    if (!bwi_move_generator_list(moves, square, board->listings_left))
        return false;
    board->listings_left -= moves->count;
    return true;
}

static uint32_t chance_of(const board_source *board, uint32_t weight, const fmpq_t legal)
{
    BWI_TEMPORARY(fmpq, chance);
    fmpq_div(chance, board->moves.weights->values + weight, legal);
    return bwi_weights_number(board->chances, chance);
}

static bool add_weighed_moves(board_source *board, bwi_search *search, bwi_vector square)
{
    const bwi_move_generator *moves = &board->moves;
    if (!list_moves(board, &board->moves, square))
        return false;
    const bool looks_ahead = board->ahead.instance != NULL;
    uint32_t weight = BWI_WEIGHT_ONE;
    for (size_t i = 0; i < moves->count; i++) {
        const bwi_vector at = moves->landings[i];
        const uint32_t *own = moves->landing_weights + i;
        if (looks_ahead && !bwi_move_generator_list(&board->ahead, at, SIZE_MAX))
            return false;
        if (board->chances == NULL)
            weight = *own;
        else if (looks_ahead || i == 0 || *own != own[-1])
            weight = chance_of(board, *own, looks_ahead ? board->ahead.legal : moves->legal);
        if (!bwi_search_add_weighted(search, (bwi_vertex){at.x, at.y}, weight))
            return false;
    }
    const bool leaves = board->instance->leaves && board->estimate->aim != BWI_SEEK_ANYWHERE;
    for (uint32_t i = 0; leaves && i < moves->exits; i++)
        if (!bwi_search_add_exit(search, moves->exit_weights[i]))
            return false;
    return true;
}

static bool add_moves(void *data, bwi_search *search, bwi_vertex vertex, uint32_t depth)
{
    board_source *board = data;
    bwi_move_generator *moves = &board->moves;
    const bwi_vector square = {vertex.first, vertex.second};
    if (depth > 0 && (bwi_instance_stops(board->instance, square) ||
                      (moves->onto_blocked && bwi_instance_blocks(board->instance, square))))
        return true;
    if (moves->weights != NULL)
        return add_weighed_moves(board, search, square);
    if (!bwi_move_generator_list(moves, square, bwi_search_edges_left(search)))
        return false;
    for (size_t i = 0; i < moves->count; i++)
        if (!bwi_search_add(search, (bwi_vertex){moves->landings[i].x, moves->landings[i].y}, 1))
            return false;
    return !board->instance->leaves || board->estimate->aim == BWI_SEEK_ANYWHERE ||
           bwi_search_add_end(search, moves->exits);
}

/* Whether a walk may finish here, as the search sees it. */
static uint32_t is_goal(void *data, bwi_vertex vertex, uint32_t depth)
{
    const board_source *board = data;
    const bwi_board_instance *instance = board->instance;
    const bwi_vector square = {vertex.first, vertex.second};
    if (board->estimate->heading.backward)
        return bwi_region_contains(&instance->starts, square.x, square.y);
    return bwi_instance_ends_at(instance, square, depth, board->estimate->aim == BWI_SEEK_ANYWHERE);
}

static bool is_in_bounds(const board_source *board, int64_t x, int64_t y, uint64_t moves)
{
    const bw_rectangle here = bwi_square(x, y);
    return board->estimate->heading.backward
               ? bwi_reach_bounds_allow(&board->bounds, board->instance->start_box, here, 0, moves)
               : bwi_reach_bounds_allow(&board->bounds, here, board->instance->end_box, 0, moves);
}

/* The bounds are convex, so the window's corners stand for all of it. */
static uint64_t ample_moves(const board_source *board)
{
    const bw_rectangle r = board->estimate->window;
    const uint64_t half = board->estimate->horizon / 2;
    const bool is_ample = is_in_bounds(board, r.x_min, r.y_min, half) &&
                          is_in_bounds(board, r.x_max, r.y_min, half) &&
                          is_in_bounds(board, r.x_min, r.y_max, half) &&
                          is_in_bounds(board, r.x_max, r.y_max, half);
    return is_ample ? half : BWI_UNLIMITED;
}

static bool can_finish(void *data, bwi_vertex vertex, uint64_t moves)
{
    const board_source *board = data;
    return (moves > board->ample_moves &&
            bwi_rectangle_contains(board->estimate->window, vertex.first, vertex.second)) ||
           is_in_bounds(board, vertex.first, vertex.second, moves);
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

/* Along a folded axis, the seeds in the window stand for all others. */
static bool misses_seeds(const bwi_board_instance *instance, const bwi_graph_estimate *estimate)
{
    const bwi_heading heading = estimate->heading;
    const bw_rectangle window = estimate->window;
    const bw_rectangle seeds = bwi_rectangle_intersect(
        instance->room, heading.backward ? instance->end_box : instance->start_box);
    return (!heading.fold_x && (seeds.x_min < window.x_min || seeds.x_max > window.x_max)) ||
           (!heading.fold_y && (seeds.y_min < window.y_min || seeds.y_max > window.y_max));
}

/* The one landing that the search cannot see is at 2^63, and it is made from 2^62. */
static bool touches_clip(const bwi_graph *graph, bwi_heading heading)
{
    for (uint32_t i = 0; i < graph->system.states; i++)
        if ((!heading.fold_x && graph->vertices[i].first == BWI_MAX_COORDINATE) ||
            (!heading.fold_y && graph->vertices[i].second == BWI_MAX_COORDINATE))
            return true;
    return false;
}

/* Completes `is_cut`. With no horizon, the window leaves out only useless squares, unless it is
 * clipped. Then the graph is whole only if the search saw every seed (starts always lie within the
 * clip), and proved of every landing outside that it leads to no goal. */
static bw_status check_window(bwi_graph *graph, const bwi_board_instance *instance,
                              const bwi_graph_estimate *estimate)
{
    graph->is_cut |= estimate->is_clipped && touches_clip(graph, estimate->heading);
    if (estimate->horizon != BWI_UNLIMITED) {
        graph->is_cut = graph->is_cut || misses_seeds(instance, estimate) ||
                        folds_only_so_far(instance, estimate);
        return BW_OK;
    }
    graph->is_cut =
        estimate->is_clipped &&
        (graph->is_cut || (estimate->heading.backward && misses_seeds(instance, estimate)));
    return graph->is_cut ? BW_LIMIT : BW_OK;
}

static void init_moves(board_source *board)
{
    bwi_heading heading = board->estimate->heading;
    bwi_move_generator_init(&board->moves, board->instance, heading);
    board->moves.window = board->estimate->window;
    if (!bwi_question_draws_legal(board->instance->question))
        return;
    board->chances = bwi_weights_new();
    if (!heading.backward)
        return;
    heading.backward = false;
    bwi_move_generator_init(&board->ahead, board->instance, heading);
    board->ahead.window = BWI_NO_SQUARES;
}

static void clear_moves(board_source *board)
{
    bwi_move_generator_clear(&board->moves);
    bwi_move_generator_clear(&board->ahead);
    bwi_weights_release(board->chances);
}

/* A search of so many squares looks each landing up among the blocked rectangles, or in a map. */
static bool is_worth_mapping(const bwi_board_instance *instance, bw_rectangle window,
                             double squares)
{
    enum { FEW_RECTANGLES = 8, MAPPED_PER_SQUARE = 8 };
    const double rectangles = (double)instance->blocked.count;
    return rectangles > FEW_RECTANGLES && !bwi_rectangle_is_empty(window) &&
           rectangles + bwi_rectangle_area(window) <= MAPPED_PER_SQUARE * squares;
}

/* BW_LIMIT, with no message, once it outgrows its allowance or the clip. */
static bw_status attempt(bwi_graph *graph, const bwi_board_instance *instance,
                         const bwi_graph_estimate *estimate, double squares, double edges,
                         bw_context *context)
{
    bwi_graph_clear(graph);
    if (estimate->seeds > 2 * squares) /* a few may be blocked */
        return BW_LIMIT;
    const bw_rectangle window = estimate->window;
    const bool prunes = estimate->aim == BWI_SEEK_WALKS || estimate->aim == BWI_SEEK_NEAREST;
    BWI_SCOPED(clear_moves)
    board_source board = {
        .instance = instance, .estimate = estimate, .listings_left = (size_t)edges};
    init_moves(&board);
    if (is_worth_mapping(instance, window, fmin(squares, estimate->squares)))
        bwi_square_map_init(&board.moves.map, instance, window);
    if (prunes)
        bwi_reach_bounds_init(&board.bounds, instance->question, estimate->heading);
    board.ample_moves = ample_moves(&board);
    const bwi_vertex_box box = {{window.x_min, window.y_min}, {window.x_max, window.y_max}};
    const bwi_graph_source source = {.data = &board,
                                     .starts = add_seeds,
                                     .successors = add_moves,
                                     .end_weight = is_goal,
                                     .can_finish = prunes ? can_finish : NULL,
                                     .box = &box,
                                     .expected_states = estimate->squares,
                                     .weights = board.chances != NULL ? board.chances
                                                                      : board.moves.weights};
    const bwi_search_limits limits = {estimate->horizon, squares, edges,
                                      estimate->aim == BWI_SEEK_NEAREST};
    bwi_job job = bwi_job_of(context, "finding squares");
    const bw_status status = bwi_graph_search(graph, &source, limits, &job);
    graph->is_cut |= board.moves.has_left_out;
    return status == BW_OK ? check_window(graph, instance, estimate) : status;
}

static double affordable_trial(const bw_context *context, double squares)
{
    while (squares > 1 &&
           !bwi_graph_affordable(context, squares, BWI_TRIAL_EDGES_PER_SQUARE * squares))
        squares /= 2;
    return squares;
}

/* A search for the nearest end keeps few of its edges, and nothing is made of them. */
static bool is_affordable(const bw_context *context, const bwi_graph_estimate *estimate,
                          double edges)
{
    if (estimate->aim != BWI_SEEK_NEAREST)
        return bwi_graph_affordable(context, estimate->squares, edges);
    return estimate->squares <= BWI_MAX_SQUARES && edges <= BWI_MAX_EDGES &&
           bwi_affordable(context, bwi_nearest_cost(estimate->squares, edges));
}

/* The edges of slides may be more than a sample has shown. */
static bw_status attempt_in_full(bwi_graph *graph, const bwi_board_instance *instance,
                                 bwi_graph_estimate *estimate, bw_context *context)
{
    double edges = BWI_MAX_EDGES;
    while (instance->question->has_slides && edges > estimate->edges &&
           !is_affordable(context, estimate, edges))
        edges = fmax(edges / 2, estimate->edges);
    const bw_status status = attempt(graph, instance, estimate, BWI_MAX_SQUARES, edges, context);
    if (status == BW_LIMIT && instance->question->has_slides)
        estimate->edges = 2 * edges;
    return status;
}

/* Searches from each side in turn, within so many squares. */
static bw_status try_both_sides(bwi_graph *graph, const bwi_board_instance *instance,
                                const bwi_graph_estimate *estimate, double squares,
                                bw_context *context)
{
    squares = affordable_trial(context, squares);
    const double edges = BWI_TRIAL_EDGES_PER_SQUARE * squares;
    const bw_status status = attempt(graph, instance, estimate, squares, edges, context);
    if (status != BW_LIMIT || !bwi_graph_estimate_can_reverse(instance, estimate->aim))
        return status;
    const bwi_graph_estimate reverse = bwi_graph_estimate_from(
        instance, estimate->horizon, estimate->aim, !estimate->heading.backward);
    return attempt(graph, instance, &reverse, squares, edges, context);
}

static bw_status refuse_endless(bw_context *context)
{
    return BWI_FAIL(context, BW_LIMIT,
                    "the walks on this unbounded board do not fold to a finite graph, or only to "
                    "one that is too large or reaches 2^62");
}

static bw_status search_space(bwi_graph *graph, const bwi_board_instance *instance,
                              uint64_t horizon, bwi_aim aim, bwi_effort effort, bw_context *context)
{
    const bwi_lattice_search search = bwi_space_survey(instance, horizon, aim);
    bwi_search_limits limits = {horizon, BWI_MAX_SQUARES, BWI_MAX_EDGES, aim == BWI_SEEK_NEAREST};
    if (effort != BWI_FULL_SEARCH || !bwi_graph_affordable(context, search.states, search.edges)) {
        limits.states = affordable_trial(context, bwi_effort_squares(effort));
        limits.edges = BWI_TRIAL_EDGES_PER_SQUARE * limits.states;
    }
    const bw_status status = bwi_lattice_graph(graph, &search, limits, context);
    if (status != BW_LIMIT)
        return status;
    if (!bwi_box_is_near(&search.window))
        return refuse_endless(context);
    return isinf(search.states)
               ? BWI_FAIL(context, BW_LIMIT, "the box in reach holds over 2^123 squares")
               : bwi_graph_refuse(context, search.states, search.edges);
}

bw_status bwi_board_search(bwi_graph *graph, const bwi_board_instance *instance, uint64_t horizon,
                           bwi_aim aim, bwi_effort effort, bw_context *context)
{
    *graph = (bwi_graph){0};
    if (instance->space != NULL)
        return search_space(graph, instance, horizon, aim, effort, context);
    if (instance->question->graph != NULL)
        return bwi_adjacency_search(graph, instance, horizon, aim, context);
    bwi_graph_estimate estimate = bwi_graph_estimate_of(instance, horizon, aim);
    const bool seems_endless = estimate.is_clipped && horizon == BWI_UNLIMITED;
    const bool goes_ahead = effort == BWI_FULL_SEARCH && !seems_endless &&
                            is_affordable(context, &estimate, estimate.edges);
    bw_status status = BW_LIMIT;
    if (goes_ahead && estimate.squares > BWI_PROBE_FROM_SQUARES)
        status = try_both_sides(graph, instance, &estimate, BWI_PROBE_SQUARES, context);
    if (status == BW_LIMIT && goes_ahead)
        status = attempt_in_full(graph, instance, &estimate, context);
    if (!goes_ahead)
        status = try_both_sides(graph, instance, &estimate, bwi_effort_squares(effort), context);
    if (status == BW_LIMIT && seems_endless)
        return refuse_endless(context);
    return status == BW_LIMIT ? bwi_graph_refuse(context, estimate.squares, estimate.edges)
                              : status;
}
