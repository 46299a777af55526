/* The table's kernels, on the words of one limb block: a step, and what gives the words their
 * headroom back. */
#ifndef BW_LINEAR_TABLE_STEPPER_H
#define BW_LINEAR_TABLE_STEPPER_H

#include "linear/table/layout.h"

/* Runs stand in order of class, and within it in run groups of BWI_RUN_GROUP_SIZE neighbours. A
 * group is sorted by the shape of its runs, so that the processor can foresee the branches of a
 * step. */
typedef struct {
    const bwi_layout *layout;
    bwi_row_run *runs;
    uint32_t *run_first; /* of each class, and one more */
} bwi_stepper;

/* For a layout whose cost is finite. It outlives the stepper. */
bwi_stepper bwi_stepper_new(const bwi_layout *layout);
void bwi_stepper_clear(bwi_stepper *stepper);

/* Writes a window of the class after `from`, with no carry and no reduction. */
void bwi_stepper_apply(uint64_t *next, const uint64_t *now, const bwi_stepper *stepper,
                       uint32_t from, bwi_window window);

/* For `count` numbers: each limb keeps its low bits and gains the high bits of the limb below, so
 * nothing ripples. carries[i] goes into number i, and is replaced by what comes out. */
void bwi_stepper_carry(uint64_t *words, uint64_t *carries, size_t count,
                       const bwi_stepper *stepper);

/* Reduces `count` numbers modulo the layout's word. Those of width 2 are left in 32-bit halves. */
void bwi_stepper_reduce(uint64_t *words, size_t count, const bwi_layout *layout);

#endif
