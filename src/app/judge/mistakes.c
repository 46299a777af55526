#include "app/judge/mistakes.h"

#include "board/question.h"

/* ---- Counts ---- */

enum { WIDEST_TYPE_BITS = 128 };

/* Those that a solution might reduce by unasked. */
static const uint64_t USUAL_MODULI[] = {1000000007, 1000000009, 998244353, 1000000000,
                                        1000007,    100003,     10007};

static const bw_context FRUGAL = {.threads = 1, .max_memory = 128 << 20, .max_seconds = 0.03};

void judge_trial_init(judge_trial *trial, const bwi_solver *solver)
{
    const bwi_request *request = solver->request;
    *trial = (judge_trial){.request = request,
                           .query = solver->query,
                           .has_fractions = solver->counter->may_be_fraction};
    mpz_inits(trial->wide_modulus, trial->truth.value, trial->mistaken.value, NULL);
    mpz_setbit(trial->wide_modulus, WIDEST_TYPE_BITS);
    for (size_t i = 0; i < BWI_LENGTH(USUAL_MODULI); i++)
        mpz_lcm_ui(trial->wide_modulus, trial->wide_modulus, USUAL_MODULI[i]);
    if (request->form == BW_FORM_RESIDUE) {
        trial->truth.asked = trial->mistaken.asked = request->parameter;
        mpz_lcm(trial->wide_modulus, trial->wide_modulus, request->parameter);
    }
}

void judge_trial_clear(judge_trial *trial)
{
    mpz_clears(trial->wide_modulus, trial->truth.value, trial->mistaken.value, NULL);
}

/* Exactly, or else by the widest modulus that is cheap. False if none is, or it makes no sense. */
static bool count_cheaply(judge_count *count, const judge_trial *trial, const bw_question *question,
                          const bw_query *query)
{
    const mpz_srcptr moduli[] = {NULL, trial->wide_modulus, count->asked};
    const size_t tries = count->asked != NULL ? 3 : 2;
    bw_context context = FRUGAL;
    bw_answer *answer = bw_answer_new();
    bool counted = false;
    for (size_t i = trial->has_fractions ? 2 : 0; i < tries && !counted; i++) {
        const bw_form form = moduli[i] == NULL ? BW_FORM_EXACT : BW_FORM_RESIDUE;
        bw_counter *counter = NULL;
        counted = bw_counter_new(&counter, trial->request->family, question, form, moduli[i],
                                 &context) == BW_OK &&
                  bw_count(answer, counter, query, &context) == BW_OK;
        count->modulus = moduli[i];
        bw_counter_free(counter);
    }
    bw_answer_get_mpz(count->value, answer);
    count->is_marker = false;
    bw_answer_free(answer);
    return counted;
}

/* In one pass, since turning millions of digits into binary would be slow. */
static void reduce_digits(judge_count *count, const char *digits, const mpz_t modulus)
{
    static const uint64_t FULL_WORD = UINT64_C(1000000000000000000);
    count->modulus = modulus;
    mpz_set_ui(count->value, 0);
    const bool is_negative = *digits == '-';
    for (digits += is_negative; *digits != '\0';) {
        uint64_t word = 0;
        uint64_t scale = 1;
        for (; *digits != '\0' && scale < FULL_WORD; scale *= 10)
            word = 10 * word + (uint64_t)(*digits++ - '0');
        mpz_mul_ui(count->value, count->value, scale);
        (is_negative ? mpz_sub_ui : mpz_add_ui)(count->value, count->value, word);
        mpz_mod(count->value, count->value, modulus);
    }
}

void judge_find_truth(judge_trial *trial, const char *expected)
{
    judge_count *truth = &trial->truth;
    if (truth->asked != NULL && count_cheaply(truth, trial, trial->request->question, trial->query))
        return;
    truth->modulus = truth->asked;
    if (truth->asked == NULL && strlen(expected) > JUDGE_MAX_DIAGNOSED_DIGITS)
        reduce_digits(truth, expected, trial->wide_modulus);
    else
        (void)mpz_set_str(truth->value, expected, 10);
}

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

