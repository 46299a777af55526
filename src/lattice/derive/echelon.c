#include "lattice/derive/echelon.h"

/* Products of two residues stay short integers of FLINT. */
enum { PROBE_PRIME = 1073741789, PROBE_POINT = 271828183 };

/* A call on polynomials, and a gcd as a number of products. */
static const double CALL_OPERATIONS = 60, GCD_PRODUCTS = 6;

void bwi_echelon_row_clear(bwi_echelon_row *row)
{
    for (size_t i = 0; i < row->count; i++)
        fmpz_poly_clear(row->values + i);
    bwi_free(row->values);
    bwi_free(row->columns);
    bwi_free(row->parents);
    *row = (bwi_echelon_row){0};
}

void bwi_echelon_init(bwi_echelon *echelon, size_t columns, bool is_probe, bwi_model *model)
{
    *echelon = (bwi_echelon){.model = model,
                             .is_probe = is_probe,
                             .columns = columns,
                             .pivots = bwi_new(columns, sizeof *echelon->pivots),
                             .sums = bwi_new(columns, sizeof *echelon->sums),
                             .is_written = bwi_new(columns, sizeof(bool)),
                             .written = bwi_new(columns, sizeof(uint32_t))};
    fmpz_poly_init(echelon->doubt);
    fmpz_poly_one(echelon->doubt);
}

void bwi_echelon_clear(bwi_echelon *echelon)
{
    for (size_t i = 0; i < echelon->columns; i++) {
        bwi_echelon_row_clear(&echelon->pivots[i]);
        fmpz_poly_clear(echelon->sums + i);
    }
    bwi_free(echelon->pivots);
    bwi_free(echelon->sums);
    bwi_free(echelon->is_written);
    bwi_free(echelon->written);
    fmpz_poly_clear(echelon->doubt);
}

void bwi_echelon_write(bwi_echelon *echelon, uint32_t column, const fmpz_poly_t value)
{
    if (!echelon->is_written[column])
        echelon->written[echelon->written_count++] = column;
    echelon->is_written[column] = true;
    fmpz_poly_struct *sum = echelon->sums + column;
    fmpz_poly_add(sum, sum, value);
    if (echelon->is_probe)
        fmpz_poly_set_ui(sum, fmpz_poly_evaluate_mod(sum, PROBE_POINT, PROBE_PRIME));
}

