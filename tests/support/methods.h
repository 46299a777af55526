/* Every row of the planner on one query, with a tally that shows a row that never ran. */
#ifndef BW_TESTS_SUPPORT_METHODS_H
#define BW_TESTS_SUPPORT_METHODS_H

#include "plan/planner.h"
#include "tests/support/support.h"

/* A route that would take longer is left out, and is then missing from the tally. */
#define LONGEST_ROUTE_SECONDS 0.02

typedef enum { AS_COUNT, AS_RESIDUE, AS_DIGITS, AS_VALUATION, TALLIED_FORMS } tallied_form;

/* All zeros to begin with. Only an answer that was certain, and right, counts as a run. */
typedef struct {
    int runs[BWI_MAX_METHODS][TALLIED_FORMS];
    int factorial_kinds[BWI_FACTORIAL_KINDS];
} method_tally;

void check_every_method(method_tally *tally, bw_counter *counter, const bw_query *query,
                        const mpz_t count, const mpz_t modulus, const char *label);

int runs_of(const method_tally *tally, const char *name, tallied_form form);

/* Fails unless each row for boards has run in each form that it serves. `excused` lists the
 * exceptions, each between spaces: a row's name, or its name and a form, as in "bands/count". */
void assert_every_method_ran(const method_tally *tally, const char *excused);

/* A sum of binomials by its prime factors: exactly, if `modulus` is NULL. */
void sum_by_factors(mpz_t value, const bwi_binomial_sum *sum, mpz_srcptr modulus);

#endif
