/* A board drawn as text. */
#ifndef BW_TEXT_INPUT_MAP_H
#define BW_TEXT_INPUT_MAP_H

#include "text/input/source.h"

/* One bit a cell, row after row from the bit `first`. */
typedef struct {
    int64_t width, height;
    uint64_t *bits;
    size_t first, length, capacity;
} bwi_map;

/* NULL or "-" is standard input. Clear the map whether or not this fails. */
bw_status bwi_map_read(bwi_map *map, const char *path, const bwi_input_options *options,
                       bw_context *context);
void bwi_map_clear(bwi_map *map);

/* The first cell of row y, from x on, that is blocked, or that is free; the width if none is. */
int64_t bwi_map_find(const bwi_map *map, int64_t x, int64_t y, bool blocked);

#endif
