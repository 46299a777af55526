/* The lattice that a table's squares lie on, and the half-spaces that bound them. A square is
 * needed if it represents one that a walk from a target reaches, and can itself reach a source.
 * Every needed square is held, and reads only needed ones and zeros. Others may be held too, and
 * whatever they hold reaches no target. */
#include "lattice/table/parts.h"

#include <flint/fmpz_mat.h>

enum { LONGEST_PERIOD = 16 };

/* ---- The lattice ---- */

/* A matrix's rows are differences of squares: of their layers, and then along the axes in order. */
typedef struct {
    fmpz_mat_t matrix;
    slong count;
    size_t order[BW_MAX_DIMENSION];
    const bwi_table_frame *frame;
} generators;

static void generate(generators *g, int64_t layers, bw_point by)
{
    fmpz_set_si(fmpz_mat_entry(g->matrix, g->count, 0),
                g->frame->is_paths ? (int64_t)bwi_point_dot(&g->frame->level, &by) : layers);
    for (size_t i = 0; i < g->frame->dimension; i++)
        fmpz_set_si(fmpz_mat_entry(g->matrix, g->count, (slong)i + 1), by.at[g->order[i]]);
    g->count++;
}

/* Rows run along the longest side. Among twins that is the first, whose coordinate is the greatest.
 */
static void order_axes(size_t *order, const bwi_table_frame *frame)
{
    const bw_point sides = bwi_point_add(frame->board.high, -1, frame->board.low);
    for (size_t axis = 0; axis < frame->dimension; axis++) {
        size_t i = axis;
        for (; i > 0 && sides.at[order[i - 1]] >= sides.at[axis]; i--)
            order[i] = order[i - 1];
        order[i] = axis;
    }
}

static void generate_all(generators *g, const bwi_boxes *anchors)
{
    const bwi_table_frame *frame = g->frame;
    for (size_t i = 0; i < frame->step_count; i++)
        generate(g, -1, frame->steps[i].by);
    for (size_t i = 1; i < anchors->count; i++)
        generate(g, 0, bwi_point_add(anchors->at[i].low, -1, anchors->at[0].low));
    for (size_t axis = 0; axis < frame->dimension; axis++) {
        int64_t gap = (frame->wraps >> axis & 1) != 0 ? frame->board.high.at[axis] + 1 : 0;
        for (size_t i = 0; i < anchors->count; i++)
            gap = anchors->at[i].low.at[axis] < anchors->at[i].high.at[axis] ? 1 : gap;
        generate(g, 0, bwi_axis_normal(axis, gap));
    }
    if (anchors == &frame->targets)
        generate(g, frame->sums_layers ? 1 : frame->layer_stride, frame->target_stride);
}

/* From a matrix in Hermite's form, whose first row is the only one that changes the layer. */
static void set_levels(bwi_table_region *region, const generators *g)
{
    slong rank = 1;
    while (rank < fmpz_mat_ncols(g->matrix) && !fmpz_mat_is_zero_row(g->matrix, rank))
        rank++;
    region->level_count = (size_t)FLINT_MAX(rank - 1, 2);
    region->period = fmpz_get_si(fmpz_mat_entry(g->matrix, 0, 0));
    for (size_t i = g->frame->dimension; i-- > 0;) {
        region->drift.at[g->order[i]] = fmpz_get_si(fmpz_mat_entry(g->matrix, 0, (slong)i + 1));
        for (slong row = 1; row < rank; row++) {
            bwi_table_level *level = &region->levels[region->level_count - (size_t)(rank - row)];
            level->stride.at[g->order[i]] =
                fmpz_get_si(fmpz_mat_entry(g->matrix, row, (slong)i + 1));
            level->axis = level->stride.at[g->order[i]] != 0 ? g->order[i] : level->axis;
        }
    }
}

/* The squares that the steps join to some anchors lie on one lattice. False if its basis is long.
 */
