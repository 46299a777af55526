#include "app/judge/mistakes.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/wide.h"
#include "board/question.h"

/* ---- What is printed for a count that was held in the wrong type, or reduced wrongly ---- */

static const double DOUBLE_SUM_ERROR = 1e-12;

static bool is_exact(const judge_count *count)
{
    return count->modulus == NULL;
}

/* Sets the count's residue, if that is known. */
static bool get_residue(mpz_t residue, const judge_count *count, const mpz_t modulus)
{
    if (!is_exact(count) && !mpz_divisible_p(count->modulus, modulus))
        return false;
    mpz_mod(residue, count->value, modulus);
    return true;
}

/* C's %, which leaves a negative value negative. */
static void apply_asked_modulus(mpz_t printed, const judge_oracle *oracle)
{
    if (oracle->asked_modulus != NULL)
        mpz_tdiv_r(printed, printed, oracle->asked_modulus);
}

bool judge_print_rightly(mpz_t printed, const judge_count *count, const judge_oracle *oracle)
{
    if (!is_exact(count))
        return oracle->asked_modulus != NULL && get_residue(printed, count, oracle->asked_modulus);
    mpz_set(printed, count->value);
    apply_asked_modulus(printed, oracle);
    return true;
}

/* Printing the count itself under --mod is `not-reduced`, and no other mistake. */
static bool is_unchanged(const mpz_t printed, const judge_count *count)
{
    return is_exact(count) && mpz_cmp(printed, count->value) == 0;
}

/* The first variant of each type. Under --mod it is reduced only at the end, and the next never.
 * Each width has a signed type and then an unsigned one. */
enum { INT32 = 0, UINT32 = 2, INT64 = 4, UINT64 = 6, INT128 = 8, VARIANTS_A_WIDTH = 4 };

static bool wrap(mpz_t printed, const judge_count *count, const judge_oracle *oracle,
                 uint32_t variant)
{
    const uint32_t bits = 32U << (variant / VARIANTS_A_WIDTH);
    const bool is_signed = variant % VARIANTS_A_WIDTH < UINT32;
    mpz_t range;
    mpz_init(range);
    mpz_setbit(range, bits);
    const bool known = get_residue(printed, count, range);
    if (is_signed && mpz_tstbit(printed, bits - 1))
        mpz_sub(printed, printed, range);
    mpz_clear(range);
    if (variant % 2 == 0 || is_unchanged(printed, count))
        apply_asked_modulus(printed, oracle);
    return known;
}

static bool reduced(mpz_t printed, const judge_count *count, const judge_oracle *oracle,
                    uint32_t variant)
{
    if (!is_exact(count) && !mpz_divisible_ui_p(count->modulus, JUDGE_USUAL_MODULI[variant]))
        return false;
    mpz_mod_ui(printed, count->value, JUDGE_USUAL_MODULI[variant]);
    if (is_unchanged(printed, count))
        apply_asked_modulus(printed, oracle);
    return true;
}

static bool not_reduced(mpz_t printed, const judge_count *count, const judge_oracle *oracle,
                        uint32_t variant)
{
    (void)variant;
    mpz_set(printed, count->value);
    return oracle->asked_modulus != NULL && is_exact(count);
}

static bool resembles_not_reduced(const char *token, const judge_count *count,
                                  const judge_oracle *oracle)
{
    mpz_srcptr modulus = oracle->asked_modulus;
    mpz_t claimed;
    mpz_init(claimed);
    const bool resembles = modulus != NULL && mpz_set_str(claimed, token, 10) == 0 &&
                           (mpz_sgn(claimed) < 0 || mpz_cmp(claimed, modulus) >= 0) &&
                           mpz_congruent_p(claimed, count->value, modulus);
    mpz_clear(claimed);
    return resembles;
}

static bool fits_a_double(const judge_count *count)
{
    return is_exact(count) && mpz_sizeinbase(count->value, 2) <= DBL_MAX_EXP;
}

/* The best that a double can do: a count that it cannot hold exposes any sum of doubles. */
static bool in_double(mpz_t printed, const judge_count *count, const judge_oracle *oracle,
                      uint32_t variant)
{
    (void)variant;
    if (!fits_a_double(count))
        return false;
    mpz_set_d(printed, mpz_get_d(count->value));
    apply_asked_modulus(printed, oracle);
    return true;
}

/* Half a unit in the last place of a token such as 1.14923e+06. */
static double printing_error(const char *token)
{
    const char *point = strchr(token, '.');
    const char *exponent = strpbrk(token, "eE");
    const double places = point == NULL ? 0 : (double)strspn(point + 1, "0123456789");
    const double error = pow(10, (exponent == NULL ? 0 : strtod(exponent + 1, NULL)) - places) / 2;
    /* %g drops zeros at the end, but has six digits all the same. */
    return fmin(error, fabs(strtod(token, NULL)) * 5e-6);
}

