/* One recurrence with polynomial coefficients, and the terms that it starts from. */
#ifndef BW_RECURRENCE_HOLONOMIC_FIT_SCALAR_H
#define BW_RECURRENCE_HOLONOMIC_FIT_SCALAR_H

#include "recurrence/given.h"

BWI_ALLOW_TEMPORARY(fmpz_poly_mat)

/* p_0(n) a(n) + p_1(n) a(n - 1) + ... + p_r(n) a(n - r) = 0 for every n >= initial.count, which is
 * at least r. The first term is a(0). p_0 has no root from there on, and a positive leading
 * coefficient; p_r is not 0; and the p_j have no common factor. */
typedef struct {
    fmpz_poly_mat_t p; /* one row */
    bwi_fractions initial;
} bwi_scalar;

/* The zero sequence: a(n) = 0. */
void bwi_scalar_init(bwi_scalar *recurrence);
void bwi_scalar_clear(bwi_scalar *recurrence);

static inline slong bwi_scalar_order(const bwi_scalar *recurrence)
{
    return fmpz_poly_mat_ncols(recurrence->p) - 1;
}

static inline slong bwi_scalar_degree(const bwi_scalar *recurrence)
{
    return fmpz_poly_mat_max_length(recurrence->p) - 1;
}

static inline fmpz_poly_struct *bwi_scalar_at(const bwi_scalar *recurrence, slong j)
{
    return fmpz_poly_mat_entry(recurrence->p, 0, j);
}

/* As if the user had given it, which makes its system. Release that even after a failure. */
bw_status bwi_scalar_equation(bwi_equation **equation, const bwi_scalar *recurrence,
                              bw_context *context);
/* The same with constant coefficients, for the degree 0. The caller frees it. */
bwi_given_recurrence *bwi_scalar_constant(const bwi_scalar *recurrence);
/* Fills an empty list with the first terms. */
bw_status bwi_scalar_terms(bwi_fractions *terms, const bwi_scalar *recurrence, size_t count,
                           bw_context *context);

/* ---- The steps that make one ---- */

/* Takes the p_j from the first row of a matrix, less any common factor and zeros at its end. False
 * if p_0 is 0. */
bool bwi_scalar_set(bwi_scalar *recurrence, const fmpz_poly_mat_t rows);
/* The least n, at least r and past every root of p_0, from which it holds for these terms. */
bw_status bwi_scalar_check(uint64_t *valid_from, const bwi_scalar *recurrence,
                           const bwi_fractions *terms, bw_context *context);
/* Fills an empty list with the first terms of another, up to so many. */
bw_status bwi_copy_terms(bwi_fractions *copy, const bwi_fractions *terms, size_t count,
                         bw_context *context);

#endif
