/* The public interface, on random questions, against the table. */
#include "tests/support/support.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

typedef struct {
    bw_question *question;
    unsigned long every, first;
    int64_t offset;
    bw_sequence *sequence;
    bw_recurrence *recurrence;
} study;

static bw_rectangle random_square(int64_t width, int64_t height)
{
    const int64_t x = random_between(0, width - 1);
    const int64_t y = random_between(0, height - 1);
    return (bw_rectangle){x, x, y, y};
}

static bw_question *random_question(void)
{
    static const char *const PIECES[] = {"knight", "king", "rook", "wazir", "bishop"};
    static const uint32_t RULES[] = {BW_WRAP_X, BW_WRAP_Y, BW_FROM_ANY, BW_AT_MOST};
    const int64_t width = random_between(1, 5);
    const int64_t height = random_between(2, 4);
    bw_question *question = bw_question_new();
    bw_question_set_board(question, width, height);
    if (random_between(0, 1))
        assert_ok(bw_question_add_piece(question, PIECES[random_between(0, 4)]));
    else
        for (int64_t left = random_between(1, 3); left > 0; left--)
            bw_question_add_step(question, random_between(-1, 2), random_between(-1, 1));
    for (size_t i = 0; i < BWI_LENGTH(RULES); i++)
        bw_question_add_rules(question, random_between(0, 3) == 0 ? RULES[i] : 0);
    if (random_between(0, 2) == 0)
        bw_question_block(question, random_square(width, height));
    const int64_t ends = random_between(-1, 2);
    for (int64_t i = 0; i < ends; i++)
        bw_question_add_ends(question, random_square(width, height));
    if (ends < 0)
        bw_question_set_end_rule(question, BW_END_START);
    return question;
}

static study random_study(int round)
{
    random_restart(round);
    study s = {.question = random_question(),
               .every = random_between(0, 1) ? 1 : (unsigned long)random_between(2, 4),
               .first = (unsigned long)random_between(0, 3),
               .offset = random_between(-2, 3)};
    mpz_t every;
    mpz_t first;
    mpz_init_set_ui(every, s.every);
    mpz_init_set_ui(first, s.first);
    assert_ok(bw_sequence_new(&s.sequence, s.question, every, first, s.offset, test_context));
    assert_ok(bw_recurrence_new(&s.recurrence, s.sequence, test_context));
    mpz_clears(every, first, NULL);
    return s;
}

static void end_study(study *s)
{
    bw_question_free(s->question);
    bw_sequence_free(s->sequence);
    bw_recurrence_free(s->recurrence);
}

static bool take_term(void *data, uint64_t position, const bw_answer *answer)
{
    mpz_t *terms = data;
    mpz_init(terms[position]);
    bw_answer_get_mpz(terms[position], answer);
    return true;
}

static bw_query *length_query(unsigned long moves)
{
    mpz_t length;
    mpz_init_set_ui(length, moves);
    bw_query *query = bw_query_new();
    bw_query_set_length(query, length);
    mpz_clear(length);
    return query;
}

static mpz_t *table_terms(const study *s, unsigned long skipped, size_t count)
{
    mpz_t *terms = bwi_new(count, sizeof *terms);
    bw_counter *counter = NULL;
    bw_query *first = length_query(s->first + skipped * s->every);
    bw_query *stride = length_query(s->every);
    bw_context_set_algorithm(test_context, BW_ALGORITHM_DP);
    assert_ok(bw_counter_new(&counter, BW_WALKS, s->question, BW_FORM_EXACT, NULL, test_context));
    assert_ok(bw_count_range(take_term, terms, counter, first, stride, count, test_context));
    bw_context_set_algorithm(test_context, BW_ALGORITHM_AUTO);
    bw_counter_free(counter);
    bw_query_free(first);
    bw_query_free(stride);
    return terms;
}

static void free_terms(mpz_t *terms, size_t count)
{
    for (size_t i = 0; i < count; i++)
        mpz_clear(terms[i]);
    bwi_free(terms);
}

static bool signature_holds(const bw_integers *signature, mpz_t *terms, size_t at)
{
    mpz_t rest;
    mpz_init_set(rest, terms[at]);
    for (size_t j = 0; j < bw_integers_length(signature); j++)
        mpz_submul(rest, bw_integers_at(signature, j), terms[at - 1 - j]);
    const bool holds = mpz_sgn(rest) == 0;
    mpz_clear(rest);
    return holds;
}

static bool fraction_holds(const bw_recurrence *recurrence, mpz_t *terms, size_t at)
{
    const bw_integers *numerator = bw_recurrence_numerator(recurrence);
    const bw_integers *denominator = bw_recurrence_denominator(recurrence);
    mpz_t rest;
    mpz_init(rest);
    if (at < bw_integers_length(numerator))
        mpz_set(rest, bw_integers_at(numerator, at));
    for (size_t j = 0; j <= at && j < bw_integers_length(denominator); j++)
        mpz_submul(rest, bw_integers_at(denominator, j), terms[at - j]);
    const bool holds = mpz_sgn(rest) == 0;
    mpz_clear(rest);
    return holds;
}

