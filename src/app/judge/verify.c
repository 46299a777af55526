/* `verify`: one claim, a file of answers, or a tree of test data. */
#include "app/commands/command.h"
#include "app/judge/finding.h"
#include "text/json.h"

#include <dirent.h>
#include <sys/stat.h>

/* "-" is standard input. If `answers` is NULL, every one is missing. */
static bw_status verify_files(judge_tally *tally, const char *input, const char *answers)
{
    tally->answers = (judge_answers){answers, .is_saved = true};
    tally->file = answers != NULL ? answers : input;
    return judge_grade(tally, input);
}

/* ---- A tree, in name order: each NAME.in against NAME.out and NAME.ans. Links to folders are not
 * followed, so it has no loops. ---- */

static const char INPUT_SUFFIX[] = ".in";
static const char *const ANSWER_SUFFIXES[] = {".out", ".ans"};

static bool ends_with(const char *path, const char *suffix)
{
    const size_t length = strlen(path);
    return length > strlen(suffix) && strcmp(path + length - strlen(suffix), suffix) == 0;
}

/* Sets `sibling` to the path with another suffix, and tells whether there is such a file. */
static bool find_sibling(bwi_string *sibling, const char *path, const char *suffix)
{
    bwi_string_reset(sibling);
    bwi_string_printf(sibling, "%.*s%s", (int)(strrchr(path, '.') - path), path, suffix);
    struct stat status;
    return lstat(sibling->text, &status) == 0;
}

static bw_status verify_input(judge_tally *tally, const char *input)
{
    BWI_SCOPED(bwi_string_clear) bwi_string answers = {0};
    bool has_answers = false;
    for (size_t i = 0; i < BWI_LENGTH(ANSWER_SUFFIXES); i++)
        if (find_sibling(&answers, input, ANSWER_SUFFIXES[i])) {
            has_answers = true;
            BWI_TRY(verify_files(tally, input, answers.text));
        }
    return has_answers ? BW_OK : verify_files(tally, input, NULL);
}

static bw_status verify_folder(judge_tally *tally, const char *folder);