static bool resembles_double(const char *token, const judge_count *count,
                             const judge_oracle *oracle)
{
    if (strcmp(token, "inf") == 0 || strcmp(token, "Infinity") == 0)
        return !fits_a_double(count);
    char *end = NULL;
    const double claimed = strtod(token, &end);
    if (*end != '\0' || token[strspn(token, "0123456789.eE+-")] != '\0')
        return false;
    mpz_t right;
    mpz_init(right);
    const bool known =
        judge_print_rightly(right, count, oracle) && mpz_sizeinbase(right, 2) <= DBL_MAX_EXP;
    const double value = known ? mpz_get_d(right) : 0;
    mpz_clear(right);
    const bool is_printed_so = strpbrk(token, ".eE") != NULL;
    const bool is_summed_so = value > 0x1p53;
    const double error =
        (is_printed_so ? printing_error(token) : 0) + (is_summed_so ? DOUBLE_SUM_ERROR * value : 0);
    return known && (is_printed_so || is_summed_so) && fabs(claimed - value) <= error;
}

/* ---- Mistakes of logic in counting walks ---- */

static void set_word(judge_count *count, int64_t value)
{
    mpz_set_si(count->value, value);
    count->modulus = NULL;
}

/* Whether the question is the classic one, short of its board's size and how it is written:
 * `paths` with one --horse is the pawn's. */
static bool is_plain(const judge_oracle *oracle)
{
    const bwi_request *request = oracle->request;
    const bool has_pawns_horse = request->problem == BWI_COMMAND_PATHS && request->horse_count == 1;
    for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++)
        if (request->given[option] && (option != BWI_OPTION_HORSE || !has_pawns_horse) &&
            BWI_OPTIONS[option].group == BWI_GROUP_QUESTION && option != BWI_OPTION_BOARD &&
            option != BWI_OPTION_ONE_BASED && option != BWI_OPTION_ROW_COLUMN)
            return false;
    return true;
}

/* Any other variant is the side of a square board. */
enum { SIDES_SWAPPED = 0 };

static bool wrong_board(judge_count *count, const judge_oracle *oracle, uint32_t variant)
{
    const bwi_request *request = oracle->request;
    const int64_t width = variant == SIDES_SWAPPED ? request->height : variant;
    const int64_t height = variant == SIDES_SWAPPED ? request->width : variant;
    if (request->family != BW_WALKS || request->width == 0 || request->given[BWI_OPTION_MAP] ||
        (width == request->width && height == request->height))
        return false;
    bw_question *question = bw_question_copy(request->question);
    bw_question_set_board(question, width, height);
    const bool counted = judge_count_variant(count, oracle, question, oracle->solver.task.query);
    bw_question_free(question);
    return counted;
}

static bool one_based(judge_count *count, const judge_oracle *oracle, uint32_t variant)
{
    (void)variant;
    const bwi_request *request = oracle->request;
    if (request->problem != BWI_COMMAND_KNIGHT || !oracle->has_numbers ||
        request->fields.origin != 0)
        return false;
    const int64_t x = oracle->numbers[BWI_KNIGHT_X];
    const int64_t y = oracle->numbers[BWI_KNIGHT_Y];
    bw_query_set_end(oracle->solver.task.query, x - 1, y - 1);
    const bool counted =
        judge_count_variant(count, oracle, request->question, oracle->solver.task.query);
    bw_query_set_end(oracle->solver.task.query, x, y);
    return counted;
}

static bool zero_moves(judge_count *count, const judge_oracle *oracle, uint32_t variant)
{
    (void)variant;
    set_word(count, 0);
    return oracle->request->family == BW_WALKS &&
           oracle->numbers[oracle->request->fields.count - 1] == 0;
}

/* The knight's walks that repeat no square, by a search of bounded size. Squares are bits. */
enum { MAX_SQUARES = 128, MAX_MOVES = 16, MAX_VISITS = 4000000, WORD_BITS = 64 };

typedef struct {
    bwi_u128 leaps[MAX_SQUARES];
    bwi_u128 reaches_end[MAX_MOVES + 1]; /* the squares that do so in exactly that many moves */
    int64_t visits_left;
} search;

static bwi_u128 square_bit(int64_t square)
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
                state->leaps[from] |= square_bit(to);
        }
}

static int64_t count_from(search *state, int64_t square, bwi_u128 unused, int64_t moves)
{
    if (moves == 0)
        return 1;
    int64_t walks = 0;
    for (bwi_u128 next = state->leaps[square] & unused & state->reaches_end[moves - 1];
         next != 0 && state->visits_left-- > 0; next &= next - 1)
        walks += count_from(state, lowest(next), unused & ~square_bit(lowest(next)), moves - 1);
    return walks;
}

