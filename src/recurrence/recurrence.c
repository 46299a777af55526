#include "recurrence/recurrence.h"

#include <flint/fmpz_vec.h>
#include <flint/nmod_poly.h>
#include <flint/ulong_extras.h>

#include "base/context.h"
#include "recurrence/tuning.h"

void bwi_recurrence_init(bwi_linear_recurrence *sequence)
{
    fmpz_poly_init(sequence->polynomial);
    fmpz_poly_one(sequence->polynomial);
    sequence->preperiod = 0;
    sequence->terms = NULL;
    sequence->cycle = 1;
}

void bwi_recurrence_clear(bwi_linear_recurrence *sequence)
{
    if (sequence->terms != NULL)
        _fmpz_vec_clear(sequence->terms, bwi_recurrence_length(sequence));
    fmpz_poly_clear(sequence->polynomial);
}

void bwi_recurrence_swap(bwi_linear_recurrence *a, bwi_linear_recurrence *b)
{
    const bwi_linear_recurrence held = *a;
    *a = *b;
    *b = held;
}

static bool holds_at(const fmpz_poly_t polynomial, const fmpz *terms)
{
    fmpz_t sum;
    fmpz_init(sum);
    _fmpz_vec_dot(sum, polynomial->coeffs, terms, polynomial->length);
    const bool holds = fmpz_is_zero(sum);
    fmpz_clear(sum);
    return holds;
}

void bwi_recurrence_set_shortest(bwi_linear_recurrence *sequence, const fmpz_poly_t annihilator,
                                 slong from, const fmpz *terms)
{
    slong zero_roots = 0;
    while (fmpz_is_zero(annihilator->coeffs + zero_roots))
        zero_roots++;
    bwi_linear_recurrence result;
    bwi_recurrence_init(&result);
    fmpz_poly_shift_right(result.polynomial, annihilator, zero_roots);
    result.preperiod = from + zero_roots;
    while (result.preperiod > 0 && holds_at(result.polynomial, terms + result.preperiod - 1))
        result.preperiod--;
    const slong count = result.preperiod + bwi_recurrence_order(&result);
    if (count > 0) {
        result.terms = _fmpz_vec_init(count);
        _fmpz_vec_set(result.terms, terms, count);
    }
    result.cycle = sequence->cycle;
    bwi_recurrence_swap(sequence, &result);
    bwi_recurrence_clear(&result);
}

/* With a polynomial in x^stride, each residue class is a shorter product, and often 0. */
void bwi_series_numerator(fmpz_poly_t numerator, const fmpz_poly_t polynomial, const fmpz *terms,
                          slong count)
{
    const slong stride = bwi_stride_of(polynomial);
    fmpz_poly_t reversed;
    fmpz_poly_t series;
    fmpz_poly_init(reversed);
    fmpz_poly_init(series);
    fmpz_poly_deflate(reversed, polynomial, (ulong)stride);
    fmpz_poly_reverse(reversed, reversed, reversed->length);
    fmpz_poly_zero(numerator);
    for (slong first = 0; first < stride; first++) {
        const slong length = (count - first + stride - 1) / stride;
        fmpz_poly_zero(series);
        for (slong i = length - 1; i >= 0; i--)
            fmpz_poly_set_coeff_fmpz(series, i, terms + first + stride * i);
        fmpz_poly_mullow(series, series, reversed, length);
        for (slong i = series->length - 1; i >= 0; i--)
            fmpz_poly_set_coeff_fmpz(numerator, first + stride * i, series->coeffs + i);
    }
    fmpz_poly_clear(reversed);
    fmpz_poly_clear(series);
}

void bwi_pole_numerator(fmpz_poly_t numerator, const fmpz_poly_t polynomial, const fmpz *terms)
{
    bwi_series_numerator(numerator, polynomial, terms, fmpz_poly_degree(polynomial));
    fmpz_poly_reverse(numerator, numerator, fmpz_poly_degree(polynomial));
}

