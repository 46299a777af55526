/* There are four unrelated methods: the sweep, the frontier, the bands and inclusion-exclusion. The
 * witness is the cheapest that cannot have given the answer. */
#include "base/cost.h"
#include "paths/bands.h"
#include "paths/forms.h"
#include "paths/frontier.h"

static void consider(bwi_route *best, bwi_route other, const bw_context *context)
{
    if (bwi_is_better(other.cost, best->cost, context))
        *best = other;
}

static bw_status choose(bwi_route *best, bwi_path_task *task, const mpz_t modulus,
                        bw_algorithm used, bw_context *context)
{
    const bool used_table = used == BW_ALGORITHM_DP;
    const bool suits_frontier = bwi_suits_frontier(task, context);
    const double bits = bwi_path_task_bits(task);
    *best = (bwi_route){BWI_NO_PATH, {INFINITY, 0}};
    if (task->may_use_formula && used_table) {
        task->may_use_table = false;
        task->is_cut_off = BWI_NOT_FOUND;
        BWI_TRY(bwi_route_choose(best, task, modulus, context));
    } else if (task->may_use_formula && !bwi_suits_bands(task)) {
        *best = (bwi_route){BWI_BY_BANDS, bwi_bands_cost(&task->formula, modulus, bits)};
    }
    if (!used_table || suits_frontier) {
        bwi_sweep_plan(&task->sweep, &task->instance, bwi_cells_modulo(modulus), bits, context);
        consider(best, (bwi_route){BWI_BY_SWEEP, task->sweep.cost}, context);
    }
    if (!used_table || !suits_frontier)
        consider(best,
                 (bwi_route){BWI_BY_FRONTIER, bwi_frontier_cost(&task->instance, modulus, bits)},
                 context);
    return BW_OK;
}

bw_status bwi_paths_witness(mpz_t residue, bwi_path_task *task, const mpz_t modulus,
                            bw_algorithm used, bw_context *context)
{
    mpz_set_ui(residue, 0);
    if (bwi_instance_is_empty(&task->instance))
        return BW_OK;
    bwi_route route;
    BWI_TRY(choose(&route, task, modulus, used, context));
    BWI_TRY(bwi_admit(context, route.cost, "a second, independent route for --cross-check"));
    return bwi_route_follow(residue, route, task, modulus, context);
}
