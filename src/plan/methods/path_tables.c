/* Paths square by square, or band by band. The sweep wins on small or crowded boards, the frontier
 * where the moves are too long or too skewed for rows, the bands among huge rectangles, and the
 * staircases along long borders. */
#include "paths/staircases.h"
#include "paths/tables.h"
#include "plan/methods/rows.h"

/* All but the sweep are not priced against a method that is quicker than this. */
static const double WORTH_PRICING_SECONDS = 1e-3;

typedef struct {
    bwi_sweep sweep;             /* first, so that the plan's data is a sweep too */
    bwi_board_instance all_ends; /* of a range; it borrows from the query's */
} sweep_plan;

/* As bwi_plan_paths. A range and a table are of the query's own paths. */
static const bwi_board_instance *take_paths(bwi_plan *plan)
{
    const bool is_walk = bwi_query_is_walk(plan->query);
    if (plan->goal->kind == BWI_COUNT || plan->goal->kind == BWI_DIGITS ||
        plan->query->shared->question->space != NULL)
        return bwi_plan_paths(plan);
    if (plan->goal->kind == BWI_ALL_ENDS && is_walk)
        plan->obstacle = "it lists only paths";
    else if (plan->goal->kind == BWI_PROGRESSION &&
             (is_walk || !plan->goal->first->has_end ||
              !bwi_path_ends_share_a_board(plan->query->shared->question)))
        plan->obstacle = "the counts are not on one board";
    return plan->obstacle == NULL ? &plan->query->instance : NULL;
}

/* One sweep passes all the ends, and must be affordable as a whole. */
static bwi_cost plan_range(sweep_plan *made, const bwi_goal *goal, const bw_context *context)
{
    bwi_sweep *sweep = &made->sweep;
    made->all_ends = *sweep->instance;
    sweep->instance = &made->all_ends;
    bwi_instance_widen_ends(&made->all_ends, goal->first->end);
    if (bwi_instance_is_empty(&made->all_ends))
        return BWI_OUT_OF_REACH;
    sweep->bits = bwi_paths_bits(&made->all_ends);
    bwi_sweep_plan(sweep, context);
    bwi_cost cost = sweep->cost;
    cost.bytes += (double)goal->terms * bwi_cell_bytes(sweep->cells, sweep->bits);
    if (bwi_affordable(context, cost))
        cost.seconds *= (double)goal->judged_terms / (double)goal->terms;
    return cost;
}

static bw_status plan_sweep(bwi_plan *plan)
{
    const bwi_goal *goal = plan->goal;
    const bwi_board_instance *paths = take_paths(plan);
    if (paths == NULL)
        return BW_OK;
    bwi_sweep *sweep = bwi_plan_data(plan, sizeof(sweep_plan));
    sweep->instance = paths;
    sweep->scale = goal->scale;
    sweep->cells = bwi_goal_cells(goal);
    if (goal->kind == BWI_PROGRESSION) {
        plan->cost = plan_range(plan->data, goal, plan->context);
    } else if (goal->kind == BWI_ALL_ENDS) {
        sweep->bits = bwi_paths_bits(paths);
        plan->cost = bwi_listing_plan(sweep, plan->context);
    } else {
        sweep->bits = sweep->cells.kind == BWI_WORD_CELLS ? 0 : bwi_query_path_bits(plan->query);
        bwi_sweep_plan(sweep, plan->context);
        plan->cost = sweep->cost;
    }
    return BW_OK;
}

static bw_status run_range(const bwi_plan *plan, bwi_destination result)
{
    const bwi_sweep *sweep = plan->data;
    const bwi_vector first = plan->goal->first->end;
    const bwi_vector stride = plan->goal->stride->end;
    BWI_SCOPED(bwi_cell_array_clear)
    bwi_cell_array counts = bwi_cell_zeros(sweep->cells, plan->goal->terms);
    BWI_TRY(bwi_sweep_count(counts, sweep, first, stride, plan->context));
    BWI_TEMPORARY(mpz, count);
    for (int64_t i = 0; i < (int64_t)counts.count; i++) {
        const uint32_t note = bwi_instance_end_note(
            sweep->instance, (bwi_vector){first.x + i * stride.x, first.y + i * stride.y});
        plan->context->notes |= note;
        if (note != 0)
            mpz_set_ui(count, 0);
        else
            bwi_cell_get_mpz(sweep->cells, count,
                             bwi_cell_at(sweep->cells, counts.items, (size_t)i));
        BWI_TRY(result.take_term(result.data, count));
    }
    return BW_OK;
}

