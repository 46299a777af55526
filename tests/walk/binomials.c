/* Walks as sums of binomials, and as paths, against the oracle. */
#include "tests/walk/puzzle.h"

#include "base/memory.h"
#include "paths/walks.h"

static void choose_moves(puzzle *p)
{
    static const struct {
        int count;
        int64_t steps[4][2];
    } KNOWN[] = {{4, {{1, 0}, {-1, 0}, {0, 1}, {0, -1}}},
                 {4, {{1, 1}, {-1, 1}, {1, -1}, {-1, -1}}},
                 {4, {{2, 1}, {-2, 1}, {2, -1}, {-2, -1}}},
                 {2, {{1, 1}, {1, -1}}},
                 {2, {{3, 0}, {-3, 0}}},
                 {2, {{1, 0}, {0, 1}}},
                 {3, {{1, 1}, {1, -1}, {-1, 0}}},
                 {3, {{1, 1}, {1, 0}, {1, -1}}},
                 {3, {{-2, 0}, {0, 0}, {2, 0}}},
                 {3, {{0, -1}, {0, 0}, {0, 1}}},
                 {3, {{-1, -1}, {0, -1}, {1, -1}}}};
    const int64_t known = random_between(0, BWI_LENGTH(KNOWN) + 5);
    if (known < (int64_t)BWI_LENGTH(KNOWN)) {
        for (int i = 0; i < KNOWN[known].count; i++)
            add_move(p, STEP, KNOWN[known].steps[i][0], KNOWN[known].steps[i][1]);
        return;
    }
    if (one_in(10)) {
        add_move(p, ELEPHANT, 0, 0);
        return;
    }
    int64_t r[6];
    for (int i = 0; i < 6; i++)
        r[i] = random_between(-2, 2);
    const bool is_flat = one_in(2);
    for (int64_t i = random_between(0, 3); i >= 0; i--) {
        const int64_t u = is_flat ? random_between(0, 3) : i % 2;
        const int64_t v = is_flat ? 0 : i / 2;
        add_move(p, STEP, r[0] + u * r[2] + v * r[4], r[1] + u * r[3] + v * r[5]);
    }
}

/* The end is where some k moves lead, so that the count is often not 0. */
static puzzle binomial_puzzle(int k)
{
    puzzle p = {.unbounded = (bw_unbounded_board)random_between(0, 2)};
    choose_moves(&p);
    if (one_in(3)) {
        p.width = random_between(1, one_in(2) ? 6 : 40);
        p.height = random_between(1, one_in(2) ? 6 : 40);
        p.rules |= (one_in(3) ? BW_WRAP_X : 0U) | (one_in(3) ? BW_WRAP_Y : 0U);
    }
    int64_t x = random_between(0, p.width > 0 ? p.width - 1 : 4);
    int64_t y = random_between(0, p.width > 0 ? p.height - 1 : 4);
    add_squares(&p.starts, (bw_rectangle){x, x + one_in(5), y, y + one_in(5)});
    for (int i = 0; i < k; i++) {
        const move m = p.moves[random_between(0, p.move_count - 1)];
        x = p.rules & BW_WRAP_X ? (x + m.dx + 9 * p.width) % p.width : x + m.dx;
        y = p.rules & BW_WRAP_Y ? (y + m.dy + 9 * p.height) % p.height : y + m.dy;
    }
    if (one_in(8))
        p.end_rule = one_in(2) ? BW_END_START : BW_END_ANY;
    else
        add_squares(&p.ends, (bw_rectangle){x - one_in(6), x + one_in(6), y, y + one_in(6)});
    if (one_in(6))
        add_random_walls(&p.walls, (bw_point){{p.starts.items[0].x_min, p.starts.items[0].y_min}},
                         (bw_point){{x, y}});
    if (one_in(4))
        add_squares(&p.blocked, one_square(random_between(-4, 9), random_between(-4, 9)));
    if (one_in(6))
        add_squares(&p.blocked,
                    (bw_rectangle){INT64_MIN, INT64_MAX, random_between(2, 7), INT64_MAX});
    if (p.move_count == 3 && p.walls.count == 0 && one_in(2)) {
        const int64_t is_y = p.moves[0].dx == p.moves[1].dx;
        const bw_point start = {{p.starts.items[0].x_min, p.starts.items[0].y_min}};
        for (int64_t way = -1; way <= 1; way += 2)
            add_wall_by(&p.walls, way * (1 - is_y), way * is_y, start, (bw_point){{x, y}});
    }
    if (one_in(6))
        add_squares(&p.blocked,
                    (bw_rectangle){INT64_MIN, random_between(-4, 1), INT64_MIN, INT64_MAX});
    p.rules |= (one_in(8) ? BW_BELOW_DIAGONAL : 0U) | (one_in(10) ? BW_AT_MOST : 0U) |
               (one_in(4) ? BW_FREE_START : 0U) |
               (p.ends.count > 0 && one_in(10) ? BW_FIRST_ARRIVAL : 0U);
    return p;
}

