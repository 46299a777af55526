/* The exponent of a prime in a(k), without a(k). */
#ifndef BW_RECURRENCE_MODULAR_VALUATION_H
#define BW_RECURRENCE_MODULAR_VALUATION_H

#include "arith/valuation.h"
#include "base/term_index.h"
#include "recurrence/recurrence.h"

/* One try for bwi_find_valuation. Beyond what a residue modulo `power` shows, it settles exponents
 * that grow in proportion to k, and classes of k on which a(k) is 0. It admits its own cost. */
bw_status bwi_recurrence_valuation(bwi_valuation *valuation,
                                   const bwi_linear_recurrence *recurrence, const bwi_term_index *k,
                                   const mpz_t power, bw_context *context);

#endif
