/* The growth of a sequence, as text or JSON. */
#ifndef BW_APP_COMMANDS_GROWTH_H
#define BW_APP_COMMANDS_GROWTH_H

#include "app/commands/command.h"

/* The facts are those of its recurrence. Nothing is written unless it succeeds. */
bw_status cli_write_growth(FILE *out, bw_growth *growth, bw_recurrence_facts facts,
                           const bwi_request *request, bw_context *context);

#endif