typedef struct {
    bw_question *question;
    bw_query *query;
    bwi_board_instance instance;
} prepared;

static void prepare(prepared *made, const puzzle *p, uint64_t k)
{
    made->question = puzzle_question(p);
    made->query = puzzle_query(p, k);
    assert_ok(bwi_question_prepare(made->question, BW_WALKS, test_context));
    assert_ok(bwi_instance_init(&made->instance, made->question, made->query, test_context));
}

static void release(prepared *made)
{
    bwi_instance_clear(&made->instance);
    bw_query_free(made->query);
    bw_question_free(made->question);
}

static bool by_binomials(mpz_t value, const prepared *walks, const mpz_t modulus)
{
    bwi_binomial_sum sum = {0};
    const bool applies = !bwi_walk_binomial_sum(&sum, &walks->instance, &walks->query->length);
    if (applies)
        sum_by_factors(value, &sum, modulus);
    else
        ck_assert(sum.count == 0 && !sum.overflowed);
    bwi_binomial_sum_clear(&sum);
    return applies;
}

typedef enum {
    DECLINED,
    SAME_BOARD,
    LIFTED,
    LIFTED_WITH_WALL,
    LIFTED_WITH_TWO,
    CONSTRUCTIONS
} construction;

static construction by_paths(mpz_t value, const prepared *walks, const mpz_t modulus)
{
    bw_question *paths = NULL;
    bw_query *query = bw_query_new();
    construction used = DECLINED;
    if (!bwi_walk_as_paths(&paths, query, &walks->instance, &walks->query->length, test_context)) {
        used = paths->board_kind != BWI_BOARD_UNSET ? SAME_BOARD
               : paths->wall_count == 2             ? LIFTED_WITH_TWO
               : paths->wall_count == 1             ? LIFTED_WITH_WALL
                                                    : LIFTED;
        bw_counter *counter = NULL;
        assert_ok(
            bw_counter_new(&counter, BW_PATHS, paths, BW_FORM_RESIDUE, modulus, test_context));
        assert_ok(ask(value, counter, query));
        bw_counter_free(counter);
    }
    bw_question_free(paths);
    bw_query_free(query);
    return used;
}

START_TEST(both_agree_with_the_oracle)
{
    mpz_t got, modulus;
    mpz_init(got);
    mpz_init_set_ui(modulus, (UINT64_C(1) << 61) - 1);
    int sums[3] = {0}; /* on the plane, by walls, and wrapped */
    int constructions[CONSTRUCTIONS] = {0};
    const int rounds = test_rounds(24000);
    for (int round = 0; round < rounds; round++) {
        int k = (int)random_between(0, 10);
        const puzzle p = round % 8 == 0 ? random_puzzle(&k) : binomial_puzzle(k);
        prepared walks;
        prepare(&walks, &p, (uint64_t)k);
        if (bwi_binomial_moves_obstacle(walks.question) == NULL) {
            mpz_t *counts = new_counts(k);
            oracle_counts(counts, &p, k);
            mpz_mod(counts[k], counts[k], modulus);
            const bool is_telling = mpz_cmp_ui(counts[k], 1) > 0;
            if (by_binomials(got, &walks, modulus)) {
                ck_assert_msg(mpz_cmp(got, counts[k]) == 0, "binomials, round %d", round);
                sums[p.rules & (BW_WRAP_X | BW_WRAP_Y) ? 2
                                                       : p.width > 0 || p.unbounded != BW_PLANE] +=
                    is_telling;
            }
            const construction used = by_paths(got, &walks, modulus);
            ck_assert_msg(used == DECLINED || mpz_cmp(got, counts[k]) == 0, "paths, round %d",
                          round);
            constructions[used] += is_telling;
            free_counts(counts, k);
        } else {
            ck_assert(!by_binomials(got, &walks, modulus));
            ck_assert(by_paths(got, &walks, modulus) == DECLINED);
        }
        release(&walks);
    }
    for (size_t i = 0; i < BWI_LENGTH(sums); i++)
        ck_assert_int_ge(sums[i], rounds / 100);
    for (size_t i = 0; i < CONSTRUCTIONS; i++)
        ck_assert_int_ge(constructions[i], rounds / 400);
    mpz_clears(got, modulus, NULL);
}
END_TEST

