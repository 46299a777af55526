/* The calls that build a question in any dimension. Up to two, they fill in the board. */
#include "board/space.h"

static const char TOO_MANY_COORDINATES[] = "a square or a move has more coordinates than the board";

bw_question *bw_question_new_in(uint32_t dimension)
{
    bw_question *question = bw_question_new();
    if (dimension < 1 || dimension > BW_MAX_DIMENSION) {
        question->fault = "a board has one to six dimensions";
        return question;
    }
    question->dimension = dimension;
    if (dimension > 2) {
        question->space = bwi_new(1, sizeof *question->space);
        bwi_lattice_init(question->space, dimension);
    }
    return question;
}

static bw_rectangle rectangle_of(bw_box box)
{
    return (bw_rectangle){box.low.at[0], box.high.at[0], box.low.at[1], box.high.at[1]};
}

void bw_question_set_sides(bw_question *question, bw_point sides)
{
    bw_box board = {{{0}}, {{0}}};
    question->board_kind = BWI_BOARD_FINITE;
    for (size_t axis = 0; axis < bwi_question_dimension(question); axis++) {
        const int64_t side = sides.at[axis];
        const bool is_open = side == BW_SIDE_Z || side == BW_SIDE_N;
        board.low.at[axis] = side == BW_SIDE_Z ? INT64_MIN : 0;
        board.high.at[axis] = is_open ? INT64_MAX : side > 0 ? side - 1 : -1;
        if (is_open)
            question->board_kind = BWI_BOARD_UNBOUNDED;
    }
    question->board = question->space == NULL ? rectangle_of(board) : BWI_NO_SQUARES;
    if (question->space != NULL)
        question->space->board = board;
}

void bw_question_wrap(bw_question *question, uint32_t axis)
{
    if (axis >= bwi_question_dimension(question))
        question->fault = "--wrap names an axis that the board does not have";
    else if (question->space != NULL)
        question->space->wraps |= 1U << axis;
    else
        bw_question_add_rules(question, axis == 0 ? BW_WRAP_X : BW_WRAP_Y);
}

static void add_rectangle(bw_question *question, bw_part part, bw_rectangle r, const mpq_t weight)
{
    if (part == BW_STEPS)
        bw_question_add_steps(question, r, weight);
    else if (part == BW_SLIDES)
        bw_question_add_slides(question, r, weight);
    else if (part == BW_BLOCKED)
        bw_question_block(question, r);
    else if (part == BW_STARTS)
        bw_question_add_starts(question, r);
    else
        bw_question_add_ends(question, r);
}

/* A lattice lists its moves one by one. */
static void add_moves(bw_question *question, bw_box box, bool slides, uint32_t weight)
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

void bw_question_add_box(bw_question *question, bw_part part, bw_box box, const mpq_t weight)
{
    for (size_t axis = bwi_question_dimension(question); axis < BW_MAX_DIMENSION; axis++)
        if (box.low.at[axis] != 0 || box.high.at[axis] != 0)
            question->fault = TOO_MANY_COORDINATES;
    bwi_lattice *space = question->space;
    if ((uint32_t)part > BW_ENDS) {
        question->fault = "a question has no such part";
    } else if (space == NULL) {
        add_rectangle(question, part, rectangle_of(box), weight);
    } else if (part == BW_STEPS || part == BW_SLIDES) {
        add_moves(question, box, part == BW_SLIDES,
                  bwi_weights_number_mpq(&question->weights, weight));
    } else {
        bwi_boxes *boxes = part == BW_BLOCKED  ? &space->blocked
                           : part == BW_STARTS ? &space->starts
                                               : &space->ends;
        BWI_APPEND(boxes->at, boxes->count, boxes->capacity) = box;
        question->has_ends |= part == BW_ENDS;
    }
}

/* ---- Pieces ---- */

static void add_move(bw_question *question, bw_point by, bwi_move_kind kind)
{
    bw_question_add_box(question, kind == BWI_SLIDE ? BW_SLIDES : BW_STEPS, (bw_box){by, by}, NULL);
}

/* INT64_MIN has no negative, and is refused later as too long either way. */
void bwi_question_add_arrangements(bw_question *question, int64_t a, int64_t b, bwi_move_kind kind)
{
    const size_t axes = bwi_question_dimension(question);
    if (kind == BWI_LAME_STEP)
        question->fault = BWI_NO_HORSES;
    else if (axes == 1 && a != 0 && b != 0)
        question->fault = "this piece moves along two axes at once, and the board has only one";
    /* On a line, a part that is 0 is left on the second axis. */
    const size_t places = FLINT_MAX(axes, 2);
    for (size_t i = 0; i < places * places * 4 && question->fault == NULL; i++) {
        const size_t first = i / 4 / places, second = i / 4 % places;
        bw_point by = {{0}};
        by.at[first] = (i & 1) != 0 && a != INT64_MIN ? -a : a;
        by.at[second] = (i & 2) != 0 && b != INT64_MIN ? -b : b;
        if (first != second && (axes > 1 || by.at[1] == 0))
            add_move(question, by, kind);
    }
}

