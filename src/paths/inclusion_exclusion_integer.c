#include "paths/inclusion_exclusion.h"

#include <math.h>

#include "arith/binomial/integer.h"
#include "arith/product.h"
#include "base/memory.h"
#include "paths/size.h"

enum { TERMS_PER_REPORT = 1 << 10 };

typedef struct {
    bwi_inclusion_exclusion base;
    mpz_srcptr modulus;
    const bwi_p_free_factorials *units; /* NULL if binomials are written out */
    uint32_t product_threads;
    mpz_t *values;
} integer_weights;

/* For some terms of a run: the ratio of the term after them to their first is numerator /
 * denominator, and their sum is the first times sum / denominator. */
typedef struct {
    mpz_t numerator, denominator, sum;
} series;

static void series_init(series *made)
{
    mpz_inits(made->numerator, made->denominator, made->sum, NULL);
}

static void series_clear(series *made)
{
    mpz_clears(made->numerator, made->denominator, made->sum, NULL);
}

/* Binary splitting of the first `terms` terms. */
static void split(series *made, integer_weights *weights, bwi_trinomial_run run, uint64_t terms,
                  uint32_t worker)
{
    const bwi_basis *basis = weights->base.formula->basis;
    const uint32_t threads = weights->product_threads;
    if (terms == 1 ||
        (terms >= TERMS_PER_REPORT && !bwi_watch_goes_on(&weights->base.watch, worker))) {
        mpz_set_ui(made->denominator, 1);
        if (run.terms > 1)
            bwi_trinomial_run_ratio(made->numerator, made->denominator, basis, run);
        mpz_set(made->sum, made->denominator);
        return;
    }
    series later;
    series_init(&later);
    split(made, weights, run, terms / 2, worker);
    split(&later, weights, bwi_trinomial_run_from(basis, run, terms / 2), terms - terms / 2,
          worker);
    bwi_mul(made->sum, made->sum, later.denominator, threads);
    bwi_mul(later.sum, later.sum, made->numerator, threads);
    mpz_add(made->sum, made->sum, later.sum);
    bwi_mul(made->denominator, made->denominator, later.denominator, threads);
    if (terms < run.terms)
        bwi_mul(made->numerator, made->numerator, later.numerator, threads);
    series_clear(&later);
}

static void sum_run_exactly(mpz_t sum, integer_weights *weights, bwi_trinomial_run run,
                            uint32_t worker)
{
    bwi_binomial(sum, run.i, run.j);
    if (run.k == 0 && run.terms == 1)
        return;
    series whole;
    series_init(&whole);
    bwi_binomial(whole.sum, run.i + run.j, run.k);
    mpz_mul(sum, sum, whole.sum);
    split(&whole, weights, run, run.terms, worker);
    if (bwi_watch_status(&weights->base.watch) == BW_OK) {
        bwi_mul(sum, sum, whole.sum, weights->product_threads);
        mpz_divexact(sum, sum, whole.denominator);
    }
    series_clear(&whole);
}

static void sum_run_by_units(mpz_t sum, integer_weights *weights, bwi_trinomial_run run,
                             uint32_t worker)
{
    mpz_t term;
    mpz_init(term);
    mpz_set_ui(sum, 0);
    for (; run.terms > 0; run = bwi_trinomial_run_from(weights->base.formula->basis, run, 1)) {
        bwi_factorials_multinomial(term, weights->units, run.i, run.j, run.k);
        mpz_add(sum, sum, term);
        if (run.terms > 1 && !bwi_watch_goes_on(&weights->base.watch, worker))
            break;
    }
    mpz_clear(term);
}

static void subtract(bwi_inclusion_exclusion *base, size_t target, size_t first, size_t end,
                     uint32_t worker)
{
    integer_weights *weights = (integer_weights *)base;
    mpz_ptr weight = weights->values[target];
    mpz_t paths;
    mpz_init(paths);
    for (size_t source = first; source < end; source++) {
        bwi_trinomial_run runs[2];
        const size_t count = mpz_sgn(weights->values[source]) == 0
                                 ? 0
                                 : bwi_formula_runs(runs, base->formula, source, target);
        for (size_t i = 0; i < count; i++) {
            (weights->units != NULL ? sum_run_by_units : sum_run_exactly)(paths, weights, runs[i],
                                                                          worker);
            if (weights->modulus != NULL)
                mpz_mod(paths, paths, weights->modulus);
            bwi_mul(paths, paths, weights->values[source], weights->product_threads);
            (runs[i].sign > 0 ? mpz_sub : mpz_add)(weight, weight, paths);
        }
    }
    /* It keeps its sign, or a short negative weight would grow as long as the modulus. */
    if (weights->modulus != NULL)
        mpz_tdiv_r(weight, weight, weights->modulus);
    mpz_clear(paths);
}

