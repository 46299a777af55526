/* How a power of the matrix is made. With k = q period + r, B is the matrix of one period on class
 * r, and v is A^r start. The low bits of q each cost a squaring, and a product with v if set. What
 * is left of q counts products of the last square with a vector, each n times cheaper. */
#ifndef BW_LINEAR_MATRIX_MATRIX_PLAN_H
#define BW_LINEAR_MATRIX_MATRIX_PLAN_H

#include "base/cost.h"
#include "linear/system.h"

typedef struct {
    mp_bitcnt_t squarings;
    uint64_t vector_products; /* q >> squarings */
    double work_seconds;      /* on one thread */
    bwi_cost cost;
} bwi_matrix_plan;

/* For a system that has states. With `both_ends`, half of the vector products go to the end
 * weights, so that numbers reach half their size. */
bwi_matrix_plan bwi_matrix_plan_for(const bwi_system *system, const mpz_t k, mpz_srcptr modulus,
                                    bool both_ends, uint32_t threads);

#endif
