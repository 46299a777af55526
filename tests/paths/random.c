/* Random questions over all options, by every method and in every form, against brute force. */
#include "tests/paths/routes.h"

enum { ROUNDS_IN_A_TEST = 100, TERMS = 5 };

static void check_public_calls(const puzzle *asked, const mpz_t count, const mpz_t modulus,
                               bool has_formula)
{
    static const bw_algorithm ALGORITHMS[] = {BW_ALGORITHM_AUTO, BW_ALGORITHM_DP,
                                              BW_ALGORITHM_FORMULA};
    mpz_t got;
    mpz_t residue;
    mpz_inits(got, residue, NULL);
    mpz_mod(residue, count, modulus);
    for (size_t i = 0; i < (has_formula ? 3 : 2); i++) {
        bw_context_set_cross_check(test_context, false);
        check_value("the count", puzzle_ask(got, asked, ALGORITHMS[i], BW_FORM_EXACT, NULL), got,
                    count, asked);
        bw_context_set_cross_check(test_context, true);
        check_value("the residue", puzzle_ask(got, asked, ALGORITHMS[i], BW_FORM_RESIDUE, modulus),
                    got, residue, asked);
    }
    bw_context_set_cross_check(test_context, false);
    mpz_clears(got, residue, NULL);
}

static void check_puzzle(method_tally *tally, const puzzle *asked, bool has_formula)
{
    mpz_t count;
    mpz_t modulus;
    mpz_inits(count, modulus, NULL);
    if (!puzzle_has_cycle(asked)) {
        random_modulus(modulus);
        puzzle_count(count, asked);
        check_public_calls(asked, count, modulus, has_formula);
        check_every_route(tally, asked, count, modulus);
    } else if (puzzle_ask(count, asked, BW_ALGORITHM_AUTO, BW_FORM_EXACT, NULL) != BW_INVALID) {
        ck_abort_msg("a cycle was missed: %s", puzzle_text(asked));
    }
    mpz_clears(count, modulus, NULL);
}

START_TEST(any_question_matches_brute_force)
{
    random_restart(_i);
    method_tally tally = {0};
    for (int round = 0; round < 3 * ROUNDS_IN_A_TEST; round++) {
        const puzzle asked = random_puzzle();
        check_puzzle(&tally, &asked, false);
    }
    assert_every_method_ran(
        &tally,
        " digit-by-digit/count axes giant-steps splitting short-walks short-paths dominant-root "
        "table/digits matrix/digits "
        "topological running-sums lattice-table factorials "
        "binomials prime-factors balls bands staircases/count strip-recurrences/count ");
}
END_TEST

START_TEST(the_formula_matches_brute_force)
{
    random_restart(_i);
    method_tally tally = {0};
    for (int round = 0; round < ROUNDS_IN_A_TEST; round++) {
        const puzzle asked = random_formula_puzzle(round % 4 == 0 ? 24 : 9);
        check_puzzle(&tally, &asked, true);
    }
    assert_every_method_ran(
        &tally,
        " digit-by-digit/count axes giant-steps splitting short-walks short-paths dominant-root "
        "table/digits matrix/digits topological running-sums "
        "lattice-table staircases/count factorials/valuation strip-recurrences/count ");
    for (bwi_factorial_kind kind = 0; kind < BWI_FACTORIAL_KINDS; kind++)
        ck_assert_int_gt(tally.factorial_kinds[kind], 0);
}
END_TEST

/* A wall that two steps cross alike, on one side or both; or one that they cross in a whole ratio,
 * with the start or the end on it. */
