/* From a lattice to a free count: the order of the stages, and the series of paths. */
#include "lattice/unfold/walled.h"

static void walled_clear(bwi_walled *w)
{
    bwi_laurent_clear(&w->steps);
    bwi_laurent_clear(&w->slides);
    bwi_laurent_clear(&w->starts);
    fmpz_clear(&w->denominator);
    bwi_free(w->ends);
    bwi_free(w->walls);
}

/* ---- The series of paths ---- */

static void add_multiple(bwi_laurent *sum, const bwi_laurent *terms, const bwi_monomial *by)
{
    BWI_TEMPORARY(fmpz, product);
    for (size_t i = 0; i < terms->count; i++) {
        fmpz_mul(product, &terms->terms[i].coefficient, &by->coefficient);
        bwi_laurent_add(sum, bwi_point_add(terms->terms[i].power, 1, by->power), product);
    }
}

static void multiply_by_one_less(bwi_laurent *terms, bw_point power)
{
    bwi_monomial factor[] = {{{{0}}, 1}, {power, -1}};
    bwi_laurent_mul(terms, terms, &(bwi_laurent){factor, 2, 2});
}

/* The paths are 1 / (1 - steps - the sum of w x^s / (1 - x^s) over the slides), which is N / Q for
 * N the product of the 1 - x^s. This sets the steps to D Q, and folds N into the ends. */
static const char *fold_slides(bwi_free_count *count, const bwi_walled *w)
{
    BWI_SCOPED(bwi_laurent_clear) bwi_laurent minus_n = {0};
    bwi_laurent_add(&minus_n, (bw_point){{0}}, &(fmpz){-1});
    bwi_laurent_add(&count->steps, (bw_point){{0}}, &w->denominator);
    add_multiple(&count->steps, &w->steps, minus_n.terms);
    for (size_t i = 0; i < w->slides.count; i++) {
        const bwi_monomial *slide = &w->slides.terms[i];
        multiply_by_one_less(&count->steps, slide->power);
        add_multiple(&count->steps, &minus_n, slide);
        multiply_by_one_less(&minus_n, slide->power);
        multiply_by_one_less(&count->ends, bwi_opposite(slide->power));
        if (FLINT_MAX(count->steps.count, count->ends.count) > BWI_MOST_FREE_TERMS)
            return BWI_TOO_MANY_TERMS;
    }
    bwi_laurent_tidy(&count->steps);
    for (size_t i = 0; i < count->steps.count; i++)
        if (!bwi_point_is_within(count->steps.terms[i].power, BWI_LONGEST_FREE_STEP))
            return "a step is too long";
    return NULL;
}

/* Multiplies each term by D^(offset + sign height . m). */
static const char *rescale(bwi_laurent *terms, const bwi_free_count *count, bwi_i128 offset,
                           int sign)
{
    BWI_TEMPORARY(fmpz, power);
    for (bwi_monomial *term = terms->terms; term < terms->terms + terms->count; term++) {
        const bwi_i128 exponent = offset + sign * bwi_point_dot(&count->height, &term->power);
        if (exponent * (bwi_i128)fmpz_bits(&count->divisor) > BWI_MOST_COEFFICIENT_BITS)
            return "the weights' denominators grow too long";
        fmpz_pow_ui(power, &count->divisor, (ulong)FLINT_ABS(exponent));
        (exponent < 0 ? fmpz_divexact : fmpz_mul)(&term->coefficient, &term->coefficient, power);
    }
    return NULL;
}

/* With D^height x for x, Q has integer coefficients, and c(m) gains the factor D^(height . m). */
static const char *make_series(bwi_free_count *count, const bwi_walled *w)
{
    BWI_TRY_STAGE(fold_slides(count, w));
    bwi_i128 top = -BWI_NO_LEVEL;
    for (size_t i = 0; i < count->ends.count; i++)
        if (bwi_point_dot(&w->height, &count->ends.terms[i].power) > top) {
            count->end = count->ends.terms[i].power;
            top = bwi_point_dot(&w->height, &count->end);
        }
    if (fmpz_is_one(&count->divisor))
        return NULL;
    BWI_TRY_STAGE(rescale(&count->steps, count, -1, 1));
    return rescale(&count->ends, count, top, -1);
}

/* ---- The stages ---- */

/* Where no move is ever illegal, the legal ones weigh the same at every square. A factor of all the
 * weights is no denominator of a chance. */
static const char *divide_by_legal(bwi_free_count *count, bwi_walled *w)
{
    BWI_TEMPORARY(fmpz, common);
    const bwi_monomial *end = w->steps.terms + w->steps.count;
    for (const bwi_monomial *step = w->steps.terms; step < end; step++)
        fmpz_gcd(common, common, &step->coefficient);
    fmpz_zero(&count->divisor);
    for (bwi_monomial *step = w->steps.terms; step < end; step++) {
        fmpz_divexact(&step->coefficient, &step->coefficient, common);
        fmpz_add(&count->divisor, &count->divisor, &step->coefficient);
    }
    return w->wall_count > 0 || fmpz_sgn(&count->divisor) <= 0 ? "the chances vary by the square"
                                                               : NULL;
}

static const char *take_walls_away(bwi_free_count *count, bwi_walled *w, const bwi_lattice *lattice)
{
    BWI_SCOPED(bwi_laurent_clear) bwi_laurent images = {0};
    BWI_TRY_STAGE(bwi_drop_walls(w, &lattice->blocked, !lattice->draws_legal));
    if (lattice->draws_legal)
        BWI_TRY_STAGE(divide_by_legal(count, w));
    if (!w->keeps_axes)
        BWI_TRY_STAGE(bwi_project(w));
    if (!w->closed && !(w->is_paths && w->extent.horizon > 0))
        BWI_TRY_STAGE(bwi_clip_ends(w));
    if (w->end_count == 0)
        return NULL;
    BWI_TRY_STAGE(bwi_reflect_starts(&images, &count->factor, w));
    return bwi_sum_ends(count, w, &images);
}

const char *bwi_lattice_unfold(bwi_free_count *count, const bwi_lattice *lattice, bwi_extent extent)
{
    extent.board_grows &= lattice->is_paths;
    BWI_SCOPED(walled_clear)
    bwi_walled w = {.dimension = lattice->dimension,
                    .is_paths = lattice->is_paths,
                    .closed = lattice->closed,
                    .denominator = 1,
                    .extent = extent};
    BWI_TRY_STAGE(bwi_read_lattice(&w, lattice));
    count->lags = w.lags;
    fmpq_div_fmpz(&count->factor, &lattice->start_weight,
                  count->lags ? &w.denominator : &(fmpz){1});
    fmpz_set(&count->divisor, &w.denominator);
    if (w.starts.count > 0 && w.end_count > 0)
        BWI_TRY_STAGE(take_walls_away(count, &w, lattice));
    count->dimension = w.dimension;
    count->is_paths = w.is_paths;
    count->at_most = lattice->at_most && !w.is_paths;
    count->height = w.height;
    if (w.is_paths)
        return make_series(count, &w);
    BWI_SWAP(bwi_laurent, count->steps, w.steps);
    return NULL;
}
