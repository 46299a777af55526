#include "tests/modular/samples.h"

/* Checks a sample of a range's terms, and its last ones, against FLINT. */
typedef struct {
    const bwi_linear_recurrence *sequence;
    mpz_t modulus, k, step, wanted;
    uint64_t taken, terms;
} reader;

static bw_status check_term(void *data, const mpz_t residue)
{
    reader *range = data;
    if (range->taken + 3 >= range->terms || random_word() % range->terms < 3) {
        flint_term(range->wanted, range->sequence, range->k, range->modulus);
        assert_mpz_eq(residue, range->wanted);
    }
    mpz_add(range->k, range->k, range->step);
    return ++range->taken < range->terms ? BW_OK : BW_CANCELLED;
}

/* Every other range is endless, and is stopped by its reader. */
START_TEST(ranges_agree_with_single_terms)
{
    static const uint64_t STEP_BITS[] = {1, 2, 4, 70};
    for (int round = 0; round < test_rounds(150); round++) {
        bwi_linear_recurrence sequence;
        random_sequence(&sequence);
        reader range = {.sequence = &sequence,
                        .terms = (uint64_t)random_between(1, round % 3 ? 300 : 5)};
        mpz_inits(range.modulus, range.k, range.step, range.wanted, NULL);
        awkward_modulus(range.modulus);
        random_mpz(range.step, STEP_BITS[random_between(0, 3)]);
        bwi_term_index first;
        random_power(&first, range.k);
        if (round % 5 != 0) {
            first.is_power = false;
            random_mpz(first.value, random_between(0, 1) ? 3 : 40);
            mpz_set(range.k, first.value);
        }
        bwi_residues *residues = reduced_sequence(&sequence, range.modulus);
        assert_status(bwi_residues_range(check_term, &range, residues, &first, range.step,
                                         round % 2 ? range.terms : UINT64_MAX, test_context),
                      BW_CANCELLED);
        ck_assert_uint_eq(range.taken, range.terms);
        bwi_residues_free(residues);
        bwi_term_index_clear(&first);
        mpz_clears(range.modulus, range.k, range.step, range.wanted, NULL);
        bwi_linear_recurrence_clear(&sequence);
    }
}
END_TEST

START_TEST(subsequences_agree_with_single_terms)
{
    mpz_t modulus, every, k, got, wanted;
    mpz_inits(modulus, every, k, got, wanted, NULL);
    bwi_term_index n;
    bwi_term_index_init(&n);
    for (int round = 0; round < test_rounds(60); round++) {
        bwi_linear_recurrence sequence;
        random_sequence(&sequence);
        awkward_modulus(modulus);
        random_mpz(every, round % 2 ? 3 : 40);
        random_mpz(k, round % 3 ? 3 : 40);
        random_mpz(n.value, round % 5 ? 20 : 3);
        bwi_residues *whole = reduced_sequence(&sequence, modulus);
        bwi_residues *part = NULL;
        assert_ok(bwi_residues_subsequence(&part, whole, every, k, test_context));
        bwi_residues_free(whole);
        assert_ok(bwi_residues_term(got, part, &n, 1, test_context));
        mpz_addmul(k, every, n.value);
        flint_term(wanted, &sequence, k, modulus);
        assert_mpz_eq(got, wanted);
        bwi_residues_free(part);
        bwi_linear_recurrence_clear(&sequence);
    }
    bwi_term_index_clear(&n);
    mpz_clears(modulus, every, k, got, wanted, NULL);
}
END_TEST

TEST_SUITE(range)
{
    tcase_add_test(tests, subsequences_agree_with_single_terms);
    tcase_add_test(tests, ranges_agree_with_single_terms);
}
