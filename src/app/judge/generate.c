#include "app/judge/generate.h"

#include "app/judge/mistakes.h"
#include "base/random.h"

/* ---- Small, large and extreme queries ---- */

enum {
    SMALL_KNIGHT = 12,  /* bounds the end and K */
    SMALL_PAWN = 5,     /* bounds every number */
    GROWING_SIZE = 160, /* past 2^128 for any piece that has a choice of moves */
    DRAWS_FOR_NONZERO = 100,
    ZERO_AT_MOST_EVERY = 16
};

/* The least value of a field that is within `reach` of home, and the greatest. */
static int64_t below_home(const judge_space *space, size_t field, int64_t reach)
{
    return space->home[field] - FLINT_MIN(space->home[field], reach);
}

static int64_t above_home(const judge_space *space, size_t field, int64_t reach)
{
    return FLINT_MIN(space->most[field], space->home[field] + reach);
}

static judge_query knight(int64_t x, int64_t y, int64_t k)
{
    return (judge_query){{x, y, k, 0}};
}

static judge_query pawn(int64_t n, int64_t m, int64_t horse_x, int64_t horse_y)
{
    return (judge_query){{n, m, horse_x, horse_y}};
}

/* Unless the list has it. */
static void add_legal(judge_queries *list, const judge_space *space, judge_query query)
{
    if (judge_is_legal(space, query) && !judge_queries_hold(list, query))
        judge_queries_add(list, query);
}

/* The one in the problem's statement. */
static void add_sample(judge_queries *list, const judge_space *space)
{
    const int64_t origin = space->solver.request->fields.origin;
    add_legal(list, space,
              space->is_knight ? knight(7 - origin, 7 - origin, 10)
                               : pawn(6 - origin, 6 - origin, 3 - origin, 3 - origin));
}

/* An insertion sort, since qsort cannot be told of the space. */
static void insert_in_order(judge_queries *list, const judge_space *space, judge_query query)
{
    judge_queries_add(list, query);
    size_t place = list->count - 1;
    for (; place > 0 && judge_is_smaller(space, query, list->items[place - 1]); place--)
        list->items[place] = list->items[place - 1];
    list->items[place] = query;
}

/* A horse on the end itself would hide what a solution does with an end that is only attacked. */
static bool has_horse_on_end(const judge_space *space, judge_query query)
{
    const int64_t *numbers = query.numbers;
    return !space->is_knight && numbers[BWI_PAWN_HORSE_X] == numbers[BWI_PATHS_N] &&
           numbers[BWI_PAWN_HORSE_Y] == numbers[BWI_PATHS_M];
}

void judge_add_small(judge_queries *list, const judge_space *space)
{
    const int64_t bound = space->is_knight ? SMALL_KNIGHT : SMALL_PAWN;
    judge_query first = {{0}};
    for (size_t field = 0; field < space->fields; field++)
        first.numbers[field] =
            space->least[field] > 1 ? space->least[field] : below_home(space, field, bound / 2);
    judge_query query = first;
    for (size_t field = 0; field < space->fields;) {
        if (judge_is_legal(space, query) && !has_horse_on_end(space, query))
            insert_in_order(list, space, query);
        for (field = 0;
             field < space->fields && ++query.numbers[field] > first.numbers[field] + bound;
             field++)
            query.numbers[field] = first.numbers[field];
    }
}

/* Walks gather in the middle of a small board, and near the start of a large one. */
static int64_t busy_line(const judge_space *space, size_t field)
{
    const int64_t low = below_home(space, field, SMALL_KNIGHT / 2);
    return low + FLINT_MIN(space->most[field] - low, SMALL_KNIGHT) / 2;
}

static void add_busy_ends(judge_queries *list, const judge_space *space, int64_t k)
{
    const int64_t x = busy_line(space, BWI_KNIGHT_X);
    const int64_t y = busy_line(space, BWI_KNIGHT_Y);
    for (int64_t dx = 0; dx >= -2; dx--)
        for (int64_t dy = 1; dy >= -2; dy--)
            add_legal(list, space, knight(x + dx, y + dy, k));
}

/* A horse in a far corner, or past it, blocks the fewest paths. */
static void add_open_boards(judge_queries *list, const judge_space *space, int64_t n, int64_t m)
{
    const int64_t *most = space->most;
    add_legal(list, space, pawn(n, m, most[BWI_PAWN_HORSE_X], 0));
    add_legal(list, space, pawn(n, m, 0, most[BWI_PAWN_HORSE_Y]));
}

