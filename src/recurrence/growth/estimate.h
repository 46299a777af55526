/* A far term as a certified sign and logarithm. */
#ifndef BW_RECURRENCE_GROWTH_ESTIMATE_H
#define BW_RECURRENCE_GROWTH_ESTIMATE_H

#include "recurrence/growth/dominant.h"

/* Estimates a(n) of a sequence with a positive order and no pre-period, whose terms may have either
 * sign. The sequence and n outlive it. */
typedef struct {
    const bwi_linear_recurrence *sequence;
    const fmpz *n;
    fmpz_poly_t numerator;
    bwi_dominant dominant;
    enum { BWI_ROOT_UNKNOWN, BWI_ROOT_DECIDES, BWI_ROOT_FALLS_SHORT } root_state;
    bool is_trial; /* set it to give up after the first precision */

    /* The result. With a sign of 0, which means not known, the logarithm is only an upper bound. */
    int sign;
    arb_t logarithm; /* natural, of |a(n)| */
} bwi_estimate;

void bwi_estimate_init(bwi_estimate *estimate, const bwi_linear_recurrence *sequence,
                       const fmpz_t n);
void bwi_estimate_clear(bwi_estimate *estimate);

/* Aims at `accuracy` bits of a(n). The work is bounded, so the result may be wider, as it must be
 * if the term is 0. It admits its own cost. */
bw_status bwi_estimate_run(bwi_estimate *estimate, slong accuracy, bw_context *context);
bwi_cost bwi_estimate_cost(slong order, double index_bits, double accuracy, uint32_t threads);

#endif
