/* A term is the share of the root 1, which is a fraction in hand, plus a rest. If the rest decays,
 * a bound on it serves every later index too. If that fraction is a tie, the rest's sign decides.
 */
#include "recurrence/exact/route.h"
#include "recurrence/growth/growth.h"
#include "recurrence/tuning.h"

/* The term's index in its class, or less if that is far. Says whether it is. */
static bool least_index(fmpz_t n, const bwi_term_class *term)
{
    const bool is_far = bwi_index_bits(&term->k) > BWI_FAR_INDEX_BITS + 2 * FLINT_BITS;
    if (is_far)
        fmpz_mul_2exp(n, &(fmpz){1}, BWI_FAR_INDEX_BITS);
    else
        bwi_term_class_index(n, term);
    return is_far;
}

/* Leaves the rest in the place of the term. Only a repeated root needs the index. */
static bw_status split_limit(mpq_t limit, bwi_term_class *term, bw_context *context)
{
    bwi_rational_recurrence *part = &term->part;
    BWI_TEMPORARY(fmpz, value);
    BWI_TEMPORARY(fmpz_poly, derivative);
    fmpz_poly_evaluate_fmpz(value, part->integers.polynomial, part->step);
    if (!fmpz_is_zero(value))
        return BW_OK;
    fmpz_poly_derivative(derivative, part->integers.polynomial);
    fmpz_poly_evaluate_fmpz(value, derivative, part->step);
    BWI_TEMPORARY(fmpz, n);
    if (fmpz_is_zero(value)) {
        const double bits = bwi_index_bits(&term->k) * (double)derivative->length;
        BWI_TRY(bwi_admit(context, bwi_conversion_cost(bits, 1), "rounding so large a count"));
        bwi_term_class_index(n, term);
    }
    BWI_TEMPORARY(fmpz, scale);
    const slong multiplicity = bwi_split_pole(scale, value, &part->integers, part->step, n);
    fmpz_mul(part->first, part->first, scale);
    fmpz_pow_ui(scale, part->step, (ulong)multiplicity - 1);
    fmpz_mul(scale, scale, part->first);
    fmpz_get_mpz(mpq_numref(limit), value);
    fmpz_get_mpz(mpq_denref(limit), scale);
    mpq_canonicalize(limit);
    return BW_OK;
}

/* One that is too long to write gives a ball that holds everything. */
static bw_status enclose_rest(arb_t ball, bwi_digits *digits, const bwi_term_class *rest,
                              slong precision, bw_context *context)
{
    BWI_TEMPORARY(fmpz, n);
    (void)least_index(n, rest);
    BWI_TRY(bwi_enclose_onward(ball, &rest->part, n, context));
    if (mag_cmp_2exp_si(arb_radref(ball), -precision) < 0)
        return BW_OK;
    bwi_estimate estimate = {.logarithm = ball};
    BWI_TRY(bwi_estimate_class(&estimate, rest, precision, false, context));
    const double bits = arf_get_d(arb_midref(ball), ARF_RND_DOWN) / M_LN2;
    if (estimate.sign != 0 && bits > BWI_MAX_BITS)
        digits->whole_bits = bits;
    arb_exp(ball, ball, precision + FLINT_BITS);
    if (estimate.sign == 0) {
        arb_get_mag(arb_radref(ball), ball);
        arf_zero(arb_midref(ball));
    } else if (estimate.sign < 0) {
        arb_neg(ball, ball);
    }
    return BW_OK;
}

/* It stays 0 if it is in doubt, or if the rest's order falls to 0. */
static bw_status find_sign(int *sign, bwi_term_class *rest, bw_context *context)
{
    BWI_TRY(bwi_term_class_merge(rest, context));
    BWI_TRY(bwi_term_class_narrow(rest, 2, context));
    if (bwi_term_class_order(rest) == 0)
        return BW_OK;
    BWI_TEMPORARY(fmpz, n);
    if (least_index(n, rest))
        BWI_TRY(bwi_sign_onward(sign, &rest->part.integers, n, context));
    if (*sign != 0)
        return BW_OK;
    BWI_TEMPORARY(arb, logarithm);
    bwi_estimate estimate = {.logarithm = logarithm};
    BWI_TRY(bwi_estimate_class(&estimate, rest, BWI_SIGN_ACCURACY, false, context));
    *sign = estimate.sign;
    return BW_OK;
}

/* In units of the last place: if the limit is half an odd number t, and the rest is below 1 in
 * size, the nearest whole number is (t + 1) / 2 or (t - 1) / 2. */
static bw_status break_tie(bwi_digits *digits, const mpq_t limit, bwi_term_class *rest,
                           const arb_t rest_ball, bw_context *context)
{
    BWI_TEMPORARY(mpq, scaled);
    BWI_TEMPORARY(mag, size);
    mpz_ui_pow_ui(mpq_numref(scaled), 10, digits->wanted);
    const slong place_bits = (slong)mpz_sizeinbase(mpq_numref(scaled), 2);
    mpq_mul(scaled, scaled, limit);
    arb_get_mag(size, rest_ball);
    if (mpz_cmp_ui(mpq_denref(scaled), 2) != 0 || mag_cmp_2exp_si(size, -place_bits) >= 0)
        return BW_OK;
    int sign = 0;
    BWI_TRY(find_sign(&sign, rest, context));
    digits->is_certain = sign != 0;
    (sign > 0 ? mpz_cdiv_q_2exp : mpz_fdiv_q_2exp)(digits->leading, mpq_numref(scaled), 1);
    return BW_OK;
}

bw_status bwi_round_places(bwi_digits *digits, bwi_term_class *term, slong precision,
                           bw_context *context)
{
    BWI_TEMPORARY(mpq, limit);
    BWI_TRY(split_limit(limit, term, context));
    if (bwi_term_class_order(term) > 0) {
        BWI_TEMPORARY(arb, rest);
        BWI_TEMPORARY(arb, sum);
        BWI_TEMPORARY(fmpq, known);
        BWI_TRY(enclose_rest(rest, digits, term, precision, context));
        fmpq_set_mpq(known, limit);
        arb_set_fmpq(sum, known, precision + FLINT_BITS);
        arb_add(sum, sum, rest, precision + FLINT_BITS);
        bwi_digits_read(digits, sum, precision);
        if (!digits->is_certain)
            BWI_TRY(break_tie(digits, limit, term, rest, context));
    }
    if (bwi_term_class_order(term) == 0)
        bwi_digits_read_exact(digits, mpq_numref(limit), mpq_denref(limit));
    return BW_OK;
}
