/* The knight's walks that repeat no square, by a search of bounded size. Squares are bits. */
#include "app/judge/mistakes.h"
#include "base/wide.h"

enum { MAX_SQUARES = 128, MAX_MOVES = 16, MAX_VISITS = 4000000, WORD_BITS = 64 };

typedef struct {
    bwi_u128 leaps[MAX_SQUARES];
    bwi_u128 reaches_end[MAX_MOVES + 1]; /* the squares that do so in exactly that many moves */
    int64_t visits_left;
} search;

static bwi_u128 bit(int64_t square)
{
    return (bwi_u128)1 << square;
}

static int64_t lowest(bwi_u128 squares)
{
    const uint64_t low = (uint64_t)squares;
    return low != 0 ? __builtin_ctzll(low)
                    : WORD_BITS + __builtin_ctzll((uint64_t)(squares >> WORD_BITS));
}

static void find_leaps(search *state, int64_t width, int64_t squares)
{
    for (int64_t from = 0; from < squares; from++)
        for (int64_t to = 0; to < squares; to++) {
            const int64_t dx = to % width - from % width;
            const int64_t dy = to / width - from / width;
            if (dx * dx + dy * dy == 5)
                state->leaps[from] |= bit(to);
        }
}

static int64_t count_from(search *state, int64_t square, bwi_u128 unused, int64_t moves)
{
    if (moves == 0)
        return 1;
    int64_t walks = 0;
    for (bwi_u128 next = state->leaps[square] & unused & state->reaches_end[moves - 1];
         next != 0 && state->visits_left-- > 0; next &= next - 1)
        walks += count_from(state, lowest(next), unused & ~bit(lowest(next)), moves - 1);
    return walks;
}

bool judge_no_revisit(judge_count *count, const judge_trial *trial, uint32_t variant)
{
    (void)variant;
    const int64_t width = trial->request->width;
    const int64_t height = trial->request->height;
    if (trial->request->problem != BWI_COMMAND_KNIGHT || !trial->has_numbers ||
        !judge_trial_is_plain(trial) || width == 0 || height > MAX_SQUARES / width)
        return false;
    const int64_t x = trial->numbers[BWI_KNIGHT_X];
    const int64_t y = trial->numbers[BWI_KNIGHT_Y];
    const int64_t moves = trial->numbers[BWI_KNIGHT_K];
    if (x < 0 || x >= width || y < 0 || y >= height || moves == 0 || moves > MAX_MOVES)
        return false;
    search state = {.reaches_end = {bit(y * width + x)}, .visits_left = MAX_VISITS};
    find_leaps(&state, width, width * height);
    for (int64_t left = 1; left <= moves; left++)
        for (bwi_u128 later = state.reaches_end[left - 1]; later != 0; later &= later - 1)
            state.reaches_end[left] |= state.leaps[lowest(later)] & ~state.reaches_end[0];
    judge_count_set_word(count, count_from(&state, 0, ~bit(0), moves));
    return state.visits_left >= 0;
}
