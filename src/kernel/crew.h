/* The threads of one long computation, with its progress and its cancellation. */
#ifndef BW_KERNEL_CREW_H
#define BW_KERNEL_CREW_H

#include "boardwalk.h"
#include "kernel/parallel.h"

/* Once `status` is not BW_OK it stays so, and no task runs any more: every result is then
 * meaningless, though still safe to pass on and to free. */
typedef struct {
    uint32_t threads;
    bw_context *context; /* NULL for work that reports nothing and cannot be cancelled */
    const char *phase;
    double fraction;
    bw_status status;
} bwi_crew;

bwi_crew bwi_crew_of(bw_context *context, const char *phase);

/* Reports progress, and says whether to go on. From the calling thread only. */
bool bwi_crew_continues(bwi_crew *crew);

/* How many of `threads` are worth starting for a pass over so many words. */
uint32_t bwi_useful_threads(uint32_t threads, double words);

/* As bwi_parallel_for, on `workers` threads, reporting progress between tasks. */
void bwi_crew_run(bwi_crew *crew, uint32_t workers, size_t count, bwi_task_fn task, void *data);

#endif
