/* The number of digits of a term, and its first digits, without the term. */
#ifndef BW_RECURRENCE_GROWTH_LEADING_H
#define BW_RECURRENCE_GROWTH_LEADING_H

#include "arith/digits.h"
#include "recurrence/recurrence.h"

/* One try for bwi_certify_digits, at any k >= 0, for a sequence with no negative term. A ball, a
 * root that is a power of ten, or a cheap exact term may make the digits certain. It admits its own
 * cost. */
bw_status bwi_recurrence_digits(bwi_digits *digits, const bwi_linear_recurrence *recurrence,
                                const bwi_term_index *k, slong precision, bw_context *context);

/* For a polynomial of degree about `order`. */
bwi_cost bwi_recurrence_digits_cost(slong order, const bwi_term_index *k, slong precision,
                                    uint32_t threads);

/* A step of that try, for a sequence with a positive order and no pre-period. The digits stay
 * uncertain unless a root that is a power of ten decides them. */
bw_status bwi_round_digits(bwi_digits *digits, const bwi_linear_recurrence *sequence,
                           const fmpz_t n, bw_context *context);

#endif
