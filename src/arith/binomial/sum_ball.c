/* Binomials and their sums in ball arithmetic, by log-gamma. */
#include "arith/binomial/integer.h"
#include "arith/binomial/sum.h"

/* The logarithm of a factorial below 2^64 has at most this many bits before the point. */
enum { LOGARITHM_BITS = 70, WRITTEN_FACTORS = 40 };

/* A ratio takes this many calls on short balls, and more past this precision. */
static const double RATIO_CALLS = 50, SHORT_BALL_BITS = 256;

static void set_mpz(arb_t ball, const mpz_t value)
{
    arf_set_mpz(arb_midref(ball), value);
    mag_zero(arb_radref(ball));
}

static void ratio_ball(arb_t value, bwi_factorial_ratio ratio, slong precision)
{
    const slong working = precision + LOGARITHM_BITS;
    const uint64_t arguments[] = {ratio.top, ratio.low, ratio.high};
    arb_t logarithm;
    arb_init(logarithm);
    arb_zero(value);
    for (size_t i = 0; i < 3; i++) {
        arb_set_ui(logarithm, arguments[i]);
        arb_add_ui(logarithm, logarithm, 1, working);
        arb_lgamma(logarithm, logarithm, working);
        (i == 0 ? arb_add : arb_sub)(value, value, logarithm, working);
    }
    arb_exp(value, value, precision);
    arb_clear(logarithm);
}

void bwi_binomial_ball(arb_t value, uint64_t i, uint64_t j, slong precision)
{
    if (FLINT_MIN(i, j) > WRITTEN_FACTORS) {
        ratio_ball(value, (bwi_factorial_ratio){i + j, FLINT_MIN(i, j), FLINT_MAX(i, j)},
                   precision);
        return;
    }
    mpz_t binomial;
    mpz_init(binomial);
    bwi_binomial(binomial, i, j);
    set_mpz(value, binomial);
    mpz_clear(binomial);
}

/* Stirling's series has terms in proportion to the precision, each of them a product. A thread
 * keeps its Bernoulli numbers. */
bwi_cost bwi_binomial_ball_cost(slong precision)
{
    const double length = (double)precision / SHORT_BALL_BITS;
    return (bwi_cost){RATIO_CALLS * BWI_RATE(ball_call) * (1 + length * length / 4),
                      (double)precision * length};
}

void bwi_binomial_sum_ball(arb_t ball, const bwi_binomial_sum *sum, slong precision)
{
    arb_t product;
    arb_t factor;
    arb_init(product);
    arb_init(factor);
    arb_zero(ball);
    for (size_t t = 0; t < sum->count; t++) {
        set_mpz(product, sum->terms[t].coefficient);
        for (size_t i = 0; i < sum->terms[t].count; i++) {
            ratio_ball(factor, sum->terms[t].ratios[i], precision);
            arb_mul(product, product, factor, precision);
        }
        arb_add(ball, ball, product, precision);
    }
    arb_clear(product);
    arb_clear(factor);
}

bwi_cost bwi_binomial_sum_ball_cost(const bwi_binomial_sum *sum, slong precision)
{
    const double ratios = bwi_binomial_sum_need(sum).count / 3;
    const bwi_cost one = bwi_binomial_ball_cost(precision);
    return (bwi_cost){(double)sum->count * BWI_RATE(ball_call) + ratios * one.seconds,
                      (double)precision / 2 + (ratios > 0 ? one.bytes : 0)};
}
