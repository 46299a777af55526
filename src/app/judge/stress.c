/* `stress`: runs a solution on many inputs, and shrinks the first that it fails. */
#include "app/commands/command.h"
#include "app/io/clock.h"
#include "app/io/json.h"
#include "app/io/process.h"
#include "app/judge/generate.h"
#include "app/judge/grade.h"

/* ---- The solution, tried on one input ---- */

static const double DEFAULT_TIMEOUT = 2;

/* Beyond twice the right output. */
enum { SPARE_OUTPUT = 1 << 20 };

typedef enum { PASSED, WRONG_ANSWER, MALFORMED_OUTPUT, CRASH, TIME_OUT } attempt_result;

typedef struct {
    attempt_result result;
    judge_queries queries;
    bwi_string input;
    cli_process_limits limits;
    cli_process_result outcome;
    judge_tally tally; /* has a finding if the solution ended well and still failed */
} solution_run;

static void solution_run_clear(solution_run *attempt)
{
    judge_queries_clear(&attempt->queries);
    bwi_string_clear(&attempt->input);
    cli_process_result_clear(&attempt->outcome);
    judge_tally_clear(&attempt->tally);
}

static attempt_result result_of_exit(const cli_process_result *outcome)
{
    if (outcome->end == CLI_TIMED_OUT)
        return TIME_OUT;
    if (outcome->end == CLI_OUTPUT_LIMIT)
        return MALFORMED_OUTPUT;
    return outcome->end == CLI_SIGNALLED || outcome->code != 0 ? CRASH : PASSED;
}

/* `answers` has the right ones, a line each, and is cut up. */
static void grade(solution_run *attempt, judge_space *space, char *answers)
{
    judge_tally *tally = &attempt->tally;
    tally->answers.unread = bwi_string_span(&attempt->outcome.output);
    for (size_t i = 0; i < attempt->queries.count && tally->finding_count == 0; i++)
        judge_grade_answer(tally, judge_row_of(space, attempt->queries.items[i]),
                           strsep(&answers, "\n"));
    judge_grade_end(tally);
    if (tally->finding_count > 0)
        attempt->result =
            tally->findings[0].fault == JUDGE_WRONG_VALUE ? WRONG_ANSWER : MALFORMED_OUTPUT;
}

typedef struct {
    judge_space space;
    judge_queries planned;
    bwi_string answers;
    solution_run latest, failure; /* there is no failure while its result is PASSED */
    judge_diagnosis common;       /* what explains every wrong answer so far */
    uint64_t passed;
    bool is_past_limits; /* so the failure is only a warning */

    /* While shrinking. */
    bool improved; /* by the latest input */
    int64_t runs_left;
    double deadline;
} stress_run;

static void stress_run_clear(stress_run *run)
{
    bwi_string_clear(&run->answers);
    solution_run_clear(&run->latest);
    solution_run_clear(&run->failure);
    judge_queries_clear(&run->planned);
    judge_space_close(&run->space);
}

/* Runs the solution on the queries of `latest`. */
static bw_status try_latest(stress_run *run)
{
    bwi_solver *solver = &run->space.solver;
    const bwi_request *request = solver->request;
    solution_run *attempt = &run->latest;
    judge_tally_clear(&attempt->tally);
    attempt->tally = (judge_tally){solver, .shown = 1};
    BWI_TRY(judge_write_test(&attempt->input, &run->answers, &run->space, &attempt->queries));
    attempt->limits = (cli_process_limits){
        request->program, request->given[BWI_OPTION_TIMEOUT] ? request->timeout : DEFAULT_TIMEOUT,
        2 * run->answers.length + SPARE_OUTPUT};
    BWI_TRY(cli_process_run(&attempt->outcome, &attempt->limits, &attempt->input, solver->context));
    attempt->result = result_of_exit(&attempt->outcome);
    if (attempt->result == PASSED)
        grade(attempt, &run->space, run->answers.text);
    return BW_OK;
}

static void keep_as_failure(stress_run *run)
{
    judge_diagnosis_merge(&run->common, &run->latest.tally.common);
    solution_run_clear(&run->failure);
    run->failure = run->latest;
    run->latest = (solution_run){0};
}

/* ---- Shrinking drops queries, then tries the smallest ones in order, then steps down from the
 * failure until no step fails. Its runs and its time are bounded. ---- */

