/* The promises of boardwalk.h: one-call forms, untouched outputs, cancelling, threads. */
#include <pthread.h>

#include "base/memory.h"
#include "tests/support/support.h"

/* The two statements' samples. */
START_TEST(one_call_answers_each_problem)
{
    mpz_t count;
    mpz_init_set_ui(count, 10);
    assert_ok(bw_knight(count, 7, 7, count));
    assert_mpz_is(count, "515813");
    assert_ok(bw_pawn(count, 6, 6, 3, 3));
    assert_mpz_is(count, "6");
    assert_ok(bw_pawn(count, 2, 2, INT64_MAX, INT64_MIN));
    assert_mpz_is(count, "6");
    mpz_clear(count);
}
END_TEST

START_TEST(a_failed_call_leaves_its_result_untouched)
{
    mpz_t count;
    mpz_t k;
    mpz_init_set_ui(count, 42);
    mpz_init_set_si(k, -2);
    assert_status(bw_knight(count, 7, 7, k), BW_INVALID);
    mpz_ui_pow_ui(k, 10, 18);
    assert_status(bw_knight(count, 7, 7, k), BW_LIMIT);
    assert_status(bw_pawn(count, -1, 6, 3, 3), BW_INVALID);
    assert_status(bw_pawn(count, INT64_MAX, INT64_MAX, 3, 3), BW_LIMIT);
    assert_mpz_is(count, "42");
    mpz_clears(count, k, NULL);
}
END_TEST

static const struct {
    bw_form form;
    int64_t parameter;
} BAD_FORMS[] = {{BW_FORM_RESIDUE, 0},   {BW_FORM_LEADING, 0},    {BW_FORM_TRAILING, -1},
                 {BW_FORM_VALUATION, 1}, {BW_FORM_VALUATION, 91}, {(bw_form)99, 1}};

START_TEST(a_bad_parameter_makes_no_counter)
{
    bw_question *question = bw_question_new();
    bw_counter *counter = NULL;
    mpz_t parameter;
    mpz_init_set_si(parameter, BAD_FORMS[_i].parameter);
    const bw_form form = BAD_FORMS[_i].form;
    assert_status(bw_counter_new(&counter, BW_WALKS, question, form, parameter, test_context),
                  BW_INVALID);
    assert_status(bw_counter_new(&counter, BW_WALKS, question, form, NULL, test_context),
                  BW_INVALID);
    ck_assert_ptr_null(counter);
    mpz_clear(parameter);
    bw_question_free(question);
}
END_TEST

static bw_counter *open_knight(void)
{
    bw_question *question = bw_question_new();
    bw_counter *counter = NULL;
    assert_ok(bw_counter_new(&counter, BW_WALKS, question, BW_FORM_EXACT, NULL, test_context));
    bw_question_free(question);
    return counter;
}

static bw_status count_knight(bw_answer *answer, bw_counter *counter, uint64_t moves,
                              bw_context *context)
{
    mpz_t k;
    mpz_init_set_ui(k, moves);
    bw_query *query = bw_query_new();
    bw_query_set_end(query, 7, 7);
    bw_query_set_length(query, k);
    const bw_status status = bw_count(answer, counter, query, context);
    bw_query_free(query);
    mpz_clear(k);
    return status;
}

static bool is_the_sample(const bw_answer *answer)
{
    mpz_t count;
    mpz_init(count);
    bw_answer_get_mpz(count, answer);
    const bool equal = mpz_cmp_ui(count, 515813) == 0;
    mpz_clear(count);
    return equal;
}

static bool allow_some_calls(void *data, const char *phase, double fraction)
{
    ck_assert(phase != NULL && fraction >= 0 && fraction <= 1);
    return (*(int *)data)-- > 0;
}

/* LeakSanitizer sees to it that each of these frees everything. */
START_TEST(cancelling_at_any_point_keeps_the_old_answer)
{
    bw_answer *answer = bw_answer_new();
    bw_counter *counter = open_knight();
    assert_ok(count_knight(answer, counter, 10, test_context));
    int calls_left = _i;
    bw_context_set_progress(test_context, allow_some_calls, &calls_left);
    assert_status(count_knight(answer, counter, 20000000, test_context), BW_CANCELLED);
    ck_assert(is_the_sample(answer));
    bw_counter_free(counter);
    bw_answer_free(answer);
}
END_TEST

static void *count_on_a_thread(void *counter)
{
    bw_context *context = bw_context_new();
    bw_answer *answer = bw_answer_new();
    const bool right = count_knight(answer, counter, 20000, context) == BW_OK &&
                       count_knight(answer, counter, 10, context) == BW_OK && is_the_sample(answer);
    bw_answer_free(answer);
    bw_context_free(context);
    bw_thread_cleanup();
    return right ? counter : NULL;
}

START_TEST(threads_share_a_counter)
{
    bw_counter *counter = open_knight();
    pthread_t threads[4];
    for (size_t i = 0; i < BWI_LENGTH(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, count_on_a_thread, counter), 0);
    for (size_t i = 0; i < BWI_LENGTH(threads); i++) {
        void *result = NULL;
        ck_assert_int_eq(pthread_join(threads[i], &result), 0);
        ck_assert_ptr_eq(result, counter);
    }
    bw_counter_free(counter);
}
END_TEST

TEST_SUITE(interface)
{
    tcase_add_test(tests, one_call_answers_each_problem);
    tcase_add_test(tests, a_failed_call_leaves_its_result_untouched);
    tcase_add_loop_test(tests, a_bad_parameter_makes_no_counter, 0, BWI_LENGTH(BAD_FORMS));
    tcase_add_loop_test(tests, cancelling_at_any_point_keeps_the_old_answer, 0, 6);
    tcase_add_test(tests, threads_share_a_counter);
}
