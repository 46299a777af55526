/* The residue class of k is taken exactly first, which leaves zero or one dominant root. */
#include "recurrence/exact/route.h"
#include "recurrence/exact/term.h"
#include "recurrence/growth/growth.h"
#include "recurrence/tuning.h"

static void read_term(bwi_digits *digits, const fmpz_t term)
{
    fmpz_get_mpz(digits->leading, term);
    bwi_digits_of_mpz(digits->length, digits->leading, digits->leading, digits->wanted);
    digits->is_certain = true;
}

/* For digits that were read with so many dropped from the end. */
static void lengthen(bwi_digits *digits, const fmpz_t dropped)
{
    BWI_TEMPORARY(mpz, more);
    fmpz_get_mpz(more, dropped);
    mpz_add(digits->length, digits->length, more);
}

/* ---- Terms such as 10^n - 9^n, which lie too near a round number for any ball ---- */

enum {
    SIGN_ACCURACY = 8,
    /* Roots of the rest that differ by a root of unity are merged up to this order. */
    LONGEST_STRIDE = 120,
    /* Past this order merging is dear, and waits until a trial without it has failed. */
    EAGER_MERGE_ORDER = 32
};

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

/* Terms whose one root is r, m times over, are the sum of binomial(n, j) r^(n - j) d_j. There d_j
 * is the first term after j passes of b(i + 1) - r b(i). Sets that sum over r^(n - m + 1), and
 * spoils the m terms. */
static void sum_differences(fmpz_t sum, fmpz *terms, slong m, const fmpz_t root, const fmpz_t n)
{
    BWI_TEMPORARY(fmpz, binomial);
    BWI_TEMPORARY(fmpz, factor);
    fmpz_one(binomial);
    fmpz_zero(sum);
    for (slong j = 0; j < m; j++) {
        fmpz_mul(sum, sum, root);
        fmpz_addmul(sum, binomial, terms + j);
        for (slong i = m - 1; i > j; i--)
            fmpz_submul(terms + i, terms + i - 1, root);
        fmpz_sub_si(factor, n, j);
        fmpz_mul(binomial, binomial, factor);
        fmpz_divexact_si(binomial, binomial, j + 1);
    }
}

/* Splits off the pole at the root r = 10^zeros: D a(n) = X r^(n - m + 1) + rest(n), in whole
 * numbers. Sets D, X and the rest, and gives the multiplicity m. */
static slong split_pole(fmpz_t scale, fmpz_t multiple, bwi_linear_recurrence *rest,
                        const bwi_linear_recurrence *sequence, ulong zeros, const fmpz_t n)
{
    BWI_TEMPORARY(fmpz, root);
    fmpz_set_ui(root, 10);
    fmpz_pow_ui(root, root, zeros);
    BWI_LOCAL(bwi_linear_recurrence, pole);
    fmpz_poly_product_roots_fmpz_vec(pole.polynomial, root, 1);
    BWI_TEMPORARY(fmpz_poly, cofactor);
    fmpz_poly_set(cofactor, sequence->polynomial);
    const slong multiplicity = bwi_remove_factor(cofactor, pole.polynomial);
    fmpz_poly_pow(pole.polynomial, pole.polynomial, (ulong)multiplicity);
    pole.terms = _fmpz_vec_init(multiplicity);
    (void)bwi_partial_fraction(&pole, scale, sequence, INFINITY);

    BWI_TEMPORARY(bwi_fmpz_vec, terms, fmpz_poly_degree(cofactor));
    bwi_recurrence_expand(terms->at, &pole, terms->length);
    _fmpz_vec_neg(terms->at, terms->at, terms->length);
    _fmpz_vec_scalar_addmul_fmpz(terms->at, sequence->terms, terms->length, scale);
    bwi_recurrence_set(rest, cofactor, 0, terms->at);
    sum_differences(multiple, pole.terms, multiplicity, root, n);
    return multiplicity;
}

/* Narrows the rest to the class of n, and makes n its index there. */
static bw_status take_class(bwi_linear_recurrence *rest, bwi_term_index *n, uint64_t stride,
                            bw_context *context)
{
    const uint64_t first = mpz_fdiv_q_ui(n->value, n->value, stride);
    return bwi_recurrence_decimate(rest, rest, stride, first, context);
}

