/* Paths on a long thin board, as powers of transfer matrices whose states are its short side. */
#ifndef BW_PATHS_STRIP_H
#define BW_PATHS_STRIP_H

#include "board/instance.h"
#include "linear/piecewise.h"

typedef struct {
    const char *obstacle; /* why there is no strip; if NULL, the rest is set */
    double states, edges; /* at least those of a transfer matrix */
    double ticks;         /* the steps by such matrices, in all */
    double open_seconds;
} bwi_strip_estimate;

/* For an instance of paths. It allocates nothing, and reads each rectangle only a few times. */
bwi_strip_estimate bwi_strip_estimate_of(const bwi_board_instance *instance);

typedef struct bwi_strip bwi_strip;

/* For an instance with no obstacle, which outlives the strip. It is NULL after a failure. */
bw_status bwi_strip_open(bwi_strip **strip, const bwi_board_instance *instance,
                         bw_context *context);
void bwi_strip_free(bwi_strip *strip);

/* Whether all stretches but the longest are short enough to be unrolled into the graph. */
bool bwi_strip_is_one_system(const bwi_strip *strip);

/* How many copies of the states that graph then has. */
double bwi_strip_stages(const bwi_strip *strip);

/* If so, the count is term k of this system, which has period 1 and is trimmed but not shrunk. Ends
 * that differ only in their distance along a uniform strip get equal systems. `k` is initialised.
 * Clear the system even after a failure. */
bw_status bwi_strip_system(bwi_system *system, bwi_term_index *k, const bwi_strip *strip,
                           bw_context *context);

/* True only if, for every j >= 0 that leaves N and M at least 0, the count for the end moved back
 * by j strides is term k - j step of that same system, and 0 <= j step <= k. */
bool bwi_strip_index_step(mpz_t step, const bwi_strip *strip, bwi_vector stride);

/* For any strip: the count is the value of this. Clear it even after a failure. */
bw_status bwi_strip_piecewise(bwi_piecewise *piecewise, const bwi_strip *strip,
                              bw_context *context);
double bwi_strip_piecewise_seconds(const bwi_strip *strip);

#endif
