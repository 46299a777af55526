/* Sequences with signs and fractions, against their terms stepped in exact fractions. */
#include "tests/recurrence/samples.h"

#include <stdlib.h>

#include <flint/fmpq_poly.h>

#include "recurrence/growth/growth.h"
#include "recurrence/modular/residues.h"

enum { COUNT = 700 };

/* Real roots of either sign, pairs at angles that are and are not rational, and rings of roots. */
static void random_factor(fmpq_poly_t factor, bool is_whole)
{
    static const char *const SHAPES[] = {"2  -1 1",   "2  -1 1",    "2  1 1",     "3  1 0 1",
                                         "3  1 1 1",  "3  1 -1 1",  "3  25 -6 1", "3  -1 1 1",
                                         "3  2 -1 1", "4  -1 0 0 1"};
    static const fmpq RADII[] = {{1, 1}, {1, 1}, {2, 1}, {10, 1}, {1, 2}, {1, 5}, {9, 10}, {1, 1}};
    fmpq_poly_set_str(factor, SHAPES[random_between(0, BWI_LENGTH(SHAPES) - 1)]);
    BWI_TEMPORARY(fmpq, inverse);
    fmpq_inv(inverse, RADII + random_between(is_whole ? 0 : 4, is_whole ? 3 : 7));
    fmpq_poly_rescale(factor, factor, inverse);
    fmpq_poly_make_monic(factor, factor);
    fmpq_poly_pow(factor, factor, one_in(5) ? 2 : 1);
}

/* A sum of sequences with small first terms, so that limits are often ties and classes often 0. */
static fmpq *random_sequence(bwi_rational_recurrence *sequence, bool is_whole)
{
    fmpq_poly_t product, factor, series;
    fmpq_poly_init(product);
    fmpq_poly_init(factor);
    fmpq_poly_init(series);
    fmpq_poly_one(product);
    fmpq *terms = _fmpq_vec_init(COUNT);
    BWI_TEMPORARY(fmpq, value);
    for (int64_t left = random_between(1, 3); left > 0; left--) {
        random_factor(factor, is_whole);
        fmpq_poly_reverse(factor, factor, factor->length);
        fmpq_poly_mul(product, product, factor);
        fmpq_poly_zero(series);
        for (slong i = 0; i < fmpq_poly_degree(factor); i++)
            fmpq_poly_set_coeff_si(series, i, random_between(-2, 2));
        fmpq_poly_scalar_div_si(series, series, is_whole ? 1 : 1 << random_between(0, 3));
        fmpq_poly_div_series(series, series, factor, COUNT);
        for (slong n = 0; n < COUNT; n++) {
            fmpq_poly_get_coeff_fmpq(value, series, n);
            fmpq_add(terms + n, terms + n, value);
        }
    }
    const size_t order = (size_t)fmpq_poly_degree(product);
    const size_t irregular = (size_t)random_between(0, 2);
    bwi_given_recurrence *given = bwi_given_new(order, order + irregular);
    fmpq_poly_neg(product, product);
    for (size_t i = 0; i < order; i++)
        fmpq_poly_get_coeff_fmpq(given->signature + i, product, (slong)i + 1);
    for (size_t i = 0; i < given->count; i++) {
        fmpq_add_si(terms + i, terms + i, i < irregular);
        fmpq_set(given->initial + i, terms + i);
    }
    assert_ok(bwi_rational_from_given(sequence, given, test_context));
    bwi_given_free(given);
    fmpq_poly_clear(product);
    fmpq_poly_clear(factor);
    fmpq_poly_clear(series);
    return terms;
}

static void assert_terms(const bwi_rational_recurrence *sequence, const fmpq *terms, slong every)
{
    enum { FEW = 40 };
    BWI_TEMPORARY(bwi_fmpz_vec, integers, FEW);
    BWI_TEMPORARY(fmpz, below);
    BWI_TEMPORARY(fmpq, term);
    bwi_recurrence_expand(integers->at, &sequence->integers, FEW);
    fmpz_set(below, sequence->first);
    for (slong n = 0; n < FEW; n++) {
        fmpq_set_fmpz_frac(term, integers->at + n, below);
        ck_assert(fmpq_equal(term, terms + every * n));
        fmpz_mul(below, below, sequence->step);
    }
}

START_TEST(scaled_terms_and_their_classes_are_the_fractions)
{
    random_restart(_i);
    BWI_LOCAL(bwi_rational_recurrence, sequence);
    fmpq *terms = random_sequence(&sequence, false);
    assert_terms(&sequence, terms, 1);
    const slong every = random_between(1, 6);
    const slong first = random_between(0, 9);
    assert_ok(bwi_rational_decimate(&sequence, &sequence, (uint64_t)every, (uint64_t)first,
                                    test_context));
    assert_terms(&sequence, terms + first, every);
    _fmpq_vec_clear(terms, COUNT);
}
END_TEST

