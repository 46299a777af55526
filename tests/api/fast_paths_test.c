/* Fast paths that give the same answers as the slow ones, and so need a test that they run. */
#include <string.h>

#include "api/counter.h"
#include "arith/transform/transform.h"
#include "tests/support/support.h"

typedef struct {
    const char *phase;
    bool is_seen;
} phase_watch;

static bool note_phase(void *data, const char *phase, double fraction)
{
    (void)fraction;
    phase_watch *watch = data;
    watch->is_seen |= strcmp(phase, watch->phase) == 0;
    return true;
}

static bw_counter *knight_counter(void)
{
    bw_question *question = bw_question_new();
    bw_counter *counter = NULL;
    assert_ok(bw_counter_new(&counter, BW_WALKS, question, BW_FORM_EXACT, NULL, test_context));
    bw_question_free(question);
    return counter;
}

static void count_knight(bw_answer *answer, bw_counter *counter, int64_t x, int64_t y, uint64_t k)
{
    bw_query *query = bw_query_new();
    mpz_t length;
    mpz_init_set_ui(length, k);
    bw_query_set_length(query, length);
    bw_query_set_end(query, x, y);
    assert_ok(bw_count(answer, counter, query, test_context));
    mpz_clear(length);
    bw_query_free(query);
}

START_TEST(a_batch_of_short_walks_gets_its_cache_and_one_query_does_not)
{
    phase_watch watch = {"tabulating", false};
    bw_context_set_progress(test_context, note_phase, &watch);
    bw_counter *counter = knight_counter();
    bw_answer *answer = bw_answer_new();
    count_knight(answer, counter, 7, 7, 40);
    ck_assert(!watch.is_seen);
    for (int i = 0; i < 2000; i++)
        count_knight(answer, counter, i % 9, i % 10, 33 + (uint64_t)i % 31);
    ck_assert(watch.is_seen);
    bw_answer_free(answer);
    bw_counter_free(counter);
}
END_TEST

/* The table takes about 12 MB, and a limit of 32 MB is split among 32 workers. */
START_TEST(workers_with_little_memory_each_still_share_a_table)
{
    phase_watch watch = {"tabulating", false};
    bw_context_set_progress(test_context, note_phase, &watch);
    bw_context_set_max_memory(test_context, 1 << 20);
    test_context->fellows = 31;
    bw_counter *counter = knight_counter();
    bw_answer *answer = bw_answer_new();
    for (int i = 0; i < 20000 && !watch.is_seen; i++)
        count_knight(answer, counter, i % 9, i % 10, 512 + (uint64_t)i % 511);
    ck_assert(watch.is_seen);
    bw_answer_free(answer);
    bw_counter_free(counter);
}
END_TEST

/* A ferz on 3x3 goes from a corner back to it in 4^(k/2 - 1) ways. By PARI/GP, that has
 * 301029995663981195 digits at k = 10^18. */
START_TEST(a_batch_of_digits_gets_its_dominant_root_and_one_query_does_not)
{
    bw_question *question = bw_question_new();
    bw_question_set_board(question, 3, 3);
    for (int i = 0; i < 4; i++)
        bw_question_add_step(question, i % 2 * 2 - 1, i / 2 * 2 - 1);
    bw_counter *counter = NULL;
    assert_ok(bw_counter_new(&counter, BW_WALKS, question, BW_FORM_DIGITS, NULL, test_context));
    BWI_SCOPED(bwi_query_clear) bw_query query = bwi_query_copy(NULL);
    bw_query_set_end(&query, 0, 0);
    mpz_ui_pow_ui(query.length.value, 10, 18);
    BWI_SCOPED(bwi_answer_clear) bw_answer answer = bwi_answer_zero();
    for (int i = 0; i <= 100; i++) {
        bw_plan plan;
        assert_ok(bw_explain(&plan, counter, &query, test_context));
        if (i % 100 == 0)
            ck_assert_int_eq(strstr(plan.method, "dominant root") != NULL, i > 0);
        assert_ok(bw_count(&answer, counter, &query, test_context));
        ck_assert_uint_eq(mpz_get_ui(answer.number.binary), UINT64_C(301029995663981195));
    }
    bw_counter_free(counter);
    bw_question_free(question);
}
END_TEST

START_TEST(a_batch_of_far_residues_gets_its_windows_and_one_query_does_not)
{
    phase_watch watch = {"tabulating powers", false};
    bw_context_set_progress(test_context, note_phase, &watch);
    mpz_t modulus;
    mpz_init_set_ui(modulus, 1000000007);
    bw_question *question = bw_question_new();
    bw_counter *counter = NULL;
    assert_ok(bw_counter_new(&counter, BW_WALKS, question, BW_FORM_RESIDUE, modulus, test_context));
    bw_answer *answer = bw_answer_new();
    const uint64_t far = UINT64_C(1000000000000000000);
    count_knight(answer, counter, 7, 7, far);
    ck_assert(!watch.is_seen);
    /* Each end is asked once, so the windows come only if the ends share them. */
    for (int i = 0; i < 90; i++)
        count_knight(answer, counter, i % 9, i % 10, far + (uint64_t)(i % 9 + i % 10));
    ck_assert(watch.is_seen);
    bw_answer_free(answer);
    bw_counter_free(counter);
    bw_question_free(question);
    mpz_clear(modulus);
}
END_TEST

START_TEST(a_long_count_is_made_in_decimal_wherever_the_transform_runs)
{
    bw_counter *counter = knight_counter();
    bw_answer *answer = bw_answer_new();
    count_knight(answer, counter, 7, 7, 300000);
    ck_assert_int_eq(answer->number.limbs != NULL, bwi_transform_usable());
    bw_answer_free(answer);
    bw_counter_free(counter);
}
END_TEST

TEST_SUITE(fast_paths)
{
    tcase_add_test(tests, a_batch_of_short_walks_gets_its_cache_and_one_query_does_not);
    tcase_add_test(tests, workers_with_little_memory_each_still_share_a_table);
    tcase_add_test(tests, a_batch_of_digits_gets_its_dominant_root_and_one_query_does_not);
    tcase_add_test(tests, a_batch_of_far_residues_gets_its_windows_and_one_query_does_not);
    tcase_add_test(tests, a_long_count_is_made_in_decimal_wherever_the_transform_runs);
}
