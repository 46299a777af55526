#include "recurrence/recurrence.h"

#include "recurrence/tuning.h"

void bwi_linear_recurrence_init(bwi_linear_recurrence *sequence)
{
    *sequence = (bwi_linear_recurrence){.cycle = 1};
    fmpz_poly_init(sequence->polynomial);
    fmpz_poly_one(sequence->polynomial);
}

void bwi_linear_recurrence_clear(bwi_linear_recurrence *sequence)
{
    if (sequence->terms != NULL)
        _fmpz_vec_clear(sequence->terms, bwi_recurrence_length(sequence));
    fmpz_poly_clear(sequence->polynomial);
}

static bool holds_at(const fmpz_poly_t polynomial, const fmpz *terms)
{
    BWI_TEMPORARY(fmpz, sum);
    _fmpz_vec_dot(sum, polynomial->coeffs, terms, polynomial->length);
    return fmpz_is_zero(sum);
}

void bwi_recurrence_set_shortest(bwi_linear_recurrence *sequence, const fmpz_poly_t annihilator,
                                 slong from, const fmpz *terms)
{
    slong zero_roots = 0;
    while (fmpz_is_zero(annihilator->coeffs + zero_roots))
        zero_roots++;
    bwi_linear_recurrence result = {.preperiod = from + zero_roots, .cycle = sequence->cycle};
    fmpz_poly_init(result.polynomial);
    fmpz_poly_shift_right(result.polynomial, annihilator, zero_roots);
    while (result.preperiod > 0 && holds_at(result.polynomial, terms + result.preperiod - 1))
        result.preperiod--;
    result.terms = bwi_new((size_t)bwi_recurrence_length(&result), sizeof(fmpz));
    _fmpz_vec_set(result.terms, terms, bwi_recurrence_length(&result));
    bwi_linear_recurrence_clear(sequence);
    *sequence = result;
}

/* With a polynomial in x^stride, each residue class is a shorter product, and often 0. */
void bwi_series_numerator(fmpz_poly_t numerator, const fmpz_poly_t polynomial, const fmpz *terms,
                          slong count)
{
    const slong stride = bwi_stride_of(polynomial);
    BWI_TEMPORARY(fmpz_poly, reversed);
    BWI_TEMPORARY(fmpz_poly, series);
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
}

void bwi_pole_numerator(fmpz_poly_t numerator, const fmpz_poly_t polynomial, const fmpz *terms)
{
    bwi_series_numerator(numerator, polynomial, terms, fmpz_poly_degree(polynomial));
    fmpz_poly_reverse(numerator, numerator, fmpz_poly_degree(polynomial));
}

void bwi_recurrence_fraction(fmpz_poly_t numerator, fmpz_poly_t denominator,
                             const bwi_linear_recurrence *sequence)
{
    bwi_series_numerator(numerator, sequence->polynomial, sequence->terms,
                         bwi_recurrence_length(sequence));
    fmpz_poly_reverse(denominator, sequence->polynomial, sequence->polynomial->length);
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
    BWI_TEMPORARY(nmod_poly, numerator, BWI_FIRST_PRIME);
    BWI_TEMPORARY(nmod_poly, denominator, BWI_FIRST_PRIME);
    const slong order = fmpz_poly_degree(polynomial);
    bwi_reduced_fraction(numerator, denominator, polynomial, terms, order);
    nmod_poly_reverse(numerator, numerator, order);
    nmod_poly_reverse(denominator, denominator, order + 1);
    nmod_poly_gcd(denominator, denominator, numerator);
    return nmod_poly_degree(denominator) == 0;
}

void bwi_recurrence_set(bwi_linear_recurrence *sequence, const fmpz_poly_t annihilator, slong from,
                        const fmpz *terms)
{
    if (annihilator->length == 1 || is_shortest_modulo_a_prime(annihilator, terms + from)) {
        bwi_recurrence_set_shortest(sequence, annihilator, from, terms);
        return;
    }
    BWI_TEMPORARY(fmpz_poly, spare);
    BWI_TEMPORARY(fmpz_poly, shortest);
    bwi_pole_numerator(spare, annihilator, terms + from);
    fmpz_poly_gcd(spare, spare, annihilator);
    fmpz_poly_div(shortest, annihilator, spare);
    bwi_recurrence_set_shortest(sequence, shortest, from, terms);
}

/* ---- The first terms, and how large terms are ---- */

/* Power sums are followed up to this size, which leaves an error of log2(d) parts in it. */
enum { POWER_SUM_BITS = 256, POWER_SUMS_PER_ROOT = 8, LEAST_POWER_SUMS = 256 };
static const double MOST_POWER_SUM_PRODUCTS = 1e7;

static bool series_wins(const bwi_linear_recurrence *sequence, double count)
{
    const slong least = BWI_SERIES_ORDER * bwi_stride_of(sequence->polynomial);
    return bwi_recurrence_order(sequence) >= least &&
           count >= (double)(bwi_recurrence_length(sequence) + least);
}

