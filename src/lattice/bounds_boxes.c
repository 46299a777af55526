#include "lattice/bounds.h"

/* Making boxes disjoint may take so many comparisons of two. */
static const int64_t MOST_TIDYING_STEPS = 1 << 26;

static int compare_boxes(const void *a, const void *b)
{
    const bw_box *first = a;
    const bw_box *second = b;
    const int order = BWI_COMPARE(bwi_box_is_square(first), bwi_box_is_square(second));
    return order != 0 ? order : bwi_point_compare(&first->low, &second->low);
}

void bwi_boxes_sort(bwi_boxes *boxes, bw_box within)
{
    size_t kept = 0;
    for (size_t i = 0; i < boxes->count; i++) {
        boxes->at[kept] = bwi_box_intersect(boxes->at[i], within);
        kept += !bwi_box_is_empty(boxes->at + kept);
    }
    boxes->count = kept;
    if (kept > 1)
        qsort(boxes->at, kept, sizeof *boxes->at, compare_boxes);
}

bool bwi_sorted_boxes_contain(const bwi_boxes *boxes, const bw_point *point)
{
    size_t i = 0;
    for (; i < boxes->count && !bwi_box_is_square(boxes->at + i); i++)
        if (bwi_box_contains(boxes->at + i, point))
            return true;
    return i < boxes->count && bsearch(&(bw_box){*point, *point}, boxes->at + i, boxes->count - i,
                                       sizeof *boxes->at, compare_boxes) != NULL;
}

static void boxes_clear(bwi_boxes *boxes)
{
    bwi_free(boxes->at);
}

/* Takes a hole out of the boxes from `first` on. Each leaves two slabs along each axis. */
static void cut_out(bwi_boxes *boxes, size_t first, bw_box hole)
{
    for (size_t i = boxes->count; i-- > first;) {
        bw_box rest = boxes->at[i];
        const bw_box both = bwi_box_intersect(rest, hole);
        if (bwi_box_is_empty(&both))
            continue;
        boxes->at[i] = boxes->at[--boxes->count];
        for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++) {
            if (rest.low.at[axis] < both.low.at[axis]) {
                bwi_boxes_add(boxes, rest);
                boxes->at[boxes->count - 1].high.at[axis] = both.low.at[axis] - 1;
            }
            if (rest.high.at[axis] > both.high.at[axis]) {
                bwi_boxes_add(boxes, rest);
                boxes->at[boxes->count - 1].low.at[axis] = both.high.at[axis] + 1;
            }
            rest.low.at[axis] = both.low.at[axis];
            rest.high.at[axis] = both.high.at[axis];
        }
    }
}

/* Each box loses the larger ones before it. A single square can only repeat the one before. */
bool bwi_boxes_tidy(bwi_boxes *boxes, bw_box within)
{
    bwi_boxes_sort(boxes, within);
    BWI_SCOPED(boxes_clear) bwi_boxes tidy = {0};
    int64_t steps = 0;
    for (size_t i = 0, large = 0; i < boxes->count; i++) {
        const bw_box *box = boxes->at + i;
        const size_t first = tidy.count;
        if (!bwi_box_is_square(box) || i == 0 || compare_boxes(box - 1, box) != 0)
            bwi_boxes_add(&tidy, *box);
        for (size_t j = 0; j < large && tidy.count > first; j++) {
            steps += (int64_t)(tidy.count - first);
            if (steps > MOST_TIDYING_STEPS)
                return false;
            cut_out(&tidy, first, boxes->at[j]);
        }
        large += !bwi_box_is_square(box);
    }
    bwi_boxes_sort(&tidy, within);
    BWI_SWAP(bwi_boxes, *boxes, tidy);
    return true;
}

bw_box bwi_boxes_hull(const bwi_boxes *boxes)
{
    bw_box hull = boxes->count > 0 ? boxes->at[0] : (bw_box){.high.at = {-1}};
    for (size_t i = 1; i < boxes->count; i++)
        for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++) {
            hull.low.at[axis] = FLINT_MIN(hull.low.at[axis], boxes->at[i].low.at[axis]);
            hull.high.at[axis] = FLINT_MAX(hull.high.at[axis], boxes->at[i].high.at[axis]);
        }
    return hull;
}

bwi_i128 bwi_box_least(const bw_box *box, const bw_point *normal)
{
    bw_point corner = box->low;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        if (normal->at[axis] < 0)
            corner.at[axis] = box->high.at[axis];
    return bwi_point_dot(normal, &corner);
}

bool bwi_box_is_near(const bw_box *box)
{
    const int64_t far = INT64_C(1) << 62;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        if (box->low.at[axis] <= -far || box->high.at[axis] >= far)
            return false;
    return true;
}

/* Adds the squares of a box that no wall blocks. A box that a wall cuts is halved, along the axis
 * on which that wall's function varies most. */
static bool add_volume(fmpz_t volume, bw_box box, const bwi_lattice *lattice, int64_t *steps)
{
    size_t halved = 0;
    bwi_i128 widest = 0;
    for (size_t i = 0; lattice != NULL && i < lattice->wall_count; i++) {
        const bwi_wall *wall = lattice->walls + i;
        if (bwi_box_least(&box, &wall->normal) > wall->bound)
            return true;
        const bw_point back = bwi_opposite(wall->normal);
        const bool cuts = -bwi_box_least(&box, &back) > wall->bound;
        for (size_t axis = 0; cuts && axis < BW_MAX_DIMENSION; axis++) {
            const bwi_i128 width =
                ((bwi_i128)box.high.at[axis] - box.low.at[axis]) * FLINT_ABS(back.at[axis]);
            halved = width > widest ? axis : halved;
            widest = FLINT_MAX(widest, width);
        }
    }
    if (widest > 0) {
        bw_box upper = box;
        const uint64_t length = (uint64_t)box.high.at[halved] - (uint64_t)box.low.at[halved];
        box.high.at[halved] = box.low.at[halved] + (int64_t)(length / 2);
        upper.low.at[halved] = box.high.at[halved] + 1;
        return --*steps >= 0 && add_volume(volume, box, lattice, steps) &&
               add_volume(volume, upper, lattice, steps);
    }
    BWI_TEMPORARY(fmpz, product);
    fmpz_one(product);
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        fmpz_addmul_ui(product, product, (uint64_t)box.high.at[axis] - (uint64_t)box.low.at[axis]);
    fmpz_add(volume, volume, product);
    return true;
}

bool bwi_free_volume(fmpz_t volume, const bwi_boxes *boxes, const bwi_lattice *lattice,
                     int64_t steps)
{
    BWI_TEMPORARY(fmpz, lost);
    fmpz_zero(volume);
    for (const bw_box *box = boxes->at; box != NULL && box < boxes->at + boxes->count; box++) {
        if (lattice != NULL && bwi_box_is_square(box) &&
            bwi_sorted_boxes_contain(&lattice->blocked, &box->low))
            continue;
        const size_t count = lattice == NULL || bwi_box_is_square(box) ? 0 : lattice->blocked.count;
        BWI_SCOPED(boxes_clear)
        bwi_boxes holes = {count == 0 ? NULL
                                      : bwi_duplicate(lattice->blocked.at, count, sizeof *box),
                           count, count};
        if (!add_volume(volume, *box, lattice, &steps) || !bwi_boxes_tidy(&holes, *box))
            return false;
        for (size_t i = 0; i < holes.count; i++)
            if (!add_volume(lost, holes.at[i], lattice, &steps))
                return false;
    }
    fmpz_sub(volume, volume, lost);
    return true;
}
