#include <string.h>

#include "arith/certify.h"
#include "tests/support/support.h"

/* Often at or next to a round number, where a ball can straddle a change of digits. */
static void draw_value(mpz_t value)
{
    if (random_between(0, 1) == 0) {
        random_mpz(value, (uint64_t)random_between(1, 300));
        return;
    }
    mpz_ui_pow_ui(value, 10, (uint64_t)random_between(1, 80));
    mpz_mul_ui(value, value, (uint64_t)random_between(1, 12));
    mpz_sub_ui(value, value, 2);
    mpz_add_ui(value, value, (uint64_t)random_between(0, 4));
}

static void compare_with_text(const mpz_t count, const mpz_t leading, const mpz_t value,
                              size_t wanted)
{
    char text[128];
    mpz_get_str(text, 10, value);
    ck_assert_uint_eq(mpz_get_ui(count), strlen(text));
    text[wanted] = '\0';
    assert_mpz_is(leading, text);
}

START_TEST(digits_are_right_or_withheld)
{
    mpz_t value;
    mpz_t count;
    mpz_t leading;
    mpz_inits(value, count, leading, NULL);
    arb_t ball;
    arb_init(ball);
    int certain = 0;
    const int rounds = test_rounds(2000);
    for (int round = 0; round < rounds; round++) {
        draw_value(value);
        const size_t wanted = (size_t)random_between(1, 100);
        const slong precision = random_between(8, 500);
        bwi_digits_of_mpz(count, leading, value, wanted);
        compare_with_text(count, leading, value, wanted);
        mag_zero(arb_radref(ball));
        arf_set_mpz(arb_midref(ball), value);
        arb_div_ui(ball, ball, 3, precision);
        arb_mul_ui(ball, ball, 3, precision);
        BWI_LOCAL(bwi_digits, digits, wanted);
        bwi_digits_read(&digits, ball, precision);
        if (digits.is_certain) {
            compare_with_text(digits.length, digits.leading, value, wanted);
            certain++;
        }
    }
    ck_assert_int_ge(certain, rounds / 2);
    arb_clear(ball);
    mpz_clears(value, count, leading, NULL);
}
END_TEST

/* From PARI/GP: 2^(10^18) has floor(10^18 log10(2)) + 1 digits. */
START_TEST(digits_of_a_huge_power)
{
    BWI_LOCAL(bwi_digits, digits, 10);
    arb_t ball;
    arb_init(ball);
    arb_one(ball);
    arb_mul_2exp_si(ball, ball, 1000000000000000000);
    bwi_digits_read(&digits, ball, 64);
    ck_assert(digits.is_certain);
    assert_mpz_is(digits.length, "301029995663981196");
    assert_mpz_is(digits.leading, "1635832735");
    arb_clear(ball);
}
END_TEST

TEST_SUITE(digits)
{
    tcase_add_test(tests, digits_are_right_or_withheld);
    tcase_add_test(tests, digits_of_a_huge_power);
}
