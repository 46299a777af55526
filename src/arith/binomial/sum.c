#include "arith/binomial/binomial.h"

void bwi_binomial_sum_clear(bwi_binomial_sum *sum)
{
    for (size_t i = 0; i < sum->count; i++)
        mpz_clear(sum->terms[i].coefficient);
    bwi_free(sum->terms);
    *sum = (bwi_binomial_sum){0};
}

/* Returns the copy's coefficient, which is 0. */
static mpz_ptr append(bwi_binomial_sum *sum, const bwi_binomial_term *term)
{
    bwi_binomial_term *added = &BWI_APPEND(sum->terms, sum->count, sum->capacity);
    *added = *term;
    mpz_init(added->coefficient);
    return added->coefficient;
}

void bwi_binomial_sum_set_one(bwi_binomial_sum *sum)
{
    mpz_set_ui(append(sum, &(bwi_binomial_term){.count = 0}), 1);
}

/* The ratio of which both are integer multiples. */
static bwi_factorial_ratio common_ratio(bwi_factorial_ratio a, bwi_factorial_ratio b)
{
    return (bwi_factorial_ratio){FLINT_MIN(a.top, b.top), FLINT_MAX(a.low, b.low),
                                 FLINT_MAX(a.high, b.high)};
}

static bool are_neighbours(const bwi_binomial_term *a, const bwi_binomial_term *b)
{
    if (a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++) {
        const bwi_factorial_ratio common = common_ratio(a->ratios[i], b->ratios[i]);
        if (common.low + common.high - common.top > BWI_MAX_DEFICIT)
            return false;
    }
    return true;
}

/* Moves the term to the ratios it has in common with a neighbour, keeping its value. */
static void rebase(bwi_binomial_term *term, const bwi_binomial_term *neighbour)
{
    for (size_t i = 0; i < term->count; i++) {
        const bwi_factorial_ratio own = term->ratios[i];
        const bwi_factorial_ratio common = common_ratio(own, neighbour->ratios[i]);
        bwi_mul_range(term->coefficient, common.top, own.top);
        bwi_mul_range(term->coefficient, own.low, common.low);
        bwi_mul_range(term->coefficient, own.high, common.high);
        term->ratios[i] = common;
    }
}

static void add_term(bwi_binomial_sum *sum, bwi_binomial_term *term)
{
    for (size_t i = 0; i < sum->count; i++) {
        bwi_binomial_term *held = &sum->terms[i];
        if (!are_neighbours(held, term))
            continue;
        rebase(held, term);
        rebase(term, held);
        mpz_add(held->coefficient, held->coefficient, term->coefficient);
        if (mpz_sgn(held->coefficient) == 0) {
            mpz_clear(held->coefficient);
            *held = sum->terms[--sum->count];
        }
        return;
    }
    if (sum->count == BWI_MAX_TERMS)
        sum->overflowed = true;
    else
        mpz_swap(append(sum, term), term->coefficient);
}

void bwi_binomial_sum_add_multiple(bwi_binomial_sum *sum, const bwi_binomial_sum *other, int sign,
                                   uint64_t i, uint64_t j)
{
    const bwi_factorial_ratio binomial = {i + j, FLINT_MIN(i, j), FLINT_MAX(i, j)};
    const bool is_written = binomial.low <= BWI_MAX_WRITTEN_FACTORS;
    BWI_TEMPORARY(mpz, factor);
    mpz_set_ui(factor, 1);
    if (is_written)
        bwi_binomial(factor, i, j);
    mpz_mul_si(factor, factor, sign);
    sum->overflowed |= other->overflowed;
    for (size_t t = 0; t < other->count && !sum->overflowed; t++) {
        bwi_binomial_term term = other->terms[t];
        if (!is_written && term.count == BWI_MAX_RATIOS) {
            sum->overflowed = true;
            break;
        }
        if (!is_written)
            term.ratios[term.count++] = binomial;
        mpz_init(term.coefficient);
        mpz_mul(term.coefficient, other->terms[t].coefficient, factor);
        add_term(sum, &term);
        mpz_clear(term.coefficient);
    }
}

double bwi_binomial_term_bits(const bwi_binomial_term *term)
{
    double bits = 0;
    for (size_t i = 0; i < term->count; i++)
        bits += bwi_binomial_bits((double)term->ratios[i].low, (double)term->ratios[i].high);
    return bits;
}

double bwi_binomial_sum_bits(const bwi_binomial_sum *sum)
{
    double bits = 0;
    for (const bwi_binomial_term *term = sum->terms; term < sum->terms + sum->count; term++) {
        double own = (double)mpz_sizeinbase(term->coefficient, 2) + bwi_binomial_term_bits(term);
        /* The coefficient has taken over the factors by which top falls short of low + high. */
        for (const bwi_factorial_ratio *r = term->ratios; r < term->ratios + term->count; r++)
            own -= (double)(r->low + r->high - r->top) * log2((double)r->top);
        bits = fmax(bits, own);
    }
    return bits;
}

bwi_factorial_need bwi_binomial_sum_need(const bwi_binomial_sum *sum)
{
    bwi_factorial_need need = {0, 0};
    for (size_t t = 0; t < sum->count; t++)
        for (size_t i = 0; i < sum->terms[t].count; i++) {
            need.largest = FLINT_MAX(need.largest, sum->terms[t].ratios[i].top);
            need.count += 3;
        }
    return need;
}

