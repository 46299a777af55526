#include "recurrence/holonomic/fit/orbit.h"

static const char WORK[] = "finding terms for the recurrence";

/* Sets `values` to the numerators of M(t) v, and multiplies the denominator by that of M(t). */
static void apply(fmpz *values, fmpz_t denominator, const bwi_rational_matrix *matrix,
                  const fmpz *vector, uint64_t t)
{
    BWI_TEMPORARY(fmpz, entry);
    const fmpz index = (slong)t;
    for (slong i = 0; i < bwi_rows_of(matrix); i++)
        for (slong j = 0; j < bwi_columns_of(matrix); j++) {
            fmpz_poly_evaluate_fmpz(entry, fmpz_poly_mat_entry(matrix->numerator, i, j), &index);
            fmpz_addmul(values + i, entry, vector + j);
        }
    fmpz_poly_evaluate_fmpz(entry, matrix->denominator, &index);
    fmpz_mul(denominator, denominator, entry);
}

/* Of so many steps from t on, if each lengthens the vector as much as it can, or as is known. */
static bwi_cost steps_cost(const bwi_orbit *orbit, const bwi_holonomic *system, double steps)
{
    const double size = (double)orbit->numerators->length;
    const double length = (double)fmpz_poly_mat_max_length(system->step.numerator);
    const double index_bits = log2((double)orbit->t + steps + 2);
    const double entry_bits = (double)labs(fmpz_poly_mat_max_bits(system->step.numerator)) +
                              (length - 1) * index_bits + log2(size + 1);
    const double bits = (double)labs(_fmpz_vec_max_bits(orbit->numerators->at, (slong)size)) +
                        (double)fmpz_bits(orbit->denominator);
    const double known = system->bits_per_term + system->factorials * index_bits;
    const double growth = system->bits_per_term > 0 ? known : entry_bits;
    const double mean = bits + steps * growth / 2;
    const double reducing = system->is_integral ? 0 : 8 * bwi_gmp_seconds(mean, mean);
    return (bwi_cost){steps * (reducing + size * size *
                                              (length * 2 * BWI_RATE(integer_call) +
                                               bwi_gmp_seconds(mean, entry_bits))),
                      (size + 2) * (mean / 8 + 2 * BWI_HEAP_BLOCK_BYTES)};
}

static void advance(bwi_orbit *orbit, const bwi_rational_matrix *step)
{
    const slong size = orbit->numerators->length;
    BWI_TEMPORARY(bwi_fmpz_vec, next, size);
    BWI_TEMPORARY(fmpz, common);
    apply(next->at, orbit->denominator, step, orbit->numerators->at, orbit->t++);
    _fmpz_vec_content_chained(common, next->at, size, orbit->denominator);
    _fmpz_vec_scalar_divexact_fmpz(orbit->numerators->at, next->at, size, common);
    fmpz_divexact(orbit->denominator, orbit->denominator, common);
}

void bwi_multiply_at(bwi_rational_matrix *product, const bwi_rational_matrix *matrix,
                     uint64_t origin, uint64_t every)
{
    BWI_SCOPED(bwi_rational_matrix_clear)
    bwi_rational_matrix moved = bwi_rational_matrix_from(matrix, origin);
    BWI_TEMPORARY(fmpz_poly, line);
    fmpz_poly_set_coeff_ui(line, 1, every);
    for (slong i = 0; every > 1 && i < bwi_rows_of(matrix) * bwi_columns_of(matrix); i++)
        fmpz_poly_compose(moved.numerator->entries + i, moved.numerator->entries + i, line);
    fmpz_poly_compose(moved.denominator, moved.denominator, line);
    fmpz_poly_mul(product->denominator, product->denominator, moved.denominator);
    BWI_TEMPORARY(fmpz_poly_mat, result, bwi_rows_of(product), bwi_columns_of(matrix));
    fmpz_poly_mat_mul(result, product->numerator, moved.numerator);
    fmpz_poly_mat_swap(product->numerator, result);
}

