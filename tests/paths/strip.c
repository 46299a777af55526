/* Strips, as one system and as a piecewise one, against brute force. */
#include "tests/paths/puzzle.h"

#include "base/memory.h"
#include "linear/matrix/matrix.h"
#include "linear/system.h"
#include "paths/strip.h"
#include "recurrence/modular/residues.h"

#include <flint/fmpz.h>
#include <flint/nmod_mat.h>
#include <flint/nmod_poly.h>

static void exchange(int64_t *a, int64_t *b)
{
    const int64_t old = *a;
    *a = *b;
    *b = old;
}

static void transpose_rectangles(bw_rectangle *rectangles, size_t count)
{
    for (bw_rectangle *r = rectangles; r < rectangles + count; r++)
        *r = (bw_rectangle){r->y_min, r->y_max, r->x_min, r->x_max};
}

/* Longer and thinner than random_puzzle's, and with more paths. */
static puzzle thin_puzzle(void)
{
    puzzle made = {.board = one_in(3) ? FINITE_BOARD : DEFAULT_BOARD};
    made.n = random_between(0, 22);
    made.m = random_between(0, 4);
    made.width = made.n + random_between(1, 2);
    made.height = made.m + random_between(1, 2);
    made.leaves = one_in(6);
    const int64_t slant = one_in(3) ? random_between(-3, 3) : 0;
    const bool may_slide = !made.leaves && one_in(2);
    for (int64_t left = random_between(2, MOST_MOVES); left > 0; left--) {
        const int64_t dy = random_between(-2, 2);
        plain_move move = {random_between(dy > 0 ? 0 : 1, 2) + slant * dy / 2, dy, false};
        if (made.move_count > 0 && one_in(3)) {
            const int64_t times = random_between(1, 4);
            move = (plain_move){made.moves[0].dx * times, made.moves[0].dy * times, false};
        }
        move.slides = may_slide && one_in(2) && (move.dx != 0 || move.dy != 0);
        made.moves[made.move_count++] = move;
    }
    for (int64_t left = random_between(-1, 3); left > 0; left--) {
        const int64_t x = random_between(-1, made.n);
        const int64_t y = random_between(0, made.m);
        made.blocks[made.block_count++] = (bw_rectangle){x, x + random_between(0, 5), y, y};
    }
    if (one_in(5)) { /* blocked half-planes make the strip */
        made.blocks[made.block_count++] =
            (bw_rectangle){INT64_MIN, INT64_MAX, made.m + 1, INT64_MAX};
        made.blocks[made.block_count++] = (bw_rectangle){INT64_MIN, INT64_MAX, INT64_MIN, -1};
        made.board =
            may_slide || made.leaves ? FINITE_BOARD : (board_kind)random_between(QUADRANT, PLANE);
        made.height = 20;
    } else if (one_in(5)) {
        made.rules |= BW_WRAP_Y;
    }
    if (one_in(3)) {
        const int64_t y = random_between(0, made.m);
        made.starts[made.start_count++] = (bw_rectangle){0, random_between(0, made.n), y, y};
    }
    made.rules |= (one_in(8) ? BW_BELOW_DIAGONAL : 0U) | (one_in(3) ? BW_FREE_START : 0U);
    if (one_in(5))
        add_random_walls(&made.walls, (bw_point){{0}}, (bw_point){{made.n, made.m}});
    if (one_in(2))
        return made;
    for (size_t i = 0; i < made.walls.count; i++)
        exchange(&made.walls.at[i].a, &made.walls.at[i].b);
    exchange(&made.n, &made.m);
    exchange(&made.width, &made.height);
    for (size_t i = 0; i < made.move_count; i++)
        exchange(&made.moves[i].dx, &made.moves[i].dy);
    transpose_rectangles(made.blocks, made.block_count);
    transpose_rectangles(made.starts, made.start_count);
    made.rules ^= made.rules & BW_WRAP_Y ? BW_WRAP_X | BW_WRAP_Y : 0U;
    return made;
}

typedef struct {
    bw_question *question;
    bwi_board_instance instance;
    bwi_strip_layout layout;
    bwi_strip *strip; /* NULL if there is an obstacle */
} opened;

/* Takes the question and the query. */
static void open_strip(opened *made, bw_question *question, bw_query *query)
{
    *made = (opened){.question = question};
    assert_ok(bwi_question_prepare(question, BW_PATHS, test_context));
    assert_ok(bwi_instance_init(&made->instance, question, query, test_context));
    bw_query_free(query);
    made->layout = bwi_strip_layout_of(&made->instance);
    if (made->layout.obstacle == NULL)
        assert_ok(bwi_strip_open(&made->strip, &made->layout, test_context));
}

