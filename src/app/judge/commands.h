/* The judging commands, each a cli_command_fn. */
#ifndef BW_APP_JUDGE_COMMANDS_H
#define BW_APP_JUDGE_COMMANDS_H

#include "app/commands/command.h"

int judge_verify(const cli_run *run);
int judge_stress(const cli_run *run);
int judge_cases(const cli_run *run);
int judge_checker(const cli_run *run);
int judge_validator(const cli_run *run);

#endif
