/* Answering one row on the main thread, with all cores and all memory. Each call reports its own
 * failure and returns the exit code. */
#ifndef BW_APP_COMMANDS_COUNTING_ANSWER_H
#define BW_APP_COMMANDS_COUNTING_ANSWER_H

#include "app/commands/counting/printer.h"

/* In whichever way the request asks. */
int cli_answer_row(cli_printer *printer, const bwi_row *row);

/* The ways. The printer's task has been set from the row. */
int cli_answer_range(cli_printer *printer, const bwi_row *row);
int cli_answer_table(cli_printer *printer, const bwi_row *row);
int cli_answer_explanation(cli_printer *printer, const bwi_row *row);

/* The field that runs through a range, or else the one that could: K, or N. */
size_t cli_running_field(const bwi_row *row, const bwi_request *request);

#endif
