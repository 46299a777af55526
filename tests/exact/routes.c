/* The split and each route by name, whichever the plan would choose. */
#include "tests/support/support.h"

#include <math.h>

#include <flint/fmpz_vec.h>

#include "arith/transform/transform.h"
#include "base/machine.h"
#include "base/memory.h"
#include "recurrence/exact/route.h"
#include "recurrence/tuning.h"
#include "tests/exact/sequences.h"

static const ulong PRIME = (UWORD(1) << 61) - 1;

START_TEST(parts_add_up_to_the_sequence)
{
    random_restart(_i);
    bwi_linear_recurrence sequence;
    random_sequence(&sequence, 5);
    const slong count = 2 * bwi_recurrence_order(&sequence) + 1;
    fmpz *rest = stepped_terms(&sequence, sequence.preperiod + count);
    fmpz *periodic = rest + sequence.preperiod;
    bwi_split split;
    bwi_split_init(&split, &sequence, INFINITY, _i % 3 == 0 ? 0 : WORD_MAX);
    _fmpz_vec_scalar_mul_fmpz(periodic, periodic, count, split.denominator);
    for (size_t i = 0; i < split.count; i++) {
        fmpz *terms = stepped_terms(&split.parts[i].sequence, count);
        _fmpz_vec_sub(periodic, periodic, terms, count);
        _fmpz_vec_clear(terms, count);
    }
    ck_assert(_fmpz_vec_is_zero(periodic, count));
    bwi_split_clear(&split);
    _fmpz_vec_clear(rest, sequence.preperiod + count);
    bwi_linear_recurrence_clear(&sequence);
}
END_TEST

/* The orders of the classes that are left to raise to a power, in all. */
static const struct {
    const char *polynomial;
    size_t parts;
    slong orders;
} SPLITS[] = {
    {"5  6 0 -5 0 1", 2, 2},     /* (x^2 - 2)(x^2 - 3) */
    {"5  2 0 0 -2 1", 1, 4},     /* irreducible */
    {"5  2 -2 0 -1 1", 2, 1},    /* (x - 1)(x^3 - 2), as for a sum */
    {"6  -3 1 9 -3 -3 1", 2, 3}, /* (x - 3)(x^2 - x - 1)(x^2 + x - 1) */
};

START_TEST(the_split_finds_the_structure)
{
    fmpz_poly_t polynomial;
    fmpz_poly_init(polynomial);
    ck_assert_int_eq(fmpz_poly_set_str(polynomial, SPLITS[_i].polynomial), 0);
    bwi_linear_recurrence sequence;
    sequence_of(&sequence, polynomial, 0);
    bwi_split split;
    bwi_split_init(&split, &sequence, INFINITY, WORD_MAX);
    slong orders = 0;
    for (const bwi_part *part = split.parts; part < split.parts + split.count; part++)
        if (part->root_order == 0)
            orders +=
                bwi_recurrence_order(&part->sequence) / bwi_stride_of(part->sequence.polynomial);
    ck_assert_uint_eq(split.count, SPLITS[_i].parts);
    ck_assert_int_eq(orders, SPLITS[_i].orders);
    bwi_split_clear(&split);
    bwi_linear_recurrence_clear(&sequence);
    fmpz_poly_clear(polynomial);
}
END_TEST

/* Of F(x^g) F(-x^g), alone or times x^g - 3. */
START_TEST(one_mirror_image_gives_the_term)
{
    random_restart(_i);
    const ulong stride = 1 + (ulong)_i % 3, n = (ulong)random_between(40, 80);
    const char *const factors[] = {"4  -1 -4 -1 1", "4  1 -4 1 1", "2  -3 1"};
    fmpz_poly_t whole, factor;
    fmpz_poly_init(whole);
    fmpz_poly_init(factor);
    fmpz_poly_one(whole);
    for (size_t i = 0; i < (_i % 2 == 0 ? 3 : 2); i++) {
        fmpz_poly_set_str(factor, factors[i]);
        fmpz_poly_inflate(factor, factor, stride);
        fmpz_poly_mul(whole, whole, factor);
    }
    bwi_linear_recurrence sequence;
    sequence_of(&sequence, whole, 0);
    bwi_term_index index;
    bwi_term_index_init(&index);
    mpz_set_ui(index.value, n);
    bwi_split split;
    bwi_split_init(&split, &sequence, INFINITY, WORD_MAX);
    bwi_split_for_term(&split, &index);
    fmpz *rest = stepped_terms(&sequence, (slong)n + 1);
    fmpz_mul(rest + n, rest + n, split.denominator);
    for (const bwi_part *part = split.parts; part < split.parts + split.count; part++) {
        ck_assert_int_le(bwi_recurrence_order(&part->sequence), 3 * (slong)stride);
        fmpz *terms = stepped_terms(&part->sequence, (slong)n + 1);
        fmpz_sub(rest + n, rest + n, terms + n);
        _fmpz_vec_clear(terms, (slong)n + 1);
    }
    ck_assert(fmpz_is_zero(rest + n));
    _fmpz_vec_clear(rest, (slong)n + 1);
    bwi_split_clear(&split);
    bwi_term_index_clear(&index);
    bwi_linear_recurrence_clear(&sequence);
    fmpz_poly_clear(factor);
    fmpz_poly_clear(whole);
}
END_TEST

