/* A recurrence as text, JSON, PARI/GP, Python, LaTeX or an OEIS entry. */
#ifndef BW_APP_COMMANDS_RECURRENCE_FORMATS_H
#define BW_APP_COMMANDS_RECURRENCE_FORMATS_H

#include "app/commands/command.h"

/* In the run's format, once it has found what else that needs. Its first term is a(offset). */
bw_status cli_write_recurrence(const cli_run *run, const bw_recurrence *recurrence, int64_t offset);

/* In plain notation, highest power first. */
void cli_write_monic(FILE *stream, const bw_integers *polynomial);

#endif
