#include <string.h>

#include "base/memory.h"
#include "tests/modular/samples.h"

enum { MOST_STEPS = 6000, LONGEST_STATE = 128 };

/* Steps until a state, which is as many terms as the recurrence needs, comes back. False if that
 * takes too long. */
static bool step_to_repeat(uint64_t *period, uint64_t *preperiod,
                           const bwi_linear_recurrence *sequence, ulong modulus)
{
    static ulong terms[2 * MOST_STEPS + LONGEST_STATE];
    const size_t order = (size_t)bwi_recurrence_order(sequence);
    const size_t state = (size_t)sequence->preperiod + order;
    ulong polynomial[LONGEST_STATE];
    for (size_t i = 0; i < order; i++)
        polynomial[i] = modulus - fmpz_fdiv_ui(sequence->polynomial->coeffs + i, modulus);
    for (size_t n = 0; n < 2 * MOST_STEPS + state; n++) {
        ulong sum = n < state ? fmpz_fdiv_ui(sequence->terms + n, modulus) : 0;
        for (size_t i = 0; n >= state && i < order; i++)
            sum += polynomial[i] * terms[n - order + i];
        terms[n] = sum % modulus;
    }
    for (*period = 1; *period <= MOST_STEPS; ++*period)
        if (memcmp(terms + MOST_STEPS, terms + MOST_STEPS + *period, state * sizeof(ulong)) == 0) {
            for (*preperiod = MOST_STEPS;
                 *preperiod > 0 && terms[*preperiod - 1] == terms[*preperiod - 1 + *period];)
                --*preperiod;
            return true;
        }
    return false;
}

static bool find_period(mpz_t period, uint64_t *preperiod, const bwi_linear_recurrence *sequence,
                        const mpz_t modulus)
{
    bwi_residues *residues = reduced_sequence(sequence, modulus);
    bool exact = false;
    assert_ok(bwi_residues_period(period, preperiod, &exact, residues, test_context));
    bwi_residues_free(residues);
    return exact;
}

START_TEST(periods_agree_with_stepping)
{
    static const ulong MODULI[] = {1, 2, 2, 3, 3, 4, 5, 6, 7, 8, 9, 10, 12, 16, 27, 36, 64, 100};
    mpz_t modulus, period;
    mpz_inits(modulus, period, NULL);
    for (int round = 0; round < test_rounds(400); round++) {
        bwi_linear_recurrence sequence;
        random_sequence(&sequence);
        mpz_set_ui(modulus, MODULI[random_between(0, BWI_LENGTH(MODULI) - 1)]);
        uint64_t preperiod = 0, wanted = 0, wanted_preperiod = 0;
        ck_assert(find_period(period, &preperiod, &sequence, modulus));
        if (step_to_repeat(&wanted, &wanted_preperiod, &sequence, mpz_get_ui(modulus))) {
            ck_assert_msg(mpz_cmp_ui(period, wanted) == 0, "round %d", round);
            ck_assert_uint_eq(preperiod, wanted_preperiod);
        } else {
            ck_assert(mpz_cmp_ui(period, MOST_STEPS) > 0);
        }
        bwi_linear_recurrence_clear(&sequence);
    }
    mpz_clears(modulus, period, NULL);
}
END_TEST

/* The Pisano period of 10^n is 15 10^(n - 1) for n >= 3 (OEIS A096363). */
START_TEST(fibonacci_modulo_a_power_of_ten)
{
    bwi_linear_recurrence sequence;
    sequence_from_rule(&sequence, (const slong[]){1, 1}, (const slong[]){0, 1}, 2);
    mpz_t modulus, period;
    mpz_inits(modulus, period, NULL);
    mpz_ui_pow_ui(modulus, 10, 40);
    uint64_t preperiod = 1;
    ck_assert(find_period(period, &preperiod, &sequence, modulus));
    assert_mpz_is(period, "15000000000000000000000000000000000000000");
    ck_assert_uint_eq(preperiod, 0);
    bwi_linear_recurrence_clear(&sequence);
    mpz_clears(modulus, period, NULL);
}
END_TEST

/* x^n - x - 1 has a long irreducible factor modulo this prime, so p^d - 1 is far out of reach. */
START_TEST(a_period_past_factoring_is_a_true_multiple)
{
    enum { ORDER = 40 };
    const slong rule[ORDER] = {1, 1};
    const slong terms[ORDER] = {1};
    bwi_linear_recurrence sequence;
    sequence_from_rule(&sequence, rule, terms, ORDER);
    mpz_t modulus, period, term;
    mpz_init_set_ui(modulus, 1000000007);
    mpz_inits(period, term, NULL);
    uint64_t preperiod = 1;
    ck_assert(!find_period(period, &preperiod, &sequence, modulus));
    ck_assert_uint_eq(preperiod, 0);
    for (size_t i = 0; i < 2; i++, mpz_add_ui(period, period, 1)) {
        flint_term(term, &sequence, period, modulus);
        ck_assert(mpz_cmp_si(term, terms[i]) == 0);
    }
    bwi_linear_recurrence_clear(&sequence);
    mpz_clears(modulus, period, term, NULL);
}
END_TEST

TEST_SUITE(period)
{
    tcase_add_test(tests, periods_agree_with_stepping);
    tcase_add_test(tests, fibonacci_modulo_a_power_of_ten);
    tcase_add_test(tests, a_period_past_factoring_is_a_true_multiple);
}
