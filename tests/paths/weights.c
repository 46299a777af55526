/* Weights, chances, ranges of steps and sets of ends, by every method, against brute force. */
#include "api/counter.h"
#include "paths/tables.h"
#include "tests/paths/routes.h"

enum { ROUNDS_IN_A_TEST = 150, TERMS = 4, PLACES = 6, LONG_RANGE = 4200 };

/* ---- Puzzles ---- */

static bool has_slides(const puzzle *asked)
{
    bool slides = false;
    for (size_t i = 0; i < asked->move_count; i++)
        slides |= asked->moves[i].slides;
    return slides;
}

static void add_weights(puzzle *made)
{
    const bool is_random = one_in(2);
    const bool are_alike = one_in(3);
    for (size_t i = 0; i < made->move_count; i++) {
        move_shape *shape = &made->shapes[i];
        shape->numerator = random_between(is_random ? 0 : -3, 4);
        shape->numerator += shape->numerator == 0 && !one_in(4);
        shape->denominator = one_in(2) ? 1 : (unsigned long)random_between(1, 4);
        /* Moves on one line may share a displacement. */
        for (size_t j = 0; j < i; j++)
            if (are_alike ||
                ((made->moves[i].slides || made->moves[j].slides ||
                  made->moves[i].dx == made->moves[j].dx) &&
                 made->moves[i].dx * made->moves[j].dy == made->moves[i].dy * made->moves[j].dx))
                *shape = made->shapes[j];
    }
    if (is_random)
        made->rules |=
            !made->leaves && (has_slides(made) || one_in(2)) ? BW_RANDOM_LEGAL : BW_RANDOM_ALL;
}

static void add_ranges(puzzle *made)
{
    for (size_t i = 0; i < made->move_count; i++)
        if (!made->moves[i].slides && one_in(2)) {
            made->shapes[i].wider = random_between(0, 5);
            made->shapes[i].taller = random_between(0, 3);
        }
    if (!made->moves[0].slides && made->board <= FINITE_BOARD && one_in(3))
        *(one_in(2) ? &made->shapes[0].wider : &made->shapes[0].taller) =
            LONG_RANGE /
            (1 + (made->shapes[0].wider < made->shapes[0].taller ? made->shapes[0].wider
                                                                 : made->shapes[0].taller));
}

/* The default board would be the quadrant, which the other options may not suit. */
static void add_ends(puzzle *made, bool may_be_open)
{
    if (made->board == DEFAULT_BOARD) {
        made->board = FINITE_BOARD;
        made->width = made->n + 1;
        made->height = made->m + 1;
    }
    made->leaves = false;
    made->end_count = (size_t)random_between(1, one_in(2) ? 1 : 3);
    for (bw_rectangle *r = made->ends; r < made->ends + made->end_count; r++) {
        const int64_t x = random_between(-2, made->n);
        const int64_t y = random_between(-2, made->m);
        *r = (bw_rectangle){x, x + random_between(0, 8), y, y + random_between(0, 8)};
        r->x_min = may_be_open && one_in(4) ? INT64_MIN : r->x_min;
        r->y_min = may_be_open && one_in(4) ? INT64_MIN : r->y_min;
        r->y_max = may_be_open && one_in(4) ? INT64_MAX : r->y_max;
    }
}

