#include "arith/factor.h"

#include "base/memory.h"
#include "tests/support/support.h"

typedef struct {
    const char *prime;
    ulong exponent;
} prime_power;

/* The Mersenne primes 2^31 - 1, 2^61 - 1 and 2^127 - 1, and the factors of 2^64 + 1. */
static const prime_power PRODUCTS[][4] = {
    {{NULL, 0}},
    {{"2", 64}},
    {{"2", 100}, {"5", 100}},
    {{"29", 1}, {"34483", 1}},
    {{"4294967279", 1}, {"4294967291", 1}},
    {{"274177", 1}, {"67280421310721", 1}},
    {{"1000000007", 12}},
    {{"3", 1}, {"170141183460469231731687303715884105727", 6}},
    {{"1000003", 2}, {"2147483647", 3}, {"2305843009213693951", 1}},
};

START_TEST(products_are_split_into_their_primes)
{
    fmpz_t n, prime;
    fmpz_init_set_ui(n, 1);
    fmpz_init(prime);
    slong count = 0;
    for (; PRODUCTS[_i][count].prime != NULL; count++) {
        fmpz_set_str(prime, PRODUCTS[_i][count].prime, 10);
        fmpz_pow_ui(prime, prime, PRODUCTS[_i][count].exponent);
        fmpz_mul(n, n, prime);
    }
    bwi_factors factors;
    assert_ok(bwi_factors_init(&factors, NULL, BWI_FACTOR_QUICK, NULL));
    for (ulong times = 1; times <= 2; times++) {
        assert_ok(bwi_factors_multiply(&factors, n, BWI_FACTOR_THOROUGH, test_context));
        ck_assert(fmpz_is_one(factors.cofactor));
        ck_assert_int_eq(factors.primes->num, count);
        for (slong i = 0; i < count; i++) {
            fmpz_set_str(prime, PRODUCTS[_i][i].prime, 10);
            ck_assert(fmpz_equal(factors.primes->p + i, prime));
            ck_assert_uint_eq(factors.primes->exp[i], times * PRODUCTS[_i][i].exponent);
        }
    }
    bwi_factors_clear(&factors);
    fmpz_clear(n);
    fmpz_clear(prime);
}
END_TEST

START_TEST(a_cofactor_is_kept_until_one_of_its_primes_turns_up)
{
    mpz_t hard;
    mpz_init(hard);
    unsplittable_modulus(hard);
    fmpz_t n;
    fmpz_init(n);
    fmpz_set_mpz(n, hard);
    fmpz_mul_ui(n, n, 12);
    bwi_factors factors;
    assert_ok(bwi_factors_init(&factors, NULL, BWI_FACTOR_QUICK, NULL));
    assert_ok(bwi_factors_multiply(&factors, n, BWI_FACTOR_QUICK, NULL));
    fmpz_set_mpz(n, hard);
    ck_assert(fmpz_equal(factors.cofactor, n));
    ck_assert_int_eq(factors.primes->num, 2);

    mpz_ui_pow_ui(hard, 3, 126);
    mpz_nextprime(hard, hard);
    fmpz_set_mpz(n, hard);
    assert_ok(bwi_factors_multiply(&factors, n, BWI_FACTOR_QUICK, NULL));
    ck_assert(fmpz_is_one(factors.cofactor));
    ck_assert_int_eq(factors.primes->num, 4);
    ck_assert(fmpz_equal(factors.primes->p + 3, n));
    ck_assert_uint_eq(factors.primes->exp[3], 2);
    bwi_factors_clear(&factors);
    fmpz_clear(n);
    mpz_clear(hard);
}
END_TEST

START_TEST(primality_agrees_with_gmp)
{
    mpz_t value;
    mpz_init(value);
    fmpz_t n;
    fmpz_init(n);
    for (int round = 0; round < test_rounds(1000); round++) {
        random_mpz(value, (uint64_t)random_between(1, 140));
        fmpz_set_mpz(n, value);
        if (bwi_is_prime(n) != (mpz_probab_prime_p(value, 30) != 0))
            ck_abort_msg("round %d", round);
    }
    fmpz_clear(n);
    mpz_clear(value);
}
END_TEST

TEST_SUITE(factor)
{
    tcase_add_loop_test(tests, products_are_split_into_their_primes, 0, BWI_LENGTH(PRODUCTS));
    tcase_add_test(tests, a_cofactor_is_kept_until_one_of_its_primes_turns_up);
    tcase_add_test(tests, primality_agrees_with_gmp);
}
