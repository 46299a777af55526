/* The first terms of sequences modulo M, for one axis and for the board. */
#ifndef BW_LATTICE_AXES_SERIES_H
#define BW_LATTICE_AXES_SERIES_H

#include "lattice/axes/axes.h"

/* Once the job has stopped, products do nothing, and every result is meaningless. A vector that is
 * returned is new, and is released with bwi_free. */
typedef struct {
    const bwi_ring *ring;
    size_t width;
    ulong *factorials, *inverses; /* of 0!, 1!, ..., and of those */
    bwi_job job;
    double seconds; /* predicted in all */
} bwi_series_work;

/* ---- series.c ---- */

void bwi_series_work_init(bwi_series_work *work, size_t count, double seconds, const bwi_ring *ring,
                          bw_context *context);
void bwi_series_work_clear(bwi_series_work *work);

/* Coefficients `first` to first + count - 1. */
ulong *bwi_series_product(bwi_series_work *work, size_t first, size_t count, bwi_ring_poly a,
                          bwi_ring_poly b);
void bwi_series_termwise(const bwi_series_work *work, ulong *a, const ulong *b, size_t count);
/* 1, ratio, ratio^2, ... */
ulong *bwi_series_geometric(const bwi_series_work *work, const fmpz_t ratio, size_t count);
/* Multiplies by 1/n, for n >= 1. */
void bwi_series_divide(const bwi_series_work *work, ulong *a, size_t n, size_t count);
/* The recurrence of the roots whose powers 1 to `order` have these sums, from index 1 on. */
bwi_quotient bwi_series_rule(bwi_series_work *work, const ulong *power_sums, size_t order);

/* ---- line.c ---- */

/* The axis's recurrence, and the first `count` sums of the powers of its eigenvalues. */
ulong *bwi_axis_power_sums(bwi_quotient *rule, bwi_series_work *work, const bwi_axis_factor *axis,
                           size_t count);
/* Its walks between two intervals. The rule is needed if `count` is past its order. */
ulong *bwi_axis_walks(bwi_series_work *work, const bwi_axis_factor *axis, const bwi_quotient *rule,
                      const int64_t starts[2], const int64_t ends[2], size_t count);

#endif
