/* The transform and what is built on it, against GMP. This is a program of its own, so that it is
 * reported as skipped where the transform cannot run. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "arith/transform/balanced.h"
#include "arith/transform/field.h"
#include "arith/transform/kernels/carry.h"
#include "arith/transform/transform.h"
#include "base/memory.h"
#include "base/platform.h"
#include "recurrence/exact/squaring.h"
#include "tests/arith/operands.h"
#include "tests/support/support.h"

#if BWI_HAVE_VECTORS

static const int32_t RADIXES[] = {BWI_DECIMAL_RADIX, BWI_BINARY_RADIX};

START_TEST(primes_meet_what_the_proofs_assume)
{
    const bwi_prime *primes = bwi_primes();
    double product = 1;
    for (int i = 0; i < BWI_PRIME_COUNT; i++) {
        const double p = primes[i].p;
        mpz_t value;
        mpz_init_set_d(value, p);
        ck_assert(mpz_probab_prime_p(value, 25));
        mpz_clear(value);
        ck_assert(p < 0.99996 * 0x1p50 && p > 0.9999 * 0x1p50);
        ck_assert(fabs(fma(1 / p, p, -1)) < 0.99 * 0x1p-53);
        product *= p;
    }
    const double limb = (0x1p29 + 1) * (0x1p30 + 1);
    ck_assert(BWI_MAX_SUMMED_PRODUCTS * limb * limb < 0.49 * product);
}
END_TEST

BWI_VECTORIZED static double times(double a, double w, double p, bool large)
{
    double lanes[4];
    bwi_vstore_unaligned(lanes, large
                                    ? bwi_times_large(bwi_vsplat(a), bwi_vsplat(w), bwi_field_of(p))
                                    : bwi_times(bwi_vsplat(a), bwi_vsplat(w), bwi_field_of(p)));
    return lanes[0];
}

START_TEST(modular_products_stay_in_bounds)
{
    const int64_t p = (int64_t)bwi_primes()[_i].p;
    for (int round = 0; round < test_rounds(100000); round++) {
        const int64_t reach = round % 2 == 0 ? 4 : 8;
        const int64_t a = (reach * p - random_between(0, p / 64)) * (round % 4 < 2 ? 1 : -1);
        const int64_t w = p / 2 + 2 - random_between(0, p / 1024);
        const int64_t result = (int64_t)times((double)a, (double)w, (double)p, reach == 8);
        if (((bwi_i128)a * w - result) % p != 0 || llabs(result) > (reach == 4 ? p : 3 * p / 2))
            ck_abort_msg("%lld times %lld", (long long)a, (long long)w);
    }
}
END_TEST

/* Each root is the square root of its parent's, or of minus that, listed or not. */
START_TEST(roots_form_a_tree)
{
    enum { DEPTH = 15 };
    const bwi_prime *prime = bwi_primes() + _i / 2;
    const int64_t p = (int64_t)prime->p;
    double *room = bwi_new(1 << DEPTH, sizeof *room);
    bwi_roots roots;
    bwi_roots_under(&roots, prime, _i % 2 == 0 ? BWI_FORWARD : BWI_BACKWARD,
                    (size_t)random_between(1, 8191), DEPTH, room);
    for (int s = 1; s < DEPTH; s++) {
        for (size_t i = 0; i < (size_t)1 << s; i++) {
            const int64_t root = (int64_t)roots.level[s][i];
            const int64_t parent = (int64_t)roots.level[s - 1][i / 2] * (i % 2 == 0 ? 1 : -1);
            if (((bwi_i128)root * root - parent) % p != 0 || llabs(root) > p / 2 + 2)
                ck_abort_msg("root %zu of level %d", i, s);
        }
    }
    bwi_free(room);
}
END_TEST

START_TEST(carries_take_any_sums)
{
    enum { COUNT = 200 };
    const int32_t radix = RADIXES[_i];
    place_sums sums[COUNT + 1] = {0};
    int32_t digits[8 * (COUNT + 1)];
    mpz_t wanted;
    mpz_t got;
    mpz_inits(wanted, got, NULL);
    for (int place = 8 * COUNT - 1; place >= 0; place--) {
        const int64_t corners[] = {INT64_MAX,
                                   INT64_MIN,
                                   radix / 2,
                                   -radix / 2 - 1,
                                   (int64_t)(radix / 2) * radix + radix / 2,
                                   (int64_t)random_word()};
        const int64_t sum = corners[random_word() % BWI_LENGTH(corners)];
        (place % 2 == 0 ? sums[place / 8].even : sums[place / 8].odd)[place % 8 / 2] = sum;
        mpz_mul_si(wanted, wanted, radix);
        mpz_set_si(got, sum);
        mpz_add(wanted, wanted, got);
    }
    carry(digits, sums, COUNT + 1, radix);
    value_of(got, bwi_balanced_of(digits, BWI_LENGTH(digits)), radix);
    assert_mpz_eq(got, wanted);
    mpz_clears(wanted, got, NULL);
}
END_TEST

