/* A linear system whose transfer matrix changes now and then: its value is end . B^j ... A^i start,
 * for stretches of i steps by A, ..., j steps by B. */
#ifndef BW_LINEAR_PIECEWISE_H
#define BW_LINEAR_PIECEWISE_H

#include "base/cost.h"
#include "base/platform.h"
#include "linear/system.h"

typedef struct {
    bwi_u128 steps;
    size_t matrix;
} bwi_stretch;

/* It owns its arrays. All zeros is the number 0. */
typedef struct {
    uint32_t states;
    uint32_t *start, *end;
    bwi_system *matrices; /* of period 1, on those states; their own weights do not count */
    size_t matrix_count;
    bwi_stretch *stretches; /* the first is applied to the start */
    size_t stretch_count;
} bwi_piecewise;

void bwi_piecewise_clear(bwi_piecewise *piecewise);

/* Of the stretches by one matrix. */
typedef struct {
    double count, steps, longest;
    size_t last; /* its place among all stretches */
} bwi_matrix_use;

/* One for each matrix. The caller frees. */
bwi_matrix_use *bwi_piecewise_uses(const bwi_piecewise *piecewise);

/* Estimates the bits in the largest number on the way, as if no state were ever 0. */
double bwi_piecewise_bits(const bwi_piecewise *piecewise);

#endif