static const struct {
    const char *signature[3], *initial[3], *first, *step;
} SCALES[] = {
    {{"1/20", "1/400", "1/8000"}, {"0", "0", "1"}, "1", "20"},
    {{"0", "0", "1/8000"}, {"1/3", "0", "0"}, "3", "20"},
    {{"0", "1/8", "0"}, {"1", "1", "1/8"}, "1", "4"},
    {{"1/3", "1/3", "1/3"}, {"1/2", "1/2", "1/2"}, "2", "1"},
    {{"0", "0", "1/1000000000000000117000000000000004563000000000000059319"},
     {"1", "0", "0"},
     "1",
     "1000000000000000039"},
};

START_TEST(the_scale_is_least)
{
    bwi_given_recurrence *given = bwi_given_new(3, 3);
    for (int i = 0; i < 3; i++) {
        fmpq_set_str(given->signature + i, SCALES[_i].signature[i], 10);
        fmpq_set_str(given->initial + i, SCALES[_i].initial[i], 10);
    }
    BWI_LOCAL(bwi_rational_recurrence, sequence);
    assert_ok(bwi_rational_from_given(&sequence, given, test_context));
    BWI_TEMPORARY(mpz, value);
    fmpz_get_mpz(value, sequence.first);
    assert_mpz_is(value, SCALES[_i].first);
    fmpz_get_mpz(value, sequence.step);
    assert_mpz_is(value, SCALES[_i].step);
    bwi_given_free(given);
}
END_TEST

typedef struct {
    const bwi_rational_recurrence *sequence;
    bwi_term_index k;
} far_term;

static bw_status try_digits(void *data, bwi_digits *digits, slong precision)
{
    const far_term *term = data;
    return bwi_recurrence_digits(digits, term->sequence, &term->k, precision, test_context);
}

/* It never falls back on the exact term, which is so cheap here that it would always be taken. */
static bw_status try_rounding(void *data, bwi_digits *digits, slong precision)
{
    const far_term *term = data;
    BWI_TRY_LOCAL(bwi_term_class, whole, term->sequence, &term->k, 1, test_context);
    assert_ok(bwi_term_class_merge(&whole, test_context));
    assert_ok(bwi_term_class_narrow(&whole, 2, test_context));
    return bwi_term_class_order(&whole) == 0
               ? try_digits(data, digits, precision)
               : bwi_round_places(digits, &whole, precision, test_context);
}

static bw_status try_valuation(void *data, bwi_valuation *valuation, const mpz_t power)
{
    const far_term *term = data;
    return bwi_recurrence_valuation(valuation, term->sequence, &term->k, power, test_context);
}

static void assert_rounding(far_term *far, const fmpq_t term, bwi_digits_try_fn attempt)
{
    BWI_LOCAL(bwi_digits, digits, (uint64_t)random_between(0, one_in(4) ? 40 : 3));
    digits.is_rounding = true;
    const bw_status status = bwi_certify_digits(&digits, INFINITY, attempt, far, test_context);
    BWI_TEMPORARY(fmpq, error);
    BWI_TEMPORARY(fmpz, value);
    fmpz_pow_ui(value, &(fmpz){10}, digits.wanted);
    fmpq_mul_fmpz(error, term, value);
    if (status == BW_LIMIT && attempt == try_rounding && fmpz_equal_si(fmpq_denref(error), 2))
        return;
    assert_ok(status);
    fmpz_set_mpz(value, digits.leading);
    fmpq_sub_fmpz(error, error, value);
    fmpq_abs(error, error);
    const int side = fmpq_cmp(error, &(fmpq){1, 2});
    ck_assert(side < 0 || (side == 0 && fmpz_is_even(value)));
}

static void assert_valuation(far_term *far, const fmpq_t term)
{
    BWI_TEMPORARY(mpz, prime);
    BWI_TEMPORARY(fmpz, rest);
    const fmpz p = one_in(2) ? 2 : 5;
    fmpz_get_mpz(prime, &p);
    BWI_LOCAL(bwi_valuation, valuation, prime);
    assert_ok(bwi_find_valuation(&valuation, 62, try_valuation, far, test_context));
    ck_assert(valuation.is_infinite == fmpq_is_zero(term));
    if (!valuation.is_infinite)
        ck_assert_int_eq(mpz_get_si(valuation.exponent),
                         fmpz_remove(rest, &term->num, &p) - fmpz_remove(rest, &term->den, &p));
}

