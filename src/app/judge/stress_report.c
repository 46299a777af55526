/* What `stress` prints. */
#include "app/judge/attempt.h"

#include <inttypes.h>
#include <string.h>

#include "app/io/output.h"
#include "app/judge/findings.h"
#include "text/escape.h"

enum { LINES_SHOWN = 20, ERRORS_SHOWN = 200 };

static const char *const RESULT_NAMES[] = {"ok", "wrong answer", "malformed output", "crash",
                                           "time-out"};

/* A word that a terminal must not be shown is spelled out for printf, so the line still runs. */
static void add_visible_word(bwi_string *line, const char *word)
{
    bwi_string text = {0};
    bwi_string_reset(&text);
    (void)bwi_escape(bwi_string_sink, &text, BWI_FOR_TERMINAL, word, strlen(word), SIZE_MAX);
    if (strcmp(text.text, word) == 0) {
        judge_append_shell_word(line, word);
    } else {
        bwi_string_reset(&text);
        for (const unsigned char *c = (const unsigned char *)word; *c != '\0'; c++)
            bwi_string_printf(&text, *c < ' ' || *c > '~' || *c == '\\' ? "\\0%03o" : "%c", *c);
        bwi_string_printf(line, " \"$(printf %%b");
        judge_append_shell_word(line, text.text);
        bwi_string_printf(line, ")\"");
    }
    bwi_string_clear(&text);
}

/* A command that gives the solution this input again. */
static void add_replay(bwi_string *line, const judge_attempt *attempt)
{
    const bool is_one_line = strcspn(attempt->input.text, "\n") + 1 == attempt->input.length;
    bwi_string_printf(line, "%s", is_one_line ? "echo" : "printf '%s\\n'");
    for (const char *row = attempt->input.text; *row != '\0'; row += strcspn(row, "\n") + 1)
        bwi_string_printf(line, " '%.*s'", (int)strcspn(row, "\n"), row);
    bwi_string_printf(line, " |");
    for (const char *const *word = attempt->terms.program; *word != NULL; word++)
        add_visible_word(line, *word);
}

static void write_input(FILE *stream, const bwi_string *input)
{
    const char *row = input->text;
    for (size_t shown = 0; *row != '\0' && shown < LINES_SHOWN; shown++) {
        (void)fprintf(stream, "  %-9s %.*s\n", shown == 0 ? "input" : "", (int)strcspn(row, "\n"),
                      row);
        row += strcspn(row, "\n") + 1;
    }
    if (*row != '\0')
        (void)fputs("            ...\n", stream);
}

static void write_escaped(FILE *stream, const char *label, const bwi_string *text, size_t most)
{
    (void)fprintf(stream, "  %-9s ", label);
    (void)bwi_escape(cli_stream_sink, stream, BWI_FOR_TERMINAL, text->text, text->length, most);
    (void)fputc('\n', stream);
}

static void write_ending(FILE *stream, const judge_attempt *attempt)
{
    const judge_outcome *outcome = &attempt->outcome;
    if (outcome->ending == JUDGE_TIMED_OUT)
        (void)fprintf(stream, "  ended     by force, after %g s\n", attempt->terms.seconds);
    else if (outcome->ending == JUDGE_FLOODED)
        (void)fprintf(stream, "  ended     by force, after too much output: over %zu bytes\n",
                      attempt->terms.most_output);
    else if (outcome->ending == JUDGE_SIGNALLED)
        (void)fprintf(stream, "  ended     by signal %d (%s)\n", outcome->code,
                      strsignal(outcome->code));
    else
        (void)fprintf(stream, "  ended     with exit status %d\n", outcome->code);
    if (outcome->output.length > 0)
        write_escaped(stream, "output", &outcome->output, ERRORS_SHOWN);
}

static uint32_t own_causes(const judge_attempt *attempt)
{
    const judge_tally *tally = &attempt->tally;
    return tally->finding_count == 0 ? 0 : judge_causes(&tally->findings[0].diagnosis);
}

/* The smallest input may have causes by chance that the larger failures rule out. */
static void write_causes(FILE *stream, const judge_stress_report *report)
{
    const uint32_t own = own_causes(report->failure);
    const uint32_t common = own == 0 ? 0 : judge_causes(&report->common);
    if (common != 0 && common != own) {
        bwi_string causes = {0};
        judge_add_explanations(&causes, &report->common);
        (void)fprintf(stream, "One cause explains every failure seen: %s\n", causes.text);
        bwi_string_clear(&causes);
    }
    judge_write_advice(stream, common != 0 ? common : own);
}

static void write_failure(FILE *stream, const judge_stress_report *report)
{
    const judge_attempt *failure = report->failure;
    write_input(stream, &failure->input);
    if (failure->tally.finding_count > 0)
        judge_write_finding(stream, &failure->tally.findings[0]);
    else
        write_ending(stream, failure);
    if (failure->outcome.errors.length > 0)
        write_escaped(stream, "stderr", &failure->outcome.errors, ERRORS_SHOWN);
    bwi_string replay = {0};
    add_replay(&replay, failure);
    write_escaped(stream, "replay", &replay, SIZE_MAX);
    bwi_string_clear(&replay);
    write_causes(stream, report);
}

static void write_text(FILE *stream, const judge_stress_report *report, uint64_t seed)
{
    const judge_attempt *failure = report->failure;
    if (failure == NULL || report->is_past_limits)
        (void)fprintf(stream, "ok (%" PRIu64 " tests, seed %" PRIu64 ")\n", report->passed, seed);
    if (failure == NULL)
        return;
    if (report->is_past_limits)
        (void)fprintf(stream, "warning: %s at a larger K; the problem states no limit on K\n",
                      RESULT_NAMES[failure->result]);
    else
        (void)fprintf(stream, "%s on test %" PRIu64 " (seed %" PRIu64 "), shrunk to:\n",
                      RESULT_NAMES[failure->result], report->passed + 1, seed);
    write_failure(stream, report);
}

static void write_json_failure(bwi_string *json, const judge_attempt *failure)
{
    static const judge_finding NONE = {0};
    const judge_finding *finding =
        failure->tally.finding_count > 0 ? &failure->tally.findings[0] : &NONE;
    cli_json_string(json, "failure", RESULT_NAMES[failure->result]);
    cli_json_string(json, "input", failure->input.text);
    judge_json_values(json, &finding->expected, &finding->claimed, own_causes(failure));
    bwi_string replay = {0};
    add_replay(&replay, failure);
    cli_json_string(json, "replay", replay.text);
    bwi_string_clear(&replay);
}

static void write_json(FILE *stream, const judge_stress_report *report)
{
    bwi_string json = {0};
    const bool is_warning = report->is_past_limits;
    cli_json_string(&json, "verdict", report->failure == NULL || is_warning ? "ok" : "wrong");
    cli_json_number(&json, "passed", (int64_t)report->passed);
    if (is_warning)
        cli_json_raw(&json, "warning", "{");
    if (report->failure != NULL)
        write_json_failure(&json, report->failure);
    if (is_warning)
        cli_json_close(&json, '}');
    cli_json_print(stream, &json);
}

void judge_write_stress_report(FILE *stream, const judge_stress_report *report,
                               const bwi_request *request)
{
    if (request->format == BWI_FORMAT_JSON)
        write_json(stream, report);
    else
        write_text(stream, report, judge_seed(request));
}
