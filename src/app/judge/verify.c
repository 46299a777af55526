#include "app/judge/verify.h"

#include <string.h>

#include "app/judge/commands.h"
#include "base/context.h"
#include "text/input/source.h"

bw_status judge_verify_files(judge_tally *tally, const char *input, const char *answers)
{
    bw_context *context = tally->oracle->context;
    judge_source source;
    BWI_TRY(judge_source_open(&source, answers, true, &tally->oracle->request->input, context));
    tally->file = answers;
    const bw_status status = judge_grade_file(input, &(judge_entry){tally, &source}, 1);
    tally->file = NULL;
    return judge_source_close(&source, status, context);
}

static bw_status verify_claim(judge_tally *tally, const char *claim)
{
    judge_oracle *oracle = tally->oracle;
    const bwi_request *request = oracle->request;
    judge_source source = judge_source_of_text(claim, strlen(claim));
    if (claim[0] == '@')
        BWI_TRY(judge_source_open(&source, claim + 1, true, &request->input, oracle->context));
    const bw_status status = judge_oracle_ask(oracle, &request->row);
    if (status == BW_OK) {
        judge_grade_answer(tally, &request->row, oracle->expected.text, &source);
        judge_grade_end(tally, &source);
    }
    return judge_source_close(&source, status, oracle->context);
}

static bw_status verify(judge_tally *tally, const bwi_request *request)
{
    const char *const *text = request->text;
    if (request->given[BWI_OPTION_CLAIM])
        return verify_claim(tally, text[BWI_OPTION_CLAIM]);
    if (request->given[BWI_OPTION_DIR])
        return judge_verify_tree(tally, text[BWI_OPTION_DIR]);
    const char *input = request->given[BWI_OPTION_INPUT] ? text[BWI_OPTION_INPUT] : "-";
    if (bwi_is_standard_stream(input) && bwi_is_standard_stream(text[BWI_OPTION_ANSWERS]))
        return BWI_FAIL(tally->oracle->context, BW_INVALID,
                        "--input and --answers cannot both be standard input");
    return judge_verify_files(tally, input, text[BWI_OPTION_ANSWERS]);
}

int judge_verify(const cli_run *run)
{
    judge_oracle oracle;
    bw_status status = judge_oracle_open(&oracle, run->request, run->context);
    judge_tally tally;
    judge_tally_init(&tally, &oracle, JUDGE_KEPT_FINDINGS);
    if (status == BW_OK)
        status = verify(&tally, run->request);
    int code = cli_check(status, run->context);
    if (code == CLI_DONE) {
        const bool is_json = run->request->format == BWI_FORMAT_JSON;
        (is_json ? judge_write_json_verdict : judge_write_verdict)(cli_output_stream(run->output),
                                                                   &tally);
        code = tally.finding_count == 0 ? CLI_DONE : CLI_WRONG;
    }
    judge_tally_clear(&tally);
    judge_oracle_close(&oracle);
    return code;
}
