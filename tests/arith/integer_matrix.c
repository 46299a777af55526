/* Products and exact quotients of long integers in matrices, against FLINT. */
#include "arith/integer_matrix.h"

#include "tests/support/support.h"

static void randomise(fmpz *entries, slong count, uint64_t bits)
{
    BWI_TEMPORARY(mpz, value);
    for (slong i = 0; i < count; i++) {
        random_mpz(value, one_in(6) ? (uint64_t)random_between(1, 70) : bits);
        if (one_in(2))
            mpz_neg(value, value);
        if (one_in(8))
            mpz_set_ui(value, 0);
        fmpz_set_mpz(entries + i, value);
    }
}

static uint64_t random_bits(void)
{
    return (uint64_t)random_between(1, INT64_C(1) << random_between(6, 18));
}

START_TEST(products_match_sums_of_products)
{
    random_restart(_i);
    bwi_job job = {.threads = (uint32_t)random_between(1, 3)};
    BWI_LOCAL(bwi_multiplier, multiplier, &job);
    const int64_t most = one_in(5) ? 10 : 3;
    const bwi_product_shape shape = {random_between(1, 3), random_between(1, most),
                                     random_between(1, 3)};
    BWI_TEMPORARY(bwi_fmpz_vec, a, shape.rows * shape.inner);
    BWI_TEMPORARY(bwi_fmpz_vec, b, shape.inner * shape.columns);
    BWI_TEMPORARY(bwi_fmpz_vec, product, shape.rows * shape.columns);
    const uint64_t bits = random_bits();
    randomise(a->at, a->length, bits);
    randomise(b->at, b->length, one_in(2) ? bits : random_bits());
    randomise(product->at, product->length, 100);
    bwi_integer_matrix_mul(product->at, a->at, b->at, shape, &multiplier);
    for (slong i = 0; i < product->length; i++)
        for (slong k = 0; k < shape.inner; k++)
            fmpz_submul(product->at + i, a->at + i / shape.columns * shape.inner + k,
                        b->at + k * shape.columns + i % shape.columns);
    ck_assert(_fmpz_vec_is_zero(product->at, product->length));
}
END_TEST

START_TEST(only_whole_quotients_are_given)
{
    random_restart(_i);
    bwi_job job = {.threads = 2};
    BWI_LOCAL(bwi_multiplier, multiplier, &job);
    const slong count = random_between(1, 3);
    BWI_TEMPORARY(bwi_fmpz_vec, wanted, count);
    BWI_TEMPORARY(bwi_fmpz_vec, dividends, count);
    BWI_TEMPORARY(bwi_fmpz_vec, got, count);
    BWI_TEMPORARY(fmpz, divisor);
    const bool is_long = one_in(2);
    randomise(wanted->at, count, is_long ? 200000 : random_bits());
    while (fmpz_bits(divisor) < 2)
        randomise(divisor, 1, is_long ? 200000 : random_bits() + 2);
    fmpz_mul_2exp(divisor, divisor, (ulong)random_between(0, 100));
    _fmpz_vec_scalar_mul_fmpz(dividends->at, wanted->at, count, divisor);
    ck_assert(
        bwi_integer_matrix_divide(got->at, dividends->at, count, divisor, one_in(2), &multiplier));
    ck_assert(_fmpz_vec_equal(got->at, wanted->at, count));
    /* What is added is no multiple of the divisor: it is 1, or a power of 2 that is less. */
    BWI_TEMPORARY(fmpz, error);
    fmpz_setbit(error, one_in(2) ? 0 : fmpz_bits(divisor) - 2);
    fmpz *spoilt = dividends->at + random_between(0, count - 1);
    fmpz_add(spoilt, spoilt, error);
    ck_assert(
        !bwi_integer_matrix_divide(got->at, dividends->at, count, divisor, false, &multiplier));
}
END_TEST

TEST_SUITE(integer_matrix)
{
    tcase_add_loop_test(tests, products_match_sums_of_products, 0, test_rounds(80));
    tcase_add_loop_test(tests, only_whole_quotients_are_given, 0, test_rounds(60));
}
