/* The pole at a root r = 10^j is split off exactly: D a(n) = X 10^E + rest(n), in whole numbers.
 * Then only the sign of the rest, and that it is small, have to be certified. */
#include "recurrence/growth/round.h"

#include <flint/fmpq_poly.h>
#include <flint/fmpz_vec.h>

#include "base/context.h"
#include "recurrence/exact/decimate.h"
#include "recurrence/growth/estimate.h"

enum {
    SIGN_ACCURACY = 8,
    /* Roots of the rest that differ by a root of unity are merged up to this order. */
    LONGEST_STRIDE = 120,
    /* Past this order merging is dear, and waits until a trial without it has failed. */
    EAGER_MERGE_ORDER = 32
};

typedef struct {
    fmpz_t scale;    /* D */
    fmpz_t multiple; /* X */
    fmpz_t exponent; /* E */
    bwi_linear_recurrence rest;
} split;

/* The largest j >= 1 for which 10^j is a root, or 0. A whole root divides the constant term. */
static ulong largest_round_root(const fmpz_poly_t polynomial)
{
    ulong found = 0;
    fmpz_t power;
    fmpz_t value;
    fmpz_init_set_ui(power, 10);
    fmpz_init(value);
    for (ulong j = 1; fmpz_divisible(polynomial->coeffs, power); j++) {
        fmpz_poly_evaluate_fmpz(value, polynomial, power);
        if (fmpz_is_zero(value))
            found = j;
        fmpz_mul_ui(power, power, 10);
    }
    fmpz_clear(power);
    fmpz_clear(value);
    return found;
}

/* The sequence whose poles are those of above(z - root) / below(z - root). Spoils both. */
static void set_from_poles(bwi_linear_recurrence *sequence, fmpz_poly_t above, fmpz_poly_t below,
                           const fmpz_t root)
{
    const slong order = fmpz_poly_degree(below);
    if (order == 0)
        return;
    fmpz_t back;
    fmpz_init(back);
    fmpz_neg(back, root);
    fmpz_poly_taylor_shift(above, above, back);
    fmpz_poly_taylor_shift(below, below, back);
    fmpz *terms = _fmpz_vec_init(order);
    bwi_pole_terms(terms, above, below);
    bwi_recurrence_set(sequence, below, 0, terms);
    fmpz_clear(back);
    _fmpz_vec_clear(terms, order);
}

/* The residue of z^n g(z - r) / (z - r)^m is r^(n - m + 1) times the sum of
 * binomial(n, j) r^(m - 1 - j) g[m - 1 - j], which this sets. */
static void sum_residue(fmpz_t sum, const fmpz_poly_t series, slong m, const fmpz_t root,
                        const fmpz_t n)
{
    fmpz_t binomial;
    fmpz_t factor;
    fmpz_init_set_ui(binomial, 1);
    fmpz_init(factor);
    fmpz_zero(sum);
    for (slong j = 0; j < m; j++) {
        fmpz_mul(sum, sum, root);
        fmpz_poly_get_coeff_fmpz(factor, series, m - 1 - j);
        fmpz_addmul(sum, binomial, factor);
        fmpz_sub_si(factor, n, j);
        fmpz_mul(binomial, binomial, factor);
        fmpz_divexact_si(binomial, binomial, j + 1);
    }
    fmpz_clear(binomial);
    fmpz_clear(factor);
}

/* Sets series / scale to above / below, modulo t^length. */
static void divide_series(fmpz_poly_t series, fmpz_t scale, const fmpz_poly_t above,
                          const fmpz_poly_t below, slong length)
{
    fmpq_poly_t quotient;
    fmpq_poly_t divisor;
    fmpq_poly_init(quotient);
    fmpq_poly_init(divisor);
    fmpq_poly_set_fmpz_poly(quotient, above);
    fmpq_poly_set_fmpz_poly(divisor, below);
    fmpq_poly_div_series(quotient, quotient, divisor, length);
    fmpq_poly_get_numerator(series, quotient);
    fmpz_set(scale, fmpq_poly_denref(quotient));
    fmpq_poly_clear(quotient);
    fmpq_poly_clear(divisor);
}

static void split_pole(split *parts, const bwi_linear_recurrence *sequence, ulong zeros,
                       const fmpz_t n)
{
    fmpz_t root;
    fmpz_poly_t above;
    fmpz_poly_t below;
    fmpz_poly_t series;
    fmpz_init_set_ui(root, 10);
    fmpz_poly_init(above);
    fmpz_poly_init(below);
    fmpz_poly_init(series);
    fmpz_pow_ui(root, root, zeros);
    bwi_pole_numerator(above, sequence->polynomial, sequence->terms);
    fmpz_poly_taylor_shift(above, above, root);
    fmpz_poly_taylor_shift(below, sequence->polynomial, root);
    slong multiplicity = 0;
    while (fmpz_is_zero(below->coeffs + multiplicity))
        multiplicity++;
    fmpz_poly_shift_right(below, below, multiplicity);
    divide_series(series, parts->scale, above, below, multiplicity);
    sum_residue(parts->multiple, series, multiplicity, root, n);
    fmpz_sub_si(parts->exponent, n, multiplicity - 1);
    fmpz_mul_ui(parts->exponent, parts->exponent, zeros);

    fmpz_poly_scalar_mul_fmpz(above, above, parts->scale);
    fmpz_poly_mul(series, series, below);
    fmpz_poly_sub(above, above, series);
    fmpz_poly_shift_right(above, above, multiplicity);
    set_from_poles(&parts->rest, above, below, root);
    fmpz_clear(root);
    fmpz_poly_clear(above);
    fmpz_poly_clear(below);
    fmpz_poly_clear(series);
}

