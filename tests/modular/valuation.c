#include "recurrence/modular/residues.h"

#include <string.h>

#include "base/context.h"
#include "base/memory.h"
#include "tests/linear/systems.h"
#include "tests/modular/samples.h"

#include <flint/fmpz_vec.h>

static void random_prime(mpz_t prime)
{
    static const ulong PRIMES[] = {2, 2, 2, 3, 3, 5, 1000000007};
    mpz_set_ui(prime, PRIMES[random_between(0, BWI_LENGTH(PRIMES) - 1)]);
}

typedef struct {
    const bwi_linear_recurrence *sequence;
    const bwi_term_index *k;
} far_term;

static bw_status try_power(void *data, bwi_valuation *valuation, const mpz_t power)
{
    const far_term *term = data;
    if (mpz_sizeinbase(power, 2) > 1 << 15)
        return BWI_FAIL(test_context, BW_LIMIT, "not proved to be 0");
    return bwi_recurrence_valuation(valuation,
                                    &(bwi_rational_recurrence){*term->sequence, {1}, {1}, true},
                                    term->k, power, test_context);
}

/* -1 for a term that is proved to be 0. */
static bw_status find_valuation(mpz_t got, const bwi_linear_recurrence *sequence,
                                const bwi_term_index *k, const mpz_t prime)
{
    bwi_valuation valuation;
    bwi_valuation_init(&valuation, prime);
    const bw_status status =
        bwi_find_valuation(&valuation, 30, try_power, &(far_term){sequence, k}, test_context);
    mpz_set(got, valuation.exponent);
    if (valuation.is_infinite)
        mpz_set_si(got, -1);
    bwi_valuation_clear(&valuation);
    return status;
}

static void assert_valuation(const mpz_t got, mpz_t term, const mpz_t prime)
{
    mpz_set_si(term, mpz_sgn(term) == 0 ? -1 : (long)mpz_remove(term, term, prime));
    assert_mpz_eq(got, term);
}

START_TEST(sequences_agree_with_exact_terms)
{
    enum { COUNT = 400 };
    mpz_t prime, got, term;
    mpz_inits(prime, got, term, NULL);
    bwi_term_index k;
    bwi_term_index_init(&k);
    fmpz *exact = _fmpz_vec_init(COUNT);
    for (int round = 0; round < test_rounds(200); round++) {
        bwi_linear_recurrence sequence;
        random_sequence(&sequence);
        random_prime(prime);
        bwi_recurrence_expand(exact, &sequence, COUNT);
        const slong n = random_between(0, round % 4 ? COUNT - 1 : 10);
        mpz_set_si(k.value, n);
        assert_ok(find_valuation(got, &sequence, &k, prime));
        fmpz_get_mpz(term, exact + n);
        assert_valuation(got, term, prime);
        bwi_linear_recurrence_clear(&sequence);
    }
    _fmpz_vec_clear(exact, COUNT);
    bwi_term_index_clear(&k);
    mpz_clears(prime, got, term, NULL);
}
END_TEST

START_TEST(systems_agree_with_exact_terms)
{
    mpz_t prime, got, term;
    mpz_inits(prime, got, term, NULL);
    bwi_term_index k;
    bwi_term_index_init(&k);
    for (int round = 0; round < test_rounds(100); round++) {
        bwi_system system =
            round % 8 ? random_system(4) : full_system(3, (uint32_t)random_between(1, 12));
        random_prime(prime);
        random_mpz(k.value, 9);
        bwi_linear_recurrence sequence;
        bwi_linear_recurrence_init(&sequence);
        assert_ok(
            bwi_recurrence_find(&sequence, bwi_recurrence_find_plan(&system, 2), test_context));
        assert_ok(find_valuation(got, &sequence, &k, prime));
        bwi_linear_recurrence_clear(&sequence);
        fmpz *vector = _fmpz_vec_init(system.states + 1);
        dense_power(vector, term, &system, k.value, NULL);
        assert_valuation(got, term, prime);
        _fmpz_vec_clear(vector, system.states + 1);
        bwi_system_clear(&system);
    }
    bwi_term_index_clear(&k);
    mpz_clears(prime, got, term, NULL);
}
END_TEST

/* Valuations that follow from a closed form. NULL stands for a refusal. */
static const struct {
    slong order, rule[4], terms[4];
    ulong prime;
    const char *k, *valuation;
} FAR_TERMS[] = {
    /* 3 * 12^k */
    {1, {12}, {3}, 2, "1000000000000000000", "2000000000000000000"},
    {1, {12}, {3}, 3, "1000000000000000000", "1000000000000000001"},
    /* 14^k - 6^k = 2^k (7^k - 3^k), which by lifting the exponent has k + 2 + v(k) twos */
    {2, {-84, 20}, {0, 8}, 2, "1267650600228229401496703205376", "1267650600228229401496703205478"},
    /* 1 + (-1)^k + 2^k: the units cancel for odd k */
    {3, {-2, 1, 2}, {3, 2, 6}, 2, "1000000000000000001", "1000000000000000001"},
    /* the imaginary part of (1 + i)^k: slope 1/2, and 0 where 4 divides k */
    {2, {-2, 2}, {0, 1}, 2, "1000000000000000001", "500000000000000000"},
    {2, {-2, 2}, {0, 1}, 2, "1000000000000000004", "-1"},
    {2, {-2, 2}, {0, 1}, 5, "1000000000000000004", "-1"},
    /* 1, -1, 0 repeated */
    {2, {-1, -1}, {1, -1}, 7, "1000000000000000001", "-1"},
    /* F(k) has as many fives as k: here 5^40 */
    {2, {1, 1}, {0, 1}, 5, "9094947017729282379150390625", "40"},
    /* (k - 50) 2^k, which is too small to be anything but 0 */
    {2, {-4, 4}, {-50, -98}, 2, "50", "-1"},
    /* k - 10^18, whose one zero no residue can prove */
    {2, {-1, 2}, {-1000000000000000000, -999999999999999999}, 2, "1000000000000000000", NULL},
};

START_TEST(far_terms_with_closed_forms)
{
    bwi_linear_recurrence sequence;
    sequence_from_rule(&sequence, FAR_TERMS[_i].rule, FAR_TERMS[_i].terms, FAR_TERMS[_i].order);
    mpz_t prime, got;
    mpz_init_set_ui(prime, FAR_TERMS[_i].prime);
    mpz_init(got);
    bwi_term_index k;
    bwi_term_index_init(&k);
    mpz_set_str(k.value, FAR_TERMS[_i].k, 10);
    const bw_status status = find_valuation(got, &sequence, &k, prime);
    assert_status(status, FAR_TERMS[_i].valuation == NULL ? BW_LIMIT : BW_OK);
    if (status == BW_OK)
        assert_mpz_is(got, FAR_TERMS[_i].valuation);
    else
        ck_assert_ptr_nonnull(strstr(bw_context_message(test_context), "not proved to be 0"));
    bwi_term_index_clear(&k);
    mpz_clears(prime, got, NULL);
    bwi_linear_recurrence_clear(&sequence);
}
END_TEST

TEST_SUITE(valuation)
{
    tcase_add_test(tests, sequences_agree_with_exact_terms);
    tcase_add_test(tests, systems_agree_with_exact_terms);
    tcase_add_loop_test(tests, far_terms_with_closed_forms, 0, BWI_LENGTH(FAR_TERMS));
}
