/* The formal solutions n!^s r^n n^e log(n)^l (1 + ...) of a recurrence, for the greatest s. */
#ifndef BW_RECURRENCE_HOLONOMIC_GROWTH_BASIS_H
#define BW_RECURRENCE_HOLONOMIC_GROWTH_BASIS_H

#include "recurrence/growth/growth.h"
#include "recurrence/holonomic/fit/scalar.h"

#include <flint/fmpq_poly.h>

#if __FLINT_RELEASE >= 30000
#include <flint/acb_mat.h>
#else
#include <acb_mat.h>
#endif

BWI_ALLOW_TEMPORARY(acb_mat)

typedef struct {
    slong root, logs; /* r's place in the list, and l */
    acb_t exponent;
    bool is_rational;
    fmpq_t fraction; /* the exponent, if so */
    /* For a root of multiplicity m, row k has the coefficients of n^(e - k) log(n)^i / i!, for i
     * from m - 1 down to 0. */
    acb_mat_t series;
} bwi_solution;

/* It starts as all zeros. With b(n) = a(n) / n!^s, the sum of p[j](1 / n) b(n - j) is 0. */
typedef struct {
    slong order, factorials, length, precision;
    fmpz_poly_struct *p;
    bwi_root_list roots; /* those of the characteristic polynomial, but for 0 */
    bwi_solution *solutions;
    slong count;
    bool has_gaps; /* a repeated root gave none: its own may have factors such as exp(sqrt(n)) */
} bwi_solution_basis;

/* That s, for a positive order. */
void bwi_factorial_power(fmpq_t power, const bwi_scalar *recurrence);

/* For a whole s. The series will have `length` terms, and are not made yet. */
bw_status bwi_solution_basis_find(bwi_solution_basis *basis, const bwi_scalar *recurrence,
                                  slong factorials, slong length, slong precision,
                                  bw_context *context);
bw_status bwi_solution_basis_expand(bwi_solution_basis *basis, bw_context *context);
void bwi_solution_basis_clear(bwi_solution_basis *basis);

/* Without its factor n!^s. */
void bwi_solution_value(acb_t value, const bwi_solution_basis *basis, const bwi_solution *solution,
                        ulong n);

#endif
