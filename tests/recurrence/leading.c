#include "tests/recurrence/samples.h"

#include <string.h>

#include <flint/fmpz_vec.h>

#include "base/memory.h"
#include "recurrence/growth/growth.h"

typedef struct {
    const bwi_linear_recurrence *sequence;
    const bwi_term_index *k;
} far_term;

static bw_status try_digits(void *data, bwi_digits *digits, slong precision)
{
    const far_term *term = data;
    return bwi_recurrence_digits(digits,
                                 &(bwi_rational_recurrence){*term->sequence, {1}, {1}, false},
                                 term->k, precision, test_context);
}

static bw_status certify(bwi_digits *found, const bwi_linear_recurrence *sequence,
                         const bwi_term_index *k)
{
    return bwi_certify_digits(found, INFINITY, try_digits, &(far_term){sequence, k}, test_context);
}

static void assert_digits_of(bwi_digits *found, const fmpz_t term, uint64_t wanted)
{
    char *text = fmpz_get_str(NULL, 10, term);
    const size_t sign = fmpz_sgn(term) < 0;
    const size_t length = strlen(text) - sign;
    ck_assert_uint_eq(mpz_get_ui(found->length), length);
    text[sign + FLINT_MIN(length, wanted)] = '\0';
    assert_mpz_is(found->leading, text);
    flint_free(text);
}

static void check_leading(const bwi_linear_recurrence *sequence, const fmpz *terms, slong n)
{
    const uint64_t wanted = (uint64_t)random_between(1, random_between(0, 3) == 0 ? 400 : 25);
    bwi_term_index k;
    bwi_term_index_init(&k);
    mpz_set_si(k.value, n);
    bwi_digits found;
    bwi_digits_init(&found, wanted);
    assert_ok(certify(&found, sequence, &k));
    assert_digits_of(&found, terms + n, wanted);
    bwi_digits_clear(&found);
    bwi_term_index_clear(&k);
}

START_TEST(digits_match_the_stepped_terms)
{
    enum { COUNT = 1500 };
    for (int round = 0; round < test_rounds(100); round++) {
        random_restart(round);
        bwi_system system;
        random_system(&system, 5);
        bwi_linear_recurrence sequence;
        bwi_linear_recurrence_init(&sequence);
        assert_ok(
            bwi_recurrence_find(&sequence, bwi_recurrence_find_plan(&system, 2), test_context));
        fmpz *terms = stepped_terms(&system, COUNT);
        check_leading(&sequence, terms, random_between(0, 20));
        check_leading(&sequence, terms, random_between(0, COUNT - 1));
        check_leading(&sequence, terms, COUNT - 1);
        _fmpz_vec_clear(terms, COUNT);
        bwi_linear_recurrence_clear(&sequence);
        bwi_system_clear(&system);
    }
}
END_TEST

/* A product of small factors, some repeated, with terms of either sign. */
static void random_sequence(bwi_linear_recurrence *sequence, slong extra_root)
{
    fmpz_poly_t product;
    fmpz_poly_t factor;
    fmpz_poly_init(product);
    fmpz_poly_init(factor);
    fmpz_poly_set_coeff_si(product, 1, 1);
    fmpz_poly_set_coeff_si(product, 0, -extra_root);
    fmpz_poly_pow(product, product, (ulong)random_between(1, 2));
    for (int64_t left = random_between(0, 3); left > 0; left--) {
        const slong degree = random_between(1, 3);
        fmpz_poly_zero(factor);
        fmpz_poly_set_coeff_si(factor, degree, 1);
        for (slong i = 0; i < degree; i++)
            fmpz_poly_set_coeff_si(factor, i, random_between(-4, 4));
        fmpz_poly_pow(factor, factor, (ulong)random_between(1, 2));
        fmpz_poly_mul(product, product, factor);
    }
    fmpz *terms = _fmpz_vec_init(product->length);
    for (slong i = 0; i < product->length; i++)
        fmpz_set_si(terms + i, random_between(-9, 9));
    bwi_linear_recurrence_init(sequence);
    bwi_recurrence_set(sequence, product, 0, terms);
    assert_ok(bwi_recurrence_decimate(sequence, sequence, 1, (uint64_t)sequence->preperiod,
                                      test_context));
    _fmpz_vec_clear(terms, product->length);
    fmpz_poly_clear(product);
    fmpz_poly_clear(factor);
}

static void assert_estimate_holds(const bwi_estimate *estimate, const fmpz_t term, slong accuracy)
{
    ck_assert_int_eq(estimate->sign, fmpz_sgn(term));
    if (estimate->sign == 0)
        return;
    arb_t logarithm;
    arb_init(logarithm);
    arb_set_fmpz(logarithm, term);
    arb_abs(logarithm, logarithm);
    arb_log(logarithm, logarithm, 20 * accuracy + 5000);
    ck_assert(arb_overlaps(estimate->logarithm, logarithm));
    ck_assert(mag_cmp_2exp_si(arb_radref(estimate->logarithm), 4 - accuracy) < 0);
    arb_clear(logarithm);
}

