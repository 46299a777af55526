/* Counts modulo small prime powers, against the plain table and against binomials. */
#include "lattice/digit_by_digit.h"

#include "tests/lattice/oracle.h"
#include "tests/support/cancel.h"

static void sum_parts(mpz_t residue, const bwi_free_count *count, const bwi_term_index *k,
                      const mpz_t modulus)
{
    BWI_SCOPED(bwi_factors_clear) bwi_factors parts;
    assert_ok(bwi_factors_init(&parts, modulus, BWI_FACTOR_QUICK, NULL));
    BWI_TEMPORARY(mpz, part);
    BWI_TEMPORARY(mpz, value);
    mpz_set_ui(residue, 0);
    for (slong i = 0; i < bwi_factors_parts(&parts); i++) {
        ck_assert(isfinite(bwi_digit_by_digit_cost(count, k, &parts, i).seconds));
        assert_ok(bwi_digit_by_digit(value, count, k, &parts, i, test_context));
        bwi_factors_part(part, &parts, i);
        bwi_join_residue(residue, modulus, value, part);
    }
}

/* The smaller a lattice's dimension, the higher the powers that are quick. */
static void random_modulus(mpz_t modulus, size_t dimension)
{
    static const ulong MODULI[] = {2, 3, 4, 6, 5, 8, 9, 7, 16, 25, 27, 360, 1024, 1000000};
    static const int64_t USABLE[] = {14, 14, 12, 4, 2};
    mpz_set_ui(modulus, MODULI[random_between(0, USABLE[dimension] - 1)]);
    if (dimension == 1 && one_in(6))
        mpz_ui_pow_ui(modulus, 2, (ulong)random_between(63, 66));
}

static void add_random_end(bwi_free_count *count, bwi_lattice *lattice, bw_box box)
{
    for (size_t i = 0; i < lattice->ends.count; i++) {
        const bw_box shared = bwi_box_intersect(box, lattice->ends.at[i]);
        if (!bwi_box_is_empty(&shared))
            return;
    }
    BWI_APPEND(lattice->ends.at, lattice->ends.count, lattice->ends.capacity) = box;
    if (box.high.at[0] == INT64_MAX || box.low.at[0] == INT64_MIN) {
        count->tails = bwi_new(2, sizeof *count->tails);
        count->tails[count->tail_count++] = (bwi_tail){box.low.at[0], 1};
        if (box.high.at[0] != INT64_MAX)
            count->tails[count->tail_count++] = (bwi_tail){box.high.at[0] + 1, -1};
    } else {
        bwi_laurent_add(&count->ends, box.low, &(fmpz){1});
    }
}

START_TEST(walks_match_the_table)
{
    static const int64_t LONGEST[] = {0, 140, 20, 7};
    random_restart(_i);
    const size_t dimension = (size_t)random_between(1, 3);
    BWI_SCOPED(bwi_lattice_clear) bwi_lattice lattice;
    open_lattice(&lattice, dimension);
    BWI_LOCAL(bwi_free_count, count);
    count.dimension = dimension;
    count.at_most = lattice.at_most = one_in(3);
    count.divisor = one_in(2) ? 1 : 11;
    for (int64_t moves = random_between(1, 5); moves > 0; moves--) {
        const bw_point by =
            random_point(dimension, dimension == 1 ? -2 : -1, dimension < 3 ? 2 : 1);
        const fmpz weight = random_between(1, 4) * (one_in(4) ? -1 : 1);
        if (add_lattice_move(&lattice, by, false, weight, (ulong)count.divisor))
            bwi_laurent_add(&count.steps, by, &weight);
    }
    const int64_t length = random_between(0, LONGEST[dimension]);
    lattice.ends.count = 0;
    if (dimension == 1 && one_in(2))
        add_random_end(&count, &lattice,
                       one_in(2) ? (bw_box){random_point(1, -30, 30), {{INT64_MAX}}}
                                 : (bw_box){{{INT64_MIN}}, random_point(1, -30, 30)});
    for (int64_t ends = random_between(1, 12); ends > 0; ends--) {
        const bw_point end = random_point(dimension, -length / 2 - 1, length / 2 + 1);
        add_random_end(&count, &lattice, (bw_box){end, end});
    }
    bwi_laurent_tidy(&count.steps);
    bwi_laurent_tidy(&count.ends);
    fmpq *table = _fmpq_vec_init(length + 1);
    plain_lattice_counts(table, &lattice, (size_t)length + 1);
    BWI_TEMPORARY(mpq, wanted);
    fmpq_get_mpq(wanted, table + length);
    _fmpq_vec_clear(table, length + 1);

    BWI_LOCAL(bwi_term_index, k);
    BWI_TEMPORARY(mpz, modulus);
    BWI_TEMPORARY(mpz, got);
    mpz_set_si(k.value, length);
    random_modulus(modulus, dimension + (count.at_most ? 1 : 0));
    if (!count.at_most && one_in(4))
        mpz_mul_ui(modulus, modulus, 1000000007);
    sum_parts(got, &count, &k, modulus);
    mpz_submul(mpq_numref(wanted), got, mpq_denref(wanted));
    ck_assert(mpz_divisible_p(mpq_numref(wanted), modulus));
}
END_TEST

