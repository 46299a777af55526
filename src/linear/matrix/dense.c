#include "linear/matrix/dense.h"

#include "base/memory.h"

void bwi_dense_init(bwi_dense *matrix, size_t rows, size_t columns, mpz_srcptr modulus)
{
    *matrix = (bwi_dense){.rows = rows, .columns = columns, .modulus = modulus};
    if (modulus != NULL && mpz_fits_ulong_p(modulus)) {
        matrix->words = bwi_new(rows * columns, sizeof *matrix->words);
        return;
    }
    matrix->numbers = bwi_new(rows * columns, sizeof *matrix->numbers);
    for (size_t i = 0; i < rows * columns; i++)
        mpz_init(matrix->numbers + i);
}

void bwi_dense_clear(bwi_dense *matrix)
{
    for (size_t i = 0; matrix->numbers != NULL && i < matrix->rows * matrix->columns; i++)
        mpz_clear(matrix->numbers + i);
    bwi_free(matrix->numbers);
    bwi_free(matrix->words);
}

void bwi_dense_swap(bwi_dense *a, bwi_dense *b)
{
    const bwi_dense held = *a;
    *a = *b;
    *b = held;
}

void bwi_dense_set(bwi_dense *matrix, size_t row, size_t column, const mpz_t value)
{
    const size_t index = row * matrix->columns + column;
    if (matrix->words != NULL)
        matrix->words[index] = mpz_fdiv_ui(value, mpz_get_ui(matrix->modulus));
    else if (matrix->modulus != NULL)
        mpz_mod(matrix->numbers + index, value, matrix->modulus);
    else
        mpz_set(matrix->numbers + index, value);
}

void bwi_dense_get(mpz_t value, const bwi_dense *matrix, size_t row, size_t column)
{
    const size_t index = row * matrix->columns + column;
    if (matrix->words != NULL)
        mpz_set_ui(value, matrix->words[index]);
    else
        mpz_set(value, matrix->numbers + index);
}

void bwi_dense_transpose(bwi_dense *transposed, const bwi_dense *matrix)
{
    const size_t n = matrix->rows;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            if (matrix->words != NULL)
                transposed->words[i * n + j] = matrix->words[j * n + i];
            else
                mpz_set(transposed->numbers + i * n + j, matrix->numbers + j * n + i);
        }
    }
}

bool bwi_dense_is_symmetric(const bwi_dense *matrix)
{
    const size_t n = matrix->rows;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            if (matrix->words != NULL
                    ? matrix->words[i * n + j] != matrix->words[j * n + i]
                    : mpz_cmp(matrix->numbers + i * n + j, matrix->numbers + j * n + i) != 0)
                return false;
    return true;
}
