#include "board/region.h"

#include "base/memory.h"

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
    if (region->capacity > 0)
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
