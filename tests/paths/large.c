/* Boards past brute force, where the formula's shortcuts begin: against the table, which the random
 * suite ties to brute force. Then the limits, and cancelling. */
#include <string.h>

#include "base/memory.h"
#include "tests/paths/routes.h"

static void check_against_table(const puzzle *asked)
{
    mpz_t count;
    mpz_t modulus;
    mpz_inits(count, modulus, NULL);
    random_modulus(modulus);
    assert_ok(puzzle_ask(count, asked, BW_ALGORITHM_DP, BW_FORM_EXACT, NULL));
    check_every_route(&(method_tally){0}, asked, count, modulus);
    mpz_clears(count, modulus, NULL);
}

/* Long enough for a closed form to hold quotients. */
START_TEST(clusters_of_blocked_squares)
{
    random_restart(_i);
    const int64_t n = random_between(560, 900);
    const int64_t m = random_between(560, 700);
    puzzle asked = pawn_puzzle(n, m, random_between(250, n - 250), random_between(250, m - 250));
    asked.block_count = (size_t)random_between(0, 3);
    for (size_t i = 0; i < asked.block_count; i++) {
        const int64_t x =
            _i % 2 == 0 ? asked.horse_x + random_between(-70, 70) : random_between(0, n);
        const int64_t y =
            _i % 2 == 0 ? asked.horse_y + random_between(-70, 70) : random_between(0, m);
        asked.blocks[i] = (bw_rectangle){x, x + random_between(0, 3), y, y + random_between(0, 3)};
    }
    if (_i % 3 == 0)
        asked.rules = BW_BELOW_DIAGONAL;
    check_against_table(&asked);
}
END_TEST

/* Only long binomials stay apart as terms, whose valuations can tie. */
START_TEST(terms_that_share_a_power_of_the_prime)
{
    method_tally tally = {0};
    mpz_t count;
    mpz_t modulus;
    mpz_init(count);
    mpz_init_set_ui(modulus, 7);
    for (int round = 0; round < 40; round++) {
        const puzzle asked =
            pawn_puzzle(random_between(560, 600), random_between(560, 600), 280, 280);
        bw_counter *counter = NULL;
        bw_query *query = puzzle_query(&asked);
        assert_ok(puzzle_ask(count, &asked, BW_ALGORITHM_DP, BW_FORM_EXACT, NULL));
        assert_ok(puzzle_counter(&counter, &asked, BW_FORM_EXACT, NULL));
        check_every_method(&tally, counter, query, count, modulus, puzzle_text(&asked));
        bw_counter_free(counter);
        bw_query_free(query);
    }
    mpz_clears(count, modulus, NULL);
    ck_assert_int_gt(runs_of(&tally, "factorials", AS_VALUATION), 0);
}
END_TEST

/* Tall enough for bands to be jumped, with enough nodes for threads. */
START_TEST(large_rectangles)
{
    random_restart(_i);
    puzzle asked = random_formula_puzzle(150);
    while (_i % 2 == 0 &&
           (asked.moves[0].dx != 1 || asked.moves[1].dy != 1 || asked.start_count > 0))
        asked = random_formula_puzzle(150);
    if (asked.board == PLANE || asked.start_count > 0)
        asked.block_count = asked.block_count > 0;
    for (size_t i = 0; i < asked.block_count; i++)
        if (asked.moves[1].dy < 0 || asked.moves[0].dy < 0 || asked.move_count == 3)
            asked.blocks[i] = (bw_rectangle){asked.blocks[i].x_min, asked.blocks[i].x_min + 5,
                                             asked.m / 2, asked.m / 2 + 2};
    check_against_table(&asked);
}
END_TEST

static const int64_t HUGE_SIDE = INT64_C(1000000000000000000);

/* A horse that shuts in the start or the end, a wall, and two walls that meet at a corner. */
START_TEST(zero_at_any_size)
{
    const int64_t far = HUGE_SIDE / 2;
    const struct {
        bw_rectangle blocks[2];
        size_t count;
        int64_t horse;
    } FENCES[] = {{{{0}}, 0, 2},
                  {{{0}}, 0, HUGE_SIDE - 2},
                  {{{far, far, INT64_MIN, INT64_MAX}}, 1, far / 2},
                  {{{0, far, far, far}, {far + 1, far + 1, 0, far - 1}}, 2, far / 2}};
    puzzle asked = pawn_puzzle(HUGE_SIDE, HUGE_SIDE, FENCES[_i].horse, FENCES[_i].horse);
    memcpy(asked.blocks, FENCES[_i].blocks, sizeof FENCES[_i].blocks);
    asked.block_count = FENCES[_i].count;
    mpz_t value;
    mpz_t prime;
    mpz_init(value);
    mpz_init_set_ui(prime, 2305843009213693951);
    assert_ok(puzzle_ask(value, &asked, BW_ALGORITHM_AUTO, BW_FORM_EXACT, NULL));
    assert_mpz_is(value, "0");
    assert_ok(puzzle_ask(value, &asked, BW_ALGORITHM_AUTO, BW_FORM_RESIDUE, prime));
    assert_mpz_is(value, "0");
    assert_ok(puzzle_ask(value, &asked, BW_ALGORITHM_AUTO, BW_FORM_DIGITS, NULL));
    assert_mpz_is(value, "1");
    assert_ok(puzzle_ask(value, &asked, BW_ALGORITHM_AUTO, BW_FORM_VALUATION, prime));
    assert_mpz_is(value, "-1");
    mpz_clears(value, prime, NULL);
}
END_TEST