typedef struct {
    size_t count;
    bwi_balanced *numbers;
    mpz_t *values;
} operands;

/* The first has `length` digits, and so have the others unless they are random. */
static operands make_operands(size_t count, size_t length, digit_pattern pattern, int32_t radix)
{
    const operands list = {count, bwi_new(count, sizeof(bwi_balanced)),
                           bwi_new(count, sizeof(mpz_t))};
    for (size_t i = 0; i < count; i++) {
        const bool whole = i == 0 || pattern != DIGITS_RANDOM;
        list.numbers[i] = make_balanced(whole ? length : (size_t)random_between(0, (int64_t)length),
                                        pattern, radix);
        mpz_init(list.values[i]);
        value_of(list.values[i], list.numbers[i], radix);
    }
    return list;
}

static void free_operands(operands list)
{
    for (size_t i = 0; i < list.count; i++) {
        bwi_free(list.numbers[i].digits);
        mpz_clear(list.values[i]);
    }
    bwi_free(list.numbers);
    bwi_free(list.values);
}

static void assert_balanced_eq(bwi_balanced number, const mpz_t wanted, int32_t radix)
{
    mpz_t got;
    mpz_init(got);
    value_of(got, number, radix);
    assert_mpz_eq(got, wanted);
    mpz_clear(got);
}

static void check_dot(size_t count, size_t left_limbs, size_t right_limbs, int round)
{
    const int32_t radix = RADIXES[round / DIGIT_PATTERNS % 2];
    const digit_pattern pattern = (digit_pattern)(round % DIGIT_PATTERNS);
    const operands left = make_operands(count, 2 * left_limbs, pattern, radix);
    const operands right = make_operands(count, 2 * right_limbs, pattern, radix);
    mpz_t wanted;
    mpz_init(wanted);
    for (size_t i = 0; i < count; i++)
        mpz_addmul(wanted, left.values[i], right.values[i]);
    bwi_transform transform = {.job = &(bwi_job){.threads = 3}, .radix = radix};
    bwi_buffer memory = {0};
    bwi_buffer_reserve(&memory, bwi_dot_size(left_limbs + right_limbs, count) * sizeof(double));
    assert_balanced_eq(
        bwi_balanced_dot(&transform, left.numbers, right.numbers, count, memory.start), wanted,
        radix);
    bwi_buffer_clear(&memory);
    bwi_transform_clear(&transform);
    mpz_clear(wanted);
    free_operands(left);
    free_operands(right);
}

/* Every way of truncating up to 64 blocks. */
START_TEST(products_of_every_short_length)
{
    for (size_t limbs = 0; limbs <= 1100; limbs += limbs < 40 ? 1 : 7) {
        const size_t left = (size_t)random_between(0, (int64_t)limbs);
        check_dot(1, left, limbs - left, (int)(random_word() % 8));
    }
}
END_TEST

/* The block size changes at powers of two. */
START_TEST(products_around_powers_of_two)
{
    const size_t limbs = ((size_t)1 << (9 + _i / 2)) + (size_t)(_i % 2);
    check_dot(1, limbs / 2, limbs - limbs / 2, _i + 1);
}
END_TEST

START_TEST(sums_of_products)
{
    random_restart(_i);
    check_dot((size_t)random_between(2, 9), (size_t)random_between(0, 1500),
              (size_t)random_between(1, 1500), _i);
}
END_TEST

START_TEST(squares_of_polynomials)
{
    random_restart(_i);
    const size_t count = _i < 8 ? (size_t)_i + 1 : (size_t)random_between(9, 40);
    const size_t limbs = (size_t)random_between(1, 2000 / (int64_t)count);
    const operands polynomial =
        make_operands(count, 2 * limbs, (digit_pattern)(_i % DIGIT_PATTERNS), BWI_DECIMAL_RADIX);
    bwi_transform transform = {.job = &(bwi_job){.threads = 2}, .radix = BWI_DECIMAL_RADIX};
    bwi_rows rows = {NULL, bwi_square_rows(count) * (_i % 3 == 0 ? 2 : 1), bwi_row_size(2 * limbs)};
    bwi_buffer memory = {0};
    rows.start = bwi_buffer_reserve(&memory, rows.count * rows.size * sizeof(double));
    bwi_balanced *square = bwi_new(2 * count, sizeof *square);
    bwi_balanced_square(&transform, square, polynomial.numbers, count, (bwi_wrap){0}, rows);
    mpz_t wanted;
    mpz_init(wanted);
    for (size_t j = 0; j < 2 * count - 1; j++) {
        mpz_set_ui(wanted, 0);
        for (size_t i = j < count ? 0 : j - count + 1; i <= j && i < count; i++)
            mpz_addmul(wanted, polynomial.values[i], polynomial.values[j - i]);
        assert_balanced_eq(square[j], wanted, BWI_DECIMAL_RADIX);
    }
    mpz_clear(wanted);
    bwi_free(square);
    bwi_buffer_clear(&memory);
    bwi_transform_clear(&transform);
    free_operands(polynomial);
}
END_TEST

