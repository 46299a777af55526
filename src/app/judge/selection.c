#include "app/judge/selection.h"

#include <inttypes.h>

#include "app/io/report.h"
#include "app/judge/aim.h"
#include "app/judge/generate.h"
#include "base/context.h"

enum {
    FEWEST_BY_DEFAULT = 20,
    MOST_TESTS = 100000,
    ANSWERS_PER_ZERO = 5, /* at least 80% are not 0 */
    DRAWS_FOR_NEW = 20,
    MOST_KEPT_DISTINCT = 2000 /* since each is compared with all before it */
};

typedef struct {
    judge_space *space;
    judge_queries wanted; /* the most needed first */
    size_t needed;        /* of those, for the largest size, the mistakes and the edges */
    uint64_t tests;
    uint64_t zeros_left;
} selection;

static bw_status list_wanted(selection *state)
{
    judge_queries *wanted = &state->wanted;
    judge_add_sample(wanted, state->space);
    BWI_TRY(judge_add_largest(wanted, state->space));
    judge_queries aimed = {0};
    bw_status status = judge_add_aimed(&aimed, wanted, state->space);
    if (status == BW_OK)
        status = judge_add_edges(wanted, state->space);
    state->needed = wanted->count;
    for (size_t i = 0; i < aimed.count; i++)
        judge_add_legal(wanted, state->space, aimed.items[i]);
    judge_queries_clear(&aimed);
    return status;
}

static bw_status settle_number_of_tests(selection *state, const bwi_request *request)
{
    uint64_t zeros = 0;
    for (size_t i = 0; i < state->needed; i++) {
        bool is_zero = false;
        BWI_TRY(judge_answer_is_zero(&is_zero, state->space, state->wanted.items[i]));
        zeros += is_zero ? 1 : 0;
    }
    uint64_t enough = state->needed > FEWEST_BY_DEFAULT ? state->needed : FEWEST_BY_DEFAULT;
    enough = enough > ANSWERS_PER_ZERO * zeros ? enough : ANSWERS_PER_ZERO * zeros;
    state->tests = request->given[BWI_OPTION_TESTS] ? request->tests : enough;
    /* The other queries of an input add at most one zero in 16, and none before the 16th. */
    const uint64_t queries = request->given[BWI_OPTION_QUERIES] ? request->queries : 1;
    state->zeros_left =
        queries >= ANSWERS_PER_ZERO ? state->tests : state->tests * queries / ANSWERS_PER_ZERO;
    if (state->needed > state->tests || zeros > state->zeros_left)
        cli_note("%" PRIu64 " tests cannot cover every edge and known mistake; %" PRIu64 " can",
                 state->tests,
                 state->needed > ANSWERS_PER_ZERO * zeros ? state->needed
                                                          : ANSWERS_PER_ZERO * zeros);
    return BW_OK;
}

static bw_status offer(judge_queries *chosen, selection *state, judge_query query)
{
    bool is_zero = false;
    BWI_TRY(judge_answer_is_zero(&is_zero, state->space, query));
    if (is_zero && state->zeros_left == 0)
        return BW_OK;
    state->zeros_left -= is_zero ? 1 : 0;
    judge_queries_add(chosen, query);
    return BW_OK;
}

/* Repeats a query only where the limits leave few, or the tests are very many. */
static bw_status add_random(judge_queries *chosen, selection *state)
{
    judge_query query;
    uint32_t draws = 0;
    do
        BWI_TRY(judge_draw(&query, state->space, false));
    while (++draws < DRAWS_FOR_NEW && chosen->count < MOST_KEPT_DISTINCT &&
           judge_queries_hold(chosen, query));
    const size_t before = chosen->count;
    BWI_TRY(offer(chosen, state, query));
    if (chosen->count == before) {
        cli_note("nearly every answer within these limits is 0, so over 20%% of the data's are");
        judge_queries_add(chosen, query);
    }
    return BW_OK;
}

static bw_status choose(judge_queries *chosen, selection *state)
{
    const bwi_request *request = state->space->oracle->request;
    bw_context *context = state->space->oracle->context;
    if (request->given[BWI_OPTION_TESTS] && request->tests > MOST_TESTS)
        return BWI_FAIL(context, BW_LIMIT, "--tests is past the limit of %d; see --queries",
                        MOST_TESTS);
    BWI_TRY(list_wanted(state));
    BWI_TRY(settle_number_of_tests(state, request));
    for (size_t i = 0; i < state->wanted.count && chosen->count < state->tests; i++)
        /* What is not needed leaves room for random tests. */
        if (i < state->needed || chosen->count < state->tests * 3 / 4)
            BWI_TRY(offer(chosen, state, state->wanted.items[i]));
    while (chosen->count < state->tests) {
        BWI_TRY(bwi_progress(context, "choosing", (double)chosen->count / (double)state->tests));
        BWI_TRY(add_random(chosen, state));
    }
    return BW_OK;
}

bw_status judge_select(judge_queries *chosen, judge_space *space)
{
    selection state = {.space = space};
    const bw_status status = choose(chosen, &state);
    judge_queries_clear(&state.wanted);
    return status;
}
