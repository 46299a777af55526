#include <string.h>

#include "base/job.h"
#include "recurrence/modular/quotient.h"
#include "tests/linear/systems.h"
#include "tests/modular/samples.h"

#include <flint/fmpz_vec.h>

static const slong FIBONACCI_RULE[] = {1, 1};
static const slong FIBONACCI_TERMS[] = {0, 1};

static void assert_term(bwi_residues *residues, const bwi_term_index *k, const mpz_t wanted)
{
    mpz_t got;
    mpz_init(got);
    const bw_status status = bwi_residues_term(got, residues, k, 1, test_context);
    if (status != BW_OK || mpz_cmp(got, wanted) != 0) {
        assert_ok(status);
        assert_mpz_eq(got, wanted);
    }
    mpz_clear(got);
}

START_TEST(near_terms_are_the_exact_ones_reduced)
{
    enum { COUNT = 150 };
    mpz_t modulus, wanted;
    mpz_inits(modulus, wanted, NULL);
    bwi_term_index k;
    bwi_term_index_init(&k);
    fmpz *exact = _fmpz_vec_init(COUNT);
    for (int round = 0; round < test_rounds(60); round++) {
        bwi_linear_recurrence sequence;
        random_sequence(&sequence);
        awkward_modulus(modulus);
        bwi_recurrence_expand(exact, &sequence, COUNT);
        bwi_residues *residues = reduced_sequence(&sequence, modulus);
        for (ulong n = 0; n < COUNT; n++) {
            fmpz_get_mpz(wanted, exact + n);
            mpz_mod(wanted, wanted, modulus);
            mpz_set_ui(k.value, n);
            assert_term(residues, &k, wanted);
        }
        bwi_residues_free(residues);
        bwi_linear_recurrence_clear(&sequence);
    }
    _fmpz_vec_clear(exact, COUNT);
    bwi_term_index_clear(&k);
    mpz_clears(modulus, wanted, NULL);
}
END_TEST

/* The power comes first, so the written k that follows is shortened by the cycle too. */
START_TEST(far_terms_and_powers_agree_with_flint)
{
    mpz_t modulus, written, wanted;
    mpz_inits(modulus, written, wanted, NULL);
    for (int round = 0; round < test_rounds(100); round++) {
        bwi_linear_recurrence sequence;
        random_sequence(&sequence);
        awkward_modulus(modulus);
        bwi_residues *residues = reduced_sequence(&sequence, modulus);
        bwi_term_index k;
        random_power(&k, written);
        flint_term(wanted, &sequence, written, modulus);
        assert_term(residues, &k, wanted);

        k.is_power = false;
        random_mpz(k.value, 300);
        flint_term(wanted, &sequence, k.value, modulus);
        assert_term(residues, &k, wanted);
        bwi_term_index_clear(&k);
        bwi_residues_free(residues);
        bwi_linear_recurrence_clear(&sequence);
    }
    mpz_clears(modulus, written, wanted, NULL);
}
END_TEST

START_TEST(systems_agree_with_dense_powers)
{
    mpz_t modulus, wanted;
    mpz_inits(modulus, wanted, NULL);
    bwi_term_index k;
    bwi_term_index_init(&k);
    for (int round = 0; round < test_rounds(200); round++) {
        bwi_system system = round % 3 ? random_system(7) : random_symmetric_system(12);
        awkward_modulus(modulus);
        if (round % 16 == 0)
            unsplittable_modulus(modulus);
        bwi_residues *residues = NULL;
        assert_ok(bwi_residues_find(&residues, bwi_residues_find_plan(&system, modulus), NULL,
                                    test_context));
        fmpz *vector = _fmpz_vec_init(system.states + 1);
        for (uint64_t bits = 3; bits <= 27; bits *= 3) {
            random_mpz(k.value, bits);
            dense_power(vector, wanted, &system, k.value, modulus);
            assert_term(residues, &k, wanted);
        }
        _fmpz_vec_clear(vector, system.states + 1);
        bwi_residues_free(residues);
        bwi_system_clear(&system);
    }
    bwi_term_index_clear(&k);
    mpz_clears(modulus, wanted, NULL);
}
END_TEST

/* A path of n states: n - 1 zeros, which any fit to fewer terms would take for the zero sequence.
 */
