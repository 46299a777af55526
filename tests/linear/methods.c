/* Every method against FLINT's dense power, closed forms, and the reference. */
#include "tests/support/support.h"

#include <flint/fmpz.h>
#include <flint/fmpz_vec.h>

#include "base/memory.h"
#include "linear/corridor.h"
#include "linear/matrix/matrix.h"
#include "linear/system.h"
#include "linear/table/table.h"
#include "tests/linear/systems.h"

enum { BATCHES = 4 };

typedef struct {
    const bwi_system *system;
    mpz_srcptr modulus;
    mpz_t k, term;
    fmpz *vector;
} expectation;

static expectation expectation_new(const bwi_system *system, uint64_t k, mpz_srcptr modulus)
{
    expectation e = {
        .system = system, .modulus = modulus, .vector = _fmpz_vec_init(system->states + 1)};
    mpz_init_set_ui(e.k, k);
    mpz_init(e.term);
    return e;
}

static void expectation_clear(expectation *e)
{
    mpz_clears(e->k, e->term, NULL);
    _fmpz_vec_clear(e->vector, e->system->states + 1);
}

typedef enum { REFERENCE, TABLE, MATRIX } method;

static void run_table(expectation *got)
{
    const uint64_t k = mpz_get_ui(got->k);
    const bwi_table_plan term = bwi_table_plan_of(got->system, k, got->modulus, true, 1);
    const bwi_table_plan vector = bwi_table_plan_of(got->system, k, got->modulus, false, 1);
    assert_ok(bwi_table_term(got->term, &term, test_context));
    assert_ok(bwi_table_vector(got->vector, &vector, test_context));
}

static void run_matrix(expectation *got)
{
    bwi_cost cost;
    BWI_FREED bwi_matrix_plan *term =
        bwi_matrix_plan_new(&cost, got->system, got->k, got->modulus, true, 1);
    assert_ok(bwi_admit(test_context, cost, "the term"));
    assert_ok(bwi_matrix_term(got->term, term, test_context));
    BWI_FREED bwi_matrix_plan *vector =
        bwi_matrix_plan_new(&cost, got->system, got->k, got->modulus, false, 1);
    assert_ok(bwi_admit(test_context, cost, "the vector"));
    assert_ok(bwi_matrix_vector(got->vector, vector, test_context));
}

static void check_method(method m, const expectation *e)
{
    const bwi_system *system = e->system;
    const uint64_t k = mpz_get_ui(e->k);
    expectation got = expectation_new(system, k, e->modulus);
    mpz_set(got.k, e->k);
    /* Outputs start as rubbish. */
    mpz_set_si(got.term, -7);
    for (uint32_t i = 0; i < system->states; i++)
        fmpz_set_si(got.vector + i, -7);
    if (m == REFERENCE)
        assert_ok(bwi_reference_term(got.term, system, k, e->modulus, test_context));
    else if (m == TABLE)
        run_table(&got);
    else
        run_matrix(&got);
    assert_mpz_eq(got.term, e->term);
    if (m != REFERENCE && !_fmpz_vec_equal(got.vector, e->vector, system->states))
        ck_abort_msg("method %d: the vector differs at k = %lu", (int)m, (unsigned long)k);
    expectation_clear(&got);
}

static void check_against_reference(method m, const bwi_system *system, uint64_t k,
                                    mpz_srcptr modulus)
{
    expectation e = expectation_new(system, k, modulus);
    stepped_vector(e.vector, system, k, modulus);
    assert_ok(bwi_reference_term(e.term, system, k, modulus, test_context));
    check_method(m, &e);
    expectation_clear(&e);
}

START_TEST(all_agree_with_a_dense_power)
{
    random_restart(_i);
    mpz_t modulus;
    mpz_init(modulus);
    for (int round = 0; round < test_rounds(100); round++) {
        bwi_system system = round % 4 == 0 ? random_symmetric_system(8) : random_system(6);
        const int64_t k = random_between(0, round % 3 == 0 ? 5 : 300);
        expectation e = expectation_new(&system, (uint64_t)k, random_modulus(modulus));
        dense_power(e.vector, e.term, &system, e.k, e.modulus);
        for (method m = REFERENCE; m <= MATRIX; m++)
            check_method(m, &e);
        expectation_clear(&e);
        bwi_system_clear(&system);
    }
    mpz_clear(modulus);
}
END_TEST

START_TEST(larger_systems_agree_with_the_reference)
{
    random_restart(_i);
    mpz_t modulus;
    mpz_init(modulus);
    for (int round = 0; round < test_rounds(24); round++) {
        const bool dense = round % 8 == 0;
        bwi_system system = dense && round % 16 == 0 ? random_symmetric_system(40)
                                                     : random_system(dense ? 40 : 300);
        const uint64_t k = (uint64_t)random_between(0, round % 2 == 0 ? 200 : 40);
        check_against_reference(dense ? MATRIX : TABLE, &system, k, random_modulus(modulus));
        bwi_system_clear(&system);
    }
    mpz_clear(modulus);
}
END_TEST

