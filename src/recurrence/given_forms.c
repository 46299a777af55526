/* A generating function, or an equation with a polynomial added, as a homogeneous recurrence. */
#include "recurrence/given.h"

#include <flint/fmpq_poly.h>

BWI_ALLOW_TEMPORARY(fmpq_poly)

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

static bw_status replace(bwi_given_recurrence **given, bwi_given_recurrence *made)
{
    bwi_given_free(*given);
    *given = made;
    return BW_OK;
}

/* With the signature that a generating function's denominator gives, and initial terms of 0. */
static bwi_given_recurrence *given_over(const fmpz_poly_t denominator, size_t count)
{
    bwi_given_recurrence *given = bwi_given_new((size_t)denominator->length - 1, count);
    for (size_t i = 0; i < given->order; i++) {
        fmpq_set_fmpz_frac(given->signature + i, denominator->coeffs + i + 1, denominator->coeffs);
        fmpq_neg(given->signature + i, given->signature + i);
    }
    return given;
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
    bwi_given_recurrence *made = given_over(denominator, (size_t)count);
    for (slong i = FLINT_MAX(shift, 0); i < count; i++)
        fmpq_poly_get_coeff_fmpq(made->initial + i, series, i - shift);
    return replace(given, made);
}

static double most_bits(const fmpq *values, size_t count)
{
    flint_bitcnt_t most = 0;
    for (size_t i = 0; i < count; i++)
        most = FLINT_MAX(most, fmpq_height_bits(values + i));
    return (double)most;
}

/* A polynomial of degree e vanishes under e + 1 differences. Each takes one more initial term, and
 * multiplies the denominator, 1 - c1 x - c2 x^2 - ..., by 1 - x. */
bw_status bwi_given_add_polynomial(bwi_given_recurrence **given, const fmpz_poly_t p,
                                   const fmpq_t factor, int64_t first, bw_context *context)
{
    const bwi_given_recurrence *old = *given;
    const size_t more = (size_t)p->length;
    if (more == 0)
        return BW_OK;
    BWI_TRY(bwi_check_order(old->order + more, old->count + more, context));
    const double bits = (double)more * (most_bits(old->signature, old->order) + FLINT_BITS) +
                        most_bits(old->initial, old->count) + most_bits(factor, 1) +
                        (double)labs(fmpz_poly_max_bits(p));
    const double bytes = (double)(old->order + old->count) * (sizeof(fmpq) + (double)more / 8);
    BWI_SCOPED(bwi_given_release) bwi_given_recurrence *made = NULL;
    BWI_TRY(bwi_admit_polynomial((double)more, bits, bytes, context));
    made = bwi_given_new(old->order + more, old->count + more);
    for (size_t i = 0; i < old->count; i++)
        fmpq_set(made->initial + i, old->initial + i);
    for (size_t i = 0; i < old->order; i++)
        fmpq_set(made->signature + i, old->signature + i);
    BWI_TEMPORARY(fmpz, n);
    for (size_t step = 0; step < more; step++) {
        BWI_TRY(bwi_progress(context, "working out the formula", (double)step / (double)more));
        fmpq *term = made->initial + old->count + step;
        fmpz_set_si(n, first + (int64_t)step);
        fmpz_poly_evaluate_fmpz(fmpq_numref(term), p, n);
        fmpq_mul(term, term, factor);
        for (size_t i = 0; i < old->order; i++)
            fmpq_addmul(term, old->signature + i, term - 1 - i);
        for (size_t i = old->order + step; i > 0; i--)
            fmpq_sub(made->signature + i, made->signature + i, made->signature + i - 1);
        fmpq_add_si(made->signature, made->signature, 1);
    }
    BWI_SWAP(bwi_given_recurrence *, *given, made);
    return BW_OK;
}

/* The fractions times their common denominator. */
static bw_status clear_denominators(fmpz_poly_t polynomial, fmpz_t common, const fmpq *values,
                                    size_t count, bw_context *context)
{
    fmpz_one(common);
    bwi_common_denominator(common, values, count);
    const double bits = (double)fmpz_bits(common) + most_bits(values, count);
    BWI_TRY(bwi_admit_polynomial((double)count, 2 * bits, 0, context));
    fmpz_poly_fit_length(polynomial, (slong)count);
    _fmpq_vec_get_fmpz_vec_fmpz(polynomial->coeffs, common, values, (slong)count);
    _fmpz_poly_set_length(polynomial, (slong)count);
    _fmpz_poly_normalise(polynomial);
    return BW_OK;
}

bw_status bwi_given_cancel_fractions(bwi_given_recurrence **given, bw_context *context)
{
    const bwi_given_recurrence *old = *given;
    size_t whole = 0;
    while (whole < old->order && fmpz_is_one(fmpq_denref(old->signature + whole)))
        whole++;
    if (whole == old->order)
        return BW_OK;
    BWI_TEMPORARY(fmpz, common);
    BWI_TEMPORARY(fmpz_poly, top);
    BWI_TEMPORARY(fmpz_poly, bottom);
    BWI_TRY(clear_denominators(top, common, old->initial, old->count, context));
    BWI_TRY(clear_denominators(bottom, common, old->signature, old->order, context));
    fmpz_poly_shift_left(bottom, bottom, 1);
    fmpz_neg(common, common);
    fmpz_poly_set_coeff_fmpz(bottom, 0, common);
    fmpz_poly_mullow(top, top, bottom, (slong)old->count);
    fmpz_poly_gcd(top, top, bottom);
    fmpz_poly_div(bottom, bottom, top);
    bwi_given_recurrence *made = given_over(bottom, old->count);
    for (size_t i = 0; i < old->count; i++)
        fmpq_swap(made->initial + i, old->initial + i);
    return replace(given, made);
}
