/* A new thread must fill FLINT's caches, which takes longer than a small count. So one thread stays
 * a moment after its task, in case Python is in a loop. */
#include "python/worker.h"

#include "base/memory.h"

#include <time.h>

enum { WAIT_NANOSECONDS = 20000000, NANOSECONDS = 1000000000 };

typedef struct {
    void (*task)(void *data);
    void *data;
} assignment;

static pthread_mutex_t spare_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t assigned = PTHREAD_COND_INITIALIZER;
static assignment *spare; /* that of the thread that stays, which has no task yet; or NULL */

void engine_wait_briefly(pthread_cond_t *condition, pthread_mutex_t *lock)
{
    struct timespec end = {0};
    (void)clock_gettime(CLOCK_REALTIME, &end);
    end.tv_nsec += WAIT_NANOSECONDS;
    end.tv_sec += end.tv_nsec / NANOSECONDS;
    end.tv_nsec %= NANOSECONDS;
    (void)pthread_cond_timedwait(condition, lock, &end);
}

static void *serve(void *data)
{
    assignment *own = data;
    while (own->task != NULL) {
        own->task(own->data);
        (void)pthread_mutex_lock(&spare_lock);
        own->task = NULL;
        if (spare == NULL) {
            spare = own;
            engine_wait_briefly(&assigned, &spare_lock);
            spare = spare == own ? NULL : spare;
        }
        (void)pthread_mutex_unlock(&spare_lock);
    }
    bwi_free(own);
    bw_thread_cleanup();
    return NULL;
}

/* The child of a fork has no other thread, whatever one was doing. */
static void forget_threads(void)
{
    (void)pthread_mutex_init(&spare_lock, NULL);
    (void)pthread_cond_init(&assigned, NULL);
    spare = NULL;
}

__attribute__((constructor)) static void watch_for_forks(void)
{
    (void)pthread_atfork(NULL, NULL, forget_threads);
}

bool engine_run_detached(void (*task)(void *data), void *data)
{
    const assignment next = {task, data};
    (void)pthread_mutex_lock(&spare_lock);
    const bool has_spare = spare != NULL;
    if (has_spare)
        *spare = next;
    spare = NULL;
    (void)pthread_mutex_unlock(&spare_lock);
    if (has_spare) {
        (void)pthread_cond_broadcast(&assigned);
        return true;
    }
    assignment *own = bwi_duplicate(&next, 1, sizeof next);
    pthread_t thread;
    if (!bwi_thread_start(&thread, serve, own)) {
        bwi_free(own);
        return false;
    }
    (void)pthread_detach(thread);
    return true;
}
