/* Numbers in either radix: conversion, text, residues and arithmetic, against GMP. */
#include "arith/number.h"
#include "arith/transform/thresholds.h"
#include "base/memory.h"
#include "tests/arith/operands.h"
#include "tests/support/support.h"

static const uint64_t WORDS[] = {0,
                                 1,
                                 2,
                                 59,
                                 60, /* around BWI_SHORT_MULTIPLIER_DIGITS */
                                 212,
                                 213,
                                 BWI_DECIMAL_WORDS - 1,
                                 BWI_DECIMAL_WORDS,
                                 32 * BWI_LEAF_WORDS,
                                 32 * BWI_LEAF_WORDS + 1,
                                 BWI_SPLIT_CONVERSION_LIMBS + 1,
                                 9000};
enum { SIZES = BWI_LENGTH(WORDS), SHAPES = 4 };

/* Random, a power of ten, one less, or half of one: where decimal carries run furthest. */
static void make_value(mpz_t value, uint64_t words, int shape)
{
    random_mpz(value, 64 * words);
    if (shape == 0 || words == 0)
        return;
    mpz_ui_pow_ui(value, 10, (words * 64 * 301 / 1000 + 17) / 18 * 18);
    if (shape == 2)
        mpz_sub_ui(value, value, 1);
    if (shape == 3)
        mpz_fdiv_q_2exp(value, value, 1);
}

START_TEST(a_value_is_the_same_in_both_radixes)
{
    mpz_t value;
    mpz_t back;
    mpz_inits(value, back, NULL);
    for (int shape = 0; shape < 2 * SHAPES; shape++) {
        make_value(value, WORDS[_i], shape / 2);
        bwi_number number;
        make_number(&number, value, shape % 2);
        assert_number_eq(&number, value);
        assert_ok(bwi_number_get_mpz(back, &number, test_context));
        assert_mpz_eq(back, value);
        const uint64_t moduli[] = {1, 10, (UINT64_C(1) << 62) - 1, (random_word() >> 2) + 1};
        for (size_t i = 0; i < BWI_LENGTH(moduli); i++)
            ck_assert_uint_eq(bwi_number_residue(&number, moduli[i]),
                              mpz_fdiv_ui(value, moduli[i]));
        bwi_number_clear(&number);
    }
    mpz_clears(value, back, NULL);
}
END_TEST

/* 10^(18 n) - 1 has the largest limbs, and a residue that needs no conversion. */
START_TEST(residues_of_the_largest_limbs)
{
    const uint64_t modulus = (UINT64_C(1) << 62) - 57;
    bwi_number number;
    bwi_number_init(&number);
    number.length = 1000003;
    number.limbs = bwi_new(number.length, sizeof *number.limbs);
    for (size_t i = 0; i < number.length; i++)
        number.limbs[i] = UINT64_C(999999999999999999);
    mpz_t wanted;
    mpz_t base;
    mpz_init_set_ui(wanted, modulus);
    mpz_init_set_ui(base, 10);
    mpz_powm_ui(wanted, base, 18 * number.length, wanted);
    ck_assert_uint_eq(bwi_number_residue(&number, modulus), mpz_get_ui(wanted) - 1);
    mpz_clears(wanted, base, NULL);
    bwi_number_clear(&number);
}
END_TEST

static bool refuse(void *data, const char *text, size_t length)
{
    (void)text;
    (void)length;
    ++*(int *)data;
    return false;
}

START_TEST(writing_stops_when_the_sink_fails)
{
    mpz_t value;
    mpz_init(value);
    make_value(value, WORDS[SIZES - 1], 0);
    bwi_number number;
    make_number(&number, value, true);
    int calls = 0;
    assert_status(bwi_number_write(&number, refuse, &calls, test_context), BW_SYSTEM);
    ck_assert_int_eq(calls, 1);
    bwi_number_clear(&number);
    mpz_clear(value);
}
END_TEST