/* The steps rise along the last axis, or else along the first, so some go back. */
START_TEST(paths_match_the_table)
{
    random_restart(_i);
    const size_t dimension = (size_t)random_between(1, 3), last = dimension - 1;
    BWI_SCOPED(bwi_lattice_clear) bwi_lattice lattice;
    open_lattice(&lattice, dimension);
    BWI_LOCAL(bwi_free_count, count);
    count.dimension = dimension;
    count.is_paths = lattice.is_paths = true;
    count.height = (bw_point){{1, dimension > 1 ? 1 : 0}};
    count.height.at[last] = 3;
    bwi_laurent_add(&count.steps, (bw_point){{0}}, &(fmpz){1});
    for (int64_t moves = random_between(2, 6); moves > 0; moves--) {
        bw_point by = random_point(dimension, -1, dimension < 3 ? 2 : 1);
        by.at[last] = FLINT_ABS(by.at[last]);
        const slong weight = random_between(1, 4) * (one_in(4) ? -1 : 1);
        if (bwi_point_dot(&count.height, &by) > 0 && (by.at[last] > 0 || dimension < 3) &&
            add_lattice_move(&lattice, by, false, weight, 1))
            bwi_laurent_add(&count.steps, by, &(fmpz){-weight});
    }
    const int64_t farthest = dimension == 1 ? 200 : dimension == 2 ? 12 : 5;
    for (size_t axis = 0; axis < dimension; axis++) {
        lattice.board.low.at[axis] = axis == last ? 0 : -farthest;
        lattice.board.high.at[axis] = (axis == last ? 1 : 2) * farthest;
    }
    lattice.ends.count = 0;
    for (int64_t ends = random_between(1, 6); ends > 0; ends--) {
        const bw_point end = random_point(dimension, 0, farthest);
        add_random_end(&count, &lattice, (bw_box){end, end});
    }
    bwi_laurent_tidy(&count.steps);
    bwi_laurent_tidy(&count.ends);
    BWI_TEMPORARY(fmpq, table);
    plain_lattice_counts(table, &lattice, 1);
    BWI_LOCAL(bwi_term_index, k);
    BWI_TEMPORARY(mpz, modulus);
    BWI_TEMPORARY(mpz, got);
    BWI_TEMPORARY(mpz, wanted);
    random_modulus(modulus, dimension);
    sum_parts(got, &count, &k, modulus);
    fmpz_get_mpz(wanted, fmpq_numref(table));
    mpz_mod(wanted, wanted, modulus);
    assert_mpz_eq(got, wanted);
}
END_TEST