static bool no_revisit(judge_count *count, const judge_oracle *oracle, uint32_t variant)
{
    (void)variant;
    const int64_t width = oracle->request->width;
    const int64_t height = oracle->request->height;
    if (oracle->request->problem != BWI_COMMAND_KNIGHT || !oracle->has_numbers ||
        !is_plain(oracle) || width == 0 || height > MAX_SQUARES / width)
        return false;
    const int64_t x = oracle->numbers[BWI_KNIGHT_X];
    const int64_t y = oracle->numbers[BWI_KNIGHT_Y];
    const int64_t moves = oracle->numbers[BWI_KNIGHT_K];
    if (x < 0 || x >= width || y < 0 || y >= height || moves == 0 || moves > MAX_MOVES)
        return false;
    search state = {.reaches_end = {square_bit(y * width + x)}, .visits_left = MAX_VISITS};
    find_leaps(&state, width, width * height);
    for (int64_t left = 1; left <= moves; left++)
        for (bwi_u128 later = state.reaches_end[left - 1]; later != 0; later &= later - 1)
            state.reaches_end[left] |= state.leaps[lowest(later)] & ~state.reaches_end[0];
    set_word(count, count_from(&state, 0, ~square_bit(0), moves));
    return state.visits_left >= 0;
}

/* ---- Mistakes of logic in counting paths ---- */

typedef struct {
    int64_t n, m;
    bwi_vector horse;
} pawn;

static bool read_pawn(pawn *query, const judge_oracle *oracle)
{
    const int64_t *numbers = oracle->numbers;
    *query = (pawn){numbers[BWI_PATHS_N],
                    numbers[BWI_PATHS_M],
                    {numbers[BWI_PAWN_HORSE_X], numbers[BWI_PAWN_HORSE_Y]}};
    const bwi_request *request = oracle->request;
    if (request->problem != BWI_COMMAND_PATHS)
        return request->problem == BWI_COMMAND_PAWN && oracle->has_numbers;
    if (request->horse_count == 0 || !is_plain(oracle))
        return false;
    query->horse = request->horses[0];
    return oracle->has_numbers && judge_is_modest(query->horse.x) &&
           judge_is_modest(query->horse.y);
}

static bw_question *question_without_horse(const bwi_request *request)
{
    if (request->problem == BWI_COMMAND_PAWN)
        return bw_question_copy(request->question);
    /* With steps right and down from 0,0, an unbounded board changes no count. */
    bw_question *question = bw_question_new();
    if (request->width > 0)
        bw_question_set_board(question, request->width, request->height);
    return question;
}

bool judge_horse_blocks(bwi_vector horse, bwi_vector square)
{
    const int64_t dx = llabs(square.x - horse.x);
    const int64_t dy = llabs(square.y - horse.y);
    return (dx == 0 && dy == 0) || (dx == 1 && dy == 2) || (dx == 2 && dy == 1);
}

static bw_rectangle alone(int64_t x, int64_t y)
{
    return (bw_rectangle){x, x, y, y};
}

enum { HORSE_IGNORED, HORSE_SQUARE, HORSE_SWAPPED, EDGE_NOT_CUT, FAR_EDGE_UNMARKED, END_IGNORED };

/* Changes the question for one of the horse's squares, as a solution with the mistake would. */
static void mark(bw_question *question, const pawn *query, int64_t x, int64_t y, uint32_t variant)
{
    const bool is_horse = x == query->horse.x && y == query->horse.y;
    const bool is_missed =
        variant == HORSE_IGNORED || (variant == HORSE_SQUARE && is_horse) ||
        (variant == FAR_EDGE_UNMARKED && !is_horse && (x >= query->n || y >= query->m)) ||
        (variant == END_IGNORED && x == query->n && y == query->m);
    if (!is_missed)
        bw_question_block(question, variant == HORSE_SWAPPED ? alone(y, x) : alone(x, y));
    if (variant != EDGE_NOT_CUT)
        return;
    /* An edge that is 1 again past a blocked square has one more start there. */
    bw_question_add_starts(question, alone(0, 0));
    if (y == 0 && x >= 0 && x < query->n)
        bw_question_add_starts(question, alone(x + 1, 0));
    if (x == 0 && y >= 0 && y < query->m)
        bw_question_add_starts(question, alone(0, y + 1));
}