static bool set_basis(bwi_table_region *region, const bwi_table_frame *frame,
                      const bwi_boxes *anchors)
{
    const slong columns = (slong)frame->dimension + 1;
    generators g = {.frame = frame};
    fmpz_mat_init(g.matrix, (slong)(frame->step_count + anchors->count) + columns, columns);
    order_axes(g.order, frame);
    generate_all(&g, anchors);
    fmpz_mat_hnf_xgcd(g.matrix, g.matrix);
    const bool is_short =
        labs(fmpz_mat_max_bits(g.matrix)) < (slong)FLINT_BIT_COUNT(BWI_TABLE_STEP);
    if (is_short)
        set_levels(region, &g);
    fmpz_mat_clear(g.matrix);
    region->anchor = anchors->at[0].low;
    region->anchor_layer =
        frame->is_paths ? (int64_t)bwi_point_dot(&frame->level, &region->anchor) - frame->base
        : anchors == &frame->targets ? frame->last_layer
                                     : frame->first_layer;
    return is_short;
}

bool bwi_layer_origin(bw_point *origin, const bwi_table_region *region, int64_t layer)
{
    const int64_t layers = layer - region->anchor_layer;
    *origin = bwi_point_add(region->anchor, layers / region->period, region->drift);
    return layers % region->period == 0;
}

bool bwi_square_positions(int64_t *positions, const bwi_table_region *region, bw_point offset)
{
    for (size_t i = 0; i < region->level_count; i++) {
        const bwi_table_level *level = &region->levels[i];
        const int64_t pivot = level->stride.at[level->axis];
        positions[i] = pivot == 0 ? 0 : bwi_floor_quotient(offset.at[level->axis], pivot);
        offset = bwi_point_add(offset, -positions[i], level->stride);
    }
    return bwi_point_is_zero(&offset);
}

/* ---- The half-spaces ---- */

static int64_t dot(const bw_point *a, const bw_point *b)
{
    int64_t sum = 0;
#pragma GCC unroll 6
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        sum += a->at[axis] * b->at[axis];
    return sum;
}

bwi_positions bwi_level_span(const bwi_table_level *level, const bw_point *from, int64_t layer,
                             size_t tight[2])
{
    const bool moves = level->stride.at[level->axis] != 0;
    bwi_positions span = {moves ? INT64_MIN : 0, moves ? INT64_MAX : 1};
    for (size_t i = 0; i < level->side_count && span.low < span.high; i++) {
        const bwi_half_space *side = &level->sides[i];
        if (layer < side->first_layer)
            continue;
        const int64_t room = side->bound + side->slope * layer - dot(&side->normal, from);
        const int64_t most = bwi_floor_quotient(room, FLINT_MAX(1, llabs(side->pace)));
        if (side->pace < 0 ? -most > span.low : side->pace > 0 ? most < span.high - 1 : most < 0) {
            tight[side->pace >= 0] = i;
            if (side->pace < 0)
                span.low = -most;
            else
                span.high = side->pace > 0 ? most + 1 : span.low;
        }
    }
    return span.low < span.high ? span : (bwi_positions){0, 0};
}

/* It belongs to the last level that moves across it. */
static void add_side(bwi_table_region *region, bwi_half_space side)
{
    bwi_table_level *level = &region->levels[region->level_count - 1];
    while (level > region->levels && dot(&side.normal, &level->stride) == 0)
        level--;
    side.pace = dot(&side.normal, &level->stride);
    BWI_APPEND(level->sides, level->side_count, level->side_capacity) = side;
}

static void add_fixed_side(bwi_table_region *region, bw_point normal, int64_t bound, int64_t slope)
{
    add_side(region, (bwi_half_space){normal, bound, slope, .is_kept = true});
}

