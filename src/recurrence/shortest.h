/* The shortest recurrence of exact terms: proposed modulo primes, and proved. */
#ifndef BW_RECURRENCE_SHORTEST_H
#define BW_RECURRENCE_SHORTEST_H

#include "recurrence/recurrence.h"

/* Given 2 `bound` terms of a sequence that some monic polynomial of degree `bound` annihilates
 * from index 0, sets the least such polynomial. BW_MISMATCH if there is none whose coefficients are
 * within `most_bits`. The caller admits the cost. */
bw_status bwi_shortest_annihilator(fmpz_poly_t annihilator, const fmpz *terms, slong bound,
                                   double most_bits, bw_context *context);

/* For terms that grow steadily up to `term_bits`. It includes the proof, but not the terms. */
bwi_cost bwi_shortest_annihilator_cost(double bound, double term_bits, uint32_t threads);

#endif
