/* Certified digits of numbers made from a dominant root, which may well be round. */
#ifndef BW_RECURRENCE_GROWTH_DECIMAL_H
#define BW_RECURRENCE_GROWTH_DECIMAL_H

#include "recurrence/growth/dominant.h"

/* significand * 10^exponent. The significand is 0, or has exactly the digits asked for. */
typedef struct {
    mpz_t significand;
    int64_t exponent;
    bool is_exact;
} bwi_decimal;

/* Zero, exactly. */
void bwi_decimal_init(bwi_decimal *decimal);
void bwi_decimal_clear(bwi_decimal *decimal);
/* For two with the same number of digits. One that was cut is above one that was not. */
int bwi_decimal_compare(const bwi_decimal *a, const bwi_decimal *b);

/* The positive number above(s) r^power / below(s), for a dominant root s = r^stride. */
typedef struct {
    bwi_dominant *dominant;
    uint64_t stride;
    const fmpz_poly_struct *above, *below;
    int64_t power;
} bwi_root_ratio;

/* Cuts it to `digits` significant digits. It admits its own cost. */
bw_status bwi_decimal_cut(bwi_decimal *decimal, bwi_root_ratio ratio, uint64_t digits,
                          bw_context *context);

/* The positive `stride`-th root of a dominant root, to about `accuracy` bits. */
bw_status bwi_dominant_base(arb_t base, bwi_dominant *dominant, uint64_t stride, slong accuracy,
                            bw_context *context);

#endif
