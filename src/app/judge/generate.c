#include "app/judge/generate.h"

#include "app/judge/mistakes.h"
#include "base/context.h"
#include "base/memory.h"
#include "base/random.h"

/* ---- Small, large and extreme queries ---- */

enum {
    SMALL_KNIGHT = 12,  /* bounds the end and K */
    SMALL_PAWN = 5,     /* bounds every number */
    GROWING_SIZE = 160, /* past 2^128 for any piece that has a choice of moves */
    DRAWS_FOR_NONZERO = 100,
    ZERO_AT_MOST_EVERY = 16
};

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* The least value of a field that is within `reach` of home, and the greatest. */
static int64_t below_home(const judge_space *space, size_t field, int64_t reach)
{
    return space->home[field] - least(space->home[field], reach);
}

static int64_t above_home(const judge_space *space, size_t field, int64_t reach)
{
    return least(space->most[field], space->home[field] + reach);
}

static judge_query knight(int64_t x, int64_t y, int64_t k)
{
    return (judge_query){{x, y, k, 0}};
}

static judge_query pawn(int64_t n, int64_t m, int64_t horse_x, int64_t horse_y)
{
    return (judge_query){{n, m, horse_x, horse_y}};
}

void judge_add_legal(judge_queries *list, const judge_space *space, judge_query query)
{
    if (judge_is_legal(space, query) && !judge_queries_hold(list, query))
        judge_queries_add(list, query);
}