START_TEST(recurrences_expand_to_the_table)
{
    enum { COUNT = 50 };
    for (int round = 0; round < test_rounds(150); round++) {
        study s = random_study(round);
        mpz_t *terms = table_terms(&s, 0, COUNT);
        const bw_integers *signature = bw_recurrence_signature(s.recurrence);
        const bw_integers *initial = bw_recurrence_initial(s.recurrence);
        const size_t known = bw_integers_length(initial);
        bw_integers *listed = NULL;
        assert_ok(bw_recurrence_terms(&listed, s.recurrence, COUNT, test_context));
        for (size_t i = 0; i < COUNT; i++)
            if (mpz_cmp(terms[i], bw_integers_at(listed, i)) != 0 ||
                !fraction_holds(s.recurrence, terms, i) ||
                !(i < known ? mpz_cmp(terms[i], bw_integers_at(initial, i)) == 0
                            : signature_holds(signature, terms, i)))
                ck_abort_msg("round %d fails at term %zu", round, i);
        ck_assert_int_eq(bw_recurrence_valid_from(s.recurrence), s.offset + (int64_t)known);
        ck_assert(known == bw_integers_length(signature) ||
                  !signature_holds(signature, terms, known - 1));
        bw_integers_free(listed);
        free_terms(terms, COUNT);
        end_study(&s);
    }
}
END_TEST

/* At a point so large that the value determines the coefficients. */
static void multiply_by_value(mpz_t product, const bw_integers *polynomial, size_t times)
{
    mpz_t value;
    mpz_init(value);
    for (size_t i = bw_integers_length(polynomial); i-- > 0;) {
        mpz_mul_2exp(value, value, 1000);
        mpz_add(value, value, bw_integers_at(polynomial, i));
    }
    mpz_pow_ui(value, value, times);
    mpz_mul(product, product, value);
    mpz_clear(value);
}

START_TEST(factors_multiply_to_the_denominator)
{
    for (int round = 0; round < test_rounds(60); round++) {
        study s = random_study(round);
        bw_factors *factors = NULL;
        assert_ok(bw_factors_new(&factors, s.recurrence, test_context));
        mpz_t product;
        mpz_t whole;
        mpz_init_set_ui(product, 1);
        mpz_init_set_ui(whole, 1);
        for (size_t i = 0; i < bw_factors_count(factors); i++)
            multiply_by_value(product, bw_factors_polynomial(factors, i),
                              bw_factors_multiplicity(factors, i));
        multiply_by_value(whole, bw_recurrence_denominator(s.recurrence), 1);
        assert_mpz_eq(product, whole);
        mpz_clears(product, whole, NULL);
        bw_factors_free(factors);
        end_study(&s);
    }
}
END_TEST

static double value_of(bw_decimal number)
{
    return strtod(number.text, NULL);
}

/* A repeated root leaves a relative error of order 1 / n. */
static void assert_asymptotic(const bw_growth *growth, const mpz_t term, int64_t n)
{
    const size_t residue = (size_t)n % bw_growth_modulus(growth);
    const double base = value_of(bw_growth_base(growth, residue));
    ck_assert(base <= value_of(bw_growth_constant(growth)) && (base == 0) == (mpz_sgn(term) == 0));
    if (base == 0)
        return;
    const double power = (double)bw_growth_power(growth, residue);
    const double predicted = log2(value_of(bw_growth_coefficient(growth, residue))) +
                             power * log2((double)n) + (double)n * log2(base);
    long exponent = 0;
    const double mantissa = mpz_get_d_2exp(&exponent, term);
    ck_assert_double_eq_tol(predicted, log2(mantissa) + (double)exponent,
                            1e-6 + 60 * power / (double)n);
}

static void assert_root(const bw_integers *polynomial, double root)
{
    double value = 0;
    double size = 0;
    for (size_t i = bw_integers_length(polynomial); i-- > 0;) {
        value = value * root + mpz_get_d(bw_integers_at(polynomial, i));
        size = size * root + fabs(mpz_get_d(bw_integers_at(polynomial, i)));
    }
    ck_assert_double_le(fabs(value), 1e-13 * size);
}

