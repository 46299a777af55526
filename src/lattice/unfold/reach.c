/* Bounds on where walks go, and the walls that lie beyond them. */
#include "lattice/unfold/walled.h"

static bool is_bounded(bwi_i128 level)
{
    return level < BWI_NO_LEVEL / 2;
}

/* For a gain of at least 0. */
static bwi_i128 repeated(bwi_i128 gain, uint64_t times)
{
    if (gain == 0)
        return 0;
    return times == BWI_UNLIMITED || times > BWI_NO_LEVEL / gain ? BWI_NO_LEVEL : gain * times;
}

static bwi_i128 top_level(const bwi_laurent *points, bw_point normal, bwi_i128 top)
{
    for (size_t i = 0; i < points->count; i++)
        top = FLINT_MAX(top, bwi_point_dot(&normal, &points->terms[i].power));
    return top;
}

bwi_i128 bwi_box_level(const bw_box *box, bw_point normal)
{
    bw_point corner;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++) {
        corner.at[axis] = (normal.at[axis] > 0 ? box->high : box->low).at[axis];
        if (normal.at[axis] != 0 && bwi_side_is_open(corner.at[axis]))
            return BWI_NO_LEVEL;
    }
    return bwi_point_dot(&normal, &corner);
}

bwi_i128 bwi_starts_level(const bwi_walled *w, bw_point normal)
{
    return top_level(&w->starts, normal, -BWI_NO_LEVEL);
}

bwi_i128 bwi_ends_level(const bwi_walled *w, bw_point normal)
{
    if (w->closed)
        return bwi_starts_level(w, normal);
    bwi_i128 top = -BWI_NO_LEVEL;
    for (size_t i = 0; i < w->end_count; i++)
        top = FLINT_MAX(top, bwi_box_level(&w->ends[i].box, normal));
    const bwi_i128 drift = w->is_paths ? bwi_point_dot(&normal, &w->extent.stride) : 0;
    return top + repeated(FLINT_MAX(0, drift), w->extent.horizon);
}

/* Here and below, each square that a slide passes is a move. */
bwi_i128 bwi_walled_rise(const bwi_walled *w, bw_point normal, uint64_t moves)
{
    return repeated(top_level(&w->slides, normal, top_level(&w->steps, normal, 0)), moves);
}

static uint64_t moves_from_height(const bwi_walled *w, bwi_i128 height)
{
    if (!w->is_paths)
        return w->extent.horizon;
    const bw_point down = bwi_opposite(w->height);
    const bwi_i128 least = -top_level(&w->slides, down, top_level(&w->steps, down, -BWI_NO_LEVEL));
    const bwi_i128 moves = FLINT_MAX(0, bwi_ends_level(w, w->height) - height) / least;
    return (uint64_t)FLINT_MIN(moves, BWI_UNLIMITED);
}

uint64_t bwi_moves_from(const bwi_walled *w, const bw_point *square)
{
    return moves_from_height(w, bwi_point_dot(&w->height, square));
}

/* After j of k moves the level is at most start + j up, and at most end + (k - j) down. A mean of
 * the two has no j. */
static bwi_i128 farthest(const bwi_walled *w, bw_point normal, bool ends_matter)
{
    const uint64_t k = moves_from_height(w, -bwi_starts_level(w, bwi_opposite(w->height)));
    const bwi_i128 start = bwi_starts_level(w, normal);
    const bwi_i128 up = bwi_walled_rise(w, normal, 1), forth = start + repeated(up, k);
    if (!ends_matter)
        return forth;
    const bwi_i128 down = bwi_walled_rise(w, bwi_opposite(normal), 1);
    const bwi_i128 end = bwi_ends_level(w, normal),
                   least = FLINT_MIN(forth, end + repeated(down, k));
    if (FLINT_MAX(forth, end) > BWI_NO_LEVEL >> 20 || up + down == 0 || up + down > 1 << 24)
        return least;
    return FLINT_MIN(least, (forth * down + end * up) / (up + down));
}

/* Shrinks a box to what the walls, but for one, leave of it. Division rounds outwards at worst. */
static bw_box within_walls(bw_box box, const bwi_walled *w, size_t left_out)
{
    for (size_t round = 0; round < w->dimension; round++)
        for (size_t i = 0; i < w->wall_count; i++)
            for (size_t axis = 0; i != left_out && axis < w->dimension; axis++) {
                bw_point rest = bwi_opposite(w->walls[i].normal);
                const int64_t slope = -rest.at[axis];
                rest.at[axis] = 0;
                const bwi_i128 room = w->walls[i].bound + bwi_box_level(&box, rest);
                if (slope == 0 || !is_bounded(room) ||
                    bwi_side_is_open(bwi_level_as_side(room / slope)))
                    continue;
                if (slope > 0)
                    box.high.at[axis] = FLINT_MIN(box.high.at[axis], (int64_t)(room / slope));
                else
                    box.low.at[axis] = FLINT_MAX(box.low.at[axis], (int64_t)(room / slope));
            }
    return box;
}

static bw_box free_reach(const bwi_walled *w, bool ends_matter)
{
    bw_box box = {0};
    for (size_t axis = 0; axis < w->dimension; axis++) {
        box.low.at[axis] = bwi_level_as_side(-farthest(w, bwi_axis_normal(axis, -1), ends_matter));
        box.high.at[axis] = bwi_level_as_side(farthest(w, bwi_axis_normal(axis, 1), ends_matter));
    }
    return box;
}

bw_box bwi_walled_reach(const bwi_walled *w)
{
    return within_walls(free_reach(w, false), w, SIZE_MAX);
}

const char *bwi_drop_walls(bwi_walled *w, const bwi_boxes *blocked, bool ends_matter)
{
    const bw_box reach = free_reach(w, ends_matter), inside = within_walls(reach, w, SIZE_MAX);
    for (size_t i = 0; i < blocked->count; i++) {
        const bw_box met = bwi_box_intersect(inside, blocked->at[i]);
        if (!bwi_box_is_empty(&met))
            return "blocked squares are within reach";
    }
    for (size_t i = w->wall_count; i-- > 0;) {
        const bwi_wall wall = w->walls[i];
        const bw_box others = within_walls(reach, w, i);
        if (farthest(w, wall.normal, ends_matter) <= wall.bound ||
            bwi_box_level(&others, wall.normal) <= wall.bound)
            w->walls[i] = w->walls[--w->wall_count];
    }
    return NULL;
}
