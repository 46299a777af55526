#include "tests/support/methods.h"

#include <stdio.h>
#include <string.h>

#include "api/counter.h"

static const char *const FORM_NAMES[] = {"count", "residue", "digits", "valuation"};
static const bwi_goal_kind KINDS[] = {BWI_COUNT, BWI_COUNT, BWI_DIGITS, BWI_VALUATION};
static const unsigned long PRIMES[] = {2, 3, 5, 101, 1000000007};

/* Each of these runs a plan, and says whether its answer is certain. */
static bool check_count(bool *is_right, const bwi_plan *plan, const mpz_t count)
{
    bwi_number number;
    mpz_t got;
    bwi_number_init(&number);
    mpz_init(got);
    assert_ok(plan->method->run(plan, (bwi_destination){.count = &number}));
    assert_ok(bwi_number_get_mpz(got, &number, test_context));
    mpz_srcptr modulus = plan->goal->modulus;
    BWI_TEMPORARY(mpz, denominator);
    mpz_set_ui(denominator, 1);
    if (plan->common_weight != NULL)
        bwi_scale_join(plan->goal->scale, plan->common_weight);
    if (modulus == NULL)
        bwi_scale_integer(got, denominator, plan->goal->scale, 1);
    else
        ck_assert(bwi_scale_residue(got, plan->goal->scale, modulus));
    bwi_scale_clear(plan->goal->scale);
    *is_right = modulus == NULL ? mpz_cmp(got, count) == 0 && mpz_cmp_ui(denominator, 1) == 0
                                : mpz_sgn(got) >= 0 && mpz_cmp(got, modulus) < 0 &&
                                      mpz_congruent_p(got, count, modulus);
    mpz_clear(got);
    bwi_number_clear(&number);
    return true;
}

static bool check_digits_of(bool *is_right, const bwi_plan *plan, const mpz_t count,
                            uint64_t wanted)
{
    bwi_digits digits;
    bwi_digits_init(&digits, wanted);
    digits.scale = plan->common_weight;
    assert_ok(plan->method->run(plan, (bwi_destination){.digits = &digits}));
    char *text = mpz_get_str(bwi_new(mpz_sizeinbase(count, 10) + 2, 1), 10, count);
    const size_t length = strlen(text);
    text[length < wanted ? length : wanted] = '\0';
    mpz_t leading;
    mpz_init_set_str(leading, text, 10);
    *is_right = mpz_cmp_ui(digits.length, length) == 0 && mpz_cmp(digits.leading, leading) == 0;
    mpz_clear(leading);
    bwi_free(text);
    bwi_digits_clear(&digits);
    return digits.is_certain;
}

static bool check_valuation(bool *is_right, const bwi_plan *plan, const mpz_t count)
{
    bwi_valuation valuation;
    bwi_valuation_init(&valuation, plan->goal->prime);
    assert_ok(plan->method->run(plan, (bwi_destination){.valuation = &valuation}));
    mpz_t rest;
    mpz_init(rest);
    *is_right =
        mpz_sgn(count) == 0
            ? valuation.is_infinite
            : !valuation.is_infinite &&
                  mpz_cmp_ui(valuation.exponent, mpz_remove(rest, count, plan->goal->prime)) == 0;
    mpz_clear(rest);
    bwi_valuation_clear(&valuation);
    return valuation.is_certain;
}

static void check_form(method_tally *tally, bwi_prepared_query *query, tallied_form form,
                       const mpz_t count, const mpz_t modulus, const char *label)
{
    const uint64_t wanted = (uint64_t)random_between(1, 25);
    mpz_t prime;
    mpz_t power;
    mpz_init_set_ui(prime, PRIMES[random_between(0, BWI_LENGTH(PRIMES) - 1)]);
    mpz_init(power);
    bwi_prime_power_within(power, prime, 16);
    BWI_SCOPED(bwi_scale_clear) bwi_scale scale = {0};
    const bwi_goal goal = {.kind = KINDS[form],
                           .scale = &scale,
                           .modulus = form == AS_RESIDUE     ? modulus
                                      : form == AS_VALUATION ? power
                                                             : NULL,
                           .prime = prime,
                           .is_retry = true,
                           .precision = bwi_first_precision(wanted, INFINITY)};
    for (size_t row = 0; bwi_methods()[row] != NULL; row++) {
        if (!bwi_method_serves(bwi_methods()[row], query, &goal))
            continue;
        bwi_plan plan;
        assert_ok(bwi_plan_init(&plan, row, query, &goal, LONGEST_ROUTE_SECONDS));
        bool is_right = true;
        const bool is_certain =
            plan.obstacle == NULL && !plan.is_estimate &&
            plan.cost.seconds <= LONGEST_ROUTE_SECONDS &&
            (form == AS_DIGITS      ? check_digits_of(&is_right, &plan, count, wanted)
             : form == AS_VALUATION ? check_valuation(&is_right, &plan, count)
                                    : check_count(&is_right, &plan, count));
        if (is_certain && !is_right)
            ck_abort_msg("%s gave a wrong %s on %s", bwi_methods()[row]->name, FORM_NAMES[form],
                         label);
        tally->runs[row][form] +=
            is_certain && (bwi_methods()[row]->run == NULL || !bwi_plan_is_zero(&plan));
        bwi_plan_clear(&plan);
    }
    mpz_clears(prime, power, NULL);
}

/* The second time as a cross-check, which has the plain table, and a graph that is not shrunk. */
void check_every_method(method_tally *tally, bw_counter *counter, const bw_query *query,
                        const mpz_t count, const mpz_t modulus, const char *label)
{
    for (int is_cross_check = 0; is_cross_check < 2; is_cross_check++) {
        bwi_prepared_query prepared;
        assert_ok(bwi_prepared_query_init(&prepared, &counter->prepared, query, test_context));
        prepared.is_cross_check = is_cross_check;
        for (tallied_form form = 0; form < TALLIED_FORMS; form++)
            if (!is_cross_check || form == AS_RESIDUE)
                check_form(tally, &prepared, form, count, modulus, label);
        bwi_prepared_query_clear(&prepared);
    }
}

int runs_of(const method_tally *tally, const char *name, tallied_form form)
{
    size_t row = 0;
    while (strcmp(bwi_methods()[row]->name, name) != 0)
        row++;
    return tally->runs[row][form];
}

void assert_every_method_ran(const method_tally *tally, const char *excused)
{
    for (size_t row = 0; bwi_methods()[row] != NULL; row++)
        for (tallied_form form = 0; form < TALLIED_FORMS; form++) {
            const bwi_method *method = bwi_methods()[row];
            char whole[64];
            char part[64];
            (void)snprintf(whole, sizeof whole, " %s ", method->name);
            (void)snprintf(part, sizeof part, " %s/%s ", method->name, FORM_NAMES[form]);
            const bool is_due = (method->goals & KINDS[form]) != 0 &&
                                (!method->only_checks || form == AS_RESIDUE) &&
                                method->group != BWI_GROUP_GIVEN_STEPS &&
                                strstr(excused, whole) == NULL && strstr(excused, part) == NULL;
            if (is_due && tally->runs[row][form] == 0)
                ck_abort_msg("never run:%s", part);
        }
}

void sum_by_factors(mpz_t value, const bwi_binomial_sum *sum, mpz_srcptr modulus)
{
    BWI_LOCAL(bwi_number, number);
    const bwi_factoring_plan plan = bwi_factoring_plan_of(sum, modulus, test_context->threads);
    assert_ok(bwi_binomial_sum_by_factors(&number, &plan, test_context));
    assert_ok(bwi_number_get_mpz(value, &number, test_context));
}