START_TEST(a_late_first_term_is_not_missed)
{
    enum { STATES = 40 };
    bwi_system system = band_system(STATES, (const int[]){-1}, 1, STATES - 1);
    mpz_t modulus, wanted;
    mpz_init_set_ui(modulus, 1000);
    mpz_init(wanted);
    bwi_residues *residues = NULL;
    assert_ok(
        bwi_residues_find(&residues, bwi_residues_find_plan(&system, modulus), NULL, test_context));
    bwi_term_index k;
    bwi_term_index_init(&k);
    for (ulong n = 0; n < 3 * STATES; n++) {
        mpz_set_ui(k.value, n);
        mpz_set_ui(wanted, n == STATES - 1);
        assert_term(residues, &k, wanted);
    }
    bwi_term_index_clear(&k);
    bwi_residues_free(residues);
    bwi_system_clear(&system);
    mpz_clears(modulus, wanted, NULL);
}
END_TEST

/* The Fibonacci numbers have period 1500 modulo 1000 (OEIS A001175), and 10^n is 1000 modulo 1500
 * for every n >= 3. */
START_TEST(indexes_of_a_million_digits_and_beyond)
{
    bwi_linear_recurrence sequence;
    sequence_from_rule(&sequence, FIBONACCI_RULE, FIBONACCI_TERMS, 2);
    mpz_t modulus, wanted;
    mpz_init_set_ui(modulus, 1000);
    mpz_init(wanted);
    mpz_fib_ui(wanted, 1000);
    mpz_mod(wanted, wanted, modulus);
    bwi_residues *residues = reduced_sequence(&sequence, modulus);
    bwi_term_index k;
    bwi_term_index_init(&k);
    k.is_power = _i == 1;
    mpz_set_ui(k.base, 10);
    mpz_ui_pow_ui(k.is_power ? k.exponent : k.value, 10, k.is_power ? 18 : 1000000);
    assert_term(residues, &k, wanted);
    bwi_term_index_clear(&k);
    bwi_residues_free(residues);
    bwi_linear_recurrence_clear(&sequence);
    mpz_clears(modulus, wanted, NULL);
}
END_TEST

/* A modulus so long that no curve is tried. */
START_TEST(only_a_power_needs_the_primes_of_the_modulus)
{
    bwi_linear_recurrence sequence;
    sequence_from_rule(&sequence, FIBONACCI_RULE, FIBONACCI_TERMS, 2);
    mpz_t modulus, written, wanted;
    mpz_inits(modulus, written, wanted, NULL);
    mpz_ui_pow_ui(modulus, 10, 5000);
    mpz_add_ui(modulus, modulus, 3);
    bwi_residues *residues = reduced_sequence(&sequence, modulus);
    bwi_term_index k;
    random_power(&k, written);
    assert_status(bwi_residues_term(wanted, residues, &k, 1, test_context), BW_LIMIT);
    ck_assert_ptr_nonnull(strstr(bw_context_message(test_context), "primes of the modulus"));
    k.is_power = false;
    mpz_set_ui(k.value, 100000);
    mpz_fib_ui(wanted, 100000);
    mpz_mod(wanted, wanted, modulus);
    assert_term(residues, &k, wanted);
    bwi_term_index_clear(&k);
    bwi_residues_free(residues);
    bwi_linear_recurrence_clear(&sequence);
    mpz_clears(modulus, written, wanted, NULL);
}
END_TEST

enum { BATCH = 1500, BATCH_THREADS = 3 };

/* Query i is for 3^k + 5^k if i is even, and for 3^k - 5^k if it is odd. */
typedef struct {
    bwi_residues *sequences[2];
    mpz_t modulus;
    bwi_term_index k[BATCH];
    bool right[BATCH];
    bw_context *contexts[BATCH_THREADS];
} batch;

static void answer_query(void *data, size_t i, uint32_t worker)
{
    batch *job = data;
    mpz_t got, threes, fives;
    mpz_init(got);
    mpz_init_set_ui(threes, 3);
    mpz_init_set_ui(fives, 5);
    mpz_powm(threes, threes, job->k[i].value, job->modulus);
    mpz_powm(fives, fives, job->k[i].value, job->modulus);
    (i % 2 ? mpz_sub : mpz_add)(threes, threes, fives);
    mpz_mod(threes, threes, job->modulus);
    job->right[i] = bwi_residues_term(got, job->sequences[i % 2], &job->k[i], 1,
                                      job->contexts[worker]) == BW_OK &&
                    mpz_cmp(got, threes) == 0;
    mpz_clears(got, threes, fives, NULL);
}

