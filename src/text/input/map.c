#include "text/input/map.h"

#include "core/limits.h"
#include "core/memory.h"

/* The question's list with its room to grow, the counter's copy, and the tidied list. */
enum { COPIES_OF_RECTANGLES = 4 };

void bwi_map_clear(bwi_map *map)
{
    bwi_free(map->bits);
    *map = (bwi_map){0};
}

void bwi_map_add_cell(bwi_map *map, bool is_blocked)
{
    const size_t word = map->length / 64;
    if (map->length % 64 == 0) {
        map->bits = bwi_reserve(map->bits, &map->capacity, word + 1, sizeof *map->bits);
        map->bits[word] = 0;
    }
    map->bits[word] |= (uint64_t)is_blocked << map->length++ % 64;
}

bool bwi_map_is_blocked(const bwi_map *map, int64_t x, int64_t y)
{
    const size_t index = map->first + (size_t)(y * map->width + x);
    return (map->bits[index / 64] >> index % 64 & 1) != 0;
}

bw_status bwi_admit_rectangles(uint64_t count, bw_context *context)
{
    const bwi_cost cost = {0, (double)count * sizeof(bw_rectangle) * COPIES_OF_RECTANGLES};
    return bwi_admit(context, cost, "keeping the blocked squares", "use fewer of them");
}

static bool are_equal_rows(const bwi_map *map, int64_t y, int64_t other)
{
    for (int64_t x = 0; x < map->width; x++)
        if (bwi_map_is_blocked(map, x, y) != bwi_map_is_blocked(map, x, other))
            return false;
    return true;
}

/* Counts the rectangles, and blocks them if there is a question. */
static uint64_t visit_rectangles(bw_question *question, const bwi_map *map)
{
    uint64_t count = 0;
    for (int64_t y = 0, last = 0; y < map->height; y = ++last) {
        while (last + 1 < map->height && are_equal_rows(map, y, last + 1))
            last++;
        for (int64_t x = 0; x < map->width; x++) {
            const int64_t start = x;
            while (x < map->width && bwi_map_is_blocked(map, x, y))
                x++;
            count += x > start;
            if (x > start && question != NULL)
                bw_question_block(question, (bw_rectangle){start, x - 1, y, last});
        }
    }
    return count;
}

bw_status bwi_map_apply(bw_question *question, const bwi_map *map, bw_context *context)
{
    BWI_TRY(bwi_admit_rectangles(visit_rectangles(NULL, map), context));
    bw_question_set_board(question, map->width, map->height);
    visit_rectangles(question, map);
    return BW_OK;
}
