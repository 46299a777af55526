#include "board/instance.h"

#include "base/memory.h"
#include "board/moves.h"
#include "tests/support/support.h"

/* Paths to 5,5, with 2..3 by 2..3 blocked. */
static const struct {
    bw_rectangle starts;
    int64_t horse_x, horse_y;
    uint32_t rules, notes;
    double start_squares;
} CONVENTIONS[] = {
    {{0, 0, 0, 0}, 9, 9, 0, 0, 1},
    {{0, 0, 0, 0}, 1, 2, 0, BW_NOTE_START_BLOCKED, 0},
    {{0, 0, 0, 0}, 1, 2, BW_FREE_START, 0, 1},
    {{0, 0, 0, 0}, 7, 6, 0, BW_NOTE_END_BLOCKED, 1},
    {{2, 3, 2, 3}, 9, 9, 0, BW_NOTE_START_BLOCKED, 0},
    {{2, 4, 2, 2}, 9, 9, 0, 0, 3},
    {{2, 4, 2, 2}, 4, 2, 0, BW_NOTE_START_BLOCKED, 0},
    {{0, 1, 4, 5}, 9, 9, BW_BELOW_DIAGONAL, BW_NOTE_START_BLOCKED, 0},
    {{4, INT64_MAX, 0, 0}, 9, 9, 0, 0, 2},
};

START_TEST(an_instance_of_paths_records_its_notes_and_raises_none)
{
    bw_question *question = bw_question_new();
    bw_question_add_starts(question, CONVENTIONS[_i].starts);
    bw_question_add_rules(question, CONVENTIONS[_i].rules);
    bw_question_block(question, (bw_rectangle){2, 3, 2, 3});
    assert_ok(bwi_question_prepare(question, BW_PATHS, test_context));
    bw_query *query = bw_query_new();
    bw_query_set_end(query, 5, 5);
    bw_query_set_horse(query, CONVENTIONS[_i].horse_x, CONVENTIONS[_i].horse_y);
    bwi_board_instance instance;
    assert_ok(bwi_instance_init(&instance, question, query, test_context));
    ck_assert_uint_eq(instance.notes, CONVENTIONS[_i].notes);
    ck_assert_uint_eq(bw_context_take_notes(test_context), 0);
    ck_assert(bwi_instance_is_empty(&instance) == (CONVENTIONS[_i].notes != 0));
    ck_assert_double_eq(bwi_region_area(&instance.starts, question->board),
                        CONVENTIONS[_i].start_squares);
    bwi_instance_clear(&instance);
    bw_query_free(query);
    bw_question_free(question);
}
END_TEST

/* On a board of 5 by 7. */
static const struct {
    bwi_vector square, move;
    int64_t times;
    bwi_vector landing;
    uint32_t rules;
    bool stays;
} STEPS[] = {
    {{1, 1}, {2, 1}, 1, {3, 2}, 0, true},
    {{4, 1}, {1, 0}, 1, {0, 0}, 0, false},
    {{4, 1}, {1, 0}, 1, {0, 1}, BW_WRAP_X, true},
    {{4, 6}, {1, 1}, 1, {0, 0}, BW_WRAP_X, false},
    {{1, 1}, {2, 1}, -3, {0, 5}, BW_WRAP_X | BW_WRAP_Y, true},
    {{0, 0}, {BWI_MAX_COORDINATE, 0}, 4, {1, 0}, BW_WRAP_X, true}, /* 2^64 = 16^16 */
    {{0, 0}, {BWI_MAX_COORDINATE, 0}, 4, {0, 0}, 0, false},
};

START_TEST(a_step_wraps_or_leaves)
{
    bw_question *question = bw_question_new();
    bw_question_set_board(question, 5, 7);
    bw_question_add_rules(question, STEPS[_i].rules);
    assert_ok(bwi_question_prepare(question, BW_WALKS, test_context));
    bwi_board_instance instance;
    assert_ok(bwi_instance_init(&instance, question, NULL, test_context));
    bwi_vector landing;
    const bool stays =
        bwi_instance_step(&landing, &instance, STEPS[_i].square, STEPS[_i].move, STEPS[_i].times);
    ck_assert(stays == STEPS[_i].stays);
    ck_assert(!stays || bwi_vector_equal(landing, STEPS[_i].landing));
    bwi_instance_clear(&instance);
    bw_question_free(question);
}
END_TEST

/* Every move has y >= x / 2^40, and their lattice is the whole plane. */
START_TEST(the_cone_of_long_moves_bounds_their_reach)
{
    const int64_t far = INT64_C(1) << 40;
    bw_question *question = bw_question_new();
    bw_question_add_step(question, far, 1);
    bw_question_add_step(question, 1, 1);
    bw_question_add_step(question, 0, 1);
    assert_ok(bwi_question_prepare(question, BW_PATHS, test_context));
    bw_query *query = bw_query_new();
    bw_query_set_end(query, 1000 * far + _i, 1000);
    bwi_board_instance instance;
    assert_ok(bwi_instance_init(&instance, question, query, test_context));
    ck_assert(bwi_is_impossible(&instance, NULL) == (_i == 1));
    bwi_instance_clear(&instance);
    bw_query_free(query);
    bw_question_free(question);
}
END_TEST

TEST_SUITE(instance)
{
    tcase_add_loop_test(tests, the_cone_of_long_moves_bounds_their_reach, 0, 2);
    tcase_add_loop_test(tests, an_instance_of_paths_records_its_notes_and_raises_none, 0,
                        BWI_LENGTH(CONVENTIONS));
    tcase_add_loop_test(tests, a_step_wraps_or_leaves, 0, BWI_LENGTH(STEPS));
}