static bw_status run_sweep(const bwi_plan *plan, bwi_destination result)
{
    const bwi_sweep *sweep = plan->data;
    if (plan->goal->kind == BWI_PROGRESSION)
        return run_range(plan, result);
    if (plan->goal->kind == BWI_ALL_ENDS)
        return bwi_paths_list(result.take_cell, result.data, sweep, plan->context);
    BWI_SCOPED(bwi_cell_array_clear) bwi_cell_array count = bwi_cell_zeros(sweep->cells, 1);
    BWI_TRY(bwi_sweep_count(count, sweep, bwi_corner(sweep->instance->end_box), (bwi_vector){0, 0},
                            plan->context));
    if (plan->goal->kind == BWI_DIGITS)
        bwi_digits_read(result.digits, count.items, plan->goal->precision);
    else
        bwi_cell_get_mpz(sweep->cells, result.count->binary, count.items);
    return BW_OK;
}

const bwi_method BWI_SWEEP = {.name = "sweep",
                              .phrase = "a table, row by row",
                              .algorithm = BW_ALGORITHM_DP,
                              .goals = BWI_COUNT | BWI_DIGITS | BWI_PROGRESSION | BWI_ALL_ENDS,
                              .group = BWI_GROUP_SWEEP,
                              .plan = plan_sweep,
                              .run = run_sweep};

static bw_status plan_frontier(bwi_plan *plan)
{
    const bwi_board_instance *paths = bwi_plan_paths(plan);
    if (paths != NULL && !bwi_plan_defers(plan, WORTH_PRICING_SECONDS))
        plan->cost =
            bwi_frontier_cost(paths, plan->goal->modulus, bwi_query_path_bits(plan->query));
    /* Paths that were found to be cut off most likely die out at once, which only the frontier
     * sees. */
    if ((plan->goal->avoided & BWI_GROUP_ZERO) != 0 &&
        plan->query->shared->formula_obstacle != NULL && bwi_affordable(plan->context, plan->cost))
        plan->cost.seconds = fmin(plan->cost.seconds, WORTH_PRICING_SECONDS);
    return BW_OK;
}

static bw_status run_frontier(const bwi_plan *plan, bwi_destination result)
{
    return bwi_frontier_count(result.count->binary, plan->goal->scale,
                              bwi_offer_paths(plan->query, NULL), plan->goal->modulus,
                              plan->context);
}

const bwi_method BWI_FRONTIER = {.name = "frontier",
                                 .phrase = "a table of the squares reached",
                                 .algorithm = BW_ALGORITHM_DP,
                                 .goals = BWI_COUNT,
                                 .group = BWI_GROUP_FRONTIER,
                                 .plan = plan_frontier,
                                 .run = run_frontier};

static bw_status plan_bands(bwi_plan *plan)
{
    const bwi_formula *formula = bwi_plan_formula(plan);
    if (formula == NULL || bwi_plan_defers(plan, WORTH_PRICING_SECONDS))
        return BW_OK;
    plan->data =
        bwi_bands_plan(&plan->cost, formula, plan->goal->modulus, bwi_formula_bits(formula));
    if (plan->data != NULL)
        plan->free_data = bwi_bands_free;
    else
        plan->obstacle = "it is for unit steps from one start, among few rectangles";
    return BW_OK;
}

static bw_status run_bands(const bwi_plan *plan, bwi_destination result)
{
    return bwi_bands_count(result.count->binary, plan->data, plan->context);
}

const bwi_method BWI_BANDS = {.name = "bands",
                              .phrase = "products of power series, band by band",
                              .algorithm = BW_ALGORITHM_FORMULA,
                              .goals = BWI_COUNT,
                              .group = BWI_GROUP_BANDS,
                              .plan = plan_bands,
                              .run = run_bands};

static bw_status plan_staircases(bwi_plan *plan)
{
    const bwi_board_instance *paths = bwi_plan_paths(plan);
    if (paths == NULL || bwi_plan_defers(plan, WORTH_PRICING_SECONDS))
        return BW_OK;
    bwi_staircases *stairs = bwi_plan_data(plan, sizeof *stairs);
    plan->obstacle =
        plan->goal->modulus == NULL ? "it gives only residues" : bwi_staircases_init(stairs, paths);
    if (plan->obstacle == NULL && !bwi_plan_defers(plan, bwi_staircases_least_seconds(stairs)))
        plan->cost = bwi_staircases_cost(stairs, plan->goal->modulus);
    return BW_OK;
}

static bw_status run_staircases(const bwi_plan *plan, bwi_destination result)
{
    return bwi_staircases_count(result.count->binary, plan->data, plan->goal->modulus,
                                plan->context);
}

const bwi_method BWI_STAIRCASES = {.name = "staircases",
                                   .phrase = "products of polynomials, halved along the borders",
                                   .algorithm = BW_ALGORITHM_FORMULA,
                                   .goals = BWI_COUNT,
                                   .group = BWI_GROUP_STAIRCASES,
                                   .plan = plan_staircases,
                                   .run = run_staircases};