void bwi_pole_terms(fmpz *terms, fmpz_poly_t numerator, const fmpz_poly_t polynomial)
{
    const slong order = fmpz_poly_degree(polynomial);
    fmpz_poly_shift_left(numerator, numerator, order);
    fmpz_poly_div(numerator, numerator, polynomial);
    for (slong n = 0; n < order; n++)
        fmpz_poly_get_coeff_fmpz(terms + n, numerator, order - 1 - n);
}

void bwi_recurrence_fraction(fmpz_poly_t numerator, fmpz_poly_t denominator,
                             const bwi_linear_recurrence *sequence)
{
    const slong order = bwi_recurrence_order(sequence);
    bwi_series_numerator(numerator, sequence->polynomial, sequence->terms,
                         sequence->preperiod + order);
    fmpz_poly_reverse(denominator, sequence->polynomial, order + 1);
}

void bwi_reduced_fraction(nmod_poly_t numerator, nmod_poly_t denominator,
                          const fmpz_poly_t polynomial, const fmpz *terms, slong count)
{
    fmpz_poly_get_nmod_poly(denominator, polynomial);
    nmod_poly_reverse(denominator, denominator, polynomial->length);
    nmod_poly_zero(numerator);
    for (slong i = count - 1; i >= 0; i--)
        nmod_poly_set_coeff_ui(numerator, i, fmpz_fdiv_ui(terms + i, numerator->mod.n));
    nmod_poly_mullow(numerator, numerator, denominator, count);
}

/* True proves that no factor is spare: a monic common factor of the polynomial and its pole
 * numerator would remain one modulo any prime. */
static bool is_shortest_modulo_a_prime(const fmpz_poly_t polynomial, const fmpz *terms)
{
    const slong order = fmpz_poly_degree(polynomial);
    const ulong prime = n_nextprime(BWI_PRIMES_START, 1);
    nmod_poly_t numerator;
    nmod_poly_t reduced;
    nmod_poly_init(numerator, prime);
    nmod_poly_init(reduced, prime);
    bwi_reduced_fraction(numerator, reduced, polynomial, terms, order);
    nmod_poly_reverse(numerator, numerator, order);
    nmod_poly_reverse(reduced, reduced, order + 1);
    nmod_poly_gcd(reduced, reduced, numerator);
    const bool is_shortest = nmod_poly_degree(reduced) == 0;
    nmod_poly_clear(numerator);
    nmod_poly_clear(reduced);
    return is_shortest;
}

void bwi_recurrence_set(bwi_linear_recurrence *sequence, const fmpz_poly_t annihilator, slong from,
                        const fmpz *terms)
{
    if (annihilator->length == 1 || is_shortest_modulo_a_prime(annihilator, terms + from)) {
        bwi_recurrence_set_shortest(sequence, annihilator, from, terms);
        return;
    }
    fmpz_poly_t spare;
    fmpz_poly_t shortest;
    fmpz_poly_init(spare);
    fmpz_poly_init(shortest);
    bwi_pole_numerator(spare, annihilator, terms + from);
    fmpz_poly_gcd(spare, spare, annihilator);
    fmpz_poly_div(shortest, annihilator, spare);
    bwi_recurrence_set_shortest(sequence, shortest, from, terms);
    fmpz_poly_clear(spare);
    fmpz_poly_clear(shortest);
}

/* ---- The first terms, and how large terms are ---- */

/* Power sums are followed up to this size, which leaves an error of log2(d) parts in it. */
enum { POWER_SUM_BITS = 256, POWER_SUMS_PER_ROOT = 8, LEAST_POWER_SUMS = 256 };

static bool series_wins(const bwi_linear_recurrence *sequence, double count)
{
    const slong order = bwi_recurrence_order(sequence);
    const slong stride = bwi_stride_of(sequence->polynomial);
    return order >= BWI_SERIES_ORDER * stride &&
           count >= (double)(sequence->preperiod + order + BWI_SERIES_ORDER * stride);
}