static void open_puzzle(opened *made, const puzzle *asked)
{
    open_strip(made, puzzle_question(asked), puzzle_query(asked));
}

static void close_strip(opened *made)
{
    bwi_strip_free(made->strip);
    bwi_instance_clear(&made->instance);
    bw_question_free(made->question);
}

static void check_count(const mpz_t got, const puzzle *asked, const char *method)
{
    mpz_t wanted;
    mpz_init(wanted);
    puzzle_count(wanted, asked);
    ck_assert_msg(mpz_cmp(got, wanted) == 0, "%s: %s", method, puzzle_text(asked));
    mpz_clear(wanted);
}

/* The minimal polynomial modulo a prime is no longer than the true one. */
static void check_order_bound(const bwi_system *system)
{
    enum { PRIME = 1000003 };
    nmod_mat_t matrix;
    nmod_poly_t minimal;
    nmod_mat_init(matrix, system->states, system->states, PRIME);
    nmod_poly_init(minimal, PRIME);
    for (uint32_t i = 0; i < system->states; i++)
        for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++)
            nmod_mat_entry(matrix, i, system->sources[e])++;
    nmod_mat_minpoly(minimal, matrix);
    ck_assert_int_le(nmod_poly_degree(minimal), system->order_bound);
    nmod_poly_clear(minimal);
    nmod_mat_clear(matrix);
}

/* Says whether the ends a stride apart are terms of the same system. */
static bool check_system(const opened *made, const puzzle *asked)
{
    bwi_system system;
    bwi_term_index k;
    mpz_t got, step;
    mpz_inits(got, step, NULL);
    bwi_term_index_init(&k);
    assert_ok(bwi_strip_system(&system, &k, made->strip, test_context));
    assert_ok(bwi_reference_term(got, &system, bwi_index_word(&k), NULL, test_context));
    check_count(got, asked, "one system");
    if (system.order_bound < system.states && system.states < 60)
        check_order_bound(&system);
    const int64_t length = random_between(1, 3);
    const bwi_vector stride =
        asked->n > asked->m ? (bwi_vector){length, 0} : (bwi_vector){0, length};
    const bool has_step = bwi_strip_index_step(step, made->strip, stride);
    for (puzzle nearer = *asked; has_step && nearer.n >= stride.x && nearer.m >= stride.y;) {
        nearer.n -= stride.x;
        nearer.m -= stride.y;
        mpz_sub(k.value, k.value, step);
        ck_assert(mpz_sgn(k.value) >= 0);
        assert_ok(bwi_reference_term(got, &system, bwi_index_word(&k), NULL, test_context));
        check_count(got, &nearer, "an earlier term");
    }
    bwi_term_index_clear(&k);
    bwi_system_clear(&system);
    mpz_clears(got, step, NULL);
    return has_step;
}

static void count_piecewise(mpz_t count, const opened *made)
{
    bwi_piecewise piecewise;
    assert_ok(bwi_strip_piecewise(&piecewise, made->strip, test_context));
    ck_assert(piecewise.states <= made->layout.states);
    for (size_t m = 0; m < piecewise.matrix_count; m++)
        ck_assert((double)bwi_system_edges(&piecewise.matrices[m]) <= made->layout.edges);
    bwi_cost cost;
    BWI_FREED bwi_matrix_plan *plan = bwi_matrix_plan_piecewise(&cost, &piecewise, NULL, 0);
    assert_ok(bwi_matrix_term(count, plan, test_context));
    bwi_piecewise_clear(&piecewise);
}

