#include "board/square_map.h"

static void mark(bwi_square_map *map, bw_rectangle squares)
{
    const bw_rectangle r = bwi_rectangle_intersect(squares, map->window);
    for (int64_t y = r.y_min; y <= r.y_max; y++) {
        uint64_t *row = map->bits + (size_t)(y - map->window.y_min) * map->row_words;
        for (int64_t x = r.x_min; x <= r.x_max; x++) {
            const size_t column = (size_t)(x - map->window.x_min);
            row[column / 64] |= UINT64_C(1) << column % 64;
        }
    }
}

void bwi_square_map_init(bwi_square_map *map, const bwi_board_instance *instance,
                         bw_rectangle window)
{
    *map = (bwi_square_map){window, (size_t)(window.x_max - window.x_min) / 64 + 1,
                            .is_clear = instance->blocked.count == 0 && instance->walls.count == 0};
    map->bits =
        bwi_new(map->row_words * (size_t)(window.y_max - window.y_min + 1), sizeof(uint64_t));
    for (size_t i = 0; i < instance->blocked.count; i++)
        mark(map, instance->blocked.rectangles[i]);
    for (int64_t y = window.y_min; y <= window.y_max && instance->walls.count > 0; y++) {
        bw_rectangle behind[2];
        bwi_walls_row_ends(behind, instance->walls, window, y);
        mark(map, behind[0]);
        mark(map, behind[1]);
    }
}

void bwi_square_map_clear(bwi_square_map *map)
{
    bwi_free(map->bits);
}
