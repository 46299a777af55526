/* Paths square by square, or band by band. The sweep wins on small or crowded boards, the frontier
 * where the moves are too long or too skewed for rows, and the bands among huge rectangles. */
#include "paths/bands.h"
#include "paths/frontier.h"
#include "paths/size.h"
#include "paths/sweep.h"
#include "plan/methods/rows.h"

/* The frontier and the bands are not priced against a method that is quicker than this. */
static const double WORTH_PRICING_SECONDS = 1e-3;

typedef struct {
    bwi_sweep sweep;
    bwi_board_instance all_ends; /* of a range, or of a table */
} sweep_plan;

static void free_wide_plan(void *data)
{
    bwi_instance_clear(&((sweep_plan *)data)->all_ends);
    bwi_free(data);
}

/* The default board grows with the end, which changes no earlier count if no move goes back. */
static bool ends_share_a_board(const bwi_plan *plan)
{
    const bw_question *question = plan->query->shared->question;
    const bwi_cone *cone = &question->cone;
    return question->end_rule != BW_END_OFF && plan->goal->first->has_end &&
           (question->board_kind != BWI_BOARD_UNSET ||
            (cone->span.x_min == 0 && cone->span.y_min == 0 && !cone->wraps_x && !cone->wraps_y));
}

static bwi_vector corner_of(const bw_query *query)
{
    return (bwi_vector){query->end_x, query->end_y};
}

/* One sweep passes all the ends, and must be affordable as a whole. */
static bw_status plan_range(bwi_plan *plan)
{
    const bwi_goal *goal = plan->goal;
    bw_context *context = plan->query->context;
    if (bwi_query_is_walk(plan->query) || !ends_share_a_board(plan)) {
        plan->obstacle = "the counts are not on one board";
        return BW_OK;
    }
    sweep_plan *made = bwi_plan_data(plan, sizeof *made);
    plan->free_data = free_wide_plan;
    BWI_TRY(bwi_instance_init(&made->all_ends, plan->query->shared->question, plan->query->query,
                              context));
    bwi_instance_widen_ends(&made->all_ends, corner_of(goal->first));
    if (bwi_instance_is_empty(&made->all_ends))
        return BW_OK;
    const bwi_cells cells = bwi_cells_modulo(goal->modulus);
    const double bits = bwi_paths_bits(&made->all_ends);
    bwi_sweep_plan(&made->sweep, &made->all_ends, cells, bits, context);
    plan->cost = bwi_cost_sum(made->sweep.cost,
                              (bwi_cost){0, (double)goal->terms * bwi_cell_bytes(cells, bits)});
    if (bwi_affordable(context, plan->cost))
        plan->cost.seconds *= (double)goal->judged_terms / (double)goal->terms;
    return BW_OK;
}

static bw_status plan_listing(bwi_plan *plan)
{
    if (bwi_query_is_walk(plan->query)) {
        plan->obstacle = "it lists only paths";
        return BW_OK;
    }
    sweep_plan *made = bwi_plan_data(plan, sizeof *made);
    plan->cost = bwi_listing_plan(&made->sweep, &plan->query->instance, plan->goal->modulus,
                                  plan->query->context);
    return BW_OK;
}

static bw_status plan_sweep(bwi_plan *plan)
{
    const bwi_goal *goal = plan->goal;
    if (goal->kind == BWI_PROGRESSION || goal->kind == BWI_ALL_ENDS)
        return goal->kind == BWI_PROGRESSION ? plan_range(plan) : plan_listing(plan);
    const bwi_board_instance *paths = bwi_plan_paths(plan);
    if (paths == NULL)
        return BW_OK;
    const bwi_cells cells = goal->kind == BWI_DIGITS
                                ? (bwi_cells){.kind = BWI_BALL_CELLS, .precision = goal->precision}
                                : bwi_cells_modulo(goal->modulus);
    const double bits =
        cells.kind == BWI_WORD_CELLS ? GMP_NUMB_BITS : bwi_query_path_bits(plan->query);
    sweep_plan *made = bwi_plan_data(plan, sizeof *made);
    bwi_sweep_plan(&made->sweep, paths, cells, bits, plan->query->context);
    plan->cost = made->sweep.cost;
    return BW_OK;
}