/* Moves that give binomials or paths, and an end that they may well reach. */
static puzzle random_walk(void)
{
    static const plain_move MOVES[][4] = {
        {{1, 0, false}, {-1, 0, false}, {0, 0, false}},
        {{1, 1, false}, {1, -1, false}, {1, 0, false}},
        {{1, 0, false}, {0, 1, false}, {-1, -1, false}},
        {{0, 2, false}, {0, -1, false}, {0, 1, false}},
        {{1, 0, false}, {-1, 0, false}, {0, 1, false}, {0, -1, false}}};
    const size_t chosen = (size_t)random_between(0, BWI_LENGTH(MOVES) - 1);
    puzzle made = {.board = (board_kind)random_between(FINITE_BOARD, PLANE),
                   .width = random_between(3, 9),
                   .height = random_between(3, 9),
                   .move_count = chosen == 4 ? 4 : (size_t)random_between(2, 3),
                   .start_count = 1,
                   .starts = {{1, one_in(4) ? 2 : 1, 2, 2}},
                   .n = 1,
                   .m = 2,
                   .length = (uint64_t)random_between(1, 5)};
    memcpy(made.moves, MOVES[chosen], sizeof MOVES[chosen]);
    for (uint64_t i = 0; i < made.length; i++) {
        const plain_move move = made.moves[random_between(0, (int64_t)made.move_count - 1)];
        made.n += move.dx;
        made.m += move.dy;
    }
    if (one_in(4))
        add_random_walls(&made.walls, (bw_point){{1, 2}}, (bw_point){{made.n, made.m}});
    made.block_count = one_in(4);
    made.blocks[0] = (bw_rectangle){2, 2, 2, 3};
    add_weights(&made);
    return made;
}

/* ---- Checks ---- */

typedef struct {
    puzzle asked;
    mpq_t wanted, got;
    mpz_t modulus;
    int64_t stride_x, stride_y;
    uint64_t seen;
} trial;

static void trial_init(trial *run, puzzle asked)
{
    *run = (trial){.asked = asked};
    mpq_inits(run->wanted, run->got, NULL);
    /* No weight's denominator shares a factor with these, nor does any total of weights here. */
    static const char *const MODULI[] = {"1000000007", "18446744073709551557",
                                         "1000000016000000063",
                                         "170141183460469231731687303715884105727"};
    mpz_init_set_str(run->modulus, MODULI[random_between(0, BWI_LENGTH(MODULI) - 1)], 10);
}

static void trial_clear(trial *run)
{
    mpq_clears(run->wanted, run->got, NULL);
    mpz_clear(run->modulus);
}

/* Fails unless `got` is `wanted`, or its residue. */
static void compare(trial *run, const char *route, bool is_residue)
{
    BWI_TEMPORARY(mpz, crossed);
    mpz_mul(crossed, mpq_numref(run->got), mpq_denref(run->wanted));
    if (is_residue ? mpq_sgn(run->got) >= 0 && mpz_cmp(mpq_numref(run->got), run->modulus) < 0 &&
                         mpz_congruent_p(crossed, mpq_numref(run->wanted), run->modulus)
                   : mpq_equal(run->got, run->wanted))
        return;
    char numbers[256];
    (void)gmp_snprintf(numbers, sizeof numbers, "%Qd, not %Qd", run->got, run->wanted);
    ck_abort_msg("%s gave %s%s on %s", route, is_residue ? "the residue " : "", numbers,
                 puzzle_text(&run->asked));
}

static void expect_ok(bw_status status, const trial *run)
{
    if (status != BW_OK)
        ck_abort_msg("refused (%s): %s", bw_context_message(test_context),
                     puzzle_text(&run->asked));
}

/* Whether a multiple of 10^-PLACES is within half of that from the count. */
static bool is_nearest(const mpz_t rounded, const mpq_t count)
{
    BWI_TEMPORARY(mpz, error);
    mpz_ui_pow_ui(error, 10, PLACES);
    mpz_mul(error, error, mpq_numref(count));
    mpz_submul(error, rounded, mpq_denref(count));
    mpz_mul_2exp(error, error, 1);
    return mpz_cmpabs(error, mpq_denref(count)) <= 0;
}