static bw_status evaluate(mpz_t count, integer_weights *weights, bw_context *context)
{
    const bwi_formula *formula = weights->base.formula;
    weights->base.subtract = subtract;
    /* Many nodes keep the threads busy by themselves. */
    weights->product_threads = formula->node_count <= BWI_FEW_NODES ? context->threads : 1;
    weights->values = bwi_new(formula->node_count, sizeof(mpz_t));
    for (size_t i = 0; i < formula->node_count; i++)
        mpz_init_set_ui(weights->values[i], i < formula->start_count);
    const bw_status status = bwi_inclusion_exclusion_solve(&weights->base, context);
    mpz_neg(count, weights->values[formula->node_count - 1]);
    if (weights->modulus != NULL)
        mpz_mod(count, count, weights->modulus);
    for (size_t i = 0; i < formula->node_count; i++)
        mpz_clear(weights->values[i]);
    bwi_free(weights->values);
    return status;
}

double bwi_formula_bits(const bwi_formula *formula)
{
    if (!formula->is_in_range || bwi_basis_has_third(formula->basis))
        return bwi_paths_bits(formula->instance);
    const double starts = bwi_rectangle_area(formula->instance->start_box);
    return bwi_binomial_bits((double)formula->extent.x, (double)formula->extent.y) +
           (starts > 1 ? log2(starts) : 0);
}

/* The bits of the products that binary splitting ends with, for a pair of mean length. */
static double series_bits(const bwi_formula *formula)
{
    if (!bwi_basis_has_third(formula->basis))
        return 0;
    return formula->run_terms * bwi_trinomial_run_ratio_factors(formula->basis) / 2 *
           log2((double)bwi_formula_steps(formula) + 2);
}

static double exact_pair_seconds(const bwi_formula *formula)
{
    const double share = bwi_formula_mean_share(formula) / (double)formula->basis->scale;
    const double i = (double)formula->extent.x * share;
    const double j = (double)formula->extent.y * share;
    const double bits = series_bits(formula);
    double seconds = bwi_binomial_seconds(i, j) * (formula->basis->diagonal_step != 0 ? 2 : 1);
    if (formula->pairs > 1)
        seconds += bwi_mul_cost(2 * bwi_binomial_bits(i, j), 1).seconds;
    if (bits > 0)
        seconds += formula->run_terms * BWI_SERIES_TERM_SECONDS + BWI_SERIES_PRODUCTS *
                                                                      log2(formula->run_terms + 1) *
                                                                      bwi_mul_cost(bits, 1).seconds;
    return seconds;
}

bw_status bwi_formula_integer(mpz_t count, const bwi_formula *formula, mpz_srcptr modulus,
                              bw_context *context)
{
    integer_weights weights = {
        .base = {.formula = formula, .pair_seconds = exact_pair_seconds(formula)},
        .modulus = modulus};
    return evaluate(count, &weights, context);
}

bwi_cost bwi_formula_integer_cost(const bwi_formula *formula, mpz_srcptr modulus, uint32_t threads)
{
    const double bits = bwi_formula_bits(formula);
    const double largest = 2 * bits + series_bits(formula) / bwi_formula_mean_share(formula);
    if (largest > BWI_MAX_BITS)
        return (bwi_cost){INFINITY, largest / 8};
    const double held =
        modulus == NULL ? bits : fmin(bits, 2.0 * (double)mpz_sizeinbase(modulus, 2));
    bwi_cost cost = bwi_formula_cost(formula, exact_pair_seconds(formula),
                                     held / 8 + 2 * BWI_HEAP_BLOCK_BYTES, threads);
    cost.bytes +=
        (bwi_mul_cost(largest, threads).bytes + largest) * (formula->pairs > 1 ? threads : 1);
    return cost;
}

bwi_factorial_need bwi_formula_need(const bwi_formula *formula)
{
    const double each = bwi_basis_has_third(formula->basis) ? 4 : 3;
    return (bwi_factorial_need){bwi_formula_steps(formula),
                                each * formula->pairs * formula->run_terms};
}

bw_status bwi_formula_by_factorials(mpz_t residue, const bwi_formula *formula,
                                    const bwi_p_free_factorials *units, double factorial_seconds,
                                    bw_context *context)
{
    const double pair_seconds =
        factorial_seconds * bwi_formula_need(formula).count / formula->pairs;
    integer_weights weights = {.base = {.formula = formula, .pair_seconds = pair_seconds},
                               .modulus = units->q->power,
                               .units = units};
    return evaluate(residue, &weights, context);
}
