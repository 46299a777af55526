#ifndef BW_APP_COMMANDS_COUNTING_BATCH_H
#define BW_APP_COMMANDS_COUNTING_BATCH_H

#include "app/commands/counting/printer.h"

/* Answers the queries of the input in order, up to the first that fails. Returns the exit code. */
int cli_answer_batch(cli_printer *printer);

#endif
