#include "app/judge/causes/mistakes.h"

const judge_mistake JUDGE_MISTAKES[] = {
    [JUDGE_TABLE_TOO_SMALL] =
        {"table-too-small",
         .advice = "It is right up to some size. Make each array as large as the limits need."},
    [JUDGE_INPUT_OVERFLOW] =
        {"input-overflow",
         .advice = "A number was read into too narrow a type. Read it into a wider one."},
    [JUDGE_EXTRA_OUTPUT] =
        {"extra-output",
         .advice =
             "Other text stands around the right answer. Print no prompt, and debug on stderr."},
    [JUDGE_NAMED_FILES] =
        {"named-files",
         .advice = "It reads and writes named files. If the judge wants that, give --files NAME."},
    [JUDGE_NO_EOF_TEST] = {"no-eof-test",
                           .advice = "The answer is repeated without end. Stop when a read fails."},
    [JUDGE_NOT_CLEARED] = {"not-cleared", .advice = "A case is wrong only after another. Clear the "
                                                    "tables, and read each case to its end."},
    [JUDGE_EXHAUSTIVE_SEARCH] =
        {"exhaustive-search",
         .advice =
             "The time grows with the answer, so this is a search. Keep the counts in a table."},

    {"int32", "The count overflowed a signed 32-bit integer. Use a wider type, or big integers.", 2,
     JUDGE_INT32, .arithmetic = judge_wrap, .overflows_word = true},
    {"uint32",
     "The count overflowed an unsigned 32-bit integer. Use a wider type, or big integers.", 2,
     JUDGE_UINT32, .arithmetic = judge_wrap, .overflows_word = true},
    {"int64", "The count overflowed a signed 64-bit integer. Use big integers.", 2, JUDGE_INT64,
     .arithmetic = judge_wrap, .overflows_word = true},
    {"uint64", "The count overflowed an unsigned 64-bit integer. Use big integers.", 2,
     JUDGE_UINT64, .arithmetic = judge_wrap, .overflows_word = true},
    {"int128", "The count overflowed a 128-bit integer. Use big integers.", 4, JUDGE_INT128,
     .arithmetic = judge_wrap},
    {"floating-point", "The count was summed or printed in floating point. Use integers for both.",
     1, .arithmetic = judge_hold_in_double, .resembles = judge_resembles_double},
    {"reduced", "The count was reduced by a modulus that was not asked for. Take that one out.",
     JUDGE_USUAL_MODULI, .arithmetic = judge_reduce},
    {"not-reduced", "The answer is not in 0..M-1. Reduce after every sum, and add M if below 0.", 1,
     .arithmetic = judge_leave_unreduced, .resembles = judge_resembles_unreduced},

    {"board-swapped", "The board's sides are exchanged. Bound x by the width and y by the height.",
     1, JUDGE_SIDES_SWAPPED, .logic = judge_wrong_board},
    {"board-size", "The board was taken for 8x8 or 9x9. Check the bounds: the last square counts.",
     2, 8, .logic = judge_wrong_board},
    {"one-based", "Coordinates were read as counting from 1. They count from 0.", 1,
     .logic = judge_one_based},
    {"zero-moves", "K = 0 was answered with 0. Standing at the start is one walk of no moves.", 1,
     .logic = judge_zero_moves},
    {"no-revisit", "Squares were not allowed to repeat. They may, so drop the visited marks.", 1,
     .logic = judge_no_revisit},

    {"horse-ignored",
     "Nothing was blocked. Mark the blocked squares, and give each of them 0 paths.", 1,
     JUDGE_MARKS_IGNORED, .logic = judge_wrong_marks},
    {"horse-square", "The horse's own square was left free. Block it as well.", 1,
     JUDGE_HORSE_SQUARE, .logic = judge_wrong_marks},
    {"horse-swapped",
     "The x and y of what blocks are exchanged. Read them in the order of the sides.", 1,
     JUDGE_MARKS_SWAPPED, .logic = judge_wrong_marks},
    {"edge-not-cut", "The first row and column stay 1 past a blocked square. Make the rest 0.", 2,
     JUDGE_EDGE_NOT_CUT, .logic = judge_wrong_marks},
    {"far-edge-unmarked", "Marks on the last row and column were missed. Test <= N, not < N.", 1,
     JUDGE_FAR_EDGE_UNMARKED, .logic = judge_wrong_marks},
    {"bound-swapped",
     "A blocked square was tested against the other side. Bound x by N, and y by M.", 2,
     JUDGE_Y_BOUNDED_BY_N, .logic = judge_wrong_marks},
    {"attack-missed",
     "One of the horse's 8 offsets is mistyped. Each has a 1 and a 2, and no two agree.",
     JUDGE_ATTACKS *JUDGE_SLIPS, JUDGE_ATTACK_MISSED, .logic = judge_wrong_marks,
     .doubtful = JUDGE_ATTACKS * (JUDGE_SLIPS - 1)},
    {"start-ignored", "A blocked start was left anyway. Start with 0 paths if it is blocked.", 1,
     .logic = judge_start_ignored},
    {"start-overwritten", "The loop sets the start to 0. Skip the start, or add to it.", 1,
     .logic = judge_start_overwritten},
    {"end-ignored",
     "A blocked end was entered anyway. Test for a block before testing for the end.", 2,
     JUDGE_END_IGNORED, .logic = judge_wrong_marks},
    {"marker-printed",
     "The table's mark for a blocked or unreached end was printed. Print 0 in its place.",
     3 * JUDGE_MARKERS, .logic = judge_marker_printed},
};

const size_t JUDGE_MISTAKE_COUNT = BWI_LENGTH(JUDGE_MISTAKES);

_Static_assert(BWI_LENGTH(JUDGE_MISTAKES) <= 64, "a mistake is one bit of a word");

static judge_model find_model(size_t number, bool is_of_logic)
{
    for (const judge_mistake *row = JUDGE_MISTAKES;
         number > 0 && row < JUDGE_MISTAKES + JUDGE_MISTAKE_COUNT; row++) {
        const size_t variants = (row->logic != NULL) == is_of_logic ? row->variants : 0;
        if (number <= variants)
            return (judge_model){row, row->first + (uint32_t)number - 1};
        number -= variants;
    }
    return (judge_model){0};
}

judge_model judge_logic_model(size_t number)
{
    return find_model(number, true);
}

judge_model judge_arithmetic_model(size_t number)
{
    return find_model(number, false);
}
