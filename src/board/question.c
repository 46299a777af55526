/* Building a question. Nothing is judged here: see prepare.c. */
#include "board/question.h"

#include "base/memory.h"

const int8_t BWI_HORSE_OFFSETS[BWI_HORSE_SQUARES][2] = {
    {-2, -1}, {-2, 1}, {-1, -2}, {-1, 2}, {0, 0}, {1, -2}, {1, 2}, {2, -1}, {2, 1}};

bw_question *bw_question_new(void)
{
    return bwi_new(1, sizeof(bw_question));
}

bw_question *bw_question_copy(const bw_question *question)
{
    bw_question *copy = bwi_duplicate(question, 1, sizeof *copy);
    copy->moves = bwi_duplicate(question->moves, question->move_count, sizeof(bwi_move));
    copy->move_capacity = question->move_count;
    copy->blocked = bwi_region_copy(&question->blocked);
    copy->starts = bwi_region_copy(&question->starts);
    copy->ends = bwi_region_copy(&question->ends);
    return copy;
}

void bw_question_free(bw_question *question)
{
    if (question == NULL)
        return;
    bwi_free(question->moves);
    bwi_region_clear(&question->blocked);
    bwi_region_clear(&question->starts);
    bwi_region_clear(&question->ends);
    bwi_free(question);
}

void bw_question_set_board(bw_question *question, int64_t width, int64_t height)
{
    question->board_kind = BWI_BOARD_FINITE;
    question->board =
        (bw_rectangle){0, width > 0 ? width - 1 : -1, 0, height > 0 ? height - 1 : -1};
}

void bw_question_set_unbounded(bw_question *question, bw_unbounded_board board)
{
    const bool known = board == BW_PLANE || board == BW_HALF_PLANE || board == BW_QUADRANT;
    question->board_kind = BWI_BOARD_UNBOUNDED;
    question->board = (bw_rectangle){board == BW_QUADRANT ? 0 : INT64_MIN, INT64_MAX,
                                     board == BW_PLANE ? INT64_MIN : 0, known ? INT64_MAX : -1};
}

void bw_question_add_rules(bw_question *question, uint32_t rules)
{
    question->rules |= rules;
}

void bw_question_block(bw_question *question, bw_rectangle squares)
{
    bwi_region_add(&question->blocked, squares);
}

void bw_question_add_horse(bw_question *question, int64_t x, int64_t y)
{
    for (size_t i = 0; i < BWI_HORSE_SQUARES; i++) {
        int64_t attacked_x = 0;
        int64_t attacked_y = 0;
        if (!__builtin_add_overflow(x, BWI_HORSE_OFFSETS[i][0], &attacked_x) &&
            !__builtin_add_overflow(y, BWI_HORSE_OFFSETS[i][1], &attacked_y))
            bw_question_block(question, bwi_square(attacked_x, attacked_y));
    }
}

void bw_question_add_starts(bw_question *question, bw_rectangle squares)
{
    bwi_region_add(&question->starts, squares);
}

void bw_question_add_ends(bw_question *question, bw_rectangle squares)
{
    bwi_region_add(&question->ends, squares);
    question->has_ends = true;
}

void bw_question_set_end_rule(bw_question *question, bw_end_rule rule)
{
    question->end_rule = rule;
}

bool bwi_question_is_blocked(const bw_question *question, int64_t x, int64_t y)
{
    if (y > x && bwi_question_has(question, BW_BELOW_DIAGONAL))
        return bwi_rectangle_contains(question->board, x, y);
    return bwi_region_contains(&question->blocked, x, y);
}
