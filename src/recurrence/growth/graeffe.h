/* Graeffe's root squaring in ball arithmetic, and the halving of an index that it allows. */
#ifndef BW_RECURRENCE_GROWTH_GRAEFFE_H
#define BW_RECURRENCE_GROWTH_GRAEFFE_H

#include "base/ball.h"
#include "recurrence/recurrence.h"

/* The series U(x) / V(x), with V(0) = 1. U has `order` coefficients and V one more. */
typedef struct {
    slong order, precision;
    bool has_numerator; /* false where only the roots matter */
    arb_ptr denominator, numerator;
    arb_ptr old_denominator, old_numerator, mirrored; /* during a step; the last is V(-x) */
    bool odd;                                         /* likewise */
    /* The roots are held divided by 2^scale, and so the term of index n by 2^(weight + n scale). */
    fmpz scale, weight;
} bwi_graeffe;

/* V and U are the reversals of a monic polynomial and of its pole numerator, which may be NULL. */
void bwi_graeffe_init(bwi_graeffe *series, const fmpz_poly_t polynomial,
                      const fmpz_poly_struct *pole_numerator, slong precision);
void bwi_graeffe_clear(bwi_graeffe *series);

/* Multiplies U and V by V(-x), which squares the roots, and keeps the terms of even or odd index.
 * `fraction` is for the progress report. */
bw_status bwi_graeffe_step(bwi_graeffe *series, bool odd, double fraction, bw_context *context);

/* For `steps` steps on V alone; U adds twice as much. */
bwi_cost bwi_graeffe_cost(double order, double precision, double steps, uint32_t threads);

/* The bits that the steps usually lose to cancellation. */
slong bwi_graeffe_loss(slong order);

#endif
