/* The relations leave few of a window's unknowns free. The basis is the least set of those that
 * gives the wanted forms, and gives itself one stride on. */
#include "lattice/derive/window.h"

/* A window is widened by half a polytope at a time, so often. */
enum { MOST_WIDENINGS = 10 };

/* Row i says that a last unknown, in the column after the window's, is a sum of the free ones. For
 * i below the number of wanted forms that unknown is such a form, and then a basis value one stride
 * on.
 */
typedef struct {
    bwi_echelon echelon;
    bwi_linear_forms basis;
    uint32_t *places; /* by column: 1 plus its place in the basis, or 0 */
    bwi_echelon_row *rows;
    size_t row_count, row_capacity;
} closure;

static void closure_init(closure *made, const bwi_offset_window *window, bool is_probe)
{
    *made = (closure){.places = bwi_new(window->column_count, sizeof *made->places)};
    bwi_echelon_init(&made->echelon, window->column_count + 1, is_probe, window->model);
}

static void closure_clear(closure *made)
{
    for (size_t i = 0; i < made->row_count; i++)
        bwi_echelon_row_clear(&made->rows[i]);
    bwi_free(made->rows);
    bwi_free(made->places);
    bwi_linear_forms_clear(&made->basis);
    bwi_echelon_clear(&made->echelon);
}

static bw_status express(bool *fits, closure *made, const bwi_offset_window *window,
                         const bwi_linear_form *form)
{
    BWI_TEMPORARY(fmpz_poly, value);
    fmpz_poly_set_si(value, -1);
    bwi_echelon_write(&made->echelon, (uint32_t)window->column_count, value);
    for (uint32_t sum = 0; sum < BWI_OPEN_SUMS; sum++) {
        fmpz_poly_set_fmpz(value, form->sums + sum);
        bwi_echelon_write(&made->echelon, sum, value);
    }
    for (size_t i = 0; i < form->terms.count; i++) {
        uint32_t column = 0;
        *fits = bwi_offset_window_column(&column, window, form->terms.terms[i].power);
        if (!*fits)
            return BW_OK;
        fmpz_poly_set_fmpz(value, &form->terms.terms[i].coefficient);
        bwi_echelon_write(&made->echelon, column, value);
    }
    BWI_APPEND(made->rows, made->row_count, made->row_capacity) = (bwi_echelon_row){0};
    bwi_echelon_row *row = &made->rows[made->row_count - 1];
    BWI_TRY(bwi_echelon_reduce(row, &made->echelon));
    for (size_t i = 0; i + 1 < row->count; i++) {
        const uint32_t column = row->columns[i];
        if (made->places[column] != 0)
            continue;
        bwi_linear_form *added = bwi_linear_forms_add(&made->basis);
        made->places[column] = (uint32_t)made->basis.count;
        if (column < BWI_OPEN_SUMS)
            fmpz_one(added->sums + column);
        else
            bwi_laurent_add(&added->terms, window->offsets[window->leaders[column]], &(fmpz){1});
    }
    return BW_OK;
}

/* Leaves *fits false if the window is too small. `is_needed` is NULL for all the relations. */
static bw_status find_closure(bool *fits, closure *made, const bwi_offset_window *window,
                              const bwi_linear_forms *wanted, const bool *is_needed)
{
    for (size_t i = 0; i < window->relation_count; i++)
        if (is_needed == NULL || is_needed[i])
            BWI_TRY(bwi_offset_window_relate(&made->echelon, window, i));
    *fits = true;
    for (size_t i = 0; i < wanted->count && *fits; i++)
        BWI_TRY(express(fits, made, window, &wanted->at[i]));
    if (made->basis.count == 0)
        (void)bwi_linear_forms_add(&made->basis); /* 0, since no matrix may be empty */
    for (size_t i = 0; i < made->basis.count && *fits; i++) {
        BWI_SCOPED(bwi_linear_forms_clear) bwi_linear_forms next = {0};
        BWI_TRY(bwi_linear_form_add(bwi_linear_forms_add(&next), &made->basis.at[i],
                                    window->line->stride, window->model));
        BWI_TRY(express(fits, made, window, next.at));
    }
    return BW_OK;
}

