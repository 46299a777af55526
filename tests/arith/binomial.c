/* Binomials by every method, against GMP's. */
#include "arith/binomial/binomial.h"
#include "arith/binomial/factorials.h"
#include "base/job.h"
#include "tests/support/methods.h"

#define LONGEST (UINT64_C(1) << 62)

static void check_residue(const char *method, const mpz_t got, uint64_t i, uint64_t j,
                          const mpz_t modulus)
{
    mpz_t wanted;
    mpz_init(wanted);
    mpz_bin_uiui(wanted, i + j, i < j ? i : j);
    mpz_mod(wanted, wanted, modulus);
    if (mpz_cmp(got, wanted) != 0)
        ck_abort_msg("%s: wrong binomial of %lu and %lu", method, (unsigned long)i,
                     (unsigned long)j);
    mpz_clear(wanted);
}

static const struct {
    unsigned long prime, exponent;
    bwi_factorial_kind kind;
    uint64_t largest;
} POWERS[] = {{2, 1, BWI_BY_WORD_TABLE, LONGEST},
              {2, 2, BWI_BY_WORD_TABLE, LONGEST},
              {2, 3, BWI_BY_WORD_TABLE, LONGEST},
              {2, 18, BWI_BY_WORD_TABLE, LONGEST},
              {3, 11, BWI_BY_WORD_TABLE, LONGEST},
              {65537, 1, BWI_BY_WORD_TABLE, LONGEST},
              {2, 32, BWI_BY_WORD_TABLE, 200000},
              {2, 33, BWI_BY_WORD_TABLE, 200000},
              {4294967291, 1, BWI_BY_WORD_TABLE, 200000},
              {4294967311, 1, BWI_BY_WORD_TABLE, 200000},
              {18446744073709551557U, 1, BWI_BY_WORD_TABLE, 200000},
              {2, 64, BWI_BY_WIDE_TABLE, 20000},
              {1000000007, 3, BWI_BY_WIDE_TABLE, 20000},
              {2, 1, BWI_BY_CHECKPOINTS, LONGEST},
              {3, 1, BWI_BY_CHECKPOINTS, LONGEST},
              {11, 1, BWI_BY_CHECKPOINTS, LONGEST},
              {131, 1, BWI_BY_CHECKPOINTS, LONGEST},
              {1000003, 1, BWI_BY_CHECKPOINTS, LONGEST},
              {1000000007, 1, BWI_BY_CHECKPOINTS, LONGEST},
              {18446744073709551557U, 1, BWI_BY_CHECKPOINTS, 30000000},
              {2, 2, BWI_BY_BLOCK_POLYNOMIALS, LONGEST},
              {2, 64, BWI_BY_BLOCK_POLYNOMIALS, LONGEST},
              {5, 30, BWI_BY_BLOCK_POLYNOMIALS, LONGEST},
              {101, 4, BWI_BY_BLOCK_POLYNOMIALS, LONGEST}};

START_TEST(binomials_modulo_prime_powers)
{
    enum { ROUNDS = 12, SHORT = 400 };
    random_restart(_i);
    mpz_t power;
    mpz_t got;
    mpz_inits(power, got, NULL);
    mpz_ui_pow_ui(power, POWERS[_i].prime, POWERS[_i].exponent);
    bwi_modulus *modulus = NULL;
    assert_ok(bwi_modulus_new(&modulus, power, BWI_FACTOR_QUICK, test_context));
    const bwi_factorial_need need = {POWERS[_i].largest, 3 * ROUNDS};
    const bwi_p_free_factorials *factorials = NULL;
    assert_ok(bwi_factorials_get(&factorials, modulus, modulus->parts, POWERS[_i].kind, need,
                                 test_context));
    for (int round = 0; round < test_rounds(ROUNDS); round++) {
        const uint64_t i = (uint64_t)random_between(0, round % 2 == 0 ? SHORT : 3);
        const uint64_t most = need.largest - i;
        const uint64_t j =
            round == 0 ? most : (uint64_t)random_between(0, (int64_t)most) >> random_between(0, 12);
        bwi_factorials_multinomial(got, factorials, i, j, 0);
        check_residue("factorials", got, i, j, power);
        if (POWERS[_i].kind == BWI_BY_WORD_TABLE) {
            mpz_set_ui(got, bwi_word_binomial(&factorials->words, factorials->q, j, i));
            check_residue("words", got, i, j, power);
        }
    }
    bwi_modulus_free(modulus);
    mpz_clears(power, got, NULL);
}
END_TEST

