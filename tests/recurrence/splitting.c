/* Chains and equations exactly and in balls, against fractions that are stepped one by one, and
 * against closed forms. */
#include "recurrence/holonomic/splitting.h"

#include "recurrence/holonomic/differences.h"
#include "tests/recurrence/plain_steps.h"
#include "tests/support/cancel.h"
#include "tests/support/support.h"

/* ---- Chains ---- */

/* The denominator has no root from 0 on. In an integral chain it divides every entry. */
static size_t add_leg(bwi_chain *chain, slong rows, size_t source, int64_t steps)
{
    const slong columns = source == BWI_NO_SOURCE ? 1 : bwi_rows_of(&chain->legs[source].matrix);
    bwi_rational_matrix matrix;
    bwi_rational_matrix_init(&matrix, rows, columns);
    const slong degree = random_between(0, 2);
    const int64_t sign = one_in(3) ? -1 : 1, least = one_in(2) ? 0 : -9;
    for (slong power = random_between(-1, degree); power >= 0; power--)
        fmpz_poly_set_coeff_si(matrix.denominator, power, sign * random_between(1, 4));
    for (slong i = 0; i < rows * columns; i++) {
        fmpz_poly_struct *entry = fmpz_poly_mat_entry(matrix.numerator, i / columns, i % columns);
        for (slong power = one_in(5) ? -1 : random_between(0, degree); power >= 0; power--)
            fmpz_poly_set_coeff_si(entry, power, random_between(least, 9));
        if (chain->is_integral)
            fmpz_poly_mul(entry, entry, matrix.denominator);
    }
    return bwi_chain_add(chain, matrix, (uint64_t)steps, source);
}

START_TEST(chains_match_plain_steps)
{
    random_restart(_i);
    test_context->threads = (uint32_t)random_between(1, 5);
    BWI_SCOPED(bwi_chain_clear) bwi_chain chain = {.is_integral = one_in(3)};
    const slong order = random_between(1, PLAIN_ROWS);
    const size_t start = add_leg(&chain, order, BWI_NO_SOURCE, 1);
    size_t leg = add_leg(&chain, order, start, random_between(1, one_in(4) ? 3000 : 200));
    if (one_in(2))
        (void)add_leg(&chain, 1, one_in(2) ? start : leg, 1);
    if (one_in(2))
        (void)add_leg(&chain, 1, BWI_NO_SOURCE, random_between(1, 500));
    if (one_in(2))
        leg = add_leg(&chain, order, leg, random_between(1, 50));
    (void)add_leg(&chain, 1, leg, 1);
    BWI_TEMPORARY(fmpq, wanted);
    BWI_TEMPORARY(fmpq, got);
    BWI_TEMPORARY(arb, ball);
    plain_value(wanted, &chain);
    assert_ok(bwi_chain_value(got, &chain, test_context));
    ck_assert(fmpq_equal(got, wanted));
    assert_ok(bwi_chain_ball(ball, &chain, random_between(2, one_in(2) ? 70 : 3000), test_context));
    ck_assert(arb_contains_fmpq(ball, wanted));
}
END_TEST

/* With roots among the points, so that the values change sign, and no spare bit in their bound. */
START_TEST(differences_match_evaluation)
{
    enum { RUNS = 3, COUNT = 20 };
    random_restart(_i);
    const int64_t from = random_between(0, 1000), spacing = random_between(1, 64);
    BWI_TEMPORARY(fmpz_poly, polynomial);
    BWI_TEMPORARY(fmpz_poly, factor);
    fmpz_poly_set_si(polynomial, random_between(-9, 9));
    fmpz_poly_set_coeff_si(factor, 1, 1);
    for (int64_t degree = random_between(0, 40); degree > 0; degree--) {
        fmpz_poly_set_coeff_si(factor, 0, -random_between(0, from + RUNS * COUNT * spacing));
        fmpz_poly_mul(polynomial, polynomial, factor);
    }
    BWI_TEMPORARY(bwi_fmpz_vec, wanted, RUNS * COUNT);
    for (slong i = 0; i < RUNS * COUNT; i++)
        fmpz_poly_evaluate_fmpz(wanted->at + i, polynomial, &(fmpz){from + i * spacing});
    BWI_LOCAL(bwi_differences, table);
    bwi_differences_at(factor, polynomial, (uint64_t)from, (uint64_t)spacing);
    bwi_differences_start(&table, factor,
                          (ulong)labs(_fmpz_vec_max_bits(wanted->at, RUNS * COUNT)));
    BWI_TEMPORARY(fmpz, got);
    for (slong i = 0; i < RUNS * COUNT; i++) {
        if (i % COUNT == 0)
            bwi_differences_run(&table, COUNT);
        fmpz_set_mpz(got, table.values[i % COUNT]);
        ck_assert(fmpz_equal(got, wanted->at + i));
    }
}
END_TEST

