/* The formula in each arithmetic. Its nodes must be placed, and the caller admits the cost. */
#ifndef BW_PATHS_INCLUSION_EXCLUSION_H
#define BW_PATHS_INCLUSION_EXCLUSION_H

#include "arith/binomial/prime_power.h"
#include "arith/binomial/sum.h"
#include "base/ball.h"
#include "paths/formula.h"

/* Of finding every coefficient, with that of the nodes. */
bwi_cost bwi_formula_cost(const bwi_formula *formula, double pair_seconds, double coefficient_bytes,
                          uint32_t threads);

/* Modulo a prime power, from a table that reaches the formula's steps or q - 1. */
bw_status bwi_formula_word(uint64_t *residue, const bwi_formula *formula,
                           const bwi_word_table *table, const bwi_prime_power *q,
                           bw_context *context);
bwi_cost bwi_formula_word_cost(const bwi_formula *formula, const bwi_prime_power *q,
                               uint32_t threads);

/* With each binomial written out: exact if `modulus` is NULL. */
bw_status bwi_formula_integer(mpz_t count, const bwi_formula *formula, mpz_srcptr modulus,
                              bw_context *context);
bwi_cost bwi_formula_integer_cost(const bwi_formula *formula, mpz_srcptr modulus, uint32_t threads);

/* Modulo the factorials' prime power. Each takes `factorial_seconds`. */
bw_status bwi_formula_by_factorials(mpz_t residue, const bwi_formula *formula,
                                    const bwi_p_free_factorials *factorials,
                                    double factorial_seconds, bw_context *context);
bwi_factorial_need bwi_formula_need(const bwi_formula *formula);

bw_status bwi_formula_ball(arb_t count, const bwi_formula *formula, slong precision,
                           bw_context *context);
bwi_cost bwi_formula_ball_cost(const bwi_formula *formula, slong precision, uint32_t threads);

/* Sets a form that holds no terms yet. False if the count has no short one. The nodes need not be
 * placed for this, and the work is slight. */
bool bwi_formula_binomial_sum(bwi_binomial_sum *form, const bwi_formula *formula);

static inline double bwi_formula_sum_seconds(const bwi_formula *formula)
{
    return BWI_PATHS_QUICK_SECONDS + formula->pairs * BWI_CLOSED_FORM_PAIR_SECONDS;
}

/* About the binary logarithm of the count, were no square blocked. It errs on the high side. */
double bwi_formula_bits(const bwi_formula *formula);

#endif
