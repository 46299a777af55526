#include "paths/problem.h"

#include <math.h>

#include "base/context.h"

/* A table of a larger board lists only the part up to N,M. */
static const double LARGEST_LISTED_BOARD = 1e8;

static bw_status past_reach(bw_context *context)
{
    return BWI_FAIL(context, BW_LIMIT, "the paths reach past the limit of 2^62 in a coordinate");
}

static bw_status set_board(bwi_problem *problem, const bw_query *query, bool needs_end,
                           bw_context *context)
{
    const bw_question *question = problem->question;
    problem->board = question->board;
    if (!query->has_end) {
        problem->ends = bwi_square(question->board.x_max, question->board.y_max);
        if (question->board_kind == BWI_BOARD_FINITE ||
            (question->board_kind == BWI_BOARD_UNBOUNDED && !needs_end))
            return BW_OK;
        return BWI_FAIL(context, BW_INVALID, "paths need N and M, unless a finite board is given");
    }
    if (query->end_x < 0 || query->end_y < 0)
        return BWI_FAIL(context, BW_INVALID, "N and M must not be negative");
    if (question->board_kind != BWI_BOARD_FINITE &&
        (query->end_x > BWI_MAX_COORDINATE || query->end_y > BWI_MAX_COORDINATE))
        return BWI_FAIL(context, BW_LIMIT, "N or M is past the limit of 2^62");
    problem->ends = bwi_square(query->end_x, query->end_y);
    if (question->board_kind == BWI_BOARD_UNSET)
        problem->board = (bw_rectangle){0, query->end_x, 0, query->end_y};
    return BW_OK;
}

static bw_status set_starts(bwi_problem *problem, bw_context *context)
{
    const bwi_region *starts = &problem->question->starts;
    problem->starts = (bw_rectangle){INT64_MAX, INT64_MIN, INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < starts->count; i++) {
        const bw_rectangle inside = bwi_rectangle_intersect(starts->rectangles[i], problem->board);
        if (!bwi_rectangle_is_empty(inside))
            problem->starts = bwi_hull(problem->starts, inside);
        else if (bwi_is_one_square(starts->rectangles[i]))
            return BWI_FAIL(context, BW_INVALID,
                            "a start is off the board, which ends at N,M unless --board is given");
    }
    if (bwi_rectangle_is_empty(problem->starts))
        return BWI_FAIL(context, BW_INVALID,
                        "every start is off the board, which ends at N,M unless --board is given");
    return BW_OK;
}

/* The offsets are symmetric in x and y, so exchanged they are sorted as a tidy region is. */
static bw_status set_blocked(bwi_problem *problem, const bw_query *query, bw_context *context)
{
    problem->blocked = problem->question->blocked;
    if (!query->has_horse)
        return BW_OK;
    bwi_region horse = {.rectangles = problem->horse};
    for (size_t i = 0; i < BWI_HORSE_SQUARES; i++) {
        const int64_t x = query->horse_x + BWI_HORSE_OFFSETS[i][1];
        const int64_t y = query->horse_y + BWI_HORSE_OFFSETS[i][0];
        if (bwi_rectangle_contains(problem->board, x, y))
            horse.rectangles[horse.count++] = bwi_square(x, y);
    }
    if (problem->blocked.count == 0) {
        problem->blocked = horse;
        return BW_OK;
    }
    problem->blocked = bwi_region_copy(&problem->blocked);
    problem->owns_blocked = true;
    for (size_t i = 0; i < horse.count; i++)
        bwi_region_add(&problem->blocked, horse.rectangles[i]);
    return bwi_region_tidy(&problem->blocked, problem->board, context);
}

/* The rectangles of a tidy region are disjoint, so their areas add up. */
static bool blocks_all(const bwi_problem *problem, bw_rectangle squares)
{
    if (bwi_is_one_square(squares))
        return bwi_problem_blocks(problem, squares.x_min, squares.y_min);
    if (problem->below_diagonal && squares.y_min > squares.x_max)
        return true;
    bwi_u128 unblocked = bwi_wide_area(squares);
    for (size_t i = 0; i < problem->blocked.count; i++)
        unblocked -=
            bwi_wide_area(bwi_rectangle_intersect(problem->blocked.rectangles[i], squares));
    return unblocked == 0;
}

static bool starts_are_blocked(const bwi_problem *problem)
{
    const bwi_region *starts = &problem->question->starts;
    for (size_t i = 0; i < starts->count; i++) {
        const bw_rectangle inside = bwi_rectangle_intersect(starts->rectangles[i], problem->board);
        if (!bwi_rectangle_is_empty(inside) && !blocks_all(problem, inside))
            return false;
    }
    return true;
}

static bw_status set_common(bwi_problem *problem, const bw_question *question, const bwi_cone *cone,
                            const bw_query *query, bool leaves, bw_context *context)
{
    problem->question = question;
    problem->cone = cone;
    problem->leaves = leaves;
    problem->free_start =
        bwi_question_has(question, BW_FREE_START) && !bwi_question_has(question, BW_FROM_ANY);
    problem->below_diagonal = bwi_question_has(question, BW_BELOW_DIAGONAL);
    problem->owns_blocked = false;
    BWI_TRY(set_board(problem, query, !leaves, context));
    BWI_TRY(set_starts(problem, context));
    BWI_TRY(set_blocked(problem, query, context));
    problem->is_zero = !problem->free_start && starts_are_blocked(problem);
    if (problem->is_zero)
        context->notes |= BW_NOTE_START_BLOCKED;
    const bool goes_back =
        (cone->span.x_min < 0 && !cone->wraps_x) || (cone->span.y_min < 0 && !cone->wraps_y);
    if (question->board_kind == BWI_BOARD_UNSET && goes_back && !leaves)
        context->notes |= BW_NOTE_BOARD_CUTS_MOVES;
    return BW_OK;
}

