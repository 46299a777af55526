/* A set of squares, kept as rectangles so that a huge one costs no more than a small one. */
#ifndef BW_BOARD_REGION_H
#define BW_BOARD_REGION_H

#include "board/geometry.h"

/* All zeros is the empty set. Once tidied, the rectangles are disjoint and sorted by y_min, then
 * x_min, and any two have the same rows or none in common. */
typedef struct {
    bw_rectangle *rectangles;
    size_t count;
    size_t capacity; /* 0 if the rectangles are borrowed: then it must not change */
} bwi_region;

static inline bwi_region bwi_region_borrow(const bwi_region *region)
{
    return (bwi_region){region->rectangles, region->count, 0};
}

void bwi_region_add(bwi_region *region, bw_rectangle squares);
bwi_region bwi_region_copy(const bwi_region *region);
void bwi_region_clear(bwi_region *region);

/* A tidy region stays tidy. */
void bwi_region_clip(bwi_region *region, bw_rectangle bounds);

/* Clips the region to `bounds` and tidies it. */
bw_status bwi_region_tidy(bwi_region *region, bw_rectangle bounds, bw_context *context);

/* For a tidy region: the rectangle that holds a square, or NULL. Logarithmic time. */
const bw_rectangle *bwi_region_find(const bwi_region *region, int64_t x, int64_t y);

static inline bool bwi_region_contains(const bwi_region *region, int64_t x, int64_t y)
{
    return bwi_region_find(region, x, y) != NULL;
}

/* For a tidy region: the number of its squares inside `bounds`. */
double bwi_region_area(const bwi_region *region, bw_rectangle bounds);

/* Rows of a rectangle that a tidy region meets alike. */
typedef struct {
    bw_rectangle squares;
    const bw_rectangle *rectangles; /* all the region's in these rows, from left to right */
    size_t count;
} bwi_band;

/* Takes the band of its lowest rows out of *rest. False if nothing was left. */
bool bwi_region_take_band(bwi_band *band, const bwi_region *region, bw_rectangle *rest);

/* The band's squares, if any, between rectangle index - 1 and the next; index <= count. */
bw_rectangle bwi_band_gap(const bwi_band *band, size_t index);

#endif