/* ---- Long equations ---- */

static void central_binomial(fmpq_t value, ulong n)
{
    fmpz_bin_uiui(fmpq_numref(value), 2 * n, n);
}

static void return_chance(fmpq_t value, ulong n)
{
    central_binomial(value, n);
    fmpq_div_2exp(value, value, 2 * n);
}

static void signed_factorial(fmpq_t value, ulong n)
{
    fmpz_fac_ui(fmpq_numref(value), n);
    fmpq_mul_si(value, value, n % 2 == 0 ? 1 : -1);
}

/* The sum of (n + k)! / (k!^2 (n - k)!). */
static void delannoy(fmpq_t value, ulong n)
{
    BWI_TEMPORARY(fmpz, term);
    fmpz_one(term);
    for (ulong k = 0; k <= n; k++) {
        fmpz_add(fmpq_numref(value), fmpq_numref(value), term);
        fmpz_mul_ui(term, term, (n + k + 1) * (n - k));
        fmpz_divexact_ui(term, term, (k + 1) * (k + 1));
    }
}

static void apparent_pole(fmpq_t value, ulong n)
{
    central_binomial(value, n);
    fmpq_mul_ui(value, value, n * n + 7);
}

static const struct {
    const char *equation;
    void (*closed_form)(fmpq_t value, ulong n);
    int64_t index;
} LONG_EQUATIONS[] = {
    {"n a(n) = (4n-2) a(n-1), a(0) = 1", central_binomial, 150000},
    {"a(n) = (1 - 1/(2n)) a(n-1), a(0) = 1", return_chance, 80000},
    {"a(n+1) + (n+1) a(n) = 0, a(0) = 1", signed_factorial, 40000},
    {"a(n) = a(n-1) + 1/n, a(0) = 0", fmpq_harmonic_ui, 50000},
    {"n a(n) = (6n-3) a(n-1) - (n-1) a(n-2), a(0) = 1, a(1) = 3", delannoy, 30000},
    {"n ((n-1)^2+7) a(n) = (4n-2) (n^2+7) a(n-1), a(0) = 7", apparent_pole, 60000}};

static bw_status ask(mpq_t value, const char *equation, int64_t index, bw_form form,
                     ulong parameter)
{
    bw_question *question = bw_question_new();
    bw_query *query = bw_query_new();
    bw_answer *answer = bw_answer_new();
    bw_counter *counter = NULL;
    BWI_TEMPORARY(mpz, number);
    assert_ok(bw_question_set_equation(question, &(int64_t){0}, equation, NULL, test_context));
    mpz_set_ui(number, parameter);
    assert_ok(bw_counter_new(&counter, BW_WALKS, question, form, number, test_context));
    mpz_set_si(number, index);
    bw_query_set_length(query, number);
    const bw_status status = bw_count(answer, counter, query, test_context);
    if (status == BW_OK)
        assert_ok(bw_answer_get_mpq(value, answer, test_context));
    bw_counter_free(counter);
    bw_answer_free(answer);
    bw_query_free(query);
    bw_question_free(question);
    return status;
}

