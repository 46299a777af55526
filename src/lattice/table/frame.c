/* From a lattice to the frame of its table. */
#include "lattice/table/parts.h"

/* Past every table, and near enough that nothing overflows. */
static const int64_t FAR = INT64_C(1) << 40;

int bwi_table_step_compare(const void *a, const void *b)
{
    return bwi_point_compare(&((const bwi_table_step *)a)->by, &((const bwi_table_step *)b)->by);
}

static int64_t least_on(const bwi_boxes *boxes, bw_point normal)
{
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < boxes->count; i++)
        least = FLINT_MIN(least, (int64_t)bwi_box_least(&boxes->at[i], &normal));
    return least;
}

int64_t bwi_table_support(const bwi_boxes *boxes, bw_point normal)
{
    return -least_on(boxes, bwi_opposite(normal));
}

static int64_t near(bwi_i128 value)
{
    return (int64_t)FLINT_MAX(-FAR, FLINT_MIN(FAR, value));
}

static bw_box moved(bw_box box, const bw_point *origin)
{
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++) {
        box.low.at[axis] = near((bwi_i128)box.low.at[axis] - origin->at[axis]);
        box.high.at[axis] = near((bwi_i128)box.high.at[axis] - origin->at[axis]);
    }
    return box;
}

/* Replaces what is kept by the parts of some boxes that are on the board. */
static void keep_boxes(bwi_boxes *kept, const bwi_boxes *boxes, const bw_point *origin,
                       bw_box board)
{
    kept->count = 0;
    for (size_t i = 0; i < boxes->count; i++) {
        const bw_box part = bwi_box_intersect(moved(boxes->at[i], origin), board);
        if (!bwi_box_is_empty(&part))
            bwi_boxes_add(kept, part);
    }
}

/* The weights become integers, and the moves go backwards if `sign` is -1. */
static const char *set_steps(bwi_table_frame *frame, const bwi_table_request *request, int64_t sign)
{
    const bwi_lattice *lattice = request->lattice;
    BWI_TEMPORARY(fmpz, denominator);
    BWI_TEMPORARY(fmpq, weight);
    fmpz_one(denominator);
    for (size_t i = 0; i < lattice->move_count; i++)
        bwi_common_denominator(denominator, bwi_lattice_weight(lattice, i), 1);
    frame->denominator = fmpz_bits(denominator) < 32 ? fmpz_get_si(denominator) : INT64_MAX;
    frame->steps = bwi_new(lattice->move_count, sizeof *frame->steps);
    double total = 0;
    for (size_t i = 0; i < lattice->move_count; i++) {
        const bwi_lattice_move *move = &lattice->moves[i];
        if (move->slides && !lattice->is_paths)
            return "the walks slide";
        const bwi_i128 depth = lattice->is_paths ? bwi_point_dot(&request->height, &move->by) : 1;
        if (!bwi_point_is_within(move->by, BWI_TABLE_STEP) || depth < 1 || depth > BWI_TABLE_STEP)
            return BWI_TABLE_TOO_WIDE;
        const double power = pow((double)frame->denominator, (double)depth);
        total += power * (fabs(fmpq_get_d(bwi_lattice_weight(lattice, i))) + move->slides);
        if (!(power <= BWI_TABLE_WEIGHT && total < BWI_TABLE_WEIGHT))
            return "the weights are too long";
        const int64_t factor = (int64_t)n_pow((ulong)frame->denominator, (ulong)depth);
        fmpq_mul_si(weight, bwi_lattice_weight(lattice, i), factor);
        frame->steps[frame->step_count++] =
            (bwi_table_step){bwi_point_scale(sign, move->by), (int64_t)depth,
                             fmpz_get_si(fmpq_numref(weight)), move->slides ? factor : 0};
        frame->slide_count += move->slides;
        frame->depth = FLINT_MAX(frame->depth, (int64_t)depth);
    }
    return NULL;
}

