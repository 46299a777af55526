/* Fewer states and fewer steps for the same sequence: merging, and the period. Each state of the
 * system given must lie on a path from a start to an end. */
#ifndef BW_LINEAR_SHRINK_H
#define BW_LINEAR_SHRINK_H

#include "boardwalk.h"
#include "linear/system.h"

/* Replaces a system of period 1 by the one that is cheapest to step, in either direction. Fails
 * only if cancelled. */
bw_status bwi_system_shrink(bwi_system *system, bool merges, bw_context *context);

/* Sets `system` to the shrunk transpose of `reverse`, in which state i has become image[i] and
 * keeps its values. Its states need lead to no end. Clear it even after a failure. */
bw_status bwi_system_shrink_forward(bwi_system *system, uint32_t *image, const bwi_system *reverse,
                                    bool merges, bw_context *context);

#endif
