/* Piecewise systems: squares, balls and Krylov vectors, against plain steps and each other. */
#include "tests/support/support.h"

#include <flint/fmpz.h>
#include <flint/fmpz_vec.h>

#include "base/memory.h"
#include "linear/matrix/matrix.h"
#include "recurrence/modular/residues.h"
#include "tests/linear/systems.h"

static bwi_system random_matrix(uint32_t states)
{
    const int64_t longest_row = random_between(1, 4);
    bwi_system matrix = bwi_system_new(states, states * (size_t)longest_row);
    size_t edges = 0;
    for (uint32_t i = 0; i < states; i++) {
        for (int64_t left = random_between(0, longest_row); left > 0; left--)
            matrix.sources[edges++] = (uint32_t)random_between(0, states - 1);
        matrix.row_first[i + 1] = edges;
    }
    return matrix;
}

static uint32_t random_weight(void)
{
    return random_between(0, 9) == 0 ? UINT32_MAX : (uint32_t)random_between(0, 2);
}

static bwi_piecewise random_piecewise(uint32_t most_states, int64_t step_bits)
{
    bwi_piecewise made = {.states = (uint32_t)random_between(0, most_states),
                          .matrix_count = (size_t)random_between(1, 3),
                          .stretch_count = (size_t)random_between(0, 6)};
    made.start = bwi_new(made.states, sizeof *made.start);
    made.end = bwi_new(made.states, sizeof *made.end);
    made.matrices = bwi_new(made.matrix_count, sizeof *made.matrices);
    made.stretches = bwi_new(made.stretch_count, sizeof *made.stretches);
    for (uint32_t i = 0; i < made.states; i++) {
        made.start[i] = random_weight();
        made.end[i] = random_weight();
    }
    for (size_t m = 0; m < made.matrix_count; m++)
        made.matrices[m] = random_matrix(made.states);
    for (size_t s = 0; s < made.stretch_count; s++) {
        const bwi_u128 steps = (bwi_u128)random_word() << 64 | random_word();
        made.stretches[s].steps = steps >> (128 - random_between(1, step_bits));
        made.stretches[s].matrix = (size_t)random_between(0, (int64_t)made.matrix_count - 1);
    }
    return made;
}

static void step_by_step(mpz_t value, const bwi_piecewise *piecewise)
{
    const slong n = piecewise->states;
    fmpz *now = _fmpz_vec_init(2 * n + 1);
    fmpz *next = now + n;
    for (slong i = 0; i < n; i++)
        fmpz_set_ui(now + i, piecewise->start[i]);
    for (size_t s = 0; s < piecewise->stretch_count; s++)
        for (bwi_u128 left = piecewise->stretches[s].steps; left > 0; left--) {
            const bwi_system *matrix = &piecewise->matrices[piecewise->stretches[s].matrix];
            _fmpz_vec_zero(next, n);
            for (slong i = 0; i < n; i++)
                for (size_t e = matrix->row_first[i]; e < matrix->row_first[i + 1]; e++)
                    fmpz_add(next + i, next + i, now + matrix->sources[e]);
            _fmpz_vec_swap(now, next, n);
        }
    for (slong i = 0; i < n; i++)
        fmpz_addmul_ui(now + 2 * n, now + i, piecewise->end[i]);
    fmpz_get_mpz(value, now + 2 * n);
    _fmpz_vec_clear(now, 2 * n + 1);
}

static void choose_modulus(mpz_t modulus)
{
    static const ulong SMALL[] = {1, 2, 3, 4, 7, 1000000007, (UWORD(1) << 61) - 1};
    if (random_between(0, 1) == 0 || random_modulus(modulus) == NULL)
        mpz_set_ui(modulus, SMALL[random_between(0, BWI_LENGTH(SMALL) - 1)]);
}

static bwi_cost squares_cost(const bwi_piecewise *piecewise, mpz_srcptr modulus, slong precision)
{
    bwi_cost cost;
    bwi_free(bwi_matrix_plan_piecewise(&cost, piecewise, modulus, precision));
    return cost;
}

static bw_status squares_term(mpz_t term, const bwi_piecewise *piecewise, mpz_srcptr modulus)
{
    bwi_cost cost;
    BWI_FREED bwi_matrix_plan *plan = bwi_matrix_plan_piecewise(&cost, piecewise, modulus, 0);
    return bwi_matrix_term(term, plan, test_context);
}

