/* Preparing a question in other dimensions than two. */
#include "board/question.h"
#include "board/space.h"

/* ---- What each dimension has by default, and what it cannot have ---- */

static void lift_region(bwi_boxes *boxes, bwi_region *region)
{
    for (size_t i = 0; i < region->count; i++)
        bwi_boxes_add(boxes, bwi_box_of(region->rectangles[i]));
    bwi_region_clear(region);
}

/* Moves what the calls that take x and y have added into the lattice. */
static void lift(bw_question *question)
{
    for (const bwi_move *m = question->moves; m < question->moves + question->move_count; m++)
        bwi_space_add_moves(question, bwi_box_of(bwi_square(m->dx, m->dy)), m->kind == BWI_SLIDE,
                            m->weight);
    for (size_t i = 0; i < question->range_count; i++)
        bwi_space_add_moves(question, bwi_box_of(question->ranges[i].steps), false,
                            question->ranges[i].weight);
    question->move_count = question->range_count = 0;
    bwi_lattice *space = question->space;
    lift_region(&space->blocked, &question->blocked);
    lift_region(&space->starts, &question->starts);
    lift_region(&space->ends, &question->ends);
    space->wraps |= question->rules & (BW_WRAP_X | BW_WRAP_Y);
    const bw_box face = bwi_box_of(question->board);
    memcpy(space->board.low.at, face.low.at, 2 * sizeof(int64_t));
    memcpy(space->board.high.at, face.high.at, 2 * sizeof(int64_t));
}

static void fit_to_row(bw_question *question)
{
    for (size_t i = 0; i < question->move_count; i++)
        if (question->moves[i].dy != 0)
            question->fault = BWI_TOO_MANY_COORDINATES;
    for (size_t i = 0; i < question->range_count; i++)
        if (question->ranges[i].steps.y_min != 0 || question->ranges[i].steps.y_max != 0)
            question->fault = BWI_TOO_MANY_COORDINATES;
    if ((question->rules & (BW_WRAP_Y | BW_BELOW_DIAGONAL)) != 0)
        question->fault = "--wrap y and --below-diagonal need a board of two dimensions or more";
    if (question->board_kind != BWI_BOARD_UNSET &&
        (question->board.y_min != 0 || question->board.y_max != 0))
        question->fault = "a board of one dimension has one side";
}

static void add_default_moves(bw_question *question)
{
    const size_t axes = bwi_question_dimension(question);
    if (question->family == BW_WALKS && axes == 1)
        question->fault = "a knight cannot move in one dimension, so the moves (--moves) or "
                          "another piece must be given";
    else if (question->family == BW_WALKS)
        bw_question_add_leaper(question, 1, 2);
    else if (question->space != NULL)
        for (size_t axis = 0; axis < axes; axis++) {
            const bw_point unit = bwi_axis_normal(axis, 1);
            bwi_space_add_moves(question, (bw_box){unit, unit}, false, BWI_WEIGHT_ONE);
        }
}

static void fit_to_dimension(bw_question *question)
{
    if (question->graph != NULL || question->given != NULL) {
        question->fault = "a graph or a given sequence takes the place of the board, so it has no "
                          "dimension";
        return;
    }
    if (question->board_kind == BWI_BOARD_UNSET && question->family == BW_WALKS)
        question->fault = "only in two dimensions do walks have a board by default: it must be "
                          "given (--board)";
    (question->space != NULL ? lift : fit_to_row)(question);
    const size_t moves = bwi_question_listed_moves(question) + question->range_count;
    if (moves == 0 && !question->has_long_ranges && question->fault == NULL)
        add_default_moves(question);
}

bw_status bwi_question_prepare_dimension(bw_question *question, bw_context *context)
{
    if (question->fault == NULL && bwi_question_dimension(question) != 2)
        fit_to_dimension(question);
    return question->fault == NULL ? BW_OK : BWI_FAIL(context, BW_INVALID, "%s", question->fault);
}

/* ---- A lattice ---- */

/* Paths with no board have all that is not negative, until a query cuts it down. */
static bw_status prepare_board(bw_question *question, bw_context *context)
{
    bwi_lattice *space = question->space;
    const bool is_unset = question->board_kind == BWI_BOARD_UNSET;
    if (!is_unset || question->has_ends)
        question->board_kind = BWI_BOARD_FINITE;
    for (size_t axis = 0; axis < space->dimension; axis++) {
        const int64_t last = space->board.high.at[axis] =
            is_unset ? INT64_MAX : space->board.high.at[axis];
        if (last < 0)
            return BWI_FAIL(context, BW_INVALID, "a board needs at least one square");
        if (last != INT64_MAX && last >= BWI_MAX_COORDINATE)
            return BWI_FAIL(context, BW_LIMIT, "a side of the board is past the limit of 2^62");
        if (last != INT64_MAX || question->board_kind == BWI_BOARD_UNSET)
            continue;
        question->board_kind = BWI_BOARD_UNBOUNDED;
        if ((space->wraps >> axis & 1) != 0)
            return BWI_FAIL(context, BW_INVALID,
                            "an unbounded board cannot wrap along an open side");
    }
    question->board = bwi_rectangle_of(space->board);
    return BW_OK;
}

