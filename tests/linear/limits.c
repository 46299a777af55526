/* Predictions, refusals and cancelling. The sanitizers see what a failed call leaves behind. */
#include "tests/support/support.h"

#include <math.h>
#include <string.h>

#include <flint/fmpz.h>
#include <flint/fmpz_vec.h>

#include "base/context.h"
#include "linear/matrix/matrix.h"
#include "linear/system.h"
#include "linear/table/table.h"
#include "tests/linear/systems.h"

typedef enum {
    REFERENCE_TERM,
    TABLE_TERM,
    TABLE_STREAM,
    TABLE_VECTOR,
    MATRIX_TERM,
    MATRIX_VECTOR,
    CALLS
} call;

static bw_status keep_term(void *data, const mpz_t term)
{
    mpz_set(data, term);
    return BW_OK;
}

/* As the planner would: price, admit, run. */
static bw_status run_call(call c, mpz_t term, fmpz *vector, const bwi_system *system, uint64_t k)
{
    if (c == REFERENCE_TERM) {
        BWI_TRY(bwi_admit(test_context, bwi_reference_cost(system, k, NULL), "the plain table"));
        return bwi_reference_term(term, system, k, NULL, test_context);
    }
    if (c == TABLE_STREAM)
        return stream_terms(keep_term, term, system, (bwi_progression){0, k, 2}, NULL);
    if (c == TABLE_TERM || c == TABLE_VECTOR) {
        const bwi_table_plan plan = bwi_table_plan_of(system, k, NULL, c == TABLE_TERM, 2);
        BWI_TRY(bwi_admit(test_context, plan.cost, "the table"));
        return c == TABLE_TERM ? bwi_table_term(term, &plan, test_context)
                               : bwi_table_vector(vector, &plan, test_context);
    }
    BWI_TEMPORARY(mpz, index);
    mpz_set_ui(index, k);
    bwi_cost cost;
    BWI_FREED bwi_matrix_plan *plan =
        bwi_matrix_plan_new(&cost, system, index, NULL, c == MATRIX_TERM, 2);
    BWI_TRY(bwi_admit(test_context, cost, "the matrix"));
    return c == MATRIX_TERM ? bwi_matrix_term(term, plan, test_context)
                            : bwi_matrix_vector(vector, plan, test_context);
}

static bw_status make_call(call c, mpz_t term, const bwi_system *system, uint64_t k)
{
    fmpz *vector = _fmpz_vec_init(system->states + 1);
    const bw_status status = run_call(c, term, vector, system, k);
    _fmpz_vec_clear(vector, system->states + 1);
    return status;
}

static void assert_call_gives(call c, bwi_system system, uint64_t k, bw_status wanted)
{
    mpz_t term;
    mpz_init(term);
    assert_status(make_call(c, term, &system, k), wanted);
    mpz_clear(term);
    bwi_system_clear(&system);
}

START_TEST(no_states_give_zero)
{
    static const call TERM_CALLS[] = {REFERENCE_TERM, TABLE_TERM, TABLE_STREAM, MATRIX_TERM};
    const bwi_system empty = {.period = 1};
    mpz_t term;
    mpz_init(term);
    for (size_t i = 0; i < BWI_LENGTH(TERM_CALLS); i++) {
        mpz_set_ui(term, 5);
        assert_ok(make_call(TERM_CALLS[i], term, &empty, UINT64_MAX));
        assert_mpz_is(term, "0");
    }
    mpz_clear(term);
}
END_TEST

START_TEST(too_much_work_is_refused)
{
    assert_call_gives((call)_i, full_system(10, 3), UINT64_MAX, BW_LIMIT);
    bw_context_set_max_memory(test_context, 100000);
    assert_call_gives((call)_i, full_system(100, 3), 20000, BW_LIMIT);
    ck_assert_ptr_nonnull(strstr(bw_context_message(test_context), "is allowed"));
}
END_TEST

static bool cancel(void *data, const char *phase, double fraction)
{
    (void)data;
    ck_assert(strlen(phase) > 0 && fraction >= 0 && fraction <= 1);
    return false;
}

START_TEST(long_work_can_be_cancelled)
{
    bw_context_set_threads(test_context, 2);
    bw_context_set_progress(test_context, cancel, NULL);
    assert_call_gives((call)_i, full_system(60, 8), 300000, BW_CANCELLED);
}
END_TEST

START_TEST(an_index_past_a_word_does_not_wrap)
{
    bwi_system system = full_system(60, 8);
    mpz_t term, modulus;
    mpz_init(term);
    mpz_init_set_ui(modulus, 7);
    bw_context_set_max_seconds(test_context, INFINITY);
    bw_context_set_progress(test_context, cancel, NULL);
    const bwi_progression indexes = {1, UINT64_MAX, 2};
    assert_status(stream_terms(keep_term, term, &system, indexes, modulus), BW_CANCELLED);
    mpz_clears(term, modulus, NULL);
    bwi_system_clear(&system);
}
END_TEST

