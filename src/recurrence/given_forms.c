/* A generating function, or an equation with a polynomial added, as a homogeneous recurrence. */
#include "recurrence/given.h"

/* docs/limits.md states it. */
static const double MOST_POLYNOMIAL_BITS = 0x1p33;

/* FLINT packs a product's operands into integers, and GMP's transform takes a few times those. */
enum { COPIES_IN_PRODUCT = 6 };

bw_status bwi_admit_polynomial(double degree, double bits, double held_bytes, bw_context *context)
{
    const double size = (degree + 1) * (bits + FLINT_BITS);
    if (degree > BWI_MAX_ORDER)
        return BWI_FAIL(context, BW_LIMIT, "it needs a degree of %.0f, and the limit is %d", degree,
                        BWI_MAX_ORDER);
    if (size > MOST_POLYNOMIAL_BITS)
        return BWI_FAIL(context, BW_LIMIT,
                        "its coefficients or initial terms pass the limit of 2^33 bits in all");
    const bwi_cost cost = {bwi_gmp_seconds(size, size), COPIES_IN_PRODUCT * size / 8 + held_bytes};
    BWI_TRY(bwi_admit(context, cost, "working out the formula"));
    return bwi_progress(context, "working out the formula", 0);
}

void bwi_fractions_clear(bwi_fractions *list)
{
    for (size_t i = 0; i < list->count; i++)
        fmpq_clear(list->items + i);
    bwi_free(list->items);
}

bw_status bwi_fractions_add(bwi_fractions *list, const fmpq_t value, bw_context *context)
{
    /* The list with its room to grow, the question's copy and the counter's. */
    enum { COPIES = 4, ADMITTED_AT_ONCE = 1 << 20 };
    BWI_TRY(bwi_check_order(0, list->count + 1, context));
    fmpq *item = &BWI_APPEND(list->items, list->count, list->capacity);
    fmpq_init(item);
    fmpq_set(item, value);
    const size_t admitted = list->bytes / ADMITTED_AT_ONCE;
    list->bytes += sizeof *value + fmpq_height_bits(value) / 4;
    if (list->bytes / ADMITTED_AT_ONCE == admitted)
        return BW_OK;
    BWI_TRY(bwi_admit(context, (bwi_cost){0, COPIES * (double)list->bytes}, "keeping the list"));
    return bwi_progress(context, "reading the list", 0);
}

/* To the signature that a generating function's denominator gives, and initial terms of 0. */
static void replace(bwi_given_recurrence **given, const fmpz_poly_t denominator, size_t count)
{
    bwi_given_free(*given);
    *given = bwi_given_new((size_t)denominator->length - 1, count);
    for (size_t i = 0; i < (*given)->order; i++) {
        fmpq *coefficient = (*given)->signature + i;
        fmpq_set_fmpz_frac(coefficient, denominator->coeffs + i + 1, denominator->coeffs);
        fmpq_neg(coefficient, coefficient);
    }
}

static double bits_of(const fmpq_poly_t series)
{
    return (double)labs(_fmpz_vec_max_bits(series->coeffs, series->length)) +
           (double)fmpz_bits(series->den);
}

/* How fast the coefficients grow is found by doubling the length. A step of Newton's method takes
 * g to g (2 - Q g), which bounds those of the next length. */
static bw_status invert_series(fmpq_poly_t inverse, const fmpz_poly_t denominator, slong length,
                               double more_bits, bw_context *context)
{
    BWI_TEMPORARY(fmpq_poly, divisor);
    for (int halvings = (int)FLINT_BIT_COUNT((ulong)length); halvings >= 0; halvings--) {
        const slong known = ((length - 1) >> halvings) + 1;
        fmpq_poly_set_fmpz_poly(divisor, denominator);
        fmpq_poly_truncate(divisor, known);
        const double bits = bits_of(inverse) + bits_of(divisor) + more_bits;
        BWI_TRY(bwi_admit_polynomial((double)length - 1, bits + bits_of(inverse), 0, context));
        fmpq_poly_inv_series(inverse, divisor, known);
    }
    return BW_OK;
}