static void assert_leading(far_term *far, const fmpz_t term)
{
    BWI_LOCAL(bwi_digits, digits, 9);
    assert_ok(bwi_certify_digits(&digits, INFINITY, try_digits, far, test_context));
    char *text = fmpz_get_str(NULL, 10, term);
    const size_t sign = fmpz_sgn(term) < 0;
    ck_assert_uint_eq(mpz_get_ui(digits.length), strlen(text) - sign);
    text[FLINT_MIN(strlen(text), sign + digits.wanted)] = '\0';
    assert_mpz_is(digits.leading, text);
    flint_free(text);
}

START_TEST(forms_match_the_stepped_term)
{
    random_restart(_i);
    BWI_LOCAL(bwi_rational_recurrence, sequence);
    fmpq *terms = random_sequence(&sequence, _i % 3 == 0);
    far_term far = {.sequence = &sequence};
    bwi_term_index_init(&far.k);
    for (int round = 0; round < 3; round++) {
        const slong n = round == 0 ? random_between(0, 20) : random_between(COUNT / 2, COUNT - 1);
        mpz_set_si(far.k.value, n);
        assert_rounding(&far, terms + n, round == 2 ? try_rounding : try_digits);
        assert_valuation(&far, terms + n);
        if (_i % 3 == 0)
            assert_leading(&far, fmpq_numref(terms + n));
    }
    bwi_term_index_clear(&far.k);
    _fmpq_vec_clear(terms, COUNT);
}
END_TEST

/* In logarithms, as the terms are past the range of a double. */
static double log_size(const fmpq_t term)
{
    BWI_TEMPORARY(fmpz, above);
    fmpz_abs(above, fmpq_numref(term));
    return fmpz_is_zero(above) ? -INFINITY : fmpz_dlog(above) - fmpz_dlog(fmpq_denref(term));
}

/* The constant is a root of its polynomial, and the rate at which the largest terms grow. */
static void assert_constant(bwi_asymptotics *growth, const fmpq *terms)
{
    enum { WINDOW = 24, HALF = COUNT / 2 };
    const char *text = growth->terms[growth->fastest].base.text;
    BWI_TEMPORARY(fmpz_poly, minimal);
    BWI_TEMPORARY(arb, value);
    assert_ok(bwi_asymptotics_minimal_polynomial(minimal, growth, test_context));
    arb_set_str(value, text, 200);
    arb_add_error_2exp_si(value, -80);
    arb_fmpz_poly_evaluate_arb(value, minimal, value, 200);
    ck_assert(arb_contains_zero(value));
    double late = -INFINITY;
    double early = -INFINITY;
    for (slong n = COUNT - WINDOW; n < COUNT; n++) {
        late = fmax(late, log_size(terms + n));
        early = fmax(early, log_size(terms + n - HALF));
    }
    ck_assert_double_eq_tol(isinf(late) ? 0 : exp((late - early) / HALF), strtod(text, NULL),
                            0.02 * strtod(text, NULL) + 1e-9);
}

START_TEST(growth_describes_the_stepped_terms)
{
    random_restart(_i);
    BWI_LOCAL(bwi_rational_recurrence, sequence);
    fmpq *terms = random_sequence(&sequence, _i % 2 == 0);
    const int64_t offset = random_between(-2, 2);
    BWI_SCOPED(bwi_asymptotics_clear) bwi_asymptotics growth;
    assert_ok(bwi_asymptotics_init(&growth, &sequence, offset, 30, test_context));
    assert_constant(&growth, terms);
    for (slong i = COUNT - (slong)growth.modulus; i < COUNT; i++) {
        const double n = (double)(i + offset);
        const bwi_leading_term *term = &growth.terms[(size_t)n % growth.modulus];
        const double coefficient = strtod(term->coefficient.text, NULL);
        ck_assert_int_eq(BWI_COMPARE(coefficient, 0), fmpq_sgn(terms + i));
        if (coefficient != 0)
            ck_assert_double_eq_tol(log(fabs(coefficient)) + (double)term->power * log(n) +
                                        n * log(strtod(term->base.text, NULL)),
                                    log_size(terms + i), 0.2);
    }
    _fmpq_vec_clear(terms, COUNT);
}
END_TEST

TEST_SUITE(signs)
{
    tcase_add_loop_test(tests, scaled_terms_and_their_classes_are_the_fractions, 0,
                        test_rounds(30));
    tcase_add_loop_test(tests, the_scale_is_least, 0, BWI_LENGTH(SCALES));
    tcase_add_loop_test(tests, forms_match_the_stepped_term, 0, test_rounds(120));
    tcase_add_loop_test(tests, growth_describes_the_stepped_terms, 0, test_rounds(60));
}
