/* The residue class of k is taken exactly first. That leaves zero or one dominant root, or with
 * signs, perhaps complex ones that cannot cancel on the whole class. */
#include "recurrence/exact/route.h"
#include "recurrence/growth/growth.h"
#include "recurrence/tuning.h"

/* From the integer of term n. A power of the step may be too long to write if that is 0. */
static void read_fraction(bwi_digits *digits, const fmpz_t integer,
                          const bwi_rational_recurrence *sequence, uint64_t n)
{
    BWI_TEMPORARY(fmpz, below);
    BWI_TEMPORARY(mpq, term);
    fmpz_pow_ui(below, sequence->step, fmpz_is_zero(integer) ? 0 : n);
    fmpz_mul(below, below, sequence->first);
    fmpz_get_mpz(mpq_numref(term), integer);
    fmpz_get_mpz(mpq_denref(term), below);
    bwi_digits_read_exact(digits, mpq_numref(term), mpq_denref(term));
}

/* For digits that were read with so many dropped from the end. */
static void lengthen(bwi_digits *digits, const fmpz_t dropped)
{
    BWI_TEMPORARY(mpz, more);
    fmpz_get_mpz(more, dropped);
    mpz_add(digits->length, digits->length, more);
}

/* ---- Terms such as 10^n - 9^n, which lie too near a round number for any ball ---- */

/* Past this order merging is dear, and waits until a trial without it has failed. */
enum { EAGER_MERGE_ORDER = 32 };

/* The largest j >= 1 for which 10^j is a root, or 0. A whole root divides the constant term. */
static ulong largest_round_root(const fmpz_poly_t polynomial)
{
    BWI_TEMPORARY(fmpz, power);
    BWI_TEMPORARY(fmpz, value);
    fmpz_set_ui(power, 10);
    ulong found = 0;
    for (ulong j = 1; fmpz_divisible(polynomial->coeffs, power); j++) {
        fmpz_poly_evaluate_fmpz(value, polynomial, power);
        if (fmpz_is_zero(value))
            found = j;
        fmpz_mul_ui(power, power, 10);
    }
    return found;
}

/* A rest that is 0 is given the sign of the pole. */
static bw_status judge_rest(bwi_estimate *estimate, bwi_term_class *rest, int pole_sign,
                            bw_context *context)
{
    BWI_TRY(bwi_term_class_narrow(rest, 2, context));
    if (bwi_term_class_order(rest) > EAGER_MERGE_ORDER) {
        BWI_TRY(bwi_estimate_class(estimate, rest, BWI_SIGN_ACCURACY, true, context));
        if (estimate->sign != 0)
            return BW_OK;
    }
    /* Roots that differ by a root of unity can cancel on the class of n, which no ball can show. */
    BWI_TRY(bwi_term_class_merge(rest, context));
    if (bwi_term_class_order(rest) > 0)
        return bwi_estimate_class(estimate, rest, BWI_SIGN_ACCURACY, false, context);
    estimate->sign = pole_sign;
    arb_neg_inf(estimate->logarithm);
    return BW_OK;
}

/* For a(n) = (X + e) 10^E / D, where X / D has the digits wanted and e 10^E is the rest. If |e| <
 * 1, (X + e) / D is cut to what X / D is, unless D divides X and e has the other sign. */
static void read_quotient(bwi_digits *digits, const fmpz_t multiple, const fmpz_t scale,
                          const fmpz_t exponent, const bwi_estimate *rest)
{
    const slong precision = (slong)fmpz_bits(exponent) + FLINT_BITS;
    BWI_TEMPORARY(arb, limit);
    arb_const_log10(limit, precision);
    arb_mul_fmpz(limit, limit, exponent, precision);
    const bool is_round = fmpz_divisible(multiple, scale);
    if (!arb_lt(rest->logarithm, limit) || (is_round && rest->sign == 0))
        return;
    BWI_TEMPORARY(fmpz, quotient);
    fmpz_tdiv_q(quotient, multiple, scale);
    if (is_round && rest->sign != fmpz_sgn(multiple))
        fmpz_add_si(quotient, quotient, rest->sign);
    fmpz_get_mpz(digits->leading, quotient);
    bwi_digits_of_mpz(digits->length, digits->leading, digits->leading, digits->wanted);
    digits->is_certain = true;
    lengthen(digits, exponent);
}

