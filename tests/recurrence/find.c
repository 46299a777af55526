#include "tests/recurrence/samples.h"

#include <math.h>

#include <flint/fmpz_vec.h>
#include <flint/ulong_extras.h>

#include "base/memory.h"
#include "recurrence/tuning.h"

START_TEST(random_systems_give_their_shortest_recurrence)
{
    for (int round = 0; round < test_rounds(300); round++) {
        random_restart(round);
        bwi_system system;
        random_system(&system, round % 16 == 0 ? 14 : 5);
        bwi_linear_recurrence sequence;
        bwi_linear_recurrence_init(&sequence);
        assert_ok(
            bwi_recurrence_find(&sequence, bwi_recurrence_find_plan(&system, 2), test_context));
        const slong count = 3 * (slong)system.states + 4;
        fmpz *terms = stepped_terms(&system, count);
        assert_shortest(&sequence, terms, count);
        _fmpz_vec_clear(terms, count);
        bwi_linear_recurrence_clear(&sequence);
        bwi_system_clear(&system);
    }
}
END_TEST

/* A state's period divides the lengths of its closed walks, and those up to 3n settle it. */
static uint64_t period_of_state(bwi_system *system, uint32_t state)
{
    for (uint32_t i = 0; i < system->states; i++)
        system->start[i] = system->end[i] = i == state;
    const slong count = 3 * (slong)system->states + 1;
    fmpz *loops = stepped_terms(system, count);
    ulong period = 0;
    for (slong n = 1; n < count; n++)
        if (!fmpz_is_zero(loops + n))
            period = n_gcd((ulong)n, period);
    _fmpz_vec_clear(loops, count);
    return period == 0 ? 1 : period;
}

START_TEST(the_cycle_is_the_least_multiple_of_all_periods)
{
    for (int round = 0; round < test_rounds(200); round++) {
        random_restart(round);
        bwi_system system;
        random_system(&system, 7);
        uint64_t multiple = 1;
        for (uint32_t state = 0; state < system.states; state++) {
            const uint64_t period = period_of_state(&system, state);
            multiple *= period / n_gcd(multiple, period);
        }
        ck_assert_uint_eq(bwi_system_cycle(&system), multiple);
        bwi_system_clear(&system);
    }
}
END_TEST

/* The product of the primes that the search and the proof take, picked by the bits of `which`. */
static void multiply_primes(fmpz_t product, uint64_t which)
{
    fmpz_one(product);
    for (ulong prime = BWI_PRIMES_START; which != 0; which /= 2) {
        prime = n_nextprime(prime, 1);
        fmpz_mul_ui(product, product, which % 2 == 1 ? prime : 1);
    }
}

/* With M a product of primes, M 2^n + r^n seems to have order 1 modulo each of them. And r = 3 + M
 * seems to be 3. */
START_TEST(unlucky_primes_do_no_harm)
{
    enum { BOUND = 3, COUNT = 2 * BOUND };
    fmpz_t unlucky;
    fmpz_t root;
    fmpz_init(unlucky);
    fmpz_init(root);
    multiply_primes(unlucky, (uint64_t)_i);
    fmpz_add_ui(root, unlucky, 3);
    fmpz *terms = _fmpz_vec_init(COUNT);
    for (slong n = 0; n < COUNT; n++) {
        fmpz_pow_ui(terms + n, root, (ulong)n);
        fmpz_addmul_ui(terms + n, unlucky, UWORD(1) << n);
    }
    fmpz_poly_t found;
    fmpz_poly_init(found);
    assert_ok(bwi_shortest_annihilator(found, terms, BOUND, INFINITY, test_context));
    ck_assert_int_eq(fmpz_poly_degree(found), 2);
    fmpz_submul_ui(found->coeffs, root, 2);
    fmpz_add(root, root, found->coeffs + 1);
    ck_assert(fmpz_is_zero(found->coeffs) && fmpz_equal_si(root, -2));
    fmpz_poly_clear(found);
    _fmpz_vec_clear(terms, COUNT);
    fmpz_clear(unlucky);
    fmpz_clear(root);
}
END_TEST

START_TEST(a_bound_that_is_too_low_is_a_mismatch)
{
    const fmpz terms[] = {2, 3};
    fmpz_poly_t found;
    fmpz_poly_init(found);
    assert_status(bwi_shortest_annihilator(found, terms, 1, 100, test_context), BW_MISMATCH);
    fmpz_poly_clear(found);
}
END_TEST

