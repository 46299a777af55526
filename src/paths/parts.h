/* The formula modulo each prime power of the task's modulus, joined by the Chinese remainder
 * theorem. */
#ifndef BW_PATHS_PARTS_H
#define BW_PATHS_PARTS_H

#include "paths/task.h"

/* Infinite seconds if the modulus is not fully split, or a part is out of reach. */
bwi_cost bwi_parts_cost(bwi_path_task *task, const bw_context *context);

/* The count over p^shift. A shift other than 0 is for a task with a closed form, each of whose
 * terms that divides, and a modulus that is a power of p. The caller admits the cost. */
bw_status bwi_parts_residue(mpz_t residue, bwi_path_task *task, uint64_t shift,
                            bw_context *context);

/* If one factor of the modulus is why the cost is not allowed, fails and names it. */
bw_status bwi_parts_blame(bwi_path_task *task, bw_context *context);

#endif
