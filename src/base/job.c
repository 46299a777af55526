#include "base/job.h"

#include "base/memory.h"
#include "os/clock.h"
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

/* ---- The other workers ---- */

/* The lock guards all of it. The atomics may also be looked at without. */
typedef struct bwi_crew {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    task_list *tasks;
    atomic_size_t places; /* for more workers on those tasks, or SIZE_MAX when all are to end */
    atomic_size_t busy;
    size_t count;
    pthread_t threads[BWI_MAX_THREADS];
} crew;

/* Takes the lock once the counter is 0, or once it is not. Waking a thread takes about as long as
 * starting one, so for that long it stays awake. */
static void await(crew *team, const atomic_size_t *counter, bool zero)
{
    const double until = bwi_read_clock(CLOCK_MONOTONIC) + BWI_RATE(thread_start);
    while ((atomic_load(counter) == 0) != zero && bwi_read_clock(CLOCK_MONOTONIC) < until)
        continue;
    (void)pthread_mutex_lock(&team->lock);
    while ((atomic_load(counter) == 0) != zero)
        (void)pthread_cond_wait(&team->changed, &team->lock);
}

static void announce_and_unlock(crew *team)
{
    (void)pthread_cond_broadcast(&team->changed);
    (void)pthread_mutex_unlock(&team->lock);
}

static void *run_worker(void *data)
{
    crew *team = data;
    for (await(team, &team->places, false); team->places != SIZE_MAX;
         await(team, &team->places, false)) {
        task_list *tasks = team->tasks;
        team->places--;
        team->busy++;
        (void)pthread_mutex_unlock(&team->lock);
        take_tasks(tasks, atomic_fetch_add(&tasks->next_worker, 1));
        (void)pthread_mutex_lock(&team->lock);
        team->places = 0;
        team->busy--;
        announce_and_unlock(team);
    }
    (void)pthread_mutex_unlock(&team->lock);
    flint_cleanup();
    return NULL;
}

static void share_tasks(crew *team, task_list *tasks, size_t others)
{
    (void)pthread_mutex_lock(&team->lock);
    team->tasks = tasks;
    team->places = others;
    announce_and_unlock(team);
    while (team->count < others && bwi_thread_start(&team->threads[team->count], run_worker, team))
        team->count++;
    take_tasks(tasks, 0);
    await(team, &team->busy, true);
    team->places = 0;
    (void)pthread_mutex_unlock(&team->lock);
}

void bwi_job_dismiss(bwi_job *job)
{
    crew *team = job->crew;
    if (team == NULL)
        return;
    (void)pthread_mutex_lock(&team->lock);
    team->places = SIZE_MAX;
    announce_and_unlock(team);
    for (size_t i = 0; i < team->count; i++)
        (void)pthread_join(team->threads[i], NULL);
    (void)pthread_cond_destroy(&team->changed);
    (void)pthread_mutex_destroy(&team->lock);
    bwi_free(team);
    job->crew = NULL;
}

void bwi_job_run(bwi_job *job, uint32_t workers, size_t count, bwi_task_fn task, void *data)
{
    task_list tasks = {.job = job, .task = task, .data = data, .count = count, .next_worker = 1};
    const size_t most = workers < BWI_MAX_THREADS ? workers : BWI_MAX_THREADS;
    const size_t wanted = count < most ? count : most;
    if (wanted <= 1) {
        take_tasks(&tasks, 0);
        return;
    }
    crew *team = job->crew;
    if (team == NULL) {
        team = bwi_new(1, sizeof *team);
        (void)pthread_mutex_init(&team->lock, NULL);
        (void)pthread_cond_init(&team->changed, NULL);
    }
    job->crew = NULL; /* worker 0's tasks may run more of this job */
    share_tasks(team, &tasks, wanted - 1);
    bwi_job_dismiss(job);
    job->crew = team;
    if (!job->keeps_workers)
        bwi_job_dismiss(job);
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
