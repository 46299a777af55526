/* A recurrence of either kind, in every format. */
#ifndef BW_APP_COMMANDS_RECURRENCE_H
#define BW_APP_COMMANDS_RECURRENCE_H

#include "text/options.h"

/* The first term is a(offset). Nothing is written unless it succeeds. */
bw_status cli_write_recurrence(FILE *out, const bw_recurrence *recurrence, int64_t offset,
                               bwi_format format, bw_context *context);

/* The keys that say which kind it is, and whether it is proved or how well it is confirmed. */
void cli_add_standing(bwi_string *json, bw_recurrence_facts facts);

#endif
