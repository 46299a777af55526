#ifndef BW_APP_COMMANDS_HELP_HELP_H
#define BW_APP_COMMANDS_HELP_HELP_H

#include <stdio.h>

#include "text/options.h"

/* For BWI_COMMAND_NONE, the overview. */
void cli_write_help(FILE *out, bwi_command command);

#endif
