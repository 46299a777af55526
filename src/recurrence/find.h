/* The steps of bwi_recurrence_find. */
#ifndef BW_RECURRENCE_FIND_H
#define BW_RECURRENCE_FIND_H

#include "recurrence/recurrence.h"

/* Whether the sum of P_i terms[n + i] is 0 for every n below `places`. */
bw_status bwi_annihilates(bool *holds, const fmpz_poly_t polynomial, const fmpz *terms,
                          slong places, bw_context *context);

/* Given 2 `bound` terms of a sequence that some monic polynomial of degree `bound` annihilates
 * from index 0, sets the least such polynomial. BW_MISMATCH if there is none whose coefficients are
 * within `most_bits`. The caller admits the cost. */
bw_status bwi_shortest_annihilator(fmpz_poly_t annihilator, const fmpz *terms, slong bound,
                                   double most_bits, bw_context *context);

#endif
