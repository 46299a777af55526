/* The root that outgrows all others, certified, and its share of the terms. */
#ifndef BW_RECURRENCE_GROWTH_DOMINANT_H
#define BW_RECURRENCE_GROWTH_DOMINANT_H

#include "base/ball.h"
#include "recurrence/recurrence.h"

/* It starts as all zeros. */
typedef struct {
    fmpz_poly_t simple; /* each root of the polynomial, once */
    arb_t root;         /* positive */
    arb_t others;       /* below `root`, and above the modulus of every other root */
    slong multiplicity;
    slong guard; /* bits that outlast the cancellation in evaluating at the root */
} bwi_dominant;

void bwi_dominant_clear(bwi_dominant *dominant);

/* For a monic polynomial of positive degree, not 0 at 0. *found is false unless one root is
 * positive and, to the power 2^`most_steps`, well above all others. It admits its own cost. */
bw_status bwi_dominant_find(bwi_dominant *dominant, bool *found, const fmpz_poly_t polynomial,
                            slong most_steps, bw_context *context);
bwi_cost bwi_dominant_find_cost(slong order, slong precision, uint32_t threads);

/* Narrows a root that was found to `accuracy` bits. The caller admits the cost. */
bw_status bwi_dominant_refine(bwi_dominant *dominant, slong accuracy, bw_context *context);
bwi_cost bwi_dominant_refine_cost(slong order, double accuracy);

/* The factor that has a root in the ball, or -1 while that is too wide to rule the others out. */
slong bwi_vanishing_factor(const fmpz_poly_factor_t factors, const arb_t root, slong precision);

#endif
