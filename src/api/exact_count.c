/* An exact count in hand: its self-check, and the forms that are read off it. */
#include "api/evaluation.h"

enum { SELF_CHECK_BITS = 1 << 15 };
/* A scale of more bits is written out only if a ball cannot tell the digits. */
static const double SHORT_SCALE_BITS = 2000;

bool bwi_needs_self_check(const bw_answer *count)
{
    return count->number.limbs != NULL ||
           mpz_size(count->number.binary) + mpz_size(count->denominator) >=
               SELF_CHECK_BITS / GMP_NUMB_BITS;
}

/* A wrong count passes only if the prime divides its error. An error below 2^b has at most b / 60
 * prime factors of 61 bits, out of more than 2^54 such primes: for a billion digits, a chance below
 * 2^-28 even for the worst error, and about 2^-60 for one that chance made. */
bw_status bwi_check_residue(const bw_answer *count, const bwi_scale *scale, uint64_t prime,
                            uint64_t residue, bw_context *context)
{
    const uint64_t found = bwi_answer_residue(count, scale, prime);
    if (found == residue)
        return BW_OK;
    return BWI_FAIL(context, BW_MISMATCH,
                    "self-check failed: modulo %" PRIu64 " the count's digits give %" PRIu64
                    " but the modular route gives %" PRIu64
                    "; this is a bug or faulty hardware, so no answer is given",
                    prime, found, residue);
}

void bwi_answer_of_digits(bw_answer *answer, const mpz_t digits, const bwi_form *form)
{
    mpz_set(answer->number.binary, digits);
    bwi_answer_take_sign(answer);
    if (form->kind == BW_FORM_DECIMAL) {
        answer->places = form->wanted_digits;
        answer->width = answer->places + 1;
    }
}

static bw_status keep_digits(bw_answer *answer, bwi_scale *scale, const bwi_form *form,
                             bw_context *context)
{
    BWI_TEMPORARY(mpz, count);
    BWI_LOCAL(bwi_digits, digits, form->wanted_digits);
    digits.is_rounding = form->kind == BW_FORM_DECIMAL;
    digits.scale = scale;
    const slong precision = bwi_first_precision(form->wanted_digits, INFINITY);
    if (scale->count > 0 && bwi_scale_bits(scale) > fmax(SHORT_SCALE_BITS, (double)precision)) {
        BWI_TRY(
            bwi_admit(context, bwi_conversion_cost((double)precision, 1), "finding the digits"));
        BWI_TRY(bwi_answer_get_mpz(count, answer, context));
        BWI_TEMPORARY(arb, ball);
        bwi_ball_set_mpz(ball, count);
        bwi_digits_read(&digits, ball, precision);
    }
    if (!digits.is_certain) {
        if (scale->count > 0)
            BWI_TRY(bwi_answer_write_out(answer, scale, context));
        BWI_TRY(bwi_answer_get_mpz(count, answer, context));
        if (mpz_sgn(answer->denominator) == 0)
            mpz_set_ui(answer->denominator, 1);
        bwi_digits_read_exact(&digits, count, answer->denominator);
    }
    bwi_answer_reset(answer);
    bwi_answer_of_digits(answer, form->kind == BW_FORM_DIGITS ? digits.length : digits.leading,
                         form);
    return BW_OK;
}

static void keep_trailing(bw_answer *answer, const bwi_form *form, mpz_t count)
{
    mpz_ptr value = answer->number.binary;
    answer->is_negative = mpz_sgn(count) < 0;
    mpz_abs(value, count);
    if (bwi_digit_count(value) > form->wanted_digits) {
        mpz_ui_pow_ui(count, 10, form->wanted_digits);
        mpz_mod(value, value, count);
        answer->width = form->wanted_digits;
    }
}

bw_status bwi_answer_of_count(bw_answer *answer, bwi_scale *scale, const bwi_form *form,
                              bw_context *context)
{
    if (form->kind == BW_FORM_EXACT)
        return BW_OK;
    if (form->doubts_integers && scale->count > 0) {
        BWI_TRY(bwi_answer_write_out(answer, scale, context));
        BWI_TRY(mpz_sgn(answer->denominator) != 0 ? bwi_form_accept_fractions(form, context)
                                                  : BW_OK);
    }
    if (bwi_form_is_of_a_ball(form))
        return keep_digits(answer, scale, form, context);
    if (form->kind == BW_FORM_TRAILING && scale->count > 0)
        BWI_TRY(bwi_answer_write_out(answer, scale, context));
    BWI_TEMPORARY(mpz, count);
    BWI_TRY(bwi_answer_get_mpz(count, answer, context));
    bwi_answer_reset(answer);
    mpz_ptr value = answer->number.binary;
    if (form->kind == BW_FORM_TRAILING) {
        keep_trailing(answer, form, count);
    } else if (form->kind == BW_FORM_RESIDUE) {
        mpz_swap(value, count);
        return bwi_scale_residue(value, scale, form->modulus) ? BW_OK : bwi_fail_to_invert(context);
    } else if (mpz_sgn(count) == 0) {
        answer->is_infinite = true;
    } else {
        mpz_set_ui(value, mpz_remove(value, count, form->parameter));
        bwi_scale_valuation(value, scale, form->parameter);
        bwi_answer_take_sign(answer);
    }
    return BW_OK;
}