static void expand_by_series(fmpz *terms, const bwi_linear_recurrence *sequence, slong count)
{
    BWI_TEMPORARY(fmpz_poly, series);
    BWI_TEMPORARY(fmpz_poly, denominator);
    bwi_recurrence_fraction(series, denominator, sequence);
    fmpz_poly_div_series(series, series, denominator, count);
    _fmpz_vec_zero(terms, count);
    _fmpz_vec_swap(terms, series->coeffs, series->length);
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
    const double made = fmax(0, count - (double)bwi_recurrence_length(sequence));
    const double products = count + made * order / (double)bwi_stride_of(sequence->polynomial);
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

/* As a product of cyclotomic polynomials is, up to signs. */
static bool is_palindrome(const fmpz_poly_t polynomial)
{
    for (slong i = 0, j = polynomial->length - 1; i < j; i++, j--)
        if (fmpz_cmpabs(polynomial->coeffs + i, polynomial->coeffs + j) != 0)
            return false;
    return true;
}

/* The n-th root of the n-th power sum, by Newton's identities. Roots of unity never give a sum
 * above d, and any other roots soon do. Where that takes too long to see, they grow slowly. */
static double estimate_from_power_sums(const fmpz_poly_t polynomial)
{
    const slong order = fmpz_poly_degree(polynomial);
    const slong most = POWER_SUMS_PER_ROOT * order + LEAST_POWER_SUMS;
    const fmpz *top = polynomial->coeffs + order;
    BWI_TEMPORARY(bwi_fmpz_vec, sums, most + 1);
    BWI_FREED slong *lags = bwi_new((size_t)order, sizeof *lags);
    double largest = log2((double)order) + 0.5;
    double estimate = 0;
    double products = 0;
    slong n = 1;
    for (slong count = 0;
         n <= most && largest < POWER_SUM_BITS && products < MOST_POWER_SUM_PRODUCTS; n++) {
        for (slong i = 0; i < count; i++)
            fmpz_submul(sums->at + n, top - lags[i], sums->at + n - lags[i]);
        products += (double)count;
        if (n <= order && !fmpz_is_zero(top - n)) {
            fmpz_submul_ui(sums->at + n, top - n, (ulong)n);
            lags[count++] = n;
        }
        if (!fmpz_is_zero(sums->at + n) && log2_abs(sums->at + n) > largest) {
            largest = log2_abs(sums->at + n);
            estimate = largest / (double)n;
        }
    }
    return estimate > 0 || is_palindrome(polynomial) ? estimate : largest / (double)n;
}

double bwi_recurrence_bits_per_term(const bwi_linear_recurrence *sequence)
{
    if (bwi_recurrence_order(sequence) == 0)
        return 0;
    const slong stride = bwi_stride_of(sequence->polynomial);
    BWI_TEMPORARY(fmpz_poly, dense);
    fmpz_poly_deflate(dense, sequence->polynomial, (ulong)stride);
    const double bits = estimate_from_power_sums(dense);
    return bits > 0 ? fmax(bits, bound_from_coefficients(dense)) / (double)stride : 0;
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
    return labs(fmpz_poly_max_bits(polynomial));
}

slong bwi_stride_of(const fmpz_poly_t polynomial)
{
    return polynomial->length < 2 ? 1 : (slong)fmpz_poly_deflation(polynomial);
}

slong bwi_remove_factor(fmpz_poly_t polynomial, const fmpz_poly_t factor)
{
    BWI_TEMPORARY(fmpz_poly, quotient);
    slong repeats = 0;
    for (; fmpz_poly_divides(quotient, polynomial, factor); repeats++)
        fmpz_poly_swap(polynomial, quotient);
    return repeats;
}

/* A piece that goes round a ring gives the cyclotomic polynomials of the ring's length. They split
 * so far modulo every prime that they are the worst case for FLINT, but here they can be named. The
 * values at one point rule out most of them without a division of polynomials. */
void bwi_remove_cyclotomic(fmpz_poly_factor_t factors, fmpz_poly_t rest, uint64_t cycle)
{
    const fmpz point = 251;
    BWI_TEMPORARY(fmpz_poly, cyclotomic);
    BWI_TEMPORARY(fmpz, whole);
    BWI_TEMPORARY(fmpz, value);
    fmpz_poly_evaluate_fmpz(whole, rest, &point);
    for (ulong n = 1; n <= BWI_TOTIENT_RATIO * (ulong)fmpz_poly_degree(rest); n++) {
        if (cycle % n != 0 || n_euler_phi(n) >= (ulong)rest->length)
            continue;
        fmpz_poly_cyclotomic(cyclotomic, n);
        fmpz_poly_evaluate_fmpz(value, cyclotomic, &point);
        const slong multiplicity =
            fmpz_divisible(whole, value) ? bwi_remove_factor(rest, cyclotomic) : 0;
        if (multiplicity > 0)
            fmpz_poly_factor_insert(factors, cyclotomic, multiplicity);
    }
}

bw_status bwi_polynomial_factors(fmpz_poly_factor_t factors, const fmpz_poly_t polynomial,
                                 uint64_t cycle, bw_context *context)
{
    BWI_TEMPORARY(fmpz_poly, rest);
    fmpz_poly_set(rest, polynomial);
    bwi_remove_cyclotomic(factors, rest, cycle);
    const double degree = (double)fmpz_poly_degree(rest);
    const double height = (double)bwi_height(rest) + degree;
    const bwi_cost cost = {BWI_FACTOR_SECONDS * degree * degree * height,
                           BWI_FACTOR_BYTES * degree * height};
    BWI_TRY(bwi_admit(context, cost, "factoring the denominator"));
    BWI_TRY(bwi_progress(context, "factoring", 0));
    BWI_TEMPORARY(fmpz_poly_factor, found);
    fmpz_poly_factor(found, rest);
    fmpz_poly_factor_concat(factors, found);
    return BW_OK;
}
