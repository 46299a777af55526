/* Products of polynomials with long coefficients, on all threads. */
#ifndef BW_RECURRENCE_EXACT_POLYNOMIAL_H
#define BW_RECURRENCE_EXACT_POLYNOMIAL_H

#include "arith/cost.h"
#include "base/job.h"

#include <flint/fmpz_poly.h>

/* The arguments may be the same. */
void bwi_poly_mul(fmpz_poly_t product, const fmpz_poly_t a, const fmpz_poly_t b, bwi_job *crew);

/* For operands of `length` coefficients, whose product's have `bits` bits. */
bwi_cost bwi_poly_mul_cost(double length, double bits, uint32_t threads);

/* The bits of the largest coefficient. */
slong bwi_height(const fmpz_poly_t polynomial);

#endif