START_TEST(the_matrix_takes_a_huge_index)
{
    mpz_t modulus;
    mpz_init(modulus);
    for (int round = 0; round < test_rounds(40); round++) {
        bwi_system system = round % 2 == 0 ? random_symmetric_system(5) : random_system(4);
        if (random_modulus(modulus) == NULL)
            mpz_set_ui(modulus, 1000000007);
        expectation e = expectation_new(&system, 0, modulus);
        random_mpz(e.k, round % 20 == 0 ? 1100 : 80);
        dense_power(e.vector, e.term, &system, e.k, modulus);
        check_method(MATRIX, &e);
        expectation_clear(&e);
        bwi_system_clear(&system);
    }
    mpz_clear(modulus);
}
END_TEST

/* Row sums on both sides of powers of two, where the headroom changes. */
static const uint32_t ROW_SUMS[] = {0,  1,  2,   3,   4,   7,    8,     9,    15,
                                    16, 17, 255, 256, 257, 4096, 65536, 65537};

/* Each entry is (2^32 - 1) row_sum^k, whose limbs are all ones or all zeros for a power of two. */
START_TEST(carries_hold_at_their_bounds)
{
    const uint32_t row_sum = ROW_SUMS[_i];
    const uint32_t states = row_sum < 300 ? 5 : 1;
    bwi_system system = full_system(states, row_sum);
    random_restart(_i);
    mpz_t modulus;
    mpz_init(modulus);
    for (int round = 0; round < test_rounds(row_sum < 300 ? 30 : 4); round++) {
        const uint64_t k = (uint64_t)random_between(0, row_sum < 20 ? 2500 : 40);
        expectation e = expectation_new(&system, k, round == 0 ? NULL : random_modulus(modulus));
        mpz_ui_pow_ui(e.term, row_sum, k);
        mpz_mul_ui(e.term, e.term, UINT32_MAX);
        if (e.modulus != NULL)
            mpz_mod(e.term, e.term, modulus);
        for (uint32_t i = 0; i < states; i++)
            fmpz_set_mpz(e.vector + i, e.term);
        mpz_mul_ui(e.term, e.term, (uint64_t)UINT32_MAX * states);
        if (e.modulus != NULL)
            mpz_mod(e.term, e.term, modulus);
        check_method(TABLE, &e);
        check_method(MATRIX, &e);
        expectation_clear(&e);
    }
    mpz_clear(modulus);
    bwi_system_clear(&system);
}
END_TEST

START_TEST(one_long_row_does_not_overflow)
{
    mpz_t modulus;
    mpz_init(modulus);
    for (int round = 0; round < test_rounds(30); round++) {
        bwi_system system = summing_system((uint32_t)random_between(15, 260));
        check_against_reference(TABLE, &system, (uint64_t)random_between(0, 300),
                                random_modulus(modulus));
        bwi_system_clear(&system);
    }
    mpz_clear(modulus);
}
END_TEST

START_TEST(the_matrix_is_exact_at_a_huge_index_if_growth_is_slow)
{
    static const int OFFSETS[] = {0, -1};
    bwi_system system = band_system(6, OFFSETS, BWI_LENGTH(OFFSETS), 5);
    expectation e = expectation_new(&system, 0, NULL);
    mpz_ui_pow_ui(e.k, 10, _i == 0 ? 18 : 400);
    for (ulong i = 0; i < system.states; i++) {
        mpz_bin_ui(e.term, e.k, i);
        fmpz_set_mpz(e.vector + i, e.term);
    }
    check_method(MATRIX, &e);
    expectation_clear(&e);
    bwi_system_clear(&system);
}
END_TEST

/* Pascal's triangle, large enough for threads to take ends and groups of limb blocks. */
START_TEST(threads_give_binomials)
{
    enum { K = 3000 };
    static const int OFFSETS[] = {0, -1, 0, -1, 0, -1, 0, -1};
    bwi_system system = band_system(K + 1, OFFSETS, BWI_LENGTH(OFFSETS), K / 3);
    bw_context_set_threads(test_context, 5);
    expectation e = expectation_new(&system, K, NULL);
    fmpz_one(e.vector);
    fmpz_mul_2exp(e.vector, e.vector, 2 * K);
    for (ulong i = 0; i < K; i++) {
        fmpz_mul_ui(e.vector + i + 1, e.vector + i, K - i);
        fmpz_divexact_ui(e.vector + i + 1, e.vector + i + 1, i + 1);
    }
    fmpz_get_mpz(e.term, e.vector + K / 3);
    check_method(TABLE, &e);
    expectation_clear(&e);
    bwi_system_clear(&system);
}
END_TEST

typedef struct {
    const bwi_system *system;
    mpz_srcptr modulus;
    bwi_progression left;
} stream_check;

