/* One matrix of rational functions, acting on vectors of residues. Nothing is inverted: a vector is
 * its numerators, and then one more element, which is their denominator. */
#ifndef BW_RECURRENCE_HOLONOMIC_GIANT_STEPS_H
#define BW_RECURRENCE_HOLONOMIC_GIANT_STEPS_H

#include "arith/ring/ring.h"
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

static inline void bwi_matrix_values_next(bwi_matrix_values *values)
{
    bwi_ring_add(values->differences, values->differences + values->entries * values->ring->width,
                 values->entries * values->degree, values->ring);
    values->at += values->stride;
}

/* Multiplies a vector by the value, and moves on. */
static inline void bwi_matrix_values_apply(ulong *product, const ulong *vector,
                                           bwi_matrix_values *values)
{
    bwi_ring_row_sums(product, values->rows + 1, values->row_first, values->sources,
                      values->differences, vector, 0, values->ring);
    bwi_matrix_values_next(values);
}

/* ---- Many steps ---- */

/* What is known of a ring before it is made. */
typedef struct {
    mpz_t value; /* its modulus, or 0 if that is too long to be worth writing out for a price */
    double bits;
    uint64_t units; /* the integers from 1 to this are units */
} bwi_working_modulus;

enum { BWI_PRICED_MODULUS_BITS = 1 << 18 };

/* Of one product in the ring. */
double bwi_working_product_seconds(const bwi_working_modulus *modulus);

/* A way to take so many steps. */
typedef struct {
    uint64_t steps;
    uint64_t period;  /* if not 0, the values repeat, and the product of so many is powered */
    uint64_t spacing; /* of giant steps, or 0 if there are only baby steps */
    uint64_t blocks;  /* the most giant steps that are made from one start */
    double step_seconds, seek_seconds;
    bwi_cost cost; /* without the first seek */
} bwi_step_plan;

bwi_step_plan bwi_plan_steps(const bwi_rational_matrix *matrix, uint64_t steps,
                             const bwi_working_modulus *modulus, uint32_t threads);

/* Multiplies a vector by the next values, at a stride of 1. It has room for the result. */
void bwi_take_steps(ulong *vector, bwi_matrix_values *values, const bwi_step_plan *plan,
                    bwi_job *job);

#endif
