#include "lattice/derive/model.h"

enum { MOST_STEPS = 256 };

bw_status bwi_model_spend_from(bwi_model *model, double *seconds_left, double operations)
{
    const double seconds = operations * BWI_RATE(operation);
    *seconds_left -= seconds;
    return *seconds_left < 0 ? bwi_model_too_large(model)
                             : bwi_job_advance(&model->job, seconds, 0);
}

static void write_site(fmpz *row, size_t size, bool is_paths, bwi_site site)
{
    if (!is_paths)
        fmpz_set_si(row, site.moves);
    for (size_t i = !is_paths; i < size; i++)
        fmpz_set_si(row + i, site.at.at[i - !is_paths]);
}

void bwi_site_row(fmpz *row, const bwi_model *model, bwi_site site)
{
    write_site(row, model->size, model->is_paths, site);
}

/* Every step of a walk is one move, so only the first row of the basis has any: one. */
bw_status bwi_model_locate(bwi_site *site, uint64_t *period, const bwi_model *model)
{
    const slong columns = fmpz_mat_ncols(model->basis);
    BWI_TEMPORARY(bwi_fmpz_vec, rest, columns);
    BWI_TEMPORARY(fmpz, denominator);
    BWI_TEMPORARY(fmpz, part);
    write_site(rest->at, (size_t)columns, model->is_paths, *site);
    fmpz_one(denominator);
    site->at = (bw_point){{0}};
    slong column = 0;
    for (slong i = 0; i < (slong)model->size; i++) {
        const fmpz *row = fmpz_mat_entry(model->basis, i, 0);
        while (fmpz_is_zero(row + column))
            column++;
        fmpz_gcd(part, rest->at + column, row + column);
        fmpz_divexact(part, row + column, part);
        fmpz_mul(denominator, denominator, part);
        _fmpz_vec_scalar_mul_fmpz(rest->at, rest->at, columns, part);
        fmpz_divexact(part, rest->at + column, row + column);
        _fmpz_vec_scalar_submul_fmpz(rest->at, row, columns, part);
        fmpz_cdiv_q(part, part, denominator);
        if (fmpz_bits(part) > BWI_SITE_BITS || fmpz_bits(denominator) > BWI_SITE_BITS)
            return bwi_model_too_large(model);
        if (model->is_paths || i > 0)
            site->at.at[i - !model->is_paths] = fmpz_get_si(part);
    }
    *period = _fmpz_vec_is_zero(rest->at, columns) ? fmpz_get_ui(denominator) : 0;
    return BW_OK;
}

/* False if the stride leaves the span of the steps. */
static bool find_basis(bwi_model *model, const bwi_free_count *count, const bwi_site *stride)
{
    const size_t columns = count->dimension + !count->is_paths;
    const slong rows = (slong)count->steps.count;
    BWI_TEMPORARY(fmpz_mat, steps, rows + 1, (slong)columns);
    for (slong i = 0; i < rows; i++)
        write_site(fmpz_mat_entry(steps, i, 0), columns, count->is_paths,
                   bwi_model_step(model, count->steps.terms[i].power));
    model->size = (size_t)fmpz_mat_rank(steps);
    model->rank = model->size - !count->is_paths;
    if (stride != NULL)
        write_site(fmpz_mat_entry(steps, rows, 0), columns, count->is_paths, *stride);
    fmpz_mat_clear(model->basis);
    fmpz_mat_init(model->basis, rows + 1, (slong)columns);
    fmpz_mat_hnf(model->basis, steps);
    return fmpz_mat_rank(model->basis) == (slong)model->size;
}

/* ---- The Newton polytope ---- */

bool bwi_next_choice(size_t *chosen, size_t count, size_t total)
{
    for (size_t i = count; i-- > 0;)
        if (chosen[i] + count - i < total) {
            for (size_t next = chosen[i] + 1; i < count; i++)
                chosen[i] = next++;
            return true;
        }
    return false;
}

static int by_power(const void *power, const void *term)
{
    return bwi_point_compare(power, &((const bwi_monomial *)term)->power);
}

