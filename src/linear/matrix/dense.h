/* Dense matrices of natural numbers, exact or reduced. A vector is a matrix of one row. */
#ifndef BW_LINEAR_MATRIX_DENSE_H
#define BW_LINEAR_MATRIX_DENSE_H

#include "base/job.h"

/* Entries stand row by row: in `words` if the modulus fits in one, and else in `numbers`. */
typedef struct {
    size_t rows, columns;
    mpz_srcptr modulus; /* or NULL */
    uint64_t *words;
    mpz_ptr numbers;
} bwi_dense;

/* All zeros. The modulus outlives the matrix. */
void bwi_dense_init(bwi_dense *matrix, size_t rows, size_t columns, mpz_srcptr modulus);
void bwi_dense_clear(bwi_dense *matrix);
void bwi_dense_swap(bwi_dense *a, bwi_dense *b);

/* Reduces the value as it stores it. */
void bwi_dense_set(bwi_dense *matrix, size_t row, size_t column, const mpz_t value);
void bwi_dense_get(mpz_t value, const bwi_dense *matrix, size_t row, size_t column);

/* For square matrices of one size. */
void bwi_dense_transpose(bwi_dense *transposed, const bwi_dense *matrix);
bool bwi_dense_is_symmetric(const bwi_dense *matrix);

/* a times the transpose of b: entry i,j is row i of a times row j of b. If the caller knows the
 * product to be `symmetric`, half of it is copied. It shares no entries with a or b. The job's
 * fraction grows by its share of `job_seconds`. */
bw_status bwi_dense_multiply(bwi_dense *product, const bwi_dense *a, const bwi_dense *b,
                             bool symmetric, bwi_job *job, double job_seconds);

/* One entry of a product, from `length` pairs of numbers of these sizes. */
double bwi_dense_entry_seconds(double length, double bits, double other_bits, mpz_srcptr modulus);

#endif
