/* From sums of up to 64 bits to balanced digits, in either radix. */
#ifndef BW_ARITH_TRANSFORM_KERNELS_CARRY_H
#define BW_ARITH_TRANSFORM_KERNELS_CARRY_H

#include "arith/transform/field.h"

#if BWI_HAVE_VECTORS

enum { VECTOR_DIGITS = 2 * BWI_LANES };

/* One sum for each place of a vector. */
typedef struct {
    int64_t even[BWI_LANES], odd[BWI_LANES];
} place_sums;

/* Three digits of each sum, in the low halves of the lanes. */
typedef struct {
    bwi_integers low, middle, top;
} pieces;

/* With B the radix: the sum's top 52 bits, as a double, are within 2^12 of it, and the inverse of B
 * errs by another 2^10. So the quotient, below 2^34, leaves |low| < B/2 + 2^13. It has |middle| at
 * most B/2 and |top| at most 10. Each fits 32 bits, so only the low 32 are computed. */
BWI_VECTOR pieces cut(bwi_integers sums, bwi_integers radix, bwi_doubles inverse)
{
    const bwi_doubles rounder = bwi_vsplat(BWI_ROUNDER);
    const bwi_doubles rough = bwi_flip_bits(bwi_vshift_right64(sums, 12), 0x1.8p64);
    const bwi_doubles rounded = bwi_vfma(rough, inverse, rounder);
    const bwi_integers quotient = bwi_vas_integers(rounded);
    const bwi_integers top =
        bwi_vas_integers(bwi_vfma(bwi_vsub(rounded, rounder), inverse, rounder));
    return (pieces){bwi_vsub32(sums, bwi_vmul_u32(quotient, radix)),
                    bwi_vsub32(quotient, bwi_vmul_u32(top, radix)), top};
}

/* -1 where a total is above half the radix, 1 where it is below minus that, and else 0. */
BWI_VECTOR bwi_integers correction(bwi_integers totals, bwi_integers half)
{
    return bwi_vsign_i32(bwi_vgreater_i32(bwi_vabs_i32(totals), half), totals);
}

/* Writes `count` vectors of digits, whose value is that of the sums modulo the radix to as many
 * places. A carry goes three places at most, so whole vectors are done at once.
 *
 * The three pieces of a place add up to less than B + 2^14 < 2^31. Taking B from that, or adding
 * it, leaves at most B/2; and the place below gives at most 1. */
BWI_VECTORIZED static void carry(int32_t *digits, const place_sums *sums, size_t count,
                                 int32_t radix)
{
    const bwi_integers radixes = bwi_vsplat32((uint32_t)radix);
    const bwi_doubles inverse = bwi_vsplat(1.0 / radix);
    bwi_integers before[2] = {0};
    for (size_t i = 0; i < count; i++) {
        const pieces even = cut(bwi_vload_integers(sums[i].even), radixes, inverse);
        const pieces odd = cut(bwi_vload_integers(sums[i].odd), radixes, inverse);
        const bwi_integers upper =
            bwi_vadd32(bwi_vevens32(even.middle, odd.middle),
                       bwi_vslide32(bwi_vevens32(even.top, odd.top), &before[0]));
        bwi_vstore_integers(
            digits + VECTOR_DIGITS * i,
            bwi_vadd32(bwi_vevens32(even.low, odd.low), bwi_vslide32(upper, &before[1])));
    }
    const bwi_integers half = bwi_vsplat32((uint32_t)radix / 2);
    bwi_integers below = bwi_vsplat64(0);
    for (size_t i = 0; i < count; i++) {
        const bwi_integers total = bwi_vload_integers(digits + VECTOR_DIGITS * i);
        const bwi_integers owed = correction(total, half);
        const bwi_integers digit = bwi_vadd32(total, bwi_vsign_i32(radixes, owed));
        bwi_vstore_integers(digits + VECTOR_DIGITS * i,
                            bwi_vsub32(digit, bwi_vslide32(owed, &below)));
    }
}

#endif

#endif
