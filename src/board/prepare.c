/* Defaults, and everything that makes a question wrong whichever the query. */
#include <stdlib.h>

#include "base/context.h"
#include "board/question.h"

enum { XIANGQI_WIDTH = 9, XIANGQI_HEIGHT = 10 };

static const uint32_t KNOWN_RULES = BW_WRAP_X | BW_WRAP_Y | BW_BELOW_DIAGONAL | BW_FROM_ANY |
                                    BW_AT_MOST | BW_FIRST_ARRIVAL | BW_FREE_START;

static bool in_range(int64_t coordinate)
{
    return -BWI_MAX_COORDINATE <= coordinate && coordinate <= BWI_MAX_COORDINATE;
}

static bw_status check_rules(const bw_question *question, bw_context *context)
{
    if ((question->rules & ~KNOWN_RULES) != 0 || (uint32_t)question->end_rule > BW_END_OFF)
        return BWI_FAIL(context, BW_INVALID, "the question has a rule that does not exist");
    if (question->has_ends && question->end_rule != BW_END_ANY)
        return BWI_FAIL(context, BW_INVALID, "--to start and --to off do not mix with squares");
    if (bwi_question_has(question, BW_FROM_ANY) && question->starts.count > 0)
        return BWI_FAIL(context, BW_INVALID, "--from any does not mix with squares");
    if (question->family == BW_WALKS)
        return BW_OK;
    if (question->has_ends || question->end_rule == BW_END_START)
        return BWI_FAIL(context, BW_INVALID, "paths end at N,M: their only other end is --to off");
    if (bwi_question_has(question, BW_AT_MOST) || bwi_question_has(question, BW_FIRST_ARRIVAL))
        return BWI_FAIL(context, BW_INVALID,
                        "--at-most and --first-arrival are for walks: paths have any length");
    return BW_OK;
}

static bw_status prepare_board(bw_question *question, bw_context *context)
{
    if (question->board_kind == BWI_BOARD_UNSET && question->family == BW_WALKS)
        bw_question_set_board(question, XIANGQI_WIDTH, XIANGQI_HEIGHT);
    if (question->board_kind == BWI_BOARD_UNSET)
        question->board = (bw_rectangle){0, INT64_MAX, 0, INT64_MAX};
    const bw_rectangle board = question->board;
    if (bwi_rectangle_is_empty(board))
        return BWI_FAIL(context, BW_INVALID, "a board needs at least one square");
    if (question->board_kind == BWI_BOARD_FINITE &&
        (board.x_max >= BWI_MAX_COORDINATE || board.y_max >= BWI_MAX_COORDINATE))
        return BWI_FAIL(context, BW_LIMIT,
                        "a side of the board is past the limit of 2^62; --board quadrant has none");
    if (question->board_kind == BWI_BOARD_UNBOUNDED &&
        (bwi_question_has(question, BW_WRAP_X) || bwi_question_has(question, BW_WRAP_Y)))
        return BWI_FAIL(context, BW_INVALID, "an unbounded board cannot wrap");
    return BW_OK;
}

static bw_status check_move(const bw_question *question, bwi_move move, bw_context *context)
{
    if (!in_range(move.dx) || !in_range(move.dy))
        return BWI_FAIL(context, BW_LIMIT, "a move is longer than the limit of 2^62");
    if (move.kind != BWI_SLIDE)
        return BW_OK;
    if (move.dx == 0 && move.dy == 0)
        return BWI_FAIL(context, BW_INVALID, "0,0 cannot slide; --moves 0,0 stands still");
    if (question->board_kind == BWI_BOARD_UNBOUNDED)
        return BWI_FAIL(context, BW_INVALID,
                        "a slide has no end on an unbounded board; give --board WxH");
    if (question->end_rule == BW_END_OFF)
        return BWI_FAIL(context, BW_INVALID,
                        "--to off has no finite answer with slides, which leave in endless ways");
    return BW_OK;
}

