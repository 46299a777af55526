/* The moves of a question in three to six dimensions: as they are added, and prepared. */
#include "board/question.h"
#include "board/space.h"
#include "lattice/graph.h"

void bwi_space_add_moves(bw_question *question, bw_box box, bool slides, uint32_t weight)
{
    bwi_lattice *space = question->space;
    question->has_too_many_moves |=
        (double)space->move_count + bwi_box_volume(&box) > BWI_MAX_SPACE_MOVES;
    if (question->has_too_many_moves || bwi_box_is_empty(&box))
        return;
    bw_point by = box.low;
    do
        BWI_APPEND(space->moves, space->move_count, question->space_move_capacity) =
            (bwi_lattice_move){by, slides, weight};
    while (bwi_box_next(&by, &box));
}

/* ---- Preparing them ---- */

static bw_status check_move(const bw_question *question, const bwi_lattice_move *move,
                            const bw_box *room, bw_context *context)
{
    const bwi_lattice *space = question->space;
    uint64_t size = 0, unwrapped = 0;
    for (size_t axis = 0; axis < space->dimension; axis++) {
        size = FLINT_MAX(size, bwi_magnitude(move->by.at[axis]));
        if ((space->wraps >> axis & 1) == 0)
            unwrapped = FLINT_MAX(unwrapped, bwi_magnitude(move->by.at[axis]));
    }
    if (size > BWI_MAX_COORDINATE)
        return BWI_FAIL(context, BW_LIMIT, "a move is longer than the limit of 2^62");
    if (!move->slides)
        return BW_OK;
    if (size == 0)
        return BWI_FAIL(context, BW_INVALID, "a slide must move: standing still is a step");
    if (question->board_kind == BWI_BOARD_UNBOUNDED && unwrapped > 0) {
        const int64_t length = bwi_slide_length(space, room, &move->by);
        if (length == INT64_MAX)
            return BWI_FAIL(
                context, BW_INVALID,
                "slides need a finite board (--board), or one that is finite along them");
        if ((bwi_u128)(length + 1) * unwrapped > BWI_MAX_COORDINATE)
            return BWI_FAIL(context, BW_LIMIT, "a slide is longer than the limit of 2^62");
    }
    if (question->end_rule == BW_END_OFF)
        return BWI_FAIL(context, BW_INVALID,
                        "--to off has no finite answer with slides, which leave in endless ways");
    if (bwi_question_has(question, BW_RANDOM_ALL) &&
        !fmpq_is_zero(bwi_question_weight(question, move->weight)))
        return BWI_FAIL(context, BW_INVALID,
                        "slides are endlessly many moves, so --random all cannot draw one: "
                        "they need --random legal");
    return BW_OK;
}

/* The shortest vector in its direction. */
static bw_point direction_of(bw_point by)
{
    ulong divisor = 0;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        divisor = n_gcd(divisor, bwi_magnitude(by.at[axis]));
    for (size_t axis = 0; axis < BW_MAX_DIMENSION && divisor > 1; axis++)
        by.at[axis] /= (int64_t)divisor;
    return by;
}

/* By direction, with slides first. */
static int compare_moves(const void *a, const void *b)
{
    const bwi_lattice_move *first = a;
    const bwi_lattice_move *second = b;
    const bw_point directions[] = {direction_of(first->by), direction_of(second->by)};
    const int order = bwi_point_compare(directions, directions + 1);
    return order != 0                        ? order
           : first->slides != second->slides ? second->slides - first->slides
                                             : bwi_point_compare(&first->by, &second->by);
}

