#include "tests/text/reading.h"

/* The text; its value, or NULL if it is refused; and from a file, "" if that is the same. */
static const char *const FRACTIONS[][3] = {
    {"-7", "-7", ""},
    {"1e9+7", "1000000007", ""},
    {"6/-8", "-3/4", ""},
    {"2*3/2**3", "3/4", ""},
    {"(1+2)/(2*3)", "1/2", ""},
    {"(1/2)", "1/2", ""},
    {"0.125", "1/8", ""},
    {"-0.0", "0", ""},
    {"+20.", "20", ""},
    {"-.5", "-1/2", ""},
    {"100.0100", "10001/100", ""},
    {"1e-05", "1/100000", ""},
    {"1.5*^-2", "3/200", ""},
    {"25e-21", "1/40000000000000000000", ""},
    {"0e-99999999999", "0", ""},
    {"123456789012345678901234567890", "123456789012345678901234567890", ""},
    {"1.000000007000000000e+09", "1000000007", ""},
    {"1.2e+09", "1200000000", ""},
    {"1.25e9", "1250000000", ""},
    {"1.250e+03", "1250", ""},
    {"0.333333333333", "333333333333/1000000000000", ""},
    {"1.000000000000000056e-01", "125000000000000007/1250000000000000000", "1/10"},
    {"-9.999999999999999161e+22", "-99999999999999991610000", "-100000000000000000000000"},
    {"0.3333333333333", "3333333333333/10000000000000", NULL},
    {"0.30000000000000004", "7500000000000001/25000000000000000", NULL},
    {"1.00000001e+09", "1000000010", NULL},
    {"2*1.23457E+18", "2469140000000000000", NULL},
    {"1+1/2", NULL, NULL},
    {"1/2+1", NULL, NULL},
    {"1/2*3", NULL, NULL},
    {"1/2/3", NULL, NULL},
    {"1/0", NULL, NULL},
    {"1/", NULL, NULL},
    {"/", NULL, NULL},
    {".", NULL, NULL},
    {"1e+-2", NULL, NULL},
    {"1.2.3", NULL, NULL},
    {"nan", NULL, NULL},
    {"", NULL, NULL},
};

static void check_fraction(bw_status status, const fmpq_t value, const char *wanted)
{
    assert_status(status, wanted == NULL ? BW_INVALID : BW_OK);
    BWI_FREED char *text = fmpq_get_str(NULL, 10, value);
    if (wanted != NULL)
        ck_assert_str_eq(text, wanted);
}

START_TEST(reads_as_written_and_as_printed)
{
    const bwi_span text = bwi_span_of(FRACTIONS[_i][0]);
    const char *written = FRACTIONS[_i][1], *printed = FRACTIONS[_i][2];
    printed = printed != NULL && *printed == '\0' ? written : printed;
    BWI_TEMPORARY(fmpq, value);
    check_fraction(bwi_parse_fraction(value, text, test_context), value, written);
    check_fraction(bwi_parse_printed_fraction(value, text, false, test_context), value, printed);
    check_fraction(bwi_parse_printed_fraction(value, text, true, test_context), value,
                   printed == NULL ? written : printed);
}
END_TEST

START_TEST(a_short_decimal_survives_a_double)
{
    BWI_TEMPORARY(fmpq, value);
    BWI_TEMPORARY(fmpq, wanted);
    for (int round = 0; round < test_rounds(2000); round++) {
        const int64_t most = (int64_t)n_pow(10, (ulong)random_between(1, 12)) - 1;
        const int64_t digits = random_between(-most, most), places = random_between(0, 40);
        char text[64];
        snprintf(text, sizeof text, "%" PRId64 "e-%" PRId64, digits, places);
        snprintf(text, sizeof text, "%.*e", (int)random_between(16, 30), strtod(text, NULL));
        fmpq_set_si(wanted, 1, 10);
        fmpq_pow_si(wanted, wanted, places);
        fmpq_mul_si(wanted, wanted, digits);
        assert_ok(bwi_parse_printed_fraction(value, bwi_span_of(text), false, test_context));
        ck_assert_msg(fmpq_equal(value, wanted), "misread %s", text);
    }
}
END_TEST

START_TEST(a_huge_power_of_ten_is_past_the_limit)
{
    BWI_TEMPORARY(fmpq, value);
    assert_status(bwi_parse_fraction(value, bwi_span_of("1e-999999999"), test_context), BW_LIMIT);
}
END_TEST

TEST_SUITE(fraction)
{
    tcase_add_loop_test(tests, reads_as_written_and_as_printed, 0, BWI_LENGTH(FRACTIONS));
    tcase_add_test(tests, a_short_decimal_survives_a_double);
    tcase_add_test(tests, a_huge_power_of_ten_is_past_the_limit);
}
