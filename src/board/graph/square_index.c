#include "board/graph/square_index.h"

#include <string.h>

#include "base/memory.h"
#include "board/graph/tuning.h"

enum { FIRST_SLOTS = 256, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

void bwi_square_index_init(bwi_square_index *atlas, bw_rectangle window, double expected_squares)
{
    const double area = bwi_rectangle_area(window);
    *atlas = (bwi_square_index){.window = window, .mask = FIRST_SLOTS - 1};
    if (area > 0 && area <= BWI_DENSE_WINDOW_RATIO * expected_squares)
        atlas->width = (size_t)(window.x_max - window.x_min) + 1;
    atlas->slots = bwi_new(atlas->width > 0 ? (size_t)area : FIRST_SLOTS, sizeof(uint32_t));
}

void bwi_square_index_clear(bwi_square_index *atlas)
{
    bwi_free(atlas->slots);
}

static size_t hash(bwi_vector square)
{
    uint64_t mixed = (uint64_t)square.x * UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 32 ^ (uint64_t)square.y) * UINT64_C(0xbf58476d1ce4e5b9);
    return (mixed ^ mixed >> 32) * UINT64_C(0x94d049bb133111eb) >> 32;
}

uint32_t *bwi_square_index_probe(const bwi_square_index *atlas, const bwi_vector *list,
                                 bwi_vector square)
{
    for (size_t i = hash(square);; i++) {
        uint32_t *slot = &atlas->slots[i & atlas->mask];
        if (*slot == 0 || (list[*slot - 1].x == square.x && list[*slot - 1].y == square.y))
            return slot;
    }
}

void bwi_square_index_reserve(bwi_square_index *atlas, const bwi_vector *list, size_t count)
{
    if (atlas->width > 0 || 2 * count <= atlas->mask)
        return;
    const bwi_square_index old = *atlas;
    while (2 * count > atlas->mask)
        atlas->mask = 2 * atlas->mask + 1;
    atlas->slots = bwi_new(atlas->mask + 1, sizeof(uint32_t));
    for (size_t i = 0; i <= old.mask; i++)
        if (old.slots[i] != 0)
            *bwi_square_index_probe(atlas, list, list[old.slots[i] - 1]) = old.slots[i];
    bwi_free(old.slots);
}

static size_t digit_of(bwi_vector square, bool is_y, int64_t least, uint32_t shift)
{
    return ((uint64_t)(is_y ? square.y : square.x) - (uint64_t)least) >> shift & (DIGITS - 1);
}

/* A radix sort, with as many passes as the window's sides have digits. */
void bwi_sort_by_rows(uint32_t *places, size_t count, const bwi_vector *list, bw_rectangle window)
{
    uint32_t *sorted = bwi_new(count, sizeof *sorted);
    for (int is_y = 0; is_y < 2; is_y++) {
        const int64_t least = is_y ? window.y_min : window.x_min;
        const uint64_t span = (uint64_t)(is_y ? window.y_max : window.x_max) - (uint64_t)least;
        for (uint32_t shift = 0; shift < 64 && span >> shift != 0; shift += DIGIT_BITS) {
            uint32_t next[DIGITS + 1] = {0};
            for (size_t i = 0; i < count; i++)
                next[digit_of(list[places[i]], is_y, least, shift) + 1]++;
            for (size_t digit = 0; digit < DIGITS; digit++)
                next[digit + 1] += next[digit];
            for (size_t i = 0; i < count; i++)
                sorted[next[digit_of(list[places[i]], is_y, least, shift)]++] = places[i];
            memcpy(places, sorted, count * sizeof *places);
        }
    }
    bwi_free(sorted);
}