static bool is_midpoint(const bwi_laurent *steps, bw_point power)
{
    for (const bwi_monomial *term = steps->terms; term < steps->terms + steps->count; term++) {
        const bw_point opposite = bwi_point_add(bwi_point_add(power, -1, term->power), 1, power);
        if (by_power(&power, term) != 0 &&
            bsearch(&opposite, steps->terms, steps->count, sizeof *term, by_power) != NULL)
            return true;
    }
    return false;
}

/* For the hyperplane normal . x = bound, given in that order. */
static bw_status add_if_facet(bwi_model *model, fmpz *plane)
{
    const slong length = (slong)model->rank + 1;
    BWI_TEMPORARY(fmpz, content);
    _fmpz_vec_content(content, plane, length);
    _fmpz_vec_scalar_divexact_fmpz(plane, plane, length, content);
    if (FLINT_ABS(_fmpz_vec_max_bits(plane, length)) >= (slong)FLINT_BIT_COUNT(BWI_MAX_WALL_SLOPE))
        return bwi_model_too_large(model);
    bwi_wall facet = {.bound = fmpz_get_si(plane + model->rank)};
    for (size_t axis = 0; axis < model->rank; axis++)
        facet.normal.at[axis] = fmpz_get_si(plane + axis);
    if (bwi_point_dot(&facet.normal, &model->step_sum) >
        (bwi_i128)facet.bound * (int64_t)model->steps.count)
        facet = (bwi_wall){bwi_opposite(facet.normal), -facet.bound};
    for (size_t i = 0; i < model->corner_count; i++)
        if (bwi_point_dot(&facet.normal, &model->corners[i]) > facet.bound)
            return BW_OK;
    for (size_t i = 0; i < model->facet_count; i++)
        if (bwi_point_compare(&model->facets[i].side.normal, &facet.normal) == 0)
            return BW_OK;
    const int64_t count = (int64_t)model->steps.count;
    bwi_facet added = {facet, .depth = (double)((bwi_i128)facet.bound * count -
                                                bwi_point_dot(&facet.normal, &model->step_sum))};
    for (size_t axis = 0; axis < model->rank; axis++)
        added.inward[axis] = (double)(-count * facet.normal.at[axis]);
    BWI_APPEND(model->facets, model->facet_count, model->facet_capacity) = added;
    return BW_OK;
}

static bw_status find_facets(bwi_model *model)
{
    const slong rank = (slong)model->rank;
    size_t chosen[BW_MAX_DIMENSION] = {0, 1, 2, 3, 4, 5};
    BWI_TEMPORARY(fmpz_mat, points, rank, rank + 1);
    BWI_TEMPORARY(fmpz_mat, kernel, rank + 1, rank + 1);
    do {
        for (slong i = 0; i < rank; i++) {
            write_site(fmpz_mat_entry(points, i, 0), model->rank, true,
                       (bwi_site){model->corners[chosen[i]], 0});
            fmpz_set_si(fmpz_mat_entry(points, i, rank), -1);
        }
        if (fmpz_mat_nullspace(kernel, points) == 1) {
            fmpz_mat_transpose(kernel, kernel);
            BWI_TRY(add_if_facet(model, fmpz_mat_entry(kernel, 0, 0)));
        }
    } while (bwi_next_choice(chosen, model->rank, model->corner_count));
    return BW_OK;
}

bw_status bwi_model_init(bwi_model *model, const bwi_free_count *count, const bwi_site *stride,
                         bwi_derivation_limits *limits, bw_context *context)
{
    *model = (bwi_model){.is_paths = count->is_paths,
                         .left = limits,
                         .job = bwi_job_of(context, "deriving a recurrence")};
    fmpz_mat_init(model->basis, 0, 0);
    if (count->steps.count > MOST_STEPS || count->steps.count <= count->is_paths ||
        !find_basis(model, count, stride))
        return bwi_model_too_large(model);
    for (size_t i = 0; i < count->steps.count; i++) {
        bwi_site step = bwi_model_step(model, count->steps.terms[i].power);
        BWI_TRY(bwi_model_locate(&step, &(uint64_t){0}, model));
        if (!bwi_site_is_near(step))
            return bwi_model_too_large(model);
        bwi_laurent_add(&model->steps, step.at, &count->steps.terms[i].coefficient);
        model->step_sum = bwi_point_add(model->step_sum, 1, step.at);
    }
    bwi_laurent_tidy(&model->steps);
    model->corners = bwi_new(model->steps.count, sizeof *model->corners);
    for (size_t i = 0; i < model->steps.count; i++)
        if (!is_midpoint(&model->steps, model->steps.terms[i].power))
            model->corners[model->corner_count++] = model->steps.terms[i].power;
    double choices = 1;
    for (size_t i = 0; i < model->rank; i++)
        choices *= (double)(model->corner_count - i) / (double)(i + 1);
    BWI_TRY(bwi_model_spend(model, choices * BWI_SOLVING_OPERATIONS));
    return model->rank == 0 ? BW_OK : find_facets(model);
}

