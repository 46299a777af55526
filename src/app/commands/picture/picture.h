/* Pictures of the solver's row, on the run's output. Each is gathered first and drawn whole, so a
 * failure draws nothing. */
#ifndef BW_APP_COMMANDS_PICTURE_PICTURE_H
#define BW_APP_COMMANDS_PICTURE_PICTURE_H

#include "app/commands/command.h"
#include "text/answer/solver.h"

/* Its table, as text or in SVG. */
bw_status picture_table(const cli_run *run, bwi_solver *solver);
bw_status picture_heat_map(const cli_run *run, bwi_solver *solver);

/* Its range, along that field. Memory is bounded, however many terms there are. */
bw_status picture_plot(const cli_run *run, bwi_solver *solver, size_t field);

#endif
