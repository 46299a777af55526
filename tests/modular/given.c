/* Given recurrences, and orders long enough for transforms, halving and runs. */
#include "tests/modular/samples.h"

#include <flint/fmpz_mod.h>
#include <flint/fmpz_mod_poly.h>

/* With roots of unity: many, just below 2^31, and too few for a long order. Then a composite that
 * has them, and one that only seems to. */
static const ulong TRANSFORM_MODULI[] = {998244353, 2013265921, 2147352577,    7340033,
                                         12289,     7681,       12289 * 65537, (1 << 20) + 1};

static void long_order_modulus(mpz_t modulus)
{
    do
        awkward_modulus(modulus);
    while (mpz_cmp_ui(modulus, 1) == 0 || mpz_size(modulus) > 3);
    if (one_in(2))
        mpz_set_ui(modulus, TRANSFORM_MODULI[random_word() % BWI_LENGTH(TRANSFORM_MODULI)]);
}

static void random_fraction(fmpq_t value, const mpz_t modulus)
{
    ulong denominator = one_in(4) ? (ulong)random_between(1, 30) : 1;
    if (mpz_gcd_ui(NULL, modulus, denominator) != 1)
        denominator = 1;
    fmpq_set_si(value, one_in(5) ? 0 : random_between(-INT32_MAX, INT32_MAX), denominator);
}

/* Some have spare initial terms, and some a signature that ends in zeros. */
static bwi_given_recurrence *random_given(size_t longest, const mpz_t modulus)
{
    const size_t order = (size_t)random_between(0, (int64_t)longest);
    const size_t spare = one_in(3) ? (size_t)random_between(0, (int64_t)longest) : 0;
    bwi_given_recurrence *given = bwi_given_new(order, order + spare);
    const size_t filled = one_in(5) ? order / 7 : order;
    for (size_t i = 0; i < filled; i++)
        random_fraction(given->signature + i, modulus);
    for (size_t i = 0; i < given->count; i++)
        random_fraction(given->initial + i, modulus);
    return given;
}

/* By FLINT's powers of x. */
static void given_term(mpz_t term, const bwi_given_recurrence *given, const mpz_t k,
                       const mpz_t modulus)
{
    BWI_TEMPORARY(fmpz, m);
    BWI_TEMPORARY(fmpz, value);
    BWI_TEMPORARY(fmpz, initial);
    BWI_TEMPORARY(fmpz, sum);
    fmpz_set_mpz(m, modulus);
    fmpz_mod_ctx_t ring;
    fmpz_mod_ctx_init(ring, m);
    fmpz_mod_poly_t f, power;
    fmpz_mod_poly_init(f, ring);
    fmpz_mod_poly_init(power, ring);
    fmpz_mod_poly_set_coeff_ui(f, (slong)given->count, 1, ring);
    for (size_t i = 0; i < given->order; i++) {
        ck_assert(fmpq_mod_fmpz(value, given->signature + i, m));
        fmpz_mod_neg(value, value, ring);
        fmpz_mod_poly_set_coeff_fmpz(f, (slong)(given->count - 1 - i), value, ring);
    }
    fmpz_mod_poly_set_coeff_ui(power, 1, 1, ring);
    fmpz_mod_poly_rem(power, power, f, ring);
    fmpz_set_mpz(value, k);
    if (given->count > 0)
        fmpz_mod_poly_powmod_fmpz_binexp(power, power, value, f, ring);
    for (slong i = 0; i < power->length; i++) {
        ck_assert(fmpq_mod_fmpz(initial, given->initial + i, m));
        fmpz_addmul(sum, initial, power->coeffs + i);
    }
    fmpz_mod(sum, sum, m);
    fmpz_get_mpz(term, sum);
    fmpz_mod_poly_clear(f, ring);
    fmpz_mod_poly_clear(power, ring);
    fmpz_mod_ctx_clear(ring);
}

/* Halving is also called by name, at orders where it would not be chosen. */
START_TEST(given_terms_agree_with_flint)
{
    BWI_TEMPORARY(mpz, modulus);
    BWI_TEMPORARY(mpz, got);
    BWI_TEMPORARY(mpz, wanted);
    BWI_LOCAL(bwi_term_index, k);
    for (int round = 0; round < test_rounds(150); round++) {
        long_order_modulus(modulus);
        bwi_given_recurrence *given = random_given(round % 10 == 0 ? 1300
                                                   : round % 2     ? 140
                                                                   : 5,
                                                   modulus);
        BWI_SCOPED(bwi_residues_clear) bwi_residues *residues = NULL;
        assert_ok(bwi_residues_from_given(&residues, given, modulus, NULL, test_context));
        random_mpz(k.value, one_in(4) ? 12 : given->count > 300 ? 30 : 80);
        given_term(wanted, given, k.value, modulus);
        assert_ok(bwi_residues_term(got, residues, &k, 1, test_context));
        assert_mpz_eq(got, wanted);
        const bwi_residue_class *class = residues->classes;
        const double order = (double)class->quotient.order;
        if (order > 0 && isfinite(bwi_halving_cost(modulus, order, 1).seconds)) {
            ulong term = 0;
            assert_ok(
                bwi_term_by_halving(&term, &class->quotient, class->terms, k.value, test_context));
            ck_assert_uint_eq(term, mpz_get_ui(wanted));
        }
        bwi_given_free(given);
    }
}
END_TEST

static ulong word_of(const fmpq_t value, const mpz_t modulus)
{
    BWI_TEMPORARY(fmpz, residue);
    fmpz_set_mpz(residue, modulus);
    const fmpz m = *residue;
    ck_assert(fmpq_mod_fmpz(residue, value, &m));
    return fmpz_get_ui(residue);
}

