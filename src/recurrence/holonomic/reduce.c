/* If M(t) = A(t) R for a constant R of fewer rows, a product of such matrices is A times a product
 * of the smaller R A(t), times R. */
#include "recurrence/holonomic/holonomic.h"

/* The rows of M's coefficients, in reduced echelon form, over the divisor. Gives their rank. */
static slong find_row_space(fmpz_mat_t rows, fmpz_t divisor, const bwi_rational_matrix *matrix)
{
    const slong order = bwi_rows_of(matrix);
    for (slong i = 0; i < fmpz_mat_nrows(rows); i++)
        for (slong j = 0; j < order; j++)
            fmpz_poly_get_coeff_fmpz(fmpz_mat_entry(rows, i, j),
                                     fmpz_poly_mat_entry(matrix->numerator, i % order, j),
                                     i / order);
    const slong rank = fmpz_mat_rref(rows, divisor, rows);
    BWI_TEMPORARY(fmpz, content);
    fmpz_mat_content(content, rows);
    if (rank > 0) {
        fmpz_mat_scalar_divexact_fmpz(rows, rows, content);
        fmpz_divexact(divisor, divisor, content);
    }
    return rank;
}

/* R is the first rows, and A is M's columns at their pivots, over the divisor. */
static void factor(bwi_rational_matrix *left, bwi_rational_matrix *right,
                   const bwi_rational_matrix *matrix, const fmpz_mat_t rows, const fmpz_t divisor)
{
    fmpz_poly_scalar_mul_fmpz(left->denominator, matrix->denominator, divisor);
    for (slong i = 0, pivot = 0; i < bwi_rows_of(right); i++) {
        while (fmpz_is_zero(fmpz_mat_entry(rows, i, pivot)))
            pivot++;
        for (slong j = 0; j < bwi_rows_of(matrix); j++) {
            fmpz_poly_set_fmpz(fmpz_poly_mat_entry(right->numerator, i, j),
                               fmpz_mat_entry(rows, i, j));
            fmpz_poly_set(fmpz_poly_mat_entry(left->numerator, j, i),
                          fmpz_poly_mat_entry(matrix->numerator, j, pivot));
        }
    }
}

size_t bwi_chain_add_reduced(bwi_chain *chain, bwi_rational_matrix matrix, uint64_t steps,
                             size_t source)
{
    const slong order = bwi_rows_of(&matrix);
    BWI_TEMPORARY(fmpz_mat, rows, order * fmpz_poly_mat_max_length(matrix.numerator), order);
    BWI_TEMPORARY(fmpz, divisor);
    const slong rank = steps > 1 ? find_row_space(rows, divisor, &matrix) : 0;
    if (rank == 0 || rank == order)
        return bwi_chain_add(chain, matrix, steps, source);
    BWI_LOCAL(bwi_rational_matrix, left, order, rank);
    bwi_rational_matrix right, smaller;
    bwi_rational_matrix_init(&right, rank, order);
    bwi_rational_matrix_init(&smaller, rank, rank);
    factor(&left, &right, &matrix, rows, divisor);
    bwi_rational_matrix_clear(&matrix);
    fmpz_poly_mat_mul(smaller.numerator, right.numerator, left.numerator);
    fmpz_poly_set(smaller.denominator, left.denominator);
    bwi_rational_matrix_cancel(&smaller);
    source = bwi_chain_add(chain, smaller, steps - 1, bwi_chain_add(chain, right, 1, source));
    return bwi_chain_add(chain, bwi_rational_matrix_from(&left, steps - 1), 1, source);
}
