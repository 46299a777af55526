/* A proof that a sequence has the solution of a positive root, which is simple and above all others
 * in modulus. docs/methods/holonomic.md gives it. */
#ifndef BW_RECURRENCE_HOLONOMIC_GROWTH_CONE_H
#define BW_RECURRENCE_HOLONOMIC_GROWTH_CONE_H

#include "recurrence/holonomic/growth/basis.h"

/* Whether the root is such a one, and every step from the index n on keeps to its cone. */
bool bwi_cone_is_kept(const bwi_solution_basis *basis, slong root, ulong n);
/* For such a root: whether the cone holds a column of `order` consecutive b(n), which it spoils. */
bool bwi_cone_holds(const bwi_solution_basis *basis, slong root, acb_mat_t terms);

#endif
