/* The counts along one line of sites, as a sequence. */
#include "lattice/derive/model.h"

/* Terms before the last pole come from the table, and a sum over lengths takes each one apart. */
enum { MOST_INITIAL_TERMS = 2000, MOST_SUMMED_LENGTHS = 256 };

/* Term n is the count whose ends have moved by first + n stride, in the count's coordinates. */
typedef struct {
    bwi_site first, stride;
} progression;

/* Adds the count, as a form around a site of the model. */
static bw_status add_count(bwi_linear_form *form, const bwi_free_count *count, bwi_site moved,
                           bwi_site site, bwi_model *model)
{
    for (size_t i = 0; i < bwi_end_count(count); i++) {
        bwi_placed_end end;
        BWI_TRY(bwi_place_end(&end, count, i, moved, model));
        if (end.coefficient != NULL)
            BWI_TRY(bwi_linear_form_add_end(form, &end, site, model));
    }
    bwi_laurent_tidy(&form->terms);
    return BW_OK;
}

/* Makes a form that is 0 the sum of those from one length to another, over the last one's divisor.
 */
static bw_status add_lengths(bwi_linear_form *form, const bwi_free_count *count, int64_t shortest,
                             int64_t longest, bwi_model *model)
{
    if (longest - shortest > MOST_SUMMED_LENGTHS)
        return bwi_model_too_large(model);
    for (int64_t k = shortest; k <= longest; k++) {
        for (size_t i = 0; i < form->terms.count; i++)
            fmpz_mul(&form->terms.terms[i].coefficient, &form->terms.terms[i].coefficient,
                     &count->divisor);
        _fmpz_vec_scalar_mul_fmpz(form->sums, form->sums, BWI_OPEN_SUMS, &count->divisor);
        BWI_TRY(add_count(form, count, (bwi_site){.moves = k}, (bwi_site){0}, model));
    }
    return BW_OK;
}

/* The origin, for its symmetry, unless the line passes far from that. */
static bw_status choose_origin(bwi_site *origin, const bwi_free_count *count, bwi_site first,
                               bwi_model *model)
{
    *origin = (bwi_site){0};
    for (size_t i = 0; count->is_paths && i < count->ends.count; i++) {
        bwi_placed_end end;
        BWI_TRY(bwi_place_end(&end, count, i, first, model));
        if (end.coefficient != NULL)
            *origin = bwi_model_is_close(model, end.site) ? (bwi_site){0} : end.site;
    }
    return BW_OK;
}

static void copy_row(bwi_rational_matrix *to, slong row, const bwi_rational_matrix *from,
                     slong from_row)
{
    BWI_TEMPORARY(fmpz_poly, factor);
    fmpz_poly_div(factor, to->denominator, from->denominator);
    for (slong j = 0; j < bwi_columns_of(from); j++)
        fmpz_poly_mul(fmpz_poly_mat_entry(to->numerator, row, j), factor,
                      fmpz_poly_mat_entry(from->numerator, from_row, j));
}

/* Where lengths are summed, the system reads what a stride adds, and one more row holds the sum,
 * which is multiplied by `growth` for each stride. That is 0 where they are not. */
static void set_matrices(bwi_holonomic *sequence, const bwi_line_system *system, uint64_t start,
                         const fmpz_t growth)
{
    BWI_SCOPED(bwi_rational_matrix_clear)
    bwi_rational_matrix step = bwi_rational_matrix_from(&system->step, start);
    BWI_SCOPED(bwi_rational_matrix_clear)
    bwi_rational_matrix reading = bwi_rational_matrix_from(&system->reading, start);
    if (fmpz_is_zero(growth)) {
        BWI_SWAP(bwi_rational_matrix, sequence->step, step);
        BWI_SWAP(bwi_rational_matrix, sequence->reading, reading);
        return;
    }
    const slong order = bwi_rows_of(&step);
    fmpz_poly_lcm(sequence->step.denominator, step.denominator, reading.denominator);
    for (slong i = 0; i < order; i++)
        copy_row(&sequence->step, i, &step, i);
    copy_row(&sequence->step, order, &reading, 0);
    fmpz_poly_scalar_mul_fmpz(fmpz_poly_mat_entry(sequence->step.numerator, order, order),
                              sequence->step.denominator, growth);
    fmpz_poly_one(fmpz_poly_mat_entry(sequence->reading.numerator, 0, order));
}

