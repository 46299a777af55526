/* Sums of binomials: written out as integers, from their prime factors, or as balls. They win
 * wherever the board is large and few squares are blocked. */
#include "plan/methods/rows.h"

static void adopt(bwi_plan *plan, bwi_formula_plan made)
{
    plan->cost = made.cost;
    *(bwi_formula_plan *)bwi_plan_data(plan, sizeof made) = made;
}

/* With a third step, just to bound a long count's size takes as long as so many terms of a run. */
static double least_seconds(const bwi_formula *formula)
{
    enum { SIZING_TERMS = 200, SHORT_STEPS = 128 };
    return bwi_basis_has_third(formula->basis) && bwi_formula_steps(formula) > SHORT_STEPS
               ? fmax(SIZING_TERMS, formula->run_terms) * BWI_SERIES_TERM_SECONDS
               : 0;
}

static bw_status plan_integers(bwi_plan *plan)
{
    const bwi_formula *formula = bwi_plan_formula(plan);
    if (formula != NULL && !bwi_plan_defers(plan, least_seconds(formula)))
        adopt(plan, bwi_formula_in_integers(formula, plan->goal->modulus, plan->context->threads));
    return BW_OK;
}

static bw_status run_integers(const bwi_plan *plan, bwi_destination result)
{
    return bwi_formula_count(result.count->binary, &plan->query->formula, plan->data, NULL,
                             plan->context);
}

const bwi_method BWI_INTEGER_BINOMIALS = {.name = "binomials",
                                          .phrase = "inclusion-exclusion over binomials",
                                          .algorithm = BW_ALGORITHM_FORMULA,
                                          .goals = BWI_COUNT,
                                          .group = BWI_GROUP_BINOMIALS,
                                          .plan = plan_integers,
                                          .run = run_integers};

/* The exponents of the terms are known outright, and only a tie for the least leaves doubt. */
static bw_status plan_prime_factors(bwi_plan *plan)
{
    const bwi_goal *goal = plan->goal;
    if (bwi_plan_defers(plan, 2 * bwi_binomial_sum_seconds(plan->query)))
        return BW_OK;
    const bwi_binomial_sum *sum = bwi_plan_binomial_sum(plan);
    if (sum == NULL)
        return BW_OK;
    if (goal->kind == BWI_COUNT) {
        bwi_factoring_plan *factoring = bwi_plan_data(plan, sizeof *factoring);
        *factoring = bwi_factoring_plan_of(sum, goal->modulus, plan->context->threads);
        plan->cost = factoring->cost;
        return BW_OK;
    }
    bool ties = false;
    uint64_t *least = bwi_plan_data(plan, sizeof *least);
    *least = bwi_binomial_sum_least_valuation(&ties, sum, goal->prime);
    if (ties)
        plan->obstacle = "terms tie for the least valuation";
    else
        plan->cost = (bwi_cost){BWI_QUICK_SECONDS, 0};
    return BW_OK;
}

static bw_status run_prime_factors(const bwi_plan *plan, bwi_destination result)
{
    if (plan->goal->kind == BWI_COUNT)
        return bwi_binomial_sum_by_factors(result.count, plan->data, plan->context);
    mpz_set_ui(result.valuation->exponent, *(const uint64_t *)plan->data);
    result.valuation->is_certain = true;
    return BW_OK;
}

const bwi_method BWI_PRIME_FACTORS = {.name = "prime-factors",
                                      .phrase =
                                          "inclusion-exclusion over the prime factors of binomials",
                                      .algorithm = BW_ALGORITHM_FORMULA,
                                      .goals = BWI_COUNT | BWI_VALUATION,
                                      .group = BWI_GROUP_BINOMIALS,
                                      .plan = plan_prime_factors,
                                      .run = run_prime_factors};

/* A short sum has had its cancelling done exactly, and has fewer terms. */
static bw_status plan_balls(bwi_plan *plan)
{
    const slong precision = plan->goal->precision;
    const bwi_binomial_sum *sum = bwi_plan_binomial_sum(plan);
    if (sum != NULL)
        plan->cost = bwi_binomial_sum_ball_cost(sum, precision);
    if (plan->obstacle == NULL || bwi_offer_formula(plan->query, NULL) == NULL)
        return BW_OK;
    plan->obstacle = NULL;
    adopt(plan, bwi_formula_in_balls(&plan->query->formula, precision, plan->context->threads));
    return BW_OK;
}

static bw_status run_balls(const bwi_plan *plan, bwi_destination result)
{
    bwi_prepared_query *query = plan->query;
    BWI_TEMPORARY(arb, ball);
    if (plan->data == NULL)
        bwi_binomial_sum_ball(ball, &query->sum, plan->goal->precision);
    else
        BWI_TRY(bwi_formula_count(ball, &query->formula, plan->data, NULL, query->context));
    bwi_digits_read(result.digits, ball, plan->goal->precision);
    return BW_OK;
}

const bwi_method BWI_BALL_BINOMIALS = {.name = "balls",
                                       .phrase = "inclusion-exclusion in ball arithmetic",
                                       .algorithm = BW_ALGORITHM_FORMULA,
                                       .goals = BWI_DIGITS,
                                       .group = BWI_GROUP_BINOMIALS,
                                       .plan = plan_balls,
                                       .run = run_balls};
