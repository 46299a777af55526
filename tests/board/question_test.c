#include <string.h>

#include "base/memory.h"
#include "board/question.h"
#include "tests/support/support.h"

static const struct {
    const char *first, *second;
    size_t moves;
} UNIONS[] = {{"knight", "knight", 8}, {"knight", "horse", 8}, {"king", "wazir", 8},
              {"queen", "rook", 8},    {"rook", "king", 12},   {"elephant", "giraffe", 12}};

START_TEST(a_move_offered_twice_is_kept_once)
{
    bw_question *question = bw_question_new();
    assert_ok(bw_question_add_piece(question, UNIONS[_i].first));
    assert_ok(bw_question_add_piece(question, UNIONS[_i].second));
    assert_ok(bwi_question_prepare(question, BW_WALKS, test_context));
    ck_assert_uint_eq(question->move_count, UNIONS[_i].moves);
    bw_question_free(question);
}
END_TEST

enum { DEFAULT_BOARD = 0, PLANE = -1 };

static const struct {
    int64_t side;
    uint32_t rules;
    bw_end_rule end;
    const char *piece;
    int64_t start_x;
    bw_family family;
    bw_status status;
    const char *cause;
} REFUSALS[] = {
    {-5, 0, BW_END_ANY, "knight", 0, BW_WALKS, BW_INVALID, "at least one square"},
    {INT64_MAX, 0, BW_END_ANY, "knight", 0, BW_WALKS, BW_LIMIT, "2^62"},
    {PLANE, BW_WRAP_X, BW_END_ANY, "knight", 0, BW_WALKS, BW_INVALID, "wrap"},
    {PLANE, BW_FROM_ANY, BW_END_ANY, "knight", 0, BW_WALKS, BW_INVALID, "infinitely many"},
    {PLANE, 0, BW_END_ANY, "rook", 0, BW_WALKS, BW_INVALID, "slide"},
    {PLANE, 0, BW_END_ANY, "knight", INT64_MAX, BW_WALKS, BW_LIMIT, "2^62"},
    {8, 0, BW_END_OFF, "rook", 0, BW_WALKS, BW_INVALID, "--to off"},
    {8, 0, BW_END_ANY, "knight", 8, BW_WALKS, BW_INVALID, "off the board"},
    {8, BW_FROM_ANY, BW_END_ANY, "knight", 1, BW_WALKS, BW_INVALID, "does not mix"},
    {8, 1 << 20, BW_END_ANY, "knight", 0, BW_WALKS, BW_INVALID, "does not exist"},
    {DEFAULT_BOARD, BW_AT_MOST, BW_END_ANY, "wazir", 0, BW_PATHS, BW_INVALID, "any length"},
    {DEFAULT_BOARD, 0, BW_END_START, "wazir", 0, BW_PATHS, BW_INVALID, "--to start"},
};

START_TEST(a_senseless_question_is_refused_with_its_cause)
{
    bw_question *question = bw_question_new();
    if (REFUSALS[_i].side == PLANE)
        bw_question_set_unbounded(question, BW_PLANE);
    else if (REFUSALS[_i].side != DEFAULT_BOARD)
        bw_question_set_board(question, REFUSALS[_i].side, REFUSALS[_i].side);
    bw_question_add_rules(question, REFUSALS[_i].rules);
    bw_question_set_end_rule(question, REFUSALS[_i].end);
    assert_ok(bw_question_add_piece(question, REFUSALS[_i].piece));
    if (REFUSALS[_i].start_x != 0)
        bw_question_add_starts(question, bwi_square(REFUSALS[_i].start_x, 0));
    assert_status(bwi_question_prepare(question, REFUSALS[_i].family, test_context),
                  REFUSALS[_i].status);
    ck_assert_ptr_nonnull(strstr(bw_context_message(test_context), REFUSALS[_i].cause));
    bw_question_free(question);
}
END_TEST

/* A length of NULL stays a power. */
static const struct {
    const char *base, *exponent, *addend, *length;
} POWERS[] = {{"10", "3", "-1", "999"},
              {"-2", "4", "1", "17"},
              {"0", "0", "5", "-1"},
              {"2", "-1", "5", "-1"},
              {"1", "100000000000000000000000", "5", "6"},
              {"-1", "100000000000000000000001", "5", "4"},
              {"0", "100000000000000000000000", "5", "5"},
              {"-3", "1000000001", "0", "-1"},
              {"-3", "1000000000", "0", NULL},
              {"10", "1000000000000000000", "-1", NULL}};

START_TEST(a_power_is_written_out_unless_it_is_huge)
{
    mpz_t base;
    mpz_t exponent;
    mpz_t addend;
    mpz_init_set_str(base, POWERS[_i].base, 10);
    mpz_init_set_str(exponent, POWERS[_i].exponent, 10);
    mpz_init_set_str(addend, POWERS[_i].addend, 10);
    bw_query *query = bw_query_new();
    bw_query_set_length_power(query, base, exponent, addend);
    ck_assert(query->length.is_power == (POWERS[_i].length == NULL));
    if (POWERS[_i].length != NULL)
        assert_mpz_is(query->length.value, POWERS[_i].length);
    bw_query_free(query);
    mpz_clears(base, exponent, addend, NULL);
}
END_TEST

TEST_SUITE(question)
{
    tcase_add_loop_test(tests, a_move_offered_twice_is_kept_once, 0, BWI_LENGTH(UNIONS));
    tcase_add_loop_test(tests, a_senseless_question_is_refused_with_its_cause, 0,
                        BWI_LENGTH(REFUSALS));
    tcase_add_loop_test(tests, a_power_is_written_out_unless_it_is_huge, 0, BWI_LENGTH(POWERS));
}
