#include "recurrence/holonomic/fit/subsequence.h"

#include "recurrence/holonomic/splitting.h"

static const char WORK[] = "finding terms for the recurrence";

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

/* One of its steps is `every` of the whole sequence's, from the step `origin` on. */
static bw_status join_steps(bwi_subsequence *part, uint64_t origin, bw_context *context)
{
    const bwi_rational_matrix *step = &part->whole->step;
    const uint64_t every = part->every;
    const double size = (double)bwi_rows_of(step), many = (double)every;
    const double length =
        (double)FLINT_MAX(fmpz_poly_mat_max_length(step->numerator), step->denominator->length);
    const double bits = many * length * many *
                        ((double)labs(fmpz_poly_mat_max_bits(step->numerator)) + log2(size + 1) +
                         length * log2((double)origin + 2 * many));
    const bwi_cost cost = {many * pow(size, 3) * bwi_gmp_seconds(bits, bits / many),
                           size * size * bits / 2};
    BWI_TRY(every > 1 ? bwi_admit(context, cost, WORK) : BW_OK);
    fmpz_poly_mat_one(part->step.numerator);
    for (uint64_t done = 0; done < every; done++) {
        BWI_TRY(bwi_progress(context, WORK, (double)done / many));
        bwi_multiply_at(&part->step, step, origin + every - 1 - done, every);
    }
    fmpz_poly_mat_one(part->reading.numerator);
    bwi_multiply_at(&part->reading, &part->whole->reading, origin, every);
    return BW_OK;
}

bw_status bwi_subsequence_init(bwi_subsequence *part, const bwi_holonomic *whole, uint64_t every,
                               uint64_t first, bw_context *context)
{
    const size_t count = first < whole->count ? (whole->count - first - 1) / every + 1 : 0;
    *part = (bwi_subsequence){whole, first, every, .count = count};
    bwi_rational_matrix_init(&part->step, bwi_rows_of(&whole->step), bwi_rows_of(&whole->step));
    bwi_rational_matrix_init(&part->reading, 1, 1);
    if (FLINT_MAX(first, every) > UINT32_MAX)
        return BWI_FAIL(context, BW_LIMIT, "--every and --first must be below 2^32 here");
    return join_steps(part, first + every * count - whole->count, context);
}

void bwi_subsequence_clear(bwi_subsequence *part)
{
    bwi_rational_matrix_clear(&part->step);
    bwi_rational_matrix_clear(&part->reading);
    bwi_fractions_clear(&part->terms);
}

typedef struct {
    bwi_fractions *list;
    bw_context *context;
} keeper;

static bw_status keep(void *data, const fmpz_t numerator, const fmpz_t denominator)
{
    const keeper *into = data;
    BWI_TEMPORARY(fmpq, value);
    fmpq_set_fmpz_frac(value, numerator, denominator);
    return bwi_fractions_add(into->list, value, into->context);
}

/* Adds what a system reads at the places of the terms from one number up to another. */
static bw_status add_values(bwi_fractions *list, const bwi_holonomic *system,
                            const bwi_subsequence *part, uint64_t from, uint64_t end,
                            bw_context *context)
{
    if (end <= from)
        return BW_OK;
    BWI_TRY(bwi_check_order(0, end, context));
    const bwi_progression range = {part->first + part->every * from, part->every, end - from};
    bwi_cost cost = bwi_holonomic_values_cost(system, range, context->threads);
    BWI_SCOPED(bwi_chain_clear) bwi_chain last = {0};
    bwi_holonomic_term(&last, part->whole, part->first + part->every * end);
    cost.bytes += (double)bwi_rows_of(&system->reading) * (double)end * bwi_chain_bits(&last) / 8;
    BWI_TRY(bwi_admit(context, cost, WORK));
    return bwi_holonomic_values(keep, &(keeper){list, context}, system, range, context);
}

bw_status bwi_subsequence_extend(bwi_subsequence *part, uint64_t count, bw_context *context)
{
    return add_values(&part->terms, part->whole, part, part->terms.count, count, context);
}

bw_status bwi_subsequence_vectors(bwi_fractions *entries, const bwi_subsequence *part,
                                  bw_context *context)
{
    BWI_LOCAL(bwi_rational_matrix, identity, bwi_rows_of(&part->step), bwi_rows_of(&part->step));
    fmpz_poly_mat_one(identity.numerator);
    bwi_holonomic borrowed = *part->whole;
    borrowed.reading = identity;
    return add_values(entries, &borrowed, part, part->count, part->terms.count, context);
}
