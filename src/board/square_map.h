/* The blocked squares of a window as bits, for work that asks after most of them. */
#ifndef BW_BOARD_SQUARE_MAP_H
#define BW_BOARD_SQUARE_MAP_H

#include "board/instance.h"

typedef struct {
    bw_rectangle window;
    size_t row_words;
    uint64_t *bits;
    bool is_clear; /* only if no bit is set */
} bwi_square_map;

/* For a window on the board. */
void bwi_square_map_init(bwi_square_map *map, const bwi_board_instance *instance,
                         bw_rectangle window);
void bwi_square_map_clear(bwi_square_map *map);

/* By its column and row within the window. */
static inline bool bwi_square_map_blocks(const bwi_square_map *map, size_t column, size_t row)
{
    return (map->bits[row * map->row_words + column / 64] >> column % 64 & 1) != 0;
}

#endif
