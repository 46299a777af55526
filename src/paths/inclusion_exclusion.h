/* The formula in each arithmetic. */
#ifndef BW_PATHS_INCLUSION_EXCLUSION_H
#define BW_PATHS_INCLUSION_EXCLUSION_H

#include "arith/binomial/prime_power.h"
#include "arith/binomial/sum.h"
#include "arith/cells.h"
#include "paths/formula.h"

struct bwi_formula_solver;

typedef struct {
    bwi_cells cells; /* what a coefficient is */
    /* Takes from the target's coefficient the share of the sources from `first` up to `end`. Calls
     * for different targets may run at once. */
    void (*subtract)(struct bwi_formula_solver *s, size_t target, size_t first, size_t end,
                     uint32_t worker);
    double pair_seconds;
    bwi_cost cost;
} bwi_formula_plan;

/* Modulo a prime power: in words, from a table that reaches the formula's steps or q - 1; or in
 * integers, from any factorials, of which the need takes `seconds` in all. */
bwi_formula_plan bwi_formula_in_words(const bwi_formula *formula, const bwi_prime_power *q,
                                      uint32_t threads);
bwi_formula_plan bwi_formula_by_factorials(const bwi_formula *formula, const bwi_prime_power *q,
                                           double seconds, uint32_t threads);
bwi_factorial_need bwi_formula_need(const bwi_formula *formula);

/* With no factorials: each binomial written out, and exact if `modulus` is NULL; or as a ball. */
bwi_formula_plan bwi_formula_in_integers(const bwi_formula *formula, mpz_srcptr modulus,
                                         uint32_t threads);
bwi_formula_plan bwi_formula_in_balls(const bwi_formula *formula, slong precision,
                                      uint32_t threads);

/* Of finding every coefficient, with that of the nodes. */
bwi_cost bwi_formula_cost(const bwi_formula *formula, double pair_seconds, double coefficient_bytes,
                          uint32_t threads);

/* `count` is an arb_t for balls, and else an mpz_t. The caller admits the cost. */
bw_status bwi_formula_count(void *count, bwi_formula *formula, const bwi_formula_plan *plan,
                            const bwi_p_free_factorials *factorials, bw_context *context);

/* Sets a form that holds no terms yet. False if the count has no short one. The work is slight. */
bool bwi_formula_binomial_sum(bwi_binomial_sum *form, const bwi_formula *formula);

static inline double bwi_formula_sum_seconds(const bwi_formula *formula)
{
    return BWI_QUICK_SECONDS + formula->pairs * BWI_CLOSED_FORM_PAIR_SECONDS;
}

/* About the binary logarithm of the count, were no square blocked. It errs on the high side. */
double bwi_formula_bits(const bwi_formula *formula);

#endif
