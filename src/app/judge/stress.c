#include "app/judge/aim.h"
#include "app/judge/attempt.h"
#include "app/judge/commands.h"
#include "app/judge/generate.h"
#include "base/context.h"

enum { DEFAULT_TESTS = 200, ZERO_ALLOWED_EVERY = 4, LONGEST_PROBE = 200 };

typedef struct {
    judge_space space;
    judge_queries planned, input;
    judge_attempt *failure;
    judge_stress_report report;
} stress_run;

static bw_status try_query(stress_run *run, judge_query query)
{
    judge_attempt *attempt = NULL;
    BWI_TRY(judge_fill_input(&run->input, &run->space, query));
    BWI_TRY(judge_try(&attempt, &run->space, &run->input));
    if (attempt->result != JUDGE_PASSED) {
        run->failure = attempt;
        run->report.common = attempt->tally.common;
        return BW_OK;
    }
    judge_attempt_free(attempt);
    run->report.passed++;
    return BW_OK;
}

static bw_status try_planned(stress_run *run, size_t first)
{
    for (size_t i = first; i < run->planned.count && run->failure == NULL; i++)
        BWI_TRY(try_query(run, run->planned.items[i]));
    return BW_OK;
}

/* However few tests are asked for, the planned ones all run: a pass must mean something. */
static bw_status try_within_limits(stress_run *run, uint64_t tests)
{
    judge_add_sample(&run->planned, &run->space);
    BWI_TRY(judge_add_aimed(&run->planned, NULL, &run->space));
    BWI_TRY(judge_add_largest(&run->planned, &run->space));
    BWI_TRY(judge_add_edges(&run->planned, &run->space));
    BWI_TRY(try_planned(run, 0));
    while (run->failure == NULL && run->report.passed < tests) {
        const uint64_t passed = run->report.passed;
        judge_query query;
        BWI_TRY(
            bwi_progress(run->space.oracle->context, "testing", (double)passed / (double)tests));
        BWI_TRY(judge_draw(&query, &run->space, passed % ZERO_ALLOWED_EVERY == 0));
        BWI_TRY(try_query(run, query));
    }
    return BW_OK;
}

/* The knight's statement gives no limit on K, so a judge's data may go this far. */
static bw_status probe_overflows(stress_run *run)
{
    const size_t first = run->planned.count;
    const int64_t limit = run->space.most[BWI_KNIGHT_K];
    run->space.most[BWI_KNIGHT_K] = LONGEST_PROBE;
    const bw_status status = judge_add_overflows(&run->planned, &run->space);
    run->space.most[BWI_KNIGHT_K] = limit;
    BWI_TRY(status);
    BWI_TRY(try_planned(run, first));
    run->report.is_past_limits = run->failure != NULL;
    return BW_OK;
}

static bw_status stress(stress_run *run, const bwi_request *request)
{
    BWI_TRY(
        try_within_limits(run, request->given[BWI_OPTION_TESTS] ? request->tests : DEFAULT_TESTS));
    if (run->failure != NULL)
        return judge_shrink(&run->failure, &run->report.common, &run->space);
    if (run->space.is_knight && !request->given[BWI_OPTION_MAX])
        return probe_overflows(run);
    return BW_OK;
}

int judge_stress(const cli_run *run)
{
    judge_oracle oracle;
    stress_run state = {.failure = NULL};
    bw_status status = judge_oracle_open(&oracle, run->request, run->context);
    if (status == BW_OK) {
        status = judge_space_open(&state.space, &oracle);
        if (status == BW_OK)
            status = stress(&state, run->request);
        judge_space_close(&state.space);
    }
    /* The tests block ends on purpose. */
    (void)bw_context_take_notes(run->context);
    int code = cli_check(status, run->context);
    if (code == CLI_DONE) {
        state.report.failure = state.failure;
        judge_write_stress_report(cli_output_stream(run->output), &state.report, run->request);
        code = state.failure == NULL || state.report.is_past_limits ? CLI_DONE : CLI_WRONG;
    }
    judge_attempt_free(state.failure);
    judge_queries_clear(&state.planned);
    judge_queries_clear(&state.input);
    judge_oracle_close(&oracle);
    return code;
}
