/* Fast exponentiation of the dense matrix of one period, on one class. The calls are those of
 * table.h, for any k >= 0 that can be written out. */
#ifndef BW_LINEAR_MATRIX_MATRIX_H
#define BW_LINEAR_MATRIX_MATRIX_H

#include "linear/table/table.h"

bw_status bwi_matrix_term(mpz_t term, const bwi_system *system, const mpz_t k, mpz_srcptr modulus,
                          bw_context *context);
bwi_cost bwi_matrix_term_cost(const bwi_system *system, const mpz_t k, mpz_srcptr modulus,
                              uint32_t threads);

bw_status bwi_matrix_vector(fmpz *vector, const bwi_system *system, const mpz_t k,
                            mpz_srcptr modulus, bw_context *context);
bwi_cost bwi_matrix_vector_cost(const bwi_system *system, const mpz_t k, mpz_srcptr modulus,
                                uint32_t threads);

#endif