static bool all_moves_go_down(const bwi_cone *cone)
{
    return cone->first.y < 0 && cone->last.y < 0;
}

static bw_status enclose(bw_rectangle *squares, const bwi_problem *problem, double reach,
                         bw_context *context)
{
    const bw_rectangle starts = problem->starts;
    const double furthest =
        fmax(fmax(-(double)starts.x_min, (double)starts.x_max), (double)starts.y_max);
    if (furthest + 2 * reach >= (double)BWI_MAX_COORDINATE)
        return past_reach(context);
    const int64_t margin = (int64_t)(2 * reach); /* twice, against rounding */
    *squares = bwi_rectangle_intersect(
        problem->board,
        (bw_rectangle){starts.x_min - margin, starts.x_max + margin, 0, starts.y_max + margin});
    return BW_OK;
}

/* On an unbounded board the paths are finitely many if the moves can keep up no course along it. A
 * function then bounds their length: every move raises it, and it is never positive on the board.
 */
static bw_status bound_leaving(bwi_problem *problem, bw_context *context)
{
    const bwi_cone *cone = problem->cone;
    const bw_rectangle span = cone->span;
    const bool has_left_edge = problem->board.x_min == 0;
    if (!(has_left_edge && span.x_min < 0) && !(problem->board.y_min == 0 && span.y_min < 0)) {
        problem->is_zero = true;
        return BW_OK;
    }
    const double longest = fmax(fmax(-(double)span.x_min, (double)span.x_max), (double)span.y_max);
    if (all_moves_go_down(cone))
        return enclose(&problem->ends, problem, (double)problem->starts.y_max * longest, context);
    bwi_vector first = cone->first;
    bwi_vector last = cone->last;
    if (!has_left_edge || !bwi_widen_cone(&first, &last, (bwi_vector){-1, 0}) ||
        !bwi_widen_cone(&first, &last, (bwi_vector){0, -1}))
        return BWI_FAIL(context, BW_INVALID,
                        "these moves can go on without end on this unbounded board, so --to off "
                        "has no finite count; give --board WxH");
    const double weight_x = (double)((bwi_i128)first.y - last.y);
    const double weight_y = (double)((bwi_i128)last.x - first.x);
    const double depth =
        weight_x * (double)problem->starts.x_max + weight_y * (double)problem->starts.y_max;
    return enclose(&problem->ends, problem, depth / fmin(weight_x, weight_y), context);
}

bool bwi_problem_rules_out(const bwi_problem *problem, bwi_vector end, bw_context *context)
{
    if (!bwi_rectangle_contains(problem->board, end.x, end.y))
        context->notes |= BW_NOTE_END_OFF_BOARD;
    else if (bwi_problem_blocks(problem, end.x, end.y))
        context->notes |= BW_NOTE_END_BLOCKED;
    else
        return false;
    return true;
}

bw_status bwi_problem_init(bwi_problem *problem, const bw_question *question, const bwi_cone *cone,
                           const bw_query *query, bw_context *context)
{
    BWI_TRY(set_common(problem, question, cone, query, question->end_rule == BW_END_OFF, context));
    if (!problem->leaves) {
        const bwi_vector end = {problem->ends.x_min, problem->ends.y_min};
        problem->is_zero |= bwi_problem_rules_out(problem, end, context);
        return BW_OK;
    }
    problem->ends = problem->board;
    const bool is_unbounded = question->board_kind == BWI_BOARD_UNBOUNDED;
    return is_unbounded && !problem->is_zero ? bound_leaving(problem, context) : BW_OK;
}

bw_status bwi_problem_init_table(bwi_problem *problem, const bw_question *question,
                                 const bwi_cone *cone, const bw_query *query, bw_context *context)
{
    BWI_TRY(set_common(problem, question, cone, query, false, context));
    const bw_rectangle quadrant = {0, INT64_MAX, 0, INT64_MAX};
    if (question->board_kind == BWI_BOARD_UNSET ||
        bwi_rectangle_area(problem->board) <= LARGEST_LISTED_BOARD)
        problem->ends = problem->board;
    else
        problem->ends = bwi_rectangle_intersect(bwi_hull(problem->starts, problem->ends),
                                                bwi_rectangle_intersect(problem->board, quadrant));
    return BW_OK;
}

void bwi_problem_clear(bwi_problem *problem)
{
    if (problem->owns_blocked)
        bwi_region_clear(&problem->blocked);
}

/* A coordinate past 64 bits on an open side becomes the last that fits, which is past any reach. */
static bool move_along(int64_t *landing, bwi_i128 unwrapped, int64_t low, int64_t high, bool wraps)
{
    *landing = wraps ? bwi_floor_mod(unwrapped, high + 1)
                     : (int64_t)bwi_wide_max(INT64_MIN, bwi_wide_min(unwrapped, INT64_MAX));
    return low <= *landing && *landing <= high;
}

bool bwi_problem_move(bwi_vector *landing, const bwi_problem *problem, bwi_vector square,
                      bwi_vector move, int64_t times)
{
    const bw_rectangle board = problem->board;
    return move_along(&landing->x, square.x + (bwi_i128)move.x * times, board.x_min, board.x_max,
                      problem->cone->wraps_x) &&
           move_along(&landing->y, square.y + (bwi_i128)move.y * times, board.y_min, board.y_max,
                      problem->cone->wraps_y);
}