/* Once the pole is split off, only the sign of the rest, and that it is small, need certifying. */
bw_status bwi_round_digits(bwi_digits *digits, bwi_term_class *term, bw_context *context)
{
    const ulong zeros = largest_round_root(term->part.integers.polynomial);
    if (zeros == 0)
        return BW_OK;
    BWI_TEMPORARY(fmpz, scale);
    BWI_TEMPORARY(fmpz, multiple);
    BWI_TEMPORARY(fmpz, exponent);
    BWI_TEMPORARY(fmpz, power);
    BWI_TEMPORARY(fmpz, n);
    bwi_term_class_index(n, term);
    fmpz_pow_ui(power, &(fmpz){10}, zeros);
    const slong multiplicity = bwi_split_pole(scale, multiple, &term->part.integers, power, n);

    /* Enough zeros move from the power of the root into X for X / D to have the digits wanted. */
    const ulong moved = digits->wanted + fmpz_sizeinbase(scale, 10) + 1;
    fmpz_sub_si(exponent, n, multiplicity - 1);
    fmpz_mul_ui(exponent, exponent, zeros);
    fmpz_sub_ui(exponent, exponent, moved);
    if (fmpz_sgn(exponent) < 0 || fmpz_is_zero(multiple))
        return BW_OK;
    BWI_TEMPORARY(arb, logarithm);
    bwi_estimate estimate = {.logarithm = logarithm};
    BWI_TRY(judge_rest(&estimate, term, fmpz_sgn(multiple), context));
    fmpz_pow_ui(power, &(fmpz){10}, moved);
    fmpz_mul(multiple, multiple, power);
    read_quotient(digits, multiple, scale, exponent, &estimate);
    return BW_OK;
}

/* ---- Any term ---- */

enum { GUARD_BITS = 32, LAST_RESORT_SPARE_BITS = 1 << 13 };

/* When so many spare bits leave doubt, the term itself is computed if that takes no longer. */
static const double LAST_RESORT_SECONDS = 60;

/* Does nothing if the term would take over `seconds`. Pricing it may factor the polynomial, so one
 * product of its size has to be within that first. */
static bw_status by_exact_term(bwi_digits *digits, const bwi_term_class *term, double seconds,
                               bw_context *context)
{
    const bwi_linear_recurrence *sequence = &term->part.integers;
    if (term->k.is_power && digits->is_rounding)
        return BW_OK;
    BWI_LOCAL(bwi_term_index, n);
    BWI_TEMPORARY(fmpz, integer);
    bwi_term_class_index(integer, term);
    fmpz_get_mpz(n.value, integer);
    const double index = bwi_index_estimate(&n);
    const double below = bwi_rational_step_bits(&term->part, index);
    const double bits = bwi_recurrence_term_bits(sequence, index, bwi_index_bits(&n)) + below;
    if ((below > 0 || bwi_recurrence_bits_per_term(sequence) > 0) &&
        !(bwi_gmp_seconds(bits, bits) <= seconds))
        return BW_OK;
    bwi_cost cost = bwi_exact_terms_cost(sequence, &n, 1, context->threads);
    cost.bytes += BWI_PRODUCT_SPACE * below / 4;
    if (cost.seconds > seconds || !bwi_affordable(context, cost))
        return BW_OK;
    BWI_TRY(bwi_exact_terms(integer, sequence, &n, 1, context));
    read_fraction(digits, integer, &term->part, bwi_index_word(&n));
    return BW_OK;
}

/* Drops all but about `kept` digits in the logarithm. What is left is no whole number, but its
 * floor is, lies within 1 of it, and starts with the same digits. */
static void read_logarithm(bwi_digits *digits, const arb_t logarithm, slong accuracy)
{
    const uint64_t kept =
        FLINT_MAX(digits->wanted, (uint64_t)((double)accuracy / BWI_BITS_PER_DIGIT));
    const slong whole_bits = FLINT_MAX(0, arf_abs_bound_lt_2exp_si(arb_midref(logarithm)));
    const slong precision = whole_bits + accuracy + GUARD_BITS;
    BWI_TEMPORARY(fmpz, dropped);
    BWI_TEMPORARY(arb, log_ten);
    BWI_TEMPORARY(arb, ball);
    arb_const_log10(log_ten, precision);
    arb_div(ball, logarithm, log_ten, precision);
    arf_get_fmpz(dropped, arb_midref(ball), ARF_RND_FLOOR);
    fmpz_sub_ui(dropped, dropped, kept);
    if (fmpz_sgn(dropped) < 0)
        fmpz_zero(dropped);
    arb_set(ball, logarithm);
    arb_submul_fmpz(ball, log_ten, dropped, precision);
    arb_exp(ball, ball, accuracy + 2 * GUARD_BITS);
    if (!fmpz_is_zero(dropped))
        arb_add_error_2exp_si(ball, 0);
    bwi_digits_read(digits, ball, accuracy + GUARD_BITS);
    if (digits->is_certain)
        lengthen(digits, dropped);
}

