/* No entry point of the library hands over a number that a conversion spoilt. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "tests/support/support.h"

/* With nothing blocked, the paths to SIDE,SIDE number binomial(2 SIDE, SIDE): 18,060 digits. */
enum { SIDE = 30000 };

static bw_answer *count_under(const char *fault)
{
    ck_assert_int_eq(setenv("BOARDWALK_FAULT", fault, 1), 0);
    bw_question *question = bw_question_new();
    bw_counter *counter = NULL;
    assert_ok(bw_counter_new(&counter, BW_PATHS, question, BW_FORM_EXACT, NULL, test_context));
    bw_query *query = bw_query_new();
    bw_query_set_end(query, SIDE, SIDE);
    bw_answer *answer = bw_answer_new();
    assert_ok(bw_count(answer, counter, query, test_context));
    bw_query_free(query);
    bw_counter_free(counter);
    bw_question_free(question);
    return answer;
}

START_TEST(the_one_call_forms_refuse)
{
    ck_assert_int_eq(setenv("BOARDWALK_FAULT", "to-binary", 1), 0);
    mpz_t count;
    mpz_t k;
    mpz_init_set_ui(count, 42);
    mpz_init_set_ui(k, 20000);
    assert_status(bw_knight(count, 7, 7, k), BW_MISMATCH);
    assert_status(bw_pawn(count, SIDE, SIDE, 5, 9), BW_MISMATCH);
    assert_mpz_is(count, "42");
    mpz_clears(count, k, NULL);
}
END_TEST

static const char *const TEXT_FAULTS[][2] = {
    {"to-binary", "knight 7 7 20000 --leading 5 --algorithm matrix"},
    {"to-decimal", "knight 7 7 20000"},
    {"to-decimal", "knight 7 7 20000..20002"},
    {"carry", "knight 7 7 20000"},
};

START_TEST(a_command_as_text_refuses)
{
    ck_assert_int_eq(setenv("BOARDWALK_FAULT", TEXT_FAULTS[_i][0], 1), 0);
    char *text = NULL;
    assert_status(bw_evaluate(&text, TEXT_FAULTS[_i][1]), BW_MISMATCH);
    ck_assert_ptr_nonnull(strstr(text, "self-check failed"));
    bw_text_free(text);
}
END_TEST

START_TEST(a_call_with_no_status_converts_again)
{
    bw_answer *answer = count_under("to-binary");
    mpz_t got;
    mpz_t wanted;
    mpz_inits(got, wanted, NULL);
    mpz_bin_uiui(wanted, 2 * SIDE, SIDE);
    bw_answer_get_mpz(got, answer);
    assert_mpz_eq(got, wanted);
    mpz_clears(got, wanted, NULL);
    bw_answer_free(answer);
}
END_TEST

START_TEST(two_wrong_conversions_give_no_count)
{
    bw_answer *answer = count_under("carry");
    ck_assert_int_eq(setenv("BOARDWALK_FAULT", "to-binary", 1), 0);
    mpz_t got;
    mpz_init(got);
    bw_answer_get_mpz(got, answer);
    assert_mpz_is(got, "-2");
    mpz_clear(got);
    bw_answer_free(answer);
}
END_TEST

TEST_SUITE(conversion)
{
    tcase_add_test(tests, the_one_call_forms_refuse);
    tcase_add_loop_test(tests, a_command_as_text_refuses, 0, BWI_LENGTH(TEXT_FAULTS));
    tcase_add_test(tests, a_call_with_no_status_converts_again);
    tcase_add_test(tests, two_wrong_conversions_give_no_count);
}