static int by_column(const void *a, const void *b)
{
    return BWI_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* The row keeps its parents. */
static void take_written(bwi_echelon_row *row, bwi_echelon *echelon)
{
    for (size_t i = 0; i < row->count; i++)
        fmpz_poly_clear(row->values + i);
    qsort(echelon->written, echelon->written_count, sizeof(uint32_t), by_column);
    row->columns = bwi_resize(row->columns, echelon->written_count + 1, sizeof *row->columns);
    row->values = bwi_resize(row->values, echelon->written_count + 1, sizeof *row->values);
    row->count = 0;
    for (size_t i = 0; i < echelon->written_count; i++) {
        const uint32_t column = echelon->written[i];
        echelon->is_written[column] = false;
        if (fmpz_poly_is_zero(echelon->sums + column))
            continue;
        row->columns[row->count] = column;
        row->values[row->count++] = echelon->sums[column];
        fmpz_poly_init(echelon->sums + column);
    }
    echelon->written_count = 0;
}

static double product_operations(const fmpz_poly_t a, const fmpz_poly_t b)
{
    const double bits =
        (double)(FLINT_ABS(fmpz_poly_max_bits(a)) + FLINT_ABS(fmpz_poly_max_bits(b)));
    const double length = (double)(a->length + b->length);
    return CALL_OPERATIONS * (bits < FLINT_BITS ? 1 : length) +
           bwi_gmp_seconds(bits * (double)a->length, bits * (double)b->length) /
               BWI_RATE(operation);
}

/* Where the common factor is 0, the row said nothing, and what is left of it is not proved. */
static void divide_by_content(bwi_echelon_row *row, bwi_echelon *echelon)
{
    BWI_TEMPORARY(fmpz_poly, content);
    if (echelon->is_probe) {
        const ulong inverse =
            n_invmod(fmpz_get_ui(row->values[row->count - 1].coeffs), PROBE_PRIME);
        for (size_t i = 0; i < row->count; i++)
            fmpz_poly_set_ui(row->values + i,
                             fmpz_get_ui(row->values[i].coeffs) * inverse % PROBE_PRIME);
        return;
    }
    for (size_t i = row->count; i-- > 0 && !fmpz_poly_is_one(content);)
        fmpz_poly_gcd(content, content, row->values + i);
    for (size_t i = 0; i < row->count && !fmpz_poly_is_one(content); i++)
        fmpz_poly_div(row->values + i, row->values + i, content);
    fmpz_poly_primitive_part(content, content);
    if (fmpz_poly_degree(content) > 0)
        fmpz_poly_lcm(echelon->doubt, echelon->doubt, content);
}

/* The pivot that gives an entry's unknown, or NULL. */
static bwi_echelon_row *pivot_for(const bwi_echelon *echelon, const bwi_echelon_row *row,
                                  size_t entry)
{
    bwi_echelon_row *pivot = &echelon->pivots[row->columns[entry]];
    return pivot->count == 0 || pivot == row ? NULL : pivot;
}

/* For a row whose pivots hold only free unknowns. */
static bw_status substitute(bwi_echelon_row *row, bwi_echelon *echelon)
{
    BWI_TEMPORARY(fmpz_poly, multiple);
    BWI_TEMPORARY(fmpz_poly, factor);
    BWI_TEMPORARY(fmpz_poly, product);
    fmpz_poly_one(multiple);
    for (size_t i = 0; i < row->count && !echelon->is_probe; i++) {
        const bwi_echelon_row *pivot = pivot_for(echelon, row, i);
        if (pivot != NULL)
            fmpz_poly_lcm(multiple, multiple, pivot->values + pivot->count - 1);
    }
    double operations = 0;
    for (size_t i = 0; i < row->count; i++) {
        const bwi_echelon_row *pivot = pivot_for(echelon, row, i);
        if (pivot == NULL) {
            fmpz_poly_mul(product, multiple, row->values + i);
            bwi_echelon_write(echelon, row->columns[i], product);
            continue;
        }
        BWI_APPEND(row->parents, row->parent_count, row->parent_capacity) = row->columns[i];
        fmpz_poly_div(factor, multiple, pivot->values + pivot->count - 1);
        fmpz_poly_mul(factor, factor, row->values + i);
        fmpz_poly_neg(factor, factor);
        for (size_t j = 0; j + 1 < pivot->count; j++) {
            fmpz_poly_mul(product, factor, pivot->values + j);
            bwi_echelon_write(echelon, pivot->columns[j], product);
        }
        operations += (double)pivot->count * product_operations(factor, pivot->values);
    }
    take_written(row, echelon);
    if (row->count > 0) {
        operations += GCD_PRODUCTS * (double)row->count * product_operations(multiple, row->values);
        divide_by_content(row, echelon);
    }
    bwi_derivation_limits *left = echelon->model->left;
    return bwi_model_spend_from(
        echelon->model, echelon->is_probe ? &left->searching_seconds : &left->proving_seconds,
        operations);
}

/* Whether a pivot has come since for one of its other unknowns. */
static bool is_stale(const bwi_echelon_row *pivot, const bwi_echelon *echelon)
{
    for (size_t i = 0; i < pivot->count; i++)
        if (pivot_for(echelon, pivot, i) != NULL)
            return true;
    return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): each call goes to an earlier column, and few are stale */
static bw_status refresh(bwi_echelon_row *row, bwi_echelon *echelon)
{
    for (size_t i = 0; i < row->count; i++) {
        bwi_echelon_row *pivot = pivot_for(echelon, row, i);
        if (pivot != NULL && is_stale(pivot, echelon))
            BWI_TRY(refresh(pivot, echelon));
    }
    return substitute(row, echelon);
}

bw_status bwi_echelon_reduce(bwi_echelon_row *row, bwi_echelon *echelon)
{
    take_written(row, echelon);
    return refresh(row, echelon);
}

bw_status bwi_echelon_add(bwi_echelon *echelon, size_t relation)
{
    BWI_SCOPED(bwi_echelon_row_clear) bwi_echelon_row row = {.relation = relation};
    BWI_TRY(bwi_echelon_reduce(&row, echelon));
    if (row.count > 0) {
        bwi_echelon_row *pivot = &echelon->pivots[row.columns[row.count - 1]];
        BWI_SWAP(bwi_echelon_row, row, *pivot);
    }
    return BW_OK;
}

void bwi_echelon_mark(bool *is_needed, const bwi_echelon *echelon, const bwi_echelon_row *row)
{
    BWI_FREED uint32_t *waiting = bwi_new(echelon->columns + 1, sizeof *waiting);
    for (size_t count = 0;; row = &echelon->pivots[waiting[--count]]) {
        for (size_t i = 0; i < row->parent_count; i++) {
            bool *is_marked = &is_needed[echelon->pivots[row->parents[i]].relation];
            if (!*is_marked)
                waiting[count++] = row->parents[i];
            *is_marked = true;
        }
        if (count == 0)
            return;
    }
}