/* One step of Fourier and Motzkin's elimination. */
bool bwi_region_cut_off(bwi_table_region *region, bwi_half_space lower, bwi_half_space upper,
                        const bw_point *from, int64_t layer)
{
    const int64_t common = (int64_t)n_gcd((ulong)upper.pace, (ulong)-lower.pace);
    const int64_t a = upper.pace / common, b = -lower.pace / common;
    const bw_point normal = bwi_point_add(bwi_point_scale(a, lower.normal), b, upper.normal);
    const bwi_i128 bound = (bwi_i128)a * lower.bound + (bwi_i128)b * upper.bound;
    const bwi_i128 slope = (bwi_i128)a * lower.slope + (bwi_i128)b * upper.slope;
    const bool fits = FLINT_ABS(bound) >> 56 == 0 && FLINT_ABS(slope) >> 32 == 0 &&
                      bwi_point_is_within(normal, BWI_TABLE_SLOPE);
    if (!fits || dot(&normal, from) <= bound + slope * layer)
        return false;
    add_side(region,
             (bwi_half_space){normal, (int64_t)bound, (int64_t)slope,
                              FLINT_MAX(lower.first_layer, upper.first_layer), .is_kept = true});
    return true;
}

/* Bounds normal . x on the squares that the steps reach from the targets, or if `sign` is -1, from
 * which they reach the sources. The step that gains most for its depth sets the slope. Unless as
 * many steps share that gain as the normal has axes, the half-space is no facet of their hull. */
static void add_reach(bwi_table_region *region, const bwi_table_frame *frame, bw_point normal,
                      int64_t sign, int64_t first_layer)
{
    int64_t gain = sign * dot(&normal, &frame->steps[0].by);
    int64_t depth = frame->steps[0].depth;
    size_t ties = 0;
    for (const bwi_table_step *step = frame->steps; step < frame->steps + frame->step_count;
         step++) {
        const int64_t own = sign * dot(&normal, &step->by);
        ties = own * depth > gain * step->depth ? 1 : ties + (own * depth == gain * step->depth);
        if (own * depth > gain * step->depth) {
            gain = own;
            depth = step->depth;
        }
    }
    size_t axes = 0;
    for (size_t axis = 0; axis < frame->dimension; axis++)
        axes += normal.at[axis] != 0;
    if (ties + frame->is_paths < axes)
        return;
    bwi_half_space side = {bwi_point_scale(depth, normal), .slope = -sign * gain,
                           .first_layer = first_layer, .is_kept = axes == 1};
    /* The bound is the greatest of normal . x - slope t at the outset. */
    const bwi_boxes *outset = sign > 0 ? &frame->targets : &frame->sources;
    const bw_point tilted = bwi_point_add(side.normal, -side.slope, frame->level);
    const int64_t layer = frame->is_paths      ? -frame->base
                          : sign < 0           ? frame->first_layer
                          : side.slope <= 0    ? frame->last_layer
                          : frame->sums_layers ? 0
                                               : frame->term_layer;
    side.bound = bwi_table_support(outset, tilted) - side.slope * layer;
    add_side(region, side);
}

/* In the layers from this one on, no needed square is far enough along a flat axis to be moved. */
static int64_t unmoved_from(const bwi_table_frame *frame, const bwi_axis_fold *fold, size_t axis)
{
    const int64_t far = frame->reach.high.at[axis];
    const int64_t forth = (far - bwi_boxes_hull(&frame->targets).high.at[axis]) / frame->last_layer;
    return forth + fold->back == 0
               ? INT64_MAX
               : bwi_floor_quotient(far - fold->flat - fold->period, forth + fold->back) + 1;
}

/* Tries the short normals, but for those that the chamber makes weaker than another. Moving a
 * square back along a flat axis keeps it only in the half-spaces whose normals do not fall along
 * that. */
