/* The commands that study the sequence of a question's counts. */
#ifndef BW_APP_COMMANDS_SEQUENCE_COMMANDS_H
#define BW_APP_COMMANDS_SEQUENCE_COMMANDS_H

#include "app/commands/command.h"

int cli_recurrence(const cli_run *run);
int cli_growth(const cli_run *run);
int cli_period(const cli_run *run);

#endif
