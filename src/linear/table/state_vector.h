/* A state vector: the live class of a vector that is being stepped, held as layout.h describes. */
#ifndef BW_LINEAR_TABLE_STATE_VECTOR_H
#define BW_LINEAR_TABLE_STATE_VECTOR_H

#include "base/job.h"
#include "linear/table/layout.h"

typedef struct {
    void *memory;
    uint64_t *words;   /* within that memory, at the start of a cache line */
    bwi_window filled; /* all else is 0 */
} bwi_limb_block;

/* What one thread needs to step blocks. */
typedef struct {
    bwi_limb_block spare;
    uint64_t *carries;  /* one a position */
    bwi_window carried; /* all others are 0 */
} bwi_workspace;

typedef struct {
    bwi_stepper stepper;
    bwi_layout layout;
    uint32_t class_index;
    bwi_window window; /* holds that of every block */
    uint64_t time;     /* steps taken */
    uint32_t headroom; /* steps left before the next carry */

    bwi_limb_block *blocks;
    size_t block_count, block_capacity;
    bwi_workspace *workspaces;
    size_t workspace_count;

    /* If set, only what can arrive in `goal` at time `deadline` is kept right. */
    bool has_goal;
    bwi_window goal;
    uint64_t deadline;

    double horizon;        /* the steps expected in all, for progress */
    double admitted_bytes; /* if not 0, growth past this is admitted as it comes */
} bwi_state_vector;

/* Plans for numbers of so many bwi_layout_bits. The system and the modulus outlive it. */
void bwi_state_vector_init(bwi_state_vector *vector, const bwi_system *system, double bits,
                           mpz_srcptr modulus);
void bwi_state_vector_clear(bwi_state_vector *vector);

/* Sets it, at time 0, to a weight for each position of a class. */
void bwi_state_vector_start(bwi_state_vector *vector, uint32_t class_index,
                            const uint32_t *weights);

/* Steps to a time; or two vectors side by side, each to its own. */
bw_status bwi_state_vector_advance(bwi_state_vector *vector, uint64_t until, bwi_job *job);
bw_status bwi_state_vector_advance_pair(bwi_state_vector vectors[2], const uint64_t until[2],
                                        bwi_job *job);

/* The number at a position of the live class, and the sum of them all by the system's end weights.
 * Only the second is reduced. */
void bwi_state_vector_get(mpz_t value, const bwi_state_vector *vector, uint32_t position);
void bwi_state_vector_term(mpz_t term, const bwi_state_vector *vector);

/* The memory of a vector that has this many blocks and threads. */
double bwi_state_vector_bytes(const bwi_profile *profile, const bwi_layout *layout, double blocks,
                              double threads);

#endif