static void expand_by_series(fmpz *terms, const bwi_linear_recurrence *sequence, slong count)
{
    fmpz_poly_t series;
    fmpz_poly_t denominator;
    fmpz_poly_init(series);
    fmpz_poly_init(denominator);
    bwi_recurrence_fraction(series, denominator, sequence);
    fmpz_poly_div_series(series, series, denominator, count);
    _fmpz_vec_zero(terms, count);
    _fmpz_vec_swap(terms, series->coeffs, series->length);
    fmpz_poly_clear(series);
    fmpz_poly_clear(denominator);
}

void bwi_recurrence_expand(fmpz *terms, const bwi_linear_recurrence *sequence, slong count)
{
    if (series_wins(sequence, (double)count)) {
        expand_by_series(terms, sequence, count);
        return;
    }
    const slong order = bwi_recurrence_order(sequence);
    const slong known = FLINT_MIN(count, sequence->preperiod + order);
    const slong stride = bwi_stride_of(sequence->polynomial);
    _fmpz_vec_set(terms, sequence->terms, known);
    for (slong n = known; n < count; n++) {
        fmpz_zero(terms + n);
        for (slong i = 0; i < order; i += stride)
            fmpz_submul(terms + n, sequence->polynomial->coeffs + i, terms + n - order + i);
    }
}

bwi_cost bwi_recurrence_expand_cost(const bwi_linear_recurrence *sequence, double count)
{
    const double bits = bwi_recurrence_term_bits(sequence, count, log2(count + 1)) + 64;
    const double height = (double)bwi_height(sequence->polynomial);
    const double order = (double)bwi_recurrence_order(sequence);
    if (series_wins(sequence, count))
        return (bwi_cost){4 * bwi_gmp_seconds(2 * count * bits, 2 * count * bits),
                          4 * BWI_PRODUCT_SPACE * count * bits / 8};
    const double products = count * (order / (double)bwi_stride_of(sequence->polynomial) + 1);
    return (bwi_cost){products * bwi_gmp_seconds(height / 2, bits / 2), count * (bits / 8 + 32)};
}

static double log2_abs(const fmpz_t value)
{
    slong exponent = 0;
    const double mantissa = fmpz_get_d_2exp(&exponent, value);
    return log2(fabs(mantissa)) + (double)exponent;
}

/* The coefficient i places from the top is at most binomial(d, i) times the i-th power of the
 * largest modulus. */
static double bound_from_coefficients(const fmpz_poly_t polynomial)
{
    const slong order = fmpz_poly_degree(polynomial);
    double binomial_bits = 0;
    double bound = 0;
    for (slong i = 1; i <= order; i++) {
        const fmpz *coefficient = polynomial->coeffs + order - i;
        binomial_bits += log2((double)(order - i + 1) / (double)i);
        if (!fmpz_is_zero(coefficient))
            bound = fmax(bound, (log2_abs(coefficient) - binomial_bits) / (double)i);
    }
    return bound;
}

/* The n-th root of the n-th power sum, by Newton's identities. Roots of unity never give a sum
 * above d, and any other roots soon do. */
static double estimate_from_power_sums(const fmpz_poly_t polynomial)
{
    const slong order = fmpz_poly_degree(polynomial);
    const slong most = POWER_SUMS_PER_ROOT * order + LEAST_POWER_SUMS;
    const fmpz *top = polynomial->coeffs + order;
    fmpz *sums = _fmpz_vec_init(most + 1);
    double largest = log2((double)order) + 0.5;
    double estimate = 0;
    for (slong n = 1; n <= most && largest < POWER_SUM_BITS; n++) {
        if (n <= order)
            fmpz_mul_si(sums + n, top - n, -n);
        for (slong i = FLINT_MIN(n - 1, order); i >= 1; i--)
            fmpz_submul(sums + n, top - i, sums + n - i);
        if (!fmpz_is_zero(sums + n) && log2_abs(sums + n) > largest) {
            largest = log2_abs(sums + n);
            estimate = largest / (double)n;
        }
    }
    _fmpz_vec_clear(sums, most + 1);
    return estimate;
}

