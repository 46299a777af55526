/* Threads that nobody joins. */
#ifndef BW_PYTHON_WORKER_H
#define BW_PYTHON_WORKER_H

#include "os/thread.h"

/* Runs the task on a thread that has no other. False if none could be started. */
bool engine_run_detached(void (*task)(void *data), void *data);

/* Waits for a signal, but only so long that Ctrl-C still seems prompt. */
void engine_wait_briefly(pthread_cond_t *condition, pthread_mutex_t *lock);

#endif
