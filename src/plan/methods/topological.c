/* The paths on a graph, or its shortest walks, in one pass over its edges. */
#include "plan/methods/rows.h"

static const bwi_acyclic *walks_of(const bwi_prepared_query *query)
{
    return query->shared->question->is_any_length ? &query->shared->paths : query->query->shortest;
}

static bw_status plan_pass(bwi_plan *plan)
{
    bwi_prepared_query *query = plan->query;
    const bool is_table = plan->goal->kind == BWI_ALL_ENDS;
    if (walks_of(query) == NULL) {
        plan->obstacle = "it is for the paths or the shortest walks on a graph";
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

static bw_status run_pass(const bwi_plan *plan, bwi_destination result)
{
    const bwi_goal *goal = plan->goal;
    const bwi_board_instance *instance = &plan->query->instance;
    BWI_TEMPORARY(fmpq, chance);
    bwi_instance_start_chance(chance, instance);
    if (goal->modulus != NULL && !bwi_are_invertible(chance, 1, goal->modulus))
        return bwi_fail_to_invert(plan->context);
    BWI_SCOPED(bwi_acyclic_counts_clear) bwi_acyclic_counts counts;
    BWI_TRY(bwi_acyclic_count(&counts, walks_of(plan->query), bwi_goal_cells(goal), chance,
                              goal->kind == BWI_ALL_ENDS ? NULL : bwi_adjacency_is_end, instance,
                              plan->context));
    const size_t vertices = counts.length - 1;
    if (goal->kind == BWI_DIGITS)
        bwi_digits_read(result.digits, (arb_ptr)counts.counts.items + vertices, goal->precision);
    else if (goal->kind == BWI_COUNT)
        read_count(result.count->binary, &counts, vertices, goal);
    BWI_TEMPORARY(mpz, count);
    for (int64_t v = 0; goal->kind == BWI_ALL_ENDS && v < (int64_t)vertices; v++) {
        const bool is_blocked = bwi_instance_blocks(instance, (bwi_vector){v, 0});
        read_count(count, &counts, is_blocked ? vertices : (size_t)v, goal); /* the sum is 0 */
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
