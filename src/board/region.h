/* A set of squares, kept as rectangles so that a huge one costs no more than a small one. */
#ifndef BW_BOARD_REGION_H
#define BW_BOARD_REGION_H

#include "boardwalk.h"

/* All zeros is the empty set. Once tidied, the rectangles are disjoint and sorted by y_min, then
 * x_min, and any two have the same rows or none in common. */
typedef struct {
    bw_rectangle *rectangles;
    size_t count;
    size_t capacity;
} bwi_region;

static inline bw_rectangle bwi_square(int64_t x, int64_t y)
{
    return (bw_rectangle){x, x, y, y};
}

static inline bool bwi_rectangle_contains(bw_rectangle r, int64_t x, int64_t y)
{
    return r.x_min <= x && x <= r.x_max && r.y_min <= y && y <= r.y_max;
}

static inline bool bwi_rectangle_is_empty(bw_rectangle r)
{
    return r.x_min > r.x_max || r.y_min > r.y_max;
}

bw_rectangle bwi_rectangle_intersect(bw_rectangle a, bw_rectangle b);
double bwi_rectangle_area(bw_rectangle r);

void bwi_region_add(bwi_region *region, bw_rectangle squares);
bwi_region bwi_region_copy(const bwi_region *region);
void bwi_region_clear(bwi_region *region);

/* Clips the region to `bounds` and tidies it. */
bw_status bwi_region_tidy(bwi_region *region, bw_rectangle bounds, bw_context *context);

/* For a tidy region; logarithmic time. */
bool bwi_region_contains(const bwi_region *region, int64_t x, int64_t y);

/* For a tidy region: the number of its squares inside `bounds`. */
double bwi_region_area(const bwi_region *region, bw_rectangle bounds);

#endif
