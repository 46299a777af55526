/* The paths on a graph or a lattice, or shortest walks, in one pass over the edges. */
#include "plan/methods/rows.h"

static const bwi_acyclic *walks_of(const bwi_prepared_query *query)
{
    return query->shared->question->is_any_length ? &query->shared->paths : query->query->shortest;
}

/* The graph is searched only when the plan is run. Its counts are about half as long as the last.
 */
static void plan_space(bwi_plan *plan)
{
    const bwi_board_instance *paths = &plan->query->instance;
    if (bwi_instance_is_empty(paths)) {
        plan->cost = (bwi_cost){0, 0};
        return;
    }
    const bwi_graph_estimate graph = bwi_graph_estimate_of(paths, paths->longest, BWI_SEEK_WALKS);
    const bwi_cells cells = bwi_goal_cells(plan->goal);
    const double bits = bwi_query_bits(plan->query) / 2;
    const bwi_weights *weights = paths->question->weights;
    const bool has_fractions =
        bwi_question_is_random(paths->question) || (weights != NULL && weights->has_fraction);
    const double held = plan->goal->kind == BWI_ALL_ENDS ? bits : bits / cbrt(graph.squares + 1);
    plan->cost.seconds = bwi_graph_cost(graph.squares, graph.edges).seconds +
                         graph.edges * bwi_acyclic_edge_seconds(cells, has_fractions, bits);
    plan->cost.bytes = bwi_graph_bytes(graph.squares, graph.edges, weights != NULL) +
                       graph.squares * bwi_cell_bytes(cells, held);
}

static bw_status plan_pass(bwi_plan *plan)
{
    bwi_prepared_query *query = plan->query;
    const bool is_table = plan->goal->kind == BWI_ALL_ENDS;
    if (query->shared->question->space != NULL && !bwi_query_is_walk(query)) {
        plan_space(plan);
        return BW_OK;
    }
    if (walks_of(query) == NULL) {
        plan->obstacle = "it is for the paths on a graph, or for shortest walks";
        return BW_OK;
    }
    BWI_TRY(bwi_query_instance(query));
    double bits = 0;
    if (query->instance.closed && !is_table)
        plan->obstacle = "each start has its own end";
    else
        plan->cost = bwi_acyclic_cost(&bits, walks_of(query), bwi_goal_cells(plan->goal), is_table);
    query->made.path_bits = fmax(query->made.path_bits, bits);
    return BW_OK;
}

static void read_count(mpz_t value, const bwi_acyclic_counts *counts, size_t index,
                       const bwi_goal *goal)
{
    if (counts->fractions == NULL) {
        bwi_cell_get_mpz(counts->cells, value,
                         bwi_cell_at(counts->cells, counts->counts.items, index));
        return;
    }
    fmpz_get_mpz(value, &counts->fractions[index].num);
    bwi_scale_clear(goal->scale);
    bwi_scale_divide(goal->scale, &counts->fractions[index].den, NULL, NULL);
}

/* Gives the sum over the ends; or for a table, only leaves the counts. */
static bw_status count_walks(bwi_acyclic_counts *counts, const bwi_plan *plan,
                             bwi_destination result, const bwi_acyclic *walks, bwi_is_end_fn is_end,
                             const void *data)
{
    const bwi_goal *goal = plan->goal;
    BWI_TEMPORARY(fmpq, chance);
    bwi_instance_start_chance(chance, &plan->query->instance);
    if (goal->modulus != NULL && !(bwi_are_invertible(chance, 1, goal->modulus) &&
                                   bwi_system_is_invertible(walks->rows, goal->modulus)))
        return bwi_fail_to_invert(plan->context);
    BWI_TRY(bwi_acyclic_count(counts, walks, bwi_goal_cells(goal), chance,
                              goal->kind == BWI_ALL_ENDS ? NULL : is_end, data, plan->context));
    const size_t sum = counts->length - 1;
    if (goal->kind == BWI_DIGITS)
        bwi_digits_read(result.digits, (arb_ptr)counts->counts.items + sum, goal->precision);
    else if (goal->kind == BWI_COUNT)
        read_count(result.count->binary, counts, sum, goal);
    return BW_OK;
}

