/* From a system to its scalar recurrence: fitted to its terms, and then proved.
 *
 * By how much a recurrence misses at a(count + t + r) is w(t) v(t), for a row w that is rational in
 * t, with no pole. If w is 0, that is the proof. Otherwise the entries of v are not independent, so
 * relations B(t) v(t) = 0 are fitted too, and three things are checked exactly:
 *
 *     B(s) v(s) = 0,    B(t + 1) M(t) = C(t) B(t),    w(t) = c(t) B(t),
 *
 * for polynomial C and c, where M and w stand for their numerators. By the first two, B(t) v(t) = 0
 * for every t >= s; and so by the third, w(t) v(t) = 0. The terms before that are checked. */
#include "recurrence/holonomic/fit/fit.h"
#include "recurrence/holonomic/fit/relations.h"
#include "recurrence/holonomic/fit/subsequence.h"

/* The search starts with so many terms. The first of them, up to a share, are not fitted, since
 * they may be irregular. An order needs some terms for each of its coefficients. */
enum { FIRST_TERMS = 256, IRREGULAR_SHARE = 8, TERMS_PER_ORDER = 4 };

/* ---- The proof ---- */

/* Horner's rule on the sum of p_(r-k) reading(t + k) M(t + k - 1) ... M(t). */
static bw_status find_miss(bwi_rational_matrix *miss, const bwi_scalar *recurrence,
                           const bwi_subsequence *system, bw_context *context)
{
    const slong order = bwi_scalar_order(recurrence);
    const fmpz shift = (slong)system->count + order;
    for (slong k = order; k >= 0; k--) {
        BWI_TRY(bwi_progress(context, "proving the recurrence", 0));
        bwi_multiply_at(miss, &system->step, (uint64_t)k, 1);
        BWI_SCOPED(bwi_rational_matrix_clear)
        bwi_rational_matrix term = bwi_rational_matrix_from(&system->reading, (uint64_t)k);
        BWI_TEMPORARY(fmpz_poly, factor);
        fmpz_poly_taylor_shift(factor, bwi_scalar_at(recurrence, order - k), &shift);
        fmpz_poly_mul(factor, factor, miss->denominator);
        fmpz_poly_mat_scalar_mul_fmpz_poly(term.numerator, term.numerator, factor);
        fmpz_poly_mat_scalar_mul_fmpz_poly(miss->numerator, miss->numerator, term.denominator);
        fmpz_poly_mat_add(miss->numerator, miss->numerator, term.numerator);
        fmpz_poly_mul(miss->denominator, miss->denominator, term.denominator);
    }
    return BW_OK;
}

/* Cancels the term of f at `top`, which is that relation's lead times a power of t. */
static void cancel(fmpq *f, slong top, const fmpz_poly_struct *relation, slong lead, slong width)
{
    BWI_TEMPORARY(fmpq, times);
    fmpq_div_fmpz(times, f + top, fmpz_poly_lead(relation + lead % width));
    for (slong j = 0; j < width; j++)
        for (slong k = 0; k < relation[j].length; k++)
            fmpq_submul(f + top - lead + k * width + j, times, &(fmpq){relation[j].coeffs[k], 1});
}

/* Whether dividing a row by the relations leaves no remainder. */
static bool is_multiple(const fmpz_poly_struct *row, slong length, const fmpz_poly_mat_t basis,
                        const bwi_relations *relations)
{
    const slong width = relations->samples.width, size = length * width;
    fmpq *f = _fmpq_vec_init(size + 1);
    for (slong at = 0; at < size; at++)
        fmpz_poly_get_coeff_fmpz(fmpq_numref(f + at), row + at % width, at / width);
    bool is_divided = true;
    for (slong top = size - 1; top >= 0 && is_divided; top--) {
        for (slong i = 0; i < relations->count && !fmpq_is_zero(f + top); i++)
            if (top >= relations->leads[i] && (top - relations->leads[i]) % width == 0)
                cancel(f, top, fmpz_poly_mat_entry(basis, i, 0), relations->leads[i], width);
        is_divided = fmpq_is_zero(f + top);
    }
    _fmpq_vec_clear(f, size + 1);
    return is_divided;
}

static bool hold_at(const fmpz_poly_mat_t basis, const fmpq *vector, slong t)
{
    BWI_TEMPORARY(fmpq, sum);
    BWI_TEMPORARY(fmpq, entry);
    for (slong i = 0; i < fmpz_poly_mat_nrows(basis) && fmpq_is_zero(sum); i++)
        for (slong j = 0; j < fmpz_poly_mat_ncols(basis); j++) {
            fmpz_poly_evaluate_fmpz(fmpq_numref(entry), fmpz_poly_mat_entry(basis, i, j), &t);
            fmpq_addmul(sum, entry, vector + j);
        }
    return fmpq_is_zero(sum);
}

