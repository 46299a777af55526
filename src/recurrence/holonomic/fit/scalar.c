#include "recurrence/holonomic/fit/scalar.h"

void bwi_scalar_init(bwi_scalar *recurrence)
{
    fmpz_poly_mat_init(recurrence->p, 1, 1);
    fmpz_poly_mat_one(recurrence->p);
    recurrence->initial = (bwi_fractions){0};
}

void bwi_scalar_clear(bwi_scalar *recurrence)
{
    fmpz_poly_mat_clear(recurrence->p);
    bwi_fractions_clear(&recurrence->initial);
}

bw_status bwi_scalar_equation(bwi_equation **equation, const bwi_scalar *recurrence,
                              bw_context *context)
{
    *equation = bwi_equation_new(bwi_scalar_order(recurrence), 0);
    for (slong j = 0; j <= bwi_scalar_order(recurrence); j++)
        fmpz_poly_set((*equation)->c + j, bwi_scalar_at(recurrence, j));
    return bwi_equation_solve(*equation, recurrence->initial.items, recurrence->initial.count,
                              context);
}

bwi_given_recurrence *bwi_scalar_constant(const bwi_scalar *recurrence)
{
    bwi_given_recurrence *given =
        bwi_given_new((size_t)bwi_scalar_order(recurrence), recurrence->initial.count);
    for (size_t j = 0; j < given->order; j++) {
        fmpq *c = given->signature + j;
        fmpz_poly_get_coeff_fmpz(fmpq_numref(c), bwi_scalar_at(recurrence, (slong)j + 1), 0);
        fmpq_div_fmpz(c, c, bwi_scalar_at(recurrence, 0)->coeffs);
        fmpq_neg(c, c);
    }
    for (size_t i = 0; i < given->count; i++)
        fmpq_set(given->initial + i, recurrence->initial.items + i);
    return given;
}

/* The a(n) that the terms before it call for, times p_0(n), which is set too. */
static bw_status predict(fmpq_t sum, fmpz_t leading, const bwi_scalar *recurrence,
                         const fmpq *terms, size_t n, bwi_job *job)
{
    BWI_TEMPORARY(fmpq, product);
    const fmpz index = (slong)n;
    fmpq_zero(sum);
    for (slong j = bwi_scalar_order(recurrence); j >= 0; j--) {
        fmpz_poly_evaluate_fmpz(leading, bwi_scalar_at(recurrence, j), &index);
        if (j > 0) {
            fmpq_mul_fmpz(product, terms + index - j, leading);
            fmpq_sub(sum, sum, product);
        }
    }
    const double each =
        bwi_gmp_seconds((double)fmpq_height_bits(product), (double)fmpz_bits(leading)) +
        8 * BWI_RATE(integer_call);
    return bwi_job_advance(job, each * (double)bwi_scalar_order(recurrence), job->fraction);
}

bw_status bwi_copy_terms(bwi_fractions *copy, const bwi_fractions *terms, size_t count,
                         bw_context *context)
{
    while (copy->count < FLINT_MIN(count, terms->count))
        BWI_TRY(bwi_fractions_add(copy, terms->items + copy->count, context));
    return BW_OK;
}

bw_status bwi_scalar_terms(bwi_fractions *terms, const bwi_scalar *recurrence, size_t count,
                           bw_context *context)
{
    BWI_TRY(bwi_check_order(0, count, context));
    BWI_TRY(bwi_copy_terms(terms, &recurrence->initial, count, context));
    BWI_TEMPORARY(fmpq, term);
    BWI_TEMPORARY(fmpz, leading);
    bwi_job job = bwi_job_of(context, "listing the terms");
    while (terms->count < count) {
        job.fraction = (double)terms->count / (double)count;
        BWI_TRY(predict(term, leading, recurrence, terms->items, terms->count, &job));
        fmpq_div_fmpz(term, term, leading);
        BWI_TRY(bwi_fractions_add(terms, term, context));
    }
    return BW_OK;
}

bool bwi_scalar_set(bwi_scalar *recurrence, const fmpz_poly_mat_t rows)
{
    const fmpz_poly_struct *row = fmpz_poly_mat_entry(rows, 0, 0);
    if (row->length == 0)
        return false;
    slong width = fmpz_poly_mat_ncols(rows);
    while (row[width - 1].length == 0)
        width--;
    BWI_TEMPORARY(fmpz_poly, common);
    for (slong j = 0; j < width; j++)
        fmpz_poly_gcd(common, common, row + j);
    if (fmpz_sgn(fmpz_poly_lead(row)) < 0)
        fmpz_poly_neg(common, common);
    fmpz_poly_mat_clear(recurrence->p);
    fmpz_poly_mat_init(recurrence->p, 1, width);
    for (slong j = 0; j < width; j++)
        fmpz_poly_div(bwi_scalar_at(recurrence, j), row + j, common);
    return true;
}

bw_status bwi_scalar_check(uint64_t *valid_from, const bwi_scalar *recurrence,
                           const bwi_fractions *terms, bw_context *context)
{
    BWI_TEMPORARY(fmpq, wanted);
    BWI_TEMPORARY(fmpq, found);
    BWI_TEMPORARY(fmpz, leading);
    bwi_job job = bwi_job_of(context, "checking the recurrence");
    size_t from = terms->count;
    for (; from > (size_t)bwi_scalar_order(recurrence); from--) {
        job.fraction = 1 - (double)from / (double)terms->count;
        BWI_TRY(predict(wanted, leading, recurrence, terms->items, from - 1, &job));
        fmpq_mul_fmpz(found, terms->items + from - 1, leading);
        if (!fmpq_equal(found, wanted))
            break;
    }
    const uint64_t after_roots = bwi_after_roots(bwi_scalar_at(recurrence, 0), BWI_UNLIMITED);
    *valid_from = FLINT_MAX(from, after_roots);
    return BW_OK;
}
