/* Dense matrices of integers, residues or balls. A vector is one row. */
#ifndef BW_LINEAR_MATRIX_MATRIX_H
#define BW_LINEAR_MATRIX_MATRIX_H

#include "arith/cells.h"
#include "linear/system.h"

typedef struct {
    bwi_cells cells;
    double most_bits; /* of the modulus, or the working precision, or INFINITY */

    /* For words: a sum of products, and the price of each. */
    nmod_t word;
    uint64_t (*dot)(const uint64_t *a, const uint64_t *b, size_t length, const nmod_t *word);
    double term_seconds;
} bwi_arithmetic;

/* The modulus, which is NULL for exact numbers, outlives it. */
bwi_arithmetic bwi_arithmetic_modulo(mpz_srcptr modulus);

/* Entries stand row by row. */
typedef struct {
    size_t rows, columns;
    const bwi_arithmetic *in;
    bwi_cell_array entries;
} bwi_dense;

/* All zeros. The arithmetic outlives the matrix. Zeroed memory may be cleared. */
bwi_dense bwi_dense_new(size_t rows, size_t columns, const bwi_arithmetic *in);
void bwi_dense_clear(bwi_dense *matrix);

BWI_INLINE void *bwi_dense_at(const bwi_dense *matrix, size_t index)
{
    return bwi_cell_at(matrix->in->cells, matrix->entries.items, index);
}

/* Sets the first entries of a vector, reduced. */
void bwi_dense_set_weights(bwi_dense *vector, const uint32_t *weights, size_t count);
/* From the first entries of a vector. */
void bwi_dense_set_row(bwi_dense *matrix, size_t row, const bwi_dense *vector);

/* For square matrices of one size. */
bool bwi_dense_equal(const bwi_dense *a, const bwi_dense *b);
void bwi_dense_transpose(bwi_dense *transposed, const bwi_dense *matrix);

/* A sparse step, from a vector that holds the states of class `from` at its beginning. `weights`
 * are the system's as cells, if it has any. */
void bwi_dense_step(bwi_dense *next, const bwi_dense *now, const bwi_system *system, void *weights,
                    uint32_t from);

/* A job whose fraction is the share that it has done of its predicted work. */
typedef struct {
    bwi_job job;
    double seconds;
} bwi_dense_work;

void bwi_dense_work_advance(bwi_dense_work *work, double seconds);

/* a times the transpose of b: entry i,j is row i of a times row j of b. If the caller knows the
 * product to be `symmetric`, half of it is copied. It has the shape of a, and shares no entries
 * with a or b. */
void bwi_dense_multiply(bwi_dense *product, const bwi_dense *a, const bwi_dense *b, bool symmetric,
                        bwi_dense_work *work);

/* One entry of a product, from `length` pairs of numbers that would have these sizes if they were
 * exact; the mean step of a system; and the memory of an entry. */
double bwi_dense_entry_seconds(const bwi_arithmetic *in, double length, double bits,
                               double other_bits);
double bwi_dense_step_seconds(const bwi_arithmetic *in, const bwi_system *system, double bits);
double bwi_dense_entry_bytes(const bwi_arithmetic *in, double bits);

/* ---- Powers of dense transfer matrices, by repeated squaring ---- */

/* One block, for bwi_free. What it was made from outlives it. */
typedef struct bwi_matrix_plan bwi_matrix_plan;

/* For a(k) if `is_term`, and else for A^k start, at any k >= 0 that can be written out. */
bwi_matrix_plan *bwi_matrix_plan_new(bwi_cost *cost, const bwi_system *system, const mpz_t k,
                                     mpz_srcptr modulus, bool is_term, uint32_t threads);

/* The same in balls. */
bwi_matrix_plan *bwi_matrix_plan_ball(bwi_cost *cost, const bwi_system *system, const mpz_t k,
                                      slong precision, bool is_term, uint32_t threads);

/* For the value of a piecewise system: a term if `precision` is 0, and else a ball. */
bwi_matrix_plan *bwi_matrix_plan_piecewise(bwi_cost *cost, const bwi_piecewise *piecewise,
                                           mpz_srcptr modulus, slong precision);

/* As in table.h. Unless terms cancel, a ball has the plan's precision as its relative accuracy,
 * and is exact if 0. */
bw_status bwi_matrix_term(mpz_t term, bwi_matrix_plan *plan, bw_context *context);
bw_status bwi_matrix_vector(fmpz *entries, bwi_matrix_plan *plan, bw_context *context);
bw_status bwi_matrix_balls(arb_ptr balls, bwi_matrix_plan *plan, bw_context *context);
bw_status bwi_matrix_ball(arb_t ball, bwi_matrix_plan *plan, bw_context *context);

#endif
