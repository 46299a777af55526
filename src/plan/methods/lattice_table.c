/* The table that stores no graph. It wins on large boards with few blocked squares, where no
 * formula or recurrence is proved. */
#include "lattice/bounds.h"
#include "lattice/table/table.h"
#include "plan/methods/rows.h"

/* The default board grows with the end, which changes no earlier count if no move goes back, and no
 * start's chance depends on it. */
static bool ends_share_a_board(const bwi_plan *plan, const bwi_lattice *lattice)
{
    bool is_shared = lattice->starts.count == 1 && bwi_box_is_square(lattice->starts.at);
    for (size_t i = 0; i < lattice->move_count; i++)
        is_shared &= !bwi_point_has_negative(&lattice->moves[i].by);
    return plan->goal->first->has_end &&
           (is_shared || plan->query->shared->question->board_kind != BWI_BOARD_UNSET);
}

static bwi_table_request request_of(const bwi_plan *plan, const bwi_lattice *lattice)
{
    const bwi_goal *goal = plan->goal;
    const bool is_range = goal->kind == BWI_PROGRESSION;
    bwi_table_request request = {.lattice = lattice,
                                 .modulus = goal->modulus,
                                 .terms = is_range ? goal->terms : 1,
                                 .threads = plan->context->threads};
    if (!lattice->is_paths) {
        request.length = bwi_index_word(&(is_range ? goal->first : plan->query->query)->length);
        request.length_stride = is_range ? bwi_index_word(&goal->stride->length) : 0;
        return request;
    }
    /* With none, no move raises it, and there is no table. */
    if (!bwi_lattice_height(&request.height, lattice))
        request.height = (bw_point){{0}};
    if (is_range) {
        request.end = bwi_query_end(goal->first);
        request.end_stride = bwi_query_end(goal->stride);
    }
    return request;
}

static bw_status plan_table(bwi_plan *plan)
{
    const bw_question *question = plan->query->shared->question;
    if (!bwi_query_is_walk(plan->query) && question->space == NULL) {
        plan->obstacle = "it is for walks, and for paths in three or more dimensions";
        return BW_OK;
    }
    if (question->space == NULL && bwi_plan_cedes_small_board(plan))
        return BW_OK;
    const bwi_lattice *lattice = bwi_plan_lattice(plan);
    if (lattice == NULL || bwi_plan_defers(plan, bwi_lattice_table_plan_seconds(lattice)))
        return BW_OK;
    if (plan->goal->kind == BWI_PROGRESSION && lattice->is_paths &&
        !ends_share_a_board(plan, lattice)) {
        plan->obstacle = "the counts are not on one board";
        return BW_OK;
    }
    const bwi_table_request request = request_of(plan, lattice);
    plan->data = bwi_lattice_table_new(&plan->obstacle, &request);
    if (plan->data != NULL) {
        plan->free_data = bwi_lattice_table_free;
        plan->cost = bwi_lattice_table_cost(plan->data);
        if (plan->query->made.narrow_bits == 0)
            plan->query->made.narrow_bits = bwi_lattice_table_narrow_bits(plan->data);
    }
    return BW_OK;
}

static bw_status take_count(void *count, const mpz_t value)
{
    mpz_set(count, value);
    return BW_OK;
}

static bw_status run_table(const bwi_plan *plan, bwi_destination result)
{
    if (bwi_query_is_walk(plan->query))
        bwi_rent_pay(&plan->query->shared->graph_rent, plan->cost.seconds);
    if (plan->goal->kind == BWI_COUNT)
        return bwi_lattice_table_run(take_count, result.count->binary, plan->goal->scale,
                                     plan->data, plan->context);
    const bwi_lattice *lattice = bwi_offer_lattice(plan->query, NULL);
    const bw_point first = bwi_query_end(plan->goal->first);
    const bw_point stride = bwi_query_end(plan->goal->stride);
    for (int64_t i = 0; lattice->is_paths && i < (int64_t)plan->goal->terms; i++) {
        const bw_point end = bwi_point_add(first, i, stride);
        if (!bwi_lattice_is_free(lattice, &end))
            plan->context->notes |= bwi_box_contains(&lattice->board, &end) ? BW_NOTE_END_BLOCKED
                                                                            : BW_NOTE_END_OFF_BOARD;
    }
    return bwi_lattice_table_run(result.take_term, result.data, plan->goal->scale, plan->data,
                                 plan->context);
}

const bwi_method BWI_LATTICE_TABLE = {.name = "lattice-table",
                                      .phrase = "a table of the squares in reach, with no graph",
                                      .algorithm = BW_ALGORITHM_DP,
                                      .goals = BWI_COUNT | BWI_PROGRESSION,
                                      .group = BWI_GROUP_LATTICE_TABLE,
                                      .plan = plan_table,
                                      .run = run_table};