static void check_ball(const bwi_piecewise *piecewise, mpz_srcptr value)
{
    const slong precision = random_between(10, 200);
    arb_t ball;
    arb_init(ball);
    bwi_cost cost;
    BWI_FREED bwi_matrix_plan *plan = bwi_matrix_plan_piecewise(&cost, piecewise, NULL, precision);
    assert_ok(bwi_matrix_ball(ball, plan, test_context));
    ck_assert(arb_is_zero(ball) || arb_rel_accuracy_bits(ball) >= precision);
    if (value != NULL) {
        fmpz_t exact;
        fmpz_init_set_readonly(exact, value);
        ck_assert(arb_contains_fmpz(ball, exact));
        ck_assert(fmpz_is_zero(exact) == arb_is_zero(ball));
        fmpz_clear_readonly(exact);
    }
    arb_clear(ball);
}

START_TEST(every_method_agrees_with_plain_steps)
{
    mpz_t wanted, got, modulus;
    mpz_inits(wanted, got, modulus, NULL);
    int positive = 0;
    for (int round = 0; round < test_rounds(600); round++) {
        bwi_piecewise piecewise = random_piecewise(round % 8 == 0 ? 24 : 5, 11);
        step_by_step(wanted, &piecewise);
        positive += mpz_sizeinbase(wanted, 2) > 100;
        assert_ok(squares_term(got, &piecewise, NULL));
        assert_mpz_eq(got, wanted);
        ck_assert((double)mpz_sizeinbase(wanted, 2) < 1.2 * bwi_piecewise_bits(&piecewise) + 100);
        check_ball(&piecewise, wanted);
        choose_modulus(modulus);
        mpz_mod(wanted, wanted, modulus);
        assert_ok(squares_term(got, &piecewise, modulus));
        assert_mpz_eq(got, wanted);
        assert_ok(bwi_piecewise_residue(got, &piecewise, modulus, test_context));
        assert_mpz_eq(got, wanted);
        bwi_piecewise_clear(&piecewise);
    }
    ck_assert_int_ge(positive, test_rounds(600) / 25);
    mpz_clears(wanted, got, modulus, NULL);
}
END_TEST

START_TEST(squares_and_polynomials_agree_past_a_word_of_steps)
{
    mpz_t wanted, got, modulus;
    mpz_inits(wanted, got, modulus, NULL);
    for (int round = 0; round < test_rounds(300); round++) {
        bwi_piecewise piecewise = random_piecewise(round % 8 == 0 ? 20 : 5, 90);
        choose_modulus(modulus);
        ck_assert(squares_cost(&piecewise, modulus, 0).seconds < 10);
        ck_assert(bwi_piecewise_residue_cost(&piecewise, modulus).seconds < 10);
        ck_assert(squares_cost(&piecewise, NULL, 100).seconds < 10);
        assert_ok(squares_term(wanted, &piecewise, modulus));
        assert_ok(bwi_piecewise_residue(got, &piecewise, modulus, test_context));
        assert_mpz_eq(got, wanted);
        check_ball(&piecewise, NULL);
        bwi_piecewise_clear(&piecewise);
    }
    mpz_clears(wanted, got, modulus, NULL);
}
END_TEST

static bool refuse(void *data, const char *phase, double fraction)
{
    (void)data, (void)phase, (void)fraction;
    return false;
}

START_TEST(long_work_is_priced_and_can_be_cancelled)
{
    static const int OFFSETS[] = {-1, 0, 1};
    bwi_system band = band_system(160, OFFSETS, BWI_LENGTH(OFFSETS), 0);
    bwi_stretch stretch = {UINT64_MAX, 0};
    const bwi_piecewise piecewise = {band.states, band.start, band.end, &band, 1, &stretch, 1};
    ck_assert(isinf(squares_cost(&piecewise, NULL, 0).seconds));
    mpz_t value, modulus;
    mpz_init(value);
    mpz_init_set_ui(modulus, 1000000007);
    ck_assert(bwi_piecewise_residue_cost(&piecewise, modulus).seconds <
              squares_cost(&piecewise, modulus, 0).seconds);
    bw_context_set_progress(test_context, refuse, NULL);
    assert_status(squares_term(value, &piecewise, modulus), BW_CANCELLED);
    assert_status(bwi_piecewise_residue(value, &piecewise, modulus, test_context), BW_CANCELLED);
    mpz_clears(value, modulus, NULL);
    bwi_system_clear(&band);
}
END_TEST

TEST_SUITE(piecewise)
{
    tcase_add_test(tests, every_method_agrees_with_plain_steps);
    tcase_add_test(tests, squares_and_polynomials_agree_past_a_word_of_steps);
    tcase_add_test(tests, long_work_is_priced_and_can_be_cancelled);
}
