#ifndef BW_CLI_COUNTING_COUNTING_H
#define BW_CLI_COUNTING_COUNTING_H

#include "cli/command.h"

/* knight, pawn, walk and paths. */
int cli_count(const cli_run *run);

#endif
