/* bw_solve and bw_validate_input: the commands of those names, on an input held in memory. */
#include "text/answer/asker.h"

static bw_status open_request(bwi_request *request, bwi_command command, const char *problem,
                              const char *input, bw_context *context)
{
    const char *const words[] = {BWI_COMMANDS[command].name, "--", problem, NULL};
    return bwi_request_pose(request, BWI_LENGTH(words) - 1, words,
                            (bwi_held){.text = bwi_span_of(input)}, (bwi_notes){0}, context);
}

bw_status bw_solve(char **output, const char *problem, const char *input, bw_context *context)
{
    BWI_SCOPED(bwi_request_clear) bwi_request request;
    BWI_TRY(open_request(&request, BWI_COMMAND_SOLVE, problem, input, context));
    BWI_SCOPED(bwi_asker_close) bwi_asker asker;
    BWI_TRY(bwi_asker_open(&asker, &request, context));
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    bwi_string_reset(&text);
    BWI_TRY(bwi_ask_file(&asker, NULL, bwi_add_output, &text));
    *output = text.text;
    text = (bwi_string){0};
    return BW_OK;
}

bw_status bw_validate_input(const char *problem, const char *input, bw_context *context)
{
    BWI_SCOPED(bwi_request_clear) bwi_request request;
    BWI_TRY(open_request(&request, BWI_COMMAND_VALIDATE_INPUT, problem, input, context));
    BWI_SCOPED(bwi_record_clear) bwi_record record = {0};
    return bwi_record_load(&record, request.file, NULL, true, &request.input, context);
}
