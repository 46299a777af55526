/* Linear forms in the coefficients around a site, and their values near the origin. */
#include "lattice/derive/model.h"

/* Of adding a term to a form or a table. */
static const double TERM_OPERATIONS = 200;

enum { MOST_TABLE_SITES = 200000 };

static void form_clear(bwi_linear_form *form)
{
    bwi_laurent_clear(&form->terms);
    for (size_t i = 0; i < BWI_OPEN_SUMS; i++)
        fmpz_clear(form->sums + i);
}

void bwi_linear_forms_clear(bwi_linear_forms *forms)
{
    for (size_t i = 0; i < forms->count; i++)
        form_clear(&forms->at[i]);
    bwi_free(forms->at);
    *forms = (bwi_linear_forms){0};
}

bwi_linear_form *bwi_linear_forms_add(bwi_linear_forms *forms)
{
    BWI_APPEND(forms->at, forms->count, forms->capacity) = (bwi_linear_form){0};
    return &forms->at[forms->count - 1];
}

/* A tail from elsewhere is the site's own, and the terms between the two. */
static bw_status add_moved(bwi_linear_form *sum, const bwi_linear_form *form, bw_point by,
                           const fmpz_t factor, bwi_model *model)
{
    const int64_t gap = fmpz_is_zero(form->sums + BWI_TAIL) ? 0 : by.at[0];
    if (!bwi_site_is_near((bwi_site){by, 0}))
        return bwi_model_too_large(model);
    BWI_TRY(bwi_model_spend(model,
                            TERM_OPERATIONS * ((double)form->terms.count + fabs((double)gap) + 1)));
    BWI_TEMPORARY(fmpz, product);
    for (size_t i = 0; i < form->terms.count; i++) {
        fmpz_mul(product, factor, &form->terms.terms[i].coefficient);
        bwi_laurent_add(&sum->terms, bwi_point_add(form->terms.terms[i].power, 1, by), product);
    }
    _fmpz_vec_scalar_addmul_fmpz(sum->sums, form->sums, BWI_OPEN_SUMS, factor);
    fmpz_mul(product, factor, form->sums + BWI_TAIL);
    if (gap > 0)
        fmpz_neg(product, product);
    for (int64_t x = FLINT_MIN(gap, 0); x < FLINT_MAX(gap, 0); x++)
        bwi_laurent_add(&sum->terms, (bw_point){{x}}, product);
    return BW_OK;
}

/* c(k + 1, m) is the sum of w_s c(k, m - s). */
static bw_status add_untidily(bwi_linear_form *sum, const bwi_linear_form *form, bwi_site offset,
                              bwi_model *model)
{
    BWI_SCOPED(form_clear) bwi_linear_form moved = {0};
    BWI_TRY(add_moved(&moved, form, offset.at, &(fmpz){1}, model));
    for (int64_t k = 0; k < offset.moves; k++) {
        BWI_SCOPED(form_clear) bwi_linear_form earlier = {0};
        for (size_t i = 0; i < model->steps.count; i++) {
            const bwi_monomial *step = &model->steps.terms[i];
            BWI_TRY(
                add_moved(&earlier, &moved, bwi_opposite(step->power), &step->coefficient, model));
        }
        bwi_laurent_tidy(&earlier.terms);
        BWI_SWAP(bwi_linear_form, moved, earlier);
    }
    return add_moved(sum, &moved, (bw_point){{0}}, &(fmpz){1}, model);
}

bw_status bwi_linear_form_add(bwi_linear_form *sum, const bwi_linear_form *form, bwi_site offset,
                              bwi_model *model)
{
    BWI_TRY(add_untidily(sum, form, offset, model));
    bwi_laurent_tidy(&sum->terms);
    return BW_OK;
}

bw_status bwi_place_end(bwi_placed_end *end, const bwi_free_count *count, size_t index,
                        bwi_site moved, const bwi_model *model)
{
    uint64_t period = 0;
    if (index < count->ends.count) {
        const bwi_monomial *term = &count->ends.terms[index];
        *end = (bwi_placed_end){bwi_site_add(moved, 1, (bwi_site){term->power, 0}), NULL,
                                BWI_OPEN_SUMS};
        BWI_TRY(bwi_model_locate(&end->site, &period, model));
        end->coefficient = period == 1 ? &term->coefficient : NULL;
        return BW_OK;
    }
    const bwi_tail *tail = &count->tails[index - count->ends.count];
    const bool is_total = tail->from == INT64_MIN;
    *end = (bwi_placed_end){{{{is_total ? 0 : tail->from}}, moved.moves},
                            &tail->coefficient,
                            is_total ? BWI_TOTAL : BWI_TAIL};
    return model->rank == 1 ? bwi_model_locate(&end->site, &period, model)
                            : bwi_model_too_large(model);
}