/* The terms so far that are read from vectors. */
static slong steps_taken(const bwi_subsequence *part)
{
    return (slong)(part->terms.count - part->count);
}

/* Whether the recurrence holds for every t >= s. */
static bw_status prove(bool *is_proved, const bwi_scalar *recurrence, const bwi_subsequence *part,
                       slong s, bw_context *context)
{
    const slong size = bwi_rows_of(&part->step);
    BWI_LOCAL(bwi_rational_matrix, miss, 1, size);
    BWI_TRY(find_miss(&miss, recurrence, part, context));
    *is_proved = fmpz_poly_mat_is_zero(miss.numerator);
    if (*is_proved)
        return BW_OK;
    BWI_SCOPED(bwi_fractions_clear) bwi_fractions entries = {0};
    BWI_TRY(bwi_subsequence_vectors(&entries, part, context));
    const bwi_samples vectors = {entries.items, s, steps_taken(part), size, size, 1};
    BWI_SCOPED(bwi_relations_clear) bwi_relations relations = {0};
    BWI_TRY(bwi_find_relations(&relations, vectors, false, context));
    if (relations.count == 0)
        return BW_OK;
    BWI_LOCAL(bwi_rational_matrix, basis, relations.count, size);
    BWI_TRY(bwi_lift_relations(basis.numerator, &relations, context));
    *is_proved = hold_at(basis.numerator, vectors.values + s * size, s) &&
                 is_multiple(miss.numerator->entries, fmpz_poly_mat_max_length(miss.numerator),
                             basis.numerator, &relations);
    BWI_SCOPED(bwi_rational_matrix_clear)
    bwi_rational_matrix next = bwi_rational_matrix_from(&basis, 1);
    if (*is_proved)
        bwi_multiply_at(&next, &part->step, 0, 1);
    for (slong i = 0; i < relations.count && *is_proved; i++) {
        BWI_TRY(
            bwi_progress(context, "proving the recurrence", (double)i / (double)relations.count));
        *is_proved =
            is_multiple(fmpz_poly_mat_entry(next.numerator, i, 0),
                        fmpz_poly_mat_max_length(next.numerator), basis.numerator, &relations);
    }
    return BW_OK;
}

/* ---- The search ---- */

/* If the least order is r, the recurrences of order up to R have a basis of R + 1 - r, and those
 * of higher order show in fewer terms. No order past the system's is needed. */
static bw_status find_least(bwi_relations *found, const bwi_subsequence *part, slong first,
                            bw_context *context)
{
    const slong most = FLINT_MIN(bwi_rows_of(&part->step), steps_taken(part) / TERMS_PER_ORDER);
    slong order = 0;
    do {
        order = FLINT_MIN(2 * order + 1, most);
        BWI_TRY(
            bwi_find_relations(found, bwi_shifts_of(&part->terms, first, order), false, context));
    } while (found->count == 0 && order < most);
    while (found->count > 1) {
        order -= found->count - 1;
        BWI_TRY(
            bwi_find_relations(found, bwi_shifts_of(&part->terms, first, order), false, context));
    }
    return BW_OK;
}

/* A recurrence is taken only if half of the terms decide it. So one of lower order would have shown
 * even with far more coefficients. */
static bw_status try_terms(bool *is_proved, bwi_scalar *recurrence, const bwi_subsequence *part,
                           bw_context *context)
{
    const slong s = steps_taken(part) / IRREGULAR_SHARE;
    BWI_SCOPED(bwi_relations_clear) bwi_relations found = {0};
    BWI_TRY(find_least(&found, part, (slong)part->count + s, context));
    if (found.count == 0 || 2 * found.decisive > steps_taken(part))
        return BW_OK;
    BWI_TEMPORARY(fmpz_poly_mat, row, 1, found.samples.width);
    BWI_TRY(bwi_lift_relations(row, &found, context));
    return bwi_scalar_set(recurrence, row) ? prove(is_proved, recurrence, part, s, context) : BW_OK;
}

bw_status bwi_prove_scalar(bwi_scalar *recurrence, size_t *searched, const bwi_holonomic *sequence,
                           uint64_t every, uint64_t first, bw_context *context)
{
    BWI_TRY_LOCAL(bwi_subsequence, part, sequence, every, first, context);
    bool is_proved = false;
    for (uint64_t count = FIRST_TERMS; !is_proved; count += count / 2) {
        BWI_TRY(bwi_subsequence_extend(&part, part.count + count, context));
        BWI_TRY(try_terms(&is_proved, recurrence, &part, context));
    }
    *searched = part.terms.count;
    uint64_t valid_from = 0;
    BWI_TRY(bwi_scalar_check(&valid_from, recurrence, &part.terms, context));
    BWI_TRY(bwi_subsequence_extend(&part, valid_from, context));
    return bwi_copy_terms(&recurrence->initial, &part.terms, valid_from, context);
}
