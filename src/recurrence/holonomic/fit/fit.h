/* The recurrence of least order for a sequence: proved from its system, or guessed from its terms.
 * If its degree is 0, its coefficients are constant. Each call fills a bwi_scalar that has just
 * been initialised. */
#ifndef BW_RECURRENCE_HOLONOMIC_FIT_FIT_H
#define BW_RECURRENCE_HOLONOMIC_FIT_FIT_H

#include "recurrence/holonomic/fit/scalar.h"

/* For the terms at first + every n of a sequence with no end. Sets how many of them were searched
 * for a lower order. */
bw_status bwi_prove_scalar(bwi_scalar *recurrence, size_t *searched, const bwi_holonomic *sequence,
                           uint64_t every, uint64_t first, bw_context *context);

/* It is checked exactly on every term. Sets how many of them were left over to confirm it, which is
 * 0 if nothing fits. Constant coefficients come first. */
bw_status bwi_guess_scalar(bwi_scalar *recurrence, size_t *spare, const bwi_fractions *terms,
                           bw_context *context);

#endif