static bw_status pass_on_range(const bwi_plan *plan, void *counts, bwi_destination result)
{
    const sweep_plan *made = plan->data;
    const bwi_cells cells = made->sweep.cells;
    const bwi_vector first = corner_of(plan->goal->first);
    const bwi_vector stride = corner_of(plan->goal->stride);
    mpz_t count;
    mpz_init(count);
    bw_status status = BW_OK;
    for (int64_t i = 0; i < (int64_t)plan->goal->terms && status == BW_OK; i++) {
        const uint32_t note = bwi_instance_end_note(
            &made->all_ends, (bwi_vector){first.x + i * stride.x, first.y + i * stride.y});
        plan->query->context->notes |= note;
        if (note != 0)
            mpz_set_ui(count, 0);
        else
            bwi_cell_get_mpz(cells, count, bwi_cell_at(cells, counts, (size_t)i));
        status = result.take_term(result.data, count);
    }
    mpz_clear(count);
    return status;
}

static bw_status run_sweep(const bwi_plan *plan, bwi_destination result)
{
    const bwi_goal *goal = plan->goal;
    const bwi_sweep *sweep = &((const sweep_plan *)plan->data)->sweep;
    bw_context *context = plan->query->context;
    if (goal->kind == BWI_ALL_ENDS)
        return bwi_paths_list(result.take_cell, result.data, sweep, context);
    const bool is_range = goal->kind == BWI_PROGRESSION;
    const bw_rectangle end = sweep->instance->end_box;
    const size_t terms = is_range ? goal->terms : 1;
    void *counts = bwi_cells_new(sweep->cells, terms);
    bw_status status = bwi_sweep_count(
        counts, sweep, is_range ? corner_of(goal->first) : (bwi_vector){end.x_min, end.y_min},
        is_range ? corner_of(goal->stride) : (bwi_vector){0, 0}, terms, context);
    if (status == BW_OK && is_range)
        status = pass_on_range(plan, counts, result);
    else if (status == BW_OK && goal->kind == BWI_DIGITS)
        bwi_digits_read(result.digits, counts, goal->precision);
    else if (status == BW_OK)
        bwi_cell_get_mpz(sweep->cells, result.count->binary, counts);
    bwi_cells_free(sweep->cells, counts, terms);
    return status;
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
        plan->query->shared->formula_obstacle != NULL &&
        bwi_affordable(plan->query->context, plan->cost))
        plan->cost.seconds = fmin(plan->cost.seconds, WORTH_PRICING_SECONDS);
    return BW_OK;
}

static bw_status run_frontier(const bwi_plan *plan, bwi_destination result)
{
    return bwi_frontier_count(result.count->binary, bwi_offer_paths(plan->query, NULL),
                              plan->goal->modulus, plan->query->context);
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
    plan->cost = bwi_bands_cost(formula, plan->goal->modulus, bwi_query_path_bits(plan->query));
    if (!isfinite(plan->cost.seconds))
        plan->obstacle = "it is for unit steps from one start, among few rectangles";
    return BW_OK;
}

static bw_status run_bands(const bwi_plan *plan, bwi_destination result)
{
    return bwi_bands_count(result.count->binary, &plan->query->formula, plan->goal->modulus,
                           bwi_query_path_bits(plan->query), plan->query->context);
}

const bwi_method BWI_BANDS = {.name = "bands",
                              .phrase = "products of power series, band by band",
                              .algorithm = BW_ALGORITHM_FORMULA,
                              .goals = BWI_COUNT,
                              .group = BWI_GROUP_BANDS,
                              .plan = plan_bands,
                              .run = run_bands};
