#include "base/memory.h"
#include "tests/text/reading.h"
#include "text/value.h"

static const char *const VALUES[][2] = {
    {"1_000_000", "1000000"},
    {"1e18", "1000000000000000000"},
    {"2.5e9", "2500000000"},
    {"10**18", "1000000000000000000"},
    {"1e9+7", "1000000007"},
    {"2^64-1", "18446744073709551615"},
    {"3*(10^9+7)", "3000000021"},
    {"+7", "7"},
    {"0xff", "255"},
    {"0X1e+5", "35"},
    {"010", "10"},
    {"2^3^2", "512"},
    {"-2^2", "-4"},
    {"(-2)^3", "-8"},
    {"2*-3", "-6"},
    {"1--2", "3"},
    {"10-3-2", "5"},
    {"1.00E+01", "10"},
    {"100e-2", "1"},
    {"0.0", "0"},
    {"0.05e2", "5"},
    {"9007199254740993.0", "9007199254740993"},
    {"1.0000000000000001e16", "10000000000000001"},
    {"-9223372036854775808", "-9223372036854775808"},
    {"0e99999999999999999999", "0"},
    {"0^10^30", "0"},
    {"1^10^30", "1"},
    {"(-1)^(10^30+1)", "-1"},
    {"5^0", "1"},
    {"2^3000000-2^3000000+5", "5"},
    {"10^10^18", "10^1000000000000000000"},
    {"10^10^18+1e9+7", "10^1000000000000000000+1000000007"},
    {"(1+2)**1e7-1-1", "3^10000000-2"},
};

START_TEST(has_its_exact_value)
{
    bwi_value value;
    bwi_string text = {0};
    bwi_value_init(&value);
    assert_ok(bwi_parse_expression(&value, bwi_span_of(VALUES[_i][0]), BWI_POWERS_KEPT_IF_LARGE,
                                   test_context));
    bwi_value_write(&value, 0, bwi_string_sink, &text);
    ck_assert_str_eq(text_of(&text), VALUES[_i][1]);
    bwi_string_clear(&text);
    bwi_value_clear(&value);
}
END_TEST

static const struct {
    const char *text;
    bw_status status;
    const char *cause;
} REFUSED[] = {
    {"", BW_INVALID, "missing"},
    {"1.5", BW_INVALID, "not an integer"},
    {"1e-3", BW_INVALID, "not an integer"},
    {"1.5*2", BW_INVALID, "not an integer"},
    {"1e-99999999999999999999", BW_INVALID, "not an integer"},
    {"2^-1", BW_INVALID, "negative"},
    {"1^-1", BW_INVALID, "negative"},
    {"0^0", BW_INVALID, "no value"},
    {"1 + 2", BW_INVALID, "' '"},
    {"1__0", BW_INVALID, "'_'"},
    {"1_", BW_INVALID, "'_'"},
    {"1e", BW_INVALID, "'e'"},
    {"0x", BW_INVALID, "'x'"},
    {"--1", BW_INVALID, "'-'"},
    {"2***3", BW_INVALID, "'*'"},
    {"(1", BW_INVALID, "too soon"},
    {"(2)(3)", BW_INVALID, "'('"},
    {"6/2", BW_INVALID, "'/'"},
    {"inf", BW_INVALID, "not a number"},
    {"1e1000000000", BW_LIMIT, "too large"},
    {"1e99999999999999999999", BW_LIMIT, "too large"},
    {"2*10^10^18", BW_LIMIT, "A^B+C"},
    {"10^10^18*2", BW_LIMIT, "too large"},
    {"9^9^9^9", BW_LIMIT, "too large"},
    {"(-2)^10^400", BW_LIMIT, "too large"},
    {"10^10^18+10^10^18", BW_LIMIT, "too large"},
    {"1*2^4e7*2^4e7", BW_LIMIT, "too large"},
    {"0+2^6e7-2^6e7+2^6e7", BW_LIMIT, "too long"},
};

START_TEST(is_refused_with_its_cause)
{
    bwi_value value;
    bwi_value_init(&value);
    assert_status(bwi_parse_expression(&value, bwi_span_of(REFUSED[_i].text),
                                       BWI_POWERS_KEPT_IF_LARGE, test_context),
                  REFUSED[_i].status);
    assert_contains(bw_context_message(test_context), REFUSED[_i].cause);
    bwi_value_clear(&value);
}
END_TEST