void judge_add_sample(judge_queries *list, const judge_space *space)
{
    const int64_t origin = space->oracle.request->fields.origin;
    judge_add_legal(list, space,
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
    return low + least(space->most[field] - low, SMALL_KNIGHT) / 2;
}

static void add_busy_ends(judge_queries *list, const judge_space *space, int64_t k)
{
    const int64_t x = busy_line(space, BWI_KNIGHT_X);
    const int64_t y = busy_line(space, BWI_KNIGHT_Y);
    for (int64_t dx = 0; dx >= -2; dx--)
        for (int64_t dy = 1; dy >= -2; dy--)
            judge_add_legal(list, space, knight(x + dx, y + dy, k));
}

/* A horse in a far corner, or past it, blocks the fewest paths. */
static void add_open_boards(judge_queries *list, const judge_space *space, int64_t n, int64_t m)
{
    const int64_t *most = space->most;
    judge_add_legal(list, space, pawn(n, m, most[BWI_PAWN_HORSE_X], 0));
    judge_add_legal(list, space, pawn(n, m, 0, most[BWI_PAWN_HORSE_Y]));
}

/* Ones whose counts are the largest for their size, growing as far as any type overflows. */
static void add_growing(judge_queries *list, const judge_space *space)
{
    const int64_t *most = space->most;
    for (int64_t size = 1; size <= GROWING_SIZE; size++) {
        const int64_t n = least(size, most[BWI_PATHS_N]);
        if (space->is_knight) {
            add_busy_ends(list, space, size);
        } else {
            add_open_boards(list, space, n, least(size - 1, most[BWI_PATHS_M]));
            add_open_boards(list, space, n, least(size, most[BWI_PATHS_M]));
        }
    }
}

/* Adds the first candidate whose answer is not 0, or else the first; and clears them. */
static bw_status add_first_nonzero(judge_queries *list, judge_space *space,
                                   judge_queries *candidates)
{
    bw_status status = BW_OK;
    bool is_zero = true;
    size_t tried = 0;
    while (status == BW_OK && is_zero && tried < candidates->count)
        status = judge_answer_is_zero(&is_zero, space, candidates->items[tried++]);
    if (tried > 0)
        judge_add_legal(list, space, candidates->items[is_zero ? 0 : tried - 1]);
    judge_queries_clear(candidates);
    return status;
}

bw_status judge_add_largest(judge_queries *list, judge_space *space)
{
    const int64_t *most = space->most;
    const int64_t n = most[BWI_PATHS_N];
    const int64_t m = most[BWI_PATHS_M];
    judge_queries candidates = {0};
    if (space->is_knight) {
        add_busy_ends(&candidates, space, most[BWI_KNIGHT_K]);
        judge_add_legal(&candidates, space, knight(1, 2, most[BWI_KNIGHT_K]));
        judge_add_legal(&candidates, space, knight(0, 0, most[BWI_KNIGHT_K]));
    } else {
        judge_add_legal(&candidates, space, pawn(n, m, n / 2, m / 4));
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
    judge_queries candidates = {0};
    for (int64_t stride = 2; stride > 0; stride--) {
        const int64_t x = across(space, BWI_KNIGHT_X, stride * k, place[0]);
        const int64_t y = across(space, BWI_KNIGHT_Y, stride * k, place[1]);
        judge_add_legal(&candidates, space, knight(x, y, k));
        judge_add_legal(&candidates, space, knight(x, y, k - 1));
    }
    return add_first_nonzero(list, space, &candidates);
}

static void add_rim_horse(judge_queries *list, const judge_space *space, const int8_t place[2])
{
    const int64_t n = space->most[BWI_PATHS_N];
    const int64_t m = space->most[BWI_PATHS_M];
    if (place[0] != 0 || place[1] != 0) {
        judge_add_legal(list, space, pawn(n, m, n * place[0] / 2, m * place[1] / 2));
        return;
    }
    /* The start's own corner is not legal, so these stand beside it. */
    judge_add_legal(list, space, pawn(n, m, 1, 1));
    judge_add_legal(list, space, pawn(n, m, 0, 1));
}

bw_status judge_add_edges(judge_queries *list, judge_space *space)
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
    judge_add_legal(list, space,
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
    bool is_zero = true;
    for (uint32_t draws = 0; is_zero && draws < DRAWS_FOR_NONZERO; draws++) {
        *query = draw_any(space);
        if (allows_zero)
            break;
        BWI_TRY(judge_answer_is_zero(&is_zero, space, *query));
    }
    return BW_OK;
}

bw_status judge_fill_input(judge_queries *input, judge_space *space, judge_query first)
{
    const bwi_request *request = space->oracle.request;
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

typedef struct {
    target *items;
    size_t count, capacity;
} targets;

typedef struct {
    judge_space *space;
    judge_count truth, mistaken;
    bool knows_truth, is_zero; /* of the query now being tried */
} search;

enum { OF_ARITHMETIC = 1, OF_LOGIC = 2 };

static targets list_targets(bool only_overflows)
{
    targets all = {0};
    for (size_t i = 0; i < JUDGE_MISTAKE_COUNT; i++) {
        const judge_mistake *mistake = &JUDGE_MISTAKES[i];
        for (uint32_t j = 0; j < mistake->variants && (mistake->overflows_word || !only_overflows);
             j++) {
            all.items = bwi_reserve(all.items, &all.capacity, all.count + 1, sizeof *all.items);
            all.items[all.count++] = (target){mistake, mistake->first + j, UNSEEN, {{0}}};
        }
    }
    return all;
}

/* Whether a solution with the target's mistake gets the query wrong. */
static bool is_exposed(const target *aim, const search *state)
{
    const judge_oracle *oracle = &state->space->oracle;
    mpz_t right, printed;
    mpz_inits(right, printed, NULL);
    const bool modelled =
        aim->mistake->logic != NULL
            ? judge_print_rightly(printed, &state->mistaken, oracle)
            : aim->mistake->arithmetic(printed, &state->truth, oracle, aim->variant);
    /* A count too long to hold is not one that a wrap prints. */
    const bool exposed = modelled && (!judge_print_rightly(right, &state->truth, oracle) ||
                                      mpz_cmp(printed, right) != 0);
    mpz_clears(right, printed, NULL);
    return exposed;
}

/* The truth may be costly, so it is sought once a query, and only if some model applies. */
static bw_status try_target(target *aim, search *state, judge_query query)
{
    const judge_oracle *oracle = &state->space->oracle;
    if (aim->mistake->logic != NULL && !aim->mistake->logic(&state->mistaken, oracle, aim->variant))
        return BW_OK;
    if (!state->knows_truth) {
        BWI_TRY(judge_answer_is_zero(&state->is_zero, state->space, query));
        judge_count_truth(&state->truth, oracle, oracle->expected.text);
        state->knows_truth = true;
    }
    if ((aim->state == UNSEEN || !state->is_zero) && is_exposed(aim, state)) {
        aim->state = state->is_zero ? SEEN_AT_ZERO : SEEN;
        aim->query = query;
    }
    return BW_OK;
}

static bw_status try_query(targets *all, uint32_t kinds, search *state, judge_query query)
{
    state->knows_truth = false;
    if (!judge_oracle_set(&state->space->oracle, judge_row_of(state->space, query)))
        return BW_OK;
    for (size_t i = 0; i < all->count; i++) {
        target *aim = &all->items[i];
        if (aim->state != SEEN &&
            (kinds & (aim->mistake->logic != NULL ? OF_LOGIC : OF_ARITHMETIC)))
            BWI_TRY(try_target(aim, state, query));
    }
    return BW_OK;
}

/* Or if the count is already too costly for the models to know. */
static bool has_grown_enough(const search *state)
{
    mpz_srcptr modulus = state->truth.modulus;
    return state->knows_truth &&
           (mpz_sizeinbase(state->truth.value, 2) > AMPLE_BITS ||
            (modulus != NULL && !mpz_divisible_p(modulus, state->space->oracle.wide_modulus)));
}

/* Mistakes of logic show on small queries, and those of arithmetic as the counts grow. */
static bw_status seek(targets *all, search *state, uint32_t kind)
{
    judge_queries candidates = {0};
    (kind == OF_LOGIC ? judge_add_small : add_growing)(&candidates, state->space);
    bw_status status = BW_OK;
    for (size_t i = 0; status == BW_OK && i < candidates.count; i++) {
        status = try_query(all, kind, state, candidates.items[i]);
        if (status != BW_OK || (kind == OF_ARITHMETIC && has_grown_enough(state)))
            break;
        status = bwi_progress(state->space->oracle.context, "aiming",
                              (double)i / (double)candidates.count);
    }
    judge_queries_clear(&candidates);
    return status;
}

/* Adds the query of each target that the list does not expose by then. */
static bw_status add_sparingly(judge_queries *list, const targets *found, search *state)
{
    targets exposed = list_targets(false);
    bw_status status = BW_OK;
    size_t tried = 0;
    for (size_t i = 0; status == BW_OK && i < exposed.count; i++) {
        while (status == BW_OK && tried < list->count)
            status = try_query(&exposed, OF_ARITHMETIC | OF_LOGIC, state, list->items[tried++]);
        if (exposed.items[i].state == UNSEEN && found->items[i].state != UNSEEN)
            judge_add_legal(list, state->space, found->items[i].query);
    }
    bwi_free(exposed.items);
    return status;
}

/* `needed` may be NULL, and must be unless every mistake is wanted. */
static bw_status aim_at(judge_queries *list, judge_queries *needed, judge_space *space,
                        bool only_overflows)
{
    search state = {.space = space};
    mpz_inits(state.truth.value, state.mistaken.value, NULL);
    targets found = list_targets(only_overflows);
    bw_status status = seek(&found, &state, OF_ARITHMETIC);
    if (status == BW_OK)
        status = seek(&found, &state, OF_LOGIC);
    for (size_t i = 0; status == BW_OK && i < found.count; i++)
        if (found.items[i].state != UNSEEN)
            judge_add_legal(list, space, found.items[i].query);
    if (status == BW_OK && needed != NULL)
        status = add_sparingly(needed, &found, &state);
    bwi_free(found.items);
    mpz_clears(state.truth.value, state.mistaken.value, NULL);
    return status;
}

bw_status judge_add_aimed(judge_queries *list, judge_queries *needed, judge_space *space)
{
    return aim_at(list, needed, space, false);
}

bw_status judge_add_overflows(judge_queries *list, judge_space *space)
{
    return aim_at(list, NULL, space, true);
}