/* Ones whose counts are the largest for their size, growing as far as any type overflows. */
static void add_growing(judge_queries *list, const judge_space *space)
{
    const int64_t *most = space->most;
    for (int64_t size = 1; size <= GROWING_SIZE; size++) {
        const int64_t n = FLINT_MIN(size, most[BWI_PATHS_N]);
        if (space->is_knight) {
            add_busy_ends(list, space, size);
        } else {
            add_open_boards(list, space, n, FLINT_MIN(size - 1, most[BWI_PATHS_M]));
            add_open_boards(list, space, n, FLINT_MIN(size, most[BWI_PATHS_M]));
        }
    }
}

/* Adds the first candidate whose answer is not 0, or else the first. */
static bw_status add_first_nonzero(judge_queries *list, judge_space *space,
                                   const judge_queries *candidates)
{
    size_t tried = 0;
    while (tried < candidates->count && (tried == 0 || space->is_zero))
        BWI_TRY(judge_ask(space, candidates->items[tried++]));
    if (tried > 0)
        add_legal(list, space, candidates->items[space->is_zero ? 0 : tried - 1]);
    return BW_OK;
}

/* The largest size, with an answer that is not 0 if there is one. */
static bw_status add_largest(judge_queries *list, judge_space *space)
{
    const int64_t *most = space->most;
    const int64_t n = most[BWI_PATHS_N];
    const int64_t m = most[BWI_PATHS_M];
    BWI_SCOPED(judge_queries_clear) judge_queries candidates = {0};
    if (space->is_knight) {
        add_busy_ends(&candidates, space, most[BWI_KNIGHT_K]);
        add_legal(&candidates, space, knight(1, 2, most[BWI_KNIGHT_K]));
        add_legal(&candidates, space, knight(0, 0, most[BWI_KNIGHT_K]));
    } else {
        add_legal(&candidates, space, pawn(n, m, n / 2, m / 4));
        add_open_boards(&candidates, space, n, m);
    }
    return add_first_nonzero(list, space, &candidates);
}

/* Each is a fraction, in halves, of the way across: the corners, then the edges' middles. */
static const int8_t RIM[][2] = {{0, 0}, {2, 0}, {0, 2}, {2, 2}, {1, 0}, {0, 1}, {2, 1}, {1, 2}};

static int64_t across(const judge_space *space, size_t field, int64_t reach, int64_t halves)
{
    const int64_t low = below_home(space, field, reach);
    return low + (above_home(space, field, reach) - low) * halves / 2;
}

/* Where the board's own rim is out of the knight's reach, that of a nearer box stands for it. */
static bw_status add_rim_end(judge_queries *list, judge_space *space, const int8_t place[2])
{
    const int64_t k = space->most[BWI_KNIGHT_K];
    BWI_SCOPED(judge_queries_clear) judge_queries candidates = {0};
    for (int64_t stride = 2; stride > 0; stride--) {
        const int64_t x = across(space, BWI_KNIGHT_X, stride * k, place[0]);
        const int64_t y = across(space, BWI_KNIGHT_Y, stride * k, place[1]);
        add_legal(&candidates, space, knight(x, y, k));
        add_legal(&candidates, space, knight(x, y, k - 1));
    }
    return add_first_nonzero(list, space, &candidates);
}

static void add_rim_horse(judge_queries *list, const judge_space *space, const int8_t place[2])
{
    const int64_t n = space->most[BWI_PATHS_N];
    const int64_t m = space->most[BWI_PATHS_M];
    if (place[0] != 0 || place[1] != 0) {
        add_legal(list, space, pawn(n, m, n * place[0] / 2, m * place[1] / 2));
        return;
    }
    /* The start's own corner is not legal, so these stand beside it. */
    add_legal(list, space, pawn(n, m, 1, 1));
    add_legal(list, space, pawn(n, m, 0, 1));
}

/* The horse, or the knight's end, at each edge and corner. */
static bw_status add_edges(judge_queries *list, judge_space *space)
{
    for (size_t i = 0; i < BWI_LENGTH(RIM); i++) {
        if (space->is_knight)
            BWI_TRY(add_rim_end(list, space, RIM[i]));
        else
            add_rim_horse(list, space, RIM[i]);
    }
    /* An end of the wrong colour, or a horse that attacks from off the board. */
    const int64_t *most = space->most;
    const int64_t n = most[BWI_PATHS_N];
    const int64_t m = most[BWI_PATHS_M];
    add_legal(list, space,
              space->is_knight ? knight(1 - most[BWI_KNIGHT_K] % 2, 2, most[BWI_KNIGHT_K])
                               : pawn(n - 1, m / 2, n, m / 4));
    return BW_OK;
}

/* ---- Random queries ---- */

static int64_t draw_between(judge_space *space, int64_t low, int64_t high)
{
    return low + (int64_t)(bwi_random_next(&space->random) % (uint64_t)(high - low + 1));
}

