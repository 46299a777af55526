/* Sums of products of binomials, held unevaluated. Neighbouring binomials differ by small ratios,
 * so terms that differ only by such neighbours merge into one, and few large factorials remain. */
#ifndef BW_BINOMIAL_CLOSED_FORM_H
#define BW_BINOMIAL_CLOSED_FORM_H

#include "binomial/modulus.h"
#include "kernel/number.h"

enum { BWI_MAX_QUOTIENTS = 6, BWI_MAX_TERMS = 32 };

/* top! / (low! high!), where low <= high <= top, and low + high passes top by at most
 * BWI_MAX_DEFICIT. */
typedef struct {
    uint64_t top, low, high;
} bwi_quotient;

/* The coefficient, which is not 0, times the quotients. The whole is an integer. */
typedef struct {
    mpz_t coefficient;
    size_t count;
    bwi_quotient quotients[BWI_MAX_QUOTIENTS];
} bwi_term;

/* All zeros is the number 0. */
typedef struct {
    bwi_term *terms;
    size_t count, capacity;
    bool overflowed; /* it would pass the bounds above, and means nothing */
} bwi_closed_form;

void bwi_closed_form_clear(bwi_closed_form *form);
/* `form` holds no terms yet. */
void bwi_closed_form_set_one(bwi_closed_form *form);
/* Adds sign (i + j)! / (i! j!) times another form. */
void bwi_closed_form_add_multiple(bwi_closed_form *sum, const bwi_closed_form *form, int sign,
                                  uint64_t i, uint64_t j);

/* About the binary logarithm of a term's quotients. */
double bwi_term_bits(const bwi_term *term);
/* The factorials in the form. */
bwi_need bwi_closed_form_need(const bwi_closed_form *form);

/* None of the calls below admits its cost. */

/* The value, which is not negative, from its terms' prime factors. `value` is fresh. */
bw_status bwi_closed_form_exact(bwi_number *value, const bwi_closed_form *form,
                                bw_context *context);
bwi_cost bwi_closed_form_exact_cost(const bwi_closed_form *form, uint32_t threads);

/* The value modulo anything, likewise. */
bw_status bwi_closed_form_residue(mpz_t residue, const bwi_closed_form *form, const mpz_t modulus,
                                  bw_context *context);
bwi_cost bwi_closed_form_residue_cost(const bwi_closed_form *form, const mpz_t modulus,
                                      uint32_t threads);

/* The least exponent of a prime in any term, for a form that has one. It is the value's own
 * exponent if no other term *ties. */
uint64_t bwi_closed_form_least_valuation(bool *ties, const bwi_closed_form *form,
                                         const mpz_t prime);
/* The value over p^shift modulo the units' prime power, for a shift of at most that exponent. */
bw_status bwi_closed_form_by_units(mpz_t residue, const bwi_closed_form *form, uint64_t shift,
                                   const bwi_units *units, bw_context *context);

#endif
