/* `checker` and `validator`: one grading, in testlib's words and in ICPC's. */
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "app/judge/commands.h"
#include "app/judge/findings.h"
#include "base/context.h"
#include "text/input/source.h"

/* Numbered as testlib's exit codes. */
typedef enum { ACCEPTED, WRONG_ANSWER, BAD_FORMAT, FAILED } verdict;

static const char *const TESTLIB_PREFIXES[] = {"ok", "wrong answer", "wrong output format", "FAIL"};

enum { ICPC_ACCEPTED = 42, ICPC_REJECTED = 43 };

typedef struct {
    verdict verdict;
    bw_status failure;
    bwi_string reason;
} ruling;

typedef struct {
    const char *input;
    const char *jury;   /* or NULL */
    const char *output; /* or NULL if the contestant wrote none */
} paperwork;

static bw_status grade_both(judge_tally *team, judge_tally *jury, const paperwork *files)
{
    bw_context *context = team->oracle->context;
    const bwi_input_options *options = &team->oracle->request->input;
    judge_source team_answers = {0};
    judge_source jury_answers = {0};
    bw_status status = BW_OK;
    /* --encoding speaks of the setter's files, and not of a program's output. */
    if (files->output != NULL)
        status = judge_source_open(&team_answers, files->output, false, &(bwi_input_options){0},
                                   context);
    if (files->jury != NULL && status == BW_OK)
        status = judge_source_open(&jury_answers, files->jury, true, options, context);
    jury->file = files->jury;
    const judge_entry entries[] = {{team, &team_answers}, {jury, &jury_answers}};
    if (status == BW_OK)
        status = judge_grade_file(files->input, entries, 2);
    status = judge_source_close(&team_answers, status, context);
    status = judge_source_close(&jury_answers, status, context);
    /* The truth is computed, so the jury need give no answers at all. */
    if (status != BW_OK || jury->finding_count == 0 || jury->faults[JUDGE_MISSING] == jury->queries)
        return status;
    bwi_string fault = {0};
    judge_add_finding(&fault, &jury->findings[0]);
    bwi_set_message(context, "the jury's file is wrong: %s", fault.text);
    bwi_string_clear(&fault);
    return BW_INVALID;
}

static ruling rule(const cli_run *run, const paperwork *files)
{
    judge_oracle oracle;
    ruling result = {.failure = judge_oracle_open(&oracle, run->request, run->context)};
    judge_tally team;
    judge_tally jury;
    judge_tally_init(&team, &oracle, 1);
    judge_tally_init(&jury, &oracle, 1);
    if (result.failure == BW_OK)
        result.failure = grade_both(&team, &jury, files);
    if (result.failure != BW_OK) {
        result.verdict = FAILED;
        bwi_string_printf(&result.reason, "%s", bw_context_message(run->context));
    } else if (team.finding_count > 0) {
        result.verdict = team.findings[0].fault == JUDGE_WRONG_VALUE ? WRONG_ANSWER : BAD_FORMAT;
        judge_add_finding(&result.reason, &team.findings[0]);
    } else {
        bwi_string_printf(&result.reason, "%" PRIu64 " %s", team.queries,
                          team.queries == 1 ? "answer" : "answers");
    }
    judge_tally_clear(&team);
    judge_tally_clear(&jury);
    judge_oracle_close(&oracle);
    return result;
}

static int write_report(const char *path, const bwi_string *reason)
{
    cli_output *report = NULL;
    const int code = cli_output_open(&report, path, CLI_DATA_MODE);
    if (code != CLI_DONE)
        return code;
    (void)fprintf(cli_output_stream(report), "%s\n", reason->text);
    return cli_output_close(report, true);
}

int judge_checker(const cli_run *run)
{
    const char *const *words = run->request->words;
    const size_t count = run->request->word_count;
    for (size_t i = 0; i < count && i < 3; i++)
        if (bwi_check_not_output(words[i], run->request->input.output, run->context) != BW_OK)
            return cli_check(BW_INVALID, run->context);
    /* As in testlib, no output file is the contestant's fault: it is graded as an empty one. */
    const bool is_missing = access(words[1], F_OK) != 0 && errno == ENOENT;
    ruling result = rule(
        run, &(paperwork){words[0], count > 2 ? words[2] : NULL, is_missing ? NULL : words[1]});
    if (count > 3 && write_report(words[3], &result.reason) != CLI_DONE)
        result.verdict = FAILED;
    else
        (void)fprintf(stderr, "%s %s\n", TESTLIB_PREFIXES[result.verdict], result.reason.text);
    bwi_string_clear(&result.reason);
    return (int)result.verdict;
}

int judge_validator(const cli_run *run)
{
    const char *const *words = run->request->words;
    ruling result = rule(run, &(paperwork){words[0], words[1], "-"});
    bwi_string path = {0};
    bwi_string_printf(&path, "%s/judgemessage.txt", words[2][0] == '\0' ? "." : words[2]);
    int code = write_report(path.text, &result.reason);
    if (result.verdict == FAILED)
        code = cli_check(result.failure, run->context);
    else if (code == CLI_DONE)
        code = result.verdict == ACCEPTED ? ICPC_ACCEPTED : ICPC_REJECTED;
    bwi_string_clear(&path);
    bwi_string_clear(&result.reason);
    return code;
}