/* A blocked box that covers one end of the board is a wall, which bounds what is in reach. */
static bool make_wall(bw_question *question, const bw_box *blocked)
{
    const bw_box *board = &question->space->board;
    bwi_wall wall = {.bound = 0};
    size_t faces = 0;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++) {
        const int64_t low = blocked->low.at[axis], high = blocked->high.at[axis];
        const bool is_above = low > board->low.at[axis], is_below = high < board->high.at[axis];
        faces += (size_t)is_above + is_below;
        wall.normal.at[axis] = is_above - is_below;
        wall.bound = is_above ? low - 1 : is_below ? ~high : wall.bound;
    }
    if (faces == 1)
        bw_question_keep_within(question, wall.normal, wall.bound);
    return faces == 1;
}

static bw_status prepare_blocked(bw_question *question, bw_context *context)
{
    bwi_lattice *space = question->space;
    bwi_boxes *blocked = &space->blocked;
    bwi_boxes_sort(blocked, space->board);
    size_t kept = 0;
    for (size_t i = 0; i < blocked->count; i++)
        if (!make_wall(question, blocked->at + i))
            blocked->at[kept++] = blocked->at[i];
    blocked->count = kept;
    BWI_TRY(bwi_question_prepare_walls(question, context));
    bwi_free(space->walls);
    space->walls = bwi_duplicate(question->walls, question->wall_count, sizeof *space->walls);
    space->wall_count = question->wall_count;
    return BW_OK;
}

static bw_status check_starts(const bw_question *question, const bw_box *given, bw_context *context)
{
    const bw_box part = bwi_box_intersect(*given, question->space->board);
    if (bwi_box_is_empty(&part))
        return bwi_box_is_square(given) ? BWI_FAIL(context, BW_INVALID, "a start is off the board")
                                        : BW_OK;
    if (bwi_box_is_near(&part) ||
        (question->board_kind == BWI_BOARD_UNSET && !bwi_box_is_square(given)))
        return BW_OK; /* or each query clips it */
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        if (part.low.at[axis] < part.high.at[axis] &&
            (part.low.at[axis] == INT64_MIN || part.high.at[axis] == INT64_MAX))
            return BWI_FAIL(context, BW_INVALID,
                            "there are infinitely many starts: the board (--board) or the starts "
                            "(--from) must be bounded");
    return BWI_FAIL(context, BW_LIMIT, "a start lies past the limit of 2^62");
}

static bw_status prepare_squares(bw_question *question, bw_context *context)
{
    bwi_lattice *space = question->space;
    if (bwi_question_has(question, BW_FROM_ANY) && space->starts.count > 0)
        return BWI_FAIL(context, BW_INVALID, "--from any does not mix with squares");
    if (bwi_question_has(question, BW_FROM_ANY)) {
        /* Its blocked squares are no starts, so none is freed. */
        question->rules &= ~(uint32_t)(BW_FROM_ANY | BW_FREE_START);
        bwi_boxes_add(&space->starts, question->board_kind == BWI_BOARD_UNSET
                                          ? space->board
                                          : bwi_lattice_room(space, space->board));
    }
    if (space->starts.count == 0)
        bwi_boxes_add(&space->starts, (bw_box){{{0}}, {{0}}});
    for (size_t i = 0; i < space->starts.count; i++)
        BWI_TRY(check_starts(question, space->starts.at + i, context));
    if (!bwi_boxes_tidy(&space->starts, space->board) ||
        !bwi_boxes_tidy(&space->ends, space->board))
        return BWI_FAIL(context, BW_LIMIT, "there are too many boxes of starts or ends");
    return space->starts.count > 0 ? BW_OK
                                   : BWI_FAIL(context, BW_INVALID, "every start is off the board");
}

bw_status bwi_question_prepare_space(bw_question *question, bw_context *context)
{
    bwi_lattice *space = question->space;
    BWI_TRY(prepare_board(question, context));
    BWI_TRY(prepare_blocked(question, context));
    BWI_TRY(prepare_squares(question, context));
    space->is_paths = question->family == BW_PATHS;
    space->at_most = bwi_question_has(question, BW_AT_MOST);
    space->free_start = bwi_question_has(question, BW_FREE_START);
    space->draws_legal = bwi_question_draws_legal(question);
    return bwi_space_prepare_moves(question, context);
}