static bw_status check_next_term(void *data, const mpz_t term)
{
    stream_check *check = data;
    mpz_t wanted;
    mpz_init(wanted);
    assert_ok(
        bwi_reference_term(wanted, check->system, check->left.first, check->modulus, test_context));
    assert_mpz_eq(term, wanted);
    mpz_clear(wanted);
    check->left.first += check->left.stride;
    check->left.count--;
    return BW_OK;
}

START_TEST(streams_give_each_term)
{
    mpz_t modulus;
    mpz_init(modulus);
    for (int round = 0; round < test_rounds(120); round++) {
        bwi_system system = random_system(12);
        const bwi_progression indexes = {(uint64_t)random_between(0, 90) * (round % 2 != 0),
                                         (uint64_t)random_between(0, 7),
                                         (uint64_t)random_between(0, 15)};
        stream_check check = {&system, random_modulus(modulus), indexes};
        assert_ok(stream_terms(check_next_term, &check, &system, indexes, check.modulus));
        ck_assert_uint_eq(check.left.count, 0);
        bwi_system_clear(&system);
    }
    mpz_clear(modulus);
}
END_TEST

START_TEST(streams_modulo_a_word)
{
    enum { TERMS = 40 };
    mpz_t modulus;
    mpz_init(modulus);
    for (int round = 0; round < test_rounds(60); round++) {
        bwi_system system = random_system(12);
        if (random_modulus(modulus) == NULL || !mpz_fits_ulong_p(modulus))
            mpz_set_ui(modulus, UINT64_MAX);
        stream_check check = {&system, modulus, {0, 1, TERMS}};
        assert_ok(stream_terms(check_next_term, &check, &system, check.left, modulus));
        ck_assert_uint_eq(check.left.count, 0);
        bwi_system_clear(&system);
    }
    mpz_clear(modulus);
}
END_TEST

typedef struct {
    const bwi_system *system;
    bwi_cells cells;
    mpz_srcptr modulus;
    bwi_progression left;
} corridor_check;

static bw_status check_corridor_term(void *data, void *cell)
{
    corridor_check *check = data;
    BWI_TEMPORARY(mpz, got);
    BWI_TEMPORARY(mpz, wanted);
    bwi_cell_get_mpz(check->cells, got, cell);
    assert_ok(
        bwi_reference_term(wanted, check->system, check->left.first, check->modulus, test_context));
    assert_mpz_eq(got, wanted);
    check->left.first += check->left.stride;
    check->left.count--;
    return BW_OK;
}

/* A band's end is far from its start, so few of its states can still arrive at any step. */
START_TEST(corridors_agree_with_the_reference)
{
    static const int OFFSETS[][3] = {{-1, 1, 1}, {-1, 0, 1}, {-2, -1, 3}, {-1, -1, 2}};
    random_restart(_i);
    BWI_TEMPORARY(mpz, modulus);
    for (int round = 0; round < test_rounds(60); round++) {
        const uint32_t length = (uint32_t)random_between(1, 60);
        bwi_system system = round % 2 == 0
                                ? random_system(6)
                                : band_system(length, OFFSETS[round / 2 % 4], 3, length - 1);
        const bwi_progression indexes = {(uint64_t)random_between(0, round % 2 == 0 ? 8 : length),
                                         (uint64_t)random_between(1, 3),
                                         (uint64_t)random_between(1, 5)};
        corridor_check check = {&system, .modulus = random_modulus(modulus), .left = indexes};
        check.cells = bwi_cells_modulo(check.modulus);
        bwi_corridor *corridor = bwi_corridor_new(
            &system, indexes.first + indexes.stride * (indexes.count - 1), check.cells);
        assert_ok(bwi_corridor_run(check_corridor_term, &check, corridor, indexes, test_context));
        ck_assert_uint_eq(check.left.count, 0);
        bwi_corridor_free(corridor);
        bwi_system_clear(&system);
    }
}
END_TEST

TEST_SUITE(methods)
{
    tcase_add_loop_test(tests, all_agree_with_a_dense_power, 0, BATCHES);
    tcase_add_loop_test(tests, larger_systems_agree_with_the_reference, 0, BATCHES);
    tcase_add_loop_test(tests, corridors_agree_with_the_reference, 0, BATCHES);
    tcase_add_test(tests, the_matrix_takes_a_huge_index);
    tcase_add_loop_test(tests, carries_hold_at_their_bounds, 0, BWI_LENGTH(ROW_SUMS));
    tcase_add_test(tests, one_long_row_does_not_overflow);
    tcase_add_loop_test(tests, the_matrix_is_exact_at_a_huge_index_if_growth_is_slow, 0, 2);
    tcase_add_test(tests, threads_give_binomials);
    tcase_add_test(tests, streams_give_each_term);
    tcase_add_test(tests, streams_modulo_a_word);
}
