/* Where the moves let the sweep go by rising y, each row is passed on as it is made. Otherwise the
 * whole table is held until the sweep ends. */
#include "paths/listing.h"

#include <math.h>

#include "base/context.h"
#include "paths/size.h"
#include "paths/sweep.h"
#include "paths/tuning.h"

typedef struct {
    bwi_sweep sweep;
    bool streams;
    size_t width;
    void *held; /* the rows from next_y on: one, or all */
    int64_t next_y;
    mpz_t count;
    bwi_cell_fn take;
    void *data;
} listing;

static bw_status pass_on_rows(listing *job, int64_t last_y)
{
    const bwi_board_instance *instance = job->sweep.instance;
    const bwi_cells cells = job->sweep.cells;
    for (size_t row = 0; job->next_y <= last_y; job->next_y++, row += !job->streams)
        for (size_t i = 0; i < job->width; i++) {
            const int64_t x = instance->end_box.x_min + (int64_t)i;
            const bool blocked = bwi_instance_blocks(instance, (bwi_vector){x, job->next_y});
            void *cell = bwi_cell_at(cells, job->held, row * job->width + i);
            if (blocked)
                mpz_set_ui(job->count, 0);
            else
                bwi_cell_get_mpz(cells, job->count, cell);
            bwi_cell_set_bit(cells, cell, false);
            BWI_TRY(job->take(job->data, x, job->next_y, blocked, job->count));
        }
    return BW_OK;
}

static bw_status keep_row(void *data, const bwi_swept_row *row)
{
    listing *job = data;
    const bwi_frame *frame = &job->sweep.frame;
    const bw_rectangle listed = job->sweep.instance->end_box;
    if (job->streams)
        BWI_TRY(pass_on_rows(job, FLINT_MIN(frame->origin.y + row->index - 1, listed.y_max)));
    const bwi_interval columns = {row->first_column, row->first_column + (bwi_i128)row->width - 1};
    const bwi_interval inside = bwi_frame_crossing(frame, listed, row->index, columns);
    for (bwi_i128 column = inside.first; column <= inside.last; column++) {
        const bwi_vector square = bwi_frame_square(frame, row->index, (int64_t)column);
        const size_t index =
            (size_t)(square.y - job->next_y) * job->width + (size_t)(square.x - listed.x_min);
        bwi_cell_set(job->sweep.cells, bwi_cell_at(job->sweep.cells, job->held, index),
                     bwi_swept_count(&job->sweep, row, (size_t)(column - columns.first)));
    }
    return BW_OK;
}

bw_status bwi_paths_list(bwi_cell_fn take, void *data, const bwi_board_instance *instance,
                         mpz_srcptr modulus, bw_context *context)
{
    const bw_rectangle listed = instance->end_box;
    if (bwi_rectangle_is_empty(listed))
        return BW_OK;
    const bwi_cells cells = bwi_cells_modulo(modulus);
    const double bits = cells.kind == BWI_WORD_CELLS ? 0 : bwi_paths_bits(instance);
    const bwi_vector row_of = instance->cone->rising[0];
    listing job = {.streams = row_of.x == 0 && row_of.y == 1,
                   .width = (size_t)(listed.x_max - listed.x_min) + 1,
                   .next_y = listed.y_min,
                   .take = take,
                   .data = data};
    if (job.streams)
        bwi_sweep_plan_rows(&job.sweep, instance, cells, bits, row_of);
    else
        bwi_sweep_plan(&job.sweep, instance, cells, bits, context);
    const double squares = bwi_rectangle_area(listed);
    const double held = job.streams ? (double)job.width : squares;
    const bwi_cost cost = {job.sweep.cost.seconds + squares * BWI_SWEEP_RECTANGLE_SECONDS,
                           job.sweep.cost.bytes + held * bwi_cell_bytes(cells, bits)};
    BWI_TRY(bwi_admit(context, cost, "the table of every end"));
    job.held = bwi_cells_new(cells, (size_t)held);
    mpz_init(job.count);
    bw_status status = bwi_sweep_run(&job.sweep, keep_row, &job, context);
    if (status == BW_OK)
        status = pass_on_rows(&job, listed.y_max);
    mpz_clear(job.count);
    bwi_cells_free(cells, job.held, (size_t)held);
    return status;
}