void bwi_model_clear(bwi_model *model)
{
    fmpz_mat_clear(model->basis);
    bwi_laurent_clear(&model->steps);
    bwi_free(model->corners);
    bwi_free(model->facets);
}

/* Q has the power 0, so the cone of paths is bounded by the facets through that. */
bool bwi_model_reaches(const bwi_model *model, bwi_site site)
{
    for (size_t i = 0; i < model->facet_count; i++) {
        const bwi_wall *side = &model->facets[i].side;
        if ((!model->is_paths || side->bound == 0) &&
            bwi_point_dot(&side->normal, &site.at) > (bwi_i128)side->bound * site.moves)
            return false;
    }
    return site.moves >= 0;
}

/* Equal fractions of short integers give equal doubles, so the layers of a window are exact. */
double bwi_model_gauge(const bwi_model *model, bw_point offset)
{
    double gauge = 0;
    for (const bwi_facet *facet = model->facets; facet < model->facets + model->facet_count;
         facet++) {
        double height = 0;
        for (size_t axis = 0; axis < model->rank; axis++)
            height += facet->inward[axis] * (double)offset.at[axis];
        gauge = FLINT_MAX(gauge, height / facet->depth);
    }
    return gauge;
}

/* A window grows as a power of the rank, so the higher that is, the sooner a leg is quicker. Each
 * move widens it by one polytope. */
bool bwi_model_is_close(const bwi_model *model, bwi_site offset)
{
    static const double RADII[] = {32, 32, 6, 4, 3, 3, 3};
    if (!bwi_site_is_near(offset))
        return false;
    const int64_t count = (int64_t)model->steps.count;
    const bw_point drift = bwi_point_scale(-offset.moves, model->step_sum);
    return bwi_model_gauge(model, bwi_point_add(drift, count, offset.at)) <=
           (RADII[model->rank] - (double)offset.moves) * (double)count;
}

bwi_site bwi_site_primitive(bwi_site site)
{
    ulong divisor = (ulong)site.moves;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        divisor = n_gcd(divisor, (ulong)FLINT_ABS(site.at.at[axis]));
    for (size_t axis = 0; axis < BW_MAX_DIMENSION && divisor > 1; axis++)
        site.at.at[axis] /= (int64_t)divisor;
    site.moves /= (int64_t)FLINT_MAX(divisor, 1);
    return site;
}

int64_t bwi_site_length(bwi_site site)
{
    int64_t length = site.moves;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION && site.moves == 0; axis++)
        length = FLINT_MAX(length, FLINT_ABS(site.at.at[axis]));
    return length;
}

bool bwi_site_is_near(bwi_site site)
{
    bool is_near = 0 <= site.moves && site.moves < BWI_NEAR_SITE;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        is_near &= -BWI_NEAR_SITE <= site.at.at[axis] && site.at.at[axis] < BWI_NEAR_SITE;
    return is_near;
}

/* Seven parts of 18 bits each. */
bwi_vertex bwi_site_vertex(bwi_site site)
{
    bwi_u128 packed = (uint64_t)site.moves;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        packed = packed * 2 * BWI_NEAR_SITE + (uint64_t)(site.at.at[axis] + BWI_NEAR_SITE);
    return (bwi_vertex){(int64_t)(packed & INT64_MAX), (int64_t)(packed >> (FLINT_BITS - 1))};
}