enum { MOST_RUNS = 2000, SMALLEST_TRIED = 300, MOST_QUERIES_SHRUNK = 4 };

static const double MOST_SECONDS = 5;

static bool has_budget(const stress_run *run)
{
    return run->runs_left > 0 && cli_now() < run->deadline;
}

/* Tries the failure with `count` of its queries from `first` on replaced, or if NULL, dropped. */
static bw_status try_change(stress_run *run, size_t first, size_t count,
                            const judge_query *replacement)
{
    run->improved = false;
    if (!has_budget(run))
        return BW_OK;
    run->runs_left--;
    run->latest.queries.count = 0;
    for (size_t i = 0; i < run->failure.queries.count; i++) {
        const bool stays = i < first || i >= first + count;
        if (stays || replacement != NULL)
            judge_queries_add(&run->latest.queries,
                              stays ? run->failure.queries.items[i] : *replacement);
    }
    BWI_TRY(try_latest(run));
    run->improved = run->latest.result == run->failure.result;
    if (run->improved)
        keep_as_failure(run);
    return BW_OK;
}

static bw_status drop_queries(stress_run *run)
{
    for (size_t count = run->failure.queries.count / 2; count > 0; count /= 2)
        for (size_t first = 0; first < run->failure.queries.count &&
                               count < run->failure.queries.count && has_budget(run);) {
            BWI_TRY(try_change(run, first, count, NULL));
            first += run->improved ? 0 : count;
        }
    return BW_OK;
}

static bw_status try_in_place(stress_run *run, size_t place, judge_query query)
{
    run->improved = false;
    if (!judge_is_legal(&run->space, query) ||
        !judge_is_smaller(&run->space, query, run->failure.queries.items[place]))
        return BW_OK;
    return try_change(run, place, 1, &query);
}

/* Lowers any set of the numbers together, since colour and the horse tie them to one another. */
static bw_status step_down(stress_run *run, size_t place, int64_t step)
{
    run->improved = false;
    for (uint32_t set = (1U << run->space.fields) - 1; set > 0 && !run->improved; set--) {
        judge_query query = run->failure.queries.items[place];
        for (size_t field = 0; field < run->space.fields; field++)
            query.numbers[field] -= ((set >> field) & 1) != 0 ? step : 0;
        BWI_TRY(try_in_place(run, place, query));
    }
    return BW_OK;
}

static bw_status descend(stress_run *run, size_t place)
{
    static const int64_t LONGEST_STEP = INT64_C(1) << 59;
    for (bool moved = true; moved;) {
        moved = false;
        for (int64_t step = LONGEST_STEP; step > 0; step /= run->improved ? 1 : 2) {
            BWI_TRY(step_down(run, place, step));
            moved = moved || run->improved;
        }
    }
    return BW_OK;
}

static bw_status shrink_query(stress_run *run, size_t place, const judge_queries *smallest)
{
    /* A slow solution would spend all of the time on these. */
    const double halfway = (cli_now() + run->deadline) / 2;
    for (size_t i = 0; i < smallest->count && i < SMALLEST_TRIED && cli_now() < halfway; i++) {
        BWI_TRY(try_in_place(run, place, smallest->items[i]));
        if (run->improved)
            return BW_OK;
    }
    return descend(run, place);
}

/* Replaces the failure by the smallest found that fails in the same way. */
static bw_status shrink(stress_run *run)
{
    run->runs_left = MOST_RUNS;
    run->deadline = cli_now() + MOST_SECONDS;
    BWI_SCOPED(judge_queries_clear) judge_queries smallest = {0};
    judge_add_small(&smallest, &run->space);
    BWI_TRY(drop_queries(run));
    const size_t count = run->failure.queries.count;
    for (size_t place = 0; place < count && count <= MOST_QUERIES_SHRUNK; place++)
        BWI_TRY(shrink_query(run, place, &smallest));
    return BW_OK;
}

/* ---- The report ---- */

enum { LINES_SHOWN = 20, ERRORS_SHOWN = 200 };

static const char *const RESULT_NAMES[] = {"ok", "wrong answer", "malformed output", "crash",
                                           "time-out"};

