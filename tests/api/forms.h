/* What each form of a known count must print. */
#ifndef BW_TESTS_API_FORMS_H
#define BW_TESTS_API_FORMS_H

#include "base/algebra.h"
#include "tests/support/support.h"

typedef struct {
    bw_form form;
    uint64_t parameter;
} form;

/* `label` names the case if it fails. */
void assert_form(const bw_answer *answer, form wanted, const mpq_t count, const char *label);
void assert_integer_form(const bw_answer *answer, form wanted, const mpz_t count);

#endif