/* `wanted` holds a term's form, or what a stride adds and then the first sum. */
static bw_status set_values(bwi_holonomic *sequence, const bwi_line_system *system,
                            const bwi_linear_forms *wanted, const bwi_site *sites, size_t skipped,
                            const fmpz_t growth, bwi_model *model)
{
    const size_t start = skipped + sequence->count;
    BWI_LOCAL(bwi_rational_matrix, values, (slong)wanted->count, (slong)start + 1);
    BWI_TRY(bwi_tabulate(&values, wanted, sites, start + 1, model));
    BWI_TRY(bwi_tabulate(&sequence->start, &system->basis, sites + start, 1, model));
    const bool sums = wanted->count > 1;
    BWI_TEMPORARY(fmpz_poly, sum);
    if (sums)
        fmpz_poly_set(sum, fmpz_poly_mat_entry(values.numerator, 1, 0));
    for (size_t t = 0; t < start; t++) {
        const fmpz_poly_struct *value = fmpz_poly_mat_entry(values.numerator, 0, (slong)t);
        if (t >= skipped)
            fmpz_poly_get_coeff_fmpz(fmpq_numref(sequence->initial + t - skipped),
                                     sums ? sum : value, 0);
        fmpz_poly_scalar_mul_fmpz(sum, sum, growth);
        fmpz_poly_add(sum, sum, value);
    }
    if (sums)
        fmpz_poly_set(fmpz_poly_mat_entry(sequence->start.numerator, (slong)system->basis.count, 0),
                      sum);
    return BW_OK;
}

/* The sequence leaves out so many of the progression's terms. */
static bw_status derive(bwi_holonomic *sequence, const bwi_free_count *count, progression terms,
                        uint64_t skipped, bwi_model *model)
{
    bwi_site origin, stride = terms.stride;
    BWI_TRY(bwi_model_locate(&stride, &(uint64_t){0}, model));
    BWI_TRY(choose_origin(&origin, count, terms.first, model));
    BWI_SCOPED(bwi_linear_forms_clear) bwi_linear_forms wanted = {0};
    const int64_t k = terms.first.moves;
    BWI_TRY(count->at_most
                ? add_lengths(bwi_linear_forms_add(&wanted), count, k + 1, k + stride.moves, model)
                : add_count(bwi_linear_forms_add(&wanted), count, terms.first, origin, model));
    BWI_TRY_LOCAL(bwi_line_system, system, &wanted, origin, stride, model);
    if (count->at_most)
        BWI_TRY(add_lengths(bwi_linear_forms_add(&wanted), count, 0, k, model));
    uint64_t start = skipped;
    const fmpz_poly_struct *poles[] = {system.doubt, system.step.denominator,
                                       system.reading.denominator};
    for (size_t i = 0; i < BWI_LENGTH(poles); i++)
        start = FLINT_MAX(start, bwi_after_roots(poles[i], BWI_UNLIMITED));
    if (start > MOST_INITIAL_TERMS)
        return bwi_model_too_large(model);
    BWI_FREED bwi_site *sites = bwi_new(start + 1, sizeof *sites);
    for (uint64_t t = 0; t <= start; t++)
        sites[t] = bwi_site_add(origin, (int64_t)t, stride);
    BWI_TEMPORARY(fmpz, growth);
    if (count->at_most)
        fmpz_pow_ui(growth, &count->divisor, (ulong)stride.moves);
    bwi_holonomic_init(sequence, start - skipped, (slong)(system.basis.count + count->at_most));
    const bw_status status = set_values(sequence, &system, &wanted, sites, skipped, growth, model);
    if (status != BW_OK) {
        bwi_holonomic_clear(sequence);
        return status;
    }
    set_matrices(sequence, &system, start, growth);
    sequence->is_integral = true;
    sequence->bits_per_term = bwi_free_count_bits(count, terms.stride);
    return BW_OK;
}