/* A short binomial would hide an error that both of its long factorials share. */
START_TEST(factorials_match_a_running_product)
{
    enum { LAST = 150000, CHECKS = 40 };
    mpz_t power;
    mpz_t running;
    mpz_t got;
    mpz_inits(power, got, NULL);
    mpz_init_set_ui(running, 1);
    mpz_ui_pow_ui(power, POWERS[_i].prime, POWERS[_i].exponent);
    bwi_modulus *modulus = NULL;
    assert_ok(bwi_modulus_new(&modulus, power, BWI_FACTOR_QUICK, test_context));
    const bwi_factorial_need need = {POWERS[_i].largest < LAST ? POWERS[_i].largest : LAST, CHECKS};
    const bwi_p_free_factorials *factorials = NULL;
    assert_ok(bwi_factorials_get(&factorials, modulus, modulus->parts, POWERS[_i].kind, need,
                                 test_context));
    for (uint64_t n = 1; n <= need.largest; n++) {
        uint64_t unit = n;
        while (unit % POWERS[_i].prime == 0)
            unit /= POWERS[_i].prime;
        mpz_mul_ui(running, running, unit);
        mpz_mod(running, running, power);
        if (n > CHECKS && n < need.largest && random_word() % need.largest >= CHECKS)
            continue;
        mpz_set_ui(got, 1);
        bwi_factorials_mul_factorial(got, factorials, n);
        if (mpz_cmp(got, running) != 0)
            ck_abort_msg("wrong factorial of %lu", (unsigned long)n);
    }
    bwi_modulus_free(modulus);
    mpz_clears(power, running, got, NULL);
}
END_TEST

enum { ASKERS = 4 };

typedef struct {
    bwi_modulus *modulus;
    const bwi_p_free_factorials *got[ASKERS];
} askers;

static void ask_for_a_table(void *data, size_t index, uint32_t worker)
{
    (void)worker;
    askers *all = data;
    (void)bwi_factorials_get(&all->got[index], all->modulus, all->modulus->parts, BWI_BY_WORD_TABLE,
                             (bwi_factorial_need){2000000, 3}, &(bw_context){.threads = 1});
}

START_TEST(threads_that_ask_at_once_get_one_table)
{
    BWI_TEMPORARY(mpz, prime);
    mpz_set_ui(prime, 1000000007);
    askers all = {NULL, {NULL}};
    assert_ok(bwi_modulus_new(&all.modulus, prime, BWI_FACTOR_QUICK, test_context));
    bwi_parallel_for(ASKERS, ASKERS, ask_for_a_table, &all);
    for (size_t i = 0; i < ASKERS; i++)
        ck_assert(all.got[i] != NULL && all.got[i] == all.got[0]);
    bwi_modulus_free(all.modulus);
}
END_TEST

/* As when a thread finds that another has built a table just too short for it. */
START_TEST(a_table_doubles_only_within_the_memory_limit)
{
    enum { FIRST = 10000, BYTES_EACH = 8 };
    BWI_TEMPORARY(mpz, prime);
    mpz_set_ui(prime, 1000000007);
    bwi_modulus *modulus = NULL;
    assert_ok(bwi_modulus_new(&modulus, prime, BWI_FACTOR_QUICK, test_context));
    bw_context_set_max_memory(test_context, _i == 0 ? 0 : FIRST * BYTES_EACH * 3 / 2);
    const bwi_p_free_factorials *factorials = NULL;
    for (uint64_t largest = FIRST; largest <= FIRST + 1; largest++)
        assert_ok(bwi_factorials_get(&factorials, modulus, modulus->parts, BWI_BY_WORD_TABLE,
                                     (bwi_factorial_need){largest, 3}, test_context));
    ck_assert_uint_eq(factorials->demand.limit, _i == 0 ? 2 * FIRST + 1 : FIRST + 1);
    bwi_modulus_free(modulus);
}
END_TEST

