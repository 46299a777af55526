#ifndef BW_APP_COMMANDS_COUNTING_DRAWING_H
#define BW_APP_COMMANDS_COUNTING_DRAWING_H

#include "app/commands/command.h"
#include "app/commands/picture/picture.h"

/* How a row of the request is to be pictured. */
typedef struct {
    picture_style style;
    bwi_vector *horses;
} cli_drawing;

void cli_drawing_init(cli_drawing *drawing, const cli_run *run, const bwi_row *row);
void cli_drawing_clear(cli_drawing *drawing);

#endif
