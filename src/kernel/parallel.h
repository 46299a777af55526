/* Work spread over threads. */
#ifndef BW_KERNEL_PARALLEL_H
#define BW_KERNEL_PARALLEL_H

#include <stddef.h>
#include <stdint.h>

enum { BWI_MAX_THREADS = 256 };

/* `worker` is below the number of threads asked for, and no two tasks hold one at a time: it can
 * index scratch space. Worker 0 is the calling thread. */
typedef void (*bwi_task_fn)(void *data, size_t index, uint32_t worker);

/* Runs tasks 0 to count - 1 and waits for them. They start in order. Tasks must not wait for one
 * another, since a thread that fails to start is done without. */
void bwi_parallel_for(uint32_t threads, size_t count, bwi_task_fn task, void *data);

/* The cores this process may use, at most BWI_MAX_THREADS. */
uint32_t bwi_core_count(void);

#endif
