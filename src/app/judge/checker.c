/* `checker` and `validator`: one grading, in testlib's words and in ICPC's. */
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "app/judge/commands.h"
#include "app/judge/grade.h"
#include "text/message.h"

/* Numbered as testlib's exit codes. */
typedef enum { ACCEPTED, WRONG_ANSWER, BAD_FORMAT, FAILED } verdict;

static const char *const TESTLIB_PREFIXES[] = {"ok", "wrong answer", "wrong output format", "FAIL"};

enum { ICPC_ACCEPTED = 42, ICPC_REJECTED = 43 };

enum { TEAM, JURY, SIDES };

/* `output` is NULL if the contestant wrote none, and `jury` may be NULL. */
static bw_status grade_both(judge_tally tallies[SIDES], const char *input, const char *output,
                            const char *jury)
{
    const judge_oracle *oracle = tallies[TEAM].oracle;
    bw_context *context = oracle->context;
    bw_status status = BW_OK;
    /* --encoding speaks of the setter's files, and not of a program's output. */
    if (output != NULL)
        status = judge_source_open(&tallies[TEAM].answers, output, false, &(bwi_input_options){0},
                                   context);
    if (jury != NULL && status == BW_OK)
        status =
            judge_source_open(&tallies[JURY].answers, jury, true, &oracle->request->input, context);
    if (status == BW_OK)
        status = judge_grade_file(input, tallies, SIDES);
    for (size_t side = 0; side < SIDES; side++)
        status = judge_source_close(&tallies[side].answers, status, context);
    /* The truth is computed, so the jury need give no answers at all. */
    const judge_tally *tally = &tallies[JURY];
    if (status != BW_OK || tally->finding_count == 0 ||
        tally->faults[JUDGE_MISSING] == tally->queries)
        return status;
    bwi_string fault = {0};
    judge_add_finding(&fault, &tally->findings[0]);
    bwi_set_message(context, "the jury's file is wrong: %s", fault.text);
    bwi_string_clear(&fault);
    return BW_INVALID;
}

typedef struct {
    verdict verdict;
    bw_status failure;
    bwi_string reason; /* one line, with its end. A contestant may read it, so it has no advice */
} ruling;

static ruling rule(const cli_run *run, const char *input, const char *output, const char *jury)
{
    judge_oracle oracle;
    ruling result = {.failure = judge_oracle_open(&oracle, run->request, run->context)};
    judge_tally tallies[SIDES];
    for (size_t side = 0; side < SIDES; side++)
        judge_tally_init(&tallies[side], &oracle, 1);
    if (result.failure == BW_OK)
        result.failure = grade_both(tallies, input, output, jury);
    const judge_tally *team = &tallies[TEAM];
    if (result.failure != BW_OK) {
        result.verdict = FAILED;
        bwi_string_add(&result.reason, bw_context_message(run->context));
    } else if (team->finding_count > 0) {
        result.verdict = team->findings[0].fault == JUDGE_WRONG_VALUE ? WRONG_ANSWER : BAD_FORMAT;
        judge_add_finding(&result.reason, &team->findings[0]);
    } else {
        bwi_string_printf(&result.reason, "%" PRIu64 " answer%s", team->queries,
                          bwi_plural(team->queries));
    }
    bwi_string_add(&result.reason, "\n");
    for (size_t side = 0; side < SIDES; side++)
        judge_tally_clear(&tallies[side]);
    judge_oracle_close(&oracle);
    return result;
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
    ruling result = rule(run, words[0], is_missing ? NULL : words[1], count > 2 ? words[2] : NULL);
    if (count > 3 && cli_output_save(words[3], CLI_DATA_MODE, result.reason.text) != CLI_DONE)
        result.verdict = FAILED;
    else
        (void)fprintf(stderr, "%s %s", TESTLIB_PREFIXES[result.verdict], result.reason.text);
    bwi_string_clear(&result.reason);
    return (int)result.verdict;
}

int judge_validator(const cli_run *run)
{
    const char *const *words = run->request->words;
    ruling result = rule(run, words[0], "-", words[1]);
    bwi_string path = {0};
    bwi_string_printf(&path, "%s/judgemessage.txt", words[2][0] == '\0' ? "." : words[2]);
    int code = cli_output_save(path.text, CLI_DATA_MODE, result.reason.text);
    if (result.verdict == FAILED)
        code = cli_check(result.failure, run->context);
    else if (code == CLI_DONE)
        code = result.verdict == ACCEPTED ? ICPC_ACCEPTED : ICPC_REJECTED;
    bwi_string_clear(&path);
    bwi_string_clear(&result.reason);
    return code;
}
