/* A set of ends may be unbounded, but its paths must be finitely many. So it is cut down to a box:
 * by the moves' cone, by walls, or by listing the squares that paths reach. */
#include "board/moves.h"

enum { MOST_FLOODED_MOVES = 1 << 21 };

static bool is_open(bw_rectangle r)
{
    return !bwi_rectangle_is_empty(r) && (r.x_min == INT64_MIN || r.x_max == INT64_MAX ||
                                          r.y_min == INT64_MIN || r.y_max == INT64_MAX);
}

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

static bw_rectangle hull_in_reach(const bwi_board_instance *instance, const bwi_region *pieces)
{
    bw_rectangle hull = BWI_NO_SQUARES;
    for (size_t i = 0; i < pieces->count; i++) {
        bwi_board_instance part = *instance;
        part.end_box = bwi_paths_clip(instance, pieces->rectangles[i], false);
        part.ends = (bwi_region){&part.end_box, 1, 0};
        if (!is_open(part.end_box) || !bwi_is_impossible(&part, NULL))
            hull = bwi_hull(hull, part.end_box);
    }
    return hull;
}

bw_status bwi_paths_bound_ends(bwi_board_instance *instance, bw_context *context)
{
    BWI_SCOPED(bwi_region_clear) bwi_region pieces = instance->ends;
    instance->ends = (bwi_region){0};
    bw_rectangle *box = &instance->end_box;
    *box = instance->starts.count == 0 ? BWI_NO_SQUARES : hull_in_reach(instance, &pieces);
    if (is_open(*box)) {
        const bw_rectangle room = bwi_paths_within_walls(instance, bwi_instance_path_box(instance));
        *box = bwi_paths_clip(instance, bwi_rectangle_intersect(*box, room), false);
    }
    bw_rectangle reached;
    if (is_open(*box) && bwi_paths_flood(&reached, instance, false, BWI_NO_SQUARES,
                                         MOST_FLOODED_MOVES / instance->question->move_count))
        *box = bwi_rectangle_intersect(*box, reached);
    if (is_open(*box))
        return BWI_FAIL(context, BW_INVALID,
                        "the ends (--to) go on without bound in a direction that these moves can "
                        "keep up, so the paths have no finite count");
    if (!bwi_rectangle_is_empty(*box) && (!bwi_is_in_reach(bwi_corner(*box)) ||
                                          !bwi_is_in_reach((bwi_vector){box->x_max, box->y_max})))
        return BWI_FAIL(context, BW_LIMIT, "an end lies past the limit of 2^62");
    /* Blocked squares stay among the ends, which they would cut into many more rectangles. */
    instance->ends = bwi_region_copy(&instance->question->ends);
    bwi_region_clip(&instance->ends, *box);
    instance->sums_ends = !bwi_rectangle_is_square(*box);
    if (!instance->sums_ends && bwi_instance_blocks(instance, bwi_corner(*box)))
        instance->ends.count = 0;
    return BW_OK;
}
