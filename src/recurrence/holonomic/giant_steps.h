/* One matrix of rational functions, acting on vectors of residues. Nothing is inverted: a vector is
 * its numerators, and then one more element, which is their denominator. */
#ifndef BW_RECURRENCE_HOLONOMIC_GIANT_STEPS_H
#define BW_RECURRENCE_HOLONOMIC_GIANT_STEPS_H

#include "arith/ring/elements.h"
#include "recurrence/holonomic/holonomic.h"

/* ---- The values at points in arithmetic progression, by finite differences ---- */

/* The entries that are not 0 are held row by row, and the denominator is one more row. */
typedef struct {
    const bwi_rational_matrix *matrix;
    const bwi_ring *ring;
    size_t rows, entries, degree;
    size_t *row_first;
    uint32_t *sources;
    ulong *differences; /* the entries' values, then their first differences, and so on */
    ulong *product;
    uint64_t at, stride;
} bwi_matrix_values;

/* At 0. It will be used at no more than `points` points. */
void bwi_matrix_values_init(bwi_matrix_values *values, const bwi_rational_matrix *matrix,
                            uint64_t points, const bwi_ring *ring);
void bwi_matrix_values_clear(bwi_matrix_values *values);
void bwi_matrix_values_seek(bwi_matrix_values *values, uint64_t at, uint64_t stride);

/* Multiplies a vector by the value, and moves on to the next point. */
static inline void bwi_matrix_values_apply(ulong *product, const ulong *vector,
                                           bwi_matrix_values *values)
{
    const bwi_ring *ring = values->ring;
    bwi_ring_row_sums(product, values->rows + 1, values->row_first, values->sources,
                      values->differences, vector, 0, ring);
    bwi_ring_add(values->differences, values->differences + values->entries * ring->width,
                 values->entries * values->degree, ring);
    values->at += values->stride;
}

/* ---- Many steps ---- */

/* All that a price depends on. */
typedef struct {
    double order, entries, degree;
    double bits;       /* of the ring's modulus */
    mpz_srcptr sample; /* the modulus if it fits a word, else NULL */
    uint64_t units;    /* the integers from 1 to this are taken to be units */
} bwi_step_shape;

bwi_step_shape bwi_step_shape_of(const bwi_rational_matrix *matrix, double bits, mpz_srcptr sample,
                                 uint64_t units);
/* Of one product in the ring. */
double bwi_step_product_seconds(const bwi_step_shape *shape);
/* Of bwi_matrix_values, with so many points. */
bwi_cost bwi_baby_steps_cost(const bwi_step_shape *shape, double points);
bwi_cost bwi_steps_cost(const bwi_step_shape *shape, uint64_t steps, uint32_t threads);

/* Multiplies a vector by the next so many values, at a stride of 1. It has room for the result. */
bw_status bwi_take_steps(ulong *vector, bwi_matrix_values *values, uint64_t steps,
                         const bwi_step_shape *shape, bwi_job *job);

#endif