bw_status bwi_given_of_fraction(bwi_given_recurrence **given, const fmpz_poly_t numerator,
                                const fmpz_poly_t denominator, int64_t shift, bw_context *context)
{
    const slong order = denominator->length - 1;
    const slong count = FLINT_MAX(numerator->length + shift, order);
    const slong length = order == 0 ? numerator->length : count - shift;
    BWI_TRY(bwi_check_order((size_t)order, (size_t)count, context));
    BWI_TEMPORARY(fmpq_poly, series);
    BWI_TEMPORARY(fmpq_poly, inverse);
    fmpq_poly_set_fmpz_poly(series, numerator);
    if (length > 0) {
        BWI_TRY(invert_series(inverse, denominator, length, bits_of(series), context));
        fmpq_poly_mullow(series, series, inverse, length);
    }
    BWI_TRY(bwi_admit_polynomial(0, 0, (double)(order + count) * sizeof(fmpq), context));
    replace(given, denominator, (size_t)count);
    for (slong i = FLINT_MAX(shift, 0); i < count; i++)
        fmpq_poly_get_coeff_fmpq((*given)->initial + i, series, i - shift);
    return BW_OK;
}

/* The fractions times their common denominator. Its later products have `more_bits` more. */
static bw_status clear_denominators(fmpz_poly_t polynomial, const fmpq *values, size_t count,
                                    double more_bits, bw_context *context)
{
    BWI_TEMPORARY(fmpz, common);
    fmpz_one(common);
    bwi_common_denominator(common, values, count);
    flint_bitcnt_t most = 0;
    for (size_t i = 0; i < count; i++)
        most = FLINT_MAX(most, fmpq_height_bits(values + i));
    const double bits = (double)(fmpz_bits(common) + most) + more_bits;
    BWI_TRY(bwi_admit_polynomial((double)count - 1, bits, 0, context));
    fmpz_poly_fit_length(polynomial, (slong)count);
    _fmpq_vec_get_fmpz_vec_fmpz(polynomial->coeffs, common, values, (slong)count);
    _fmpz_poly_set_length(polynomial, (slong)count);
    _fmpz_poly_normalise(polynomial);
    return BW_OK;
}

/* Appends the term that the equation gives at n. */
static bw_status add_term(bwi_fractions *terms, bwi_linear_equation equation, int64_t n,
                          bw_context *context)
{
    BWI_TEMPORARY(fmpz, point);
    BWI_TEMPORARY(fmpq, term);
    fmpz_set_si(point, n);
    fmpq_poly_evaluate_fmpz(term, equation.p, point);
    for (size_t i = 1; i <= equation.order; i++)
        fmpq_addmul(term, equation.c + i, terms->items + terms->count - i);
    fmpq_div(term, term, equation.c);
    fmpq_neg(term, term);
    BWI_TRY(bwi_progress(context, "working out the formula", 0));
    return bwi_fractions_add(terms, term, context);
}

/* A polynomial of degree e vanishes under e + 1 differences. Each takes one more initial term, and
 * multiplies the generating function's denominator by 1 - x. Once that function is in lowest terms,
 * Fatou's lemma gives what is promised of primes. */
bw_status bwi_given_of_equation(bwi_given_recurrence **given, bwi_linear_equation equation,
                                bwi_fractions *terms, bw_context *context)
{
    const slong differences = equation.p->length;
    BWI_TEMPORARY(fmpz_poly, denominator);
    BWI_TEMPORARY(fmpz_poly, other);
    BWI_TRY(clear_denominators(denominator, equation.c, equation.order + 1, (double)differences,
                               context));
    fmpz_poly_primitive_part(denominator, denominator);
    for (slong i = 0; i < differences; i++) {
        BWI_TRY(add_term(terms, equation, equation.first_n + i, context));
        fmpz_poly_shift_left(other, denominator, 1);
        fmpz_poly_sub(denominator, denominator, other);
    }
    if (!fmpz_is_pm1(denominator->coeffs)) {
        const double bits = (double)labs(fmpz_poly_max_bits(denominator));
        BWI_TRY(clear_denominators(other, terms->items, terms->count, bits, context));
        fmpz_poly_mullow(other, other, denominator, (slong)terms->count);
        fmpz_poly_gcd(other, other, denominator);
        fmpz_poly_div(denominator, denominator, other);
    }
    replace(given, denominator, terms->count);
    for (size_t i = 0; i < terms->count; i++)
        fmpq_swap((*given)->initial + i, terms->items + i);
    return BW_OK;
}
