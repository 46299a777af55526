/* --explain: the question as read, and what answering it would take. */
#ifndef BW_APP_COMMANDS_COUNTING_EXPLAIN_H
#define BW_APP_COMMANDS_COUNTING_EXPLAIN_H

#include <stdio.h>

#include "text/answer/solver.h"

/* For the solver's row. As text, all but the first follow a blank line. */
bw_status cli_explain(FILE *out, bwi_solver *solver, bool is_first);

#endif
