/* Chains and sequences modulo M, against fractions that are stepped exactly. */
#include "recurrence/holonomic/residues.h"

#include "recurrence/holonomic/giant_steps.h"
#include "tests/recurrence/plain_steps.h"
#include "tests/support/cancel.h"
#include "tests/support/support.h"

enum { MAX_ORDER = 4, MAX_TERMS = 40 };

static bool residue_of(mpz_t residue, const fmpq_t value, const mpz_t modulus)
{
    BWI_TEMPORARY(mpq, fraction);
    fmpq_get_mpq(fraction, value);
    if (mpz_invert(residue, mpq_denref(fraction), modulus) == 0)
        return false;
    mpz_mul(residue, residue, mpq_numref(fraction));
    mpz_mod(residue, residue, modulus);
    return true;
}

/* Its denominator has no root from 0 on. Mostly that cancels, so that there is a residue. */
static void randomise(bwi_rational_matrix *matrix, slong degree, bool cancels)
{
    BWI_TEMPORARY(fmpz_poly, factor);
    fmpz_poly_set_si(matrix->denominator,
                     one_in(2) ? 1 : random_between(1, 6) * (one_in(2) ? 1 : -1));
    for (slong factors = random_between(0, degree); factors > 0; factors--) {
        fmpz_poly_zero(factor);
        fmpz_poly_set_coeff_si(factor, 0, random_between(1, 9));
        fmpz_poly_set_coeff_si(factor, one_in(4) ? 2 : 1, random_between(1, 3));
        fmpz_poly_mul(matrix->denominator, matrix->denominator, factor);
    }
    for (slong i = 0; i < bwi_rows_of(matrix); i++)
        for (slong j = 0; j < bwi_columns_of(matrix); j++) {
            fmpz_poly_struct *entry = fmpz_poly_mat_entry(matrix->numerator, i, j);
            for (slong power = one_in(6) ? -1 : random_between(0, degree); power >= 0; power--)
                fmpz_poly_set_coeff_si(entry, power, random_between(-20, 20));
            if (cancels)
                fmpz_poly_mul(entry, entry, matrix->denominator);
        }
}

static void random_modulus(mpz_t modulus)
{
    static const ulong SMALL[] = {1, 2, 8, 9, 30, 101, 360, 1009, 2 * 1000003};
    if (one_in(2))
        mpz_set_ui(modulus, SMALL[random_between(0, BWI_LENGTH(SMALL) - 1)]);
    else if (!one_in(5))
        awkward_modulus(modulus);
    else
        unsplittable_modulus(modulus);
}

static void assert_chain(const bwi_chain *chain, const mpz_t modulus)
{
    BWI_TEMPORARY(fmpq, sum);
    plain_value(sum, chain);
    BWI_TEMPORARY(mpz, wanted);
    BWI_TEMPORARY(mpz, got);
    const bool exists = residue_of(wanted, sum, modulus);
    assert_status(bwi_chain_residue(got, chain, modulus, test_context),
                  exists ? BW_OK : BW_INVALID);
    if (exists)
        assert_mpz_eq(got, wanted);
}

static size_t add_random_leg(bwi_chain *chain, slong rows, size_t source, uint64_t steps)
{
    const slong columns = source == BWI_NO_SOURCE ? 1 : bwi_rows_of(&chain->legs[source].matrix);
    bwi_rational_matrix matrix;
    bwi_rational_matrix_init(&matrix, rows, columns);
    randomise(&matrix, random_between(0, 2), !one_in(8));
    return bwi_chain_add(chain, matrix, steps, source);
}

START_TEST(trees_of_legs_match_fractions)
{
    random_restart(_i);
    BWI_SCOPED(bwi_chain_clear) bwi_chain chain = {0};
    const slong order = random_between(1, MAX_ORDER);
    const size_t start = add_random_leg(&chain, order, BWI_NO_SOURCE, 1);
    size_t leg = add_random_leg(&chain, order, start, (uint64_t)random_between(1, 200));
    if (one_in(2))
        (void)add_random_leg(&chain, 1, one_in(2) ? start : leg, 1);
    if (one_in(2))
        (void)add_random_leg(&chain, 1, BWI_NO_SOURCE, (uint64_t)random_between(1, 50));
    if (one_in(2))
        leg = add_random_leg(&chain, order, leg, (uint64_t)random_between(1, 50));
    (void)add_random_leg(&chain, 1, leg, 1);
    BWI_TEMPORARY(mpz, modulus);
    random_modulus(modulus);
    assert_chain(&chain, modulus);
}
END_TEST

