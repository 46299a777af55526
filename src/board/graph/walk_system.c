#include "board/graph/graph.h"

/* The search of a board is admitted before its weights are known. */
static bw_status admit_graph(bwi_cost *cost, const bwi_system *found, bw_context *context)
{
    const bool has_weights = found->weights != NULL;
    const double edges = (double)bwi_system_edges(found);
    *cost = (bwi_cost){bwi_graph_cost(found->states, edges).seconds,
                       bwi_graph_bytes(found->states, edges, has_weights)};
    return has_weights
               ? bwi_admit(context, (bwi_cost){0, cost->bytes}, "the graph with its weights")
               : BW_OK;
}

/* Whether the walks are long and have so few moves to spare that each state is stepped in less time
 * than merging it would take. No merged system has fewer states than the way is long. */
static bool is_narrow(const bwi_graph *graph)
{
    enum { LONG_WAY = 1024, FEW_SPARE_MOVES = 64 };
    uint32_t nearest = 0;
    while (nearest < graph->system.states && graph->system.start[nearest] == 0)
        nearest++;
    return nearest < graph->system.states && graph->depths[nearest] >= LONG_WAY &&
           graph->horizon - graph->depths[nearest] <= FEW_SPARE_MOVES;
}

static bw_status find_system(bwi_walk_system *walks, const bwi_board_instance *instance,
                             bwi_walk_system_options *options, bw_context *context)
{
    if (bwi_instance_is_empty(instance)) {
        walks->system = bwi_system_new(0, 0);
        return BW_OK;
    }
    const bwi_aim aim = options->is_plain ? BWI_SEEK_PLAINLY : BWI_SEEK_WALKS;
    BWI_SCOPED(bwi_graph_clear) bwi_graph graph = {0};
    const bool has_loops = instance->closed && instance->space == NULL;
    BWI_TRY((has_loops ? bwi_graph_loops : bwi_board_search)(&graph, instance, options->horizon,
                                                             aim, options->effort, context));
    BWI_TRY(admit_graph(&walks->build_cost, &graph.system, context));
    if (!has_loops && is_narrow(&graph))
        options->merges = false;
    if (!has_loops)
        bwi_graph_trim(&graph);
    /* As in bwi_graph_loops, whole copies of one board need no higher order than it has. */
    if (instance->closed && !has_loops && !graph.is_cut && !instance->first_arrival)
        graph.system.order_bound =
            (uint32_t)fmin(graph.system.order_bound, bwi_box_volume(&instance->space->board));
    /* An unmerged system is no good for longer walks either. */
    if (graph.is_cut || !options->merges)
        walks->horizon = options->horizon;
    walks->system = graph.system;
    graph.system = (bwi_system){0};
    return BW_OK;
}

/* The minimal polynomial of a quotient divides that of the whole. */
static bw_status shrink(bwi_walk_system *walks, bool merges, bw_context *context)
{
    bwi_system *system = &walks->system;
    const uint32_t order_bound = system->order_bound;
    BWI_TRY(bwi_system_shrink(system, merges, context));
    if (order_bound < system->order_bound)
        system->order_bound = order_bound;
    /* After its longest path, one more step empties the system, and another its tail. */
    const uint32_t longest = bwi_system_longest_path(system);
    if (longest != BWI_NO_STATE)
        walks->settled = (uint64_t)longest + 2;
    return BW_OK;
}

static void weigh_starts(bwi_system *system, const bwi_board_instance *instance)
{
    BWI_TEMPORARY(fmpq, chance);
    bwi_instance_start_chance(chance, instance);
    bwi_system_weigh_start(system, chance);
}