START_TEST(long_equations_match_closed_forms)
{
    enum { DIGITS = 25 };
    const char *equation = LONG_EQUATIONS[_i].equation;
    const int64_t index = LONG_EQUATIONS[_i].index + random_between(0, 1000);
    BWI_TEMPORARY(fmpq, closed);
    BWI_TEMPORARY(mpq, wanted);
    BWI_TEMPORARY(mpq, got);
    LONG_EQUATIONS[_i].closed_form(closed, (ulong)index);
    fmpq_get_mpq(wanted, closed);
    assert_ok(ask(got, equation, index, BW_FORM_EXACT, 0));
    ck_assert(mpq_equal(got, wanted));
    if (fmpz_is_one(fmpq_denref(closed))) {
        BWI_FREED char *digits = fmpz_get_str(NULL, 10, fmpq_numref(closed));
        digits[DIGITS + (*digits == '-')] = '\0';
        assert_ok(ask(got, equation, index, BW_FORM_LEADING, DIGITS));
        assert_mpz_is(mpq_numref(got), digits);
    } else {
        assert_ok(ask(got, equation, index, BW_FORM_DECIMAL, DIGITS));
        mpq_sub(got, got, wanted);
        ck_assert(fabs(mpq_get_d(got)) <= 0.5 * pow(10, -DIGITS));
    }
}
END_TEST

/* At a precision so low that the dropped terms of a block are most of the radius. */
START_TEST(cut_blocks_stay_within_their_balls)
{
    random_restart(_i);
    const int64_t steps = random_between(30000, 60000), shift = random_between(1, 3000);
    BWI_SCOPED(bwi_chain_clear) bwi_chain chain = {0};
    bwi_rational_matrix step;
    bwi_rational_matrix_init(&step, 1, 1);
    fmpz_poly_set_coeff_si(fmpz_poly_mat_entry(step.numerator, 0, 0), 1, 1);
    fmpz_poly_set_coeff_si(fmpz_poly_mat_entry(step.numerator, 0, 0), 0, shift);
    (void)bwi_chain_add(&chain, step, (uint64_t)steps, BWI_NO_SOURCE);
    BWI_TEMPORARY(fmpz, rising);
    BWI_TEMPORARY(arb, ball);
    fmpz_rfac_uiui(rising, (ulong)shift, (ulong)steps);
    const slong precision = random_between(2, 100);
    assert_ok(bwi_chain_ball(ball, &chain, precision, test_context));
    ck_assert(arb_contains_fmpz(ball, rising));
    ck_assert_int_ge(arb_rel_accuracy_bits(ball), precision);
}
END_TEST

START_TEST(work_can_be_cancelled_anywhere)
{
    random_restart(_i);
    BWI_SCOPED(bwi_chain_clear) bwi_chain chain = {0};
    bwi_rational_matrix step;
    bwi_rational_matrix_init(&step, 1, 1);
    fmpz_poly_set_str(fmpz_poly_mat_entry(step.numerator, 0, 0), "2  2 4");
    fmpz_poly_set_str(step.denominator, "2  1 1");
    (void)bwi_chain_add(&chain, step, 100000000, BWI_NO_SOURCE);
    int reports_left = (int)random_between(1, _i % 2 == 0 ? 400 : 14);
    bw_context_set_progress(test_context, stops_at, &reports_left);
    BWI_TEMPORARY(fmpq, value);
    BWI_TEMPORARY(arb, ball);
    assert_status(_i % 2 == 0 ? bwi_chain_value(value, &chain, test_context)
                              : bwi_chain_ball(ball, &chain, 2000, test_context),
                  BW_CANCELLED);
}
END_TEST

TEST_SUITE(splitting)
{
    tcase_add_loop_test(tests, chains_match_plain_steps, 0, test_rounds(100));
    tcase_add_loop_test(tests, differences_match_evaluation, 0, test_rounds(100));
    tcase_add_loop_test(tests, long_equations_match_closed_forms, 0, BWI_LENGTH(LONG_EQUATIONS));
    tcase_add_loop_test(tests, cut_blocks_stay_within_their_balls, 0, test_rounds(6));
    tcase_add_loop_test(tests, work_can_be_cancelled_anywhere, 0, test_rounds(6));
}