void bwi_question_add_neighbours(bw_question *question, bwi_move_kind kind)
{
    bw_box around = {{{0}}, {{0}}};
    for (size_t axis = 0; axis < bwi_question_dimension(question); axis++) {
        around.low.at[axis] = -1;
        around.high.at[axis] = 1;
    }
    bw_point by = around.low;
    do
        if (bwi_point_compare(&by, &(bw_point){{0}}) != 0)
            add_move(question, by, kind);
    while (bwi_box_next(&by, &around));
}

static int compare_displacements(const void *a, const void *b)
{
    return bwi_point_compare(&((const bwi_lattice_move *)a)->by,
                             &((const bwi_lattice_move *)b)->by);
}

bool bwi_question_repeats(bw_point *step, const bw_question *question)
{
    bwi_vector flat = {0, 0};
    const bool is_found = bwi_question_find_repeat(&flat, question, false);
    *step = (bw_point){{flat.x, flat.y}};
    if (is_found || question->space == NULL)
        return is_found;
    const size_t count = question->space->move_count;
    BWI_FREED bwi_lattice_move *moves = bwi_duplicate(question->space->moves, count, sizeof *moves);
    qsort(moves, count, sizeof *moves, compare_displacements);
    for (size_t i = 1; i < count; i++)
        if (compare_displacements(moves + i - 1, moves + i) == 0) {
            *step = moves[i].by;
            return true;
        }
    return false;
}

/* ---- What each dimension has by default, and what it cannot have ---- */

static void lift_region(bw_question *question, bw_part part, bwi_region *region)
{
    for (size_t i = 0; i < region->count; i++)
        bw_question_add_box(question, part, bwi_box_of(region->rectangles[i]), NULL);
    bwi_region_clear(region);
}

/* Moves what the calls that take x and y have added into the lattice. */
static void lift(bw_question *question)
{
    for (const bwi_move *m = question->moves; m < question->moves + question->move_count; m++)
        add_moves(question, bwi_box_of(bwi_square(m->dx, m->dy)), m->kind == BWI_SLIDE, m->weight);
    for (size_t i = 0; i < question->range_count; i++)
        add_moves(question, bwi_box_of(question->ranges[i].steps), false,
                  question->ranges[i].weight);
    question->move_count = question->range_count = 0;
    lift_region(question, BW_BLOCKED, &question->blocked);
    lift_region(question, BW_STARTS, &question->starts);
    lift_region(question, BW_ENDS, &question->ends);
    question->space->wraps |= question->rules & (BW_WRAP_X | BW_WRAP_Y);
    if (question->board_kind != BWI_BOARD_UNSET && !bwi_rectangle_is_empty(question->board))
        question->space->board = bwi_box_of(question->board);
    question->board = BWI_NO_SQUARES;
}

static void fit_to_row(bw_question *question)
{
    for (size_t i = 0; i < question->move_count; i++)
        if (question->moves[i].dy != 0)
            question->fault = TOO_MANY_COORDINATES;
    for (size_t i = 0; i < question->range_count; i++)
        if (question->ranges[i].steps.y_min != 0 || question->ranges[i].steps.y_max != 0)
            question->fault = TOO_MANY_COORDINATES;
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
    for (size_t axis = 0; axis < axes && question->family == BW_PATHS; axis++) {
        bw_point unit = {{0}};
        unit.at[axis] = 1;
        add_move(question, unit, BWI_STEP);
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
    if (question->board_kind == BWI_BOARD_UNSET && question->has_ends)
        bw_question_set_sides(question, (bw_point){{BW_SIDE_N, BW_SIDE_N, BW_SIDE_N, BW_SIDE_N,
                                                    BW_SIDE_N, BW_SIDE_N}});
    (question->space != NULL ? lift : fit_to_row)(question);
    const size_t moves = question->space != NULL ? question->space->move_count
                                                 : question->move_count + question->range_count;
    if (moves == 0 && !question->has_long_ranges && question->fault == NULL)
        add_default_moves(question);
}

bw_status bwi_question_prepare_dimension(bw_question *question, bw_context *context)
{
    if (question->fault == NULL && bwi_question_dimension(question) != 2)
        fit_to_dimension(question);
    return question->fault == NULL ? BW_OK : BWI_FAIL(context, BW_INVALID, "%s", question->fault);
}