/* Roots that differ by a root of unity can cancel on the class of n, which no ball can show. */
static uint64_t merging_stride(const bwi_linear_recurrence *sequence, const fmpz_t n)
{
    bwi_term_index k;
    bwi_index_init(&k);
    fmpz_get_mpz(k.value, n);
    const uint64_t stride = bwi_recurrence_degeneracy(sequence, &k, 1, LONGEST_STRIDE);
    bwi_index_clear(&k);
    return stride;
}

/* Narrows the rest to the class of n, and makes n its index there. */
static bw_status take_class(bwi_linear_recurrence *rest, fmpz_t n, uint64_t stride,
                            bw_context *context)
{
    BWI_TRY(bwi_recurrence_decimate(rest, rest, stride, fmpz_fdiv_ui(n, stride), context));
    fmpz_fdiv_q_ui(n, n, stride);
    return BW_OK;
}

typedef struct {
    bool is_small; /* below 10^E in size */
    bool has_sign, is_negative;
} verdict;

static bw_status estimate_rest(verdict *result, const split *parts, const fmpz_t n, bool is_trial,
                               bw_context *context)
{
    if (bwi_recurrence_order(&parts->rest) == 0) {
        *result = (verdict){.is_small = true, .has_sign = true};
        return BW_OK;
    }
    bwi_estimate estimate;
    arb_init(estimate.logarithm);
    const bw_status status =
        bwi_estimate_term(&estimate, &parts->rest, n, SIGN_ACCURACY, is_trial, context);
    const slong precision = (slong)fmpz_bits(parts->exponent) + FLINT_BITS;
    arb_t limit;
    arb_init(limit);
    arb_const_log10(limit, precision);
    arb_mul_fmpz(limit, limit, parts->exponent, precision);
    *result = (verdict){arb_lt(estimate.logarithm, limit), estimate.sign != 0, estimate.sign < 0};
    arb_clear(limit);
    arb_clear(estimate.logarithm);
    return status;
}

static bw_status judge_rest(verdict *result, split *parts, fmpz_t n, bw_context *context)
{
    bwi_linear_recurrence *rest = &parts->rest;
    BWI_TRY(take_class(rest, n, 2, context)); /* turns a negative root positive */
    if (bwi_recurrence_order(rest) > EAGER_MERGE_ORDER) {
        BWI_TRY(estimate_rest(result, parts, n, true, context));
        if (result->has_sign)
            return BW_OK;
    }
    for (slong before = WORD_MAX;
         0 < bwi_recurrence_order(rest) && bwi_recurrence_order(rest) < before;) {
        before = bwi_recurrence_order(rest);
        BWI_TRY(take_class(rest, n, merging_stride(rest, n), context));
    }
    return estimate_rest(result, parts, n, false, context);
}

/* Moves enough zeros from 10^E into X for X / D to have the digits wanted. Then a(n) / 10^E is
 * (X + e) / D with |e| < 1, whose floor is that of X / D unless D divides X and e is negative. */
static bw_status read_digits(bwi_digits *digits, split *parts, fmpz_t n, bw_context *context)
{
    const ulong moved = digits->wanted + fmpz_sizeinbase(parts->scale, 10) + 1;
    fmpz_sub_ui(parts->exponent, parts->exponent, moved);
    if (fmpz_sgn(parts->exponent) < 0 || fmpz_sgn(parts->multiple) <= 0)
        return BW_OK;
    verdict rest;
    BWI_TRY(judge_rest(&rest, parts, n, context));
    fmpz_t quotient;
    fmpz_t remainder;
    fmpz_init_set_ui(quotient, 10);
    fmpz_init(remainder);
    fmpz_pow_ui(quotient, quotient, moved);
    fmpz_mul(parts->multiple, parts->multiple, quotient);
    fmpz_fdiv_qr(quotient, remainder, parts->multiple, parts->scale);
    const bool is_round = fmpz_is_zero(remainder);
    digits->is_certain = rest.is_small && (!is_round || rest.has_sign);
    if (digits->is_certain) {
        fmpz_sub_ui(quotient, quotient, is_round && rest.is_negative);
        fmpz_get_mpz(digits->leading, quotient);
        bwi_digits_of_mpz(digits->length, digits->leading, digits->leading, digits->wanted);
        fmpz_set_mpz(quotient, digits->length);
        fmpz_add(quotient, quotient, parts->exponent);
        fmpz_get_mpz(digits->length, quotient);
    }
    fmpz_clear(quotient);
    fmpz_clear(remainder);
    return BW_OK;
}

bw_status bwi_round_digits(bwi_digits *digits, const bwi_linear_recurrence *sequence,
                           const fmpz_t n, bw_context *context)
{
    const ulong zeros = largest_round_root(sequence->polynomial);
    if (zeros == 0)
        return BW_OK;
    split parts;
    fmpz_t index;
    fmpz_init(parts.scale);
    fmpz_init(parts.multiple);
    fmpz_init(parts.exponent);
    bwi_recurrence_init(&parts.rest);
    fmpz_init_set(index, n);
    split_pole(&parts, sequence, zeros, n);
    const bw_status status = read_digits(digits, &parts, index, context);
    fmpz_clear(parts.scale);
    fmpz_clear(parts.multiple);
    fmpz_clear(parts.exponent);
    bwi_recurrence_clear(&parts.rest);
    fmpz_clear(index);
    return status;
}
