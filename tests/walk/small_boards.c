/* Every method on every small board, start and end, against an enumeration of the walks. */
#include "tests/walk/puzzle.h"

enum { LONGEST_SIDE = 4, LONGEST_WALK = 5 };

static void check_start(puzzle *p)
{
    bw_counter *counters[BW_ALGORITHM_RECURRENCE + 1];
    for (int algorithm = 0; algorithm <= BW_ALGORITHM_RECURRENCE; algorithm++)
        counters[algorithm] = puzzle_counter(p, BW_FORM_EXACT, NULL);
    mpz_t got;
    mpz_t wanted;
    mpz_inits(got, wanted, NULL);
    for (int64_t end = 0; end < p->width * p->height; end++) {
        p->ends = (squares){1, {one_square(end % p->width, end / p->width)}};
        for (int k = 0; k <= LONGEST_WALK; k++) {
            mpz_set_ui(wanted, oracle_enumerate(p, k));
            for (int algorithm = 0; algorithm <= BW_ALGORITHM_RECURRENCE; algorithm++) {
                bw_context_set_algorithm(test_context, (bw_algorithm)algorithm);
                assert_ok(ask_at(got, counters[algorithm], p, (uint64_t)k));
                assert_mpz_eq(got, wanted);
            }
        }
    }
    mpz_clears(got, wanted, NULL);
    for (int algorithm = 0; algorithm <= BW_ALGORITHM_RECURRENCE; algorithm++)
        bw_counter_free(counters[algorithm]);
}

START_TEST(knight_on_every_board)
{
    puzzle p = {
        .width = _i % LONGEST_SIDE + 1, .height = _i / LONGEST_SIDE + 1, .end_in_query = true};
    add_leaper(&p, STEP, 1, 2);
    for (int64_t start = 0; start < p.width * p.height; start++) {
        p.starts = (squares){1, {one_square(start % p.width, start / p.width)}};
        check_start(&p);
    }
}
END_TEST

START_TEST(knight_to_every_square_of_the_xiangqi_board)
{
    puzzle p = {.width = 9, .height = 10, .starts = {1, {{0, 0, 0, 0}}}, .end_in_query = true};
    add_leaper(&p, STEP, 1, 2);
    check_start(&p);
}
END_TEST

TEST_SUITE(small_boards)
{
    tcase_add_loop_test(tests, knight_on_every_board, 0, LONGEST_SIDE * LONGEST_SIDE);
    tcase_add_test(tests, knight_to_every_square_of_the_xiangqi_board);
}
