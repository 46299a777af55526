/* Products of GMP's integers. */
#include "arith/number.h"

#include <fenv.h>

#include "arith/transform/thresholds.h"
#include "tests/support/support.h"

static void check_product(const mpz_t a, const mpz_t b, uint32_t threads)
{
    mpz_t got;
    mpz_t wanted;
    mpz_init_set(got, a);
    mpz_init(wanted);
    mpz_mul(wanted, a, b);
    bwi_mul(got, got, a == b ? got : b, threads);
    assert_mpz_eq(got, wanted);
    mpz_clears(got, wanted, NULL);
}

START_TEST(products_on_both_sides_of_the_crossover)
{
    random_restart(_i);
    mpz_t a;
    mpz_t b;
    mpz_inits(a, b, NULL);
    random_mpz(a, 64 * (uint64_t)(BWI_TRANSFORM_WORDS - 1 + _i % 3));
    random_mpz(b, (uint64_t)random_between(64 * BWI_TRANSFORM_WORDS, 640 * BWI_TRANSFORM_WORDS));
    if (_i % 2 == 1)
        mpz_neg(a, a);
    if (_i % 4 >= 2)
        mpz_neg(b, b);
    check_product(a, b, 2);
    check_product(a, a, 1);
    mpz_set_ui(a, 0);
    check_product(b, a, 1);
    mpz_clears(a, b, NULL);
}
END_TEST

/* A product by 2^n - 1 has a closed form, so this can be long enough for every thread, for the
 * largest blocks that products of this size get, and for writes around the cache. */
START_TEST(a_long_product)
{
    const mp_bitcnt_t n = 60 * ((1 << 18) + 100);
    mpz_t a;
    mpz_t b;
    mpz_t wanted;
    mpz_inits(a, b, wanted, NULL);
    mpz_setbit(a, n);
    mpz_sub_ui(a, a, 1);
    for (int64_t bit = (int64_t)n; bit >= 0; bit -= random_between(1, 200))
        mpz_setbit(b, (mp_bitcnt_t)bit);
    mpz_mul_2exp(wanted, b, n);
    mpz_sub(wanted, wanted, b);
    bwi_mul(a, a, b, 3);
    assert_mpz_eq(a, wanted);
    mpz_clears(a, b, wanted, NULL);
}
END_TEST

START_TEST(a_callers_rounding_mode_does_no_harm)
{
    mpz_t a;
    mpz_init(a);
    random_mpz(a, 640 * BWI_TRANSFORM_WORDS);
    ck_assert_int_eq(fesetround(FE_UPWARD), 0);
    check_product(a, a, 1);
    ck_assert_int_eq(fesetround(FE_TONEAREST), 0);
    mpz_clear(a);
}
END_TEST

TEST_SUITE(product)
{
    tcase_add_loop_test(tests, products_on_both_sides_of_the_crossover, 0, test_rounds(12));
    tcase_add_test(tests, a_long_product);
    tcase_add_test(tests, a_callers_rounding_mode_does_no_harm);
}
