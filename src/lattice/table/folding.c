/* The reflections that keep a frame, and the representative of a square. */
#include "lattice/table/parts.h"

/* Among more boxes than this, no symmetry is looked for. */
enum { MOST_BOXES = 256 };

/* It swaps two axes, or if they are the same, takes the coordinate x to sum - x. */
typedef struct {
    size_t first, second;
    int64_t sum;
} reflection;

static bw_point reflected(bw_point point, reflection r, int64_t sum)
{
    if (r.first == r.second)
        point.at[r.first] = sum - point.at[r.first];
    else
        BWI_SWAP(int64_t, point.at[r.first], point.at[r.second]);
    return point;
}

static bool keeps_boxes(reflection r, const bw_box *boxes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bw_box image = {reflected(boxes[i].low, r, r.sum), reflected(boxes[i].high, r, r.sum)};
        if (r.first == r.second)
            BWI_SWAP(int64_t, image.low.at[r.first], image.high.at[r.first]);
        size_t j = 0;
        while (j < count && memcmp(&image, &boxes[j], sizeof image) != 0)
            j++;
        if (j == count || count > MOST_BOXES)
            return false;
    }
    return true;
}

static bool keeps_walls(reflection r, const bwi_table_frame *frame)
{
    const bwi_wall *end = frame->walls + frame->wall_count;
    for (const bwi_wall *wall = frame->walls; wall < end; wall++) {
        const bwi_wall image = {reflected(wall->normal, r, 0),
                                wall->bound - r.sum * wall->normal.at[r.first]};
        const bwi_wall *other = frame->walls;
        while (other < end && memcmp(&image, other, sizeof image) != 0)
            other++;
        if (other == end)
            return false;
    }
    return true;
}

/* A slide's running sum is not kept by a reflection that turns the slide. */
static bool keeps_steps(reflection r, const bwi_table_frame *frame)
{
    for (const bwi_table_step *step = frame->steps; step < frame->steps + frame->step_count;
         step++) {
        const bwi_table_step image = {.by = reflected(step->by, r, 0)};
        const bwi_table_step *other =
            bsearch(&image, frame->steps, frame->step_count, sizeof image, bwi_table_step_compare);
        if (other == NULL || other->weight != step->weight ||
            (other != step && step->decay + other->decay != 0))
            return false;
    }
    return true;
}

static bool keeps(reflection r, const bwi_table_frame *frame)
{
    const bw_point level = reflected(frame->level, r, 0);
    return (frame->wraps >> r.first & 1) == (frame->wraps >> r.second & 1) &&
           frame->board.low.at[r.first] < frame->board.high.at[r.first] &&
           bwi_point_compare(&level, &frame->level) == 0 && keeps_boxes(r, &frame->board, 1) &&
           keeps_steps(r, frame) && keeps_walls(r, frame) &&
           keeps_boxes(r, frame->targets.at, frame->targets.count) &&
           keeps_boxes(r, frame->sources.at, frame->sources.count) &&
           keeps_boxes(r, frame->blocked.at, frame->blocked.count);
}

bwi_folding bwi_folding_of(const bwi_table_frame *frame)
{
    bwi_folding folding = {.folds = frame->wraps != 0};
    for (size_t axis = 0; axis < frame->dimension; axis++) {
        bwi_axis_fold *fold = &folding.axes[axis];
        const int64_t sum = frame->board.low.at[axis] + frame->board.high.at[axis];
        fold->is_mirrored = keeps((reflection){axis, axis, sum}, frame);
        fold->twin = axis;
        for (size_t other = 0; other < axis; other++)
            if (keeps((reflection){other, axis, 0}, frame))
                fold->twin = other;
        folding.folds |= fold->is_mirrored || fold->twin != axis;
    }
    return folding;
}

/* Round the board, and back from where the counts are flat. */
static void translate(bw_point *square, int64_t layer, const bwi_folding *folding,
                      const bwi_table_frame *frame)
{
    for (size_t axis = 0; axis < frame->dimension; axis++) {
        const bwi_axis_fold *fold = &folding->axes[axis];
        const int64_t side = frame->board.high.at[axis] + 1;
        const int64_t flat = fold->flat + layer * fold->back;
        int64_t *x = &square->at[axis];
        if ((frame->wraps >> axis & 1) != 0)
            *x -= bwi_floor_quotient(*x, side) * side;
        else if (fold->period != 0 && *x > flat)
            *x -= bwi_floor_quotient(*x - flat, fold->period) * fold->period;
    }
}

/* Into the chamber where mirrored coordinates are in the upper half, and twins fall. */
static void reflect(bw_point *square, const bwi_folding *folding, const bwi_table_frame *frame)
{
    int64_t *x = square->at;
    for (size_t axis = 0; axis < frame->dimension; axis++) {
        const int64_t image = frame->board.low.at[axis] + frame->board.high.at[axis] - x[axis];
        if (folding->axes[axis].is_mirrored && image > x[axis])
            x[axis] = image;
        for (size_t i = axis; x[folding->axes[i].twin] < x[i]; i = folding->axes[i].twin)
            BWI_SWAP(int64_t, x[folding->axes[i].twin], x[i]);
    }
}

static bool lie_apart(const bw_point *first, const bw_point *last, const bw_point *along)
{
    const bw_point expected = bwi_point_add(*first, 1, *along);
    return bwi_point_compare(&expected, last) == 0;
}

/* A translation grows with the coordinate, so if it is the same at both ends, it is between them.
 * Reflecting lengthens no distance, so if it keeps the ends' difference, it keeps every part of it.
 */
bool bwi_fold_segment(bw_point *first, const bw_point *along, int64_t layer,
                      const bwi_folding *folding, const bwi_table_frame *frame)
{
    bw_point last = along == NULL ? *first : bwi_point_add(*first, 1, *along);
    translate(first, layer, folding, frame);
    if (along != NULL) {
        translate(&last, layer, folding, frame);
        if (!lie_apart(first, &last, along))
            return false;
        reflect(&last, folding, frame);
    }
    reflect(first, folding, frame);
    return along == NULL || lie_apart(first, &last, along);
}