/* Now and then from a random order of magnitude, so that a large limit has small cases too. */
static int64_t draw_size(judge_space *space, size_t field)
{
    int64_t most = space->most[field];
    if (draw_between(space, 0, 3) == 0)
        while (most / 4 > space->least[field] + SMALL_PAWN && draw_between(space, 0, 7) != 0)
            most /= 4;
    return draw_between(space, space->least[field], most);
}

/* Mostly within `near` of home, past which a number matters little. */
static int64_t draw_near(judge_space *space, size_t field, int64_t near)
{
    if (draw_between(space, 0, 7) == 0)
        return draw_between(space, 0, space->most[field]);
    return draw_between(space, below_home(space, field, near), above_home(space, field, near));
}

static judge_query draw_any(judge_space *space)
{
    judge_query query = {{0}};
    int64_t *numbers = query.numbers;
    do {
        if (space->is_knight) {
            numbers[BWI_KNIGHT_K] = draw_size(space, BWI_KNIGHT_K);
            numbers[BWI_KNIGHT_X] = draw_near(space, BWI_KNIGHT_X, 2 * numbers[BWI_KNIGHT_K]);
            numbers[BWI_KNIGHT_Y] = draw_near(space, BWI_KNIGHT_Y, 2 * numbers[BWI_KNIGHT_K]);
        } else {
            numbers[BWI_PATHS_N] = draw_size(space, BWI_PATHS_N);
            numbers[BWI_PATHS_M] = draw_size(space, BWI_PATHS_M);
            numbers[BWI_PAWN_HORSE_X] = draw_near(space, BWI_PAWN_HORSE_X, numbers[0] + 2);
            numbers[BWI_PAWN_HORSE_Y] = draw_near(space, BWI_PAWN_HORSE_Y, numbers[1] + 2);
        }
    } while (!judge_is_legal(space, query));
    return query;
}

bw_status judge_draw(judge_query *query, judge_space *space, bool allows_zero)
{
    for (uint32_t draws = 0; draws < DRAWS_FOR_NONZERO; draws++) {
        *query = draw_any(space);
        if (allows_zero)
            break;
        BWI_TRY(judge_ask(space, *query));
        if (!space->is_zero)
            break;
    }
    return BW_OK;
}

bw_status judge_fill_input(judge_queries *input, judge_space *space, judge_query first)
{
    const bwi_request *request = space->solver.request;
    input->count = 0;
    judge_queries_add(input, first);
    while (request->given[BWI_OPTION_QUERIES] && input->count < request->queries) {
        judge_query query;
        BWI_TRY(judge_draw(&query, space, (input->count + 1) % ZERO_AT_MOST_EVERY == 0));
        judge_queries_add(input, query);
    }
    return BW_OK;
}

/* ---- Queries that expose the known mistakes, found by running their models ---- */

/* By a count of this size, every mistake of arithmetic that can show has shown. */
enum { AMPLE_BITS = 160 };

typedef struct {
    const judge_mistake *mistake;
    uint32_t variant;
    enum { UNSEEN, SEEN_AT_ZERO, SEEN } state; /* at zero: only where the right answer is 0 */
    judge_query query;                         /* the first that brought it to that state */
} target;

/* Kinds of mistakes, as bits. Those that overflow a word are of arithmetic too. */
enum { OF_ARITHMETIC = 1, OF_LOGIC = 2, OVERFLOWS_WORD = 4 };

/* One for each variant of each mistake, and then one whose mistake is NULL. */
static target *new_targets(void)
{
    size_t count = 0;
    for (size_t i = 0; i < JUDGE_MISTAKE_COUNT; i++)
        count += JUDGE_MISTAKES[i].variants;
    target *targets = bwi_new(count + 1, sizeof *targets);
    for (size_t i = 0, next = 0; i < JUDGE_MISTAKE_COUNT; i++)
        for (uint32_t j = 0; j < JUDGE_MISTAKES[i].variants; j++)
            targets[next++] = (target){&JUDGE_MISTAKES[i], .variant = JUDGE_MISTAKES[i].first + j};
    return targets;
}

static bool is_among(const judge_mistake *mistake, uint32_t kinds)
{
    const uint32_t kind = mistake->logic != NULL ? OF_LOGIC : OF_ARITHMETIC;
    return (kinds & (mistake->overflows_word ? kind | OVERFLOWS_WORD : kind)) != 0;
}

