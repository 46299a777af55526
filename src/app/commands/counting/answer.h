/* Answering one row on the main thread. */
#ifndef BW_APP_COMMANDS_COUNTING_ANSWER_H
#define BW_APP_COMMANDS_COUNTING_ANSWER_H

#include "app/commands/counting/printer.h"

/* In whichever way the request asks. Reports any failure and returns the exit code. */
int cli_answer_row(cli_printer *printer, const bwi_row *row);

#endif