START_TEST(both_routes_enclose_the_term)
{
    int by_root = 0;
    int by_halving = 0;
    for (int round = 0; round < test_rounds(100) + 20; round++) {
        random_restart(round);
        bwi_linear_recurrence sequence;
        random_sequence(&sequence, random_between(1, 7));
        const fmpz n = random_between(0, round % 2 == 0 ? 100 : 3000);
        fmpz *terms = _fmpz_vec_init(n + 1);
        bwi_recurrence_expand(terms, &sequence, n + 1);
        if (bwi_recurrence_order(&sequence) > 0) {
            const slong accuracy = random_between(8, 200);
            BWI_TEMPORARY(arb, logarithm);
            bwi_estimate estimate = {.logarithm = logarithm};
            assert_ok(bwi_estimate_term(&estimate, &sequence, &n, accuracy, false, test_context));
            assert_estimate_holds(&estimate, terms + n, accuracy);
            ++*(estimate.is_by_root ? &by_root : &by_halving);
        }
        _fmpz_vec_clear(terms, n + 1);
        bwi_linear_recurrence_clear(&sequence);
    }
    ck_assert(by_root > 0 && by_halving > 0);
}
END_TEST

START_TEST(a_high_order_is_spread_over_threads)
{
    enum { ORDER = 200 };
    const fmpz n = 1500;
    fmpz_poly_t polynomial;
    fmpz_poly_init(polynomial);
    fmpz *terms = _fmpz_vec_init(n + 1);
    for (slong i = 0; i <= ORDER; i++) {
        fmpz_poly_set_coeff_si(polynomial, i, i == ORDER ? 1 : random_between(-3, -1));
        fmpz_set_si(terms + i, random_between(1, 9));
    }
    bwi_linear_recurrence sequence;
    bwi_linear_recurrence_init(&sequence);
    bwi_recurrence_set(&sequence, polynomial, 0, terms);
    bwi_recurrence_expand(terms, &sequence, n + 1);
    bw_context_set_threads(test_context, 3);
    BWI_TEMPORARY(arb, logarithm);
    bwi_estimate estimate = {.logarithm = logarithm};
    assert_ok(bwi_estimate_term(&estimate, &sequence, &n, 100, false, test_context));
    assert_estimate_holds(&estimate, terms + n, 100);
    bwi_linear_recurrence_clear(&sequence);
    _fmpz_vec_clear(terms, n + 1);
    fmpz_poly_clear(polynomial);
}
END_TEST

/* Makes the pole at 10 that of 10^n alone, so that the term is nearly round. */
static void add_power_of_ten(bwi_linear_recurrence *sequence)
{
    fmpz_poly_t product;
    fmpz_poly_init(product);
    fmpz_poly_set_coeff_si(product, 1, 1);
    fmpz_poly_set_coeff_si(product, 0, -10);
    fmpz_poly_mul(product, product, sequence->polynomial);
    fmpz *terms = _fmpz_vec_init(product->length);
    bwi_recurrence_expand(terms, sequence, product->length);
    fmpz_t power;
    fmpz_init_set_ui(power, 1);
    for (slong i = 0; i < product->length; i++) {
        fmpz_add(terms + i, terms + i, power);
        fmpz_mul_ui(power, power, 10);
    }
    bwi_recurrence_set(sequence, product, 0, terms);
    fmpz_clear(power);
    _fmpz_vec_clear(terms, product->length);
    fmpz_poly_clear(product);
}

START_TEST(the_pole_at_ten_is_split_off_exactly)
{
    for (int round = 0; round < test_rounds(60); round++) {
        random_restart(round);
        bwi_linear_recurrence sequence;
        random_sequence(&sequence, round % 3 == 0 ? 10 : random_between(-5, 5));
        add_power_of_ten(&sequence);
        const fmpz n = random_between(800, 1000);
        fmpz *terms = _fmpz_vec_init(n + 1);
        bwi_recurrence_expand(terms, &sequence, n + 1);
        bwi_digits found;
        bwi_digits_init(&found, 30);
        BWI_LOCAL(bwi_term_index, k);
        mpz_set_si(k.value, n);
        const bwi_rational_recurrence whole = {sequence, {1}, {1}, true};
        bwi_term_class term;
        assert_ok(bwi_term_class_init(&term, &whole, &k, 1, test_context));
        assert_ok(bwi_round_digits(&found, &term, test_context));
        bwi_term_class_clear(&term);
        ck_assert(found.is_certain == (fmpz_sizeinbase(terms + n, 10) > 700));
        if (found.is_certain)
            assert_digits_of(&found, terms + n, 30);
        bwi_digits_clear(&found);
        _fmpz_vec_clear(terms, n + 1);
        bwi_linear_recurrence_clear(&sequence);
    }
}
END_TEST