/* The lengths lie on both sides of the switch from one product to many primes. */
START_TEST(the_proof_sees_an_error_that_many_primes_divide)
{
    const slong count = _i == 0 ? 40 : 3600;
    bwi_linear_recurrence fibonacci;
    sequence_from_text(&fibonacci, "-1 -1 1", "0 1");
    fmpz *terms = _fmpz_vec_init(count);
    bwi_recurrence_expand(terms, &fibonacci, count);
    bool holds = false;
    assert_ok(bwi_annihilates(&holds, fibonacci.polynomial, terms, count - 2, test_context));
    ck_assert(holds);
    fmpz_t error;
    fmpz_init(error);
    multiply_primes(error, (UINT64_C(1) << 42) - 1);
    fmpz_add(terms + count - 1, terms + count - 1, error);
    assert_ok(bwi_annihilates(&holds, fibonacci.polynomial, terms, count - 2, test_context));
    ck_assert(!holds);
    fmpz_clear(error);
    _fmpz_vec_clear(terms, count);
    bwi_linear_recurrence_clear(&fibonacci);
}
END_TEST

/* Long enough for threads in the search, and for series in the expansion. */
START_TEST(a_long_recurrence_is_found_again)
{
    enum { ORDER = BWI_SERIES_ORDER + 8, COUNT = 2 * ORDER };
    fmpz_poly_t polynomial;
    fmpz_poly_init(polynomial);
    fmpz *terms = _fmpz_vec_init(COUNT);
    for (slong i = 0; i < ORDER; i++)
        fmpz_poly_set_coeff_si(polynomial, i, random_between(1, 3));
    fmpz_poly_set_coeff_si(polynomial, ORDER, 1);
    fmpz_mul_2exp(polynomial->coeffs, polynomial->coeffs, 300);
    fmpz_one(terms + ORDER - 1);
    bwi_linear_recurrence sequence;
    bwi_linear_recurrence_init(&sequence);
    bwi_recurrence_set(&sequence, polynomial, 0, terms);
    bwi_recurrence_expand(terms, &sequence, COUNT);
    bw_context_set_threads(test_context, 3);
    assert_ok(bwi_shortest_annihilator(polynomial, terms, ORDER, 1000, test_context));
    ck_assert(fmpz_poly_equal(polynomial, sequence.polynomial));
    bwi_linear_recurrence_clear(&sequence);
    _fmpz_vec_clear(terms, COUNT);
    fmpz_poly_clear(polynomial);
}
END_TEST

static const struct {
    const char *polynomial, *terms;
    double bits;
} RATES[] = {
    {"1", "", 0},
    {"-1 3 -3 1", "0 0 1", 0},
    {"-1 0 0 0 0 1", "1 0 0 0 0", 0},
    {"-14 1", "1", 3.8074},
    {"-1 -1 1", "0 1", 0.6942},
    {"-9 0 1", "1 0", 1.5850},
    {"-8 12 -6 1", "0 0 1", 1},
    {"-1 -1 0 0 0 0 0 0 0 0 1", "1 0 0 0 0 0 0 0 0 0", 0.1054},
};

START_TEST(bits_per_term_are_near_the_largest_root)
{
    bwi_linear_recurrence sequence;
    sequence_from_text(&sequence, RATES[_i].polynomial, RATES[_i].terms);
    const double bits = bwi_recurrence_bits_per_term(&sequence);
    ck_assert_double_le(fabs(bits - RATES[_i].bits), 0.05 * RATES[_i].bits);
    bwi_linear_recurrence_clear(&sequence);
}
END_TEST

START_TEST(the_first_prime_is_right)
{
    ck_assert_uint_eq(BWI_FIRST_PRIME, n_nextprime(BWI_PRIMES_START, 1));
}
END_TEST

TEST_SUITE(find)
{
    tcase_add_test(tests, the_first_prime_is_right);
    tcase_add_test(tests, random_systems_give_their_shortest_recurrence);
    tcase_add_test(tests, the_cycle_is_the_least_multiple_of_all_periods);
    tcase_add_loop_test(tests, unlucky_primes_do_no_harm, 1, 8);
    tcase_add_test(tests, a_bound_that_is_too_low_is_a_mismatch);
    tcase_add_loop_test(tests, the_proof_sees_an_error_that_many_primes_divide, 0, 2);
    tcase_add_test(tests, a_long_recurrence_is_found_again);
    tcase_add_loop_test(tests, bits_per_term_are_near_the_largest_root, 0, BWI_LENGTH(RATES));
}
