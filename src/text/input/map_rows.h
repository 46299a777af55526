/* The rows of a map: lines of cells, or an array of rows laid out over lines in any way. */
#ifndef BW_TEXT_INPUT_MAP_ROWS_H
#define BW_TEXT_INPUT_MAP_ROWS_H

#include "text/input/map.h"

/* Set the first two, and zero the rest. */
typedef struct {
    bwi_map *map;
    const bwi_lines *lines;

    int64_t depth;       /* of open brackets */
    bool has_wrapper;    /* text before the array was passed over, and may have opened more */
    bool has_symbols;    /* some cell is not a digit */
    bool has_lone_cells; /* a row was strings of one cell, straight inside the outer array */
    uint64_t first_line; /* of the first row */
    size_t first_indent;

    int64_t cells;       /* of the row being read */
    size_t indent, gaps; /* commas before its first cell, and since its last */
    bool has_long_run;
} bwi_map_rows;

/* Takes part of the current line, to its end. */
bw_status bwi_map_rows_take(bwi_map_rows *rows, bwi_span text, bw_context *context);

/* Refuses an array that is still open. */
bw_status bwi_map_rows_finish(bwi_map_rows *rows, bw_context *context);

#endif
