/* The least period of one strand modulo a prime power. */
#ifndef BW_RECURRENCE_MODULAR_ORDER_H
#define BW_RECURRENCE_MODULAR_ORDER_H

#include "recurrence/modular/residue_class.h"

/* If not `exact`, `length` is only a multiple of the least period. The pre-period is always least.
 */
typedef struct {
    fmpz_t length;
    uint64_t preperiod;
    bool exact;
} bwi_period;

/* Makes `period` hold for this strand too, modulo prime^exponent, which divides its modulus. */
bw_status bwi_period_include(bwi_period *period, const bwi_strand *strand, const fmpz_t prime,
                             ulong exponent, bw_context *context);
bwi_cost bwi_period_cost(double order, const fmpz_t prime, ulong exponent);

#endif