/* Keeps one of each. Two slides in one direction always have a common multiple. */
static bw_status sort_moves(bwi_lattice *space, bw_context *context)
{
    bwi_lattice_move *moves = space->moves;
    if (space->move_count > 1)
        qsort(moves, space->move_count, sizeof *moves, compare_moves);
    size_t kept = 0;
    for (size_t i = 0, line = 0; i < space->move_count; i++) {
        const bwi_lattice_move move = moves[i];
        const bool is_repeat = kept > 0 && compare_moves(moves + kept - 1, &move) == 0;
        bool differs = is_repeat && moves[kept - 1].weight != move.weight, is_multiple = false;
        if (kept == 0 || !bwi_points_along(&is_multiple, &moves[line].by, &move.by))
            line = kept;
        for (size_t j = line; j < kept && moves[j].slides && moves[j].weight != move.weight; j++)
            differs |= bwi_points_along(&is_multiple, &moves[j].by, &move.by) &&
                       (is_multiple || move.slides);
        if (differs)
            return BWI_FAIL(context, BW_INVALID,
                            "a displacement is offered with two different weights");
        if (!is_repeat)
            moves[kept++] = move;
    }
    space->move_count = kept;
    return BW_OK;
}

/* As on a board: drops the moves that weigh 0, and keeps the weights that are left. */
static void settle_weights(bw_question *question)
{
    bwi_lattice *space = question->space;
    BWI_TEMPORARY(fmpq, total);
    fmpq_set_si(total, !bwi_question_is_random(question), 1);
    for (size_t i = 0; i < space->move_count && bwi_question_is_random(question); i++)
        (bwi_question_draws_legal(question) ? fmpq_gcd : fmpq_add)(
            total, total, bwi_question_weight(question, space->moves[i].weight));
    bwi_weights *used = bwi_weights_new();
    BWI_TEMPORARY(fmpq, value);
    size_t kept = 0;
    for (size_t i = 0; i < space->move_count; i++) {
        const fmpq *weight = bwi_question_weight(question, space->moves[i].weight);
        if (fmpq_is_zero(weight))
            continue;
        fmpq_div(value, weight, total);
        space->moves[kept] = space->moves[i];
        space->moves[kept++].weight = bwi_weights_number(used, value);
    }
    space->move_count = kept;
    question->has_long_ranges = kept == 0;
    bwi_weights_release(question->weights);
    bwi_weights_release(space->weights);
    const bool is_needed = used->count > 1 || bwi_question_draws_legal(question);
    question->weights = is_needed ? bwi_weights_hold(used) : NULL;
    space->weights = bwi_weights_hold(question->weights);
    bwi_weights_release(used);
}

bw_status bwi_space_prepare_moves(bw_question *question, bw_context *context)
{
    bwi_lattice *space = question->space;
    const bw_box room = bwi_lattice_room(space, space->board);
    size_t slides = 0;
    for (size_t i = 0; i < space->move_count; i++) {
        BWI_TRY(check_move(question, space->moves + i, &room, context));
        slides += space->moves[i].slides;
    }
    if (question->has_too_many_moves || question->has_too_many_slides ||
        slides > BWI_MAX_SLIDES_IN_RANGE)
        return BWI_FAIL(context, BW_LIMIT,
                        "past two dimensions, the moves are limited to %d, and the slides to %d",
                        BWI_MAX_SPACE_MOVES, BWI_MAX_SLIDES_IN_RANGE);
    if (question->weights != NULL && question->weights->has_negative &&
        bwi_question_is_random(question))
        return BWI_FAIL(context, BW_INVALID, "under --random no weight may be negative");
    BWI_TRY(sort_moves(space, context));
    settle_weights(question);
    for (size_t i = 0; i < space->move_count; i++)
        question->has_slides |= space->moves[i].slides;
    question->has_repeats =
        question->has_slides && (space->wraps != 0 || !bwi_lattice_drop_repeats(space));
    if (question->family == BW_PATHS && !bwi_lattice_height(NULL, space))
        return BWI_FAIL(context, BW_INVALID,
                        "these moves can form a cycle%s, so paths have no finite count: such moves "
                        "need a fixed length (`walk K`)",
                        space->wraps != 0 ? " on the wrapped board" : "");
    return BW_OK;
}