static bw_status stop_at_once(void *data, const mpz_t term)
{
    (void)data, (void)term;
    return BW_SYSTEM;
}

START_TEST(an_endless_stream_ends_by_its_reader_or_its_memory)
{
    bwi_system system = full_system(400, 2);
    const bwi_progression endless = {0, 200, UINT64_MAX};
    assert_status(stream_terms(stop_at_once, NULL, &system, endless, NULL), BW_SYSTEM);
    mpz_t term;
    mpz_init(term);
    bw_context_set_max_memory(test_context, 200000);
    assert_status(stream_terms(keep_term, term, &system, endless, NULL), BW_LIMIT);
    ck_assert_uint_gt(mpz_sizeinbase(term, 2), 400);
    mpz_clear(term);
    bwi_system_clear(&system);
}
END_TEST

static double largest_bits(const bwi_system *system, uint64_t k)
{
    fmpz *vector = _fmpz_vec_init(system->states + 1);
    stepped_vector(vector, system, k, NULL);
    const slong bits = _fmpz_vec_max_bits(vector, system->states);
    _fmpz_vec_clear(vector, system->states + 1);
    return (double)bits;
}

/* With a weight on every state, 511 steps tell a polynomial from the slowest exponential: on n
 * states that gains at least a bit every n steps. */
START_TEST(slow_growth_is_told_and_bounded)
{
    static const uint64_t K = 511;
    int slow = 0;
    for (int round = 0; round < test_rounds(400); round++) {
        bwi_system system = sparse_system((uint32_t)random_between(1, 7));
        const double bits = largest_bits(&system, K);
        const double bound = bwi_system_slow_bits(&system, 9);
        slow += isfinite(bound);
        if (bits > bound || isfinite(bound) != (bits < 64))
            ck_abort_msg("round %d: %g bits, and a bound of %g", round, bits, bound);
        bwi_system_clear(&system);
    }
    ck_assert(slow > 0 && slow < test_rounds(400));
}
END_TEST

START_TEST(exponential_growth_is_estimated_closely)
{
    static const int OFFSETS[] = {-2, -1, 1, 2};
    bwi_system system =
        _i == 0 ? band_system(9, OFFSETS, BWI_LENGTH(OFFSETS), 0) : summing_system(300);
    const double ratio = bwi_system_bits(&system, 1000) / largest_bits(&system, 1000);
    ck_assert_double_eq_tol(ratio, 1, 0.02);
    bwi_system_clear(&system);
}
END_TEST

/* After t rounds, the states that are left end a path of t steps. */
static uint32_t longest_path_by_rounds(const bwi_system *system)
{
    uint64_t left = (UINT64_C(1) << system->states) - 1;
    for (uint32_t steps = 0; steps <= system->states; steps++) {
        uint64_t next = 0;
        for (uint32_t i = 0; i < system->states; i++)
            for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++)
                next |= (left >> system->sources[e] & 1) << i;
        if (next == 0)
            return steps;
        left = next;
    }
    return BWI_NO_STATE;
}

START_TEST(the_longest_path_is_found)
{
    int long_and_finite = 0;
    for (int round = 0; round < test_rounds(3000); round++) {
        const uint32_t states = (uint32_t)random_between(1, 12);
        bwi_system system = bwi_system_new(states, 2 * (size_t)states);
        size_t edges = 0;
        for (uint32_t i = 0; i < states; i++) {
            for (int64_t left = random_between(-1, 2); left > 0; left--)
                system.sources[edges++] = (uint32_t)random_between(0, states - 1);
            system.row_first[i + 1] = edges;
        }
        const uint32_t wanted = longest_path_by_rounds(&system);
        ck_assert_uint_eq(bwi_system_longest_path(&system), wanted);
        long_and_finite += wanted > 2 && wanted != BWI_NO_STATE;
        bwi_system_clear(&system);
    }
    ck_assert_int_ge(long_and_finite, test_rounds(3000) / 30);
}
END_TEST

TEST_SUITE(limits)
{
    tcase_add_test(tests, no_states_give_zero);
    tcase_add_loop_test(tests, too_much_work_is_refused, 0, CALLS);
    tcase_add_loop_test(tests, long_work_can_be_cancelled, 0, CALLS);
    tcase_add_test(tests, an_index_past_a_word_does_not_wrap);
    tcase_add_test(tests, an_endless_stream_ends_by_its_reader_or_its_memory);
    tcase_add_test(tests, slow_growth_is_told_and_bounded);
    tcase_add_loop_test(tests, exponential_growth_is_estimated_closely, 0, 2);
    tcase_add_test(tests, the_longest_path_is_found);
}
