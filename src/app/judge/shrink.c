/* Shrinking drops queries, then tries the smallest ones in order, then steps down from the failure
 * until no step fails. Its runs and its time are bounded. */
#include "app/judge/attempt.h"

#include "app/io/clock.h"
#include "app/judge/generate.h"
#include "base/context.h"

enum { MOST_RUNS = 2000, SMALLEST_TRIED = 300, MOST_QUERIES_SHRUNK = 4 };

static const double MOST_SECONDS = 5;

typedef struct {
    judge_space *space;
    judge_attempt *failure;
    judge_diagnosis *common;
    judge_queries candidate;
    bool improved; /* by the latest candidate */
    int64_t runs_left;
    double deadline;
} shrinker;

static bool has_budget(const shrinker *state)
{
    return state->runs_left > 0 && cli_now() < state->deadline;
}

static bw_status try_candidate(shrinker *state)
{
    state->improved = false;
    if (!has_budget(state))
        return BW_OK;
    state->runs_left--;
    judge_attempt *attempt = NULL;
    BWI_TRY(judge_try(&attempt, state->space, &state->candidate));
    state->improved = attempt->result == state->failure->result;
    if (state->improved && attempt->tally.diagnosed > 0)
        judge_diagnosis_intersect(state->common, &attempt->tally.common);
    judge_attempt_free(state->improved ? state->failure : attempt);
    if (state->improved)
        state->failure = attempt;
    return BW_OK;
}

/* Tries the failure without `count` of its queries from `first` on. */
static bw_status try_without(shrinker *state, size_t first, size_t count)
{
    const judge_queries *queries = &state->failure->queries;
    state->candidate.count = 0;
    for (size_t i = 0; i < queries->count; i++)
        if (i < first || i >= first + count)
            judge_queries_add(&state->candidate, queries->items[i]);
    return try_candidate(state);
}

static bw_status drop_queries(shrinker *state)
{
    for (size_t count = state->failure->queries.count / 2; count > 0; count /= 2)
        for (size_t first = 0; first < state->failure->queries.count &&
                               count < state->failure->queries.count && has_budget(state);) {
            BWI_TRY(try_without(state, first, count));
            first += state->improved ? 0 : count;
        }
    return BW_OK;
}

static bw_status try_in_place(shrinker *state, size_t place, judge_query query)
{
    const judge_queries *queries = &state->failure->queries;
    state->improved = false;
    if (!judge_is_legal(state->space, query) ||
        !judge_is_smaller(state->space, query, queries->items[place]))
        return BW_OK;
    state->candidate.count = 0;
    for (size_t i = 0; i < queries->count; i++)
        judge_queries_add(&state->candidate, i == place ? query : queries->items[i]);
    return try_candidate(state);
}

/* Lowers any set of the numbers together, since colour and the horse tie them to one another. */
static bw_status step_down(shrinker *state, size_t place, int64_t step)
{
    state->improved = false;
    for (uint32_t set = (1U << state->space->fields) - 1; set > 0 && !state->improved; set--) {
        judge_query query = state->failure->queries.items[place];
        for (size_t field = 0; field < state->space->fields; field++)
            query.numbers[field] -= ((set >> field) & 1) != 0 ? step : 0;
        BWI_TRY(try_in_place(state, place, query));
    }
    return BW_OK;
}

static bw_status descend(shrinker *state, size_t place)
{
    static const int64_t LONGEST_STEP = INT64_C(1) << 59;
    for (bool moved = true; moved;) {
        moved = false;
        for (int64_t step = LONGEST_STEP; step > 0; step /= state->improved ? 1 : 2) {
            BWI_TRY(step_down(state, place, step));
            moved = moved || state->improved;
        }
    }
    return BW_OK;
}

static bw_status shrink_query(shrinker *state, size_t place, const judge_queries *smallest)
{
    /* A slow solution would spend all of the time on these. */
    const double halfway = (cli_now() + state->deadline) / 2;
    for (size_t i = 0; i < smallest->count && i < SMALLEST_TRIED && cli_now() < halfway; i++) {
        BWI_TRY(try_in_place(state, place, smallest->items[i]));
        if (state->improved)
            return BW_OK;
    }
    return descend(state, place);
}

bw_status judge_shrink(judge_attempt **failure, judge_diagnosis *common, judge_space *space)
{
    shrinker state = {space, *failure, common, .runs_left = MOST_RUNS,
                      .deadline = cli_now() + MOST_SECONDS};
    judge_queries smallest = {0};
    judge_add_small(&smallest, space);
    bw_status status = drop_queries(&state);
    const size_t count = state.failure->queries.count;
    for (size_t place = 0; status == BW_OK && place < count && count <= MOST_QUERIES_SHRUNK;
         place++)
        status = shrink_query(&state, place, &smallest);
    judge_queries_clear(&smallest);
    judge_queries_clear(&state.candidate);
    *failure = state.failure;
    return status;
}