/* A word that a terminal must not be shown is spelled out for printf, so the line still runs. */
static void add_visible_word(bwi_string *line, const char *word)
{
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    bwi_escape(&text, BWI_FOR_TERMINAL, word, strlen(word), SIZE_MAX);
    if (strcmp(text.text, word) == 0) {
        cli_add_shell_word(line, word);
    } else {
        bwi_string_reset(&text);
        for (const unsigned char *c = (const unsigned char *)word; *c != '\0'; c++)
            bwi_string_printf(&text, *c < ' ' || *c > '~' || *c == '\\' ? "\\0%03o" : "%c", *c);
        bwi_string_printf(line, " \"$(printf %%b");
        cli_add_shell_word(line, text.text);
        bwi_string_printf(line, ")\"");
    }
}

/* A command that gives the solution this input again. */
static void add_replay(bwi_string *line, const solution_run *attempt)
{
    const bool is_one_line = strcspn(attempt->input.text, "\n") + 1 == attempt->input.length;
    bwi_string_add(line, is_one_line ? "echo" : "printf '%s\\n'");
    for (const char *row = attempt->input.text; *row != '\0'; row += strcspn(row, "\n") + 1)
        bwi_string_printf(line, " '%.*s'", (int)strcspn(row, "\n"), row);
    bwi_string_add(line, " |");
    for (const char *const *word = attempt->limits.program; *word != NULL; word++)
        add_visible_word(line, *word);
}

static void write_input(bwi_string *out, const bwi_string *input)
{
    const char *row = input->text;
    for (size_t shown = 0; *row != '\0' && shown < LINES_SHOWN; shown++) {
        bwi_string_printf(out, "  %-9s %.*s\n", shown == 0 ? "input" : "", (int)strcspn(row, "\n"),
                          row);
        row += strcspn(row, "\n") + 1;
    }
    if (*row != '\0')
        bwi_string_add(out, "            ...\n");
}

static void write_escaped(bwi_string *out, const char *label, const bwi_string *text, size_t most)
{
    bwi_string_printf(out, "  %-9s ", label);
    bwi_escape(out, BWI_FOR_TERMINAL, text->text, text->length, most);
    bwi_string_add(out, "\n");
}

static void write_exit(bwi_string *out, const solution_run *attempt)
{
    const cli_process_result *outcome = &attempt->outcome;
    if (outcome->end == CLI_TIMED_OUT)
        bwi_string_printf(out, "  ended     by force, after %g s\n", attempt->limits.seconds);
    else if (outcome->end == CLI_OUTPUT_LIMIT)
        bwi_string_printf(out, "  ended     by force, after too much output: over %zu bytes\n",
                          attempt->limits.most_output);
    else if (outcome->end == CLI_SIGNALLED)
        bwi_string_printf(out, "  ended     by signal %d (%s)\n", outcome->code,
                          strsignal(outcome->code));
    else
        bwi_string_printf(out, "  ended     with exit status %d\n", outcome->code);
    if (outcome->output.length > 0)
        write_escaped(out, "output", &outcome->output, ERRORS_SHOWN);
}

/* The smallest input may have causes by chance that the larger failures rule out. */
static void write_causes(bwi_string *out, const stress_run *run)
{
    const uint32_t own = judge_causes(&run->failure.tally.common);
    const uint32_t common = own == 0 ? 0 : judge_causes(&run->common);
    if (common != 0 && common != own) {
        bwi_string_add(out, "One cause explains every failure seen: ");
        judge_add_explanations(out, &run->common);
        bwi_string_add(out, "\n");
    }
    judge_write_advice(out, common != 0 ? common : own);
}

static void write_failure(bwi_string *out, const stress_run *run)
{
    const solution_run *failure = &run->failure;
    write_input(out, &failure->input);
    if (failure->tally.finding_count > 0)
        judge_write_finding(out, &failure->tally.findings[0]);
    else
        write_exit(out, failure);
    if (failure->outcome.errors.length > 0)
        write_escaped(out, "stderr", &failure->outcome.errors, ERRORS_SHOWN);
    BWI_SCOPED(bwi_string_clear) bwi_string replay = {0};
    add_replay(&replay, failure);
    write_escaped(out, "replay", &replay, SIZE_MAX);
    write_causes(out, run);
}

