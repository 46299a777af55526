/* A linear recurrence that the user gives, with fractions for its coefficients and terms. */
#ifndef BW_RECURRENCE_GIVEN_H
#define BW_RECURRENCE_GIVEN_H

#include "linear/system.h"

/* docs/limits.md states it. It bounds the initial terms too. */
enum { BWI_MAX_ORDER = 10000000 };

/* a(n) = signature[0] a(n - 1) + ... + signature[order - 1] a(n - order), for n >= count. It need
 * not be the shortest, and its last coefficients may be 0. */
typedef struct {
    fmpq *signature, *initial;
    size_t order, count; /* count >= order, once a question has accepted it */
} bwi_given_recurrence;

/* All its fractions are 0. */
bwi_given_recurrence *bwi_given_new(size_t order, size_t count);
/* These two accept NULL. */
bwi_given_recurrence *bwi_given_copy(const bwi_given_recurrence *given);
void bwi_given_free(bwi_given_recurrence *given);
/* For BWI_SCOPED. */
static inline void bwi_given_release(bwi_given_recurrence **given)
{
    bwi_given_free(*given);
}
/* BW_LIMIT past BWI_MAX_ORDER, and BW_INVALID if there are too few initial terms. */
bw_status bwi_check_order(size_t order, size_t count, bw_context *context);
/* The companion system, whose vector holds `count` consecutive terms. */
bwi_system bwi_given_system(const bwi_given_recurrence *given);

/* ---- Other ways to give one. Each replaces *given, and only if it succeeds ---- */

/* The coefficients of x^shift P / Q, from that of x^0 on. Q(0) is not 0, and *given may be NULL. */
bw_status bwi_given_of_fraction(bwi_given_recurrence **given, const fmpz_poly_t numerator,
                                const fmpz_poly_t denominator, int64_t shift, bw_context *context);
/* Adds `factor` times p(n) to the right side, where n is `first` for the first term that is not an
 * initial one. */
bw_status bwi_given_add_polynomial(bwi_given_recurrence **given, const fmpz_poly_t p,
                                   const fmpq_t factor, int64_t first, bw_context *context);
/* If the signature has a fraction, puts the shortest in its place. By Fatou's lemma, a prime is
 * then in its denominators only if it is in those of the terms. */
bw_status bwi_given_cancel_fractions(bwi_given_recurrence **given, bw_context *context);

/* Admits a product or a gcd that gives a polynomial of this size, beside bytes that are held. */
bw_status bwi_admit_polynomial(double degree, double bits, double held_bytes, bw_context *context);

#endif
