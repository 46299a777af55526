#include "app/judge/mistakes.h"

#include "base/memory.h"

/* A wrap has two variants under --mod: reduced only at the end, or never. */
const judge_mistake JUDGE_MISTAKES[] = {
    {"int32", "The count overflowed a signed 32-bit integer. Use a wider type, or big integers.", 2,
     .arithmetic = judge_int32},
    {"uint32",
     "The count overflowed an unsigned 32-bit integer. Use a wider type, or big integers.", 2,
     .arithmetic = judge_uint32},
    {"int64", "The count overflowed a signed 64-bit integer. Use big integers.", 2,
     .arithmetic = judge_int64},
    {"uint64", "The count overflowed an unsigned 64-bit integer. Use big integers.", 2,
     .arithmetic = judge_uint64},
    {"int128", "The count overflowed a 128-bit integer. Use big integers.", 4,
     .arithmetic = judge_int128},
    {"floating-point", "The count was summed or printed in floating point. Use integers for both.",
     1, .arithmetic = judge_double, .resembles = judge_resembles_double},
    {"reduced", "The count was reduced by a modulus that was not asked for. Take that one out.",
     JUDGE_USUAL_MODULI, .arithmetic = judge_reduced},
    {"not-reduced", "The answer is not in 0..M-1. Reduce after every sum, and add M if below 0.", 1,
     .arithmetic = judge_not_reduced, .resembles = judge_resembles_not_reduced},

    {"board-swapped", "The board's sides are exchanged. Bound x by the width and y by the height.",
     1, .logic = judge_board_swapped},
    {"board-size", "The board was taken for 8x8 or 9x9. Check the bounds: the last square counts.",
     2, .logic = judge_board_size},
    {"one-based", "Coordinates were read as counting from 1. They count from 0.", 1,
     .logic = judge_one_based},
    {"zero-moves", "K = 0 was answered with 0. Standing at the start is one walk of no moves.", 1,
     .logic = judge_zero_moves},
    {"no-revisit", "Squares were not allowed to repeat. They may, so drop the visited marks.", 1,
     .logic = judge_no_revisit},

    {"horse-ignored", "Nothing was blocked. Block the horse's square and the 8 that it attacks.", 1,
     .logic = judge_horse_ignored},
    {"horse-square", "The horse's own square was left free. Block it as well.", 1,
     .logic = judge_horse_square},
    {"horse-swapped", "The horse's x and y are exchanged. Read them in the same order as N and M.",
     1, .logic = judge_horse_swapped},
    {"edge-not-cut", "The first row and column stay 1 past a blocked square. Make the rest 0.", 1,
     .logic = judge_edge_not_cut},
    {"far-edge-unmarked", "Attacks on the last row and column were missed. Test <= N, not < N.", 1,
     .logic = judge_far_edge_unmarked},
    {"start-ignored", "A blocked start was left anyway. Start with 0 paths if it is blocked.", 1,
     .logic = judge_start_ignored},
    {"end-ignored",
     "A blocked end was entered anyway. Test for a block before testing for the end.", 1,
     .logic = judge_end_ignored},
    {"marker-printed", "The table's mark for a blocked end was printed. Print 0 in its place.", 1,
     .logic = judge_marker_printed},
};

const size_t JUDGE_MISTAKE_COUNT = BWI_LENGTH(JUDGE_MISTAKES);

_Static_assert(BWI_LENGTH(JUDGE_MISTAKES) <= JUDGE_MAX_MISTAKES, "a mistake is one bit of a word");
