/* Exact terms, against stepping the recurrence and against FLINT's powers modulo a prime. */
#include "tests/support/support.h"

#include <string.h>

#include <flint/fmpz_vec.h>

#include "base/memory.h"
#include "recurrence/exact/term.h"
#include "tests/exact/sequences.h"

static bool was_negative;

static bw_status exact_term(bwi_number *term, bwi_cost *cost, const bwi_linear_recurrence *sequence,
                            const bwi_term_index *k)
{
    bwi_term_plan *plan = bwi_term_plan_new(cost, sequence, k, test_context->threads);
    const bw_status status = bwi_exact_term(term, &was_negative, plan, test_context);
    bwi_term_plan_free(plan);
    return status;
}

static void assert_term(const bwi_linear_recurrence *sequence, const bwi_term_index *k,
                        const fmpz_t wanted)
{
    bwi_number term;
    bwi_number_init(&term);
    assert_ok(exact_term(&term, &(bwi_cost){0}, sequence, k));
    ck_assert(was_negative == (fmpz_sgn(wanted) < 0));
    BWI_TEMPORARY(fmpz, magnitude);
    fmpz_abs(magnitude, wanted);
    assert_number_is(&term, magnitude);
    bwi_number_clear(&term);
}

START_TEST(terms_match_stepping)
{
    random_restart(_i);
    bwi_linear_recurrence sequence;
    random_sequence(&sequence, 5);
    const slong first = random_between(0, _i % 2 == 0 ? 40 : 1500);
    const slong count = random_between(1, 40);
    fmpz *wanted = stepped_terms(&sequence, first + count);
    fmpz *window = _fmpz_vec_init(count);
    bwi_term_index k;
    bwi_term_index_init(&k);
    mpz_set_si(k.value, first);
    assert_term(&sequence, &k, wanted + first);
    assert_ok(bwi_exact_terms(window, &sequence, &k, count, test_context));
    ck_assert(_fmpz_vec_equal(window, wanted + first, count));
    bwi_term_index_clear(&k);
    _fmpz_vec_clear(window, count);
    _fmpz_vec_clear(wanted, first + count);
    bwi_linear_recurrence_clear(&sequence);
}
END_TEST

static const ulong PRIME = (UWORD(1) << 61) - 1;

/* Checks the window, and the term alone against that. */
static void check_far_terms(const bwi_linear_recurrence *sequence, const bwi_term_index *k,
                            const mpz_t value)
{
    enum { COUNT = 3 };
    fmpz *window = _fmpz_vec_init(COUNT);
    mpz_t index;
    mpz_init_set(index, value);
    assert_ok(bwi_exact_terms(window, sequence, k, COUNT, test_context));
    for (slong i = 0; i < COUNT; i++, mpz_add_ui(index, index, 1))
        ck_assert_uint_eq(fmpz_fdiv_ui(window + i, PRIME), term_modulo(sequence, index, PRIME));
    assert_term(sequence, k, window);
    mpz_clear(index);
    _fmpz_vec_clear(window, COUNT);
}

START_TEST(far_terms_match_their_residues)
{
    random_restart(_i);
    bwi_linear_recurrence sequence;
    random_sequence(&sequence, 6);
    bwi_term_index k;
    bwi_term_index_init(&k);
    mpz_set_si(k.value, _i % 2 == 0 ? random_between(2000, 30000) : 16384 + random_between(-2, 2));
    check_far_terms(&sequence, &k, k.value);
    bwi_term_index_clear(&k);
    bwi_linear_recurrence_clear(&sequence);
}
END_TEST