/* Shortens a stride to the longest that divides both it and the period of its direction: a shorter
 * one would only bring in more cosets of the steps' lattice. Gives how many make the old one. */
static bw_status shorten(bwi_site *stride, uint64_t *parts, const bwi_free_count *count,
                         bwi_derivation_limits *limits, bw_context *context)
{
    const int64_t length = bwi_site_length(*stride);
    const bwi_site unit = length == 0 ? (bwi_site){.moves = 1} : bwi_site_primitive(*stride);
    BWI_TRY_LOCAL(bwi_model, model, count, NULL, limits, context);
    bwi_site located = unit;
    uint64_t period = 0;
    BWI_TRY(bwi_model_locate(&located, &period, &model));
    const uint64_t units = (uint64_t)(length / bwi_site_length(unit));
    const uint64_t kept = period == 0 ? 1 : n_gcd(units, period);
    *stride = bwi_site_add((bwi_site){0}, (int64_t)kept, unit);
    *parts = units / kept;
    return BW_OK;
}

bw_status bwi_derive_sequence(bwi_holonomic *sequence, bwi_progression *range,
                              const bwi_free_count *count, int64_t moves, bwi_site stride,
                              bwi_derivation_limits *limits, bw_context *context)
{
    if (range != NULL)
        BWI_TRY(shorten(&stride, &range->stride, count, limits, context));
    BWI_TRY_LOCAL(bwi_model, model, count, &stride, limits, context);
    const bwi_i128 rise =
        count->is_paths ? bwi_point_dot(&count->height, &stride.at) : stride.moves;
    const bwi_i128 level = count->is_paths ? bwi_point_dot(&count->height, &count->end) : moves;
    const bwi_i128 back = rise > 0 && level > 0 ? level / rise : 0;
    if (back * bwi_site_length(stride) >> BWI_SITE_BITS != 0)
        return bwi_model_too_large(&model);
    if (range != NULL)
        range->first = (uint64_t)back;
    const progression terms = {bwi_site_add((bwi_site){.moves = moves}, -(int64_t)back, stride),
                               stride};
    return derive(sequence, count, terms, range != NULL ? 0 : (uint64_t)back, &model);
}

/* ---- Size ---- */

/* The sum of |w_s| x^(height . s) over the steps, where x is 2^-bits. */
static double weighed_steps(const bwi_free_count *count, double bits)
{
    double sum = 0;
    for (const bwi_monomial *step = count->steps.terms;
         step < count->steps.terms + count->steps.count; step++) {
        const double height =
            count->is_paths ? (double)bwi_point_dot(&count->height, &step->power) : 1;
        slong exponent = 0;
        const double fraction = fabs(fmpz_get_d_2exp(&exponent, &step->coefficient));
        sum += height == 0 ? 0 : fraction * exp2((double)exponent - bits * height);
    }
    return sum;
}

/* Where that sum is at most 1, no coefficient of a height h is above x^-h. */
double bwi_free_count_bits(const bwi_free_count *count, bwi_site site)
{
    enum { HALVINGS = 20 };
    double low = 0, high = 1;
    while (weighed_steps(count, high) > 1)
        high *= 2;
    for (size_t i = 0; i < HALVINGS; i++)
        *(weighed_steps(count, (low + high) / 2) > 1 ? &low : &high) = (low + high) / 2;
    if (count->at_most)
        high = fmax(high, fmpz_dlog(&count->divisor) / log(2));
    return high * fmax(0, count->is_paths ? (double)bwi_point_dot(&count->height, &site.at)
                                          : (double)site.moves);
}
