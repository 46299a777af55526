/* The residue class of k is taken exactly first, which leaves zero or one dominant root. */
#include "recurrence/growth/leading.h"

#include "base/context.h"
#include "recurrence/exact/decimate.h"
#include "recurrence/exact/term.h"
#include "recurrence/growth/estimate.h"
#include "recurrence/growth/round.h"
#include "recurrence/tuning.h"

static const char WORK[] = "finding the leading digits";

enum { GUARD_BITS = 32, LAST_RESORT_SPARE_BITS = 1 << 13 };

/* When so many spare bits leave doubt, the term itself is computed if that takes no longer. */
static const double LAST_RESORT_SECONDS = 60;

static void read_term(bwi_digits *digits, const fmpz_t term)
{
    fmpz_get_mpz(digits->leading, term);
    bwi_digits_of_mpz(digits->length, digits->leading, digits->leading, digits->wanted);
    digits->is_certain = true;
}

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
    fmpz_t term;
    fmpz_init(term);
    const bw_status status = bwi_exact_terms(term, sequence, n, 1, context);
    if (status == BW_OK)
        read_term(digits, term);
    fmpz_clear(term);
    return status;
}

/* Drops all but about `kept` digits in the logarithm. What is left is no whole number, but its
 * floor is, lies within 1 of it, and starts with the same digits. */
static void read_logarithm(bwi_digits *digits, const arb_t logarithm, slong accuracy)
{
    const uint64_t kept =
        FLINT_MAX(digits->wanted, (uint64_t)((double)accuracy / BWI_BITS_PER_DIGIT));
    const slong whole_bits = FLINT_MAX(0, arf_abs_bound_lt_2exp_si(arb_midref(logarithm)));
    const slong precision = whole_bits + accuracy + GUARD_BITS;
    fmpz_t dropped;
    arb_t log_ten;
    arb_t ball;
    fmpz_init(dropped);
    arb_init(log_ten);
    arb_init(ball);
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
    digits->is_certain = bwi_digits_of_ball(digits->length, digits->leading, ball, digits->wanted,
                                            accuracy + GUARD_BITS);
    if (digits->is_certain) {
        mpz_t more;
        flint_mpz_init_set_readonly(more, dropped);
        mpz_add(digits->length, digits->length, more);
        flint_mpz_clear_readonly(more);
    }
    fmpz_clear(dropped);
    arb_clear(log_ten);
    arb_clear(ball);
}

static bw_status by_ball(bwi_digits *digits, const bwi_linear_recurrence *sequence,
                         const mpz_t index, slong precision, bw_context *context)
{
    fmpz_t n;
    fmpz_init_set_readonly(n, index);
    bwi_estimate estimate;
    arb_init(estimate.logarithm);
    bw_status status = bwi_estimate_term(&estimate, sequence, n, precision, false, context);
    if (status == BW_OK && estimate.sign > 0)
        read_logarithm(digits, estimate.logarithm, precision);
    arb_clear(estimate.logarithm);
    if (status == BW_OK && !digits->is_certain)
        status = bwi_round_digits(digits, sequence, n, context);
    fmpz_clear_readonly(n);
    return status;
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
    BWI_TRY(bwi_admit(context, ball, WORK));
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
    bwi_term_index n;
    bwi_index_init(&n);
    bwi_index_write_out(n.value, k);
    mpz_sub_ui(n.value, n.value, first);
    mpz_divexact_ui(n.value, n.value, stride);
    const bw_status status = read_class(digits, part, &n, precision, context);
    bwi_index_clear(&n);
    return status;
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
    bwi_linear_recurrence part;
    bwi_recurrence_init(&part);
    bw_status status = bwi_recurrence_decimate(&part, recurrence, stride, first, context);
    if (status == BW_OK)
        status = read_part(digits, &part, k, stride, first, precision, context);
    bwi_recurrence_clear(&part);
    return status;
}