START_TEST(every_method_serves_such_walks)
{
    method_tally tally = {0};
    mpz_t modulus;
    mpz_init_set_ui(modulus, 360);
    for (int round = 0; round < test_rounds(500); round++) {
        const int k = (int)random_between(0, 12);
        const puzzle p = binomial_puzzle(k);
        check_puzzle_methods(&tally, &p, k, modulus, "a walk by binomial moves");
    }
    mpz_clear(modulus);
    assert_every_method_ran(&tally,
                            " digit-by-digit/count axes/digits giant-steps splitting short-walks "
                            "short-paths dominant-root "
                            "topological running-sums staircases/count table/digits matrix/digits "
                            "factorials/count factorials/valuation strip-recurrences/count ");
}
END_TEST

/* Modulo 1000003, by PARI/GP and Lucas's theorem. */
START_TEST(long_walks_have_their_known_counts)
{
    static const struct {
        bw_unbounded_board board;
        int count;
        int64_t steps[4][2];
        int64_t k, x, y;
        const char *residue;
    } CASES[] = {
        /* binomial(k, k / 2)^2 */
        {BW_PLANE, 4, {{1, 0}, {-1, 0}, {0, 1}, {0, -1}}, 2000024000110000172, 0, 0, "801394"},
        /* The Catalan number of k / 2. */
        {BW_HALF_PLANE,
         2,
         {{1, 1}, {1, -1}},
         2000024000110000172,
         2000024000110000172,
         0,
         "780438"},
        /* The Catalan numbers of k / 2 and k / 2 + 1, multiplied. */
        {BW_QUADRANT, 4, {{1, 0}, {-1, 0}, {0, 1}, {0, -1}}, 2000024000110000172, 0, 0, "111498"},
        /* A Motzkin number, and a central trinomial coefficient. */
        {BW_QUADRANT, 3, {{1, 1}, {1, 0}, {1, -1}}, 20000, 20000, 0, "782812"},
        {BW_PLANE, 3, {{1, 0}, {0, 0}, {-1, 0}}, 20000, 0, 0, "226101"}};
    puzzle p = {.unbounded = CASES[_i].board};
    for (int i = 0; i < CASES[_i].count; i++)
        add_move(&p, STEP, CASES[_i].steps[i][0], CASES[_i].steps[i][1]);
    add_squares(&p.starts, one_square(0, 0));
    add_squares(&p.ends, one_square(CASES[_i].x, CASES[_i].y));
    mpz_t got, modulus;
    mpz_init(got);
    mpz_init_set_ui(modulus, 1000003);
    prepared walks;
    prepare(&walks, &p, (uint64_t)CASES[_i].k);
    if (p.move_count == 3) {
        ck_assert(by_paths(got, &walks, modulus) >= LIFTED);
    } else {
        bwi_binomial_sum sum = {0};
        ck_assert(!bwi_walk_binomial_sum(&sum, &walks.instance, &walks.query->length));
        bwi_modulus *prime = NULL;
        const bwi_p_free_factorials *factorials = NULL;
        assert_ok(bwi_modulus_new(&prime, modulus, BWI_FACTOR_QUICK, test_context));
        assert_ok(bwi_factorials_get(&factorials, prime, prime->parts, BWI_BY_WORD_TABLE,
                                     bwi_binomial_sum_need(&sum), test_context));
        assert_ok(bwi_binomial_sum_by_factorials(got, &sum, 0, factorials, test_context));
        bwi_modulus_free(prime);
        bwi_binomial_sum_clear(&sum);
    }
    assert_mpz_is(got, CASES[_i].residue);
    release(&walks);
    mpz_clears(got, modulus, NULL);
}
END_TEST

TEST_SUITE(binomials)
{
    tcase_add_test(tests, both_agree_with_the_oracle);
    tcase_add_test(tests, every_method_serves_such_walks);
    tcase_add_loop_test(tests, long_walks_have_their_known_counts, 0, 5);
}