START_TEST(long_ranges_agree_with_a_plain_loop)
{
    enum { COUNT = 12000 };
    static ulong wanted[COUNT], got[COUNT], signature[COUNT];
    BWI_TEMPORARY(mpz, modulus);
    BWI_TEMPORARY(mpz, first);
    BWI_TEMPORARY(mpz, step);
    for (int round = 0; round < test_rounds(12); round++) {
        const ulong m = round % 2 ? 998244353 : 1000000000;
        mpz_set_ui(modulus, m);
        bwi_given_recurrence *given = random_given(2500, modulus);
        for (size_t i = 0; i < given->order; i++)
            signature[i] = word_of(given->signature + i, modulus);
        for (size_t n = 0; n < COUNT; n++) {
            bwi_u128 sum = n < given->count ? word_of(given->initial + n, modulus) : 0;
            for (size_t i = 0; i < given->order && n >= given->count; i++)
                sum += signature[i] * wanted[n - 1 - i];
            wanted[n] = (ulong)(sum % m);
        }
        BWI_SCOPED(bwi_residues_clear) bwi_residues *residues = NULL;
        assert_ok(bwi_residues_from_given(&residues, given, modulus, NULL, test_context));
        const size_t start = (size_t)random_between(0, COUNT / 2);
        const size_t gap = round % 3 == 0 ? 1 : (size_t)random_between(2, round % 3 == 1 ? 9 : 900);
        const size_t terms = (COUNT - 1 - start) / gap + 1;
        mpz_set_ui(first, start);
        mpz_set_ui(step, gap);
        assert_ok(bwi_residues_list(got, residues, first, step, terms, test_context));
        for (size_t i = 0; i < terms; i++)
            if (got[i] != wanted[start + i * gap])
                ck_abort_msg("round %d, term %zu", round, i);
        bwi_given_free(given);
    }
}
END_TEST

START_TEST(divided_terms_are_the_exact_fractions_reduced)
{
    enum { COUNT = 120 };
    BWI_TEMPORARY(mpz, modulus);
    BWI_TEMPORARY(mpz, got);
    BWI_TEMPORARY(mpz, wanted);
    BWI_TEMPORARY(fmpz, denominator);
    BWI_TEMPORARY(bwi_fmpz_vec, exact, COUNT);
    BWI_LOCAL(bwi_term_index, k);
    for (int round = 0; round < test_rounds(40); round++) {
        BWI_SCOPED(bwi_linear_recurrence_clear) bwi_linear_recurrence sequence;
        random_sequence(&sequence);
        bwi_recurrence_expand(exact->at, &sequence, COUNT);
        fmpz first, step;
        do {
            awkward_modulus(modulus);
            first = random_between(1, 20);
            step = random_between(1, 20);
        } while (mpz_gcd_ui(NULL, modulus, (ulong)(first * step)) != 1);
        BWI_SCOPED(bwi_residues_clear)
        bwi_residues *residues = reduced_sequence(&sequence, modulus);
        bwi_residues_divide(residues, &first, &step);
        fmpz_set(denominator, &first);
        for (ulong n = 0; n < COUNT; n++, fmpz_mul(denominator, denominator, &step)) {
            mpz_set_ui(k.value, n);
            assert_ok(bwi_residues_term(got, residues, &k, 1, test_context));
            fmpz_get_mpz(wanted, denominator);
            mpz_mul(got, got, wanted);
            fmpz_get_mpz(wanted, exact->at + n);
            if (!mpz_congruent_p(got, wanted, modulus))
                ck_abort_msg("round %d, term %lu", round, n);
        }
    }
}
END_TEST

/* The terms 3^n obey any rule whose polynomial has the root 3. The order is long enough for two
 * threads, and for the transform to leave the cache. */
START_TEST(a_long_order_has_its_far_term_and_can_be_cancelled)
{
    enum { ORDER = 20000 };
    const ulong m = _i == 0 ? 998244353 : 1000000007;
    BWI_TEMPORARY(mpz, modulus);
    BWI_TEMPORARY(mpz, got);
    BWI_LOCAL(bwi_term_index, k);
    mpz_set_ui(modulus, m);
    bwi_given_recurrence *given = bwi_given_new(ORDER, ORDER);
    ulong power = 1, rest = 3;
    for (size_t i = 0; i < ORDER; i++, power = 3 * power % m) {
        const ulong coefficient = i + 1 < ORDER ? random_word() % m : rest;
        rest = 3 * (rest + m - coefficient) % m;
        fmpq_set_ui(given->signature + i, coefficient, 1);
        fmpq_set_ui(given->initial + i, power, 1);
    }
    BWI_SCOPED(bwi_residues_clear) bwi_residues *residues = NULL;
    assert_ok(bwi_residues_from_given(&residues, given, modulus, NULL, test_context));
    bwi_given_free(given);
    const slong index = random_between(INT64_MAX / 2, INT64_MAX);
    mpz_set_si(k.value, index);
    bw_context_set_threads(test_context, 2);
    assert_ok(bwi_residues_term(got, residues, &k, 1, test_context));
    ck_assert_uint_eq(mpz_get_ui(got), n_powmod2(3, index, m));
    int reports = 0;
    bw_context_set_progress(test_context, cancel_later, &reports);
    mpz_mul_2exp(k.value, k.value, 100);
    assert_status(bwi_residues_term(got, residues, &k, 1, test_context), BW_CANCELLED);
}
END_TEST

TEST_SUITE(given)
{
    tcase_add_test(tests, given_terms_agree_with_flint);
    tcase_add_test(tests, long_ranges_agree_with_a_plain_loop);
    tcase_add_test(tests, divided_terms_are_the_exact_fractions_reduced);
    tcase_add_loop_test(tests, a_long_order_has_its_far_term_and_can_be_cancelled, 0, 2);
}