/* The sources of paths lie in the layers from 0 on. */
static void set_path_layers(bwi_table_frame *frame)
{
    const bwi_boxes *targets = &frame->targets;
    frame->base = least_on(&frame->sources, frame->level);
    frame->last_layer = bwi_table_support(targets, frame->level) - frame->base;
    frame->term_layer = frame->last_layer;
    if (frame->terms > 1) {
        frame->term_layer = (int64_t)bwi_box_least(targets->at, &frame->level) - frame->base;
        frame->layer_stride = (int64_t)bwi_point_dot(&frame->level, &frame->target_stride);
    }
}

/* No walk from a target leaves the box `reach`, so what lies beyond it is cut off. */
static void set_reach(bwi_table_frame *frame)
{
    frame->reach = bwi_boxes_hull(&frame->targets);
    for (size_t axis = 0; axis < frame->dimension; axis++) {
        int64_t back = 0;
        int64_t forth = 0;
        for (size_t i = 0; i < frame->step_count; i++) {
            back = FLINT_MIN(back, frame->steps[i].by.at[axis]);
            forth = FLINT_MAX(forth, frame->steps[i].by.at[axis]);
        }
        const bool wraps = (frame->wraps >> axis & 1) != 0;
        int64_t *low = &frame->reach.low.at[axis];
        int64_t *high = &frame->reach.high.at[axis];
        *low = wraps ? 0 : *low + back * frame->last_layer;
        *high = wraps ? frame->board.high.at[axis] : *high + forth * frame->last_layer;
    }
    frame->board = bwi_box_intersect(frame->board, frame->reach);
}

static void keep_walls(bwi_table_frame *frame, const bwi_lattice *lattice, const bw_point *origin)
{
    frame->walls = bwi_new(lattice->wall_count, sizeof *frame->walls);
    for (size_t i = 0; i < lattice->wall_count; i++) {
        const bw_point *normal = &lattice->walls[i].normal;
        const bwi_i128 bound = lattice->walls[i].bound - bwi_point_dot(normal, origin);
        /* On the board, a product is within 2^55 of 0. */
        if (bound < bwi_table_support(&(bwi_boxes){&frame->board, 1, 1}, *normal))
            frame->walls[frame->wall_count++] =
                (bwi_wall){*normal, (int64_t)FLINT_MAX(bound, -(INT64_C(1) << 56))};
    }
}

static void flatten(bw_box *boxes, size_t count, size_t axis)
{
    for (size_t i = 0; i < count; i++)
        boxes[i].low.at[axis] = boxes[i].high.at[axis] = 0;
}

/* Walks are projected along an axis that nothing depends on. Targets may then coincide, and each
 * still counts. */
static void drop_idle_axis(bwi_table_frame *frame, size_t axis)
{
    for (size_t i = 0; i < frame->targets.count; i++)
        if (frame->targets.at[i].low.at[axis] != frame->targets.at[i].high.at[axis])
            return;
    flatten(&frame->reach, 1, axis);
    flatten(&frame->board, 1, axis);
    flatten(frame->blocked.at, frame->blocked.count, axis);
    flatten(frame->sources.at, frame->sources.count, axis);
    flatten(frame->targets.at, frame->targets.count, axis);
    for (size_t i = 0; i < frame->step_count; i++)
        frame->steps[i].by.at[axis] = 0;
    frame->wraps &= ~(1U << axis);
}

/* Only the steps of walks can have come to coincide. */
static void merge_steps(bwi_table_frame *frame)
{
    qsort(frame->steps, frame->step_count, sizeof *frame->steps, bwi_table_step_compare);
    size_t kept = 1;
    for (size_t i = 1; i < frame->step_count; i++)
        if (bwi_table_step_compare(&frame->steps[kept - 1], &frame->steps[i]) == 0)
            frame->steps[kept - 1].weight += frame->steps[i].weight;
        else
            frame->steps[kept++] = frame->steps[i];
    frame->step_count = kept;
}

