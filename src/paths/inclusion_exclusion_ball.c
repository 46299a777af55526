#include "paths/inclusion_exclusion.h"

#include <math.h>

#include "arith/binomial/integer.h"
#include "base/memory.h"

/* The logarithm of a factorial below 2^64 has at most this many bits before the point. */
enum { LOGARITHM_BITS = 70, WRITTEN_FACTORS = 40, TERMS_PER_REPORT = 1 << 12 };

typedef struct {
    bwi_inclusion_exclusion base;
    slong precision;
    arb_ptr values;
} ball_weights;

static void set_mpz(arb_t ball, const mpz_t value)
{
    arf_set_mpz(arb_midref(ball), value);
    mag_zero(arb_radref(ball));
}

static void log_factorial(arb_t value, uint64_t n, slong precision)
{
    arb_set_ui(value, n + 1);
    arb_lgamma(value, value, precision);
}

static void mul_binomial(arb_t product, uint64_t i, uint64_t j, slong precision)
{
    arb_t value;
    arb_t term;
    arb_init(value);
    arb_init(term);
    if (FLINT_MIN(i, j) <= WRITTEN_FACTORS) {
        mpz_t binomial;
        mpz_init(binomial);
        bwi_binomial(binomial, i, j);
        set_mpz(value, binomial);
        mpz_clear(binomial);
    } else {
        const slong working = precision + LOGARITHM_BITS;
        log_factorial(value, i + j, working);
        log_factorial(term, i, working);
        arb_sub(value, value, term, working);
        log_factorial(term, j, working);
        arb_sub(value, value, term, working);
        arb_exp(value, value, precision);
    }
    arb_mul(product, product, value, precision);
    arb_clear(value);
    arb_clear(term);
}

static void subtract_run(arb_t weight, ball_weights *weights, const arb_t source,
                         bwi_trinomial_run run, uint32_t worker)
{
    const bwi_basis *basis = weights->base.formula->basis;
    const slong precision = weights->precision;
    arb_t term;
    arb_t factor;
    mpz_t numerator;
    mpz_t denominator;
    arb_init(term);
    arb_init(factor);
    mpz_inits(numerator, denominator, NULL);
    arb_mul_si(term, source, run.sign, precision);
    mul_binomial(term, run.i, run.j, precision);
    mul_binomial(term, run.i + run.j, run.k, precision);
    arb_sub(weight, weight, term, precision);
    for (; run.terms > 1; run = bwi_trinomial_run_from(basis, run, 1)) {
        bwi_trinomial_run_ratio(numerator, denominator, basis, run);
        set_mpz(factor, numerator);
        arb_mul(term, term, factor, precision);
        set_mpz(factor, denominator);
        arb_div(term, term, factor, precision);
        arb_sub(weight, weight, term, precision);
        if (run.terms % TERMS_PER_REPORT == 0 && !bwi_watch_goes_on(&weights->base.watch, worker))
            break;
    }
    arb_clear(term);
    arb_clear(factor);
    mpz_clears(numerator, denominator, NULL);
}

static void subtract(bwi_inclusion_exclusion *base, size_t target, size_t first, size_t end,
                     uint32_t worker)
{
    ball_weights *weights = (ball_weights *)base;
    for (size_t source = first; source < end; source++) {
        bwi_trinomial_run runs[2];
        const size_t count = bwi_formula_runs(runs, base->formula, source, target);
        for (size_t i = 0; i < count; i++)
            subtract_run(weights->values + target, weights, weights->values + source, runs[i],
                         worker);
    }
}

/* Stirling's series has terms in proportion to the precision, each of them a product. */
static double pair_seconds(const bwi_formula *formula, slong precision)
{
    const double length = (double)precision / BWI_BALL_BITS;
    const double binomial = BWI_BALL_BINOMIAL_SECONDS * (1 + length * length / 4);
    if (!bwi_basis_has_third(formula->basis))
        return binomial * formula->run_terms;
    return binomial + formula->run_terms * BWI_BALL_RATIO_SECONDS * (1 + length / 4) *
                          bwi_trinomial_run_ratio_factors(formula->basis) / 4;
}

bw_status bwi_formula_ball(arb_t count, const bwi_formula *formula, slong precision,
                           bw_context *context)
{
    ball_weights weights = {.base = {.formula = formula,
                                     .subtract = subtract,
                                     .pair_seconds = pair_seconds(formula, precision)},
                            .precision = precision,
                            .values = _arb_vec_init((slong)formula->node_count)};
    for (size_t i = 0; i < formula->start_count; i++)
        arb_one(weights.values + i);
    const bw_status status = bwi_inclusion_exclusion_solve(&weights.base, context);
    arb_neg(count, weights.values + formula->node_count - 1);
    _arb_vec_clear(weights.values, (slong)formula->node_count);
    return status;
}

/* Each thread keeps the Bernoulli numbers of the series. */
bwi_cost bwi_formula_ball_cost(const bwi_formula *formula, slong precision, uint32_t threads)
{
    const double bits = (double)precision;
    bwi_cost cost = bwi_formula_cost(formula, pair_seconds(formula, precision),
                                     sizeof(arb_t) + BWI_HEAP_BLOCK_BYTES + bits / 8, threads);
    cost.bytes += bits * bits / BWI_BALL_BITS * threads;
    return cost;
}
