#include "app/commands/counting/counting.h"

#include "app/commands/counting/answer.h"
#include "app/commands/counting/batch.h"

/* Why the format cannot show what is asked, or NULL. */
static const char *misfit(const bwi_request *request)
{
    const bool table = request->given[BWI_OPTION_TABLE];
    const bool of_count = request->form == BW_FORM_EXACT || request->form == BW_FORM_RESIDUE;
    if (request->format == BWI_FORMAT_HEX && !of_count)
        return "--format hex spells a count or a residue, so it does not go with --digits, "
               "--leading, --trailing or --valuation";
    if (table && (request->format == BWI_FORMAT_HEX || request->format == BWI_FORMAT_BFILE))
        return "the formats of --table are text, json, csv and svg";
    if (request->shortest && table)
        return "--table needs a number of moves, not 'shortest'";
    if (request->shortest && request->format != BWI_FORMAT_TEXT &&
        request->format != BWI_FORMAT_JSON && request->format != BWI_FORMAT_CSV)
        return "the formats of 'shortest' are text, json and csv";
    return NULL;
}

int cli_count(const cli_run *run)
{
    const bwi_request *request = run->request;
    const char *objection = misfit(request);
    if (objection != NULL)
        return cli_error(CLI_USAGE, "%s", objection);
    bw_counter *counter = NULL;
    int code = cli_check(bwi_request_counter(&counter, request, run->context), run->context);
    if (code != CLI_DONE)
        return code;
    cli_printer printer;
    cli_printer_init(&printer, run, counter);
    code = request->has_row ? cli_answer_row(&printer, &request->row) : cli_answer_batch(&printer);
    if (code == CLI_DONE && !cli_printer_flush(&printer))
        code = CLI_SYSTEM;
    cli_printer_clear(&printer);
    bw_counter_free(counter);
    return code;
}
