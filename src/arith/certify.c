#include "arith/certify.h"

/* ---- Digits ---- */

/* Terms can cancel to any depth, and a count that is next to a round number is certain at none. So
 * each try has more bits to spare than the one before, up to a limit. */
enum { RADIX = 10, GUARD_BITS = 64, SPARE_GROWTH = 8, MOST_SPARE_BITS = 1 << 15 };

uint64_t bwi_digit_count(const mpz_t value)
{
    const uint64_t at_most = mpz_sizeinbase(value, RADIX); /* right, or one too many */
    if (at_most == 1)
        return 1;
    BWI_TEMPORARY(mpz, least);
    mpz_ui_pow_ui(least, RADIX, at_most - 1);
    return mpz_cmpabs(value, least) < 0 ? at_most - 1 : at_most;
}

void bwi_digits_of_mpz(mpz_t digit_count, mpz_t leading, const mpz_t value, uint64_t wanted)
{
    const uint64_t digits = bwi_digit_count(value);
    BWI_TEMPORARY(mpz, dropped);
    mpz_ui_pow_ui(dropped, RADIX, digits > wanted ? digits - wanted : 0);
    mpz_tdiv_q(leading, value, dropped);
    mpz_set_ui(digit_count, digits);
}

/* How many digits to drop so that `wanted` or a few more are left. Needs no certainty: it is only
 * where the caller cuts. */
static void choose_shift(fmpz_t shift, const arb_t ball, uint64_t wanted)
{
    const fmpz *bits = ARF_EXPREF(arb_midref(ball));
    const slong precision = (slong)fmpz_bits(bits) + GUARD_BITS;
    BWI_TEMPORARY(arb, digits);
    BWI_TEMPORARY(arb, log_ten);
    arb_const_log2(digits, precision);
    arb_const_log10(log_ten, precision);
    arb_mul_fmpz(digits, digits, bits, precision);
    arb_div(digits, digits, log_ten, precision);
    arf_get_fmpz(shift, arb_midref(digits), ARF_RND_FLOOR);
    fmpz_sub_ui(shift, shift, wanted);
    fmpz_sub_ui(shift, shift, 1);
    if (fmpz_sgn(shift) < 0)
        fmpz_zero(shift);
}

/* Whole numbers between which floor(value / 10^shift) lies. False if the ball is too wide. */
static bool bound_quotient(mpz_t low, mpz_t high, const arb_t ball, const fmpz_t shift,
                           slong precision)
{
    const slong working = precision + (slong)fmpz_bits(shift) + GUARD_BITS;
    BWI_TEMPORARY(arb, scaled);
    arb_set_ui(scaled, RADIX);
    arb_pow_fmpz(scaled, scaled, shift, working);
    arb_div(scaled, ball, scaled, working);
    if (!arb_is_finite(scaled) || mag_cmp_2exp_si(arb_radref(scaled), GUARD_BITS) >= 0)
        return false;
    BWI_TEMPORARY(arf, bound);
    BWI_TEMPORARY(fmpz, whole);
    arb_get_lbound_arf(bound, scaled, working);
    /* With no shift, the value is itself a whole number. */
    arf_get_fmpz(whole, bound, fmpz_is_zero(shift) ? ARF_RND_CEIL : ARF_RND_FLOOR);
    fmpz_get_mpz(low, whole);
    arb_get_ubound_arf(bound, scaled, working);
    arf_get_fmpz(whole, bound, ARF_RND_FLOOR);
    fmpz_get_mpz(high, whole);
    return mpz_sgn(low) > 0;
}

/* The digit count never falls as a number grows, nor do the leading digits at one count. So what
 * both bounds agree on holds for everything between them. */
static void read_magnitude(bwi_digits *digits, const arb_t ball, slong precision)
{
    digits->is_certain = arb_contains_zero(ball) && mag_cmp_2exp_si(arb_radref(ball), -1) < 0;
    mpz_set_ui(digits->length, 1);
    mpz_set_ui(digits->leading, 0);
    if (!arb_is_finite(ball) || !arb_is_positive(ball))
        return;
    BWI_TEMPORARY(fmpz, shift);
    BWI_TEMPORARY(mpz, high);
    BWI_TEMPORARY(mpz, length);
    choose_shift(shift, ball, digits->wanted);
    if (!bound_quotient(digits->leading, high, ball, shift, precision))
        return;
    bwi_digits_of_mpz(digits->length, digits->leading, digits->leading, digits->wanted);
    bwi_digits_of_mpz(length, high, high, digits->wanted);
    digits->is_certain = mpz_cmp(digits->length, length) == 0 &&
                         mpz_cmp(digits->leading, high) == 0 &&
                         (fmpz_is_zero(shift) || mpz_cmp_ui(length, digits->wanted) >= 0);
    fmpz_get_mpz(digits->length, shift);
    mpz_add(digits->length, digits->length, length);
}

/* The nearest integer is certain if the ball holds no half, or holds nothing else. */
static void read_rounding(bwi_digits *digits, arb_t ball, slong precision)
{
    BWI_TEMPORARY(arb, power);
    BWI_TEMPORARY(fmpz, nearest);
    BWI_TEMPORARY(mag, size);
    arb_get_mag_lower(size, ball);
    digits->whole_bits = fmax(digits->whole_bits, mag_get_d_log2_approx(size));
    arb_ui_pow_ui(power, RADIX, digits->wanted, precision + GUARD_BITS);
    arb_mul(ball, ball, power, precision + GUARD_BITS);
    digits->is_certain = arb_is_finite(ball) && mag_cmp_2exp_si(arb_radref(ball), -1) < 0 &&
                         arf_cmpabs_2exp_si(arb_midref(ball), precision + GUARD_BITS) < 0;
    if (!digits->is_certain)
        return;
    if (arf_cmpabs_2exp_si(arb_midref(ball), -2) > 0)
        arf_get_fmpz(nearest, arb_midref(ball), ARF_RND_NEAR);
    fmpz_get_mpz(digits->leading, nearest);
    arb_sub_fmpz(ball, ball, nearest, precision + GUARD_BITS);
    arb_abs(ball, ball);
    arb_set_d(power, 0.5);
    digits->is_certain = arb_is_exact(ball) || arb_lt(ball, power);
}

