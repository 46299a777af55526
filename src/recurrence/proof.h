/* The exact check of a recurrence. */
#ifndef BW_RECURRENCE_PROOF_H
#define BW_RECURRENCE_PROOF_H

#include "recurrence/recurrence.h"

/* Whether the sum of P_i terms[n + i] is 0 for every n below `places`. */
bw_status bwi_annihilates(bool *holds, const fmpz_poly_t polynomial, const fmpz *terms,
                          slong places, bw_context *context);

#endif
