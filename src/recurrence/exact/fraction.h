/* The share of a sequence that belongs to one factor of its polynomial. */
#ifndef BW_RECURRENCE_EXACT_FRACTION_H
#define BW_RECURRENCE_EXACT_FRACTION_H

#include "recurrence/recurrence.h"

/* `part` has a monic factor of the whole's polynomial, prime to its cofactor, and room for as many
 * terms as its degree. Sets them, and their denominator, to that factor's share of the terms from
 * the pre-period on. False if they are too long to be of use. */
bool bwi_partial_fraction(bwi_linear_recurrence *part, fmpz_t denominator,
                          const bwi_linear_recurrence *whole);

#endif
