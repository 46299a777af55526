/* Powers of dense transfer matrices, by repeated squaring. */
#ifndef BW_LINEAR_MATRIX_MATRIX_H
#define BW_LINEAR_MATRIX_MATRIX_H

#include "base/ball.h"
#include "linear/piecewise.h"

/* One block, for bwi_free. What it was made from outlives it. */
typedef struct bwi_matrix_plan bwi_matrix_plan;

/* For a(k) if `is_term`, and else for A^k start, at any k >= 0 that can be written out. */
bwi_matrix_plan *bwi_matrix_plan_new(bwi_cost *cost, const bwi_system *system, const mpz_t k,
                                     mpz_srcptr modulus, bool is_term, uint32_t threads);

/* For the value of a piecewise system: a term if `precision` is 0, and else a ball. */
bwi_matrix_plan *bwi_matrix_plan_piecewise(bwi_cost *cost, const bwi_piecewise *piecewise,
                                           mpz_srcptr modulus, slong precision);

/* As in table.h. A ball has the plan's precision as its relative accuracy, and is exact if 0. */
bw_status bwi_matrix_term(mpz_t term, bwi_matrix_plan *plan, bw_context *context);
bw_status bwi_matrix_vector(fmpz *entries, bwi_matrix_plan *plan, bw_context *context);
bw_status bwi_matrix_ball(arb_t ball, bwi_matrix_plan *plan, bw_context *context);

#endif