static puzzle slanted_puzzle(void)
{
    const int64_t m = random_between(2, 4);
    const int64_t sign = one_in(2) ? 1 : -1;
    const bool is_ballot = one_in(2);
    puzzle made = {.moves = {{1, 0, false}, {0, is_ballot ? 1 : m, false}},
                   .move_count = 2,
                   .n = random_between(0, 7)};
    made.m = m * random_between(0, 7);
    const bw_point end = {{made.n, made.m}};
    if (is_ballot) {
        const inequality wall = {-sign * m, sign, sign > 0 ? made.m - m * made.n : 0};
        made.walls = (inequalities){1, {wall}};
    }
    for (int64_t side = random_between(1, 2); side > 0 && !is_ballot; side--)
        add_wall_by(&made.walls, side == 1 ? -sign * m : sign * m, side == 1 ? sign : -sign,
                    (bw_point){{0}}, end);
    if (one_in(2))
        return made;
    BWI_SWAP(int64_t, made.n, made.m);
    for (size_t i = 0; i < 2; i++) {
        BWI_SWAP(int64_t, made.moves[i].dx, made.moves[i].dy);
        BWI_SWAP(int64_t, made.walls.at[i].a, made.walls.at[i].b);
    }
    return made;
}

START_TEST(the_formula_takes_slanted_walls)
{
    random_restart(_i);
    method_tally tally = {0};
    for (int round = 0; round < ROUNDS_IN_A_TEST; round++) {
        const puzzle asked = slanted_puzzle();
        check_puzzle(&tally, &asked, true);
    }
}
END_TEST

static int64_t stretched(int64_t coordinate, int64_t scale, int64_t shift)
{
    return coordinate == INT64_MIN || coordinate == INT64_MAX ? coordinate
                                                              : coordinate * scale + shift;
}

static void stretch_rectangles(bw_rectangle *rectangles, size_t count, int64_t scale, int64_t shift)
{
    for (bw_rectangle *r = rectangles; r < rectangles + count; r++)
        *r = (bw_rectangle){stretched(r->x_min, scale, shift), stretched(r->x_max, scale, shift),
                            stretched(r->y_min, scale, shift), stretched(r->y_max, scale, shift)};
}

/* The same paths, with every distance multiplied, and on the plane moved far along the diagonal. */
static void stretch(puzzle *asked, int64_t scale)
{
    const int64_t shift =
        asked->board == PLANE ? INT64_C(1) << (asked->walls.count > 0 ? 59 : 61) : 0;
    asked->n = stretched(asked->n, scale, shift);
    asked->m = stretched(asked->m, scale, shift);
    asked->width = asked->width < 0 ? asked->width : stretched(asked->width - 1, scale, 1);
    asked->height = asked->height < 0 ? asked->height : stretched(asked->height - 1, scale, 1);
    for (inequality *w = asked->walls.at; w < asked->walls.at + asked->walls.count; w++)
        w->c = stretched(w->c, scale, (w->a + w->b) * shift);
    for (plain_move *move = asked->moves; move < asked->moves + asked->move_count; move++)
        *move = (plain_move){move->dx * scale, move->dy * scale, move->slides};
    stretch_rectangles(asked->blocks, asked->block_count, scale, shift);
    stretch_rectangles(asked->starts, asked->start_count, scale, shift);
}

START_TEST(huge_coordinates_change_no_count)
{
    random_restart(_i);
    mpz_t count;
    mpz_t got;
    mpz_inits(count, got, NULL);
    for (int round = 0; round < ROUNDS_IN_A_TEST; round++) {
        puzzle asked = round % 2 == 0 ? random_puzzle() : random_formula_puzzle(9);
        asked.rules &= BW_BELOW_DIAGONAL | BW_FREE_START;
        asked.has_horse = false;
        asked.start_count = 1;
        asked.starts[0].x_max = asked.starts[0].x_min;
        asked.starts[0].y_max = asked.starts[0].y_min;
        if (puzzle_has_cycle(&asked))
            continue;
        puzzle_count(count, &asked);
        stretch(&asked,
                round % 3 == 0 ? 1 : random_between(1, INT64_C(1) << random_between(1, 54)));
        const bw_algorithm algorithm = round % 5 == 0 ? BW_ALGORITHM_DP : BW_ALGORITHM_AUTO;
        check_value("the count", puzzle_ask(got, &asked, algorithm, BW_FORM_EXACT, NULL), got,
                    count, &asked);
    }
    mpz_clears(count, got, NULL);
}
END_TEST