/* A search's system runs against the edges, so its `start` marks the ends. */
static bool is_marked(const void *system, uint32_t vertex)
{
    return ((const bwi_system *)system)->start[vertex] != 0;
}

static bw_status run_space(const bwi_plan *plan, bwi_destination result)
{
    const bwi_board_instance *paths = &plan->query->instance;
    BWI_SCOPED(bwi_graph_clear) bwi_graph graph = {0};
    if (bwi_instance_is_empty(paths))
        graph.system = bwi_system_new(0, 0);
    else
        BWI_TRY(bwi_board_search(&graph, paths, paths->longest, BWI_SEEK_WALKS, BWI_FULL_SEARCH,
                                 plan->context));
    bwi_graph_trim(&graph);
    const bwi_system *rows = &graph.system;
    BWI_SCOPED(bwi_acyclic_clear)
    bwi_acyclic walks = {rows, bwi_new(rows->states, sizeof(uint32_t)), .count = 0};
    for (uint32_t v = 0; v < rows->states; v++)
        if (rows->end[v] != 0)
            walks.starts[walks.start_count++] = v;
    (void)bwi_acyclic_sort(&walks);
    BWI_SCOPED(bwi_acyclic_counts_clear) bwi_acyclic_counts counts = {0};
    BWI_TRY(count_walks(&counts, plan, result, &walks, is_marked, rows));
    if (plan->goal->kind != BWI_ALL_ENDS || rows->states == 0)
        return BW_OK;
    const bwi_lattice_search search = bwi_space_survey(paths, paths->longest, BWI_SEEK_WALKS);
    BWI_TEMPORARY(mpz, count);
    for (uint32_t v = 0; v < rows->states; v++) {
        if (!is_marked(rows, v))
            continue;
        read_count(count, &counts, v, plan->goal);
        BWI_TRY(result.take_cell(result.data, bwi_lattice_square(&search, graph.vertices[v]), false,
                                 count));
    }
    return BW_OK;
}

static bw_status run_pass(const bwi_plan *plan, bwi_destination result)
{
    const bwi_board_instance *instance = &plan->query->instance;
    const bwi_acyclic *walks = walks_of(plan->query);
    if (walks == NULL)
        return run_space(plan, result);
    BWI_SCOPED(bwi_acyclic_counts_clear) bwi_acyclic_counts counts = {0};
    if (instance->question->graph == NULL)
        return count_walks(&counts, plan, result, walks, is_marked, walks->rows);
    BWI_TRY(count_walks(&counts, plan, result, walks, bwi_adjacency_is_end, instance));
    const size_t vertices = counts.length - 1;
    BWI_TEMPORARY(mpz, count);
    for (int64_t v = 0; plan->goal->kind == BWI_ALL_ENDS && v < (int64_t)vertices; v++) {
        const bool is_blocked = bwi_instance_blocks(instance, (bwi_vector){v, 0});
        /* The last count, the sum over the ends, is 0. */
        read_count(count, &counts, is_blocked ? vertices : (size_t)v, plan->goal);
        BWI_TRY(result.take_cell(result.data, (bw_point){{v}}, is_blocked, count));
    }
    return BW_OK;
}

const bwi_method BWI_TOPOLOGICAL = {.name = "topological",
                                    .phrase = "one pass over the edges, in topological order",
                                    .algorithm = BW_ALGORITHM_DP,
                                    .goals = BWI_COUNT | BWI_DIGITS | BWI_ALL_ENDS,
                                    .group = BWI_GROUP_TOPOLOGICAL,
                                    .plan = plan_pass,
                                    .run = run_pass};