START_TEST(strips_agree_with_brute_force)
{
    enum { SYSTEM, RANGE, SLIDES, WRAPS, LEAVES, STARTS, BACKWARD, DIAGONAL, UNBOUNDED, FEATURES };
    int seen[FEATURES] = {0};
    mpz_t got;
    mpz_init(got);
    const int rounds = test_rounds(6000);
    for (int round = 0; round < rounds; round++) {
        const puzzle asked = round % 2 == 0 ? random_puzzle() : thin_puzzle();
        if (puzzle_has_cycle(&asked))
            continue;
        opened made;
        open_puzzle(&made, &asked);
        if (made.strip != NULL && made.layout.states < 3000) {
            count_piecewise(got, &made);
            check_count(got, &asked, "piecewise");
            const bwi_cone *cone = made.instance.cone;
            const bool is_system = made.strip->is_one_system;
            const bool has[FEATURES] = {is_system,
                                        is_system && check_system(&made, &asked),
                                        made.question->has_slides && asked.block_count > 0,
                                        cone->wraps_x || cone->wraps_y,
                                        asked.leaves,
                                        !bwi_rectangle_is_square(made.instance.start_box),
                                        cone->span.x_min < 0 && (cone->span.y_min < 0),
                                        made.instance.walls.count > 0,
                                        asked.board > FINITE_BOARD};
            for (int i = 0; i < FEATURES; i++)
                seen[i] += has[i] && mpz_cmp_ui(got, 1) > 0;
        }
        close_strip(&made);
    }
    for (int i = 0; i < FEATURES; i++)
        ck_assert_msg(seen[i] >= rounds / 200, "feature %d was seen %d times", i, seen[i]);
    mpz_clear(got);
}
END_TEST

/* Down and to the left, on boards with no other edges. */
START_TEST(paths_leave_an_unbounded_board)
{
    mpz_t got;
    mpz_init(got);
    for (int round = 0; round < test_rounds(200); round++) {
        puzzle asked = {
            .board = one_in(2) ? QUADRANT : HALF_PLANE, .leaves = true, .move_count = 3};
        for (size_t i = 0; i < asked.move_count; i++)
            asked.moves[i] = (plain_move){random_between(-2, 2), random_between(-2, -1), false};
        asked.starts[asked.start_count++] = (bw_rectangle){2, random_between(2, 3), 6, 6};
        asked.blocks[asked.block_count++] = (bw_rectangle){random_between(3, 6), INT64_MAX, 0, 9};
        opened made;
        open_puzzle(&made, &asked);
        count_piecewise(got, &made);
        check_count(got, &asked, "piecewise");
        close_strip(&made);
    }
    mpz_clear(got);
}
END_TEST

static void shift_rectangles(bw_rectangle *rectangles, size_t count, int64_t by)
{
    for (bw_rectangle *r = rectangles; r < rectangles + count; r++) {
        int64_t *sides[] = {&r->x_min, &r->x_max, &r->y_min, &r->y_max};
        for (size_t i = 0; i < BWI_LENGTH(sides); i++)
            *sides[i] += *sides[i] == INT64_MIN || *sides[i] == INT64_MAX ? 0 : by;
    }
}

/* False if a bound would not fit. */
static bool shift_walls(inequality *walls, size_t count, int64_t by)
{
    for (inequality *wall = walls; wall < walls + count; wall++) {
        if (llabs(wall->a + wall->b) > 1)
            return false;
        wall->c += (wall->a + wall->b) * by;
    }
    return true;
}

START_TEST(a_strip_may_lie_at_the_last_coordinates)
{
    const int64_t far = BWI_MAX_COORDINATE - 30;
    mpz_t got;
    mpz_init(got);
    int counted = 0;
    for (int round = 0; round < test_rounds(6000); round++) {
        puzzle asked = thin_puzzle();
        if (asked.board != PLANE || puzzle_has_cycle(&asked))
            continue;
        puzzle moved = asked;
        moved.start_count = 1;
        moved.n += far;
        moved.m += far;
        shift_rectangles(moved.starts, 1, far);
        shift_rectangles(moved.blocks, moved.block_count, far);
        if (!shift_walls(moved.walls.at, moved.walls.count, far))
            continue;
        opened made;
        open_puzzle(&made, &moved);
        if (made.strip != NULL) {
            count_piecewise(got, &made);
            check_count(got, &asked, "far away");
            counted += mpz_sgn(got);
        }
        close_strip(&made);
    }
    ck_assert_int_ge(counted, test_rounds(6000) / 200);
    mpz_clear(got);
}
END_TEST

static bwi_system system_of(const puzzle *asked)
{
    opened made;
    bwi_system system;
    bwi_term_index k;
    bwi_term_index_init(&k);
    open_puzzle(&made, asked);
    ck_assert(made.strip->is_one_system);
    assert_ok(bwi_strip_system(&system, &k, made.strip, test_context));
    bwi_term_index_clear(&k);
    close_strip(&made);
    return system;
}

