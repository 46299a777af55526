/* Leading digits of terms such as 10^n - 9^n, which lie too near a round number for any ball. */
#ifndef BW_RECURRENCE_GROWTH_ROUND_H
#define BW_RECURRENCE_GROWTH_ROUND_H

#include "recurrence/recurrence.h"

/* As bwi_recurrence_leading, for a sequence with a positive order and no pre-period. *settled is
 * false, with nothing set, unless a root that is a power of ten decides the digits. */
bw_status bwi_round_leading(mpz_t digit_count, mpz_t leading, bool *settled,
                            const bwi_linear_recurrence *sequence, const fmpz_t n, uint64_t wanted,
                            bw_context *context);

#endif
