/* Leading digits of terms such as 10^n - 9^n, which lie too near a round number for any ball. */
#ifndef BW_RECURRENCE_GROWTH_ROUND_H
#define BW_RECURRENCE_GROWTH_ROUND_H

#include "arith/digits.h"
#include "recurrence/recurrence.h"

/* For a sequence with a positive order and no pre-period. The digits stay uncertain unless a root
 * that is a power of ten decides them. */
bw_status bwi_round_digits(bwi_digits *digits, const bwi_linear_recurrence *sequence,
                           const fmpz_t n, bw_context *context);

#endif