/* ((a + b) b - a) d / d, each step in place. */
START_TEST(arithmetic_in_any_mix_of_radixes)
{
    random_restart(_i);
    mpz_t x;
    mpz_t y;
    mpz_t wanted;
    mpz_inits(x, y, wanted, NULL);
    make_value(x, WORDS[random_word() % (SIZES - 2)], (int)(random_word() % SHAPES));
    make_value(y, WORDS[1 + random_word() % (SIZES - 3)], (int)(random_word() % SHAPES));
    bwi_number a;
    bwi_number b;
    bwi_number result;
    make_number(&a, x, _i % 2);
    make_number(&b, y, _i / 2 % 2);
    bwi_number_init(&result);
    for (int i = 0; i < 2; i++) {
        BWI_SCOPED(bwi_number_clear) bwi_number addend;
        make_number(&addend, i == 0 ? x : y, _i >> i & 1);
        assert_ok(bwi_number_absorb(&result, &addend, test_context));
    }
    assert_ok(bwi_number_mul(&result, &result, &b, test_context));
    assert_ok(bwi_number_sub(&result, &a, test_context));
    mpz_add(wanted, x, y);
    mpz_mul(wanted, wanted, y);
    mpz_sub(wanted, wanted, x);
    assert_number_eq(&result, wanted);

    bwi_number_clear(&b);
    random_mpz(y, (uint64_t)random_between(1, 130));
    make_number(&b, y, false);
    assert_ok(bwi_number_mul(&result, &b, &result, test_context));
    bwi_number_divexact(&result, y);
    assert_number_eq(&result, wanted);

    assert_ok(bwi_number_sub(&a, &a, test_context));
    mpz_set_ui(wanted, 0);
    assert_number_eq(&a, wanted);
    assert_ok(bwi_number_mul(&result, &result, &a, test_context));
    assert_number_eq(&result, wanted);
    assert_status(bwi_number_sub(&a, &b, test_context), BW_INVALID);
    bwi_number_clear(&a);
    bwi_number_clear(&b);
    bwi_number_clear(&result);
    mpz_clears(x, y, wanted, NULL);
}
END_TEST

static uint64_t *make_factors(size_t count, bool largest)
{
    uint64_t *factors = bwi_new(count, sizeof *factors);
    for (size_t i = 0; i < count; i++)
        factors[i] = largest ? UINT64_MAX : (random_word() >> random_word() % 64) | 1;
    return factors;
}

START_TEST(products_of_words)
{
    const size_t count = WORDS[_i / 2];
    uint64_t *factors = make_factors(count, _i % 2);
    mpz_t wanted;
    mpz_init_set_ui(wanted, 1);
    for (size_t i = 0; i < count; i++)
        mpz_mul_ui(wanted, wanted, factors[i]);
    bwi_number product;
    bwi_number_init(&product);
    bw_context_set_threads(test_context, 3);
    assert_ok(bwi_number_product(&product, factors, count, test_context));
    assert_number_eq(&product, wanted);
    bwi_number_clear(&product);
    mpz_clear(wanted);
    bwi_free(factors);
}
END_TEST

/* Cancelled ever later, until it gets to the end. */
START_TEST(a_product_can_be_cancelled_at_any_time)
{
    enum { COUNT = BWI_SUBTREE_WORDS + 1 };
    uint64_t *factors = bwi_new(COUNT, sizeof *factors);
    for (size_t i = 0; i < COUNT; i++)
        factors[i] = 3;
    bwi_number product;
    bwi_number_init(&product);
    bw_context_set_threads(test_context, 1);
    bw_status status = BW_CANCELLED;
    for (int patience = 0; status == BW_CANCELLED; patience += 1 + patience / 2) {
        int left = patience;
        bw_context_set_progress(test_context, count_down, &left);
        status = bwi_number_product(&product, factors, COUNT, test_context);
        assert_status(status, left < 0 ? BW_CANCELLED : BW_OK);
        ck_assert(patience > 0 || status == BW_CANCELLED);
    }
    mpz_t wanted;
    mpz_init(wanted);
    mpz_ui_pow_ui(wanted, 3, COUNT);
    assert_number_eq(&product, wanted);
    mpz_clear(wanted);
    bwi_number_clear(&product);
    bwi_free(factors);
}
END_TEST

TEST_SUITE(number)
{
    tcase_add_loop_test(tests, a_value_is_the_same_in_both_radixes, 0, SIZES);
    tcase_add_test(tests, residues_of_the_largest_limbs);
    tcase_add_test(tests, writing_stops_when_the_sink_fails);
    tcase_add_loop_test(tests, arithmetic_in_any_mix_of_radixes, 0, test_rounds(32));
    tcase_add_loop_test(tests, products_of_words, 0, 2 * SIZES);
    tcase_add_test(tests, a_product_can_be_cancelled_at_any_time);
}