/* The start's first 40 steps are forced downward, which on so flat a board one path in 10^360 does.
 * What is left is one binomial, so the terms of the formula cancel to that depth. */
START_TEST(digits_survive_cancellation)
{
    enum { FORCED = 40 };
    const int64_t height = 1000000000;
    puzzle fenced = pawn_puzzle(HUGE_SIDE, height, -9, -9);
    fenced.blocks[fenced.block_count++] = (bw_rectangle){1, 1, 0, FORCED - 1};
    const puzzle open = pawn_puzzle(HUGE_SIDE, height - FORCED, -9, -9);
    mpz_t got;
    mpz_t wanted;
    mpz_t parameter;
    mpz_inits(got, wanted, NULL);
    mpz_init_set_ui(parameter, _i == BW_FORM_VALUATION ? 3 : 30);
    assert_ok(puzzle_ask(got, &fenced, BW_ALGORITHM_AUTO, (bw_form)_i, parameter));
    assert_ok(puzzle_ask(wanted, &open, BW_ALGORITHM_AUTO, (bw_form)_i, parameter));
    assert_mpz_eq(got, wanted);
    mpz_clears(got, wanted, parameter, NULL);
}
END_TEST

static bool stop_soon(void *data, const char *phase, double fraction)
{
    ck_assert(phase != NULL && fraction >= 0 && fraction <= 1);
    int *calls_left = data;
    return --*calls_left > 0;
}

static const struct {
    int64_t n, m;
    const char *modulus;
    bw_algorithm algorithm;
    bool has_diagonal, has_rectangle;
} LONG_WORK[] = {{100000, 100000, "1000000007", BW_ALGORITHM_DP, false, false},
                 {20000000, 20000000, NULL, BW_ALGORITHM_AUTO, false, false},
                 {1000000000, 1000000000, "170141183460469231731687303715884105727",
                  BW_ALGORITHM_AUTO, false, false},
                 {400000000000, 400000000000, "1000000000039", BW_ALGORITHM_AUTO, false, false},
                 {1000000000000, 1000000000000, "1000006000009", BW_ALGORITHM_AUTO, false, false},
                 {1000000000000, 1000000000000, "1009", BW_ALGORITHM_AUTO, true, false},
                 {300000, 300000, NULL, BW_ALGORITHM_AUTO, true, false},
                 {20000, 20000, NULL, BW_ALGORITHM_AUTO, false, true}};

START_TEST(long_work_can_be_cancelled)
{
    puzzle asked =
        pawn_puzzle(LONG_WORK[_i].n, LONG_WORK[_i].m, LONG_WORK[_i].n / 3, LONG_WORK[_i].m / 4);
    if (LONG_WORK[_i].has_diagonal)
        asked.moves[asked.move_count++] = (plain_move){1, 1, false};
    if (LONG_WORK[_i].has_rectangle)
        asked.blocks[asked.block_count++] = (bw_rectangle){100, 3000, 100, 3000};
    mpz_t value;
    mpz_t modulus;
    mpz_init(value);
    mpz_init_set_str(modulus, LONG_WORK[_i].modulus != NULL ? LONG_WORK[_i].modulus : "0", 10);
    int calls_left = 2;
    bw_context_set_progress(test_context, stop_soon, &calls_left);
    bw_context_set_max_seconds(test_context, 1e9);
    assert_status(puzzle_ask(value, &asked, LONG_WORK[_i].algorithm,
                             mpz_sgn(modulus) != 0 ? BW_FORM_RESIDUE : BW_FORM_EXACT, modulus),
                  BW_CANCELLED);
    mpz_clears(value, modulus, NULL);
}
END_TEST

TEST_SUITE(large)
{
    tcase_add_loop_test(tests, clusters_of_blocked_squares, 0, test_rounds(8));
    tcase_add_test(tests, terms_that_share_a_power_of_the_prime);
    tcase_add_loop_test(tests, large_rectangles, 0, test_rounds(16));
    tcase_add_loop_test(tests, zero_at_any_size, 0, 4);
    tcase_add_loop_test(tests, digits_survive_cancellation, BW_FORM_DIGITS, BW_FORM_VALUATION + 1);
    tcase_add_loop_test(tests, long_work_can_be_cancelled, 0, BWI_LENGTH(LONG_WORK));
}
