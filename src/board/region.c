#include "board/region.h"

#include "base/memory.h"

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t greatest(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

bw_rectangle bwi_rectangle_intersect(bw_rectangle a, bw_rectangle b)
{
    return (bw_rectangle){greatest(a.x_min, b.x_min), least(a.x_max, b.x_max),
                          greatest(a.y_min, b.y_min), least(a.y_max, b.y_max)};
}

/* Subtracts before rounding, so that a short span far from 0 stays exact. */
static double span(int64_t low, int64_t high)
{
    return (double)((uint64_t)high - (uint64_t)low) + 1;
}

double bwi_rectangle_area(bw_rectangle r)
{
    return bwi_rectangle_is_empty(r) ? 0 : span(r.x_min, r.x_max) * span(r.y_min, r.y_max);
}

void bwi_region_add(bwi_region *region, bw_rectangle squares)
{
    region->rectangles =
        bwi_reserve(region->rectangles, &region->capacity, region->count + 1, sizeof squares);
    region->rectangles[region->count++] = squares;
}

bwi_region bwi_region_copy(const bwi_region *region)
{
    if (region->count == 0)
        return (bwi_region){0};
    return (bwi_region){bwi_duplicate(region->rectangles, region->count, sizeof(bw_rectangle)),
                        region->count, region->count};
}

void bwi_region_clear(bwi_region *region)
{
    bwi_free(region->rectangles);
    *region = (bwi_region){0};
}

bool bwi_region_contains(const bwi_region *region, int64_t x, int64_t y)
{
    size_t low = 0;
    size_t high = region->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const bw_rectangle r = region->rectangles[middle];
        if (bwi_rectangle_contains(r, x, y))
            return true;
        if (y < r.y_min || (y <= r.y_max && x < r.x_min))
            high = middle;
        else
            low = middle + 1;
    }
    return false;
}

double bwi_region_area(const bwi_region *region, bw_rectangle bounds)
{
    double area = 0;
    for (size_t i = 0; i < region->count; i++)
        area += bwi_rectangle_area(bwi_rectangle_intersect(region->rectangles[i], bounds));
    return area;
}