static const uint64_t SHAPES[][2] = {{0, 0},
                                     {BWI_MAX_WRITTEN_FACTORS, 900},
                                     {BWI_MAX_WRITTEN_FACTORS + 1, BWI_MAX_WRITTEN_FACTORS + 1},
                                     {BWI_GMP_BINOMIAL_FACTORS, 1000000},
                                     {BWI_GMP_BINOMIAL_FACTORS + 1, 1000000},
                                     {2000, 2000 * (BWI_GMP_SIEVE_RATIO - 1) - 1},
                                     {2000, 2000 * (BWI_GMP_SIEVE_RATIO - 1)},
                                     {300000, 400000},
                                     {70000, 9000000},
                                     {3000, LONGEST}};

START_TEST(binomials_written_out_and_from_prime_factors)
{
    const uint64_t i = SHAPES[_i][0];
    const uint64_t j = SHAPES[_i][1];
    mpz_t wanted;
    mpz_t got;
    mpz_t modulus;
    mpz_inits(wanted, got, modulus, NULL);
    mpz_set_ui(wanted, i + j);
    mpz_bin_ui(wanted, wanted, i);
    bwi_binomial(got, j, i);
    assert_mpz_eq(got, wanted);
    ck_assert_double_eq_tol(bwi_binomial_bits((double)i, (double)j),
                            (double)mpz_sizeinbase(wanted, 2) - 0.5, 0.6);
    bwi_binomial_sum one = {0};
    bwi_binomial_sum sum = {0};
    bwi_binomial_sum_set_one(&one);
    bwi_binomial_sum_add_multiple(&sum, &one, 1, i, j);
    sum_by_factors(got, &sum, NULL);
    assert_mpz_eq(got, wanted);
    mpz_ui_pow_ui(modulus, 30030, 40);
    sum_by_factors(got, &sum, modulus);
    mpz_mod(wanted, wanted, modulus);
    assert_mpz_eq(got, wanted);

    bwi_binomial_sum_clear(&one);
    bwi_binomial_sum_clear(&sum);
    mpz_clears(wanted, got, modulus, NULL);
}
END_TEST

START_TEST(neighbours_merge_and_cancel)
{
    bwi_binomial_sum one = {0};
    bwi_binomial_sum pascal = {0};
    bwi_binomial_sum_set_one(&one);
    bwi_binomial_sum_add_multiple(&pascal, &one, 1, LONGEST - 1, LONGEST / 3);
    bwi_binomial_sum_add_multiple(&pascal, &one, 1, LONGEST, LONGEST / 3 - 1);
    ck_assert_uint_eq(pascal.count, 1);
    bwi_binomial_sum_add_multiple(&pascal, &one, -1, LONGEST, LONGEST / 3);
    ck_assert_uint_eq(pascal.count, 0);
    bwi_binomial_sum_clear(&one);
    bwi_binomial_sum_clear(&pascal);
}
END_TEST

static void check_ball(const arb_t ball, const mpz_t wanted, slong accuracy)
{
    fmpz_t exact;
    fmpz_init(exact);
    fmpz_set_mpz(exact, wanted);
    ck_assert(arb_contains_fmpz(ball, exact));
    fmpz_clear(exact);
    ck_assert_int_ge(arb_rel_accuracy_bits(ball), accuracy);
}

