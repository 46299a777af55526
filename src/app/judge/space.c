/* The legal queries of a problem within its limits, and their answers. */
#include "app/judge/generate.h"
#include "app/judge/mistakes.h"
#include "base/cost.h"

enum { KNIGHT_MAX = 12, PAWN_MAX = 20, DEFAULT_SEED = 1 };

/* Leaves room to add coordinates. */
static const int64_t LARGEST_MAX = INT64_C(1000000000000000000);

/* A query, its text, and the text of a short answer, twice over as the lists grow. */
static const double BYTES_PER_QUERY = 256;

void judge_queries_add(judge_queries *list, judge_query query)
{
    BWI_APPEND(list->items, list->count, list->capacity) = query;
}

bool judge_queries_hold(const judge_queries *list, judge_query query)
{
    for (size_t i = 0; i < list->count; i++)
        if (memcmp(&list->items[i], &query, sizeof query) == 0)
            return true;
    return false;
}

void judge_queries_clear(judge_queries *list)
{
    bwi_free(list->items);
    *list = (judge_queries){0};
}

static bool seek_start(void *data, int64_t x, int64_t y, bool blocked, const bw_answer *answer)
{
    judge_space *space = data;
    BWI_TEMPORARY(mpz, count);
    bw_answer_get_mpz(count, answer);
    const bool is_home =
        !blocked && mpz_sgn(count) != 0 && x >= 0 && x <= LARGEST_MAX && y >= 0 && y <= LARGEST_MAX;
    if (is_home) {
        space->home[BWI_KNIGHT_X] = x;
        space->home[BWI_KNIGHT_Y] = y;
    }
    return !is_home;
}

/* The starts are the squares that walks of no moves reach. If none is found, home stays at 0,0. */
static void find_home(judge_space *space, const bwi_request *request)
{
    bw_context context;
    bwi_context_init(&context);
    bw_query *no_moves = space->solver.query;
    bw_query_set_end(no_moves, 0, 0);
    bw_counter *counter = NULL;
    if (bw_counter_new(&counter, BW_WALKS, request->question, BW_FORM_EXACT, NULL, &context) ==
        BW_OK)
        (void)bw_count_table(seek_start, space, counter, no_moves, &context);
    bw_counter_free(counter);
}

static void set_knight_limits(judge_space *space, const bwi_request *request, int64_t max)
{
    if (request->given[BWI_OPTION_FROM])
        find_home(space, request);
    const int64_t *sides = request->sides.at;
    for (size_t i = BWI_KNIGHT_X; i <= BWI_KNIGHT_Y; i++)
        space->most[i] = sides[i] > 0 ? sides[i] - 1 : space->home[i] + 2 * max;
    space->most[BWI_KNIGHT_K] = max;
}

/* A start past N,M is an error, so N and M begin where the board holds the starts. */
static void raise_to_starts(judge_space *space, size_t field)
{
    bwi_solver *solver = &space->solver;
    int64_t corner[] = {space->most[BWI_PATHS_N], space->most[BWI_PATHS_M]};
    for (int64_t high = space->most[field]; space->least[field] < high;) {
        corner[field] = space->least[field] + (high - space->least[field]) / 2;
        bw_query_set_end(solver->query, corner[BWI_PATHS_N], corner[BWI_PATHS_M]);
        bw_plan plan;
        if (bw_explain(&plan, solver->counter, solver->query, solver->context) != BW_INVALID)
            high = corner[field];
        else
            space->least[field] = corner[field] + 1;
    }
}

static void set_pawn_limits(judge_space *space, const bwi_request *request, int64_t max)
{
    const int64_t *sides = request->sides.at;
    for (size_t i = 0; i < JUDGE_FIELDS; i++) {
        const int64_t side = sides[i % 2];
        const int64_t most = max - request->fields.origin;
        space->most[i] = side > 0 && side - 1 < most ? side - 1 : most;
        space->least[i] = i <= BWI_PATHS_M && space->most[i] > 0 ? 1 : 0;
    }
    for (size_t i = BWI_PATHS_N; request->given[BWI_OPTION_FROM] && i <= BWI_PATHS_M; i++)
        raise_to_starts(space, i);
}

