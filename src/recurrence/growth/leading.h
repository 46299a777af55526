/* The number of digits of a term, and its first digits, without the term. */
#ifndef BW_RECURRENCE_GROWTH_LEADING_H
#define BW_RECURRENCE_GROWTH_LEADING_H

#include "base/term_index.h"
#include "recurrence/recurrence.h"

/* For a sequence with no negative term: sets how many digits a(k) has and its first `wanted` (at
 * least 1; all of it if it is shorter). Zero has 1 digit and leading digits 0. Any k >= 0 will do,
 * a small one too. It admits its own cost, and gives BW_LIMIT for what it cannot certify. */
bw_status bwi_recurrence_leading(mpz_t digit_count, mpz_t leading,
                                 const bwi_linear_recurrence *sequence, const bwi_term_index *k,
                                 uint64_t wanted, bw_context *context);

/* The cost of that call, for a polynomial of degree about `order`. */
bwi_cost bwi_recurrence_leading_cost(slong order, const bwi_term_index *k, uint64_t wanted);

#endif
