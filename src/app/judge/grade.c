#include "app/judge/grade.h"

#include <inttypes.h>
#include <string.h>

#include "base/context.h"
#include "text/escape.h"
#include "text/input/source.h"

static const double DIAGNOSIS_SECONDS = 1;

void judge_tally_init(judge_tally *tally, judge_oracle *oracle, size_t shown)
{
    *tally = (judge_tally){.oracle = oracle,
                           .common = judge_any_diagnosis(),
                           .shown = shown,
                           .seconds_left = DIAGNOSIS_SECONDS};
    judge_trial_init(&tally->trial, oracle->request);
}

void judge_tally_clear(judge_tally *tally)
{
    for (size_t i = 0; i < tally->finding_count; i++) {
        bwi_string_clear(&tally->findings[i].file);
        bwi_string_clear(&tally->findings[i].query);
        bwi_string_clear(&tally->findings[i].expected);
        bwi_string_clear(&tally->findings[i].claimed);
    }
    judge_trial_clear(&tally->trial);
    bwi_string_clear(&tally->claim.token);
}

/* Counts the fault, and keeps it if there is room. `row` is NULL for an extra answer. */
static judge_finding *record(judge_tally *tally, judge_fault fault, const bwi_row *row,
                             const char *expected)
{
    tally->faults[fault]++;
    if (tally->finding_count == tally->shown)
        return NULL;
    judge_finding *finding = &tally->findings[tally->finding_count++];
    *finding = (judge_finding){.fault = fault, .position = tally->position};
    bwi_string_printf(&finding->file, "%s", tally->file != NULL ? tally->file : "");
    bwi_string_add_bytes(&finding->claimed, tally->claim.token.text, tally->claim.token.length);
    finding->claimed_length = tally->claim.length;
    if (tally->claim.length > tally->claim.token.length)
        bwi_string_printf(&finding->claimed, "...");
    if (row != NULL) {
        judge_add_row(&finding->query, row, &tally->oracle->request->fields);
        bwi_string_add_bytes(&finding->expected, expected, strlen(expected));
    }
    return finding;
}

/* A finding that is shown gets every model. Past those, only what may explain them all is tried. */
static void diagnose(judge_tally *tally, const bwi_row *row, const char *expected,
                     judge_finding *finding)
{
    if (tally->seconds_left <= 0 ||
        (finding == NULL && (tally->shown == 1 || judge_causes(&tally->common) == 0)))
        return;
    const double start = judge_work_time();
    const judge_diagnosis candidates = finding != NULL ? judge_any_diagnosis() : tally->common;
    const judge_diagnosis found = judge_diagnose(&tally->trial, row, expected, &tally->claim,
                                                 &candidates, start + tally->seconds_left);
    if (finding != NULL)
        finding->diagnosis = found;
    judge_diagnosis_intersect(&tally->common, &found);
    tally->diagnosed++;
    tally->seconds_left -= judge_work_time() - start;
}

void judge_grade_answer(judge_tally *tally, const bwi_row *row, const char *expected,
                        judge_source *answers)
{
    judge_claim *claim = &tally->claim;
    judge_read_claim(claim, answers, strlen(expected));
    tally->queries++;
    tally->position++;
    if (claim->kind == JUDGE_NO_TOKEN)
        (void)record(tally, JUDGE_MISSING, row, expected);
    else if (claim->kind == JUDGE_MALFORMED)
        diagnose(tally, row, expected, record(tally, JUDGE_NOT_AN_INTEGER, row, expected));
    else if (strcmp(claim->token.text, expected) != 0)
        diagnose(tally, row, expected, record(tally, JUDGE_WRONG_VALUE, row, expected));
}

void judge_grade_end(judge_tally *tally, judge_source *answers)
{
    judge_read_claim(&tally->claim, answers, 0);
    tally->position++;
    if (tally->claim.kind != JUDGE_NO_TOKEN)
        (void)record(tally, JUDGE_EXTRA, NULL, NULL);
    /* The rest are only counted, and a bare verdict needs no count. */
    while (tally->shown > 1 && tally->claim.kind != JUDGE_NO_TOKEN) {
        judge_read_claim(&tally->claim, answers, 0);
        tally->faults[JUDGE_EXTRA] += tally->claim.kind != JUDGE_NO_TOKEN ? 1 : 0;
    }
    tally->position = 0;
}

static bw_status blame_line(bw_status status, const char *path, uint64_t line, bw_context *context)
{
    const uint32_t hints = context->hints;
    bwi_string cause = {0};
    bwi_string_printf(&cause, "%s", bw_context_message(context));
    bwi_set_message(context, "%s: line %" PRIu64 ": %s",
                    bwi_is_standard_stream(path) ? "standard input" : bwi_show_name(path).text,
                    line, cause.text);
    context->hints = hints;
    bwi_string_clear(&cause);
    return status;
}

static bw_status grade_input(bwi_reader *input, const char *path, const judge_entry *entries,
                             size_t entry_count)
{
    judge_oracle *oracle = entries[0].tally->oracle;
    for (;;) {
        const bwi_row *row = NULL;
        BWI_TRY(bwi_reader_next(&row, input, oracle->context));
        if (row == NULL)
            break;
        const bw_status status = judge_oracle_ask(oracle, row);
        if (status != BW_OK)
            return blame_line(status, path, row->line, oracle->context);
        for (size_t i = 0; i < entry_count; i++)
            judge_grade_answer(entries[i].tally, row, oracle->expected.text, entries[i].answers);
    }
    for (size_t i = 0; i < entry_count; i++)
        judge_grade_end(entries[i].tally, entries[i].answers);
    return BW_OK;
}

bw_status judge_grade_file(const char *path, const judge_entry *entries, size_t entry_count)
{
    const judge_oracle *oracle = entries[0].tally->oracle;
    bwi_reader *input = NULL;
    BWI_TRY(bwi_reader_open(&input, path, &oracle->request->fields, &oracle->request->input,
                            oracle->context));
    const bw_status status = grade_input(input, path, entries, entry_count);
    bwi_reader_free(input);
    return status;
}
