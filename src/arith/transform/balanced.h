/* Integers as the transform takes and gives them: in digits of either sign, at most half the radix
 * plus 1 in magnitude. Such digits need no sign of their own and no long carries, and their
 * products are four times smaller. Two digits make a limb. */
#ifndef BW_ARITH_TRANSFORM_BALANCED_H
#define BW_ARITH_TRANSFORM_BALANCED_H

#include "base/job.h"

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

/* ---- Combinations ----
 * Linear combinations of long decimal numbers with short multipliers, such as the reduction modulo
 * a polynomial, in one pass over memory. Only where bwi_transform_usable. */

/* One digit of a multiplier. */
typedef struct {
    uint32_t source; /* a variable */
    uint32_t place;
    int32_t digit;
} bwi_addend;

typedef struct {
    uint32_t target;
    size_t end; /* of its addends, which start where the last step's end */
} bwi_assignment;

/* Assignments to variables, in order. Set the number of variables, and the rest to zero. */
typedef struct {
    uint32_t variables;
    bwi_addend *addends;
    size_t addend_count, addend_capacity;
    bwi_assignment *steps;
    size_t step_count, step_capacity;
    uint32_t last_place;
    int64_t weight; /* of the digits in the assignment being built */
} bwi_combination;

void bwi_combination_clear(bwi_combination *combination);

/* Adds multiplier times a variable to the sum being built. */
void bwi_combination_add(bwi_combination *combination, bwi_balanced multiplier, uint32_t source);
/* Gives that sum to a variable, and starts the next. */
void bwi_combination_assign(bwi_combination *combination, uint32_t target);

/* Starts the variables at `inputs`, and writes the first `count` of them to the digits of
 * `outputs`, setting their lengths. These may be the digits of any inputs.
 *
 * `growth` is in digits: in an output, written in terms of the inputs, the multipliers' magnitudes
 * add up to less than radix^growth. An output needs room for bwi_combination_limbs. */
void bwi_combine(bwi_balanced *outputs, size_t count, const bwi_combination *combination,
                 const bwi_balanced *inputs, size_t growth, bwi_job *job);
size_t bwi_combination_limbs(size_t input_limbs, size_t growth);

/* On one thread. */
double bwi_combination_seconds(double limbs, double assignments, double addends);

#endif