/* False if the digits were left in doubt. */
static bool check_plan(trial *run, bwi_choice *choice, const char *name)
{
    const bwi_goal *goal = choice->best.goal;
    BWI_LOCAL(bwi_number, number);
    BWI_LOCAL(bwi_digits, digits, PLACES);
    digits.is_rounding = true;
    expect_ok(bwi_choice_run(choice, (bwi_destination){.count = &number, .digits = &digits}), run);
    if (goal->kind == BWI_DIGITS) {
        if (digits.is_certain && !is_nearest(digits.leading, run->wanted))
            ck_abort_msg("%s rounded wrongly on %s", name, puzzle_text(&run->asked));
        return digits.is_certain;
    }
    assert_ok(bwi_number_get_mpz(mpq_numref(run->got), &number, test_context));
    bwi_scale_integer(mpq_numref(run->got), mpq_denref(run->got), goal->scale, 1);
    compare(run, name, goal->modulus != NULL);
    return true;
}

static void check_rows(method_tally *tally, trial *run, bwi_prepared_query *query,
                       tallied_form form)
{
    for (size_t row = 0; bwi_methods()[row] != NULL; row++) {
        BWI_SCOPED(bwi_scale_clear) bwi_scale scale = {0};
        const bwi_goal goal = {.kind = form == AS_DIGITS ? BWI_DIGITS : BWI_COUNT,
                               .modulus = form == AS_RESIDUE ? run->modulus : NULL,
                               .precision = bwi_first_precision(PLACES, INFINITY),
                               .is_rounding = true,
                               .scale = &scale};
        if (!bwi_method_serves(bwi_methods()[row], query, &goal))
            continue;
        BWI_LOCAL(bwi_choice, choice, BWI_OUT_OF_REACH);
        const bwi_plan *plan = &choice.best;
        expect_ok(bwi_plan_init(&choice.best, row, query, &goal, LONGEST_ROUTE_SECONDS), run);
        if (plan->obstacle == NULL && !plan->is_estimate &&
            plan->cost.seconds <= LONGEST_ROUTE_SECONDS &&
            check_plan(run, &choice, bwi_methods()[row]->name))
            tally->runs[row][form] += bwi_methods()[row]->run == NULL || !bwi_plan_is_zero(plan);
    }
}

/* The planner takes one frame only, and running sums only where they pay. */
static void check_frames(trial *run, const bwi_board_instance *paths)
{
    for (size_t i = 0; i < 2 * paths->cone->rising_count; i++) {
        BWI_SCOPED(bwi_scale_clear) bwi_scale scale = {0};
        const bool is_summed = i % 2 == 1;
        bwi_sweep sweep = {.instance = paths,
                           .cells = bwi_cells_modulo(NULL),
                           .bits = bwi_paths_bits(paths),
                           .scale = &scale};
        if (is_summed && paths->question->range_count == 0)
            continue;
        bwi_sweep_plan_frame(&sweep, paths->cone->rising[i / 2], is_summed, 1);
        if (sweep.cost.seconds > LONGEST_ROUTE_SECONDS)
            continue;
        BWI_SCOPED(bwi_cell_array_clear) bwi_cell_array cell = bwi_cell_zeros(sweep.cells, 1);
        expect_ok(bwi_sweep_count(cell, &sweep, bwi_corner(paths->end_box), (bwi_vector){0, 0},
                                  test_context),
                  run);
        mpq_set_z(run->got, cell.items);
        if (!bwi_question_has(paths->question, BW_RANDOM_LEGAL) &&
            (double)mpz_sizeinbase(cell.items, 2) > sweep.bits + 4)
            ck_abort_msg("longer than predicted: %s", puzzle_text(&run->asked));
        bwi_scale_integer(mpq_numref(run->got), mpq_denref(run->got), &scale, 1);
        compare(run, is_summed ? "the sweep with running sums" : "the sweep", false);
    }
}

/* Moves of two weights may overlap, and open ends may have no finite count. */
static bool is_fairly_refused(bw_status status)
{
    const char *message = bw_context_message(test_context);
    return status == BW_INVALID && (strstr(message, "two different weights") != NULL ||
                                    strstr(message, "go on without bound") != NULL);
}