START_TEST(roots_of_unity_reach_any_index)
{
    random_restart(_i);
    fmpz_poly_t polynomial;
    fmpz_poly_t factor;
    fmpz_poly_init(polynomial);
    fmpz_poly_init(factor);
    fmpz_poly_one(polynomial);
    for (int64_t left = random_between(1, 5); left > 0; left--) {
        fmpz_poly_cyclotomic(factor, (ulong)random_between(1, _i % 2 == 0 ? 4 : 30));
        fmpz_poly_mul(polynomial, polynomial, factor);
    }
    bwi_linear_recurrence sequence;
    sequence_of(&sequence, polynomial, random_between(0, 3));
    bwi_term_index k;
    bwi_term_index_init(&k);
    random_mpz(k.value, (uint64_t)random_between(20, 200));
    check_far_terms(&sequence, &k, k.value);
    bwi_term_index_clear(&k);
    bwi_linear_recurrence_clear(&sequence);
    fmpz_poly_clear(polynomial);
    fmpz_poly_clear(factor);
}
END_TEST

/* With k = 10^exponent + addend. Polynomials are in FLINT's notation, lowest coefficient first. */
static const struct {
    const char *polynomial;
    slong terms[4];
    const char *exponent;
    slong addend;
    bw_status status;
    slong value; /* -1 stands for k */
} TOWERS[] = {
    {"1  1", {0}, "1000000000000000000000", 0, BW_OK, 0},
    /* 5, 6, 7, 5, 6, 7, ... */
    {"4  -1 0 0 1", {5, 6, 7}, "1000000000000000000000", 0, BW_OK, 6},
    {"4  -1 0 0 1", {5, 6, 7}, "1000000000000000000000", -1, BW_OK, 5},
    /* n if that is even, and else 1. */
    {"5  1 0 -2 0 1", {0, 1, 2, 1}, "1000000000000000000000", 1, BW_OK, 1},
    {"5  1 0 -2 0 1", {0, 1, 2, 1}, "1000000000000000000000", 0, BW_LIMIT, 0},
    {"5  1 0 -2 0 1", {0, 1, 2, 1}, "400000", -2, BW_OK, -1},
    /* 2^n + (-2)^n + 3. */
    {"4  4 -4 -1 1", {5, 3, 11}, "1000000000000000000000", 1, BW_OK, 3},
    {"4  4 -4 -1 1", {5, 3, 11}, "1000000000000000000000", 0, BW_LIMIT, 0},
    {"3  -1 -1 1", {0, 1}, "400000", 0, BW_LIMIT, 0},
};

START_TEST(indexes_too_large_to_write_out)
{
    fmpz_poly_t polynomial;
    fmpz_poly_init(polynomial);
    ck_assert_int_eq(fmpz_poly_set_str(polynomial, TOWERS[_i].polynomial), 0);
    bwi_linear_recurrence sequence;
    sequence_of(&sequence, polynomial, 0);
    for (slong i = 0; i < fmpz_poly_degree(polynomial); i++)
        fmpz_set_si(sequence.terms + i, TOWERS[_i].terms[i]);
    bwi_term_index k;
    bwi_term_index_init(&k);
    k.is_power = true;
    mpz_set_ui(k.base, 10);
    ck_assert_int_eq(mpz_set_str(k.exponent, TOWERS[_i].exponent, 10), 0);
    mpz_set_si(k.value, TOWERS[_i].addend);

    bwi_number term;
    bwi_number_init(&term);
    bwi_cost cost;
    assert_status(exact_term(&term, &cost, &sequence, &k), TOWERS[_i].status);
    ck_assert(bwi_affordable(test_context, cost) == (TOWERS[_i].status == BW_OK));
    fmpz_t wanted;
    fmpz_init_set_si(wanted, TOWERS[_i].value);
    if (TOWERS[_i].value < 0) {
        fmpz_set_ui(wanted, 10);
        fmpz_pow_ui(wanted, wanted, mpz_get_ui(k.exponent));
        fmpz_add_si(wanted, wanted, TOWERS[_i].addend);
    }
    assert_number_is(&term, wanted);
    fmpz_clear(wanted);
    bwi_number_clear(&term);
    bwi_term_index_clear(&k);
    bwi_linear_recurrence_clear(&sequence);
    fmpz_poly_clear(polynomial);
}
END_TEST

