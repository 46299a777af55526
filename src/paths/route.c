#include "paths/route.h"

#include "base/cost.h"
#include "paths/bands.h"
#include "paths/frontier.h"
#include "paths/parts.h"

/* A count is below this prime if two steps are taken at most this many times: C(67, 33) is. */
static const mp_limb_t WORD_PRIME = UINT64_C(18446744073709551557);
enum { MOST_STEPS_IN_A_WORD = 67 };

static void consider(bwi_route *best, bwi_method method, bwi_cost cost, const bw_context *context)
{
    if (bwi_is_better(cost, best->cost, context) ||
        (best->method == BWI_NO_PATH && !isfinite(best->cost.seconds)))
        *best = (bwi_route){method, cost};
}

static bool is_settled(const bwi_route *best, const bw_context *context)
{
    return best->cost.seconds <= BWI_PATHS_QUICK_SECONDS && bwi_affordable(context, best->cost);
}

bool bwi_suits_frontier(bwi_path_task *task, const bw_context *context)
{
    mpz_t word;
    bwi_sweep sweep;
    bwi_sweep_plan(&sweep, &task->instance, (bwi_cells){.kind = BWI_WORD_CELLS}, GMP_NUMB_BITS,
                   context);
    return sweep.cost.seconds > BWI_PATHS_SEARCH_SECONDS &&
           bwi_is_better(bwi_frontier_cost(&task->instance, mpz_roinit_n(word, &WORD_PRIME, 1),
                                           GMP_NUMB_BITS),
                         sweep.cost, context);
}

bool bwi_suits_bands(bwi_path_task *task)
{
    mpz_t word;
    const bwi_formula *formula = &task->formula;
    return formula->node_bound > BWI_CLOSED_FORM_NODES &&
           bwi_bands_cost(formula, mpz_roinit_n(word, &WORD_PRIME, 1), 0).seconds <
               formula->pairs * formula->run_terms * BWI_NEAR_BINOMIAL_SECONDS;
}

static void consider_tables(bwi_route *best, bwi_path_task *task, bwi_cells cells,
                            const bw_context *context)
{
    if (!task->may_use_table || is_settled(best, context))
        return;
    const double bits = cells.kind == BWI_WORD_CELLS ? GMP_NUMB_BITS : bwi_path_task_bits(task);
    bwi_sweep_plan(&task->sweep, &task->instance, cells, bits, context);
    const bool is_long =
        fmin(best->cost.seconds, task->sweep.cost.seconds) > BWI_PATHS_SEARCH_SECONDS;
    if (cells.kind != BWI_BALL_CELLS && is_long && bwi_suits_frontier(task, context))
        consider(best, BWI_BY_FRONTIER, bwi_frontier_cost(&task->instance, cells.modulus, bits),
                 context);
    else
        consider(best, BWI_BY_SWEEP, task->sweep.cost, context);
}

static void consider_bands(bwi_route *best, bwi_path_task *task, mpz_srcptr modulus,
                           const bw_context *context)
{
    if (task->may_use_formula && best->cost.seconds > BWI_PATHS_SEARCH_SECONDS &&
        bwi_suits_bands(task))
        consider(best, BWI_BY_BANDS,
                 bwi_bands_cost(&task->formula, modulus, bwi_path_task_bits(task)), context);
}

static void consider_integers(bwi_route *best, bwi_path_task *task, mpz_srcptr modulus,
                              const bw_context *context)
{
    if (!task->may_use_formula || is_settled(best, context))
        return;
    consider(best, BWI_BY_INTEGERS,
             bwi_formula_integer_cost(&task->formula, modulus, context->threads), context);
    const double forming = bwi_formula_sum_seconds(&task->formula);
    if (best->cost.seconds <= 2 * forming || !bwi_path_task_has_closed_form(task))
        return;
    bwi_cost cost =
        modulus == NULL
            ? bwi_binomial_sum_exact_cost(&task->closed_form, context->threads)
            : bwi_binomial_sum_residue_cost(&task->closed_form, modulus, context->threads);
    cost.seconds += forming;
    consider(best, BWI_BY_PRIME_FACTORS, cost, context);
}

static bw_status consider_parts(bwi_route *best, bwi_path_task *task, const mpz_t modulus,
                                bwi_factor_effort effort, bw_context *context)
{
    BWI_TRY(bwi_path_task_set_modulus(task, modulus, effort, context));
    consider(best, BWI_BY_PARTS, bwi_parts_cost(task, context), context);
    return BW_OK;
}

/* A modulus of several words is split only if that may take less time than it can save. */
static bw_status consider_splitting(bwi_route *best, bwi_path_task *task, const mpz_t modulus,
                                    bw_context *context)
{
    fmpz_t number;
    fmpz_init(number);
    fmpz_set_mpz(number, modulus);
    bw_status status = BW_OK;
    for (bwi_factor_effort effort = BWI_FACTOR_QUICK;
         effort <= BWI_FACTOR_THOROUGH && status == BW_OK; effort++) {
        const bool is_split = task->modulus != NULL && mpz_cmp_ui(task->modulus->unsplit, 1) == 0;
        const bool is_worth_it = !bwi_affordable(context, best->cost) ||
                                 bwi_factors_cost(number, effort).seconds < best->cost.seconds;
        if (!is_split && is_worth_it)
            status = consider_parts(best, task, modulus, effort, context);
    }
    fmpz_clear(number);
    return status;
}

