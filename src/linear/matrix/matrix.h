/* Powers of dense transfer matrices, by repeated squaring. */
#ifndef BW_LINEAR_MATRIX_MATRIX_H
#define BW_LINEAR_MATRIX_MATRIX_H

#include "boardwalk.h"

#include <flint/fmpz.h>

#include "base/ball.h"
#include "linear/piecewise.h"

/* The calls of table.h, for any k >= 0 that can be written out. */
bw_status bwi_matrix_term(mpz_t term, const bwi_system *system, const mpz_t k, mpz_srcptr modulus,
                          bw_context *context);
bw_status bwi_matrix_vector(fmpz *vector, const bwi_system *system, const mpz_t k,
                            mpz_srcptr modulus, bw_context *context);
bwi_cost bwi_matrix_cost(const bwi_system *system, const mpz_t k, mpz_srcptr modulus, bool is_term,
                         uint32_t threads);

/* The value of a piecewise system; and the same to a relative accuracy of `precision` bits, where a
 * value of 0 is exact. Neither admits its cost, for which the term has a precision of 0. */
bw_status bwi_piecewise_term(mpz_t term, const bwi_piecewise *piecewise, mpz_srcptr modulus,
                             bw_context *context);
bw_status bwi_piecewise_ball(arb_t ball, const bwi_piecewise *piecewise, slong precision,
                             bw_context *context);
bwi_cost bwi_piecewise_cost(const bwi_piecewise *piecewise, mpz_srcptr modulus, slong precision);

#endif