static bw_status verify_entry(judge_tally *tally, const char *folder, const char *name)
{
    BWI_SCOPED(bwi_string_clear) bwi_string path = {0};
    bwi_string_printf(&path, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
    struct stat status;
    if (lstat(path.text, &status) == 0 && S_ISDIR(status.st_mode))
        return verify_folder(tally, path.text);
    if (ends_with(path.text, INPUT_SUFFIX))
        return verify_input(tally, path.text);
    BWI_SCOPED(bwi_string_clear) bwi_string input = {0};
    for (size_t i = 0; i < BWI_LENGTH(ANSWER_SUFFIXES); i++)
        if (ends_with(path.text, ANSWER_SUFFIXES[i]) &&
            !find_sibling(&input, path.text, INPUT_SUFFIX))
            cli_note("%s has no .in file, so it is not checked", bwi_show_name(path.text).text);
    return BW_OK;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static bw_status verify_folder(judge_tally *tally, const char *folder)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0)
        return bwi_fail_to("read", folder, tally->asker->context);
    bw_status status = BW_OK;
    for (int i = 0; i < count; i++) {
        if (status == BW_OK)
            status = verify_entry(tally, folder, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    return status;
}

/* ---- The report ---- */

static const char *const FAULT_NAMES[JUDGE_FAULT_KINDS] = {"wrong", "malformed", "missing",
                                                           "extra"};

static uint64_t bad_values(const judge_tally *tally)
{
    return tally->faults[JUDGE_WRONG_VALUE] + tally->faults[JUDGE_MALFORMED];
}

static uint64_t common_causes(const judge_tally *tally)
{
    const judge_hypotheses common = judge_likely_explanations(&tally->common);
    return judge_causes(&common);
}

static bool is_weak(const judge_tally *tally)
{
    return tally->common.zeros == tally->common.wrong_answers && common_causes(tally) != 0;
}

static void write_counts(bwi_string *out, const judge_tally *tally)
{
    bwi_string_printf(out, "%s (%" PRIu64 " %s", tally->finding_count == 0 ? "ok" : "wrong",
                      tally->queries, tally->queries == 1 ? "query" : "queries");
    for (judge_fault fault = 0; fault < JUDGE_FAULT_KINDS; fault++)
        if (tally->faults[fault] > 0)
            bwi_string_printf(out, ", %" PRIu64 " %s", tally->faults[fault], FAULT_NAMES[fault]);
    bwi_string_add(out, ")\n");
}

static void write_place(bwi_string *out, const judge_finding *finding)
{
    bwi_string_printf(out, "%s, answer %" PRIu64, bwi_show_name(finding->file.text).text,
                      finding->position);
    if (finding->fault != JUDGE_EXTRA)
        bwi_string_printf(out, ", for %s", judge_show(&finding->query).text);
    bwi_string_add(out, ":\n");
}

static void write_common_cause(bwi_string *out, const judge_tally *tally)
{
    const judge_hypotheses common = judge_likely_explanations(&tally->common);
    if (judge_causes(&common) == 0) {
        bwi_string_add(out, "No one known mistake explains them all.\n");
        return;
    }
    bwi_string_printf(out, "One cause explains %s %" PRIu64 ": ",
                      tally->common.wrong_answers == bad_values(tally) ? "all" : "the first",
                      tally->common.wrong_answers);
    judge_add_causes(out, &(judge_finding){.explanations = common, .is_weak = is_weak(tally)});
    bwi_string_add(out, "\n");
}

static void write_finding(bwi_string *out, const judge_finding *finding)
{
    judge_write_values(out, finding);
    if (finding->fault != JUDGE_WRONG_VALUE && finding->fault != JUDGE_MALFORMED)
        return;
    bwi_string_add(out, judge_causes(&finding->explanations) != 0 ? "  cause     "
                                                                  : "  cause     none known");
    judge_add_causes(out, finding);
    bwi_string_add(out, "\n");
}

static void write_verdict(bwi_string *out, const judge_tally *tally)
{
    const bool is_one_claim = tally->asker->request->given[BWI_OPTION_CLAIM];
    if (is_one_claim)
        bwi_string_add(out, tally->finding_count == 0 ? "ok\n" : "wrong\n");
    else
        write_counts(out, tally);
    uint64_t causes = 0;
    for (size_t i = 0; i < tally->finding_count; i++) {
        if (!is_one_claim)
            write_place(out, &tally->findings[i]);
        write_finding(out, &tally->findings[i]);
        causes |= judge_causes(&tally->findings[i].explanations);
    }
    const uint64_t faults =
        bad_values(tally) + tally->faults[JUDGE_MISSING] + tally->faults[JUDGE_EXTRA];
    if (faults > tally->finding_count)
        bwi_string_printf(out, "And %" PRIu64 " more.\n", faults - tally->finding_count);
    if (bad_values(tally) > 1)
        write_common_cause(out, tally);
    const uint64_t common = common_causes(tally);
    judge_write_advice(out, common != 0 ? common : causes);
}

static void write_json_findings(bwi_string *json, const judge_tally *tally)
{
    bwi_json_number(json, "queries", (int64_t)tally->queries);
    for (judge_fault fault = 0; fault < JUDGE_FAULT_KINDS; fault++)
        bwi_json_number(json, FAULT_NAMES[fault], (int64_t)tally->faults[fault]);
    bwi_json_raw(json, "findings", "[");
    for (size_t i = 0; i < tally->finding_count; i++) {
        const judge_finding *finding = &tally->findings[i];
        bwi_json_raw(json, NULL, "{");
        bwi_json_string(json, "fault", FAULT_NAMES[finding->fault]);
        bwi_json_string(json, "file", finding->file.text);
        bwi_json_number(json, "answer", (int64_t)finding->position);
        if (finding->fault != JUDGE_EXTRA)
            bwi_json_string(json, "query", finding->query.text);
        judge_json_values(json, &finding->expected, &finding->claimed,
                          judge_causes(&finding->explanations));
        if (finding->is_weak)
            bwi_json_bool(json, "weak_evidence", true);
        bwi_json_close(json, '}');
    }
    bwi_json_close(json, ']');
}

static void write_json(bwi_string *json, const judge_tally *tally)
{
    static const bwi_string NOTHING = {0};
    const judge_finding *first = tally->finding_count > 0 ? &tally->findings[0] : NULL;
    const bwi_string *only = tally->queries == 1 ? &tally->asker->answer : &NOTHING;
    bwi_json_string(json, "verdict", first == NULL ? "ok" : "wrong");
    judge_json_values(json, first == NULL || first->fault == JUDGE_EXTRA ? only : &first->expected,
                      first == NULL ? only : &first->claimed, common_causes(tally));
    if (is_weak(tally))
        bwi_json_bool(json, "weak_evidence", true);
    if (!tally->asker->request->given[BWI_OPTION_CLAIM])
        write_json_findings(json, tally);
    bwi_string_add(json, "}\n");
}

/* ---- The command ---- */

static bw_status verify_claim(judge_tally *tally, const char *claim)
{
    if (claim[0] == '@')
        return verify_files(tally, NULL, claim + 1);
    tally->answers.unread = bwi_span_of(claim);
    bwi_span rest = tally->answers.unread;
    const bwi_span first = bwi_span_take_word(&rest);
    tally->is_bare = bwi_span_has_only(first, "0123456789+-./eE") &&
                     bwi_span_is_empty(bwi_span_take_word(&rest));
    return judge_grade(tally, NULL);
}

static bw_status verify(judge_tally *tally, const cli_run *run)
{
    const char *const *text = run->request->text;
    BWI_TRY(bwi_asker_open(tally->asker, run->request, run->context));
    if (text[BWI_OPTION_CLAIM] != NULL)
        return verify_claim(tally, text[BWI_OPTION_CLAIM]);
    if (text[BWI_OPTION_DIR] != NULL) {
        BWI_TRY(verify_folder(tally, text[BWI_OPTION_DIR]));
        if (tally->queries > 0)
            return BW_OK;
        return BWI_FAIL(run->context, BW_INVALID, "%s holds no .in file",
                        bwi_show_name(text[BWI_OPTION_DIR]).text);
    }
    const char *input = text[BWI_OPTION_INPUT] != NULL ? text[BWI_OPTION_INPUT] : "-";
    return verify_files(tally, input, text[BWI_OPTION_ANSWERS]);
}

int judge_verify(const cli_run *run)
{
    BWI_SCOPED(bwi_asker_close) bwi_asker asker = {0};
    BWI_SCOPED(judge_tally_clear) judge_tally tally = {&asker, .shown = JUDGE_KEPT_FINDINGS};
    const bw_status status = verify(&tally, run);
    if (status != BW_OK)
        return cli_check(status, run->context);
    BWI_SCOPED(bwi_string_clear) bwi_string report = {0};
    (run->request->format == BWI_FORMAT_JSON ? write_json : write_verdict)(&report, &tally);
    (void)cli_output_write(run->output, report.text, report.length);
    return tally.finding_count == 0 ? CLI_DONE : CLI_WRONG;
}