/* Factors from much shorter than the wrap to twice as long. */
START_TEST(squares_wrap_round)
{
    random_restart(_i);
    const bwi_wrap wrap = {(size_t)64 << _i / 2 % 10, _i % 2 != 0};
    const size_t limbs =
        _i % 3 == 0 ? 2 * wrap.limbs : (size_t)random_between(1, 2 * (int64_t)wrap.limbs);
    const operands factor =
        make_operands(1, 2 * limbs, (digit_pattern)(_i % DIGIT_PATTERNS), BWI_BINARY_RADIX);
    bwi_transform transform = {.job = &(bwi_job){.threads = 2}, .radix = BWI_BINARY_RADIX};
    bwi_rows rows = {NULL, bwi_square_rows(1), bwi_row_size(wrap.limbs)};
    bwi_buffer memory = {0};
    rows.start = bwi_buffer_reserve(&memory, rows.count * rows.size * sizeof(double));
    bwi_balanced square;
    bwi_balanced_square(&transform, &square, factor.numbers, 1, wrap, rows);
    mpz_t error, modulus;
    mpz_inits(error, modulus, NULL);
    mpz_setbit(modulus, 60 * wrap.limbs);
    (wrap.negates ? mpz_add_ui : mpz_sub_ui)(modulus, modulus, 1);
    value_of(error, square, BWI_BINARY_RADIX);
    mpz_submul(error, factor.values[0], factor.values[0]);
    ck_assert(mpz_divisible_p(error, modulus));
    ck_assert_uint_le(bwi_balanced_limbs(square), wrap.limbs + 3);
    mpz_clears(error, modulus, NULL);
    bwi_buffer_clear(&memory);
    bwi_transform_clear(&transform);
    free_operands(factor);
}
END_TEST

/* Variable i becomes a combination of them all, for each i in turn. */
START_TEST(linear_combinations)
{
    enum { COUNT = 4 };
    random_restart(_i);
    const digit_pattern pattern = (digit_pattern)(_i % DIGIT_PATTERNS);
    const size_t length = (size_t)random_between(1, _i % 3 == 0 ? 50 : 6 * BWI_COMBINED_DIGITS);
    const size_t short_length = (size_t)random_between(1, 25);
    const size_t growth = COUNT * (short_length + 1);
    const operands inputs = make_operands(COUNT, length, pattern, BWI_DECIMAL_RADIX);
    bwi_combination combination = {.variables = COUNT};
    bwi_balanced outputs[COUNT];
    mpz_t sum;
    mpz_init(sum);
    for (uint32_t i = 0; i < COUNT; i++) {
        const operands multipliers = make_operands(COUNT, short_length, pattern, BWI_DECIMAL_RADIX);
        mpz_set_ui(sum, 0);
        for (uint32_t j = 0; j < COUNT; j++) {
            bwi_combination_add(&combination, multipliers.numbers[j], j);
            mpz_addmul(sum, multipliers.values[j], inputs.values[j]);
        }
        bwi_combination_assign(&combination, i);
        mpz_swap(inputs.values[i], sum);
        free_operands(multipliers);
        outputs[i].digits =
            bwi_new(bwi_combination_limbs((length + 1) / 2, growth), sizeof(int64_t));
    }
    bwi_combine(outputs, COUNT, &combination, inputs.numbers, growth, &(bwi_job){.threads = 2});
    for (size_t i = 0; i < COUNT; i++) {
        assert_balanced_eq(outputs[i], inputs.values[i], BWI_DECIMAL_RADIX);
        bwi_free(outputs[i].digits);
    }
    mpz_clear(sum);
    bwi_combination_clear(&combination);
    free_operands(inputs);
}
END_TEST

