/* The commands that study the sequence of a question's counts. */
#ifndef BW_CLI_SEQUENCE_COMMANDS_H
#define BW_CLI_SEQUENCE_COMMANDS_H

#include "cli/command.h"

int cli_recurrence(const cli_run *run);
int cli_growth(const cli_run *run);
int cli_period(const cli_run *run);

#endif
