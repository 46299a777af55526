/* The residue class of k is taken exactly first, which leaves zero or one dominant root. */
#include "recurrence/growth/leading.h"

#include "arith/digits.h"
#include "base/context.h"
#include "base/system.h"
#include "recurrence/growth/estimate.h"
#include "recurrence/growth/round.h"
#include "recurrence/jump.h"
#include "recurrence/tuning.h"

/* Digits read beyond those wanted: at first, and at most. Each try takes four times as many. */
enum { FIRST_SPARE_DIGITS = 16, MOST_SPARE_DIGITS = 4096, GUARD_BITS = 32 };

/* When no ball settles the digits, the term itself is computed if that takes no longer. */
static const double LAST_RESORT_SECONDS = 60;

/* A square has fewer than 2^32 moves. */
static const double MOST_DIGITS_PER_MOVE = 10;

typedef struct {
    mpz_ptr digit_count, leading;
    uint64_t wanted;
} request;

static bw_status read_term(request ask, const fmpz_t term)
{
    fmpz_get_mpz(ask.leading, term);
    bwi_digits_of_mpz(ask.digit_count, ask.leading, ask.leading, ask.wanted);
    return BW_OK;
}

static bw_status by_exact_term(request ask, const bwi_linear_recurrence *sequence, const fmpz_t n,
                               bw_context *context)
{
    fmpz_t term;
    fmpz_init(term);
    bw_status status = bwi_recurrence_jump(term, sequence, n, context);
    if (status == BW_OK)
        status = read_term(ask, term);
    fmpz_clear(term);
    return status;
}

/* Drops all but about `kept` digits in the logarithm. What is left is no whole number, but its
 * floor is, lies within 1 of it, and starts with the same digits. */
static bool read_logarithm(request ask, const arb_t logarithm, uint64_t kept, slong accuracy)
{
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
    const bool settled =
        bwi_digits_of_ball(ask.digit_count, ask.leading, ball, ask.wanted, accuracy + GUARD_BITS);
    if (settled) {
        mpz_t more;
        mpz_init(more);
        fmpz_get_mpz(more, dropped);
        mpz_add(ask.digit_count, ask.digit_count, more);
        mpz_clear(more);
    }
    fmpz_clear(dropped);
    arb_clear(log_ten);
    arb_clear(ball);
    return settled;
}

static bwi_cost ball_cost(slong order, double index_bits, double digits, uint32_t threads)
{
    const double accuracy = BWI_BITS_PER_DIGIT * digits;
    bwi_cost cost = bwi_estimate_cost(order, index_bits, accuracy, threads);
    cost.seconds += 2 * BWI_LOGARITHM_PRODUCTS * bwi_gmp_seconds(accuracy, accuracy);
    return cost;
}

/* Tries balls of rising precision for as long as they cost less than the exact term. */
static bw_status by_balls(request ask, bool *settled, const bwi_linear_recurrence *sequence,
                          const fmpz_t n, double exact_seconds, bw_context *context)
{
    bwi_estimate estimate;
    bwi_estimate_init(&estimate, sequence, n);
    bw_status status = BW_OK;
    for (uint64_t spare = FIRST_SPARE_DIGITS;
         status == BW_OK && !*settled && spare <= MOST_SPARE_DIGITS; spare *= 4) {
        const double digits = (double)ask.wanted + (double)spare;
        const bwi_cost cost = ball_cost(bwi_recurrence_order(sequence), (double)fmpz_bits(n),
                                        digits, context->threads);
        if (cost.seconds > exact_seconds)
            break;
        status = bwi_admit(context, cost, "finding the leading digits");
        if (status != BW_OK)
            break;
        const slong accuracy = (slong)(BWI_BITS_PER_DIGIT * digits) + 1;
        status = bwi_estimate_run(&estimate, accuracy, context);
        *settled = status == BW_OK && estimate.sign > 0 &&
                   read_logarithm(ask, estimate.logarithm, ask.wanted + spare, accuracy);
        if (status == BW_OK && !*settled && spare == FIRST_SPARE_DIGITS)
            status = bwi_round_leading(ask.digit_count, ask.leading, settled, sequence, n,
                                       ask.wanted, context);
    }
    bwi_estimate_clear(&estimate);
    return status;
}