/* Modulo x^count - 7x + 3, with lengths on both sides of each change in how the square is cut. */
START_TEST(squares_in_halves)
{
    static const size_t LIMBS[] = {511, 512, 513, 600, 764, 765, 766, 767, 1024, 2049, 3060, 4096};
    random_restart(_i);
    const size_t count = (size_t)random_between(2, 12),
                 limbs = LIMBS[(size_t)_i % BWI_LENGTH(LIMBS)];
    const bool odd = one_in(2);
    const operands factor =
        make_operands(count, 2 * limbs - (_i % 5 == 4 ? 700 : 0),
                      (digit_pattern)random_between(0, DIGIT_PATTERNS - 1), BWI_DECIMAL_RADIX);
    const operands wanted = make_operands(2 * count, 0, DIGITS_RANDOM, BWI_DECIMAL_RADIX);
    for (size_t i = 0; i < count * count; i++)
        mpz_addmul(wanted.values[i / count + i % count + odd], factor.values[i / count],
                   factor.values[i % count]);
    bwi_combination reduction = {.variables = 2 * (uint32_t)count};
    for (size_t top = 2 * count; top-- > count;) {
        for (size_t i = 0; i < 2; i++) {
            const size_t target = top - count + i;
            int32_t multiplier = i == 0 ? -3 : 7;
            mpz_t product;
            mpz_init(product);
            mpz_mul_si(product, wanted.values[top], multiplier);
            mpz_add(wanted.values[target], wanted.values[target], product);
            mpz_clear(product);
            bwi_combination_add(&reduction, (bwi_balanced){(int32_t[]){1}, 1}, (uint32_t)target);
            bwi_combination_add(&reduction, (bwi_balanced){&multiplier, 1}, (uint32_t)top);
            bwi_combination_assign(&reduction, (uint32_t)target);
        }
    }
    const bwi_halves halves = bwi_halves_for(count, limbs, 1);
    bwi_decimal_power power = {count,
                               bwi_duplicate(factor.numbers, count, sizeof(bwi_balanced)),
                               {0},
                               bwi_row_size(limbs),
                               {.job = &(bwi_job){.threads = 2}, .radix = BWI_DECIMAL_RADIX},
                               &reduction,
                               1};
    bwi_buffer_reserve(&power.memory, halves.size * sizeof(double));
    for (size_t i = 0; i < count; i++)
        power.power[i].digits = memcpy(bwi_power_row(&power, i), factor.numbers[i].digits,
                                       factor.numbers[i].length * sizeof(int32_t));
    bwi_square_in_halves(&power, odd, &halves);
    for (size_t i = 0; i < count; i++)
        assert_balanced_eq(power.power[i], wanted.values[i], BWI_DECIMAL_RADIX);
    bwi_transform_clear(&power.transform);
    bwi_buffer_clear(&power.memory);
    bwi_free(power.power);
    bwi_combination_clear(&reduction);
    free_operands(wanted);
    free_operands(factor);
}
END_TEST

/* Memory is sized once, for the longest level. */
START_TEST(rows_do_not_shrink)
{
    for (size_t limbs = 1; limbs < (size_t)BWI_MAX_TRANSFORM_LIMBS; limbs *= 2)
        for (size_t near = limbs - 1; near <= limbs + 1; near++)
            ck_assert(near + 8 <= bwi_row_size(near) &&
                      bwi_row_size(near) <= bwi_row_size(near + 1));
}
END_TEST

#endif

TEST_SUITE(transform)
{
    enum { EXIT_SKIPPED = 77 };
    if (!bwi_transform_usable()) {
        (void)puts("The transform does not run without AVX2 or NEON.");
        exit(EXIT_SKIPPED);
    }
#if BWI_HAVE_VECTORS
    tcase_add_test(tests, primes_meet_what_the_proofs_assume);
    tcase_add_loop_test(tests, modular_products_stay_in_bounds, 0, BWI_PRIME_COUNT);
    tcase_add_loop_test(tests, roots_form_a_tree, 0, 2 * BWI_PRIME_COUNT);
    tcase_add_loop_test(tests, carries_take_any_sums, 0, 2);
    tcase_add_test(tests, products_of_every_short_length);
    tcase_add_loop_test(tests, products_around_powers_of_two, 0, 16);
    tcase_add_loop_test(tests, sums_of_products, 0, test_rounds(8));
    tcase_add_loop_test(tests, squares_of_polynomials, 0, test_rounds(16));
    tcase_add_loop_test(tests, squares_wrap_round, 0, 20);
    tcase_add_loop_test(tests, linear_combinations, 0, test_rounds(12));
    tcase_add_loop_test(tests, squares_in_halves, 0, 12 + test_rounds(24));
    tcase_add_test(tests, rows_do_not_shrink);
#else
    (void)tests;
#endif
}
