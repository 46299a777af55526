/* A far term as a certified sign and logarithm. */
#ifndef BW_RECURRENCE_GROWTH_ESTIMATE_H
#define BW_RECURRENCE_GROWTH_ESTIMATE_H

#include "recurrence/growth/dominant.h"

/* With a sign of 0, which means not known, the logarithm is only an upper bound. */
typedef struct {
    int sign;
    arb_ptr logarithm; /* natural, of |a(n)|; the ball is the caller's */
    bool is_by_root;   /* and not by halving n */
} bwi_estimate;

/* Aims at `accuracy` bits of a(n), for a positive order, no pre-period, and terms of either sign.
 * The work is bounded, so the result may be wider, as it must be if the term is 0; a trial gives up
 * after the first precision. It admits its own cost. */
bw_status bwi_estimate_term(bwi_estimate *estimate, const bwi_linear_recurrence *sequence,
                            const fmpz_t n, slong accuracy, bool is_trial, bw_context *context);
bwi_cost bwi_estimate_cost(slong order, double index_bits, double accuracy, uint32_t threads);

#endif
