/* What `stress` found, in words and in JSON. */
#include "app/judge/finding.h"
#include "app/judge/stress/stress.h"
#include "text/json.h"

enum { LINES_SHOWN = 20, WIDTH_SHOWN = 200, ERRORS_SHOWN = 200 };

static const char *const RESULT_NAMES[] = {"ok", "wrong answer", "malformed output", "crash",
                                           "time-out"};

static void write_escaped(bwi_string *out, const char *label, bwi_span text, size_t most)
{
    bwi_string_printf(out, "  %-9s ", label);
    bwi_escape(out, BWI_FOR_TERMINAL, text.start, bwi_span_length(text), most);
    bwi_string_add(out, "\n");
}

static void write_input(bwi_string *out, const bwi_string *input)
{
    bwi_span rest = bwi_string_span(input);
    for (size_t shown = 0; !bwi_span_is_empty(rest) && shown < LINES_SHOWN; shown++)
        write_escaped(out, shown == 0 ? "input" : "", bwi_span_take_line(&rest), WIDTH_SHOWN);
    if (!bwi_span_is_empty(rest))
        bwi_string_add(out, "            ...\n");
}

static void write_exit(bwi_string *out, const judge_attempt *attempt,
                       const judge_solution *solution)
{
    const cli_process_result *outcome = &attempt->outcome;
    if (outcome->end == CLI_TIMED_OUT)
        bwi_string_printf(out, "  ended     by force, after %g s\n", solution->seconds);
    else if (outcome->end == CLI_OUTPUT_LIMIT)
        bwi_string_printf(out, "  ended     by force, after too much output: over %zu bytes\n",
                          attempt->most_output);
    else if (outcome->end == CLI_SIGNALLED)
        bwi_string_printf(out, "  ended     by signal %d (%s)\n", outcome->code,
                          strsignal(outcome->code));
    else
        bwi_string_printf(out, "  ended     with exit status %d\n", outcome->code);
    if (outcome->output.length > 0)
        write_escaped(out, "output", bwi_string_span(&outcome->output), ERRORS_SHOWN);
}

static void write_cause(bwi_string *out, const judge_stress_run *run)
{
    const judge_fault fault = run->failure.tally.findings[0].fault;
    const bool has_value = run->failure.tally.finding_count > 0 && fault <= JUDGE_MALFORMED;
    if (judge_causes_found(run) != 0 || has_value) {
        bwi_string_add(out,
                       judge_causes_found(run) != 0 ? "  cause     " : "  cause     none known");
        if (run->symptoms != 0)
            bwi_string_add(out, JUDGE_MISTAKES[__builtin_ctzll(run->symptoms)].name);
        judge_add_explanations(out, &run->explanations);
        bwi_string_add(out, "\n");
    }
    if (run->remark.length > 0)
        write_escaped(out, "seen", bwi_string_span(&run->remark), SIZE_MAX);
}

static void write_failure(bwi_string *out, const judge_stress_run *run)
{
    const judge_attempt *failure = &run->failure;
    const judge_finding *finding = &failure->tally.findings[0];
    write_input(out, &failure->input);
    if (failure->tally.finding_count > 0 && failure->record.case_count > 1 &&
        finding->fault != JUDGE_EXTRA)
        bwi_string_printf(out, "  case      %" PRIu64 "\n", finding->position);
    if (failure->tally.finding_count > 0)
        judge_write_values(out, finding);
    else
        write_exit(out, failure, &run->solution);
    write_cause(out, run);
    if (failure->outcome.errors.length > 0)
        write_escaped(out, "stderr", bwi_string_span(&failure->outcome.errors), ERRORS_SHOWN);
    BWI_SCOPED(bwi_string_clear) bwi_string replay = {0};
    judge_add_replay(&replay, &run->solution, &failure->input);
    write_escaped(out, "replay", bwi_string_span(&replay), SIZE_MAX);
    judge_write_advice(out, judge_causes_found(run));
}

void judge_write_stress_text(bwi_string *out, const judge_stress_run *run)
{
    const uint64_t seed = run->generator.seed;
    const judge_attempt *failure = &run->failure;
    if (failure->result == JUDGE_PASSED || run->is_past_limits)
        bwi_string_printf(out, "ok (%" PRIu64 " tests, seed %" PRIu64 ")\n", run->passed, seed);
    if (failure->result == JUDGE_PASSED)
        return;
    if (run->is_past_limits) {
        const bwi_problem *problem = run->generator.problem;
        const size_t size = bwi_last_variable(run->generator.unbounded & run->generator.sizes);
        const bwi_shown name =
            problem->is_batch ? bwi_show_word("K") : bwi_show_variable(problem, size);
        bwi_string_printf(out, "warning: %s at a larger %s; the problem states no limit on %s\n",
                          RESULT_NAMES[failure->result], name.text, name.text);
    } else {
        bwi_string_printf(out, "%s on test %" PRIu64 " (seed %" PRIu64 "), shrunk to:\n",
                          RESULT_NAMES[failure->result], run->passed + 1, seed);
    }
    write_failure(out, run);
}

static void write_json_failure(bwi_string *json, const judge_stress_run *run)
{
    const judge_attempt *failure = &run->failure;
    const judge_finding *finding = &failure->tally.findings[0];
    bwi_json_string(json, "failure", RESULT_NAMES[failure->result]);
    bwi_json_string(json, "input", failure->input.text);
    judge_json_values(json, &finding->expected, &finding->claimed, judge_causes_found(run));
    if (run->remark.length > 0)
        bwi_json_string(json, "seen", run->remark.text);
    BWI_SCOPED(bwi_string_clear) bwi_string replay = {0};
    judge_add_replay(&replay, &run->solution, &failure->input);
    bwi_json_string(json, "replay", replay.text);
}

void judge_write_stress_json(bwi_string *json, const judge_stress_run *run)
{
    const bool is_warning = run->is_past_limits;
    bwi_json_string(json, "verdict",
                    run->failure.result == JUDGE_PASSED || is_warning ? "ok" : "wrong");
    bwi_json_number(json, "passed", (int64_t)run->passed);
    if (is_warning)
        bwi_json_raw(json, "warning", "{");
    if (run->failure.result != JUDGE_PASSED)
        write_json_failure(json, run);
    if (is_warning)
        bwi_json_close(json, '}');
    bwi_string_add(json, "}\n");
}
