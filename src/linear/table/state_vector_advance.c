/* Fronts work in slices. Between them the calling thread reports progress and admits growth. */
#include <math.h>

#include "base/context.h"
#include "base/cost.h"
#include "base/job.h"
#include "linear/table/state_vector.h"
#include "linear/tuning.h"

/* A slice at most doubles a small table, and adds little to a large one. */
static const double GROWTH_MARGIN = 1.25;

typedef struct {
    bwi_front *fronts;
    const uint64_t *until;
    uint32_t threads_each;
} slice;

static void work_on_front(void *data, size_t index, uint32_t worker)
{
    (void)worker;
    const slice *work = data;
    /* A copy, since two fronts that share a cache line would slow each other. */
    bwi_front front = work->fronts[index];
    bwi_front_work(&front, work->until[index], work->threads_each);
    work->fronts[index] = front;
}

static bool is_worth_a_thread(const bwi_front *front, uint64_t until)
{
    const double positions = front->stepper->profile.largest_class;
    return (double)(until - front->time) * front->layout.planes *
               (BWI_PLANE_SECONDS + positions * front->layout.position_seconds) >
           2 * BWI_THREAD_SECONDS;
}

static bw_status report(bwi_front *front, bw_context *context)
{
    front->unreported = 0;
    const double bytes =
        bwi_front_bytes(&front->stepper->profile, &front->layout, (double)front->plane_count,
                        (double)front->workspace_count);
    if (front->admitted_bytes != 0 && bytes > front->admitted_bytes) {
        front->admitted_bytes = GROWTH_MARGIN * bytes;
        BWI_TRY(bwi_admit(context, (bwi_cost){0, front->admitted_bytes}, "the growing table"));
    }
    /* Exact numbers grow in step with the time, so the work grows with its square. */
    const double done = front->horizon > 0 ? fmin(1, (double)front->time / front->horizon) : 0;
    return bwi_progress(context, "stepping the table",
                        front->layout.modulus == NULL ? done * done : done);
}

bw_status bwi_fronts_advance(bwi_front *fronts, const uint64_t *until, size_t count,
                             bw_context *context)
{
    const uint32_t threads = context->threads;
    for (;;) {
        if (count > 1 && threads >= count && is_worth_a_thread(fronts, until[0])) {
            slice work = {fronts, until, threads / (uint32_t)count};
            bwi_parallel_for(threads, count, work_on_front, &work);
        } else {
            for (size_t i = 0; i < count; i++)
                bwi_front_work(&fronts[i], until[i], threads);
        }
        bool paused = false;
        for (size_t i = 0; i < count; i++) {
            if (fronts[i].unreported < BWI_SLICE_SECONDS)
                continue;
            if (!paused)
                BWI_TRY(report(&fronts[i], context));
            fronts[i].unreported = 0;
            paused = true;
        }
        if (!paused)
            return BW_OK;
    }
}