static bw_status by_ball(bwi_digits *digits, const bwi_term_class *term, slong precision,
                         bw_context *context)
{
    BWI_TRY_LOCAL(bwi_term_class, spare, &term->part, &term->k, 1, context);
    spare.stride = term->stride;
    if (digits->is_rounding)
        return bwi_round_places(digits, &spare, precision, context);
    BWI_TEMPORARY(arb, logarithm);
    bwi_estimate estimate = {.logarithm = logarithm};
    BWI_TRY(bwi_estimate_class(&estimate, term, precision, false, context));
    if (estimate.sign != 0)
        read_logarithm(digits, logarithm, precision);
    mpz_mul_si(digits->leading, digits->leading, estimate.sign);
    return digits->is_certain ? BW_OK : bwi_round_digits(digits, &spare, context);
}

/* The index is not written out to round a term that settles. */
bwi_cost bwi_recurrence_digits_cost(slong order, const bwi_term_index *k, slong precision,
                                    bool is_rounding, uint32_t threads)
{
    const double accuracy = (double)precision;
    const double index_bits = fmin(bwi_index_bits(k), is_rounding ? BWI_FAR_INDEX_BITS : INFINITY);
    bwi_cost cost = bwi_estimate_cost(order, index_bits, accuracy, threads);
    cost.seconds += 2 * BWI_LOGARITHM_PRODUCTS * bwi_gmp_seconds(accuracy, accuracy);
    return cost;
}

static bw_status read_class(bwi_digits *digits, const bwi_term_class *term, slong precision,
                            bw_context *context)
{
    const bwi_rational_recurrence *part = &term->part;
    const slong order = bwi_term_class_order(term);
    if (order == 0 || (order == 1 && fmpz_equal_si(part->integers.polynomial->coeffs, -1) &&
                       fmpz_is_one(part->step))) {
        read_fraction(digits, order == 0 ? &(fmpz){0} : part->integers.terms, part, 0);
        return BW_OK;
    }
    const uint64_t n = bwi_index_word(&term->k) / term->stride;
    if (bwi_index_word(&term->k) != BWI_UNLIMITED && n < (uint64_t)order) {
        read_fraction(digits, part->integers.terms + n, part, n);
        return BW_OK;
    }
    const bwi_cost ball = bwi_recurrence_digits_cost(order, &term->k, precision,
                                                     digits->is_rounding, context->threads);
    if (term->k.is_power)
        BWI_TRY(bwi_admit(context, ball, "finding the digits at so large a length"));
    BWI_TRY(by_exact_term(digits, term, ball.seconds, context));
    if (digits->is_certain)
        return BW_OK;
    BWI_TRY(bwi_admit(context, ball, "finding the leading digits"));
    BWI_TRY(by_ball(digits, term, precision, context));
    if (digits->is_certain ||
        precision < bwi_first_precision(digits->wanted, INFINITY) + LAST_RESORT_SPARE_BITS)
        return BW_OK;
    return by_exact_term(digits, term, LAST_RESORT_SECONDS, context);
}

bw_status bwi_recurrence_digits(bwi_digits *digits, const bwi_rational_recurrence *sequence,
                                const bwi_term_index *k, slong precision, bw_context *context)
{
    const bwi_linear_recurrence *integers = &sequence->integers;
    digits->is_certain = false;
    if (bwi_index_word(k) < (uint64_t)bwi_recurrence_length(integers)) {
        read_fraction(digits, integers->terms + bwi_index_word(k), sequence, bwi_index_word(k));
        return BW_OK;
    }
    BWI_TRY_LOCAL(bwi_term_class, term, sequence, k, integers->cycle, context);
    if (sequence->has_signs) {
        BWI_TRY(bwi_term_class_merge(&term, context));
        BWI_TRY(bwi_term_class_narrow(&term, 2, context));
    }
    return read_class(digits, &term, precision, context);
}
