/* The steps 1,0 and 0,1, perhaps with 1,1, across bands of like rows. The counts along a row are a
 * power series, which one row of free squares multiplies by 1 / (1 - z), or by (1 + z) / (1 - z)
 * with the diagonal step. So a band of any height is one product for each of its free stretches.
 * Rows run along the shorter side. This serves huge rectangles, and it confirms the formula, with
 * which it shares neither the sum over blocked squares nor any factorials. */
#ifndef BW_PATHS_BANDS_H
#define BW_PATHS_BANDS_H

#include "paths/formula.h"

/* `modulus` is NULL for the exact count, which has at most `bits` bits. Infinite seconds where it
 * cannot apply. */
bwi_cost bwi_bands_cost(const bwi_formula *formula, mpz_srcptr modulus, double bits);
bw_status bwi_bands_count(mpz_t count, const bwi_formula *formula, mpz_srcptr modulus, double bits,
                          bw_context *context);

#endif