static bool has_one_free_start(const bwi_lattice *lattice)
{
    const bw_box hull = bwi_boxes_hull(&lattice->starts);
    return bwi_box_is_square(&hull) && bwi_lattice_is_free(lattice, &hull.low);
}

static const char *obstacle_to(const bwi_table_request *request)
{
    const bwi_lattice *lattice = request->lattice;
    if (lattice->closed || lattice->draws_legal)
        return lattice->closed ? "each start has its own end" : "the chances depend on the square";
    if (lattice->move_count == 0 || (lattice->free_start && !has_one_free_start(lattice)))
        return lattice->move_count == 0 ? "there are no moves" : "a start may not be free";
    if (lattice->is_paths &&
        (lattice->wraps != 0 || lattice->leaves || (lattice->first_arrival && request->terms > 1)))
        return "the paths wrap, leave the board, or stop at an end that moves";
    const double last =
        (double)request->length + (double)request->length_stride * (double)(request->terms - 1);
    return last > BWI_TABLE_SIDE || request->terms > BWI_TABLE_SIDE ||
                   !bwi_point_is_within(request->height, BWI_TABLE_STEP) ||
                   !bwi_point_is_within(request->end_stride, BWI_TABLE_SIDE)
               ? BWI_TABLE_TOO_WIDE
               : NULL;
}

/* Sets the targets, as seen from the lowest corner of them all, which it gives. */
static bw_point set_targets(bwi_table_frame *frame, const bwi_boxes *targets)
{
    bw_point origin = bwi_boxes_hull(targets).low;
    for (size_t axis = 0; axis < frame->dimension; axis++)
        origin.at[axis] *= (frame->wraps >> axis & 1) == 0;
    for (size_t i = 0; i < targets->count; i++)
        bwi_boxes_add(&frame->targets, moved(targets->at[i], &origin));
    return origin;
}

/* The layers of the sources must be exact, so none of them may have been drawn near. */
static bool fits(const bwi_table_frame *frame)
{
    const bw_box sources = bwi_boxes_hull(&frame->sources);
    for (size_t axis = 0; axis < frame->dimension; axis++)
        if (frame->level.at[axis] != 0 &&
            (sources.low.at[axis] == -FAR || sources.high.at[axis] == FAR))
            return false;
    return bwi_point_is_within(bwi_boxes_hull(&frame->targets).high, BWI_TABLE_SIDE);
}

/* Leaves no layer if nothing is in reach. */
static const char *set_squares(bwi_table_frame *frame, const bwi_lattice *lattice,
                               const bwi_boxes *sources, const bwi_boxes *targets)
{
    const bw_point origin = set_targets(frame, targets);
    frame->board = moved(lattice->board, &origin);
    keep_boxes(&frame->sources, sources, &origin, frame->board);
    if (!fits(frame))
        return BWI_TABLE_TOO_WIDE;
    if (frame->sources.count == 0 || targets->count == 0)
        frame->last_layer = -1;
    else if (frame->is_paths)
        set_path_layers(frame);
    if (frame->last_layer < frame->first_layer)
        return NULL;
    if (frame->last_layer > BWI_TABLE_SIDE)
        return BWI_TABLE_TOO_WIDE;
    set_reach(frame);
    keep_boxes(&frame->sources, sources, &origin, frame->board);
    if (frame->sources.count == 0) {
        frame->last_layer = -1;
        return NULL;
    }
    if (!bwi_point_is_within(frame->board.low, BWI_TABLE_SIDE) ||
        !bwi_point_is_within(frame->board.high, BWI_TABLE_SIDE))
        return BWI_TABLE_TOO_WIDE;
    keep_boxes(&frame->blocked, &lattice->blocked, &origin, frame->board);
    keep_walls(frame, lattice, &origin);
    for (size_t axis = 0; axis < frame->dimension && !frame->is_paths; axis++)
        if (bwi_table_flat_from(frame, axis) == INT64_MIN)
            drop_idle_axis(frame, axis);
    merge_steps(frame);
    /* Sources in several layers would each need their own power of the denominator. */
    const bool is_level = bwi_table_support(&frame->sources, frame->level) == frame->base;
    return frame->denominator == 1 || is_level ? NULL : "the paths have fractions and many ends";
}

