/* One step of a system on plain words, with no carry and no reduction.
 *
 * A run is a stretch of rows in which each has the sources of the one before, plus one. A board
 * numbered row by row is nearly all runs, and a step on a run is a sum of contiguous arrays. */
#ifndef BW_LINEAR_TABLE_STEPPER_H
#define BW_LINEAR_TABLE_STEPPER_H

#include "linear/system.h"

/* The positions from `low` up to `high` within a class. An empty one is 0, 0. */
typedef struct {
    uint32_t low, high;
} bwi_window;

/* The least window that holds every weight that is not 0. */
bwi_window bwi_window_of(const uint32_t *weights, uint32_t count);

/* With no more edges than this, no row or column is too long for one step in radix 2^32. */
#define BWI_MAX_TABLE_EDGES (UINT64_C(1) << 31)

typedef struct {
    size_t edges, longest_row;
    size_t runs, run_edges; /* the second counts the first row of each run */
    uint32_t largest_class;
    /* A step adds at least and at most this to a position. */
    int64_t least_shift, most_shift;
} bwi_profile;

typedef struct {
    uint32_t low, high;           /* positions */
    uint32_t first_source, count; /* of its first row */
} bwi_row_run;

/* Runs stand in order of class, and within it in run groups of BWI_RUN_GROUP_SIZE neighbours. A
 * group is sorted by the shape of its runs, so that the processor can foresee the branches of a
 * step. */
typedef struct {
    const bwi_system *system;
    bwi_profile profile;
    bwi_row_run *runs;
    uint32_t *run_first; /* of each class, and one more */
    /* The positions with an end weight: those of class c from end_first[c] up to the next. */
    uint32_t *ends, *end_first;
    bool avx2;
} bwi_stepper;

/* For a system that has states, here and below. */
bwi_profile bwi_profile_of(const bwi_system *system);

/* The system outlives the stepper, and may be stepped if it has at most BWI_MAX_TABLE_EDGES. */
void bwi_stepper_init(bwi_stepper *stepper, const bwi_system *system);
void bwi_stepper_clear(bwi_stepper *stepper);
double bwi_stepper_bytes(const bwi_system *system, const bwi_profile *profile);

/* Writes a window of the class after `from`. Both arrays hold `width` words for each position. */
void bwi_stepper_apply(uint64_t *next, const uint64_t *now, const bwi_stepper *stepper,
                       uint32_t from, bwi_window window, size_t width);

#endif