static void add_all_reach(bwi_table_region *region, const bwi_table_frame *frame)
{
    const bwi_axis_fold *folds = region->folding.axes;
    bw_box normals = {0};
    for (size_t axis = 0; axis < frame->dimension; axis++)
        if ((frame->wraps >> axis & 1) == 0 &&
            frame->board.low.at[axis] < frame->board.high.at[axis]) {
            normals.high.at[axis] = frame->dimension <= 3 ? 3 : 1;
            normals.low.at[axis] = folds[axis].is_mirrored ? 0 : -normals.high.at[axis];
        }
    bw_point normal = normals.low;
    do {
        int64_t first_layer = 0;
        ulong divisor = 0;
        bool is_weaker = false;
        for (size_t axis = 0; axis < frame->dimension; axis++) {
            const int64_t before = normal.at[folds[axis].twin];
            is_weaker |= before != 0 && before < normal.at[axis];
            divisor = n_gcd(divisor, (ulong)llabs(normal.at[axis]));
            if (normal.at[axis] < 0 && folds[axis].period != 0)
                first_layer = FLINT_MAX(first_layer, unmoved_from(frame, &folds[axis], axis));
        }
        if (divisor == 1 && !is_weaker) {
            add_reach(region, frame, normal, 1, first_layer);
            add_reach(region, frame, normal, -1, 0);
        }
    } while (bwi_box_next(&normal, &normals));
}

/* With t moves left, a walk from flat + t back or beyond meets no edge along the axis. Its
 * representative must lie on the lattice too. */
static void find_flat(bwi_table_region *region, const bwi_table_frame *frame, size_t axis)
{
    bwi_axis_fold *fold = &region->folding.axes[axis];
    const int64_t flat = bwi_table_flat_from(frame, axis);
    if (fold->is_mirrored || (frame->wraps >> axis & 1) != 0 || flat == INT64_MIN ||
        flat >= frame->board.high.at[axis] || frame->last_layer == 0)
        return;
    int64_t positions[BW_MAX_DIMENSION];
    for (int64_t period = LONGEST_PERIOD; period > 0; period--)
        if (bwi_square_positions(positions, region, bwi_axis_normal(axis, period)))
            fold->period = period;
    for (size_t i = 0; i < frame->step_count; i++)
        fold->back = FLINT_MAX(fold->back, -frame->steps[i].by.at[axis]);
    fold->flat = flat;
    if (fold->period != 0)
        add_fixed_side(region, bwi_axis_normal(axis, 1), flat + fold->period - 1, fold->back);
    region->folding.folds |= fold->period != 0;
}

const char *bwi_table_region_set(bwi_table_region *region, const bwi_table_frame *frame)
{
    /* One source fixes the lattice for every length. */
    const bool has_one_source = frame->sources.count == 1 && bwi_box_is_square(frame->sources.at);
    if (!set_basis(region, frame, has_one_source ? &frame->sources : &frame->targets))
        return BWI_TABLE_TOO_WIDE;
    region->folding = bwi_folding_of(frame);
    /* Walls bound only the later levels, so in a wedge most slabs of the board would be empty. */
    const bwi_lattice walled = bwi_table_walled_board(frame);
    const bw_box inside = bwi_lattice_room(&walled, frame->board);
    const bw_box room = bwi_box_is_empty(&inside) ? frame->board : inside;
    for (size_t axis = 0; axis < frame->dimension; axis++) {
        const bwi_axis_fold *fold = &region->folding.axes[axis];
        const int64_t middle =
            bwi_floor_quotient(frame->board.low.at[axis] + frame->board.high.at[axis] + 1, 2);
        add_fixed_side(region, bwi_axis_normal(axis, 1), room.high.at[axis], 0);
        add_fixed_side(region, bwi_axis_normal(axis, -1),
                       fold->is_mirrored ? -middle : -room.low.at[axis], 0);
        if (fold->twin != axis)
            add_fixed_side(
                region, bwi_point_add(bwi_axis_normal(axis, 1), 1, bwi_axis_normal(fold->twin, -1)),
                0, 0);
        if (!frame->is_paths && !has_one_source)
            find_flat(region, frame, axis);
    }
    for (const bwi_wall *wall = frame->walls; wall < frame->walls + frame->wall_count; wall++) {
        if (!bwi_point_is_within(wall->normal, BWI_TABLE_SLOPE))
            return "a wall is too steep";
        add_fixed_side(region, wall->normal, wall->bound, 0);
    }
    add_all_reach(region, frame);
    return NULL;
}

void bwi_table_region_clear(bwi_table_region *region)
{
    for (size_t i = 0; i < BW_MAX_DIMENSION; i++)
        bwi_free(region->levels[i].sides);
}