const char *bwi_table_frame_set(bwi_table_frame *frame, const bwi_table_request *request)
{
    const bwi_lattice *lattice = request->lattice;
    const bool ends_move = lattice->is_paths && request->terms > 1;
    const bool has_fraction = lattice->weights != NULL && lattice->weights->has_fraction;
    const double starts = bwi_boxes_volume(&lattice->starts);
    /* Each target is looked up by itself, so they are the fewer side. */
    const bool is_reversed = ends_move || (!lattice->first_arrival && !lattice->leaves &&
                                           (bwi_boxes_volume(&lattice->ends) < starts ||
                                            (lattice->is_paths && has_fraction && starts == 1)));
    const char *obstacle = obstacle_to(request);
    if (obstacle != NULL)
        return obstacle;
    *frame = (bwi_table_frame){
        .dimension = lattice->dimension,
        .wraps = lattice->wraps,
        .start_weight = {0, 1},
        .is_paths = lattice->is_paths,
        .sums_layers = lattice->is_paths ? !ends_move : lattice->at_most,
        .first_arrival = lattice->first_arrival && !lattice->leaves,
        .leaves = lattice->leaves,
        .level = bwi_point_scale(is_reversed ? 1 : -1, request->height),
        .first_layer = lattice->leaves,
        .last_layer = (int64_t)(request->length + request->length_stride * (request->terms - 1)),
        .terms = (int64_t)request->terms,
        .term_layer = (int64_t)request->length,
        .layer_stride = request->terms > 1 ? (int64_t)request->length_stride : 0,
        .target_stride = ends_move ? request->end_stride : (bw_point){{0}}};
    fmpq_set(&frame->start_weight, &lattice->start_weight);
    const bw_point last_end = bwi_point_add(request->end, frame->terms - 1, request->end_stride);
    bw_box extremes[] = {{request->end, request->end}, {last_end, last_end}};
    bw_box board = lattice->board;
    const bwi_boxes ends = ends_move         ? (bwi_boxes){extremes, 2, 2}
                           : lattice->leaves ? (bwi_boxes){&board, 1, 1}
                                             : lattice->ends;
    obstacle = set_steps(frame, request, is_reversed ? -1 : 1);
    return obstacle != NULL ? obstacle
                            : set_squares(frame, lattice, is_reversed ? &lattice->starts : &ends,
                                          is_reversed ? &ends : &lattice->starts);
}

void bwi_table_frame_clear(bwi_table_frame *frame)
{
    bwi_free(frame->walls);
    bwi_free(frame->blocked.at);
    bwi_free(frame->sources.at);
    bwi_free(frame->targets.at);
    bwi_free(frame->steps);
    fmpq_clear(&frame->start_weight);
}

static int64_t last_edge(const bw_box *boxes, size_t count, const bw_box *reach, size_t axis)
{
    int64_t edge = INT64_MIN;
    for (const bw_box *box = boxes; box < boxes + count; box++)
        if (box->high.at[axis] < reach->high.at[axis])
            edge = FLINT_MAX(edge, box->high.at[axis] + 1);
        else if (box->low.at[axis] > reach->low.at[axis])
            edge = FLINT_MAX(edge, box->low.at[axis]);
    return edge;
}

int64_t bwi_table_flat_from(const bwi_table_frame *frame, size_t axis)
{
    for (size_t i = 0; i < frame->wall_count; i++)
        if (frame->walls[i].normal.at[axis] != 0)
            return FAR;
    const int64_t blocked = last_edge(frame->blocked.at, frame->blocked.count, &frame->reach, axis);
    const int64_t sources = last_edge(frame->sources.at, frame->sources.count, &frame->reach, axis);
    const int64_t board = last_edge(&frame->board, 1, &frame->reach, axis);
    return FLINT_MAX(board, FLINT_MAX(blocked, sources));
}