static bool wrong_horse(judge_count *count, const judge_oracle *oracle, uint32_t variant)
{
    pawn query;
    if (!read_pawn(&query, oracle) || (variant == EDGE_NOT_CUT && !is_plain(oracle)))
        return false;
    bw_question *question = question_without_horse(oracle->request);
    for (size_t i = 0; i < BWI_HORSE_SQUARES; i++)
        mark(question, &query, query.horse.x + BWI_HORSE_OFFSETS[i][0],
             query.horse.y + BWI_HORSE_OFFSETS[i][1], variant);
    bw_query *end = bw_query_new();
    bw_query_set_end(end, query.n, query.m);
    const bool counted = judge_count_variant(count, oracle, question, end);
    bw_query_free(end);
    bw_question_free(question);
    return counted;
}

static bool start_ignored(judge_count *count, const judge_oracle *oracle, uint32_t variant)
{
    (void)variant;
    if (oracle->request->family != BW_PATHS)
        return false;
    bw_question *question = bw_question_copy(oracle->request->question);
    bw_question_add_rules(question, BW_FREE_START);
    const bool counted = judge_count_variant(count, oracle, question, oracle->solver.task.query);
    bw_question_free(question);
    return counted;
}

static bool marker_printed(judge_count *count, const judge_oracle *oracle, uint32_t variant)
{
    (void)variant;
    pawn query;
    set_word(count, -1);
    return read_pawn(&query, oracle) &&
           judge_horse_blocks(query.horse, (bwi_vector){query.n, query.m});
}

/* ---- The table ---- */

const judge_mistake JUDGE_MISTAKES[] = {
    {"int32", "The count overflowed a signed 32-bit integer. Use a wider type, or big integers.", 2,
     INT32, .arithmetic = wrap, .overflows_word = true},
    {"uint32",
     "The count overflowed an unsigned 32-bit integer. Use a wider type, or big integers.", 2,
     UINT32, .arithmetic = wrap, .overflows_word = true},
    {"int64", "The count overflowed a signed 64-bit integer. Use big integers.", 2, INT64,
     .arithmetic = wrap, .overflows_word = true},
    {"uint64", "The count overflowed an unsigned 64-bit integer. Use big integers.", 2, UINT64,
     .arithmetic = wrap, .overflows_word = true},
    {"int128", "The count overflowed a 128-bit integer. Use big integers.", 4, INT128,
     .arithmetic = wrap},
    {"floating-point", "The count was summed or printed in floating point. Use integers for both.",
     1, .arithmetic = in_double, .resembles = resembles_double},
    {"reduced", "The count was reduced by a modulus that was not asked for. Take that one out.",
     JUDGE_USUAL_MODULUS_COUNT, .arithmetic = reduced},
    {"not-reduced", "The answer is not in 0..M-1. Reduce after every sum, and add M if below 0.", 1,
     .arithmetic = not_reduced, .resembles = resembles_not_reduced},

    {"board-swapped", "The board's sides are exchanged. Bound x by the width and y by the height.",
     1, SIDES_SWAPPED, .logic = wrong_board},
    {"board-size", "The board was taken for 8x8 or 9x9. Check the bounds: the last square counts.",
     2, 8, .logic = wrong_board},
    {"one-based", "Coordinates were read as counting from 1. They count from 0.", 1,
     .logic = one_based},
    {"zero-moves", "K = 0 was answered with 0. Standing at the start is one walk of no moves.", 1,
     .logic = zero_moves},
    {"no-revisit", "Squares were not allowed to repeat. They may, so drop the visited marks.", 1,
     .logic = no_revisit},

    {"horse-ignored", "Nothing was blocked. Block the horse's square and the 8 that it attacks.", 1,
     HORSE_IGNORED, .logic = wrong_horse},
    {"horse-square", "The horse's own square was left free. Block it as well.", 1, HORSE_SQUARE,
     .logic = wrong_horse},
    {"horse-swapped", "The horse's x and y are exchanged. Read them in the same order as N and M.",
     1, HORSE_SWAPPED, .logic = wrong_horse},
    {"edge-not-cut", "The first row and column stay 1 past a blocked square. Make the rest 0.", 1,
     EDGE_NOT_CUT, .logic = wrong_horse},
    {"far-edge-unmarked", "Attacks on the last row and column were missed. Test <= N, not < N.", 1,
     FAR_EDGE_UNMARKED, .logic = wrong_horse},
    {"start-ignored", "A blocked start was left anyway. Start with 0 paths if it is blocked.", 1,
     .logic = start_ignored},
    {"end-ignored",
     "A blocked end was entered anyway. Test for a block before testing for the end.", 1,
     END_IGNORED, .logic = wrong_horse},
    {"marker-printed", "The table's mark for a blocked end was printed. Print 0 in its place.", 1,
     .logic = marker_printed},
};

const size_t JUDGE_MISTAKE_COUNT = BWI_LENGTH(JUDGE_MISTAKES);

_Static_assert(BWI_LENGTH(JUDGE_MISTAKES) <= JUDGE_MAX_MISTAKES, "a mistake is one bit of a word");
