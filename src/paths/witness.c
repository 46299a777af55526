/* The formula and the tables confirm each other, and the frontier confirms the sweep. */
#include "paths/costs.h"
#include "paths/forms.h"
#include "paths/frontier.h"

static bw_status refuse(bwi_cost cost, bw_context *context)
{
    return bwi_admit(context, cost, "a second, independent route for --cross-check",
                     "leave out --cross-check, or choose a smaller board");
}

/* The better of the two tables, unless it is `barred`. */
static bwi_route choose_table(bwi_task *task, const mpz_t modulus, bwi_method barred,
                              const bw_context *context)
{
    const double bits = bwi_task_bits(task);
    bwi_sweep_plan(&task->sweep, &task->problem, bwi_cells_modulo(modulus), bits, context);
    const bwi_route sweep = {BWI_BY_SWEEP, task->sweep.cost};
    const bwi_route frontier = {BWI_BY_FRONTIER, bwi_frontier_cost(&task->problem, modulus, bits)};
    if (barred == BWI_BY_SWEEP || barred == BWI_BY_FRONTIER)
        return barred == BWI_BY_SWEEP ? frontier : sweep;
    return bwi_is_better(frontier.cost, sweep.cost, context) ? frontier : sweep;
}

bw_status bwi_paths_witness(mpz_t residue, bwi_task *task, const mpz_t modulus, bw_algorithm used,
                            bw_context *context)
{
    mpz_set_ui(residue, 0);
    if (task->problem.is_zero)
        return BW_OK;
    bwi_route route = choose_table(task, modulus, BWI_NO_PATH, context);
    if (used == BW_ALGORITHM_DP) {
        route = choose_table(task, modulus, route.method, context);
        bwi_route formula = {BWI_NO_PATH, {INFINITY, 0}};
        task->may_use_table = false;
        task->is_cut_off = BWI_NOT_FOUND;
        if (task->may_use_formula)
            BWI_TRY(bwi_route_choose(&formula, task, modulus, context));
        if (bwi_is_better(formula.cost, route.cost, context))
            route = formula;
    }
    BWI_TRY(refuse(route.cost, context));
    return bwi_route_follow(residue, route, task, modulus, context);
}
