/* Thresholds, bounds on work, and the constants of the cost functions. */
#ifndef BW_MODULAR_TUNING_H
#define BW_MODULAR_TUNING_H

/* ---- Factoring ---- */

enum {
    BWI_TRIAL_BOUND = 1 << 15,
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

#endif
