/* The irreducible factors of a sequence's polynomial. */
#ifndef BW_RECURRENCE_FACTORS_H
#define BW_RECURRENCE_FACTORS_H

#include "recurrence/recurrence.h"

#include <flint/fmpz_poly_factor.h>

/* Adds the monic factors of a sequence's polynomial, whose cycle is given, to an empty list. It
 * admits its own cost. */
bw_status bwi_polynomial_factors(fmpz_poly_factor_t factors, const fmpz_poly_t polynomial,
                                 uint64_t cycle, bw_context *context);

#endif