/* Indexes grow as the batch goes on, so they outgrow each table. Round 1 has little memory. */
START_TEST(threads_share_tables_within_the_budget)
{
    static const slong RULE[] = {-15, 8};
    static const slong TERMS[2][2] = {{2, 8}, {0, -2}};
    static batch job;
    const uint64_t memory = _i == 1 ? 1 << 19 : 1 << 30;
    bw_context_set_max_memory(test_context, memory);
    bwi_power_pool pool;
    bwi_cache_init(&pool);
    mpz_init_set_ui(job.modulus, 1000000007);
    for (size_t i = 0; i < 2; i++) {
        bwi_linear_recurrence sequence;
        sequence_from_rule(&sequence, RULE, TERMS[i], 2);
        assert_ok(bwi_residues_from_recurrence(&job.sequences[i], &sequence, job.modulus, &pool,
                                               test_context));
        bwi_linear_recurrence_clear(&sequence);
    }
    for (size_t i = 0; i < BATCH_THREADS; i++)
        job.contexts[i] = bw_context_copy(test_context);
    for (size_t i = 0; i < BATCH; i++) {
        bwi_term_index_init(&job.k[i]);
        random_mpz(job.k[i].value, 60 + i / 4);
    }
    bwi_parallel_for(BATCH_THREADS, BATCH, answer_query, &job);
    for (size_t i = 0; i < BATCH; i++) {
        if (!job.right[i])
            ck_abort_msg("query %zu", i);
        bwi_term_index_clear(&job.k[i]);
    }
    enum { SMALLEST_TABLE_BYTES = 120 * 2 * sizeof(ulong) };
    const double bytes = pool.bytes;
    ck_assert(bytes >= SMALLEST_TABLE_BYTES && bytes <= bwi_cache_budget(test_context));
    bwi_residues_free(job.sequences[0]);
    bwi_residues_free(job.sequences[1]);
    ck_assert(pool.bytes == bytes);
    for (size_t i = 0; i < BATCH_THREADS; i++)
        bw_context_free(job.contexts[i]);
    bwi_cache_clear(&pool);
    mpz_clear(job.modulus);
}
END_TEST

START_TEST(long_work_is_refused_or_can_be_cancelled)
{
    bwi_system system = band_system(400, (const int[]){-1, 0, 2}, 3, 399);
    mpz_t modulus, residue;
    mpz_inits(modulus, residue, NULL);
    unsplittable_modulus(modulus);
    bwi_residues *residues = NULL;
    bw_context_set_max_seconds(test_context, 1e-4);
    assert_status(
        bwi_residues_find(&residues, bwi_residues_find_plan(&system, modulus), NULL, test_context),
        BW_LIMIT);
    bw_context_set_max_seconds(test_context, 1e4);
    int reports = 0;
    bw_context_set_progress(test_context, cancel_later, &reports);
    assert_status(
        bwi_residues_find(&residues, bwi_residues_find_plan(&system, modulus), NULL, test_context),
        BW_CANCELLED);
    ck_assert_ptr_null(residues);

    bwi_linear_recurrence sequence;
    sequence_from_rule(&sequence, FIBONACCI_RULE, FIBONACCI_TERMS, 2);
    residues = reduced_sequence(&sequence, modulus);
    bwi_term_index k;
    bwi_term_index_init(&k);
    mpz_ui_pow_ui(k.value, 3, 50000);
    assert_status(bwi_residues_term(residue, residues, &k, 1, test_context), BW_CANCELLED);
    bw_context_set_max_seconds(test_context, 1e-4);
    assert_status(bwi_residues_term(residue, residues, &k, 1, test_context), BW_LIMIT);
    bwi_term_index_clear(&k);
    bwi_residues_free(residues);
    bwi_linear_recurrence_clear(&sequence);
    bwi_system_clear(&system);
    mpz_clears(modulus, residue, NULL);
}
END_TEST

TEST_SUITE(terms)
{
    tcase_add_test(tests, near_terms_are_the_exact_ones_reduced);
    tcase_add_test(tests, far_terms_and_powers_agree_with_flint);
    tcase_add_test(tests, systems_agree_with_dense_powers);
    tcase_add_test(tests, a_late_first_term_is_not_missed);
    tcase_add_loop_test(tests, indexes_of_a_million_digits_and_beyond, 0, 2);
    tcase_add_test(tests, only_a_power_needs_the_primes_of_the_modulus);
    tcase_add_loop_test(tests, threads_share_tables_within_the_budget, 0, 2);
    tcase_add_test(tests, long_work_is_refused_or_can_be_cancelled);
}