int bwi_compare_moves(const void *a, const void *b)
{
    const bwi_move *first = a;
    const bwi_move *second = b;
    if (first->dx != second->dx)
        return first->dx < second->dx ? -1 : 1;
    if (first->dy != second->dy)
        return first->dy < second->dy ? -1 : 1;
    return (first->kind > second->kind) - (first->kind < second->kind);
}

/* Sorted, a plain step comes just before the lame step that it makes needless. */
static bool adds_nothing(bwi_move move, bwi_move before)
{
    return move.dx == before.dx && move.dy == before.dy &&
           (move.kind == before.kind || move.kind == BWI_LAME_STEP);
}

static bw_status prepare_moves(bw_question *question, bw_context *context)
{
    if (question->move_count == 0 && question->family == BW_WALKS)
        bw_question_add_leaper(question, 1, 2);
    if (question->move_count == 0) {
        bw_question_add_step(question, 1, 0);
        bw_question_add_step(question, 0, 1);
    }
    bwi_move *moves = question->moves;
    qsort(moves, question->move_count, sizeof *moves, bwi_compare_moves);
    size_t kept = 0;
    for (size_t i = 0; i < question->move_count; i++) {
        BWI_TRY(check_move(question, moves[i], context));
        if (kept == 0 || !adds_nothing(moves[i], moves[kept - 1]))
            moves[kept++] = moves[i];
    }
    question->move_count = kept;
    return BW_OK;
}

static bw_status check_starts(const bw_question *question, bw_rectangle given, bw_context *context)
{
    const bw_rectangle r = bwi_rectangle_intersect(given, question->board);
    const bool is_one_square = bwi_rectangle_is_square(given);
    if (bwi_rectangle_is_empty(r))
        return is_one_square ? BWI_FAIL(context, BW_INVALID, "a start is off the board") : BW_OK;
    if (question->board_kind == BWI_BOARD_UNSET && !is_one_square)
        return BW_OK; /* each query clips it */
    if ((r.x_min < r.x_max && (r.x_min == INT64_MIN || r.x_max == INT64_MAX)) ||
        (r.y_min < r.y_max && (r.y_min == INT64_MIN || r.y_max == INT64_MAX)))
        return BWI_FAIL(context, BW_INVALID,
                        "there are infinitely many starts on this unbounded board; give --board "
                        "WxH, or --from a bounded set");
    if (!in_range(r.x_min) || !in_range(r.x_max) || !in_range(r.y_min) || !in_range(r.y_max))
        return BWI_FAIL(context, BW_LIMIT, "a start lies past the limit of 2^62");
    return BW_OK;
}

static bw_status prepare_starts(bw_question *question, bw_context *context)
{
    bwi_region *starts = &question->starts;
    if (starts->count == 0)
        bwi_region_add(starts, bwi_question_has(question, BW_FROM_ANY) ? question->board
                                                                       : bwi_square(0, 0));
    for (size_t i = 0; i < starts->count; i++)
        BWI_TRY(check_starts(question, starts->rectangles[i], context));
    BWI_TRY(bwi_region_tidy(starts, question->board, context));
    if (starts->count == 0)
        return BWI_FAIL(context, BW_INVALID, "every start is off the board");
    return BW_OK;
}

bw_status bwi_question_prepare(bw_question *question, bw_family family, bw_context *context)
{
    question->family = family;
    BWI_TRY(check_rules(question, context));
    BWI_TRY(prepare_board(question, context));
    BWI_TRY(prepare_moves(question, context));
    BWI_TRY(prepare_starts(question, context));
    BWI_TRY(bwi_region_tidy(&question->blocked, question->board, context));
    BWI_TRY(bwi_region_tidy(&question->ends, question->board, context));
    if (question->family == BW_WALKS)
        return BW_OK;
    return bwi_cone_init(&question->cone, question->moves, question->move_count, question->rules,
                         context);
}
