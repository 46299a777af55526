/* One piece of long work: its threads, its reports of progress, and its cancelling. */
#ifndef BW_BASE_JOB_H
#define BW_BASE_JOB_H

#include "base/cost.h"

/* Predicted work between two reports of progress. */
#define BWI_REPORT_SECONDS 0.01

/* Once `status` is not BW_OK it stays so, and no task runs any more: every result is then
 * meaningless, though still safe to pass on and to free. Any worker may read `status`; all else
 * belongs to worker 0, the calling thread. */
typedef struct {
    uint32_t threads;
    bw_context *context; /* NULL for work that reports nothing and cannot be cancelled */
    const char *phase;
    double fraction;
    double unreported_seconds;
    _Atomic bw_status status;
    bool keeps_workers; /* between runs, which suits many short ones; see bwi_job_dismiss */
    struct bwi_crew *crew;
} bwi_job;

static inline bwi_job bwi_job_of(bw_context *context, const char *phase)
{
    return (bwi_job){.threads = context->threads, .context = context, .phase = phase};
}

/* Says whether to go on. Worker 0 reports the job's fraction first. */
bool bwi_job_continues(bwi_job *job, uint32_t worker);

/* For a loop on worker 0, however short its rounds: one was predicted to take `seconds`, and has
 * brought the job to `fraction`. */
static inline bw_status bwi_job_advance(bwi_job *job, double seconds, double fraction)
{
    job->unreported_seconds += seconds;
    if (job->unreported_seconds < BWI_REPORT_SECONDS)
        return BW_OK;
    job->fraction = fraction;
    return bwi_job_continues(job, 0) ? BW_OK : job->status;
}

/* `worker` is below the number of workers asked for, and no two tasks hold one at a time: it can
 * index scratch space. */
typedef void (*bwi_task_fn)(void *data, size_t index, uint32_t worker);

/* Runs tasks 0 to count - 1, reporting between them, and waits for them. They start in order. Tasks
 * must not wait for one another, since a thread that fails to start is done without. */
void bwi_job_run(bwi_job *job, uint32_t workers, size_t count, bwi_task_fn task, void *data);

/* Ends the threads of a job that keeps its workers. It may run again after that. */
void bwi_job_dismiss(bwi_job *job);

/* The same as bwi_job_run, for work that reports nothing and cannot be cancelled. */
void bwi_parallel_for(uint32_t workers, size_t count, bwi_task_fn task, void *data);

/* How many of `threads` are worth starting for work that would take one of them `seconds`. */
uint32_t bwi_useful_workers(uint32_t threads, double seconds);

#endif