static void set_matrix(bwi_rational_matrix *matrix, const closure *made, size_t first, size_t count)
{
    bwi_rational_matrix_clear(matrix);
    bwi_rational_matrix_init(matrix, (slong)count, (slong)made->basis.count);
    const bwi_echelon_row *rows = made->rows + first;
    for (size_t i = 0; i < count; i++)
        fmpz_poly_lcm(matrix->denominator, matrix->denominator, rows[i].values + rows[i].count - 1);
    BWI_TEMPORARY(fmpz_poly, factor);
    for (size_t i = 0; i < count; i++) {
        fmpz_poly_div(factor, matrix->denominator, rows[i].values + rows[i].count - 1);
        fmpz_poly_neg(factor, factor);
        for (size_t j = 0; j + 1 < rows[i].count; j++)
            fmpz_poly_mul(fmpz_poly_mat_entry(matrix->numerator, (slong)i,
                                              made->places[rows[i].columns[j]] - 1),
                          factor, rows[i].values + j);
    }
}

static bw_status try_window(bool *fits, bwi_line_system *system, const bwi_offset_window *window,
                            const bwi_linear_forms *wanted)
{
    BWI_LOCAL(closure, probe, window, true);
    BWI_TRY(find_closure(fits, &probe, window, wanted, NULL));
    if (!*fits)
        return BW_OK;
    if (probe.basis.count > window->model->left->order)
        return bwi_model_too_large(window->model);
    BWI_FREED bool *is_needed = bwi_new(window->relation_count + 1, sizeof *is_needed);
    for (size_t i = 0; i < probe.row_count; i++)
        bwi_echelon_mark(is_needed, &probe.echelon, &probe.rows[i]);
    BWI_LOCAL(closure, exact, window, false);
    BWI_TRY(find_closure(fits, &exact, window, wanted, is_needed));
    if (*fits) {
        set_matrix(&system->reading, &exact, 0, wanted->count);
        set_matrix(&system->step, &exact, wanted->count, exact.basis.count);
        fmpz_poly_swap(system->doubt, exact.echelon.doubt);
        BWI_SWAP(bwi_linear_forms, system->basis, exact.basis);
    }
    return BW_OK;
}

static double form_gauge(const bwi_model *model, const bwi_linear_form *form)
{
    double gauge = 0;
    for (size_t i = 0; i < form->terms.count; i++)
        gauge = fmax(gauge, bwi_model_gauge(model, form->terms.terms[i].power));
    return gauge;
}

bw_status bwi_line_system_init(bwi_line_system *system, const bwi_linear_forms *wanted,
                               bwi_site origin, bwi_site stride, bwi_model *model)
{
    system->basis = (bwi_linear_forms){0};
    bwi_rational_matrix_init(&system->step, 0, 0);
    bwi_rational_matrix_init(&system->reading, 0, 0);
    fmpz_poly_init(system->doubt);
    BWI_SCOPED(bwi_linear_forms_clear) bwi_linear_forms next = {0};
    bwi_monomial centre = {.coefficient = 1};
    BWI_TRY(bwi_linear_form_add(bwi_linear_forms_add(&next),
                                &(bwi_linear_form){.terms = {&centre, 1, 0}}, stride, model));
    double radius = form_gauge(model, next.at) + 1;
    for (size_t i = 0; i < wanted->count; i++)
        radius = fmax(radius, form_gauge(model, &wanted->at[i]));
    bwi_lattice_line line = {.origin = origin, .stride = stride};
    BWI_FREED bwi_linear_map *maps =
        bwi_model_symmetries(&line.symmetry_count, model, origin, stride);
    line.symmetries = maps;
    for (size_t i = 0; i < MOST_WIDENINGS + 2 * model->rank; i++) {
        BWI_TRY_LOCAL(bwi_offset_window, window, &line, radius + (double)i / 2, model);
        bool fits = false;
        BWI_TRY(try_window(&fits, system, &window, wanted));
        if (fits)
            return BW_OK;
    }
    return bwi_model_too_large(model);
}

void bwi_line_system_clear(bwi_line_system *system)
{
    bwi_linear_forms_clear(&system->basis);
    bwi_rational_matrix_clear(&system->step);
    bwi_rational_matrix_clear(&system->reading);
    fmpz_poly_clear(system->doubt);
}
