/* Every hint that comes with a refusal is followed, and must give an answer. */
#include <math.h>

#include "base/memory.h"
#include "tests/support/support.h"

/* The knight's walks from 0,0 to 7,7. */
typedef struct {
    uint64_t k;
    bw_form form;
    bw_algorithm algorithm;
    bool cross_check;
    uint64_t max_memory;
    double max_seconds;
} call;

static const struct {
    call refused;
    uint32_t hints;
} REFUSALS[] = {
    {{1000000, .max_seconds = 0.005}, BW_HINT_MORE_TIME | BW_HINT_RESIDUE | BW_HINT_DIGITS},
    {{2000000, .max_memory = 5 << 20, .max_seconds = 60},
     BW_HINT_MORE_MEMORY | BW_HINT_RESIDUE | BW_HINT_DIGITS},
    {{2000000, .max_memory = 5 << 20, .max_seconds = 0.005}, BW_HINT_RESIDUE | BW_HINT_DIGITS},
    {{UINT64_C(1) << 60, BW_FORM_RESIDUE, BW_ALGORITHM_DP, .max_seconds = 60},
     BW_HINT_ANY_ALGORITHM},
    {{UINT64_C(1) << 60, BW_FORM_DIGITS, .cross_check = true, .max_seconds = 60},
     BW_HINT_NO_CROSS_CHECK | BW_HINT_RESIDUE},
};

static bw_status make_call(call asked)
{
    bw_context_set_algorithm(test_context, asked.algorithm);
    bw_context_set_cross_check(test_context, asked.cross_check);
    bw_context_set_max_memory(test_context, asked.max_memory);
    bw_context_set_max_seconds(test_context, asked.max_seconds);
    bw_question *question = bw_question_new();
    bw_query *query = bw_query_new();
    bw_answer *answer = bw_answer_new();
    bw_counter *counter = NULL;
    mpz_t number;
    mpz_init_set_ui(number, 1000000007);
    assert_ok(bw_counter_new(&counter, BW_WALKS, question, asked.form, number, test_context));
    mpz_set_ui(number, asked.k);
    bw_query_set_length(query, number);
    bw_query_set_end(query, 7, 7);
    const bw_status status = bw_count(answer, counter, query, test_context);
    mpz_clear(number);
    bw_counter_free(counter);
    bw_answer_free(answer);
    bw_query_free(query);
    bw_question_free(question);
    return status;
}

static call following(bw_hint hint, call asked)
{
    if (hint == BW_HINT_RESIDUE || hint == BW_HINT_DIGITS)
        asked.form = hint == BW_HINT_RESIDUE ? BW_FORM_RESIDUE : BW_FORM_DIGITS;
    else if (hint == BW_HINT_ANY_ALGORITHM)
        asked.algorithm = BW_ALGORITHM_AUTO;
    else if (hint == BW_HINT_NO_CROSS_CHECK)
        asked.cross_check = false;
    else if (hint == BW_HINT_MORE_MEMORY)
        asked.max_memory = 0;
    else if (hint == BW_HINT_MORE_TIME)
        asked.max_seconds = INFINITY;
    return asked;
}

START_TEST(each_hint_gives_an_answer)
{
    assert_status(make_call(REFUSALS[_i].refused), BW_LIMIT);
    const uint32_t hints = bw_context_hints(test_context);
    ck_assert_uint_eq(hints, REFUSALS[_i].hints);
    for (uint32_t hint = 1; hint <= hints; hint *= 2)
        if ((hints & hint) != 0)
            assert_ok(make_call(following((bw_hint)hint, REFUSALS[_i].refused)));
}
END_TEST

START_TEST(a_later_failure_has_no_stale_hints)
{
    assert_status(make_call(REFUSALS[0].refused), BW_LIMIT);
    assert_status(make_call((call){10, .algorithm = BW_ALGORITHM_FORMULA, .max_seconds = 60}),
                  BW_INVALID);
    ck_assert_uint_eq(bw_context_hints(test_context), 0);
}
END_TEST

TEST_SUITE(hints)
{
    tcase_add_loop_test(tests, each_hint_gives_an_answer, 0, BWI_LENGTH(REFUSALS));
    tcase_add_test(tests, a_later_failure_has_no_stale_hints);
}