bw_status bwi_linear_form_add_end(bwi_linear_form *sum, const bwi_placed_end *end, bwi_site site,
                                  bwi_model *model)
{
    bwi_monomial term = {.coefficient = *end->coefficient};
    bwi_linear_form borrowed = {.terms = {&term, end->sum == BWI_OPEN_SUMS, 0}};
    if (end->sum != BWI_OPEN_SUMS)
        borrowed.sums[end->sum] = *end->coefficient;
    return add_untidily(sum, &borrowed, bwi_site_add(end->site, -1, site), model);
}

/* ---- A table of just the sites that are needed ---- */

typedef struct {
    bwi_site site;
    fmpz value;
    size_t steps_done;
} entry;

typedef struct {
    bwi_model *model;
    bwi_vertex_index index;
    entry *entries;
    uint32_t *waiting; /* each for the next */
    size_t count, capacity, waiting_count, waiting_capacity;
} table;

static void table_clear(table *known)
{
    for (size_t i = 0; i < known->count; i++)
        fmpz_clear(&known->entries[i].value);
    bwi_free(known->entries);
    bwi_free(known->waiting);
    bwi_vertex_index_clear(&known->index);
}

/* A new entry waits for its value. */
static bw_status find_entry(uint32_t *number, table *known, bwi_site site)
{
    if (!bwi_site_is_near(site) || known->count > MOST_TABLE_SITES)
        return bwi_model_too_large(known->model);
    *number = bwi_vertex_index_number(&known->index, bwi_site_vertex(site));
    if (*number == known->count) {
        const bool is_origin = site.moves == 0 && bwi_point_is_zero(&site.at);
        BWI_APPEND(known->entries, known->count, known->capacity) = (entry){site, is_origin, 0};
        BWI_APPEND(known->waiting, known->waiting_count, known->waiting_capacity) = *number;
    }
    return bwi_model_spend(known->model, TERM_OPERATIONS);
}

/* Takes one step of the last entry that waits. No site leads back to itself. */
static bw_status advance(table *known)
{
    const bwi_model *model = known->model;
    const uint32_t top = known->waiting[known->waiting_count - 1];
    if (known->entries[top].steps_done == model->steps.count) {
        known->waiting_count--;
        return BW_OK;
    }
    const bwi_monomial *step = &model->steps.terms[known->entries[top].steps_done];
    const bwi_site before =
        bwi_site_add(known->entries[top].site, -1, bwi_model_step(model, step->power));
    uint32_t number = top;
    if (bwi_model_reaches(model, before))
        BWI_TRY(find_entry(&number, known, before));
    if (known->waiting[known->waiting_count - 1] != top)
        return BW_OK;
    if (number != top)
        (model->is_paths ? fmpz_submul : fmpz_addmul)(
            &known->entries[top].value, &known->entries[number].value, &step->coefficient);
    known->entries[top].steps_done++;
    return BW_OK;
}

static bw_status add_value(fmpz_t sum, table *known, bwi_site site, const fmpz_t factor)
{
    if (!bwi_model_reaches(known->model, site))
        return BW_OK;
    uint32_t number = 0;
    BWI_TRY(find_entry(&number, known, site));
    while (known->waiting_count > 0)
        BWI_TRY(advance(known));
    fmpz_addmul(sum, factor, &known->entries[number].value);
    return BW_OK;
}

static bw_status add_sum(fmpz_t value, table *known, bwi_site site, const bwi_linear_form *form,
                         bwi_open_sum sum)
{
    if (fmpz_is_zero(form->sums + sum))
        return BW_OK;
    if (!bwi_site_is_near(site))
        return bwi_model_too_large(known->model);
    const int64_t least = site.moves * known->model->steps.terms[0].power.at[0];
    site.at.at[0] = sum == BWI_TOTAL ? least : FLINT_MAX(site.at.at[0], least);
    for (; bwi_model_reaches(known->model, site); site.at.at[0]++)
        BWI_TRY(add_value(value, known, site, form->sums + sum));
    return BW_OK;
}

static bw_status evaluate(fmpz_poly_t constant, table *known, const bwi_linear_form *form,
                          bwi_site site)
{
    BWI_TEMPORARY(fmpz, value);
    for (size_t i = 0; i < form->terms.count; i++) {
        const bwi_monomial *term = &form->terms.terms[i];
        BWI_TRY(add_value(value, known, bwi_site_add(site, 1, (bwi_site){term->power, 0}),
                          &term->coefficient));
    }
    BWI_TRY(add_sum(value, known, site, form, BWI_TAIL));
    BWI_TRY(add_sum(value, known, site, form, BWI_TOTAL));
    fmpz_poly_set_fmpz(constant, value);
    return BW_OK;
}

bw_status bwi_tabulate(bwi_rational_matrix *values, const bwi_linear_forms *forms,
                       const bwi_site *sites, size_t site_count, bwi_model *model)
{
    BWI_SCOPED(table_clear) table known = {.model = model};
    bwi_vertex_index_init(&known.index, NULL, 0);
    for (size_t j = 0; j < site_count; j++)
        for (size_t i = 0; i < forms->count; i++)
            BWI_TRY(evaluate(fmpz_poly_mat_entry(values->numerator, (slong)i, (slong)j), &known,
                             &forms->at[i], sites[j]));
    return BW_OK;
}
