/* The sequence that a request names. */
#ifndef BW_APP_COMMANDS_SEQUENCE_SUBJECT_H
#define BW_APP_COMMANDS_SEQUENCE_SUBJECT_H

#include "app/commands/command.h"

/* Past the range of the type, its nearest end: the library refuses that. */
int64_t cli_sequence_offset(const bwi_request *request);

bw_status cli_sequence_open(bw_sequence **sequence, const cli_run *run);
bw_status cli_recurrence_open(bw_recurrence **recurrence, const cli_run *run);

#endif
