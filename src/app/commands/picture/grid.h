/* A table's cells, gathered so that they can be measured before they are drawn. */
#ifndef BW_APP_COMMANDS_PICTURE_GRID_H
#define BW_APP_COMMANDS_PICTURE_GRID_H

#include "app/commands/picture/picture.h"
#include "app/commands/picture/scale.h"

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

/* What is kept of each answer besides its figure. */
typedef enum { PICTURE_NO_TEXT, PICTURE_SHORT_TEXT, PICTURE_WHOLE_TEXT } picture_text_kind;

typedef struct {
    picture_figure figure;
    size_t text_end; /* its text starts where that of the cell before ends */
    picture_mark mark;
} picture_cell;

typedef struct {
    const cli_run *run;
    picture_text_kind kind;
    picture_cell *cells; /* row by row */
    size_t count, capacity, columns, rows;
    int64_t first_x, first_y; /* as the user counts */
    bwi_string text;
    size_t checked_bytes; /* its size when memory was last asked about */
    bool has_mark[PICTURE_MARKS];
    bool is_shortened; /* some text is */
} picture_grid;

/* Gathers the solver's table and, unless that fails, draws it. */
bw_status picture_draw_grid(const cli_run *run, bwi_solver *solver, picture_text_kind kind,
                            void (*draw)(FILE *out, const picture_grid *grid));

#endif
