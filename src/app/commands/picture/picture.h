/* Pictures of the solver's row, on the run's output. Each is gathered first and drawn whole, so a
 * failure draws nothing. */
#ifndef BW_APP_COMMANDS_PICTURE_PICTURE_H
#define BW_APP_COMMANDS_PICTURE_PICTURE_H

#include "app/commands/command.h"
#include "app/commands/picture/scale.h"
#include "text/answer/solver.h"

/* Its range, along that field. Memory is bounded, however many terms there are. */
bw_status picture_plot(const cli_run *run, bwi_solver *solver, size_t field);

/* In rising order of what a picture should show first. */
typedef enum { PICTURE_FREE, PICTURE_BLOCKED, PICTURE_ATTACKED, PICTURE_HORSE } picture_mark;
enum { PICTURE_MARKS = PICTURE_HORSE + 1 };

typedef struct {
    const char *symbol;
    const char *meaning;
    const char *terminal_colour; /* parameters of an ANSI escape */
    const char *fill;
} picture_mark_look;

extern const picture_mark_look PICTURE_MARK_LOOKS[PICTURE_MARKS];

typedef struct {
    picture_figure figure;
    size_t text_end; /* its text starts where that of the cell before ends */
    picture_mark mark;
} picture_cell;

/* The cells of its table, gathered so that they can be measured before they are drawn. */
typedef struct {
    const cli_run *run;
    picture_cell *cells; /* row by row */
    size_t count, capacity, columns, rows;
    int64_t first_x, first_y; /* as the user counts */
    bwi_string text;          /* none for a heat map, and shortened for a terminal */
    size_t checked_bytes;     /* its size when memory was last asked about */
    bool has_mark[PICTURE_MARKS];
    bool is_shortened; /* some text is */
} picture_grid;

/* The grid starts as zeros, with its run set. */
bw_status picture_grid_gather(picture_grid *grid, bwi_solver *solver);
void picture_grid_clear(picture_grid *grid);

/* As text, or in SVG. */
void picture_table(const picture_grid *grid);
void picture_heat_map(const picture_grid *grid);

#endif
