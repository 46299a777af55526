/* The first terms of a sequence, and how large terms are. */
#include "recurrence/recurrence.h"

#include <flint/fmpz_vec.h>

#include "recurrence/tuning.h"

/* Power sums are followed up to this size, which leaves an error of log2(d) parts in it. */
enum { POWER_SUM_BITS = 256, POWER_SUMS_PER_ROOT = 8, LEAST_POWER_SUMS = 256 };

static slong sparsity(const bwi_linear_recurrence *sequence)
{
    return FLINT_MAX(1, (slong)fmpz_poly_deflation(sequence->polynomial));
}

static bool series_wins(const bwi_linear_recurrence *sequence, double count)
{
    const slong order = bwi_recurrence_order(sequence);
    const slong stride = sparsity(sequence);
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
    const slong stride = sparsity(sequence);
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
    const double height = fabs((double)fmpz_poly_max_bits(sequence->polynomial));
    const double order = (double)bwi_recurrence_order(sequence);
    if (series_wins(sequence, count))
        return (bwi_cost){4 * bwi_gmp_seconds(2 * count * bits, 2 * count * bits),
                          4 * BWI_PRODUCT_SPACE * count * bits / 8};
    const double products = count * (order / (double)sparsity(sequence) + 1);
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
    const slong stride = sparsity(sequence);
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