double bwi_recurrence_bits_per_term(const bwi_linear_recurrence *sequence)
{
    if (bwi_recurrence_order(sequence) == 0)
        return 0;
    const slong stride = bwi_stride_of(sequence->polynomial);
    fmpz_poly_t dense;
    fmpz_poly_init(dense);
    fmpz_poly_deflate(dense, sequence->polynomial, (ulong)stride);
    double bits = estimate_from_power_sums(dense);
    if (bits > 0)
        bits = fmax(bits, bound_from_coefficients(dense));
    fmpz_poly_clear(dense);
    return bits / (double)stride;
}

double bwi_recurrence_term_bits(const bwi_linear_recurrence *sequence, double n, double index_bits)
{
    const slong order = bwi_recurrence_order(sequence);
    const slong known = sequence->preperiod + order;
    const double at_first = fabs((double)_fmpz_vec_max_bits(sequence->terms, known));
    const double rate = bwi_recurrence_bits_per_term(sequence);
    if (rate > 0)
        return at_first + rate * fmax(0, n - (double)known);
    return at_first + fmin(fmax(0, (double)(order - 1)) * index_bits, n);
}

/* ---- Polynomials ---- */

slong bwi_height(const fmpz_poly_t polynomial)
{
    const slong bits = fmpz_poly_max_bits(polynomial);
    return FLINT_ABS(bits);
}

slong bwi_stride_of(const fmpz_poly_t polynomial)
{
    return polynomial->length < 2 ? 1 : (slong)fmpz_poly_deflation(polynomial);
}

slong bwi_remove_factor(fmpz_poly_t polynomial, const fmpz_poly_t factor)
{
    fmpz_poly_t quotient;
    fmpz_poly_init(quotient);
    slong repeats = 0;
    for (; fmpz_poly_divides(quotient, polynomial, factor); repeats++)
        fmpz_poly_swap(polynomial, quotient);
    fmpz_poly_clear(quotient);
    return repeats;
}

/* n is below this many times Euler's phi of n, for all n below 2^32. */
enum { TOTIENT_RATIO = 7 };

/* A piece that goes round a ring gives the cyclotomic polynomials of the ring's length. They split
 * so far modulo every prime that they are the worst case for FLINT, but here they can be named. */
static void remove_cyclotomic(fmpz_poly_factor_t factors, fmpz_poly_t rest, uint64_t cycle)
{
    fmpz_poly_t cyclotomic;
    fmpz_poly_init(cyclotomic);
    for (ulong n = 1; n <= cycle && n <= TOTIENT_RATIO * (ulong)fmpz_poly_degree(rest); n++) {
        if (cycle % n != 0)
            continue;
        fmpz_poly_cyclotomic(cyclotomic, n);
        const slong multiplicity = bwi_remove_factor(rest, cyclotomic);
        if (multiplicity > 0)
            fmpz_poly_factor_insert(factors, cyclotomic, multiplicity);
    }
    fmpz_poly_clear(cyclotomic);
}

static bw_status factor_rest(fmpz_poly_factor_t factors, const fmpz_poly_t rest,
                             bw_context *context)
{
    const double degree = (double)fmpz_poly_degree(rest);
    const double height = (double)bwi_height(rest) + degree;
    const bwi_cost cost = {BWI_FACTOR_SECONDS * degree * degree * height,
                           BWI_FACTOR_BYTES * degree * height};
    BWI_TRY(bwi_admit(context, cost, "factoring the denominator"));
    BWI_TRY(bwi_progress(context, "factoring", 0));
    fmpz_poly_factor_t found;
    fmpz_poly_factor_init(found);
    fmpz_poly_factor(found, rest);
    fmpz_poly_factor_concat(factors, found);
    fmpz_poly_factor_clear(found);
    return BW_OK;
}

bw_status bwi_polynomial_factors(fmpz_poly_factor_t factors, const fmpz_poly_t polynomial,
                                 uint64_t cycle, bw_context *context)
{
    fmpz_poly_t rest;
    fmpz_poly_init(rest);
    fmpz_poly_set(rest, polynomial);
    remove_cyclotomic(factors, rest, cycle);
    const bw_status status = factor_rest(factors, rest, context);
    fmpz_poly_clear(rest);
    return status;
}
