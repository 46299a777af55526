/* A window: the positions from `low` up to `high` within a class. An empty one is 0, 0. */
#ifndef BW_LINEAR_TABLE_WINDOW_H
#define BW_LINEAR_TABLE_WINDOW_H

#include <stddef.h>
#include <stdint.h>

#include "base/wide.h"

typedef struct {
    uint32_t low, high;
} bwi_window;

/* The part of `window` from `low` up to `high`. */
static inline bwi_window bwi_window_cut(bwi_window window, bwi_i128 low, bwi_i128 high)
{
    low = low > window.low ? low : window.low;
    high = high < window.high ? high : window.high;
    return low < high ? (bwi_window){(uint32_t)low, (uint32_t)high} : (bwi_window){0, 0};
}

/* The least window that holds both. */
static inline bwi_window bwi_window_hull(bwi_window a, bwi_window b)
{
    if (a.high == 0 || b.high == 0)
        return a.high == 0 ? b : a;
    return (bwi_window){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

/* The least window that holds every weight that is not 0. */
static inline bwi_window bwi_window_of(const uint32_t *weights, uint32_t count)
{
    bwi_window window = {0, count};
    while (window.high > 0 && weights[window.high - 1] == 0)
        window.high--;
    while (window.low < window.high && weights[window.low] == 0)
        window.low++;
    return window;
}

/* The same within a window, for `width` words at each position. */
static inline bwi_window bwi_window_trim(bwi_window window, const uint64_t *words, size_t width)
{
    size_t low = window.low * width;
    size_t high = window.high * width;
    while (low < high && words[high - 1] == 0)
        high--;
    if (low == high)
        return (bwi_window){0, 0};
    while (words[low] == 0)
        low++;
    return (bwi_window){(uint32_t)(low / width), (uint32_t)((high - 1) / width + 1)};
}

#endif
