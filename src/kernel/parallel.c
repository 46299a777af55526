#include "kernel/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

#include <gmp.h>

#include <flint/flint.h>

#include "core/resources.h"

typedef struct {
    bwi_task_fn task;
    void *data;
    size_t count;
    atomic_size_t next_index;
    atomic_uint next_worker;
} job;

static void take_tasks(job *work, uint32_t worker)
{
    for (size_t index = atomic_fetch_add(&work->next_index, 1); index < work->count;
         index = atomic_fetch_add(&work->next_index, 1))
        work->task(work->data, index, worker);
}

static void *run_worker(void *data)
{
    job *work = data;
    take_tasks(work, atomic_fetch_add(&work->next_worker, 1));
    flint_cleanup();
    return NULL;
}

void bwi_parallel_for(uint32_t threads, size_t count, bwi_task_fn task, void *data)
{
    job work = {.task = task, .data = data, .count = count, .next_worker = 1};
    pthread_t others[BWI_MAX_THREADS];
    size_t started = 0;
    while (started + 1 < threads && started + 1 < count && started + 1 < BWI_MAX_THREADS &&
           pthread_create(&others[started], NULL, run_worker, &work) == 0)
        started++;
    take_tasks(&work, 0);
    for (size_t i = 0; i < started; i++)
        (void)pthread_join(others[i], NULL);
}

uint32_t bwi_core_count(void)
{
    const uint64_t cores = bwi_system_cores();
    return cores < BWI_MAX_THREADS ? (uint32_t)cores : BWI_MAX_THREADS;
}
