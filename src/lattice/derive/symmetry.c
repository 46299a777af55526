/* A linear map that permutes the steps keeps their products under the inverse of their Gram matrix.
 * So the images of a basis are sought among steps with the same products, and then checked. */
#include "lattice/derive/model.h"

enum { FIXED_SITES = 2, MOST_TRIES = 100000 };

typedef struct {
    const bwi_model *model;
    slong steps, size;
    fmpz_mat_t sites, products; /* the steps, and then the fixed sites */
    fmpz_mat_t inverse;         /* of the basis, times `denominator` */
    fmpz_t denominator;
    slong basis[BW_MAX_DIMENSION + 1], images[BW_MAX_DIMENSION + 1];
    size_t tries;
} search;

static void search_clear(search *s)
{
    fmpz_mat_clear(s->sites);
    fmpz_mat_clear(s->products);
    fmpz_mat_clear(s->inverse);
    fmpz_clear(s->denominator);
}

static void take_rows(fmpz_mat_t rows, const search *s, const slong *numbers)
{
    for (slong i = 0; i < fmpz_mat_nrows(rows); i++)
        _fmpz_vec_set(fmpz_mat_entry(rows, i, 0), fmpz_mat_entry(s->sites, numbers[i], 0), s->size);
}

static void search_init(search *s, const bwi_model *model, bwi_site first, bwi_site second)
{
    const slong steps = (slong)model->steps.count, size = (slong)model->size;
    *s = (search){.model = model, .steps = steps, .size = size};
    fmpz_mat_init(s->sites, steps + FIXED_SITES, size);
    fmpz_mat_init(s->products, steps + FIXED_SITES, steps + FIXED_SITES);
    fmpz_mat_init(s->inverse, size, size);
    for (slong i = 0; i < steps; i++)
        bwi_site_row(fmpz_mat_entry(s->sites, i, 0), model,
                     bwi_model_step(model, model->steps.terms[i].power));
    BWI_TEMPORARY(fmpz_mat, columns, size, steps + FIXED_SITES);
    BWI_TEMPORARY(fmpz_mat, solved, size, steps + FIXED_SITES);
    BWI_TEMPORARY(fmpz_mat, square, size, size);
    fmpz_mat_transpose(columns, s->sites);
    fmpz_mat_mul(square, columns, s->sites);
    (void)fmpz_mat_rref(solved, s->denominator, columns);
    for (slong i = 0, step = 0; i < size; s->basis[i++] = step)
        while (fmpz_is_zero(fmpz_mat_entry(solved, i, step)))
            step++;
    bwi_site_row(fmpz_mat_entry(s->sites, steps, 0), model, first);
    bwi_site_row(fmpz_mat_entry(s->sites, steps + 1, 0), model, second);
    fmpz_mat_transpose(columns, s->sites);
    (void)fmpz_mat_solve(solved, s->denominator, square, columns);
    fmpz_mat_mul(s->products, s->sites, solved);
    take_rows(square, s, s->basis);
    (void)fmpz_mat_inv(s->inverse, s->denominator, square);
}

static bool weigh_alike(const search *s, slong a, slong b)
{
    const bwi_monomial *terms = s->model->steps.terms;
    return a == b || (a < s->steps && b < s->steps &&
                      fmpz_equal(&terms[a].coefficient, &terms[b].coefficient));
}

static bool may_be_image(const search *s, slong level)
{
    const fmpz *before = fmpz_mat_entry(s->products, s->basis[level], 0);
    const fmpz *after = fmpz_mat_entry(s->products, s->images[level], 0);
    for (slong i = 0; i <= level; i++)
        if (!fmpz_equal(before + s->basis[i], after + s->images[i]))
            return false;
    return weigh_alike(s, s->basis[level], s->images[level]) &&
           _fmpz_vec_equal(before + s->steps, after + s->steps, FIXED_SITES);
}

/* The map keeps the products of the basis, so it is one to one. It is integral if it permutes the
 * steps and fixes the stride, since those span the lattice. */
static bool is_symmetry(bwi_linear_map *map, const search *s)
{
    BWI_TEMPORARY(fmpz_mat, images, s->size, s->size);
    BWI_TEMPORARY(fmpz_mat, matrix, s->size, s->size);
    BWI_TEMPORARY(fmpz_mat, mapped, s->steps + FIXED_SITES, s->size);
    BWI_TEMPORARY(fmpz, content);
    take_rows(images, s, s->images);
    fmpz_mat_mul(matrix, s->inverse, images);
    fmpz_mat_content(content, matrix);
    if (!fmpz_divisible(content, s->denominator))
        return false;
    fmpz_mat_scalar_divexact_fmpz(matrix, matrix, s->denominator);
    fmpz_mat_mul(mapped, s->sites, matrix);
    for (slong i = 0; i < s->steps + FIXED_SITES; i++) {
        bool is_found = false;
        for (slong j = 0; j < s->steps + FIXED_SITES && !is_found; j++)
            is_found =
                weigh_alike(s, i, j) && _fmpz_vec_equal(fmpz_mat_entry(mapped, i, 0),
                                                        fmpz_mat_entry(s->sites, j, 0), s->size);
        if (!is_found)
            return false;
    }
    const slong skipped = !s->model->is_paths;
    *map = (bwi_linear_map){0};
    for (slong i = skipped; i < s->size; i++)
        for (slong j = skipped; j < s->size; j++)
            map->rows[j - skipped].at[i - skipped] = fmpz_get_si(fmpz_mat_entry(matrix, i, j));
    return FLINT_ABS(fmpz_mat_max_bits(matrix)) < (slong)FLINT_BIT_COUNT(BWI_MAX_WALL_SLOPE);
}

/* NOLINTNEXTLINE(misc-no-recursion): one level for each dimension */
static bool complete(bwi_linear_map *map, search *s, slong level)
{
    if (++s->tries > MOST_TRIES || !may_be_image(s, level))
        return false;
    if (level + 1 == s->size)
        return is_symmetry(map, s);
    for (s->images[level + 1] = 0; s->images[level + 1] < s->steps; s->images[level + 1]++)
        if (complete(map, s, level + 1))
            return true;
    return false;
}

/* One map for each image of a basis step, with those before it fixed. Any subgroup would be right.
 */
bwi_linear_map *bwi_model_symmetries(size_t *count, const bwi_model *model, bwi_site first,
                                     bwi_site second)
{
    BWI_LOCAL(search, s, model, first, second);
    bwi_linear_map *maps = bwi_new((size_t)(s.size * s.steps), sizeof *maps);
    *count = 0;
    for (slong level = 0; level < s.size; level++) {
        for (s.images[level] = 0; s.images[level] < s.steps; s.images[level]++)
            if (s.images[level] != s.basis[level] && complete(&maps[*count], &s, level))
                ++*count;
        s.images[level] = s.basis[level];
    }
    return maps;
}