/* The sum has a term of merged neighbours times a second binomial, and a negative one. */
START_TEST(balls_hold_binomials_and_their_sums)
{
    enum { LOST_BITS = 12, APART = 40 };
    const uint64_t i = SHAPES[_i][0];
    const uint64_t j = SHAPES[_i][1];
    const slong precision = 64 << _i % 4;
    mpz_t wanted;
    mpz_t other;
    mpz_inits(wanted, other, NULL);
    mpz_set_ui(wanted, i + j);
    mpz_bin_ui(wanted, wanted, i);
    arb_t ball;
    arb_init(ball);
    bwi_binomial_ball(ball, j, i, precision);
    check_ball(ball, wanted, precision - LOST_BITS);
    bwi_binomial_sum one = {0};
    bwi_binomial_sum inner = {0};
    bwi_binomial_sum sum = {0};
    bwi_binomial_sum_ball(ball, &sum, precision);
    ck_assert(arb_is_zero(ball));
    bwi_binomial_sum_set_one(&one);
    bwi_binomial_sum_add_multiple(&inner, &one, 1, i, j);
    bwi_binomial_sum_add_multiple(&inner, &one, 1, i + APART, j);
    bwi_binomial_sum_add_multiple(&sum, &inner, 1, 300, 700);
    bwi_binomial_sum_add_multiple(&sum, &one, -1, 300, 300);
    mpz_set_ui(other, i + APART + j);
    mpz_bin_ui(other, other, i + APART);
    mpz_add(wanted, wanted, other);
    mpz_bin_uiui(other, 1000, 300);
    mpz_mul(wanted, wanted, other);
    mpz_bin_uiui(other, 600, 300);
    mpz_sub(wanted, wanted, other);
    bwi_binomial_sum_ball(ball, &sum, precision);
    check_ball(ball, wanted, precision - LOST_BITS);
    ck_assert_double_eq_tol(bwi_binomial_sum_bits(&sum), (double)mpz_sizeinbase(wanted, 2), 8);
    ck_assert_double_gt(bwi_binomial_sum_ball_cost(&sum, precision).seconds,
                        bwi_binomial_ball_cost(precision).seconds);
    bwi_binomial_sum_clear(&one);
    bwi_binomial_sum_clear(&inner);
    bwi_binomial_sum_clear(&sum);
    arb_clear(ball);
    mpz_clears(wanted, other, NULL);
}
END_TEST

START_TEST(the_sieve_finds_each_prime)
{
    static const uint64_t LIMITS[] = {0, 1, 2, 3, 4, 9, 65536, 65537, 140000};
    bwi_word_list primes = bwi_primes_up_to(LIMITS[_i]);
    mpz_t prime;
    mpz_init(prime);
    for (size_t i = 0; i < primes.count; i++) {
        mpz_nextprime(prime, prime);
        if (mpz_cmp_ui(prime, primes.words[i]) != 0 || primes.words[i] > LIMITS[_i])
            ck_abort_msg("prime number %zu is wrong", i);
    }
    mpz_nextprime(prime, prime);
    ck_assert(mpz_cmp_ui(prime, LIMITS[_i]) > 0);
    mpz_clear(prime);
    bwi_free(primes.words);
}
END_TEST

TEST_SUITE(binomial)
{
    tcase_add_loop_test(tests, binomials_modulo_prime_powers, 0, BWI_LENGTH(POWERS));
    tcase_add_loop_test(tests, factorials_match_a_running_product, 0, BWI_LENGTH(POWERS));
    tcase_add_loop_test(tests, binomials_written_out_and_from_prime_factors, 0, BWI_LENGTH(SHAPES));
    tcase_add_loop_test(tests, balls_hold_binomials_and_their_sums, 0, BWI_LENGTH(SHAPES));
    tcase_add_test(tests, threads_that_ask_at_once_get_one_table);
    tcase_add_loop_test(tests, a_table_doubles_only_within_the_memory_limit, 0, 2);
    tcase_add_test(tests, neighbours_merge_and_cancel);
    tcase_add_loop_test(tests, the_sieve_finds_each_prime, 0, 9);
}