bw_status judge_space_open(judge_space *space, const bwi_request *request, bw_context *context)
{
    *space = (judge_space){.is_knight = request->problem == BWI_COMMAND_KNIGHT,
                           .fields = request->fields.count};
    space->random = space->seed = request->given[BWI_OPTION_SEED] ? request->seed : DEFAULT_SEED;
    bwi_row_init(&space->row);
    BWI_TRY(bwi_solver_open(&space->solver, request, context));
    /* Tests are aimed at counts that grow, and at the types that they overflow. */
    const bw_question *question = space->solver.counter->prepared.question;
    if (question->weights != NULL || bwi_question_is_random(question))
        return BWI_FAIL(
            context, BW_INVALID,
            "%s makes tests of plain counts, with no weights and no --random; verify takes both",
            BWI_COMMANDS[request->command].name);
    const int64_t usual_max = space->is_knight ? KNIGHT_MAX : PAWN_MAX;
    const int64_t max = request->given[BWI_OPTION_MAX] ? (int64_t)request->max : usual_max;
    if (max > LARGEST_MAX)
        return BWI_FAIL(context, BW_LIMIT, "--max is past the limit of 1e18");
    (space->is_knight ? set_knight_limits : set_pawn_limits)(space, request, max);
    if (!space->is_knight && space->most[BWI_PAWN_HORSE_X] <= 0 &&
        space->most[BWI_PAWN_HORSE_Y] <= 0)
        return BWI_FAIL(context, BW_INVALID,
                        "--max and the board leave no square for the horse but the start");
    const bwi_cost cost = {0, BYTES_PER_QUERY * (double)request->queries};
    return bwi_admit(context, cost, "one input");
}

void judge_space_close(judge_space *space)
{
    /* The tests block ends on purpose, so that needs no note. */
    (void)bw_context_take_notes(space->solver.context);
    bwi_solver_close(&space->solver);
    bwi_string_clear(&space->answer);
    bwi_row_clear(&space->row);
}

bool judge_is_legal(const judge_space *space, judge_query query)
{
    const int64_t *numbers = query.numbers;
    for (size_t i = 0; i < space->fields; i++)
        if (numbers[i] < space->least[i] || numbers[i] > space->most[i])
            return false;
    const bwi_vector horse = {numbers[BWI_PAWN_HORSE_X], numbers[BWI_PAWN_HORSE_Y]};
    return space->is_knight || !judge_horse_blocks(horse, (bwi_vector){0, 0});
}

bool judge_is_smaller(const judge_space *space, judge_query a, judge_query b)
{
    /* K before the end; the board before the horse. */
    const size_t major = space->is_knight ? BWI_KNIGHT_K : BWI_PATHS_N;
    for (size_t turn = 0; turn < 2; turn++) {
        const size_t i = (major + 2 * turn) % JUDGE_FIELDS;
        const int64_t difference =
            (a.numbers[i] - b.numbers[i]) + (a.numbers[i + 1] - b.numbers[i + 1]);
        if (difference != 0)
            return difference < 0;
    }
    if (a.numbers[0] != b.numbers[0])
        return a.numbers[0] < b.numbers[0];
    return a.numbers[2] < b.numbers[2];
}

const bwi_row *judge_row_of(judge_space *space, judge_query query)
{
    const int64_t origin = space->solver.request->fields.origin;
    for (size_t i = 0; i < space->fields; i++) {
        const bool is_length = space->is_knight && i == BWI_KNIGHT_K;
        bwi_value_set_word(&space->row.values[i], query.numbers[i] + (is_length ? 0 : origin));
    }
    return &space->row;
}

bw_status judge_ask(judge_space *space, judge_query query)
{
    BWI_TRY(bwi_solve_in_digits(&space->answer, &space->solver, judge_row_of(space, query)));
    space->is_zero = strcmp(space->answer.text, "0") == 0;
    return BW_OK;
}

bw_status judge_write_test(bwi_string *input, bwi_string *answers, judge_space *space,
                           const judge_queries *queries)
{
    const bwi_request *request = space->solver.request;
    bwi_string_reset(input);
    bwi_string_reset(answers);
    if (request->given[BWI_OPTION_QUERIES])
        bwi_string_printf(input, "%zu\n", queries->count);
    for (size_t i = 0; i < queries->count; i++) {
        BWI_TRY(judge_ask(space, queries->items[i]));
        bwi_row_write(input, &space->row, &request->fields);
        bwi_string_add(input, "\n");
        bwi_string_add(answers, space->answer.text);
        bwi_string_add(answers, "\n");
    }
    return BW_OK;
}