static void check_puzzle(method_tally *tally, puzzle asked)
{
    if (asked.length == 0 && puzzle_has_cycle(&asked))
        return;
    BWI_LOCAL(trial, run, asked);
    bw_counter *counter = NULL;
    bw_query *query = puzzle_query(&asked);
    bw_answer *answer = bw_answer_new();
    /* Only the frontier takes a long range that a slide runs into. */
    bw_context_set_cross_check(test_context,
                               asked.shapes[0].wider + asked.shapes[0].taller < LONG_RANGE / 8 ||
                                   !has_slides(&asked));
    bw_status status = puzzle_counter(&counter, &asked, BW_FORM_EXACT, NULL);
    if (status == BW_OK)
        status = bw_count(answer, counter, query, test_context);
    bw_context_set_cross_check(test_context, false);
    if (!is_fairly_refused(status)) {
        expect_ok(status, &run);
        puzzle_weigh(run.wanted, &asked);
        assert_ok(bw_answer_get_mpq(run.got, answer, test_context));
        compare(&run, "bw_count", false);
        BWI_SCOPED(bwi_prepared_query_clear) bwi_prepared_query prepared;
        assert_ok(bwi_prepared_query_init(&prepared, &counter->prepared, query, test_context));
        for (tallied_form form = AS_COUNT; form <= AS_DIGITS; form++)
            check_rows(tally, &run, &prepared, form);
        if (asked.length == 0 && !bwi_instance_is_empty(&prepared.instance))
            check_frames(&run, &prepared.instance);
    }
    bw_answer_free(answer);
    bw_query_free(query);
    bw_counter_free(counter);
}

static void assert_ran(const method_tally *tally, const char *const *names)
{
    for (; *names != NULL; names++)
        ck_assert_msg(runs_of(tally, *names, AS_RESIDUE) > 0, "never run: %s", *names);
}

static const char *const TABLES[] = {"sweep",  "frontier",       "recurrence",        "table",
                                     "matrix", "strip-matrices", "strip-recurrences", NULL};
static const char *const FORMULAS[] = {"factorials", "binomials", "prime-factors", NULL};

START_TEST(weights_ranges_and_ends_match_brute_force)
{
    random_restart(_i);
    method_tally tally = {0};
    for (int round = 0; round < 2 * ROUNDS_IN_A_TEST; round++) {
        puzzle asked = random_puzzle();
        if (!one_in(4))
            add_weights(&asked);
        if (one_in(2))
            add_ranges(&asked);
        if (one_in(3))
            add_ends(&asked, asked.board <= FINITE_BOARD);
        check_puzzle(&tally, asked);
    }
    assert_ran(&tally, TABLES);
    ck_assert_int_gt(runs_of(&tally, "sweep", AS_DIGITS), 0);
    ck_assert_int_gt(runs_of(&tally, "table", AS_DIGITS), 0);
}
END_TEST

START_TEST(binomials_sum_over_ends)
{
    random_restart(_i);
    method_tally tally = {0};
    for (int round = 0; round < 2 * ROUNDS_IN_A_TEST; round++) {
        puzzle asked = random_formula_puzzle(round % 4 == 0 ? 20 : 9);
        add_ends(&asked, round % 10 == 0);
        check_puzzle(&tally, asked);
    }
    assert_ran(&tally, FORMULAS);
    ck_assert_int_gt(runs_of(&tally, "bands", AS_COUNT), 0);
}
END_TEST

START_TEST(binomials_take_a_common_weight)
{
    random_restart(_i);
    method_tally paths = {0};
    method_tally walks = {0};
    for (int round = 0; round < ROUNDS_IN_A_TEST; round++) {
        puzzle asked = random_formula_puzzle(9);
        add_weights(&asked);
        check_puzzle(&paths, asked);
        check_puzzle(&walks, random_walk());
    }
    assert_ran(&paths, FORMULAS);
    assert_ran(&walks, FORMULAS);
    ck_assert_int_gt(runs_of(&walks, "sweep", AS_COUNT), 0);
    ck_assert_int_gt(runs_of(&walks, "balls", AS_DIGITS), 0);
}
END_TEST