static void write_text(bwi_string *out, const stress_run *run)
{
    const uint64_t seed = run->space.seed;
    const solution_run *failure = &run->failure;
    if (failure->result == PASSED || run->is_past_limits)
        bwi_string_printf(out, "ok (%" PRIu64 " tests, seed %" PRIu64 ")\n", run->passed, seed);
    if (failure->result == PASSED)
        return;
    if (run->is_past_limits)
        bwi_string_printf(out, "warning: %s at a larger K; the problem states no limit on K\n",
                          RESULT_NAMES[failure->result]);
    else
        bwi_string_printf(out, "%s on test %" PRIu64 " (seed %" PRIu64 "), shrunk to:\n",
                          RESULT_NAMES[failure->result], run->passed + 1, seed);
    write_failure(out, run);
}

static void write_json_failure(bwi_string *json, const solution_run *failure)
{
    const judge_finding *finding = &failure->tally.findings[0];
    cli_json_string(json, "failure", RESULT_NAMES[failure->result]);
    cli_json_string(json, "input", failure->input.text);
    judge_json_values(json, &finding->expected, &finding->claimed,
                      judge_causes(&finding->diagnosis));
    BWI_SCOPED(bwi_string_clear) bwi_string replay = {0};
    add_replay(&replay, failure);
    cli_json_string(json, "replay", replay.text);
}

static void write_json(bwi_string *json, const stress_run *run)
{
    const bool is_warning = run->is_past_limits;
    cli_json_string(json, "verdict", run->failure.result == PASSED || is_warning ? "ok" : "wrong");
    cli_json_number(json, "passed", (int64_t)run->passed);
    if (is_warning)
        cli_json_raw(json, "warning", "{");
    if (run->failure.result != PASSED)
        write_json_failure(json, &run->failure);
    if (is_warning)
        cli_json_close(json, '}');
    bwi_string_add(json, "}\n");
}

/* ---- The command ---- */

enum { DEFAULT_TESTS = 200, ZERO_ALLOWED_EVERY = 4, LONGEST_PROBE = 200 };

static bw_status try_query(stress_run *run, judge_query query)
{
    BWI_TRY(judge_fill_input(&run->latest.queries, &run->space, query));
    BWI_TRY(try_latest(run));
    if (run->latest.result == PASSED)
        run->passed++;
    else
        keep_as_failure(run);
    return BW_OK;
}

static bw_status try_planned(stress_run *run, size_t first)
{
    for (size_t i = first; i < run->planned.count && run->failure.result == PASSED; i++)
        BWI_TRY(try_query(run, run->planned.items[i]));
    return BW_OK;
}

/* However few tests are asked for, the planned ones all run: a pass must mean something. */
static bw_status try_within_limits(stress_run *run, uint64_t tests)
{
    BWI_TRY(judge_add_planned(&run->planned, &run->space));
    BWI_TRY(try_planned(run, 0));
    while (run->failure.result == PASSED && run->passed < tests) {
        const uint64_t passed = run->passed;
        judge_query query;
        BWI_TRY(bwi_progress(run->space.solver.context, "testing", (double)passed / (double)tests));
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
    BWI_TRY(judge_add_overflows(&run->planned, &run->space));
    run->space.most[BWI_KNIGHT_K] = limit;
    BWI_TRY(try_planned(run, first));
    run->is_past_limits = run->failure.result != PASSED;
    return BW_OK;
}

static bw_status stress(stress_run *run, const bwi_request *request, bw_context *context)
{
    BWI_TRY(judge_space_open(&run->space, request, context));
    BWI_TRY(
        try_within_limits(run, request->given[BWI_OPTION_TESTS] ? request->tests : DEFAULT_TESTS));
    if (run->failure.result != PASSED)
        return shrink(run);
    if (run->space.is_knight && !request->given[BWI_OPTION_MAX])
        return probe_overflows(run);
    return BW_OK;
}

int judge_stress(const cli_run *run)
{
    BWI_SCOPED(stress_run_clear) stress_run state = {0};
    const bw_status status = stress(&state, run->request, run->context);
    if (status != BW_OK)
        return cli_check(status, run->context);
    BWI_SCOPED(bwi_string_clear) bwi_string report = {0};
    (run->request->format == BWI_FORMAT_JSON ? write_json : write_text)(&report, &state);
    (void)cli_output_write(run->output, report.text, report.length);
    return state.failure.result == PASSED || state.is_past_limits ? CLI_DONE : CLI_WRONG;
}