bw_status bwi_walk_system_build(bwi_walk_system *walks, const bwi_board_instance *instance,
                                bwi_walk_system_options options, bw_context *context)
{
    *walks = (bwi_walk_system){.horizon = BWI_UNLIMITED,
                               .settled = BWI_UNLIMITED,
                               .is_summed = bwi_question_has(instance->question, BW_AT_MOST) ||
                                            instance->question->family == BW_PATHS};
    bwi_system *system = &walks->system;
    if (instance->question->given != NULL) {
        *system = bwi_given_system(instance->question->given);
        return BW_OK;
    }
    if (options.horizon != BWI_UNLIMITED)
        BWI_TRY(bwi_check_reach(instance->question, options.horizon, context));
    BWI_TRY(find_system(walks, instance, &options, context));
    if (system->states > 0 && !options.is_plain)
        BWI_TRY(shrink(walks, options.merges, context));
    if (system->states > 0 && (bwi_search_stops_short(instance) || walks->is_summed))
        bwi_system_add_tail(system, bwi_search_stops_short(instance), walks->is_summed);
    weigh_starts(system, instance);
    return BW_OK;
}

void bwi_walk_system_clear(bwi_walk_system *walks)
{
    bwi_system_clear(&walks->system);
}

bool bwi_walk_system_is_zero(const bwi_walk_system *walks, const bwi_term_index *k)
{
    if (!walks->is_summed && walks->settled != BWI_UNLIMITED && bwi_index_word(k) >= walks->settled)
        return true;
    return !bwi_class_has_ends(&walks->system,
                               (uint32_t)bwi_index_residue_word(k, walks->system.period));
}

/* ---- All ends ---- */

/* A blocked start is a state, but no end; nor is a tail. */
static void keep_free_squares(bwi_all_ends_system *all, const bwi_graph *graph)
{
    all->squares = bwi_new(graph->system.states, sizeof(bwi_vector));
    for (uint32_t i = 0; i < graph->system.states; i++)
        if (graph->system.start[i] != 0) {
            all->squares[all->count] =
                (bwi_vector){graph->vertices[i].first, graph->vertices[i].second};
            all->states[all->count++] = all->states[i];
        }
}

/* A tail that sums the graph's ends becomes, in the transpose, a state that stays 1 and feeds the
 * starts. Then v(k) = A v(k - 1) + start, which the sums over lengths obey. */
bw_status bwi_all_ends_build(bwi_all_ends_system *all, const bwi_board_instance *instance,
                             bwi_walk_system_options options, bw_context *context)
{
    *all = (bwi_all_ends_system){.system = bwi_system_new(0, 0)};
    if (instance->starts.count == 0)
        return BW_OK;
    BWI_SCOPED(bwi_graph_clear) bwi_graph graph = {0};
    BWI_TRY(bwi_board_search(&graph, instance, options.horizon, BWI_SEEK_ANYWHERE, options.effort,
                             context));
    BWI_TRY(admit_graph(&(bwi_cost){0}, &graph.system, context));
    bwi_graph_trim(&graph);
    if (graph.system.states == 0)
        return BW_OK;
    const uint32_t longest = bwi_system_longest_path(&graph.system);
    all->settled = longest == BWI_NO_STATE ? BWI_UNLIMITED : (uint64_t)longest + 1;
    if (bwi_question_has(instance->question, BW_AT_MOST))
        bwi_system_add_tail(&graph.system, false, true);
    all->states = bwi_new(graph.system.states, sizeof(uint32_t));
    BWI_TRY(bwi_system_shrink_forward(&all->system, all->states, &graph.system, options.merges,
                                      context));
    keep_free_squares(all, &graph);
    weigh_starts(&all->system, instance);
    return BW_OK;
}

void bwi_all_ends_clear(bwi_all_ends_system *all)
{
    bwi_system_clear(&all->system);
    bwi_free(all->squares);
    bwi_free(all->states);
}

void bwi_all_ends_add_count(fmpz_t sum, const bwi_all_ends_system *all, const fmpz *vector,
                            bwi_vector square)
{
    const bwi_vector *squares = all->squares;
    uint32_t low = 0;
    for (uint32_t high = all->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (squares[middle].y < square.y ||
            (squares[middle].y == square.y && squares[middle].x < square.x))
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < all->count && squares[low].x == square.x && squares[low].y == square.y; low++)
        fmpz_add(sum, sum, vector + all->states[low]);
}