/* ---- Ranges of ends, and tables ---- */

static bool check_streamed(trial *run, const puzzle *asked, const bw_answer *answer)
{
    puzzle_weigh(run->wanted, asked);
    assert_ok(bw_answer_get_mpq(run->got, answer, test_context));
    compare(run, "the stream", mpz_sgn(run->modulus) != 0);
    run->seen++;
    return true;
}

static bool check_term(void *data, uint64_t position, const bw_answer *answer)
{
    trial *run = data;
    puzzle asked = run->asked;
    asked.n += (int64_t)position * run->stride_x;
    asked.m += (int64_t)position * run->stride_y;
    return check_streamed(run, &asked, answer);
}

static bool check_cell(void *data, int64_t x, int64_t y, bool blocked, const bw_answer *answer)
{
    (void)blocked;
    trial *run = data;
    puzzle asked = run->asked;
    if (asked.board == DEFAULT_BOARD) {
        asked.board = FINITE_BOARD;
        asked.width = asked.n + 1;
        asked.height = asked.m + 1;
    }
    asked.n = x;
    asked.m = y;
    asked.leaves = false;
    asked.end_count = 0;
    return check_streamed(run, &asked, answer);
}

static void check_stream(trial *run, bool is_table)
{
    bw_counter *counter = NULL;
    bw_query *query = puzzle_query(&run->asked);
    bw_query *stride = bw_query_new();
    bw_query_set_end(stride, run->stride_x, run->stride_y);
    bw_status status =
        puzzle_counter(&counter, &run->asked,
                       mpz_sgn(run->modulus) != 0 ? BW_FORM_RESIDUE : BW_FORM_EXACT, run->modulus);
    if (status == BW_OK)
        status = is_table
                     ? bw_count_table(check_cell, run, counter, query, test_context)
                     : bw_count_range(check_term, run, counter, query, stride, TERMS, test_context);
    if (!is_fairly_refused(status)) {
        expect_ok(status, run);
        ck_assert_uint_ge(run->seen, is_table ? 1 : TERMS);
    }
    bw_query_free(stride);
    bw_query_free(query);
    bw_counter_free(counter);
}

START_TEST(weighted_streams_match_brute_force)
{
    random_restart(_i);
    for (int round = 0; round < ROUNDS_IN_A_TEST; round++) {
        const bool is_table = round % 5 == 0;
        puzzle asked = random_puzzle();
        add_weights(&asked);
        if (one_in(3))
            add_ranges(&asked);
        if (is_table && asked.board == FINITE_BOARD && one_in(2))
            add_ends(&asked, true);
        /* Brute force is slow on long ranges, and a table has many cells. */
        if (puzzle_has_cycle(&asked) ||
            (is_table && asked.shapes[0].wider + asked.shapes[0].taller > 10))
            continue;
        BWI_LOCAL(trial, run, asked);
        run.stride_x = random_between(0, 2);
        run.stride_y = random_between(0, 2);
        if (one_in(2))
            mpz_set_ui(run.modulus, 0);
        bw_context_set_algorithm(test_context, one_in(2) ? BW_ALGORITHM_DP : BW_ALGORITHM_AUTO);
        check_stream(&run, is_table);
    }
}
END_TEST

TEST_SUITE(weights)
{
    tcase_add_loop_test(tests, weights_ranges_and_ends_match_brute_force, 0, test_rounds(3));
    tcase_add_loop_test(tests, binomials_sum_over_ends, 0, test_rounds(2));
    tcase_add_loop_test(tests, binomials_take_a_common_weight, 0, test_rounds(2));
    tcase_add_loop_test(tests, weighted_streams_match_brute_force, 0, test_rounds(2));
}
