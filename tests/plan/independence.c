/* A cross-check has nothing in common with the answer wherever such a method is within the limits.
 */
#include "api/counter.h"
#include "plan/planner.h"
#include "tests/support/support.h"

/* By the moves 1,-1 1,0 and 1,1 from 0,0 to x,1, on a board of three rows with a long blocked run.
 */
static const struct {
    bw_family family;
    int64_t x;
    bool is_blocked;
    uint32_t shared;
} CASES[] = {{BW_PATHS, 100000000, false, 0},
             {BW_PATHS, 100000000, true, 0},
             {BW_WALKS, 20000, false, 0},
             {BW_WALKS, 20000, true, 0},
             {BW_PATHS, INT64_C(1) << 60, false, BWI_GROUP_STRIP},
             {BW_PATHS, INT64_C(1) << 60, true, BWI_GROUP_STRIP}};

static uint32_t planned_groups(bw_counter *counter, const bw_query *query, uint32_t avoided)
{
    const mp_limb_t word = 1000000007;
    mpz_t modulus;
    const bwi_goal goal = {
        .kind = BWI_COUNT, .modulus = mpz_roinit_n(modulus, &word, 1), .avoided = avoided};
    bwi_prepared_query prepared;
    bwi_choice choice;
    assert_ok(bwi_prepared_query_init(&prepared, &counter->prepared, query, test_context));
    prepared.is_cross_check = avoided != 0;
    bwi_choice_init(&choice, BWI_OUT_OF_REACH);
    assert_ok(bwi_choose(&choice, &prepared, &goal));
    ck_assert(bwi_choice_is_allowed(&choice));
    const uint32_t groups = bwi_plan_groups(&choice.best);
    bwi_choice_clear(&choice);
    bwi_prepared_query_clear(&prepared);
    return groups;
}

START_TEST(a_strip_is_shared_only_as_a_last_resort)
{
    const int64_t x = CASES[_i].x;
    bw_question *question = bw_question_new();
    bw_question_set_board(question, 2 * x, 3);
    for (int64_t dy = -1; dy <= 1; dy++)
        bw_question_add_step(question, 1, dy);
    if (CASES[_i].is_blocked)
        bw_question_block(question, (bw_rectangle){x / 4, x / 2, 0, 0});
    bw_query *query = bw_query_new();
    bw_query_set_end(query, x, 1);
    if (CASES[_i].family == BW_WALKS)
        mpz_set_si(query->length.value, x);
    bw_counter *counter = NULL;
    assert_ok(
        bw_counter_new(&counter, CASES[_i].family, question, BW_FORM_EXACT, NULL, test_context));
    const uint32_t answer = planned_groups(counter, query, 0);
    ck_assert((answer & BWI_GROUP_STRIP) != 0);
    ck_assert_uint_eq(planned_groups(counter, query, answer) & answer, CASES[_i].shared);
    bw_counter_free(counter);
    bw_query_free(query);
    bw_question_free(question);
}
END_TEST

TEST_SUITE(independence)
{
    tcase_add_loop_test(tests, a_strip_is_shared_only_as_a_last_resort, 0, BWI_LENGTH(CASES));
}
