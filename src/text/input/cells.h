/* The numbers of a list or a matrix, out of folded lines, without the brackets and marks between.
 */
#ifndef BW_TEXT_INPUT_CELLS_H
#define BW_TEXT_INPUT_CELLS_H

#include "text/input/lines.h"

/* Set the first two fields, and `rest` to each line in turn. The others start as 0. */
typedef struct {
    bool is_list; /* it has one row, which may end in "..." */
    bw_context *context;
    bwi_span rest;

    char closers[2]; /* of the brackets that are open */
    uint32_t depth, deepest;
    bool is_in_call, has_begun, has_dots, has_closed;
    uint32_t column; /* how many cells of the current row have been given */
    uint32_t marks;  /* the commas or semicolons since the last of them */
    char mark, earlier_mark;
} bwi_cell_scanner;

/* Gives the next cell of the line, or an empty one at its end. After a failure, the cell starts at
 * the cause. */
bw_status bwi_next_cell(bwi_span *cell, bwi_cell_scanner *in);
/* After the last line: BW_INVALID if a bracket is open. */
bw_status bwi_finish_cells(const bwi_cell_scanner *in);

#endif