/* One step of the orbit's system is `every` steps of the sequence's, from its step `origin` on. */
static bw_status join_steps(bwi_orbit *orbit, const bwi_holonomic *sequence, uint64_t origin,
                            uint64_t every, bw_context *context)
{
    const bwi_rational_matrix *step = &sequence->step;
    const double size = (double)bwi_rows_of(step), many = (double)every;
    const double length =
        (double)FLINT_MAX(fmpz_poly_mat_max_length(step->numerator), step->denominator->length);
    const double bits = many * length * many *
                        ((double)labs(fmpz_poly_mat_max_bits(step->numerator)) + log2(size + 1) +
                         length * log2((double)origin + 2 * many));
    const bwi_cost cost = {many * pow(size, 3) * bwi_gmp_seconds(bits, bits / many),
                           size * size * bits / 2};
    BWI_TRY(every > 1 ? bwi_admit(context, cost, WORK) : BW_OK);
    fmpz_poly_mat_one(orbit->system.step.numerator);
    for (uint64_t done = 0; done < every; done++) {
        BWI_TRY(bwi_progress(context, WORK, (double)done / many));
        bwi_multiply_at(&orbit->system.step, step, origin + every - 1 - done, every);
    }
    bwi_rational_matrix *reading = &orbit->system.reading;
    bwi_rational_matrix_clear(reading);
    bwi_rational_matrix_init(reading, 1, 1);
    fmpz_poly_mat_one(reading->numerator);
    bwi_multiply_at(reading, &sequence->reading, origin, every);
    return BW_OK;
}

bw_status bwi_orbit_init(bwi_orbit *orbit, const bwi_holonomic *sequence, uint64_t every,
                         uint64_t first, bw_context *context)
{
    const slong size = bwi_rows_of(&sequence->step);
    const size_t count = first < sequence->count ? (sequence->count - first - 1) / every + 1 : 0;
    *orbit = (bwi_orbit){.denominator = {1}};
    bwi_holonomic_init(&orbit->system, count, size);
    orbit->system.is_integral = sequence->is_integral;
    orbit->system.bits_per_term = sequence->bits_per_term * (double)every;
    orbit->system.factorials = sequence->factorials * (double)every;
    bwi_fmpz_vec_init(orbit->numerators, size);
    apply(orbit->numerators->at, orbit->denominator, &sequence->start, &(fmpz){1}, 0);
    if (FLINT_MAX(first, every) > UINT32_MAX)
        return BWI_FAIL(context, BW_LIMIT, "--every and --first must be below 2^32 here");
    for (size_t i = 0; i < count; i++)
        BWI_TRY(bwi_fractions_add(&orbit->terms, sequence->initial + first + every * i, context));
    const uint64_t origin = first + every * count - sequence->count;
    const bwi_cost cost = steps_cost(orbit, sequence, (double)origin);
    BWI_TRY(bwi_admit(context, cost, WORK));
    BWI_TRY(join_steps(orbit, sequence, origin, every, context));
    bwi_job job = bwi_job_of(context, WORK);
    while (orbit->t < origin) {
        advance(orbit, &sequence->step);
        BWI_TRY(bwi_job_advance(&job, cost.seconds / (double)origin,
                                (double)orbit->t / (double)origin));
    }
    orbit->t = 0;
    return BW_OK;
}

void bwi_orbit_clear(bwi_orbit *orbit)
{
    bwi_holonomic_clear(&orbit->system);
    bwi_fractions_clear(&orbit->terms);
    bwi_fractions_clear(&orbit->vectors);
    bwi_fmpz_vec_clear(orbit->numerators);
    fmpz_clear(orbit->denominator);
}

static bw_status keep_term(bwi_orbit *orbit, bw_context *context)
{
    BWI_TEMPORARY(fmpq, value);
    fmpz_set(fmpq_denref(value), orbit->denominator);
    apply(fmpq_numref(value), fmpq_denref(value), &orbit->system.reading, orbit->numerators->at,
          orbit->t);
    fmpq_canonicalise(value);
    BWI_TRY(bwi_fractions_add(&orbit->terms, value, context));
    for (slong i = 0; i < orbit->numerators->length; i++)
        BWI_TRY(bwi_fractions_add(&orbit->vectors, &(fmpq){orbit->numerators->at[i], 1}, context));
    return BW_OK;
}

bw_status bwi_orbit_extend(bwi_orbit *orbit, uint64_t count, bw_context *context)
{
    if (count <= orbit->terms.count)
        return BW_OK;
    const double steps = (double)(count - orbit->terms.count);
    const bwi_cost cost = steps_cost(orbit, &orbit->system, steps);
    BWI_TRY(bwi_admit(context, (bwi_cost){cost.seconds, steps * cost.bytes}, WORK));
    bwi_job job = bwi_job_of(context, WORK);
    while (orbit->terms.count < count) {
        BWI_TRY(keep_term(orbit, context));
        advance(orbit, &orbit->system.step);
        BWI_TRY(bwi_job_advance(&job, cost.seconds / steps,
                                (double)orbit->terms.count / (double)count));
    }
    return BW_OK;
}