/* 32771 is the first prime that trial division does not find. */
START_TEST(a_prime_that_was_not_found_is_carried)
{
    BWI_SCOPED(bwi_chain_clear) bwi_chain chain = {0};
    bwi_rational_matrix matrix;
    bwi_rational_matrix_init(&matrix, 1, 1);
    fmpz_poly_set_str(fmpz_poly_mat_entry(matrix.numerator, 0, 0), _i == 0 ? "2  9 1" : "2  0 1");
    fmpz_poly_set_str(matrix.denominator, "2  1 1");
    (void)bwi_chain_add(&chain, bwi_rational_matrix_from(&matrix, 1),
                        _i == 0 ? 5000000 : 32771 * 100 - 1, BWI_NO_SOURCE);
    bwi_rational_matrix_clear(&matrix);
    BWI_TEMPORARY(mpz, modulus);
    BWI_TEMPORARY(mpz, got);
    BWI_TEMPORARY(mpz, wanted);
    unsplittable_modulus(modulus);
    mpz_mul_ui(modulus, modulus, 32771);
    /* C(n + 9, 8) / 9, and 1 / (n + 1). */
    assert_status(bwi_chain_residue(got, &chain, modulus, test_context),
                  _i == 0 ? BW_OK : BW_INVALID);
    mpz_bin_uiui(wanted, 5000009, 8);
    mpz_submul_ui(wanted, got, 9);
    ck_assert(_i == 1 || mpz_divisible_p(wanted, modulus));
}
END_TEST

typedef struct {
    mpz_t wanted[MAX_TERMS];
    size_t known, taken;
} listener;

static bw_status compare_term(void *data, const mpz_t term)
{
    listener *l = data;
    ck_assert_uint_lt(l->taken, l->known);
    assert_mpz_eq(term, l->wanted[l->taken++]);
    return BW_OK;
}

START_TEST(ranges_match_fractions)
{
    random_restart(_i);
    BWI_LOCAL(bwi_holonomic, sequence, (size_t)random_between(0, 3), random_between(1, MAX_ORDER));
    for (size_t i = 0; i < sequence.count; i++)
        fmpq_set_si(sequence.initial + i, random_between(-9, 9), one_in(5) ? 3 : 1);
    randomise(&sequence.start, 0, !one_in(8));
    randomise(&sequence.step, random_between(0, 2), !one_in(8));
    randomise(&sequence.reading, random_between(0, 2), !one_in(8));
    const bwi_progression range = {(uint64_t)random_between(0, one_in(2) ? 4 : 300),
                                   (uint64_t)random_between(1, one_in(2) ? 1 : 20),
                                   (uint64_t)random_between(1, MAX_TERMS)};
    BWI_TEMPORARY(mpz, modulus);
    random_modulus(modulus);
    listener l = {.known = 0};
    for (size_t i = 0; i < MAX_TERMS; i++)
        mpz_init(l.wanted[i]);
    BWI_SCOPED(plain_clear) plain_vector v = {{0}, 0}, read = {{0}, 0};
    plain_step(&v, &PLAIN_ONE, &sequence.start, 0);
    BWI_TEMPORARY(fmpq, term);
    for (uint64_t t = 0; l.known < range.count; l.known++) {
        const uint64_t index = range.first + l.known * range.stride;
        for (; t + sequence.count < index; t++)
            plain_step(&v, &v, &sequence.step, (fmpz)t);
        plain_step(&read, &v, &sequence.reading, (fmpz)t);
        fmpq_set_fmpz_frac(term, read.at, &read.denominator);
        if (!residue_of(l.wanted[l.known], index < sequence.count ? sequence.initial + index : term,
                        modulus))
            break;
    }
    assert_status(bwi_holonomic_residues(compare_term, &l, &sequence, range, modulus, test_context),
                  l.known == range.count ? BW_OK : BW_INVALID);
    ck_assert_uint_eq(l.taken, l.known);
    for (size_t i = 0; i < MAX_TERMS; i++)
        mpz_clear(l.wanted[i]);
}
END_TEST