/* A coefficient of (1 + x)^k is C(k, m), for a k of any length. */
START_TEST(long_walks_match_binomials)
{
    random_restart(_i);
    BWI_LOCAL(bwi_free_count, count);
    count.dimension = 1;
    const int64_t end = random_between(0, 60);
    bwi_laurent_add(&count.steps, (bw_point){{0}}, &(fmpz){1});
    bwi_laurent_add(&count.steps, (bw_point){{1}}, &(fmpz){1});
    bwi_laurent_add(&count.ends, (bw_point){{end}}, &(fmpz){1});
    BWI_LOCAL(bwi_term_index, k);
    BWI_TEMPORARY(mpz, modulus);
    BWI_TEMPORARY(mpz, got);
    BWI_TEMPORARY(mpz, wanted);
    random_mpz(k.value, one_in(2) ? 70 : 10000);
    mpz_abs(k.value, k.value);
    random_modulus(modulus, 1);
    sum_parts(got, &count, &k, modulus);
    mpz_bin_ui(wanted, k.value, (ulong)end);
    mpz_mod(wanted, wanted, modulus);
    assert_mpz_eq(got, wanted);
}
END_TEST

/* Here every digit counts. By Kummer's theorem C(2n, n) has as many factors 2 as n has ones, and
 * by Jacobsthal's congruence C(2^(i + 1), 2^i) is one number modulo 2^30 for all i from 11 on. */
START_TEST(central_binomials_see_every_digit)
{
    BWI_LOCAL(bwi_free_count, count);
    count.dimension = 1;
    bwi_laurent_add(&count.steps, (bw_point){{-1}}, &(fmpz){1});
    bwi_laurent_add(&count.steps, (bw_point){{1}}, &(fmpz){1});
    bwi_laurent_add(&count.ends, (bw_point){{0}}, &(fmpz){1});
    BWI_LOCAL(bwi_term_index, k);
    BWI_TEMPORARY(mpz, modulus);
    BWI_TEMPORARY(mpz, got);
    BWI_TEMPORARY(mpz, wanted);
    mpz_setbit(modulus, 30);
    mpz_setbit(k.value, 9000);
    sum_parts(got, &count, &k, modulus);
    mpz_bin_uiui(wanted, 4096, 2048);
    mpz_mod(wanted, wanted, modulus);
    assert_mpz_eq(got, wanted);
    for (int i = 0; i < 20; i++)
        mpz_setbit(k.value, (mp_bitcnt_t)random_between(1, 9000));
    sum_parts(got, &count, &k, modulus);
    ck_assert_uint_eq(mpz_scan1(got, 0), mpz_popcount(k.value));
}
END_TEST

/* While the basis is made, between digits, or within a power. */
START_TEST(work_can_be_cancelled_anywhere)
{
    static const ulong POWERS[][2] = {{2, 40}, {7, 12}, {101, 1}};
    random_restart(_i);
    BWI_LOCAL(bwi_free_count, count);
    count.dimension = 2;
    const bw_box steps = {{{-2, -2}}, {{2, 2}}};
    bw_point step = steps.low;
    for (bool more = true; more; more = bwi_box_next(&step, &steps))
        bwi_laurent_add(&count.steps, step, &(fmpz){1});
    bwi_laurent_tidy(&count.steps);
    bwi_laurent_add(&count.ends, (bw_point){{0}}, &(fmpz){1});
    BWI_LOCAL(bwi_term_index, k);
    BWI_TEMPORARY(mpz, value);
    mpz_ui_pow_ui(k.value, POWERS[_i % 3][0], 1000);
    mpz_sub_ui(k.value, k.value, 1);
    mpz_ui_pow_ui(value, POWERS[_i % 3][0], POWERS[_i % 3][1]);
    BWI_SCOPED(bwi_factors_clear) bwi_factors parts;
    assert_ok(bwi_factors_init(&parts, value, BWI_FACTOR_QUICK, NULL));
    int reports_left = (int)random_between(1, 30);
    bw_context_set_progress(test_context, stops_at, &reports_left);
    assert_status(bwi_digit_by_digit(value, &count, &k, &parts, 0, test_context), BW_CANCELLED);
}
END_TEST

TEST_SUITE(digit_by_digit)
{
    tcase_add_loop_test(tests, walks_match_the_table, 0, test_rounds(200));
    tcase_add_loop_test(tests, paths_match_the_table, 0, test_rounds(100));
    tcase_add_loop_test(tests, long_walks_match_binomials, 0, test_rounds(20));
    tcase_add_test(tests, central_binomials_see_every_digit);
    tcase_add_loop_test(tests, work_can_be_cancelled_anywhere, 0, test_rounds(9));
}
