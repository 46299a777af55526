/* A linear recurrence that the user gives, with fractions for its coefficients and terms. */
#ifndef BW_RECURRENCE_GIVEN_H
#define BW_RECURRENCE_GIVEN_H

#include "linear/system.h"
#include "recurrence/holonomic/equation.h"

#include <flint/fmpq_poly.h>

BWI_ALLOW_TEMPORARY(fmpq_poly)

/* docs/limits.md states it. It bounds the initial terms too. */
enum { BWI_MAX_ORDER = 10000000 };

/* a(n) = signature[0] a(n - 1) + ... + signature[order - 1] a(n - order), for n >= count. It need
 * not be the shortest, and its last coefficients may be 0. */
typedef struct {
    fmpq *signature, *initial;
    size_t order, count; /* count >= order, once a question has accepted it */
    /* If the coefficients depend on n, this holds in place of the signature, whose order is 0. */
    bwi_equation *equation;
} bwi_given_recurrence;

/* All its fractions are 0. */
bwi_given_recurrence *bwi_given_new(size_t order, size_t count);
/* These two accept NULL. */
bwi_given_recurrence *bwi_given_copy(const bwi_given_recurrence *given);
void bwi_given_free(bwi_given_recurrence *given);
/* BW_LIMIT past BWI_MAX_ORDER, and BW_INVALID if there are too few initial terms. */
bw_status bwi_check_order(size_t order, size_t count, bw_context *context);
/* The companion system, whose vector holds `count` consecutive terms. */
bwi_system bwi_given_system(const bwi_given_recurrence *given);

/* ---- A list that grows. All zeros is empty ---- */

typedef struct {
    fmpq *items;
    size_t count, capacity, bytes;
} bwi_fractions;

void bwi_fractions_clear(bwi_fractions *list);
/* BW_LIMIT past BWI_MAX_ORDER items, or past the memory. */
bw_status bwi_fractions_add(bwi_fractions *list, const fmpq_t value, bw_context *context);

/* ---- Other ways to give one. Each replaces *given, or NULL, and only if it succeeds ---- */

/* The coefficients of x^shift P / Q, from that of x^0 on. Q(0) is not 0. */
bw_status bwi_given_of_fraction(bwi_given_recurrence **given, const fmpz_poly_t numerator,
                                const fmpz_poly_t denominator, int64_t shift, bw_context *context);

/* c[0] a(i) + ... + c[order] a(i - order) + p(n) = 0, where c[0] is not 0. */
typedef struct {
    const fmpq *c;
    size_t order;
    const fmpq_poly_struct *p;
    int64_t first_n; /* for the first a(i) that is no initial term */
} bwi_linear_equation;

/* There are at least `order` initial terms, and they are used up. A prime is in the signature's
 * denominators only if it is in those of the terms. */
bw_status bwi_given_of_equation(bwi_given_recurrence **given, bwi_linear_equation equation,
                                bwi_fractions *terms, bw_context *context);

/* Admits a product or a gcd that gives a polynomial of this size, beside bytes that are held. */
bw_status bwi_admit_polynomial(double degree, double bits, double held_bytes, bw_context *context);

#endif