/* Printing the count itself under --mod is `not-reduced`, and no other mistake. */
static bool is_unchanged(const mpz_t printed, const judge_count *count)
{
    return is_exact(count) && mpz_cmp(printed, count->value) == 0;
}

/* The count itself is reduced rightly; all else by C's %, which leaves a negative value so. */
static void apply_asked_modulus(mpz_t printed, const judge_count *count)
{
    if (count->asked != NULL)
        (is_unchanged(printed, count) && !count->is_marker ? mpz_mod : mpz_tdiv_r)(printed, printed,
                                                                                   count->asked);
}

bool judge_print_rightly(mpz_t printed, const judge_count *count)
{
    if (!is_exact(count))
        return count->asked != NULL && get_residue(printed, count, count->asked);
    mpz_set(printed, count->value);
    apply_asked_modulus(printed, count);
    return true;
}

/* The first variant of each type. Under --mod it is reduced only at the end, and the next never.
 * Each width has a signed type and then an unsigned one. */
enum { INT32 = 0, UINT32 = 2, INT64 = 4, UINT64 = 6, INT128 = 8, VARIANTS_A_WIDTH = 4 };

static bool wrap(mpz_t printed, const judge_count *count, uint32_t variant)
{
    const uint32_t bits = 32U << (variant / VARIANTS_A_WIDTH);
    const bool is_signed = variant % VARIANTS_A_WIDTH < UINT32;
    BWI_TEMPORARY(mpz, range);
    mpz_setbit(range, bits);
    const bool known = get_residue(printed, count, range);
    if (is_signed && mpz_tstbit(printed, bits - 1))
        mpz_sub(printed, printed, range);
    if (variant % 2 == 0 || is_unchanged(printed, count))
        apply_asked_modulus(printed, count);
    return known;
}

static bool reduced(mpz_t printed, const judge_count *count, uint32_t variant)
{
    if (!is_exact(count) && !mpz_divisible_ui_p(count->modulus, USUAL_MODULI[variant]))
        return false;
    mpz_mod_ui(printed, count->value, USUAL_MODULI[variant]);
    if (is_unchanged(printed, count))
        apply_asked_modulus(printed, count);
    return true;
}

static bool not_reduced(mpz_t printed, const judge_count *count, uint32_t variant)
{
    (void)variant;
    mpz_set(printed, count->value);
    return count->asked != NULL && is_exact(count);
}

static bool resembles_not_reduced(const char *token, const judge_count *count)
{
    BWI_TEMPORARY(mpz, claimed);
    return count->asked != NULL && mpz_set_str(claimed, token, 10) == 0 &&
           (mpz_sgn(claimed) < 0 || mpz_cmp(claimed, count->asked) >= 0) &&
           mpz_congruent_p(claimed, count->value, count->asked);
}

static bool fits_a_double(const judge_count *count)
{
    return is_exact(count) && mpz_sizeinbase(count->value, 2) <= DBL_MAX_EXP;
}