/* Plans that would not pay at this size are forced, and each vector's elements are compared. */
START_TEST(giant_steps_and_periods_match_baby_steps)
{
    static const char *const MODULI[] = {"1009",
                                         "1018081",
                                         "998244353",
                                         "1000000007",
                                         "18446744073709551557",
                                         "1000000016000000063000000000001"};
    random_restart(_i);
    BWI_TEMPORARY(mpz, modulus);
    mpz_set_str(modulus, MODULI[(size_t)_i % BWI_LENGTH(MODULI)], 10);
    if (mpz_size(modulus) > 1)
        mpz_nextprime(modulus, modulus);
    BWI_LOCAL(bwi_ring, ring, modulus);
    const slong order = random_between(1, MAX_ORDER);
    BWI_LOCAL(bwi_rational_matrix, matrix, order, order);
    randomise(&matrix, 2, false);
    fmpz_poly_set_coeff_si(fmpz_poly_mat_entry(matrix.numerator, 0, 0), 1, 1);
    const uint64_t steps = (uint64_t)random_between(10, 20000), origin = random_word() >> 4;
    const bool is_small = mpz_fdiv_ui(modulus, 1009) == 0;
    const bwi_step_plan plans[2] = {
        {.steps = steps},
        {steps, mpz_cmp_ui(modulus, steps / 2) <= 0 && one_in(2) ? mpz_get_ui(modulus) : 0,
         UINT64_C(1) << random_between(1, is_small ? 6 : 9),
         .blocks = (uint64_t)random_between(100, is_small ? 1008 : 10000)}};
    BWI_FREED ulong *vectors = bwi_ring_vector(2 * (MAX_ORDER + 1), &ring);
    bwi_job job = bwi_job_of(test_context, "test");
    for (size_t way = 0; way < 2; way++) {
        ulong *vector = vectors + way * (MAX_ORDER + 1) * ring.width;
        for (size_t i = 0; i <= (size_t)order; i++)
            bwi_ring_set_word(vector + i * ring.width, i + 2, &ring);
        BWI_LOCAL(bwi_matrix_values, values, &matrix, BWI_UNLIMITED, &ring);
        bwi_matrix_values_seek(&values, origin, 1);
        bwi_take_steps(vector, &values, plans + way, &job);
        bwi_take_steps(vector, &values, &(bwi_step_plan){.steps = 3}, &job);
        ck_assert_uint_eq(values.at, origin + steps + 3);
    }
    ck_assert(
        bwi_ring_equal(vectors, vectors + (MAX_ORDER + 1) * ring.width, MAX_ORDER + 1, &ring));
}
END_TEST

/* Central binomials, whose denominators hold each prime up to n. */
START_TEST(long_legs_pass_their_poles)
{
    static const char *const MODULI[] = {"10007", "100140049", "1000003", "10007000070049"};
    enum { STEPS = 1030001 };
    BWI_SCOPED(bwi_chain_clear) bwi_chain chain = {0};
    bwi_rational_matrix matrix;
    bwi_rational_matrix_init(&matrix, 1, 1);
    fmpz_poly_set_str(fmpz_poly_mat_entry(matrix.numerator, 0, 0), "2  2 4");
    fmpz_poly_set_str(matrix.denominator, "2  1 1");
    (void)bwi_chain_add(&chain, matrix, STEPS, BWI_NO_SOURCE);
    BWI_TEMPORARY(mpz, modulus);
    BWI_TEMPORARY(mpz, got);
    BWI_TEMPORARY(mpz, wanted);
    mpz_set_str(modulus, MODULI[_i], 10);
    mpz_bin_uiui(wanted, 2 * STEPS, STEPS);
    mpz_mod(wanted, wanted, modulus);
    assert_ok(bwi_chain_residue(got, &chain, modulus, test_context));
    assert_mpz_eq(got, wanted);
}
END_TEST

static bw_status ignore_term(void *data, const mpz_t term)
{
    (void)data, (void)term;
    return BW_OK;
}

/* Factorials: by giant steps, and by a period of baby steps; alone and in a range. */
START_TEST(work_can_be_cancelled_anywhere)
{
    static const char *const MODULI[] = {"2305843009213693951", "1125899906842597", "4294967296"};
    random_restart(_i);
    BWI_LOCAL(bwi_holonomic, sequence, 0, 1);
    fmpz_poly_mat_one(sequence.start.numerator);
    fmpz_poly_mat_one(sequence.reading.numerator);
    fmpz_poly_set_str(fmpz_poly_mat_entry(sequence.step.numerator, 0, 0), "2  1 1");
    const bwi_progression range = {_i % 4 == 0 ? 0 : UINT64_C(1) << (_i % 3 == 2 ? 40 : 36), 1,
                                   UINT64_C(1) << 30};
    BWI_SCOPED(bwi_chain_clear) bwi_chain chain = {0};
    bwi_holonomic_term(&chain, &sequence, range.first);
    BWI_TEMPORARY(mpz, modulus);
    BWI_TEMPORARY(mpz, got);
    mpz_set_str(modulus, MODULI[_i % 3], 10);
    int reports_left = (int)random_between(1, 12);
    bw_context_set_progress(test_context, stops_at, &reports_left);
    assert_status(_i % 2 == 0 ? bwi_holonomic_residues(ignore_term, NULL, &sequence, range, modulus,
                                                       test_context)
                              : bwi_chain_residue(got, &chain, modulus, test_context),
                  BW_CANCELLED);
}
END_TEST

TEST_SUITE(residues)
{
    tcase_add_loop_test(tests, trees_of_legs_match_fractions, 0, test_rounds(150));
    tcase_add_loop_test(tests, a_prime_that_was_not_found_is_carried, 0, 2);
    tcase_add_loop_test(tests, ranges_match_fractions, 0, test_rounds(150));
    tcase_add_loop_test(tests, giant_steps_and_periods_match_baby_steps, 0, test_rounds(48));
    tcase_add_loop_test(tests, long_legs_pass_their_poles, 0, 4);
    tcase_add_loop_test(tests, work_can_be_cancelled_anywhere, 0, test_rounds(12));
}