/* ---- Modulo a prime power ---- */

int64_t bwi_ratios_valuation(const bwi_binomial_term *term, uint64_t prime)
{
    uint64_t valuation = 0;
    for (const bwi_factorial_ratio *q = term->ratios; q < term->ratios + term->count; q++)
        valuation += bwi_factorial_valuation(q->top, prime) -
                     bwi_factorial_valuation(q->low, prime) -
                     bwi_factorial_valuation(q->high, prime);
    return (int64_t)valuation;
}

/* Also sets `unit` to the coefficient without its factors p. */
static uint64_t term_valuation(mpz_t unit, const bwi_binomial_term *term, const mpz_t prime)
{
    const int64_t in_coefficient = (int64_t)mpz_remove(unit, term->coefficient, prime);
    const int64_t in_ratios =
        mpz_fits_ulong_p(prime) ? bwi_ratios_valuation(term, mpz_get_ui(prime)) : 0;
    return (uint64_t)(in_coefficient + in_ratios);
}

uint64_t bwi_binomial_sum_least_valuation(bool *ties, const bwi_binomial_sum *sum,
                                          const mpz_t prime)
{
    BWI_TEMPORARY(mpz, unit);
    uint64_t least = UINT64_MAX;
    for (size_t t = 0; t < sum->count; t++) {
        const uint64_t valuation = term_valuation(unit, &sum->terms[t], prime);
        if (valuation <= least) {
            *ties = valuation == least;
            least = valuation;
        }
    }
    return least;
}

bw_status bwi_binomial_sum_by_factorials(mpz_t residue, const bwi_binomial_sum *sum, uint64_t shift,
                                         const bwi_p_free_factorials *factorials,
                                         bw_context *context)
{
    BWI_TEMPORARY(mpz, value);
    BWI_TEMPORARY(mpz, divisor);
    mpz_set_ui(residue, 0);
    for (size_t t = 0; t < sum->count; t++) {
        const bwi_binomial_term *term = &sum->terms[t];
        const uint64_t valuation = term_valuation(value, term, factorials->q->prime) - shift;
        if (valuation >= factorials->q->exponent)
            continue;
        mpz_set_ui(divisor, 1);
        for (size_t i = 0; i < term->count; i++) {
            bwi_factorials_mul_factorial(value, factorials, term->ratios[i].top);
            bwi_factorials_mul_factorial(divisor, factorials, term->ratios[i].low);
            bwi_factorials_mul_factorial(divisor, factorials, term->ratios[i].high);
            BWI_TRY(bwi_progress(context, "binomials", (double)t / (double)sum->count));
        }
        bwi_factorials_finish(value, divisor, valuation, factorials);
        mpz_add(residue, residue, value);
    }
    mpz_mod(residue, residue, factorials->q->power);
    return BW_OK;
}

/* ---- In ball arithmetic, by log-gamma ---- */

/* The logarithm of a factorial below 2^64 has at most this many bits before the point. */
enum { LOGARITHM_BITS = 70, WRITTEN_FACTORS = 40 };

/* A ratio takes this many calls on short balls, and more past this precision. */
static const double RATIO_CALLS = 50, SHORT_BALL_BITS = 256;

static void ratio_ball(arb_t value, bwi_factorial_ratio ratio, slong precision)
{
    const slong working = precision + LOGARITHM_BITS;
    const uint64_t arguments[] = {ratio.top, ratio.low, ratio.high};
    BWI_TEMPORARY(arb, logarithm);
    arb_zero(value);
    for (size_t i = 0; i < 3; i++) {
        arb_set_ui(logarithm, arguments[i]);
        arb_add_ui(logarithm, logarithm, 1, working);
        arb_lgamma(logarithm, logarithm, working);
        (i == 0 ? arb_add : arb_sub)(value, value, logarithm, working);
    }
    arb_exp(value, value, precision);
}

void bwi_binomial_ball(arb_t value, uint64_t i, uint64_t j, slong precision)
{
    if (FLINT_MIN(i, j) > WRITTEN_FACTORS) {
        ratio_ball(value, (bwi_factorial_ratio){i + j, FLINT_MIN(i, j), FLINT_MAX(i, j)},
                   precision);
        return;
    }
    BWI_TEMPORARY(mpz, binomial);
    bwi_binomial(binomial, i, j);
    bwi_ball_set_mpz(value, binomial);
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
    BWI_TEMPORARY(arb, product);
    BWI_TEMPORARY(arb, factor);
    arb_zero(ball);
    for (size_t t = 0; t < sum->count; t++) {
        bwi_ball_set_mpz(product, sum->terms[t].coefficient);
        for (size_t i = 0; i < sum->terms[t].count; i++) {
            ratio_ball(factor, sum->terms[t].ratios[i], precision);
            arb_mul(product, product, factor, precision);
        }
        arb_add(ball, ball, product, precision);
    }
}

bwi_cost bwi_binomial_sum_ball_cost(const bwi_binomial_sum *sum, slong precision)
{
    const double ratios = bwi_binomial_sum_need(sum).count / 3;
    const bwi_cost one = bwi_binomial_ball_cost(precision);
    return (bwi_cost){(double)sum->count * BWI_RATE(ball_call) + ratios * one.seconds,
                      (double)precision / 2 + (ratios > 0 ? one.bytes : 0)};
}