START_TEST(depth_is_limited)
{
    const size_t depth = BWI_MAX_EXPRESSION_DEPTH + (size_t)_i;
    bwi_string text = {0};
    mpz_t number;
    mpz_init(number);
    for (size_t i = 0; i <= 2 * depth; i++)
        append_text(&text, i < depth ? "(" : i == depth ? "7" : ")");
    assert_status(bwi_parse_integer(number, bwi_string_span(&text), test_context),
                  _i == 0 ? BW_OK : BW_LIMIT);
    assert_mpz_is(number, _i == 0 ? "7" : "0");
    mpz_clear(number);
    bwi_string_clear(&text);
}
END_TEST

/* How tightly the text of an operation binds. */
enum { SUM, PRODUCT, SIGNED, POWER, ATOM };

/* Writes a random tree with only the brackets it needs, and works out its value from the tree. */
static void write_tree(mpz_t value, bwi_string *text, int depth, int least_binding)
{
    const int binding = depth == 0 ? ATOM : (int)random_between(SUM, ATOM);
    const bool flip = random_between(0, 1) == 1;
    char digits[64];
    mpz_t other;
    mpz_init(other);
    append_text(text, binding < least_binding ? "(" : "");
    if (binding == ATOM) {
        random_mpz(value, 70);
        gmp_snprintf(digits, sizeof digits, flip ? "%Zd" : "0x%Zx", value);
        append_text(text, digits);
    } else if (binding == POWER) {
        write_tree(value, text, depth - 1, ATOM);
        append_text(text, flip ? "^2" : "**3^1");
        mpz_pow_ui(value, value, flip ? 2 : 3);
    } else if (binding == SIGNED) {
        append_text(text, "-");
        write_tree(value, text, depth - 1, POWER);
        mpz_neg(value, value);
    } else {
        write_tree(value, text, depth - 1, binding);
        append_text(text, binding == PRODUCT ? "*" : flip ? "+" : "-");
        write_tree(other, text, depth - 1, binding + 1);
        (binding == PRODUCT ? mpz_mul : flip ? mpz_add : mpz_sub)(value, value, other);
    }
    append_text(text, binding < least_binding ? ")" : "");
    mpz_clear(other);
}

START_TEST(a_random_tree_reads_back)
{
    bwi_string text = {0};
    mpz_t wanted, got;
    mpz_inits(wanted, got, NULL);
    for (int round = 0; round < test_rounds(3000); round++) {
        text.length = 0;
        write_tree(wanted, &text, 5, SUM);
        if (bwi_parse_integer(got, bwi_string_span(&text), test_context) != BW_OK ||
            mpz_cmp(got, wanted) != 0)
            ck_abort_msg("%s is misread", text_of(&text));
    }
    mpz_clears(wanted, got, NULL);
    bwi_string_clear(&text);
}
END_TEST

/* With no terms, `last` is part of the message. */
static const struct {
    const char *text;
    uint64_t terms;
    const char *last;
} RANGES[] = {
    {"0..20", 21, "20"},
    {"5..5", 1, "5"},
    {"0..31..2", 16, "30"},
    {"1..2..1e30", 1, "1"},
    {"1e20..1e20+2", 3, "100000000000000000002"},
    {"5..4", 0, "backward"},
    {"1..", 0, "both ends"},
    {"..5", 0, "both ends"},
    {"1..5..0", 0, "step"},
    {"1..5..", 0, "missing"},
    {"1...5", 0, "not a number"},
    {"1..5..1..2", 0, "'.'"},
    {"0..2^63", 0, "limit"},
};

START_TEST(a_range_has_its_terms)
{
    bwi_value value;
    bwi_value_init(&value);
    const bw_status status = bwi_parse_range(&value, bwi_span_of(RANGES[_i].text), test_context);
    ck_assert((status == BW_OK) == (RANGES[_i].terms > 0));
    if (status == BW_OK) {
        ck_assert_uint_eq(value.terms, RANGES[_i].terms);
        bwi_value_get_mpz(value.base, &value, value.terms - 1);
        assert_mpz_is(value.base, RANGES[_i].last);
    } else {
        assert_contains(bw_context_message(test_context), RANGES[_i].last);
    }
    bwi_value_clear(&value);
}
END_TEST

TEST_SUITE(expression)
{
    tcase_add_loop_test(tests, has_its_exact_value, 0, BWI_LENGTH(VALUES));
    tcase_add_loop_test(tests, is_refused_with_its_cause, 0, BWI_LENGTH(REFUSED));
    tcase_add_loop_test(tests, depth_is_limited, 0, 2);
    tcase_add_test(tests, a_random_tree_reads_back);
    tcase_add_loop_test(tests, a_range_has_its_terms, 0, BWI_LENGTH(RANGES));
}
