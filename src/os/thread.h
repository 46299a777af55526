/* The one way to start a thread. */
#ifndef BW_OS_THREAD_H
#define BW_OS_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* With as much stack as a main thread has. The caller joins it. False if it did not start. */
bool bwi_thread_start(pthread_t *thread, void *(*run)(void *), void *data);

#endif