START_TEST(polynomial_products_match_flints)
{
    random_restart(_i);
    fmpz_poly_t a;
    fmpz_poly_t b;
    fmpz_poly_t wanted;
    fmpz_poly_init(a);
    fmpz_poly_init(b);
    fmpz_poly_init(wanted);
    const slong length = random_between(1, 30);
    const uint64_t bits = (uint64_t)(BWI_PACKED_PRODUCT_BITS / length) * (uint64_t)(1 + _i % 3) / 2;
    random_monic(a, length - 1, bits);
    random_monic(b, length + random_between(0, 5), bits);
    /* Equal coefficients of the most bits fill the slots. */
    for (slong i = 0; _i % 4 == 0 && i < length; i++) {
        fmpz_one(a->coeffs + i);
        fmpz_mul_2exp(a->coeffs + i, a->coeffs + i, bits);
        fmpz_sub_ui(a->coeffs + i, a->coeffs + i, 1);
    }
    fmpz_poly_mul(wanted, a, _i % 2 == 0 ? a : b);
    bwi_poly_mul(a, a, _i % 2 == 0 ? a : b, &(bwi_job){.threads = 2});
    ck_assert(fmpz_poly_equal(a, wanted));
    fmpz_poly_clear(a);
    fmpz_poly_clear(b);
    fmpz_poly_clear(wanted);
}
END_TEST

static const struct {
    slong order;
    uint64_t height, index;
} TERMS[] = {{1, 3, 0},      {1, 3, 70001}, {1, 900, 333}, {2, 1, 40000},  {3, 4, 1 << 15},
             {4, 300, 1023}, {7, 5, 3},     {7, 5, 20001}, {24, 8, 4096},  {24, 3, 9999},
             {2, 1, 400001}, {2, 9, 30001}, {3, 1, 90000}, {4, 2, 50001},  {5, 1, 70001},
             {5, 3, 9000},   {6, 1, 60000}, {60, 2, 5000}, {150, 1, 3001}, {150, 40, 700}};

START_TEST(both_routes_give_the_term)
{
    random_restart(_i);
    const size_t row = (size_t)_i % BWI_LENGTH(TERMS);
    fmpz_poly_t polynomial;
    fmpz_poly_init(polynomial);
    random_monic(polynomial, TERMS[row].order, TERMS[row].height);
    bwi_linear_recurrence sequence;
    sequence_of(&sequence, polynomial, 0);
    bwi_job job = {.threads = 2};
    mpz_t index;
    mpz_t binary;
    mpz_t decimal;
    mpz_init_set_ui(index, TERMS[row].index);
    mpz_inits(binary, decimal, NULL);
    bwi_binary_term(binary, &sequence, TERMS[row].index, 1, &job);
    ck_assert_uint_eq(mpz_fdiv_ui(binary, PRIME), term_modulo(&sequence, index, PRIME));

    /* The estimate of the size may be far out. */
    if (BWI_HAVE_VECTORS && bwi_transform_usable() && TERMS[row].order < 100) {
        const double bits = ldexp((double)mpz_sizeinbase(binary, 2), (int)random_between(-3, 6));
        bwi_number magnitude;
        bwi_number_init(&magnitude);
        bwi_buffer memory = {0};
        const bool negative =
            bwi_decimal_term(&magnitude, &sequence, TERMS[row].index, bits, 1, &memory, &job);
        bwi_buffer_clear(&memory);
        assert_ok(bwi_number_get_mpz(decimal, &magnitude, test_context));
        mpz_mul_si(decimal, decimal, negative ? -1 : 1);
        assert_mpz_eq(decimal, binary);
        bwi_number_clear(&magnitude);
    }
    mpz_clears(index, binary, decimal, NULL);
    bwi_linear_recurrence_clear(&sequence);
    fmpz_poly_clear(polynomial);
}
END_TEST

TEST_SUITE(routes)
{
    tcase_add_loop_test(tests, parts_add_up_to_the_sequence, 0, test_rounds(36));
    tcase_add_loop_test(tests, the_split_finds_the_structure, 0, BWI_LENGTH(SPLITS));
    tcase_add_loop_test(tests, one_mirror_image_gives_the_term, 0, 18);
    tcase_add_loop_test(tests, polynomial_products_match_flints, 0, test_rounds(12));
    tcase_add_loop_test(tests, both_routes_give_the_term, 0, test_rounds(BWI_LENGTH(TERMS)));
}
