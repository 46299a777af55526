/* Integers as the transform takes and gives them: in digits of either sign, at most half the radix
 * plus 1 in magnitude. Such digits need no sign of their own and no long carries, and their
 * products are four times smaller. Two digits make a limb. */
#ifndef BW_ARITH_TRANSFORM_BALANCED_H
#define BW_ARITH_TRANSFORM_BALANCED_H

#include "boardwalk.h"

enum { BWI_DECIMAL_RADIX = 1000000000, BWI_BINARY_RADIX = 1 << 30, BWI_LIMB_DIGITS = 18 };
#define BWI_LIMB_RADIX UINT64_C(1000000000000000000)
#define BWI_LIMB_BITS 59.79 /* in the decimal radix; the binary one has a little more */

/* A natural number in plain limbs of radix BWI_LIMB_RADIX, lowest first. Top limbs may be 0. */
typedef struct {
    uint64_t *limbs;
    size_t length;
} bwi_limbs;

/* It does not own its digits. */
typedef struct {
    int32_t *digits; /* lowest first */
    size_t length;   /* the top digit is not 0, so it has the sign of the number */
} bwi_balanced;

/* The number with these digits, of which the top ones may be 0. */
bwi_balanced bwi_balanced_of(int32_t *digits, size_t length);

size_t bwi_balanced_limbs(bwi_balanced number);
/* Of the longest. */
size_t bwi_balanced_longest(const bwi_balanced *numbers, size_t count);

/* Adds `count` digits to those from `place` on. A carry out of the top is dropped, which is right
 * if the sum is below 0.49 radix^length. */
void bwi_balanced_add_at(bwi_balanced sum, size_t place, const int32_t *digits, size_t count,
                         int32_t radix);

/* The digits of the next three are new: free them. */

/* In the binary radix, of the magnitude. */
bwi_balanced bwi_balanced_from_mpz(const mpz_t value);
/* In the decimal radix. The second takes quadratic time. */
bwi_balanced bwi_balanced_from_limbs(const uint64_t *limbs, size_t length);
bwi_balanced bwi_balanced_from_short(const mpz_t value);

/* From the binary radix, of a number that is not negative. */
void bwi_balanced_get_mpz(mpz_t value, bwi_balanced number);
/* From the decimal radix, of the magnitude, in new limbs. */
bwi_limbs bwi_balanced_to_decimal(bwi_balanced number);

/* Sums of up to 64 bits, one for each of eight places. */
typedef struct {
    _Alignas(32) int64_t even[4];
    int64_t odd[4];
} bwi_sums;

/* Writes 8 count digits, whose value is that of the sums modulo radix^(8 count), in either radix. A
 * carry goes three places at most, so whole vectors are done at once. Only with AVX2. */
void bwi_carry(int32_t *digits, const bwi_sums *sums, size_t count, int32_t radix);

#endif
