/* The steps 1,0 and 0,1, perhaps with 1,1, across bands of like rows. The counts along a row are a
 * power series, which one row of free squares multiplies by 1 / (1 - z), or by (1 + z) / (1 - z)
 * with the diagonal step. So a band of any height is one product for each of its free stretches.
 * Rows run along the shorter side. This serves huge rectangles, and it confirms the formula, with
 * which it shares neither the sum over blocked squares nor any factorials. */
#ifndef BW_PATHS_BANDS_H
#define BW_PATHS_BANDS_H

#include "paths/formula.h"

/* `modulus` is NULL for the exact count, which has at most `bits` bits. NULL where it cannot apply.
 */
typedef struct bwi_bands bwi_bands;
bwi_bands *bwi_bands_plan(bwi_cost *cost, const bwi_formula *formula, mpz_srcptr modulus,
                          double bits);
void bwi_bands_free(void *bands);

bw_status bwi_bands_count(mpz_t count, const bwi_bands *bands, bw_context *context);

#endif
