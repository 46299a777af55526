/* Every form of answer, alone, in a range and in a table, against closed forms worked out by GMP.
 * A rook on a board of one row of w squares makes (w - 1)^k walks. */
#include "tests/api/forms.h"

static const form FORMS[] = {
    {BW_FORM_EXACT, 0},     {BW_FORM_RESIDUE, 1},   {BW_FORM_RESIDUE, 1000}, {BW_FORM_DIGITS, 0},
    {BW_FORM_LEADING, 1},   {BW_FORM_LEADING, 25},  {BW_FORM_TRAILING, 1},   {BW_FORM_TRAILING, 4},
    {BW_FORM_TRAILING, 30}, {BW_FORM_VALUATION, 2}, {BW_FORM_VALUATION, 7},  {BW_FORM_DECIMAL, 2}};

typedef struct {
    form form;
    uint64_t choices, first_length, answers;
    bw_counter *counter;
    bw_query *query;
    mpz_t scratch;
} rook;

static rook open_rook(form wanted, uint64_t choices, uint64_t length)
{
    rook made = {wanted, choices, length, .query = bw_query_new()};
    bw_question *question = bw_question_new();
    bw_question_set_board(question, (int64_t)choices + 1, 1);
    assert_ok(bw_question_add_piece(question, "rook"));
    mpz_init_set_ui(made.scratch, wanted.parameter);
    assert_ok(
        bw_counter_new(&made.counter, BW_WALKS, question, wanted.form, made.scratch, test_context));
    bw_question_free(question);
    mpz_set_ui(made.scratch, length);
    bw_query_set_length(made.query, made.scratch);
    return made;
}

static void close_rook(rook *walker)
{
    bw_counter_free(walker->counter);
    bw_query_free(walker->query);
    mpz_clear(walker->scratch);
}

static bool take_term(void *data, uint64_t position, const bw_answer *answer)
{
    rook *walker = data;
    ck_assert_uint_eq(position, walker->answers++);
    mpz_ui_pow_ui(walker->scratch, walker->choices, walker->first_length + position);
    assert_integer_form(answer, walker->form, walker->scratch);
    return true;
}

/* With c choices, (c^k - (-1)^k) / (c + 1) walks end on each other square. */
static bool take_cell(void *data, int64_t x, int64_t y, bool blocked, const bw_answer *answer)
{
    rook *walker = data;
    ck_assert(x == (int64_t)walker->answers++ && y == 0 && !blocked);
    mpz_t sign;
    mpz_init_set_si(sign, walker->first_length % 2 == 0 ? 1 : -1);
    mpz_ui_pow_ui(walker->scratch, walker->choices, walker->first_length);
    mpz_sub(walker->scratch, walker->scratch, sign);
    mpz_divexact_ui(walker->scratch, walker->scratch, walker->choices + 1);
    if (x == 0)
        mpz_add(walker->scratch, walker->scratch, sign);
    assert_integer_form(answer, walker->form, walker->scratch);
    mpz_clear(sign);
    return true;
}

static const uint64_t ROOKS[][2] = {{0, 0}, {10, 0}, {2, 7}, {7, 95}, {10, 12000}, {7, 15000}};

START_TEST(each_form_agrees_with_the_closed_form)
{
    enum { TERMS = 6 };
    bw_answer *answer = bw_answer_new();
    bw_query *stride = bw_query_new();
    for (size_t i = 0; i < 2 * BWI_LENGTH(ROOKS); i++) {
        bw_context_set_cross_check(test_context, i % 2 == 1 && ROOKS[i / 2][1] < 100);
        bw_context_set_threads(test_context, 1 + i % 2);
        rook walker = open_rook(FORMS[_i], ROOKS[i / 2][0], ROOKS[i / 2][1]);
        assert_ok(bw_count(answer, walker.counter, walker.query, test_context));
        take_term(&walker, 0, answer);
        walker.answers = 0;
        mpz_set_ui(walker.scratch, 1);
        bw_query_set_length(stride, walker.scratch);
        assert_ok(bw_count_range(take_term, &walker, walker.counter, walker.query, stride, TERMS,
                                 test_context));
        ck_assert_uint_eq(walker.answers, TERMS);
        walker.answers = 0;
        assert_ok(bw_count_table(take_cell, &walker, walker.counter, walker.query, test_context));
        ck_assert_uint_eq(walker.answers, walker.choices + 1);
        close_rook(&walker);
    }
    bw_query_free(stride);
    bw_answer_free(answer);
}
END_TEST

TEST_SUITE(forms)
{
    tcase_add_loop_test(tests, each_form_agrees_with_the_closed_form, 0, BWI_LENGTH(FORMS));
}