/* A rest that is 0 counts as positive. */
static bw_status estimate_rest(bwi_estimate *estimate, const bwi_linear_recurrence *rest,
                               const bwi_term_index *n, bool is_trial, bw_context *context)
{
    if (bwi_recurrence_order(rest) == 0) {
        estimate->sign = 1;
        arb_neg_inf(estimate->logarithm);
        return BW_OK;
    }
    BWI_TEMPORARY(fmpz, index);
    fmpz_set_mpz(index, n->value);
    return bwi_estimate_term(estimate, rest, index, SIGN_ACCURACY, is_trial, context);
}

static bw_status judge_rest(bwi_estimate *estimate, bwi_linear_recurrence *rest, const fmpz_t index,
                            bw_context *context)
{
    BWI_LOCAL(bwi_term_index, n);
    fmpz_get_mpz(n.value, index);
    BWI_TRY(take_class(rest, &n, 2, context)); /* turns a negative root positive */
    if (bwi_recurrence_order(rest) > EAGER_MERGE_ORDER) {
        BWI_TRY(estimate_rest(estimate, rest, &n, true, context));
        if (estimate->sign != 0)
            return BW_OK;
    }
    /* Roots that differ by a root of unity can cancel on the class of n, which no ball can show. */
    for (slong before = WORD_MAX;
         0 < bwi_recurrence_order(rest) && bwi_recurrence_order(rest) < before;) {
        before = bwi_recurrence_order(rest);
        const uint64_t stride = bwi_recurrence_degeneracy(rest, &n, 1, LONGEST_STRIDE);
        BWI_TRY(take_class(rest, &n, stride, context));
    }
    return estimate_rest(estimate, rest, &n, false, context);
}

/* For a(n) = (X + e) 10^E / D, where X / D has the digits wanted and e 10^E is the rest. If |e| < 1
 * the floor of (X + e) / D is that of X / D, unless D divides X and e is negative. */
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
    fmpz_fdiv_q(quotient, multiple, scale);
    fmpz_sub_ui(quotient, quotient, is_round && rest->sign < 0);
    read_term(digits, quotient);
    lengthen(digits, exponent);
}

