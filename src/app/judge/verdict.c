/* What `verify` prints. */
#include "app/judge/verify.h"

#include <inttypes.h>

#include "app/judge/findings.h"
#include "text/escape.h"

static uint64_t bad_values(const judge_tally *tally)
{
    return tally->faults[JUDGE_WRONG_VALUE] + tally->faults[JUDGE_NOT_AN_INTEGER];
}

static uint32_t common_causes(const judge_tally *tally)
{
    return tally->diagnosed == 0 ? 0 : judge_causes(&tally->common);
}

static void write_counts(FILE *stream, const judge_tally *tally)
{
    (void)fprintf(stream, "%s (%" PRIu64 " %s", tally->finding_count == 0 ? "ok" : "wrong",
                  tally->queries, tally->queries == 1 ? "query" : "queries");
    for (judge_fault fault = 0; fault < JUDGE_FAULT_KINDS; fault++)
        if (tally->faults[fault] > 0)
            (void)fprintf(stream, ", %" PRIu64 " %s", tally->faults[fault],
                          JUDGE_FAULT_NAMES[fault]);
    (void)fputs(")\n", stream);
}

static void write_place(FILE *stream, const judge_finding *finding)
{
    (void)fprintf(stream, "%s, answer %" PRIu64, bwi_show_name(finding->file.text).text,
                  finding->position);
    if (finding->fault != JUDGE_EXTRA)
        (void)fprintf(stream, ", for %s",
                      bwi_show(finding->query.text, finding->query.length).text);
    (void)fputs(":\n", stream);
}

static void write_common_cause(FILE *stream, const judge_tally *tally)
{
    if (common_causes(tally) == 0) {
        (void)fputs("No one known mistake explains them all.\n", stream);
        return;
    }
    bwi_string causes = {0};
    judge_add_explanations(&causes, &tally->common);
    (void)fprintf(stream, "One cause explains %s %" PRIu64 ": %s\n",
                  tally->diagnosed == bad_values(tally) ? "all" : "the first", tally->diagnosed,
                  causes.text);
    bwi_string_clear(&causes);
}

void judge_write_verdict(FILE *stream, const judge_tally *tally)
{
    const bool is_one_claim = tally->oracle->request->given[BWI_OPTION_CLAIM];
    if (is_one_claim)
        (void)fputs(tally->finding_count == 0 ? "ok\n" : "wrong\n", stream);
    else
        write_counts(stream, tally);
    uint32_t causes = 0;
    for (size_t i = 0; i < tally->finding_count; i++) {
        if (!is_one_claim)
            write_place(stream, &tally->findings[i]);
        judge_write_finding(stream, &tally->findings[i]);
        causes |= judge_causes(&tally->findings[i].diagnosis);
    }
    uint64_t unshown =
        bad_values(tally) + tally->faults[JUDGE_MISSING] + tally->faults[JUDGE_EXTRA];
    unshown -= tally->finding_count;
    if (unshown > 0)
        (void)fprintf(stream, "And %" PRIu64 " more.\n", unshown);
    if (bad_values(tally) > 1)
        write_common_cause(stream, tally);
    judge_write_advice(stream, common_causes(tally) != 0 ? common_causes(tally) : causes);
}

static void write_json_findings(bwi_string *json, const judge_tally *tally)
{
    cli_json_number(json, "queries", (int64_t)tally->queries);
    for (judge_fault fault = 0; fault < JUDGE_FAULT_KINDS; fault++)
        cli_json_number(json, JUDGE_FAULT_NAMES[fault], (int64_t)tally->faults[fault]);
    cli_json_raw(json, "findings", "[");
    for (size_t i = 0; i < tally->finding_count; i++) {
        const judge_finding *finding = &tally->findings[i];
        cli_json_raw(json, NULL, "{");
        cli_json_string(json, "fault", JUDGE_FAULT_NAMES[finding->fault]);
        cli_json_string(json, "file", finding->file.text);
        cli_json_number(json, "answer", (int64_t)finding->position);
        if (finding->fault != JUDGE_EXTRA)
            cli_json_string(json, "query", finding->query.text);
        judge_json_values(json, &finding->expected, &finding->claimed,
                          judge_causes(&finding->diagnosis));
        cli_json_close(json, '}');
    }
    cli_json_close(json, ']');
}

void judge_write_json_verdict(FILE *stream, const judge_tally *tally)
{
    static const bwi_string NOTHING = {0};
    const judge_finding *first = tally->finding_count > 0 ? &tally->findings[0] : NULL;
    const bwi_string *only = tally->queries == 1 ? &tally->oracle->expected : &NOTHING;
    bwi_string json = {0};
    cli_json_string(&json, "verdict", first == NULL ? "ok" : "wrong");
    judge_json_values(&json, first == NULL || first->fault == JUDGE_EXTRA ? only : &first->expected,
                      first == NULL ? only : &first->claimed, common_causes(tally));
    if (!tally->oracle->request->given[BWI_OPTION_CLAIM])
        write_json_findings(&json, tally);
    cli_json_print(stream, &json);
}
