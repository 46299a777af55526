#ifndef BW_APP_COMMANDS_COUNTING_COUNTING_H
#define BW_APP_COMMANDS_COUNTING_COUNTING_H

#include "app/commands/command.h"

/* knight, pawn, walk and paths. */
int cli_count(const cli_run *run);

#endif
