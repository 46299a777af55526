/* A board drawn as text. */
#ifndef BW_TEXT_INPUT_MAP_H
#define BW_TEXT_INPUT_MAP_H

#include "text/input/lines.h"

/* One bit a cell, row after row from the bit `first`. All zeros is empty. */
typedef struct {
    int64_t width, height;
    uint64_t *bits;
    size_t first, length, capacity;
} bwi_map;

/* Reads to the end of the lines. Clear the map whether or not this fails. */
bw_status bwi_map_read(bwi_map *map, bwi_lines *lines, bw_context *context);
void bwi_map_clear(bwi_map *map);

bool bwi_map_is_blocked(const bwi_map *map, int64_t x, int64_t y);

/* The state of reading a map's rows. Set the first two, and zero the rest. */
typedef struct {
    bwi_map *map;
    const bwi_lines *lines;

    int64_t depth;       /* of open brackets */
    bool has_wrapper;    /* text before the array was passed over, and may have opened more */
    size_t opened_at;    /* 1 + the cells before the last bracket that opened; 0 if none has */
    bool cells_touch;    /* in the first row */
    bool has_symbols;    /* some cell is not a digit */
    bool has_lone_cells; /* a row was strings of one cell, straight inside the outer array */
    uint64_t first_line; /* of the first row */
    size_t first_indent;

    int64_t cells;      /* of the row being read */
    size_t indent;      /* separators before its first cell */
    size_t marks, tabs; /* separators since its last */
    bool has_long_run;
} bwi_map_rows;

/* Takes part of the current line, to its end. */
bw_status bwi_map_rows_take(bwi_map_rows *rows, bwi_span text, bw_context *context);

/* Refuses an array that is still open. */
bw_status bwi_map_rows_finish(bwi_map_rows *rows, bw_context *context);

#endif
