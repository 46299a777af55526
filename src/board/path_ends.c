/* A set of ends may be unbounded, but its paths must be finitely many. So it is cut down to a box:
 * by the moves' cone, by walls, or by listing the squares that paths reach. */
#include "board/moves.h"

enum { MOST_FLOODED_MOVES = 1 << 21 };

static bw_rectangle hull_in_reach(const bwi_board_instance *instance, const bwi_region *pieces)
{
    bw_rectangle hull = BWI_NO_SQUARES;
    for (size_t i = 0; i < pieces->count; i++) {
        bwi_board_instance part = *instance;
        part.end_box = bwi_paths_in_reach(instance, pieces->rectangles[i]);
        part.ends = (bwi_region){&part.end_box, 1, 0};
        if (!bwi_rectangle_is_open(part.end_box) || !bwi_is_impossible(&part, NULL))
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
    if (bwi_rectangle_is_open(*box)) {
        const bw_rectangle room = bwi_paths_within_walls(instance, bwi_instance_path_box(instance));
        *box = bwi_paths_in_reach(instance, bwi_rectangle_intersect(*box, room));
    }
    bw_rectangle reached;
    if (bwi_rectangle_is_open(*box) &&
        bwi_paths_flood(&reached, instance, false, BWI_NO_SQUARES,
                        MOST_FLOODED_MOVES / instance->question->move_count))
        *box = bwi_rectangle_intersect(*box, reached);
    if (bwi_rectangle_is_open(*box))
        return BWI_FAIL(context, BW_INVALID,
                        "the ends (--to) go on without bound in a direction that these moves can "
                        "keep up, so the paths have no finite count");
    if (!bwi_rectangle_is_in_reach(*box))
        return BWI_FAIL(context, BW_LIMIT, "an end lies past the limit of 2^62");
    /* Blocked squares stay among the ends, which they would cut into many more rectangles. */
    instance->ends = bwi_region_copy(&instance->question->ends);
    bwi_region_clip(&instance->ends, *box);
    instance->sums_ends = !bwi_rectangle_is_square(*box);
    if (!instance->sums_ends && bwi_instance_blocks(instance, bwi_corner(*box)))
        instance->ends.count = 0;
    return BW_OK;
}
