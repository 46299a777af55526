#include "kernel/crew.h"

#include <stdatomic.h>

#include "core/context.h"
#include "kernel/thresholds.h"

typedef struct {
    bwi_crew *crew;
    bwi_task_fn task;
    void *data;
    atomic_bool stopped;
} watched_job;

bwi_crew bwi_crew_of(bw_context *context, const char *phase)
{
    return (bwi_crew){.threads = context->threads, .context = context, .phase = phase};
}

bool bwi_crew_continues(bwi_crew *crew)
{
    if (crew->status == BW_OK && crew->context != NULL)
        crew->status = bwi_progress(crew->context, crew->phase, crew->fraction);
    return crew->status == BW_OK;
}

uint32_t bwi_useful_threads(uint32_t threads, double words)
{
    const double useful = words / BWI_WORDS_PER_THREAD;
    if (useful >= threads)
        return threads;
    return useful < 1 ? 1 : (uint32_t)useful;
}

static void run_watched(void *data, size_t index, uint32_t worker)
{
    watched_job *job = data;
    if (atomic_load(&job->stopped))
        return;
    job->task(job->data, index, worker);
    if (worker == 0 && !bwi_crew_continues(job->crew))
        atomic_store(&job->stopped, true);
}

void bwi_crew_run(bwi_crew *crew, uint32_t workers, size_t count, bwi_task_fn task, void *data)
{
    watched_job job = {.crew = crew, .task = task, .data = data};
    if (crew->status == BW_OK)
        bwi_parallel_for(workers, count, run_watched, &job);
}