START_TEST(a_uniform_strip_has_one_small_system)
{
    static const struct {
        puzzle asked;
        uint32_t states;
    } CASES[] = {{{.moves = {{1, 0, false}, {2, 0, false}}, .move_count = 2}, 2},
                 {{.m = 4, .moves = {{1, 0, false}, {0, 1, false}}, .move_count = 2}, 5},
                 {{.m = 2, .moves = {{1, 0, true}, {0, 1, true}}, .move_count = 2}, 6},
                 {{.m = 2,
                   .moves = {{1, 1, false}, {1, -1, false}, {0, BWI_MAX_COORDINATE, true}},
                   .move_count = 3},
                  3}};
    puzzle asked = CASES[_i].asked;
    asked.n = 10000000;
    bwi_system near = system_of(&asked);
    asked.n = INT64_C(1) << 62;
    bwi_system far = system_of(&asked);
    ck_assert(bwi_system_equal(&near, &far));
    ck_assert_uint_eq(near.states, CASES[_i].states);
    bwi_system_clear(&near);
    bwi_system_clear(&far);
}
END_TEST

static void check_residue(opened *made, const char *wanted)
{
    mpz_t got, modulus;
    mpz_init(got);
    mpz_init_set_ui(modulus, 1000000007);
    bwi_piecewise piecewise;
    assert_ok(bwi_strip_piecewise(&piecewise, made->strip, test_context));
    bwi_cost cost;
    BWI_FREED bwi_matrix_plan *plan = bwi_matrix_plan_piecewise(&cost, &piecewise, modulus, 0);
    assert_ok(bwi_matrix_term(got, plan, test_context));
    assert_mpz_is(got, wanted);
    assert_ok(bwi_piecewise_residue(got, &piecewise, modulus, test_context));
    assert_mpz_is(got, wanted);
    bwi_piecewise_clear(&piecewise);
    close_strip(made);
    mpz_clears(got, modulus, NULL);
}

/* Modulo 10^9 + 7, by powers of a column's matrix in PARI/GP. */
START_TEST(long_strips_have_their_known_counts)
{
    const int64_t length = INT64_C(1000000000000000000);
    bw_question *question = bw_question_new();
    bw_query *query = bw_query_new();
    for (int64_t dy = -1; dy <= 1; dy++)
        bw_question_add_step(question, 1, dy);
    for (int64_t i = 1; i <= 1000; i++) {
        const int64_t x = i * i * 900000000000;
        bw_question_block(question, (bw_rectangle){x, x + i * 1000000000007, i % 3, i % 3});
    }
    bw_query_set_end(query, length, 2);
    opened made;
    open_strip(&made, question, query);
    ck_assert(!made.strip->is_one_system);
    check_residue(&made, "356627622");

    open_puzzle(&made,
                &(puzzle){.n = length,
                          .m = 5,
                          .moves = {{1, 0, false}, {2, 0, false}, {0, 1, false}, {1, 1, false}},
                          .move_count = 4});
    check_residue(&made, "851607786");

    /* A path climbs once, from any column but the first, so there are N. The ticks pass 2^64. */
    open_puzzle(&made, &(puzzle){.n = 4 * length,
                                 .m = 3,
                                 .moves = {{1, -2, false}, {-1, 3, false}, {1, 0, false}},
                                 .move_count = 3});
    ck_assert((double)made.layout.ticks > 0x1p64);
    check_residue(&made, "196");
}
END_TEST

/* The count grows by a root of x^101 = x + 1, which is 0.00995 bits a square. */
START_TEST(growth_by_long_moves_is_seen)
{
    bwi_system system = system_of(
        &(puzzle){.n = 1000000000, .moves = {{100, 0, false}, {101, 0, false}}, .move_count = 2});
    ck_assert_double_eq_tol(bwi_system_bits(&system, 1e9), 9.95e6, 5e5);
    bwi_system_clear(&system);
}
END_TEST

START_TEST(a_wide_board_is_no_strip)
{
    const puzzle asked = pawn_puzzle(10000000, 10000000, 5, 5);
    opened made;
    open_puzzle(&made, &asked);
    ck_assert_ptr_nonnull(made.layout.obstacle);
    close_strip(&made);
}
END_TEST

TEST_SUITE(strip)
{
    tcase_add_test(tests, strips_agree_with_brute_force);
    tcase_add_test(tests, paths_leave_an_unbounded_board);
    tcase_add_test(tests, a_strip_may_lie_at_the_last_coordinates);
    tcase_add_loop_test(tests, a_uniform_strip_has_one_small_system, 0, 4);
    tcase_add_test(tests, long_strips_have_their_known_counts);
    tcase_add_test(tests, growth_by_long_moves_is_seen);
    tcase_add_test(tests, a_wide_board_is_no_strip);
}
