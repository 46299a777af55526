#include "recurrence/holonomic/giant_steps.h"

/* ---- Baby steps ---- */

/* The denominator stands in the corner of one more row and column. NULL for a zero. */
static const fmpz_poly_struct *entry_of(const bwi_rational_matrix *matrix, slong row, slong column)
{
    const slong rows = bwi_rows_of(matrix), columns = bwi_columns_of(matrix);
    if (row == rows || column == columns)
        return row == rows && column == columns ? matrix->denominator : NULL;
    const fmpz_poly_struct *entry = fmpz_poly_mat_entry(matrix->numerator, row, column);
    return fmpz_poly_is_zero(entry) ? NULL : entry;
}

bwi_step_shape bwi_step_shape_of(const bwi_rational_matrix *matrix, double bits, mpz_srcptr sample,
                                 uint64_t units)
{
    bwi_step_shape shape = {(double)bwi_rows_of(matrix), 0, 0, bits, sample, units};
    for (slong i = 0; i <= bwi_rows_of(matrix); i++)
        for (slong j = 0; j <= bwi_columns_of(matrix); j++) {
            const fmpz_poly_struct *entry = entry_of(matrix, i, j);
            if (entry != NULL) {
                shape.entries++;
                shape.degree = fmax(shape.degree, (double)fmpz_poly_degree(entry));
            }
        }
    return shape;
}

void bwi_matrix_values_init(bwi_matrix_values *values, const bwi_rational_matrix *matrix,
                            uint64_t points, const bwi_ring *ring)
{
    const bwi_step_shape shape = bwi_step_shape_of(matrix, 0, NULL, 0);
    const size_t rows = (size_t)shape.order, entries = (size_t)shape.entries;
    const size_t degree = FLINT_MIN((size_t)shape.degree, points - 1);
    *values = (bwi_matrix_values){matrix,
                                  ring,
                                  rows,
                                  entries,
                                  degree,
                                  .row_first = bwi_new(rows + 2, sizeof(size_t)),
                                  .sources = bwi_new(entries, sizeof(uint32_t)),
                                  .differences = bwi_ring_vector(entries * (degree + 1), ring),
                                  .product = bwi_ring_vector(rows + 1, ring)};
    for (size_t i = 0, e = 0; i <= rows; values->row_first[++i] = e)
        for (slong j = 0; j <= bwi_columns_of(matrix); j++)
            if (entry_of(matrix, (slong)i, j) != NULL)
                values->sources[e++] = (uint32_t)j;
}

void bwi_matrix_values_clear(bwi_matrix_values *values)
{
    bwi_free(values->row_first);
    bwi_free(values->sources);
    bwi_free(values->differences);
    bwi_free(values->product);
}

void bwi_matrix_values_seek(bwi_matrix_values *values, uint64_t at, uint64_t stride)
{
    const bwi_ring *ring = values->ring;
    BWI_TEMPORARY(bwi_fmpz_vec, table, (slong)values->degree + 1);
    BWI_TEMPORARY(fmpz, t);
    values->at = at;
    values->stride = stride;
    for (size_t i = 0; i <= values->rows; i++)
        for (size_t e = values->row_first[i]; e < values->row_first[i + 1]; e++) {
            const fmpz_poly_struct *entry = entry_of(values->matrix, (slong)i, values->sources[e]);
            const size_t length = FLINT_MIN((size_t)entry->length, values->degree + 1);
            fmpz_set_ui(t, at);
            for (size_t j = 0; j < length; j++, fmpz_add_ui(t, t, stride))
                fmpz_poly_evaluate_fmpz(table->at + j, entry, t);
            for (size_t j = 0; j < length; j++) {
                bwi_ring_set_fmpz(values->differences + (j * values->entries + e) * ring->width,
                                  table->at + j, ring);
                for (size_t later = length - 1; later > j; later--)
                    fmpz_sub(table->at + later, table->at + later, table->at + later - 1);
            }
        }
}

double bwi_step_product_seconds(const bwi_step_shape *shape)
{
    return shape->sample != NULL
               ? BWI_RATE(modular_product)
               : 4 * BWI_RATE(integer_call) + 3 * bwi_gmp_seconds(shape->bits, shape->bits);
}

static double baby_step_seconds(const bwi_step_shape *shape)
{
    const double sum = shape->sample != NULL
                           ? BWI_RATE(operation)
                           : BWI_RATE(integer_call) + shape->bits / 32 * BWI_RATE(limb_sum);
    const double products = shape->sample != NULL ? shape->order + 3 : shape->entries;
    return shape->entries * (shape->degree + 1) * sum + products * bwi_step_product_seconds(shape);
}

bwi_cost bwi_baby_steps_cost(const bwi_step_shape *shape, double points)
{
    const double held = shape->entries * fmin(shape->degree + 1, points);
    return (bwi_cost){held * (2 * shape->degree + 4) * BWI_RATE(integer_call) +
                          points * baby_step_seconds(shape),
                      (held + 4 * shape->order + 16) * (shape->bits / 8 + 8)};
}

bwi_cost bwi_steps_cost(const bwi_step_shape *shape, uint64_t steps, uint32_t threads)
{
    (void)threads;
    return bwi_baby_steps_cost(shape, (double)steps);
}

bw_status bwi_take_steps(ulong *vector, bwi_matrix_values *values, uint64_t steps,
                         const bwi_step_shape *shape, bwi_job *job)
{
    const double seconds = baby_step_seconds(shape);
    for (uint64_t i = 0; i < steps; i++) {
        bwi_matrix_values_apply(values->product, vector, values);
        bwi_ring_copy(vector, values->product, values->rows + 1, values->ring);
        BWI_TRY(bwi_job_advance(job, seconds, (double)i / (double)steps));
    }
    return BW_OK;
}
