#include "text/arguments/request.h"

#include "base/memory.h"
#include "text/arguments/stages.h"

enum { DEFAULT_PRECISION = 30 };

static void init_request(bwi_request *request)
{
    *request = (bwi_request){.command = BWI_COMMAND_NONE,
                             .problem = BWI_COMMAND_NONE,
                             .question = bw_question_new(),
                             .precision = DEFAULT_PRECISION};
    mpz_inits(request->parameter, request->offset, request->first, NULL);
    mpz_init_set_ui(request->every, 1);
    bwi_row_init(&request->row);
}

static const char *file_written(const bwi_request *request)
{
    if (request->command == BWI_COMMAND_CHECKER)
        return request->word_count > 3 ? request->words[3] : NULL;
    const bool is_cases = request->command == BWI_COMMAND_CASES;
    return request->text[is_cases ? BWI_OPTION_CHECKER : BWI_OPTION_OUTPUT];
}

bw_status bwi_request_parse(bwi_request *request, size_t count, const char *const *arguments,
                            bwi_notes notes, bw_context *context)
{
    init_request(request);
    const bw_status scanned = bwi_scan_arguments(request, count, arguments, context);
    if (request->given[BWI_OPTION_HELP] || request->given[BWI_OPTION_VERSION])
        return request->command == BWI_COMMAND_NONE ? scanned : BW_OK;
    BWI_TRY(scanned);
    BWI_TRY(bwi_check_usage(request, context));
    request->input =
        (bwi_input_options){.encoding = request->text[BWI_OPTION_ENCODING],
                            .output = file_written(request),
                            .is_strict = request->given[BWI_OPTION_STRICT],
                            .notes = request->given[BWI_OPTION_QUIET] ? (bwi_notes){0} : notes};
    BWI_TRY(bwi_read_settings(request, context));
    BWI_TRY(bwi_read_operands(request, context));
    BWI_TRY(bwi_read_question(request, context));
    return bwi_settle_query(request, context);
}

void bwi_request_clear(bwi_request *request)
{
    bwi_free(request->arguments);
    bwi_free(request->words);
    bwi_free(request->horses);
    bw_question_free(request->question);
    mpz_clears(request->parameter, request->offset, request->first, request->every, NULL);
    bwi_row_clear(&request->row);
}

mpz_srcptr bwi_request_parameter(const bwi_request *request)
{
    const bool has_none = request->form == BW_FORM_EXACT || request->form == BW_FORM_DIGITS;
    return has_none ? NULL : request->parameter;
}

bw_status bwi_request_counter(bw_counter **counter, const bwi_request *request, bw_context *context)
{
    return bw_counter_new(counter, request->family, request->question, request->form,
                          bwi_request_parameter(request), context);
}