static bool fits_a_word(const bwi_path_task *task)
{
    return bwi_formula_steps(&task->formula) <= MOST_STEPS_IN_A_WORD &&
           task->formula.nodes != NULL && task->formula.start_count <= 1 &&
           !bwi_basis_has_third(task->formula.basis);
}

static void consider_zero(bwi_route *best, bwi_path_task *task, const bw_context *context)
{
    const bool is_costly =
        best->cost.seconds > BWI_PATHS_SEARCH_SECONDS || !bwi_affordable(context, best->cost);
    if (is_costly && bwi_path_task_is_zero(task))
        *best = (bwi_route){BWI_NO_PATH, {0, 0}};
}

bw_status bwi_route_choose(bwi_route *route, bwi_path_task *task, mpz_srcptr modulus,
                           bw_context *context)
{
    *route = (bwi_route){BWI_NO_PATH, {0, 0}};
    if (bwi_instance_is_empty(&task->instance))
        return BW_OK;
    route->cost.seconds = INFINITY;
    mpz_t prime;
    mpz_srcptr split = modulus;
    if (task->may_use_formula && modulus == NULL && fits_a_word(task))
        split = mpz_roinit_n(prime, &WORD_PRIME, 1);
    const bool splits = task->may_use_formula && split != NULL;
    const bool splits_at_once =
        splits && (mpz_size(split) == 1 || bwi_paths_kept_modulus(task->paths, split) != NULL);
    if (splits_at_once)
        BWI_TRY(consider_parts(route, task, split, BWI_FACTOR_QUICK, context));
    consider_integers(route, task, modulus, context);
    consider_tables(route, task, bwi_cells_modulo(modulus), context);
    consider_bands(route, task, modulus, context);
    consider_zero(route, task, context);
    if (splits && !splits_at_once && route->method != BWI_NO_PATH)
        return consider_splitting(route, task, split, context);
    return BW_OK;
}

bwi_route bwi_route_choose_ball(bwi_path_task *task, slong precision, const bw_context *context)
{
    if (bwi_path_task_is_zero(task))
        return (bwi_route){BWI_NO_PATH, {0, 0}};
    bwi_route best = {BWI_BY_BALLS, {INFINITY, 0}};
    if (task->may_use_formula)
        best.cost = bwi_formula_ball_cost(&task->formula, precision, context->threads);
    consider_tables(&best, task, (bwi_cells){.kind = BWI_BALL_CELLS, .precision = precision},
                    context);
    return best;
}

static bw_status follow_sweep(mpz_t count, const bwi_sweep *sweep, bw_context *context)
{
    const bwi_vector end = bwi_corner(sweep->instance->end_box);
    void *cell = bwi_cells_new(sweep->cells, 1);
    const bw_status status = bwi_sweep_count(cell, sweep, end, (bwi_vector){0, 0}, 1, context);
    bwi_cell_get_mpz(sweep->cells, count, cell);
    bwi_cells_free(sweep->cells, cell, 1);
    return status;
}

bw_status bwi_route_follow(mpz_t count, bwi_route route, bwi_path_task *task, mpz_srcptr modulus,
                           bw_context *context)
{
    if (route.method != BWI_BY_PARTS && task->modulus != NULL)
        bwi_rent_pay(&task->modulus->rent, route.cost.seconds);
    switch (route.method) {
    case BWI_BY_SWEEP:
        return follow_sweep(count, &task->sweep, context);
    case BWI_BY_FRONTIER:
        return bwi_frontier_count(count, &task->instance, modulus, context);
    case BWI_BY_BANDS:
        return bwi_bands_count(count, &task->formula, modulus, bwi_path_task_bits(task), context);
    case BWI_BY_INTEGERS:
        bwi_formula_place(&task->formula);
        return bwi_formula_integer(count, &task->formula, modulus, context);
    case BWI_BY_PARTS:
        return bwi_parts_residue(count, task, 0, context);
    case BWI_BY_PRIME_FACTORS:
        break;
    default:
        mpz_set_ui(count, 0);
        return BW_OK;
    }
    if (modulus != NULL)
        return bwi_binomial_sum_residue(count, &task->closed_form, modulus, context);
    bwi_number exact;
    bwi_number_init(&exact);
    bw_status status = bwi_binomial_sum_exact(&exact, &task->closed_form, context);
    if (status == BW_OK)
        status = bwi_number_get_mpz(count, &exact, context);
    bwi_number_clear(&exact);
    return status;
}

bw_status bwi_path_task_count(mpz_t count, bwi_path_task *task, mpz_srcptr modulus,
                              bw_context *context)
{
    bwi_route route;
    BWI_TRY(bwi_route_choose(&route, task, modulus, context));
    BWI_TRY(bwi_route_admit(route, task, modulus, context));
    return bwi_route_follow(count, route, task, modulus, context);
}
