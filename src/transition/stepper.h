/* One step of a system on plain words, with no carry and no reduction.
 *
 * A run is a stretch of rows in which each has the sources of the one before, plus one. A board
 * numbered row by row is nearly all runs, and a step on a run is a sum of contiguous arrays. */
#ifndef BW_TRANSITION_STEPPER_H
#define BW_TRANSITION_STEPPER_H

#include <stdbool.h>

#include "recurrence/system.h"

/* The positions from `low` up to `high` within a class. An empty one has low == high. */
typedef struct {
    uint32_t low, high;
} bwi_window;

typedef struct {
    size_t edges, longest_row, runs;
    uint32_t largest_class;
    /* A step adds at least and at most this to a position. */
    int64_t least_shift, most_shift;
} bwi_profile;

typedef struct {
    const bwi_system *system;
    bwi_profile profile;
    uint32_t *run_end; /* for each state, the first one past its run */
    /* The positions with an end weight: those of class c from end_first[c] up to the next. */
    uint32_t *ends, *end_first;
    bool avx2;
} bwi_stepper;

/* For a system that has states, here and below. */
bwi_profile bwi_profile_of(const bwi_system *system);

/* The least window that holds every weight that is not 0. */
bwi_window bwi_window_of(const uint32_t *weights, uint32_t count);

/* The system outlives the stepper. */
void bwi_stepper_init(bwi_stepper *stepper, const bwi_system *system);
void bwi_stepper_clear(bwi_stepper *stepper);

/* Writes a window of the class after `from`. Both arrays hold `width` words for each position. */
void bwi_stepper_apply(uint64_t *next, const uint64_t *now, const bwi_stepper *stepper,
                       uint32_t from, bwi_window window, size_t width);

#endif
