/* The calls that build a question in any dimension. Up to two, they fill in the board. */
#include "board/question.h"
#include "board/space.h"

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
    question->board = bwi_rectangle_of(board);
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

void bw_question_add_box(bw_question *question, bw_part part, bw_box box, const mpq_t weight)
{
    for (size_t axis = bwi_question_dimension(question); axis < BW_MAX_DIMENSION; axis++)
        if (box.low.at[axis] != 0 || box.high.at[axis] != 0)
            question->fault = BWI_TOO_MANY_COORDINATES;
    bwi_lattice *space = question->space;
    if ((uint32_t)part > BW_ENDS) {
        question->fault = "a question has no such part";
    } else if (space == NULL) {
        add_rectangle(question, part, bwi_rectangle_of(box), weight);
    } else if (part == BW_STEPS || part == BW_SLIDES) {
        bwi_space_add_moves(question, box, part == BW_SLIDES,
                            bwi_weights_number_mpq(&question->weights, weight));
    } else {
        bwi_boxes *boxes = part == BW_BLOCKED  ? &space->blocked
                           : part == BW_STARTS ? &space->starts
                                               : &space->ends;
        bwi_boxes_add(boxes, box);
        question->has_ends |= part == BW_ENDS;
    }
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
