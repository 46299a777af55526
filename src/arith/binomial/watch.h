/* Progress and cancelling for work that is spread over threads. */
#ifndef BW_ARITH_BINOMIAL_WATCH_H
#define BW_ARITH_BINOMIAL_WATCH_H

#include <stdatomic.h>

#include "arith/binomial/tuning.h"
#include "base/context.h"

typedef struct {
    bw_context *context;
    const char *phase;
    double fraction; /* worker 0's alone */
    atomic_bool cancelled;
} bwi_watch;

/* False once the work is cancelled. Only worker 0, the calling thread, reports. */
static inline bool bwi_watch_goes_on(bwi_watch *watch, uint32_t worker)
{
    if (atomic_load(&watch->cancelled))
        return false;
    if (worker != 0 || bwi_progress(watch->context, watch->phase, watch->fraction) == BW_OK)
        return true;
    atomic_store(&watch->cancelled, true);
    return false;
}

/* The same, at the start of task `index` of `count`. */
static inline bool bwi_watch_starts_task(bwi_watch *watch, size_t index, size_t count,
                                         uint32_t worker)
{
    if (worker == 0)
        watch->fraction = (double)index / (double)count;
    return bwi_watch_goes_on(watch, worker);
}

static inline bw_status bwi_watch_status(bwi_watch *watch)
{
    return atomic_load(&watch->cancelled) ? BW_CANCELLED : BW_OK;
}

/* How many threads to give work that would take one of them `seconds`. */
static inline uint32_t bwi_threads_worth(const bw_context *context, double seconds)
{
    return seconds < BWI_BINOMIAL_THREADED_SECONDS ? 1 : context->threads;
}

#endif