/* The best that a double can do: a count that it cannot hold exposes any sum of doubles. */
static bool in_double(mpz_t printed, const judge_count *count, uint32_t variant)
{
    (void)variant;
    if (!fits_a_double(count))
        return false;
    mpz_set_d(printed, mpz_get_d(count->value));
    apply_asked_modulus(printed, count);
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

static bool resembles_double(const char *token, const judge_count *count)
{
    if (strcmp(token, "inf") == 0 || strcmp(token, "Infinity") == 0)
        return !fits_a_double(count);
    char *end = NULL;
    const double claimed = strtod(token, &end);
    if (*end != '\0' || token[strspn(token, "0123456789.eE+-")] != '\0')
        return false;
    BWI_TEMPORARY(mpz, right);
    if (!judge_print_rightly(right, count) || mpz_sizeinbase(right, 2) > DBL_MAX_EXP)
        return false;
    const double value = mpz_get_d(right);
    const bool is_printed_so = strpbrk(token, ".eE") != NULL;
    const bool is_summed_so = fabs(value) > 0x1p53;
    const double error = (is_printed_so ? printing_error(token) : 0) +
                         (is_summed_so ? DOUBLE_SUM_ERROR * fabs(value) : 0);
    return (is_printed_so || is_summed_so) && fabs(claimed - value) <= error;
}

/* ---- Mistakes of logic in counting walks ---- */

static void set_word(judge_count *count, int64_t value)
{
    mpz_set_si(count->value, value);
    count->modulus = NULL;
    count->is_marker = value < 0;
}

/* Counts a changed question in place of the true one, and frees it. */
static bool count_instead(judge_trial *trial, bw_question *question, const bw_query *query)
{
    const bool counted = count_cheaply(&trial->mistaken, trial, question, query);
    bw_question_free(question);
    return counted;
}

/* Small enough to reason about: sums and differences of such numbers cannot overflow. */
static bool is_modest(int64_t x, int64_t y)
{
    return bwi_magnitude(x) < UINT64_C(1) << 61 && bwi_magnitude(y) < UINT64_C(1) << 61;
}

/* Whether the question is the classic one, short of its board's size and how it is written:
 * `paths` with one --horse is the pawn's. */
static bool is_plain(const bwi_request *request)
{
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

static bool wrong_board(judge_trial *trial, uint32_t variant)
{
    const bwi_request *request = trial->request;
    const int64_t *sides = request->sides.at;
    const int64_t width = variant == SIDES_SWAPPED ? sides[1] : variant;
    const int64_t height = variant == SIDES_SWAPPED ? sides[0] : variant;
    if (request->family != BW_WALKS || request->fields.dimension != 2 ||
        !bwi_request_is_bounded(request) || request->given[BWI_OPTION_MAP] ||
        (width == sides[0] && height == sides[1]))
        return false;
    bw_question *question = bw_question_copy(request->question);
    bw_question_set_board(question, width, height);
    return count_instead(trial, question, trial->query);
}

static bool one_based(judge_trial *trial, uint32_t variant)
{
    (void)variant;
    const bwi_request *request = trial->request;
    bw_query moved = *trial->query;
    bw_query_set_end(&moved, moved.end.x - 1, moved.end.y - 1);
    return request->problem == BWI_COMMAND_KNIGHT && request->fields.origin == 0 &&
           is_modest(moved.end.x, moved.end.y) &&
           count_cheaply(&trial->mistaken, trial, request->question, &moved);
}

static bool zero_moves(judge_trial *trial, uint32_t variant)
{
    (void)variant;
    set_word(&trial->mistaken, 0);
    return trial->request->family == BW_WALKS && trial->request->problem != BWI_COMMAND_TERM &&
           bwi_index_word(&trial->query->length) == 0;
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

static int64_t count_from(search *state, int64_t square, bwi_u128 unused, uint64_t moves)
{
    if (moves == 0)
        return 1;
    int64_t walks = 0;
    for (bwi_u128 next = state->leaps[square] & unused & state->reaches_end[moves - 1];
         next != 0 && state->visits_left-- > 0; next &= next - 1)
        walks += count_from(state, lowest(next), unused & ~square_bit(lowest(next)), moves - 1);
    return walks;
}

static bool no_revisit(judge_trial *trial, uint32_t variant)
{
    (void)variant;
    const int64_t width = trial->request->sides.at[0];
    const int64_t height = trial->request->sides.at[1];
    if (trial->request->problem != BWI_COMMAND_KNIGHT || !is_plain(trial->request) ||
        !bwi_request_is_bounded(trial->request) || height > MAX_SQUARES / width)
        return false;
    const int64_t x = trial->query->end.x;
    const int64_t y = trial->query->end.y;
    const uint64_t moves = bwi_index_word(&trial->query->length);
    if (x < 0 || x >= width || y < 0 || y >= height || moves == 0 || moves > MAX_MOVES)
        return false;
    search state = {.reaches_end = {square_bit(y * width + x)}, .visits_left = MAX_VISITS};
    find_leaps(&state, width, width * height);
    for (uint64_t left = 1; left <= moves; left++)
        for (bwi_u128 later = state.reaches_end[left - 1]; later != 0; later &= later - 1)
            state.reaches_end[left] |= state.leaps[lowest(later)] & ~state.reaches_end[0];
    set_word(&trial->mistaken, count_from(&state, 0, ~square_bit(0), moves));
    return state.visits_left >= 0;
}

/* ---- Mistakes of logic in counting paths ---- */

/* False unless the query is the pawn's, or the same asked as `paths`. */
static bool find_horse(bwi_vector *horse, const judge_trial *trial)
{
    const bwi_request *request = trial->request;
    const bw_query *query = trial->query;
    if (request->problem == BWI_COMMAND_PAWN)
        *horse = query->horse;
    else if (request->problem == BWI_COMMAND_PATHS && request->horse_count > 0 && is_plain(request))
        *horse = request->horses[0];
    else
        return false;
    return is_modest(horse->x, horse->y) && is_modest(query->end.x, query->end.y);
}

static bw_question *question_without_horse(const bwi_request *request)
{
    if (request->problem == BWI_COMMAND_PAWN)
        return bw_question_copy(request->question);
    bw_question *question = bw_question_new();
    if (request->given[BWI_OPTION_BOARD])
        bw_question_set_sides(question, request->sides);
    return question;
}

bool judge_horse_blocks(bwi_vector horse, bwi_vector square)
{
    const int64_t dx = llabs(square.x - horse.x);
    const int64_t dy = llabs(square.y - horse.y);
    return (dx == 0 && dy == 0) || (dx == 1 && dy == 2) || (dx == 2 && dy == 1);
}

enum { HORSE_IGNORED, HORSE_SQUARE, HORSE_SWAPPED, EDGE_NOT_CUT, FAR_EDGE_UNMARKED, END_IGNORED };

/* Changes the question for one of the horse's squares, as a solution with the mistake would. */
static void mark(bw_question *question, const bw_query *query, bwi_vector horse,
                 const int8_t offset[2], uint32_t variant)
{
    const int64_t x = horse.x + offset[0];
    const int64_t y = horse.y + offset[1];
    const bool is_horse = offset[0] == 0 && offset[1] == 0;
    const bool is_missed =
        variant == HORSE_IGNORED || (variant == HORSE_SQUARE && is_horse) ||
        (variant == FAR_EDGE_UNMARKED && !is_horse && (x >= query->end.x || y >= query->end.y)) ||
        (variant == END_IGNORED && x == query->end.x && y == query->end.y);
    if (!is_missed)
        bw_question_block(question, variant == HORSE_SWAPPED ? bwi_square(y, x) : bwi_square(x, y));
    if (variant != EDGE_NOT_CUT)
        return;
    /* An edge that is 1 again past a blocked square has one more start there. */
    bw_question_add_starts(question, bwi_square(0, 0));
    if (y == 0 && x >= 0 && x < query->end.x)
        bw_question_add_starts(question, bwi_square(x + 1, 0));
    if (x == 0 && y >= 0 && y < query->end.y)
        bw_question_add_starts(question, bwi_square(0, y + 1));
}

static bool wrong_horse(judge_trial *trial, uint32_t variant)
{
    bwi_vector horse;
    if (!find_horse(&horse, trial) || (variant == EDGE_NOT_CUT && !is_plain(trial->request)))
        return false;
    bw_question *question = question_without_horse(trial->request);
    bw_query query = *trial->query;
    query.has_horse = false;
    for (size_t i = 0; i < BWI_HORSE_SQUARES; i++)
        mark(question, &query, horse, BWI_HORSE_OFFSETS[i], variant);
    return count_instead(trial, question, &query);
}

static bool start_ignored(judge_trial *trial, uint32_t variant)
{
    (void)variant;
    if (trial->request->family != BW_PATHS)
        return false;
    bw_question *question = bw_question_copy(trial->request->question);
    bw_question_add_rules(question, BW_FREE_START);
    return count_instead(trial, question, trial->query);
}

static bool marker_printed(judge_trial *trial, uint32_t variant)
{
    (void)variant;
    bwi_vector horse;
    set_word(&trial->mistaken, -1);
    return find_horse(&horse, trial) && judge_horse_blocks(horse, trial->query->end);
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
     BWI_LENGTH(USUAL_MODULI), .arithmetic = reduced},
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