void bwi_digits_read(bwi_digits *digits, const arb_t ball, slong precision)
{
    BWI_TEMPORARY(arb, count);
    arb_set(count, ball);
    if (digits->scale != NULL)
        bwi_scale_ball(count, digits->scale, precision);
    const bool is_negative = arb_is_negative(count);
    if (is_negative)
        arb_neg(count, count);
    if (digits->is_rounding)
        read_rounding(digits, count, precision);
    else
        read_magnitude(digits, count, precision);
    if (is_negative)
        mpz_neg(digits->leading, digits->leading);
}

void bwi_digits_read_exact(bwi_digits *digits, const mpz_t numerator, const mpz_t denominator)
{
    digits->is_certain = true;
    if (!digits->is_rounding) {
        bwi_digits_of_mpz(digits->length, digits->leading, numerator, digits->wanted);
        return;
    }
    BWI_TEMPORARY(mpz, rest);
    mpz_ui_pow_ui(rest, RADIX, digits->wanted);
    mpz_mul(rest, rest, numerator);
    mpz_fdiv_qr(digits->leading, rest, rest, denominator);
    mpz_mul_2exp(rest, rest, 1);
    const int side = mpz_cmp(rest, denominator);
    mpz_add_ui(digits->leading, digits->leading,
               side > 0 || (side == 0 && mpz_odd_p(digits->leading)));
}

void bwi_digits_init(bwi_digits *digits, uint64_t wanted)
{
    *digits = (bwi_digits){.wanted = wanted};
    mpz_inits(digits->length, digits->leading, NULL);
}

void bwi_digits_clear(bwi_digits *digits)
{
    mpz_clears(digits->length, digits->leading, NULL);
}

/* Past the most bits that a number can have, no method has a price that is allowed. */
slong bwi_first_precision(uint64_t wanted, double bits)
{
    return (slong)fmin(fmin((double)wanted * M_LN10 / M_LN2, bits), 2 * BWI_MAX_BITS) + GUARD_BITS;
}

bw_status bwi_certify_digits(bwi_digits *digits, double bits, bwi_digits_try_fn attempt, void *data,
                             bw_context *context)
{
    const slong needed = bwi_first_precision(digits->wanted, bits) - GUARD_BITS;
    for (slong spare = GUARD_BITS; spare <= MOST_SPARE_BITS;) {
        const double whole = digits->whole_bits;
        BWI_TRY(attempt(data, digits, (slong)whole + needed + spare));
        if (digits->is_certain)
            return BW_OK;
        if (digits->whole_bits > BWI_MAX_BITS)
            return BWI_FAIL(context, BW_LIMIT,
                            "the value has over 10^%.0f digits before the point, too many to write",
                            floor(log10(fmin(digits->whole_bits, DBL_MAX) * log10(2))));
        /* A try that has only shown how long the count is has not failed for want of spare bits. */
        if (digits->whole_bits < whole + (double)spare / 2)
            spare *= SPARE_GROWTH;
    }
    return BWI_FAIL(context, BW_LIMIT,
                    "the digits cannot be certified: %d more bits leave them in doubt, so the "
                    "count is %s",
                    MOST_SPARE_BITS,
                    digits->is_rounding ? "at or next to a tie between two roundings"
                                        : "0 or next to a round number");
}

/* ---- Valuations ---- */

enum { MOST_POWER_BITS = 1 << 20 };

void bwi_valuation_init(bwi_valuation *valuation, const mpz_t prime)
{
    *valuation = (bwi_valuation){.prime = prime};
    mpz_init(valuation->exponent);
}

void bwi_valuation_clear(bwi_valuation *valuation)
{
    mpz_clear(valuation->exponent);
}

void bwi_valuation_read(bwi_valuation *valuation, const mpz_t residue)
{
    valuation->is_certain = mpz_sgn(residue) != 0;
    if (valuation->is_certain)
        mpz_set_ui(valuation->exponent, mpz_remove(valuation->exponent, residue, valuation->prime));
}

void bwi_prime_power_within(mpz_t power, const mpz_t prime, size_t bits)
{
    const size_t exponent = bits / mpz_sizeinbase(prime, 2);
    mpz_pow_ui(power, prime, exponent > 0 ? exponent : 1);
}

bw_status bwi_find_valuation(bwi_valuation *valuation, size_t first_bits,
                             bwi_valuation_try_fn attempt, void *data, bw_context *context)
{
    BWI_TEMPORARY(mpz, power);
    bwi_prime_power_within(power, valuation->prime, first_bits);
    BWI_TRY(attempt(data, valuation, power));
    while (!valuation->is_certain) {
        const size_t bits = mpz_sizeinbase(power, 2);
        if (2 * bits > MOST_POWER_BITS)
            return BWI_FAIL(context, BW_LIMIT,
                            "the count is 0 modulo a power of %zu bits, and only the exact count "
                            "can tell more",
                            bits);
        mpz_mul(power, power, power);
        BWI_TRY(attempt(data, valuation, power));
    }
    return BW_OK;
}