typedef struct {
    puzzle asked;
    int64_t stride_x, stride_y;
    mpz_t modulus, got, wanted;
    uint64_t seen;
} stream;

static void check_streamed(stream *expected, const puzzle *asked, const bw_answer *answer)
{
    puzzle_count(expected->wanted, asked);
    if (mpz_sgn(expected->modulus) != 0)
        mpz_mod(expected->wanted, expected->wanted, expected->modulus);
    bw_answer_get_mpz(expected->got, answer);
    check_value("the stream", BW_OK, expected->got, expected->wanted, asked);
    expected->seen++;
}

static bool check_term(void *data, uint64_t position, const bw_answer *answer)
{
    stream *expected = data;
    puzzle asked = expected->asked;
    asked.n += (int64_t)position * expected->stride_x;
    asked.m += (int64_t)position * expected->stride_y;
    check_streamed(expected, &asked, answer);
    return true;
}

static bool check_cell(void *data, int64_t x, int64_t y, bool blocked, const bw_answer *answer)
{
    stream *expected = data;
    puzzle asked = expected->asked;
    if (asked.board == DEFAULT_BOARD) {
        asked.board = FINITE_BOARD;
        asked.width = asked.n + 1;
        asked.height = asked.m + 1;
    }
    const bool is_in_order =
        asked.board != FINITE_BOARD || (uint64_t)(y * asked.width + x) == expected->seen;
    if (!is_in_order || blocked != puzzle_blocks(&asked, x, y))
        ck_abort_msg("a wrong square in the table of %s", puzzle_text(&asked));
    asked.n = x;
    asked.m = y;
    asked.leaves = false;
    check_streamed(expected, &asked, answer);
    return true;
}

static void check_streams(stream *expected, bool is_table)
{
    const puzzle *asked = &expected->asked;
    bw_counter *counter = NULL;
    bw_query *query = puzzle_query(asked);
    bw_query *stride = bw_query_new();
    bw_query_set_end(stride, expected->stride_x, expected->stride_y);
    bw_status status = puzzle_counter(
        &counter, asked, mpz_sgn(expected->modulus) != 0 ? BW_FORM_RESIDUE : BW_FORM_EXACT,
        expected->modulus);
    if (status == BW_OK)
        status = is_table ? bw_count_table(check_cell, expected, counter, query, test_context)
                          : bw_count_range(check_term, expected, counter, query, stride, TERMS,
                                           test_context);
    if (status != BW_OK || expected->seen < (is_table ? 1 : TERMS))
        ck_abort_msg("the stream stopped (%s): %s", bw_context_message(test_context),
                     puzzle_text(asked));
    bw_query_free(stride);
    bw_query_free(query);
    bw_counter_free(counter);
}

START_TEST(ranges_and_tables_match_brute_force)
{
    random_restart(_i);
    for (int round = 0; round < ROUNDS_IN_A_TEST; round++) {
        stream expected = {.asked = random_puzzle(),
                           .stride_x = random_between(0, 2),
                           .stride_y = random_between(0, 2)};
        if (puzzle_has_cycle(&expected.asked))
            continue;
        mpz_inits(expected.modulus, expected.got, expected.wanted, NULL);
        if (round % 2 == 0)
            random_modulus(expected.modulus);
        bw_context_set_algorithm(test_context,
                                 round % 3 == 0 ? BW_ALGORITHM_DP : BW_ALGORITHM_AUTO);
        check_streams(&expected, round % 5 == 0);
        mpz_clears(expected.modulus, expected.got, expected.wanted, NULL);
    }
}
END_TEST

TEST_SUITE(random)
{
    tcase_add_loop_test(tests, any_question_matches_brute_force, 0, test_rounds(6));
    tcase_add_loop_test(tests, the_formula_matches_brute_force, 0, test_rounds(5));
    tcase_add_loop_test(tests, the_formula_takes_slanted_walls, 0, test_rounds(1));
    tcase_add_loop_test(tests, huge_coordinates_change_no_count, 0, test_rounds(4));
    tcase_add_loop_test(tests, ranges_and_tables_match_brute_force, 0, test_rounds(6));
}
