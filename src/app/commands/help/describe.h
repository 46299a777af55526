/* The files that are made from the table of options when the program is built. */
#ifndef BW_APP_COMMANDS_HELP_DESCRIBE_H
#define BW_APP_COMMANDS_HELP_DESCRIBE_H

#include <stdio.h>

void cli_write_manual(FILE *out);
void cli_write_bash_completion(FILE *out);
void cli_write_zsh_completion(FILE *out);

#endif
