#include "paths/sweep.h"

#include <math.h>

#include "base/cost.h"
#include "base/memory.h"
#include "paths/links.h"
#include "paths/scanner.h"
#include "paths/tuning.h"

/* An estimate: a rectangle is looked at in every row that it meets, but few meet many. */
static bwi_cost scanning_cost(const bwi_board_instance *instance, const bwi_frame *frame)
{
    const double count = (double)(instance->blocked.count + instance->starts.count);
    const bool comes_sorted = frame->row_of.x == 0 && frame->row_of.y == 1;
    return (bwi_cost){
        count * (BWI_SWEEP_RECTANGLE_SECONDS + (comes_sorted ? 0 : BWI_SWEEP_SORT_SECONDS)),
        count * sizeof(bwi_scanned) * (comes_sorted ? 1 : 2)};
}

/* A row takes the place of the oldest if it starts no further left and reads it only straight up.
 */
static double rows_held(const bwi_links *links, const bwi_board_instance *instance,
                        const bwi_frame *frame)
{
    bool overwrites = links->depth > 0 && frame->period == 0 && instance->starts.count == 1;
    for (size_t i = 0; i < links->count; i++) {
        const bwi_link *link = &links->links[i];
        overwrites =
            overwrites && (link->rows == links->depth ? link->columns == 0 : link->columns >= 0);
    }
    return (double)links->depth + (overwrites ? 0 : 1);
}

void bwi_sweep_plan_rows(bwi_sweep *sweep, const bwi_board_instance *instance, bwi_cells cells,
                         double bits, bwi_vector row_of)
{
    sweep->instance = instance;
    sweep->cells = cells;
    sweep->bits = bits;
    sweep->cost = (bwi_cost){INFINITY, 0};
    const bwi_frame *frame = &sweep->frame;
    if (!bwi_frame_init(&sweep->frame, instance, row_of))
        return;
    bwi_links links;
    if (bwi_links_init(&links, instance, frame)) {
        const double sums = fmax(1, (double)(links.count + links.layers) - 2);
        const double square =
            sums * bwi_cell_seconds(cells, bits) +
            (links.layers > 1 ? (double)(links.count + links.layers) * BWI_SWEEP_LINK_SECONDS : 0) +
            links.guard_squares * BWI_SWEEP_RECTANGLE_SECONDS;
        const double rows = (double)(frame->last_row - frame->first_row) + 1;
        const double row_bytes = frame->widest * (double)links.layers * bwi_cell_bytes(cells, bits);
        sweep->cost = scanning_cost(instance, frame);
        sweep->cost.seconds +=
            BWI_SWEEP_SECONDS + rows * BWI_SWEEP_ROW_SECONDS + frame->squares * square;
        sweep->cost.bytes += rows_held(&links, instance, frame) * row_bytes +
                             ((double)links.depth + 1) * 2 * sizeof(bwi_swept_row) + frame->widest;
    }
    bwi_free(links.links);
}

/* Rows along an axis are tried in both senses. Slanted rows only lengthen the sweep, so they are
 * for moves that allow no other. */
void bwi_sweep_plan(bwi_sweep *sweep, const bwi_board_instance *instance, bwi_cells cells,
                    double bits, const bw_context *context)
{
    const bwi_cone *cone = instance->cone;
    bwi_sweep_plan_rows(sweep, instance, cells, bits, cone->rising[0]);
    for (size_t i = 1; i < cone->rising_count && sweep->cost.seconds > BWI_PATHS_QUICK_SECONDS;
         i++) {
        const bwi_vector row_of = cone->rising[i];
        const bool has_straight_rows = sweep->frame.row_of.x == 0 || sweep->frame.row_of.y == 0;
        if (row_of.x != 0 && row_of.y != 0 && isfinite(sweep->cost.seconds) && has_straight_rows)
            break;
        bwi_sweep other;
        bwi_sweep_plan_rows(&other, instance, cells, bits, row_of);
        if (bwi_is_better(other.cost, sweep->cost, context))
            *sweep = other;
    }
}