static bw_status read_class(request ask, const bwi_linear_recurrence *sequence, const fmpz_t n,
                            bw_context *context)
{
    const bwi_cost exact = bwi_recurrence_jump_cost(sequence, n);
    const bool exact_fits = bwi_affordable(context, exact);
    const bwi_cost balls = ball_cost(bwi_recurrence_order(sequence), (double)fmpz_bits(n),
                                     (double)ask.wanted + FIRST_SPARE_DIGITS, context->threads);
    if (exact_fits && exact.seconds <= balls.seconds)
        return by_exact_term(ask, sequence, n, context);
    BWI_TRY(bwi_admit(context, balls, "finding the leading digits"));
    bool settled = false;
    BWI_TRY(by_balls(ask, &settled, sequence, n, exact_fits ? exact.seconds : INFINITY, context));
    if (settled)
        return BW_OK;
    if (exact_fits && exact.seconds <= fmax(LAST_RESORT_SECONDS, balls.seconds))
        return by_exact_term(ask, sequence, n, context);
    return BWI_FAIL(context, BW_LIMIT,
                    "the digits cannot be certified: %d more digits leave them in doubt, and the "
                    "count is too large to compute",
                    MOST_SPARE_DIGITS);
}

static double index_bits(const bwi_term_index *k)
{
    if (!k->is_power)
        return (double)mpz_sizeinbase(k->value, 2);
    if (mpz_sizeinbase(k->exponent, 2) > FLINT_BITS)
        return INFINITY;
    long exponent = 0;
    const double mantissa = mpz_get_d_2exp(&exponent, k->base);
    return mpz_get_d(k->exponent) * (log2(mantissa) + (double)exponent);
}

static void write_out(fmpz_t n, const bwi_term_index *k)
{
    fmpz_set_mpz(n, k->value);
    if (!k->is_power)
        return;
    fmpz_t power;
    fmpz_init(power);
    fmpz_set_mpz(power, k->base);
    fmpz_pow_ui(power, power, mpz_get_ui(k->exponent));
    fmpz_add(n, n, power);
    fmpz_clear(power);
}

/* `part` holds the terms at first, first + stride, ..., one of which is k. */
static bw_status read_part(request ask, const bwi_linear_recurrence *part, const bwi_term_index *k,
                           uint64_t stride, uint64_t first, bw_context *context)
{
    const slong order = bwi_recurrence_order(part);
    const fmpz zero = 0;
    if (order == 0)
        return read_term(ask, &zero);
    if (order == 1 && fmpz_equal_si(part->polynomial->coeffs, -1))
        return read_term(ask, part->terms);
    if (k->is_power)
        BWI_TRY(bwi_admit(context, ball_cost(order, index_bits(k), 1, context->threads),
                          "finding the digits at so large a length"));
    fmpz_t n;
    fmpz_init(n);
    write_out(n, k);
    fmpz_sub_ui(n, n, first);
    fmpz_divexact_ui(n, n, stride);
    const bw_status status = fmpz_cmp_si(n, order) < 0
                                 ? read_term(ask, part->terms + fmpz_get_si(n))
                                 : read_class(ask, part, n, context);
    fmpz_clear(n);
    return status;
}

bw_status bwi_recurrence_leading(mpz_t digit_count, mpz_t leading,
                                 const bwi_linear_recurrence *sequence, const bwi_term_index *k,
                                 uint64_t wanted, bw_context *context)
{
    const request ask = {digit_count, leading, wanted};
    const uint64_t preperiod = (uint64_t)sequence->preperiod;
    if (!k->is_power &&
        mpz_cmp_si(k->value, sequence->preperiod + bwi_recurrence_order(sequence)) < 0)
        return read_term(ask, sequence->terms + mpz_get_ui(k->value));
    const uint64_t stride = sequence->cycle;
    const uint64_t residue = bwi_index_residue_word(k, stride);
    const uint64_t first = preperiod + (residue + stride - preperiod % stride) % stride;
    bwi_linear_recurrence part;
    bwi_recurrence_init(&part);
    bw_status status = bwi_recurrence_decimate(&part, sequence, stride, first, context);
    if (status == BW_OK)
        status = read_part(ask, &part, k, stride, first, context);
    bwi_recurrence_clear(&part);
    return status;
}

bwi_cost bwi_recurrence_leading_cost(slong order, const bwi_term_index *k, uint64_t wanted)
{
    const double digits = fmin((double)wanted, MOST_DIGITS_PER_MOVE * bwi_index_estimate(k));
    return ball_cost(order, index_bits(k), digits + FIRST_SPARE_DIGITS,
                     (uint32_t)bwi_system_cores());
}