/* Once the pole is split off, only the sign of the rest, and that it is small, need certifying. */
bw_status bwi_round_digits(bwi_digits *digits, const bwi_linear_recurrence *sequence,
                           const fmpz_t n, bw_context *context)
{
    const ulong zeros = largest_round_root(sequence->polynomial);
    if (zeros == 0)
        return BW_OK;
    BWI_TEMPORARY(fmpz, scale);
    BWI_TEMPORARY(fmpz, multiple);
    BWI_TEMPORARY(fmpz, exponent);
    BWI_LOCAL(bwi_linear_recurrence, rest);
    const slong multiplicity = split_pole(scale, multiple, &rest, sequence, zeros, n);

    /* Enough zeros move from the power of the root into X for X / D to have the digits wanted. */
    const ulong moved = digits->wanted + fmpz_sizeinbase(scale, 10) + 1;
    fmpz_sub_si(exponent, n, multiplicity - 1);
    fmpz_mul_ui(exponent, exponent, zeros);
    fmpz_sub_ui(exponent, exponent, moved);
    if (fmpz_sgn(exponent) < 0 || fmpz_sgn(multiple) <= 0)
        return BW_OK;
    BWI_TEMPORARY(arb, logarithm);
    bwi_estimate estimate = {.logarithm = logarithm};
    BWI_TRY(judge_rest(&estimate, &rest, n, context));
    BWI_TEMPORARY(fmpz, power);
    fmpz_set_ui(power, 10);
    fmpz_pow_ui(power, power, moved);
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
static bw_status by_exact_term(bwi_digits *digits, const bwi_linear_recurrence *sequence,
                               const bwi_term_index *n, double seconds, bw_context *context)
{
    const double bits =
        bwi_recurrence_term_bits(sequence, bwi_index_estimate(n), bwi_index_bits(n));
    if (bwi_recurrence_bits_per_term(sequence) > 0 && !(bwi_gmp_seconds(bits, bits) <= seconds))
        return BW_OK;
    const bwi_cost cost = bwi_exact_terms_cost(sequence, n, 1, context->threads);
    if (cost.seconds > seconds || !bwi_affordable(context, cost))
        return BW_OK;
    BWI_TEMPORARY(fmpz, term);
    BWI_TRY(bwi_exact_terms(term, sequence, n, 1, context));
    read_term(digits, term);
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

static bw_status by_ball(bwi_digits *digits, const bwi_linear_recurrence *sequence,
                         const mpz_t index, slong precision, bw_context *context)
{
    BWI_TEMPORARY(fmpz, n);
    BWI_TEMPORARY(arb, logarithm);
    fmpz_set_mpz(n, index);
    bwi_estimate estimate = {.logarithm = logarithm};
    BWI_TRY(bwi_estimate_term(&estimate, sequence, n, precision, false, context));
    if (estimate.sign > 0)
        read_logarithm(digits, logarithm, precision);
    return digits->is_certain ? BW_OK : bwi_round_digits(digits, sequence, n, context);
}

bwi_cost bwi_recurrence_digits_cost(slong order, const bwi_term_index *k, slong precision,
                                    uint32_t threads)
{
    const double accuracy = (double)precision;
    bwi_cost cost = bwi_estimate_cost(order, bwi_index_bits(k), accuracy, threads);
    cost.seconds += 2 * BWI_LOGARITHM_PRODUCTS * bwi_gmp_seconds(accuracy, accuracy);
    return cost;
}

static bw_status read_class(bwi_digits *digits, const bwi_linear_recurrence *sequence,
                            const bwi_term_index *n, slong precision, bw_context *context)
{
    const slong order = bwi_recurrence_order(sequence);
    if (bwi_index_word(n) < (uint64_t)order) {
        read_term(digits, sequence->terms + bwi_index_word(n));
        return BW_OK;
    }
    const bwi_cost ball = bwi_recurrence_digits_cost(order, n, precision, context->threads);
    BWI_TRY(by_exact_term(digits, sequence, n, ball.seconds, context));
    if (digits->is_certain)
        return BW_OK;
    BWI_TRY(bwi_admit(context, ball, "finding the leading digits"));
    BWI_TRY(by_ball(digits, sequence, n->value, precision, context));
    if (digits->is_certain ||
        precision < bwi_first_precision(digits->wanted, INFINITY) + LAST_RESORT_SPARE_BITS)
        return BW_OK;
    return by_exact_term(digits, sequence, n, LAST_RESORT_SECONDS, context);
}

/* `part` holds the terms at first, first + stride, ..., one of which is k. */
static bw_status read_part(bwi_digits *digits, const bwi_linear_recurrence *part,
                           const bwi_term_index *k, uint64_t stride, uint64_t first,
                           slong precision, bw_context *context)
{
    const slong order = bwi_recurrence_order(part);
    if (order == 0 || (order == 1 && fmpz_equal_si(part->polynomial->coeffs, -1))) {
        read_term(digits, order == 0 ? &(fmpz){0} : part->terms);
        return BW_OK;
    }
    if (k->is_power)
        BWI_TRY(bwi_admit(context, bwi_recurrence_digits_cost(order, k, 1, context->threads),
                          "finding the digits at so large a length"));
    BWI_LOCAL(bwi_term_index, n);
    bwi_index_write_out(n.value, k);
    mpz_sub_ui(n.value, n.value, first);
    mpz_divexact_ui(n.value, n.value, stride);
    return read_class(digits, part, &n, precision, context);
}

bw_status bwi_recurrence_digits(bwi_digits *digits, const bwi_linear_recurrence *recurrence,
                                const bwi_term_index *k, slong precision, bw_context *context)
{
    digits->is_certain = false;
    const uint64_t preperiod = (uint64_t)recurrence->preperiod;
    if (bwi_index_word(k) < (uint64_t)bwi_recurrence_length(recurrence)) {
        read_term(digits, recurrence->terms + bwi_index_word(k));
        return BW_OK;
    }
    const uint64_t stride = recurrence->cycle;
    const uint64_t residue = bwi_index_residue_word(k, stride);
    const uint64_t first = preperiod + (residue + stride - preperiod % stride) % stride;
    BWI_LOCAL(bwi_linear_recurrence, part);
    BWI_TRY(bwi_recurrence_decimate(&part, recurrence, stride, first, context));
    return read_part(digits, &part, k, stride, first, precision, context);
}
