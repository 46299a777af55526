/* Whether a walk counts depends only on its levels along the walls' normals, and along the axes on
 * which the ends leave out part of the reach. Those levels are a walk too, often in fewer
 * dimensions, and all of its walls are sides. */
#include "lattice/unfold/walled.h"

typedef struct {
    bw_point at[BW_MAX_DIMENSION + 1];
    size_t count;
} forms;

/* The normal in the new coordinates. It is added unless it is there, or there are too many. */
static bw_point take_form(forms *f, bw_point normal)
{
    const bw_point opposite = bwi_opposite(normal);
    for (size_t i = 0; i < f->count && i < BW_MAX_DIMENSION; i++) {
        if (bwi_point_compare(&f->at[i], &normal) == 0)
            return bwi_axis_normal(i, 1);
        if (bwi_point_compare(&f->at[i], &opposite) == 0)
            return bwi_axis_normal(i, -1);
    }
    if (f->count <= BW_MAX_DIMENSION)
        f->at[f->count++] = normal;
    return bwi_axis_normal(FLINT_MIN(f->count, BW_MAX_DIMENSION) - 1, 1);
}

/* The reach of paths rests on the ends' heights, so those must stay. */
static bool is_pinned(const bwi_walled *w, const bw_box *reach, size_t axis)
{
    for (const bwi_end *end = w->ends; end < w->ends + w->end_count; end++)
        if (end->box.low.at[axis] > reach->low.at[axis] ||
            end->box.high.at[axis] < reach->high.at[axis])
            return true;
    return w->height.at[axis] != 0;
}

static bool map_points(bwi_laurent *points, const forms *f, int64_t limit)
{
    for (size_t i = 0; i < points->count; i++) {
        bw_point image = {{0}};
        for (size_t axis = 0; axis < f->count; axis++) {
            const bwi_i128 level = bwi_point_dot(&f->at[axis], &points->terms[i].power);
            if (level > limit || level < -limit)
                return false;
            image.at[axis] = (int64_t)level;
        }
        points->terms[i].power = image;
    }
    bwi_laurent_tidy(points);
    return true;
}

/* The first forms are the pinned axes. */
static bw_point map_corner(bw_point corner, const forms *f, size_t pinned, int64_t open)
{
    bw_point image = {{0}};
    for (size_t axis = 0; axis < f->count; axis++)
        image.at[axis] = axis < pinned ? (int64_t)bwi_point_dot(&f->at[axis], &corner) : open;
    return image;
}

const char *bwi_project(bwi_walled *w)
{
    const bw_box reach = bwi_walled_reach(w);
    forms f = {0};
    for (size_t axis = 0; axis < w->dimension; axis++)
        if (is_pinned(w, &reach, axis))
            (void)take_form(&f, bwi_axis_normal(axis, 1));
    const size_t pinned = f.count;
    for (size_t i = 0; i < w->wall_count; i++)
        (void)take_form(&f, w->walls[i].normal);
    if (f.count > w->dimension)
        return NULL;
    w->dimension = f.count;
    w->height = map_corner(w->height, &f, pinned, 0);
    for (size_t i = 0; i < w->wall_count; i++)
        w->walls[i].normal = take_form(&f, w->walls[i].normal);
    for (bwi_end *end = w->ends; end < w->ends + w->end_count; end++)
        end->box = (bw_box){map_corner(end->box.low, &f, pinned, INT64_MIN),
                            map_corner(end->box.high, &f, pinned, INT64_MAX)};
    if (!map_points(&w->starts, &f, INT64_MAX - 1) ||
        !map_points(&w->steps, &f, BWI_LONGEST_FREE_STEP) ||
        !map_points(&w->slides, &f, BWI_LONGEST_FREE_STEP))
        return BWI_TOO_FAR;
    return w->steps.count + w->slides.count == 0 ? "the weights cancel" : NULL;
}
