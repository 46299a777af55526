/* The part of a rectangle that paths may visit, by their moves' cone. */
#include "board/instance.h"

/* The x that have a y with f.x x + f.y y >= least. A side that this closes is never open again. */
static bwi_interval cut_side(bwi_interval x, bwi_interval y, bwi_vector f, bwi_i128 least)
{
    const bwi_i128 best = f.y > 0 ? y.high : y.low;
    if (f.x == 0 || (f.y != 0 && (best == INT64_MIN || best == INT64_MAX)))
        return x;
    const bwi_i128 most = bwi_floor_div(best * f.y - least, bwi_magnitude(f.x));
    if (f.x > 0)
        x.low = bwi_wide_max(x.low, bwi_wide_max(-most, INT64_MIN + 1));
    else
        x.high = bwi_wide_min(x.high, bwi_wide_min(most, INT64_MAX - 1));
    return x;
}

static bw_rectangle cut(bw_rectangle r, bwi_vector f, bwi_i128 least)
{
    const bwi_interval x = {r.x_min, r.x_max};
    const bwi_interval y = {r.y_min, r.y_max};
    return bwi_rectangle_is_empty(r)
               ? r
               : bwi_rectangle_with_sides(cut_side(x, y, f, least),
                                          cut_side(y, x, (bwi_vector){f.y, f.x}, least));
}

/* If the rectangle and the cone share no direction, an axis or an edge of the cone parts them, and
 * closes one side. The second round then closes the others. */
bw_rectangle bwi_paths_clip(const bwi_board_instance *instance, bw_rectangle r, bool to_ends)
{
    const bwi_cone *cone = instance->cone;
    for (int round = 0; round < 2; round++)
        for (const bwi_vector *f = cone->rising; f < cone->rising + cone->rising_count; f++) {
            r = cut(r, *f, bwi_least_on(*f, instance->start_box));
            if (to_ends)
                r = cut(r, (bwi_vector){-f->x, -f->y}, -bwi_greatest_on(*f, instance->end_box));
        }
    return r;
}

bw_rectangle bwi_paths_in_reach(const bwi_board_instance *instance, bw_rectangle r)
{
    r = bwi_paths_clip(instance, r, false);
    return instance->walls.count == 0
               ? r
               : bwi_paths_clip(instance, bwi_walls_hull(instance->walls, r), false);
}
