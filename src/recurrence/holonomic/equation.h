/* A recurrence with polynomial coefficients that the user gives. */
#ifndef BW_RECURRENCE_HOLONOMIC_EQUATION_H
#define BW_RECURRENCE_HOLONOMIC_EQUATION_H

#include "recurrence/holonomic/holonomic.h"

/* docs/limits.md states it. */
enum { BWI_MAX_EQUATION_ORDER = 500 };

/* c[0](n) a(n) + ... + c[order](n) a(n - order) + c[order + 1](n) = 0, after the initial terms.
 * Here n is the user's own index, and c[0] is not 0. Once it is solved it never changes. */
typedef struct {
    fmpz_poly_struct *c;
    slong order;
    int64_t offset;      /* the index of the first term */
    bwi_holonomic terms; /* from that one on, which is their a(0) */
    _Atomic uint32_t holders;
} bwi_equation;

/* All its polynomials are 0. */
bwi_equation *bwi_equation_new(slong order, int64_t offset);
/* These two accept NULL. */
bwi_equation *bwi_equation_hold(bwi_equation *equation);
void bwi_equation_release(bwi_equation *equation);

/* Sets the rest, from c and at least `order` initial terms. The terms end where c[0] is 0. */
bw_status bwi_equation_solve(bwi_equation *equation, const fmpq *initial, size_t count,
                             bw_context *context);

/* BW_INVALID if the term at a position from the first is past that end. */
bw_status bwi_equation_check(const bwi_equation *equation, uint64_t position, bw_context *context);

#endif
