#include "tests/recurrence/plain_steps.h"

const plain_vector PLAIN_ONE = {{1}, 1};

void plain_clear(plain_vector *v)
{
    _fmpz_vec_zero(v->at, PLAIN_ROWS);
    fmpz_zero(&v->denominator);
}

void plain_step(plain_vector *to, const plain_vector *from, const bwi_rational_matrix *matrix,
                fmpz t)
{
    plain_vector next = {{0}, 0};
    BWI_TEMPORARY(fmpz, value);
    for (slong i = 0; i < bwi_rows_of(matrix); i++)
        for (slong j = 0; j < bwi_columns_of(matrix); j++) {
            fmpz_poly_evaluate_fmpz(value, fmpz_poly_mat_entry(matrix->numerator, i, j), &t);
            fmpz_addmul(next.at + i, value, from->at + j);
        }
    fmpz_poly_evaluate_fmpz(value, matrix->denominator, &t);
    fmpz_mul(&next.denominator, value, &from->denominator);
    plain_clear(to);
    *to = next;
}

void plain_value(fmpq_t sum, const bwi_chain *chain)
{
    plain_vector vectors[PLAIN_LEGS] = {{{0}, 0}};
    bool is_source[PLAIN_LEGS] = {false};
    BWI_TEMPORARY(fmpq, term);
    for (size_t i = 0; i < chain->count; i++) {
        const bwi_leg *leg = chain->legs + i;
        const plain_vector *source =
            leg->source == BWI_NO_SOURCE ? &PLAIN_ONE : vectors + leg->source;
        for (fmpz t = 0; t < (fmpz)leg->steps; t++)
            plain_step(vectors + i, t == 0 ? source : vectors + i, &leg->matrix, t);
        if (leg->source != BWI_NO_SOURCE)
            is_source[leg->source] = true;
    }
    for (size_t i = 0; i < chain->count; i++) {
        fmpq_set_fmpz_frac(term, vectors[i].at, &vectors[i].denominator);
        if (!is_source[i])
            fmpq_add(sum, sum, term);
        plain_clear(vectors + i);
    }
}
