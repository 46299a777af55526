#include "paths/cut_off.h"

#include "board/impossible.h"

enum { FLOODED_SQUARES = 256 };

/* Unlike the bounds of board/reach_bounds.h, the cone has its edges however long the moves are. */
static bool is_outside_cone(const bwi_board_instance *instance)
{
    for (size_t i = 0; i < instance->cone->rising_count; i++)
        if (bwi_instance_gain(instance, instance->cone->rising[i]) < 0)
            return true;
    return false;
}

/* Whether the squares that `seed` leads to, or with a sense of -1 that lead to it, are few and miss
 * the goal. A slide reaches no square that its single steps do not. */
static bool is_enclosed(const bwi_board_instance *instance, bwi_vector seed, int64_t sense,
                        bw_rectangle goal)
{
    bwi_vector flooded[FLOODED_SQUARES] = {seed};
    size_t count = 1;
    if (bwi_rectangle_contains(goal, seed.x, seed.y))
        return false;
    for (size_t next = 0; next < count; next++)
        for (size_t m = 0; m < instance->question->move_count; m++) {
            bwi_vector square;
            if (!bwi_instance_step(&square, instance, flooded[next],
                                   bwi_move_vector(instance->question->moves[m]), sense))
                continue;
            if (bwi_rectangle_contains(goal, square.x, square.y) || count == FLOODED_SQUARES ||
                !bwi_is_in_reach(square))
                return false;
            bool is_new = !bwi_instance_blocks(instance, square);
            for (size_t i = 0; i < count && is_new; i++)
                is_new = !bwi_vector_equal(flooded[i], square);
            if (is_new)
                flooded[count++] = square;
        }
    return true;
}

/* One rectangle that spans the way, and that is too thick to be stepped over. */
static bool has_wall(const bwi_board_instance *instance, bw_rectangle box)
{
    const bw_rectangle span = instance->cone->span;
    for (size_t i = 0; i < instance->blocked.count; i++) {
        const bw_rectangle r = bwi_rectangle_intersect(instance->blocked.rectangles[i], box);
        if (bwi_rectangle_is_empty(r))
            continue;
        if (r.y_min == box.y_min && r.y_max == box.y_max && r.x_min > instance->start_box.x_max &&
            (bwi_i128)r.x_max - r.x_min + 1 >= span.x_max)
            return true;
        if (r.x_min == box.x_min && r.x_max == box.x_max && r.y_min > instance->start_box.y_max &&
            (bwi_i128)r.y_max - r.y_min + 1 >= span.y_max)
            return true;
    }
    return false;
}

/* For moves among 1,0 0,1 and 1,1: follows the reached columns down the bands of blocked squares.
 * In a band, each gap is reached from its first entry onward. */
static bool is_fenced_off(const bwi_board_instance *instance, bw_rectangle box)
{
    int64_t slant = 0;
    for (size_t i = 0; i < instance->question->move_count; i++)
        slant |= instance->question->moves[i].dx & instance->question->moves[i].dy;
    bwi_region reached = {0};
    bwi_region_add(&reached, bwi_square(box.x_min, box.y_min));
    bw_rectangle rest = box;
    for (bwi_band band;
         reached.count > 0 && bwi_region_take_band(&band, &instance->blocked, &rest);) {
        bwi_region above = reached;
        const bw_rectangle *entry = above.rectangles;
        const bw_rectangle *end = entry + above.count;
        reached = (bwi_region){0};
        for (size_t i = 0; i <= band.count; i++) {
            bw_rectangle gap = bwi_band_gap(&band, i);
            if (bwi_rectangle_is_empty(gap))
                continue;
            while (entry < end && entry->x_max + slant < gap.x_min)
                entry++;
            if (entry == end || entry->x_min > gap.x_max)
                continue;
            gap.x_min = entry->x_min > gap.x_min ? entry->x_min : gap.x_min;
            bwi_region_add(&reached, gap);
        }
        bwi_region_clear(&above);
    }
    const bool is_fenced = !bwi_region_contains(&reached, box.x_max, box.y_max);
    bwi_region_clear(&reached);
    return is_fenced;
}

bool bwi_paths_are_cut_off(const bwi_board_instance *instance)
{
    if (instance->leaves)
        return false;
    const bwi_cone *cone = instance->cone;
    const bwi_vector start = bwi_corner(instance->start_box);
    const bwi_vector end = bwi_corner(instance->end_box);
    const bool has_one_start = bwi_rectangle_is_square(instance->start_box);
    if (bwi_is_impossible(instance, NULL) || is_outside_cone(instance) ||
        is_enclosed(instance, end, -1, instance->start_box) ||
        (has_one_start && is_enclosed(instance, start, 1, instance->end_box)))
        return true;
    if (cone->wraps_x || cone->wraps_y || cone->span.x_min < 0 || cone->span.y_min < 0)
        return false;
    const bw_rectangle box = {start.x, end.x, start.y, end.y};
    return has_wall(instance, box) ||
           (has_one_start && cone->span.x_max <= 1 && cone->span.y_max <= 1 &&
            !bwi_instance_blocks(instance, start) && is_fenced_off(instance, box));
}
