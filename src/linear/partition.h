/* The coarsest equitable partition: states of one block start with equal values, and read equally
 * many states from each block. So they hold equal values after every step. */
#ifndef BW_LINEAR_PARTITION_H
#define BW_LINEAR_PARTITION_H

#include "boardwalk.h"
#include "linear/system.h"

/* Writes each state's block, numbered in the order of their first states, and sets how many there
 * are. `reverse` is the system's transpose. Fails only if cancelled. */
bw_status bwi_partition(uint32_t *blocks, uint32_t *count, const bwi_system *reverse,
                        bw_context *context);

#endif
