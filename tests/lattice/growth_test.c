/* The growth of random recurrences with polynomial coefficients, against their terms. */
#include "recurrence/holonomic/growth/forms.h"
#include "tests/lattice/oracle.h"

enum { NEAR = 600, FAR = 2 * NEAR, TERMS = FAR + 8 };

/* No term is negative, and all the earlier ones that count have the same weight in the limit. */
static void draw(bwi_scalar *recurrence)
{
    const slong stride = random_between(1, 3), order = stride * random_between(1, 3);
    const slong factorials = order == stride ? random_between(-1, 1) : 0;
    BWI_TEMPORARY(fmpz_poly_mat, row, 1, order + 1);
    for (slong j = 0; j <= order; j += stride)
        for (slong k = 0; k <= (j == 0 ? 1 : 1 + factorials); k++)
            fmpz_poly_set_coeff_si(fmpz_poly_mat_entry(row, 0, j), k,
                                   (j == 0 ? 1 : -1) * random_between(1, 3));
    ck_assert(bwi_scalar_set(recurrence, row));
    BWI_TEMPORARY(fmpq, term);
    for (slong i = 0; i < order; i++) {
        fmpq_set_si(term, random_between(i == 0, 3), 1);
        assert_ok(bwi_fractions_add(&recurrence->initial, term, test_context));
    }
}

static double number_of(const bwi_growth_form *form, int which)
{
    char *end = NULL;
    const double value = strtod(form->texts[which], &end);
    return *end == '/' ? value / strtod(end + 1, NULL) : value;
}

/* The logarithm of a term over its form. */
static double error_of(const bwi_growth_form *form, const fmpq_t term, double n)
{
    return fmpz_dlog(fmpq_numref(term)) - fmpz_dlog(fmpq_denref(term)) -
           log(number_of(form, BWI_FORM_C)) - n * log(number_of(form, BWI_FORM_R)) -
           number_of(form, BWI_FORM_E) * log(n) - number_of(form, BWI_FORM_S) * lgamma(n + 1);
}

START_TEST(the_terms_approach_their_form)
{
    random_restart(_i);
    BWI_LOCAL(bwi_scalar, recurrence);
    draw(&recurrence);
    const int64_t offset = random_between(-3, 3);
    BWI_SCOPED(bwi_forms_clear) bwi_forms growth = {0};
    BWI_SCOPED(bwi_fractions_clear) bwi_fractions terms = {0};
    assert_ok(bwi_forms_find(&growth, &recurrence, offset, 15, test_context));
    assert_ok(bwi_scalar_terms(&terms, &recurrence, TERMS, test_context));
    for (int64_t i = 0; i < 3; i++) {
        const bwi_growth_form *form = growth.forms + (size_t)(NEAR + i + offset) % growth.modulus;
        const fmpq *near = terms.items + NEAR + i, *far = terms.items + FAR + i;
        ck_assert(form->is_proved && form->logs == 0);
        ck_assert(fmpq_is_zero(far) == arb_is_zero(form->base));
        /* The error is about a constant over n, which this cancels. */
        if (!fmpq_is_zero(far))
            ck_assert(fabs(2 * error_of(form, far, (double)(FAR + i + offset)) -
                           error_of(form, near, (double)(NEAR + i + offset))) < 0.005);
    }
}
END_TEST

static bool count_down(void *data, const char *phase, double fraction)
{
    ck_assert(phase != NULL && fraction >= 0 && fraction <= 1);
    return --*(int *)data > 0;
}

START_TEST(it_can_be_cancelled)
{
    random_restart(_i);
    BWI_LOCAL(bwi_scalar, recurrence);
    draw(&recurrence);
    int calls_left = 0;
    bw_context_set_progress(test_context, count_down, &calls_left);
    for (int allowed = 1; calls_left <= 0; allowed *= 3) {
        calls_left = allowed;
        BWI_SCOPED(bwi_forms_clear) bwi_forms growth = {0};
        const bw_status status = bwi_forms_find(&growth, &recurrence, 0, 5, test_context);
        assert_status(status, calls_left <= 0 ? BW_CANCELLED : BW_OK);
    }
    bw_context_set_progress(test_context, NULL, NULL);
}
END_TEST

TEST_SUITE(polynomial_growth)
{
    tcase_add_loop_test(tests, the_terms_approach_their_form, 0, test_rounds(25));
    tcase_add_loop_test(tests, it_can_be_cancelled, 0, test_rounds(3));
}
