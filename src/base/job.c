#include "base/job.h"

#include "os/thread.h"

/* A worker is started only for work that takes this many times as long as starting it. */
enum { WORK_PER_START = 4 };

typedef struct {
    bwi_job *job;
    bwi_task_fn task;
    void *data;
    size_t count;
    atomic_size_t next_index;
    atomic_uint next_worker;
} task_list;

bool bwi_job_continues(bwi_job *job, uint32_t worker)
{
    if (worker == 0 && job->status == BW_OK && job->context != NULL) {
        job->unreported_seconds = 0;
        job->status = bwi_progress(job->context, job->phase, job->fraction);
    }
    return job->status == BW_OK;
}

static void take_tasks(task_list *tasks, uint32_t worker)
{
    for (bool goes_on = tasks->job->status == BW_OK; goes_on;) {
        const size_t index = atomic_fetch_add(&tasks->next_index, 1);
        if (index >= tasks->count)
            return;
        tasks->task(tasks->data, index, worker);
        goes_on = bwi_job_continues(tasks->job, worker);
    }
}

static void *run_worker(void *data)
{
    task_list *tasks = data;
    take_tasks(tasks, atomic_fetch_add(&tasks->next_worker, 1));
    flint_cleanup();
    return NULL;
}

void bwi_job_run(bwi_job *job, uint32_t workers, size_t count, bwi_task_fn task, void *data)
{
    task_list tasks = {.job = job, .task = task, .data = data, .count = count, .next_worker = 1};
    pthread_t others[BWI_MAX_THREADS];
    size_t started = 0;
    while (started + 1 < workers && started + 1 < count && started + 1 < BWI_MAX_THREADS &&
           bwi_thread_start(&others[started], run_worker, &tasks))
        started++;
    take_tasks(&tasks, 0);
    for (size_t i = 0; i < started; i++)
        (void)pthread_join(others[i], NULL);
}

void bwi_parallel_for(uint32_t workers, size_t count, bwi_task_fn task, void *data)
{
    bwi_job_run(&(bwi_job){.threads = workers}, workers, count, task, data);
}

uint32_t bwi_useful_workers(uint32_t threads, double seconds)
{
    const double useful = seconds / (WORK_PER_START * BWI_RATE(thread_start));
    if (useful >= threads)
        return threads;
    return useful > 1 ? (uint32_t)useful : 1;
}
