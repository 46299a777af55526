/* What one thread needs to turn rows into lines. */
#ifndef BW_APP_COMMANDS_COUNTING_SOLVER_H
#define BW_APP_COMMANDS_COUNTING_SOLVER_H

#include "app/commands/counting/record.h"

typedef struct {
    bw_counter *counter;
    const cli_style *style;
    bw_context *context;
    bwi_task task;
    bw_answer *answer;
    cli_page page;
} cli_solver;

/* Borrows all three. */
void cli_solver_init(cli_solver *solver, bw_counter *counter, const cli_style *style,
                     bw_context *context);
void cli_solver_clear(cli_solver *solver);

/* Answers the task, which was set from the row and is no range, as by cli_add_record. */
bw_status cli_solve(cli_solver *solver, const bwi_row *row);

#endif