/* Positive terms, from (x^3 - 5x - 1)(x^2 - 3x - 2). */
static void growing_sequence(bwi_linear_recurrence *sequence)
{
    fmpz_poly_t polynomial;
    fmpz_poly_init(polynomial);
    ck_assert_int_eq(fmpz_poly_set_str(polynomial, "6  2 13 14 -7 -3 1"), 0);
    sequence_of(sequence, polynomial, 0);
    _fmpz_vec_zero(sequence->terms, 5);
    fmpz_one(sequence->terms + 4);
    fmpz_poly_clear(polynomial);
}

START_TEST(a_term_past_the_limits_is_refused)
{
    bwi_linear_recurrence sequence;
    growing_sequence(&sequence);
    bwi_term_index k;
    bwi_term_index_init(&k);
    bwi_number term;
    bwi_number_init(&term);
    fmpz_t first;
    fmpz_init(first);
    mpz_ui_pow_ui(k.value, 10, (const ulong[]){8, 13, 18, 19, 400}[_i]);
    bw_context_set_max_memory(test_context, 20 << 20);
    assert_status(exact_term(&term, &(bwi_cost){0}, &sequence, &k), BW_LIMIT);
    assert_status(bwi_exact_terms(first, &sequence, &k, 1, test_context), BW_LIMIT);
    ck_assert(
        !bwi_affordable(test_context, bwi_exact_term_estimate(5, 1.8, bwi_index_estimate(&k), 2)));
    fmpz_clear(first);
    bwi_number_clear(&term);
    bwi_term_index_clear(&k);
    bwi_linear_recurrence_clear(&sequence);
}
END_TEST

typedef struct {
    int left;
    double fraction;
} patience;

static bool count_down(void *data, const char *phase, double fraction)
{
    patience *caller = data;
    if (strstr(phase, "recurrence") != NULL) {
        if (!(fraction >= caller->fraction && fraction <= 1))
            ck_abort_msg("progress went from %g to %g", caller->fraction, fraction);
        caller->fraction = fraction;
    }
    return caller->left-- > 0;
}

/* Cancelled ever later, until it gets to the end. */
START_TEST(a_term_can_be_cancelled_at_any_time)
{
    bwi_linear_recurrence sequence;
    growing_sequence(&sequence);
    bwi_term_index k;
    bwi_term_index_init(&k);
    mpz_set_ui(k.value, 100001);
    bw_status status = BW_CANCELLED;
    for (int calls = 0; status == BW_CANCELLED; calls += 1 + calls / 4) {
        patience caller = {calls, 0};
        bw_context_set_progress(test_context, count_down, &caller);
        bwi_number term;
        bwi_number_init(&term);
        status = exact_term(&term, &(bwi_cost){0}, &sequence, &k);
        assert_status(status, caller.left < 0 ? BW_CANCELLED : BW_OK);
        if (status == BW_OK) {
            ck_assert(caller.fraction > 0);
            ck_assert_uint_eq(bwi_number_residue(&term, PRIME),
                              term_modulo(&sequence, k.value, PRIME));
        }
        bwi_number_clear(&term);
    }
    bwi_term_index_clear(&k);
    bwi_linear_recurrence_clear(&sequence);
}
END_TEST

TEST_SUITE(term)
{
    tcase_add_loop_test(tests, terms_match_stepping, 0, test_rounds(50));
    tcase_add_loop_test(tests, far_terms_match_their_residues, 0, test_rounds(20));
    tcase_add_loop_test(tests, roots_of_unity_reach_any_index, 0, test_rounds(16));
    tcase_add_loop_test(tests, indexes_too_large_to_write_out, 0, BWI_LENGTH(TOWERS));
    tcase_add_loop_test(tests, a_term_past_the_limits_is_refused, 0, 5);
    tcase_add_test(tests, a_term_can_be_cancelled_at_any_time);
}
