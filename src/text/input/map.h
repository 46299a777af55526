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
bw_status bwi_map_read(bwi_map *map, bwi_lines *lines, bwi_notes notes, bw_context *context);
void bwi_map_clear(bwi_map *map);

void bwi_map_add_cell(bwi_map *map, bool is_blocked);
bool bwi_map_is_blocked(const bwi_map *map, int64_t x, int64_t y);

/* Gives the question its board, and its blocked squares as runs that equal rows share. */
bw_status bwi_map_apply(bw_question *question, const bwi_map *map, bw_context *context);

/* Refuses more rectangles than memory can hold while a question is prepared. */
bw_status bwi_admit_rectangles(uint64_t count, bw_context *context);

#endif
