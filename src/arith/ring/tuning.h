/* Thresholds, bounds on work, and the constants of the cost functions. */
#ifndef BW_ARITH_RING_TUNING_H
#define BW_ARITH_RING_TUNING_H

/* ---- Factoring ---- */

enum {
    BWI_TRIAL_BOUND = 1 << 15,
    BWI_QUICK_PRIME_BITS = 1024,
    BWI_PERFECT_POWER_MAX_BITS = 1 << 20,
    BWI_CURVE_FIRST_BITS = 24, /* the size of factor that elliptic curves look for first */
    BWI_CURVE_STEP_BITS = 8,
    BWI_CURVE_DOUBLING_LIMBS = 7 /* curves take twice as long on this size as on the smallest */
};
#define BWI_CURVE_SECONDS 1.0 /* the budget for one number */
#define BWI_CURVE_FIRST_SECONDS 3e-3
#define BWI_CURVE_STEP_GROWTH 4.6
#define BWI_WORD_FACTOR_SECONDS 2e-5
#define BWI_TRIAL_LIMB_SECONDS 5e-6
#define BWI_PRIME_TEST_SECONDS 1e-6 /* times limbs^2.6 */

/* ---- Arithmetic ---- */

enum {
    BWI_NARROW_SCHOOLBOOK_MAX = 750, /* the longest factor that is multiplied term by term */
    BWI_WORD_SCHOOLBOOK_MAX = 120,
    BWI_SCHOOLBOOK_EDGE = 24, /* reductions cost as much as this many more coefficients */
    BWI_POWER_VECTORS = 48    /* polynomials' worth of memory that a long product takes */
};
#define BWI_PRODUCT_CALL_SECONDS 7e-8
#define BWI_NARROW_PRODUCT_SECONDS 1e-10 /* one product of elements, in one of polynomials */
#define BWI_NARROW_SECONDS 2e-10         /* the same in a dot product */
#define BWI_BINARY_SECONDS 4e-10
#define BWI_WORD_SECONDS 7e-10
#define BWI_WIDE_CALL_SECONDS 1e-8
#define BWI_WIDE_LIMB_SECONDS 2e-9 /* an integer product is this times limbs^BWI_WIDE_EXPONENT, */
#define BWI_WIDE_EXPONENT 1.6
#define BWI_FFT_OVER_LIMB 8.0 /* or, if less, this times as much for each of limbs log2(limbs) */
#define BWI_TRANSFORM_LEVEL_SECONDS                                                                \
    1.2e-9 /* a point, a level and a prime, in all three transforms */
#define BWI_TRANSFORM_JOIN_SECONDS 3e-9
#define BWI_SCALE_OVER_DOT 2.2 /* the price of reducing each product */

#endif