/* The index is 10^exponent + addend. The digits follow from the formulas, or else from PARI/GP. */
static const struct {
    const char *formula, *polynomial, *terms;
    uint64_t cycle;
    unsigned exponent, addend;
    const char *count, *leading;
} FAR[] = {
    {"Fibonacci", "-1 -1 1", "0 1", 1, 18, 0, "208987640249978734", "262897881867"},
    {"10^n", "-10 1", "1", 1, 18, 0, "1000000000000000001", "100000000000"},
    {"10^n - 1", "10 -11 1", "0 9", 1, 18, 0, "1000000000000000000", "999999999999"},
    {"10^n + 9^n", "90 -19 1", "2 19", 1, 18, 0, "1000000000000000001", "100000000000"},
    {"10^n + (-9)^n", "-90 -1 1", "2 1", 1, 18, 1, "1000000000000000001", "999999999999"},
    {"(10^n - 2^n) / 8", "20 -12 1", "0 1", 1, 18, 0, "1000000000000000000", "124999999999"},
    {"n 10^n - 1", "-100 120 -21 1", "-1 9 199", 1, 18, 0, "1000000000000000018", "999999999999"},
    {"10^n + 2^n sin(n pi / 2)", "-40 4 -10 1", "1 12 100", 1, 18, 0, "1000000000000000001",
     "100000000000"},
    {"10^n + Re (2 + i)^n", "-50 45 -14 1", "2 12 103", 1, 18, 0, "1000000000000000001",
     "100000000000"},
    {"n^2 - 1", "-1 3 -3 1", "-1 0 3", 1, 500, 0, "1000", "999999999999"},
    {"3^n, and 0 on odd n", "-9 0 1", "1 0", 2, 18, 1, "1", "0"},
    {"3^n, and 2^n on odd n", "36 0 -13 0 1", "1 2 9 8", 2, 18, 1, "301029995663981196",
     "327166547017"},
    {"n 2^n", "4 -4 1", "0 2", 1, 18, 0, "301029995663981214", "163583273508"},
};

START_TEST(far_terms_have_known_digits)
{
    bwi_linear_recurrence sequence;
    sequence_from_text(&sequence, FAR[_i].polynomial, FAR[_i].terms);
    sequence.cycle = FAR[_i].cycle;
    bwi_term_index k;
    bwi_term_index_init(&k);
    mpz_ui_pow_ui(k.value, 10, FAR[_i].exponent);
    mpz_add_ui(k.value, k.value, FAR[_i].addend);
    bwi_digits found;
    bwi_digits_init(&found, 12);
    assert_ok(certify(&found, &sequence, &k));
    assert_mpz_is(found.length, FAR[_i].count);
    assert_mpz_is(found.leading, FAR[_i].leading);
    bwi_digits_clear(&found);
    bwi_term_index_clear(&k);
    bwi_linear_recurrence_clear(&sequence);
}
END_TEST

START_TEST(an_index_too_large_to_write_needs_a_bounded_class)
{
    bwi_linear_recurrence sequence;
    sequence_from_text(&sequence, "4 0 -5 0 1", "70 2 70 8");
    sequence.cycle = 2;
    bwi_term_index k;
    bwi_term_index_init(&k);
    k.is_power = true;
    mpz_set_ui(k.base, 10);
    mpz_ui_pow_ui(k.exponent, 10, 18);
    bwi_digits found;
    bwi_digits_init(&found, 5);
    assert_ok(certify(&found, &sequence, &k));
    assert_mpz_is(found.leading, "70");
    mpz_set_ui(k.value, 1);
    assert_status(certify(&found, &sequence, &k), BW_LIMIT);
    bwi_digits_clear(&found);
    bwi_term_index_clear(&k);
    bwi_linear_recurrence_clear(&sequence);
}
END_TEST

TEST_SUITE(leading)
{
    tcase_add_test(tests, digits_match_the_stepped_terms);
    tcase_add_test(tests, both_routes_enclose_the_term);
    tcase_add_test(tests, a_high_order_is_spread_over_threads);
    tcase_add_test(tests, the_pole_at_ten_is_split_off_exactly);
    tcase_add_loop_test(tests, far_terms_have_known_digits, 0, BWI_LENGTH(FAR));
    tcase_add_test(tests, an_index_too_large_to_write_needs_a_bounded_class);
}
