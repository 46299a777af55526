/* A front: the live class of a vector that is being stepped, held as layout.h describes. */
#ifndef BW_LINEAR_TABLE_STATE_VECTOR_H
#define BW_LINEAR_TABLE_STATE_VECTOR_H

#include "linear/table/layout.h"

typedef struct {
    void *block;
    uint64_t *words;   /* within the block, at the start of a cache line */
    bwi_window filled; /* all else is 0 */
} bwi_plane;

/* What one thread needs to step planes. */
typedef struct {
    bwi_plane spare;
    uint64_t *carries;  /* one a position */
    bwi_window carried; /* all others are 0 */
} bwi_workspace;

typedef struct {
    const bwi_stepper *stepper;
    bwi_layout layout;
    uint32_t class_index;
    bwi_window window; /* holds that of every plane */
    uint64_t time;     /* steps taken */
    uint32_t headroom; /* steps left before the next carry */

    bwi_plane *planes;
    size_t plane_count, plane_capacity;
    bwi_workspace *workspaces;
    size_t workspace_count;

    /* If set, only what can arrive in `goal` at time `deadline` is kept right. */
    bool has_goal;
    bwi_window goal;
    uint64_t deadline;

    double horizon;        /* the steps expected in all, for progress */
    double unreported;     /* predicted seconds of work since the last report of it */
    double admitted_bytes; /* if not 0, growth past this is admitted as it comes */
} bwi_front;

/* Starts from a weight for each position of a class. The stepper and the modulus outlive it. */
void bwi_front_init(bwi_front *front, const bwi_stepper *stepper, const bwi_layout *layout,
                    uint32_t class_index, const uint32_t *weights);
void bwi_front_clear(bwi_front *front);

/* Steps towards time `until`, and stops early once a slice of work is unreported. */
void bwi_front_work(bwi_front *front, uint64_t until, uint32_t threads);

/* Steps each of `count` fronts to its own time, side by side, with the context's threads. */
bw_status bwi_fronts_advance(bwi_front *fronts, const uint64_t *until, size_t count,
                             bw_context *context);

/* The number at a position of the live class, and the sum of them all by the system's end weights.
 * Only the second is reduced. */
void bwi_front_get(mpz_t value, const bwi_front *front, uint32_t position);
void bwi_front_term(mpz_t term, const bwi_front *front);

/* Reduces every number by the layout's modulus, in place. Gives the planes that still hold any. */
size_t bwi_front_reduce(bwi_front *front);

/* The memory of a front that has this many planes and threads. */
double bwi_front_bytes(const bwi_profile *profile, const bwi_layout *layout, double planes,
                       double threads);

#endif