START_TEST(leading_terms_approach_the_table)
{
    enum { SKIPPED = 2000, COUNT = 6 };
    for (int round = 0; round < test_rounds(80); round++) {
        study s = random_study(round);
        bw_growth *growth = NULL;
        bw_integers *minimal = NULL;
        assert_ok(bw_growth_new(&growth, s.recurrence, 20, test_context));
        mpz_t *terms = table_terms(&s, SKIPPED, COUNT);
        for (int64_t i = 0; i < COUNT; i++)
            assert_asymptotic(growth, terms[i], s.offset + SKIPPED + i);
        assert_ok(bw_growth_minimal_polynomial(&minimal, growth, test_context));
        assert_root(minimal, value_of(bw_growth_constant(growth)));
        free_terms(terms, COUNT);
        bw_integers_free(minimal);
        bw_growth_free(growth);
        end_study(&s);
    }
}
END_TEST

static bool count_down(void *data, const char *phase, double fraction)
{
    ck_assert(phase != NULL && fraction >= 0 && fraction <= 1);
    int *calls_left = data;
    return --*calls_left > 0;
}

static bw_status study_everything(const bw_sequence *sequence)
{
    bw_recurrence *recurrence = NULL;
    bw_growth *growth = NULL;
    bw_integers *minimal = NULL;
    bw_status status = bw_recurrence_new(&recurrence, sequence, test_context);
    if (status == BW_OK)
        status = bw_growth_new(&growth, recurrence, 40, test_context);
    if (status == BW_OK)
        status = bw_growth_minimal_polynomial(&minimal, growth, test_context);
    ck_assert((status == BW_OK) == (minimal != NULL));
    bw_integers_free(minimal);
    bw_growth_free(growth);
    bw_recurrence_free(recurrence);
    return status;
}

START_TEST(every_report_of_progress_can_cancel)
{
    bw_question *question = bw_question_new();
    bw_question_set_board(question, 3, 5);
    mpz_t every;
    mpz_init_set_ui(every, 3);
    bw_sequence *sequence = NULL;
    assert_ok(bw_sequence_new(&sequence, question, every, NULL, 0, test_context));
    int calls_left = 0;
    bw_context_set_progress(test_context, count_down, &calls_left);
    for (int allowed = 1; calls_left == 0; allowed++) {
        calls_left = allowed;
        const bw_status status = study_everything(sequence);
        assert_status(status, calls_left == 0 ? BW_CANCELLED : BW_OK);
        ck_assert(status == BW_CANCELLED || allowed > 10);
    }
    bw_sequence_free(sequence);
    mpz_clear(every);
    bw_question_free(question);
}
END_TEST

START_TEST(bad_arguments_and_limits_leave_no_result)
{
    bw_question *question = bw_question_new();
    bw_sequence *sequence = NULL;
    bw_recurrence *recurrence = NULL;
    bw_growth *growth = NULL;
    bw_integers *terms = NULL;
    mpz_t number;
    mpz_init_set_si(number, -1);
    assert_status(bw_sequence_new(&sequence, question, number, NULL, 0, test_context), BW_INVALID);
    assert_status(bw_sequence_new(&sequence, question, NULL, number, 0, test_context), BW_INVALID);
    assert_status(bw_sequence_new(&sequence, question, NULL, NULL, INT64_MIN, test_context),
                  BW_LIMIT);
    ck_assert_ptr_null(sequence);
    assert_ok(bw_sequence_new(&sequence, question, NULL, NULL, 0, test_context));
    uint64_t preperiod = 0;
    bool exact = false;
    assert_status(bw_sequence_period(number, &preperiod, &exact, sequence, number, test_context),
                  BW_INVALID);
    bw_context_set_max_memory(test_context, 1000);
    assert_status(bw_recurrence_new(&recurrence, sequence, test_context), BW_LIMIT);
    ck_assert_ptr_null(recurrence);
    bw_context_set_max_memory(test_context, 0);
    assert_ok(bw_recurrence_new(&recurrence, sequence, test_context));
    assert_status(bw_growth_new(&growth, recurrence, 0, test_context), BW_INVALID);
    assert_status(bw_growth_new(&growth, recurrence, UINT64_MAX, test_context), BW_LIMIT);
    assert_status(bw_recurrence_terms(&terms, recurrence, SIZE_MAX, test_context), BW_LIMIT);
    ck_assert(growth == NULL && terms == NULL);
    bw_recurrence_free(recurrence);
    bw_sequence_free(sequence);
    bw_question_set_unbounded(question, BW_QUADRANT);
    assert_status(bw_sequence_new(&sequence, question, NULL, NULL, 0, test_context), BW_LIMIT);
    mpz_clear(number);
    bw_question_free(question);
}
END_TEST

TEST_SUITE(interface)
{
    tcase_add_test(tests, recurrences_expand_to_the_table);
    tcase_add_test(tests, factors_multiply_to_the_denominator);
    tcase_add_test(tests, leading_terms_approach_the_table);
    tcase_add_test(tests, every_report_of_progress_can_cancel);
    tcase_add_test(tests, bad_arguments_and_limits_leave_no_result);
}
