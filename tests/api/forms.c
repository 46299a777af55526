/* By way of GMP's decimal text, which the library does not use. */
#include "tests/api/forms.h"

#include "text/span.h"

static void write_valuation(char *text, mpq_t count, uint64_t prime)
{
    long exponent = 0;
    for (; mpq_sgn(count) != 0 && mpz_divisible_ui_p(mpq_numref(count), prime); exponent++)
        mpz_divexact_ui(mpq_numref(count), mpq_numref(count), prime);
    for (; mpz_divisible_ui_p(mpq_denref(count), prime); exponent--)
        mpz_divexact_ui(mpq_denref(count), mpq_denref(count), prime);
    gmp_sprintf(text, mpq_sgn(count) == 0 ? "inf" : "%ld", exponent);
}

/* Adds a half and rounds down, and takes 1 off if that was a tie and the result is odd. */
static void write_decimal(char *text, mpq_t count, int places)
{
    mpz_ptr above = mpq_numref(count), below = mpq_denref(count);
    const bool is_negative = mpq_sgn(count) < 0;
    BWI_TEMPORARY(mpz, unit);
    mpz_ui_pow_ui(unit, 10, (uint64_t)places);
    mpz_abs(above, above);
    mpz_mul(above, above, unit);
    mpz_mul_ui(above, above, 2);
    mpz_add(above, above, below);
    mpz_mul_ui(below, below, 2);
    mpz_fdiv_qr(above, below, above, below);
    mpz_sub_ui(above, above, mpz_sgn(below) == 0 && mpz_odd_p(above));
    const char *sign = is_negative && mpz_sgn(above) != 0 ? "-" : "";
    mpz_fdiv_qr(above, below, above, unit);
    gmp_sprintf(text, places == 0 ? "%s%Zd" : "%s%Zd.%0*Zd", sign, above, places, below);
}

static void write_form(char *text, form wanted, mpq_t count)
{
    char *digits = text + (mpq_sgn(count) < 0);
    const size_t length = strlen(mpq_get_str(text, 10, count)) - (size_t)(digits - text);
    const size_t dropped = length > wanted.parameter ? length - wanted.parameter : 0;
    BWI_TEMPORARY(mpz, modulus);
    mpz_set_ui(modulus, wanted.parameter);
    if (wanted.form == BW_FORM_RESIDUE) {
        ck_assert(mpz_invert(mpq_denref(count), mpq_denref(count), modulus) != 0);
        mpz_mul(mpq_numref(count), mpq_numref(count), mpq_denref(count));
        gmp_sprintf(text, "%lu", mpz_fdiv_ui(mpq_numref(count), wanted.parameter));
    } else if (wanted.form == BW_FORM_VALUATION) {
        write_valuation(text, count, wanted.parameter);
    } else if (wanted.form == BW_FORM_DECIMAL) {
        write_decimal(text, count, (int)wanted.parameter);
    } else if (wanted.form == BW_FORM_DIGITS) {
        gmp_sprintf(text, "%zu", length);
    } else if (wanted.form == BW_FORM_LEADING) {
        digits[length - dropped] = '\0';
    } else if (wanted.form == BW_FORM_TRAILING) {
        memmove(digits, digits + dropped, length - dropped + 1);
    }
}

void assert_form(const bw_answer *answer, form wanted, const mpq_t count, const char *label)
{
    BWI_TEMPORARY(mpq, spoilt);
    mpq_set(spoilt, count);
    BWI_FREED char *expected = bwi_new(
        mpz_sizeinbase(mpq_numref(count), 10) + mpz_sizeinbase(mpq_denref(count), 10) + 100, 1);
    write_form(expected, wanted, spoilt);
    BWI_SCOPED(bwi_string_clear) bwi_string got = {0};
    assert_ok(bw_answer_write(answer, bwi_string_sink, &got, test_context));
    if (got.text == NULL || strcmp(got.text, expected) != 0)
        ck_abort_msg("form %d of %" PRIu64 ": got %.60s, wanted %.60s; %s", wanted.form,
                     wanted.parameter, got.text, expected, label);
    if (wanted.form == BW_FORM_EXACT) {
        assert_ok(bw_answer_get_mpq(spoilt, answer, test_context));
        ck_assert(mpq_equal(spoilt, count));
    }
}

void assert_integer_form(const bw_answer *answer, form wanted, const mpz_t count)
{
    BWI_TEMPORARY(mpq, fraction);
    mpq_set_z(fraction, count);
    assert_form(answer, wanted, fraction, "");
}