/* Whether a solution with the target's mistake gets the query wrong. */
static bool is_exposed(const target *aim, const judge_trial *trial)
{
    BWI_TEMPORARY(mpz, right);
    BWI_TEMPORARY(mpz, printed);
    const bool modelled = aim->mistake->logic != NULL
                              ? judge_print_rightly(printed, &trial->mistaken)
                              : aim->mistake->arithmetic(printed, &trial->truth, aim->variant);
    /* A count too long to hold is not one that a wrap prints. */
    return modelled && (!judge_print_rightly(right, &trial->truth) || mpz_cmp(printed, right) != 0);
}

/* Runs the models of those kinds. Sets `is_ample` if the count is past AMPLE_BITS, or already too
 * costly for them to know. */
static bw_status try_query(bool *is_ample, target *targets, uint32_t kinds, judge_space *space,
                           judge_query query)
{
    BWI_TRY(bwi_solver_set(&space->solver, judge_row_of(space, query)));
    BWI_LOCAL(judge_trial, trial, &space->solver);
    bool knows_truth = false;
    for (target *aim = targets; aim->mistake != NULL; aim++) {
        if (aim->state == SEEN || !is_among(aim->mistake, kinds) ||
            (aim->mistake->logic != NULL && !aim->mistake->logic(&trial, aim->variant)))
            continue;
        /* The truth may be costly, so it is sought once, and only if some model applies. */
        if (!knows_truth) {
            BWI_TRY(judge_ask(space, query));
            judge_find_truth(&trial, space->answer.text);
            knows_truth = true;
        }
        if ((aim->state == UNSEEN || !space->is_zero) && is_exposed(aim, &trial)) {
            aim->state = space->is_zero ? SEEN_AT_ZERO : SEEN;
            aim->query = query;
        }
    }
    mpz_srcptr modulus = trial.truth.modulus;
    *is_ample = mpz_sizeinbase(trial.truth.value, 2) > AMPLE_BITS ||
                (modulus != NULL && !mpz_divisible_p(modulus, trial.wide_modulus));
    return BW_OK;
}

/* Mistakes of logic show on small queries, and those of arithmetic as the counts grow. */
static bw_status seek(target *targets, uint32_t kind, judge_space *space)
{
    BWI_SCOPED(judge_queries_clear) judge_queries candidates = {0};
    (kind == OF_LOGIC ? judge_add_small : add_growing)(&candidates, space);
    bool is_ample = false;
    for (size_t i = 0; i < candidates.count && (kind == OF_LOGIC || !is_ample); i++) {
        BWI_TRY(try_query(&is_ample, targets, kind, space, candidates.items[i]));
        const double fraction = (double)i / (double)candidates.count;
        BWI_TRY(bwi_progress(space->solver.context, "aiming", fraction));
    }
    return BW_OK;
}

static void add_found(judge_queries *list, const judge_space *space, const target *targets)
{
    for (const target *aim = targets; aim->mistake != NULL; aim++)
        if (aim->state != UNSEEN)
            add_legal(list, space, aim->query);
}

/* Adds the query of each target that the list does not expose by then. */
static bw_status add_sparingly(judge_queries *list, judge_space *space, const target *found)
{
    BWI_FREED target *exposed = new_targets();
    bool is_ample = false;
    for (size_t i = 0, tried = 0; exposed[i].mistake != NULL; i++) {
        while (tried < list->count)
            BWI_TRY(try_query(&is_ample, exposed, OF_ARITHMETIC | OF_LOGIC, space,
                              list->items[tried++]));
        if (exposed[i].state == UNSEEN && found[i].state != UNSEEN)
            add_legal(list, space, found[i].query);
    }
    return BW_OK;
}

bw_status judge_add_planned(judge_queries *list, judge_space *space)
{
    add_sample(list, space);
    BWI_FREED target *targets = new_targets();
    BWI_TRY(seek(targets, OF_ARITHMETIC, space));
    BWI_TRY(seek(targets, OF_LOGIC, space));
    add_found(list, space, targets);
    BWI_TRY(add_largest(list, space));
    return add_edges(list, space);
}

bw_status judge_add_by_need(judge_queries *list, size_t *needed, judge_space *space)
{
    add_sample(list, space);
    BWI_TRY(add_largest(list, space));
    BWI_FREED target *targets = new_targets();
    BWI_TRY(seek(targets, OF_ARITHMETIC, space));
    BWI_TRY(seek(targets, OF_LOGIC, space));
    BWI_TRY(add_sparingly(list, space, targets));
    BWI_TRY(add_edges(list, space));
    *needed = list->count;
    add_found(list, space, targets);
    return BW_OK;
}

bw_status judge_add_overflows(judge_queries *list, judge_space *space)
{
    BWI_FREED target *targets = new_targets();
    BWI_TRY(seek(targets, OVERFLOWS_WORD, space));
    add_found(list, space, targets);
    return BW_OK;
}
