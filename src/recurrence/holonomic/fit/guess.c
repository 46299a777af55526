/* From a list of terms to a recurrence that they confirm, with no proof. */
#include "recurrence/holonomic/fit/fit.h"
#include "recurrence/holonomic/fit/relations.h"

/* The last terms are searched, in windows that double from this length. The orders that are tried
 * grow by this share, until the width times the square of the window's length is too much. */
enum { FIRST_WINDOW = 64, ORDER_SHARE = 8, MOST_WORK = 60000000 };

/* The longest that lowering the order may be predicted to take, at each of its steps. */
static const double LOWERING_SECONDS = 10;

/* The equations from n on, less the coefficients that were free. The second count is only of the
 * equations that meet a term other than 0, and of the p_j that are not 0. */
static slong count_spare(const bwi_scalar *recurrence, const bwi_fractions *terms, size_t from)
{
    const slong order = bwi_scalar_order(recurrence), length = bwi_scalar_degree(recurrence) + 1;
    const slong spare = (slong)(terms->count - from) - (order + 1) * length + 1;
    slong telling = 1;
    for (slong j = 0; j <= order; j++)
        telling -= bwi_scalar_at(recurrence, j)->length == 0 ? 0 : length;
    for (size_t n = from; n < terms->count; n++) {
        slong j = 0;
        while (j <= order &&
               (bwi_scalar_at(recurrence, j)->length == 0 || fmpq_is_zero(terms->items + n - j)))
            j++;
        telling += j <= order;
    }
    if (length > 1)
        return FLINT_MIN(spare, telling);
    return order == 0 || telling > 0 ? spare : 0;
}

/* Sets *spare only if the terms bear the row out. Those up to a root of p_0 are irregular and
 * confirm nothing, or else a higher order could absorb a wrong term anywhere. */
static bw_status judge(bwi_scalar *recurrence, size_t *spare, const fmpz_poly_mat_t row,
                       const bwi_fractions *terms, bw_context *context)
{
    if (!bwi_scalar_set(recurrence, row))
        return BW_OK;
    uint64_t from = 0;
    BWI_TRY(bwi_scalar_check(&from, recurrence, terms, context));
    if (from >= terms->count)
        return BW_OK;
    slong irregular = 0;
    for (size_t n = 0; n + (size_t)bwi_scalar_order(recurrence) < from; n++)
        irregular += !fmpq_is_zero(terms->items + n);
    const slong left_over = count_spare(recurrence, terms, from);
    if (left_over < BWI_LEAST_SPARE_TERMS + irregular)
        return BW_OK;
    *spare = (size_t)left_over;
    return bwi_copy_terms(&recurrence->initial, terms, from, context);
}

/* A recurrence of order r and degree 1 has 2r + 1 free coefficients, and starts at term r. */
static bw_status search_window(bwi_scalar *recurrence, size_t *spare, const bwi_fractions *terms,
                               slong window, bw_context *context)
{
    const slong most =
        FLINT_MIN((window - BWI_LEAST_SPARE_TERMS - 1) / 3, MOST_WORK / window / window - 1);
    BWI_SCOPED(bwi_relations_clear) bwi_relations found = {0};
    for (slong order = 1; order <= most && *spare == 0; order += 1 + order / ORDER_SHARE) {
        const bwi_samples samples = bwi_shifts_of(terms, (slong)terms->count - window, order);
        BWI_TRY(bwi_find_relations(&found, samples, true, context));
        if (found.count == 0)
            continue;
        BWI_TEMPORARY(fmpz_poly_mat, row, 1, samples.width);
        BWI_TRY(bwi_lift_relations(row, &found, context));
        BWI_TRY(judge(recurrence, spare, row, terms, context));
    }
    return BW_OK;
}

/* The least order may have more coefficients than there are terms. It is found as for any other
 * system, from the sequence that the guess defines. Its initial terms must be among those known. */
static bw_status lower_order(bwi_scalar *recurrence, size_t known, bw_context *context)
{
    BWI_LOCAL(bwi_scalar, least);
    const double allowed = context->max_seconds;
    context->max_seconds = fmin(allowed, LOWERING_SECONDS);
    bwi_equation *equation = NULL;
    bw_status status = bwi_scalar_equation(&equation, recurrence, context);
    if (status == BW_OK)
        status = bwi_prove_scalar(&least, &(size_t){0}, &equation->terms, 1, 0, context);
    bwi_equation_release(equation);
    context->max_seconds = allowed;
    if (status == BW_OK && least.initial.count <= known)
        BWI_SWAP(bwi_scalar, *recurrence, least);
    return status == BW_LIMIT ? BW_OK : status;
}

bw_status bwi_guess_scalar(bwi_scalar *recurrence, size_t *spare, const bwi_fractions *terms,
                           bw_context *context)
{
    *spare = 0;
    const slong count = (slong)terms->count;
    if (count < BWI_LEAST_SPARE_TERMS)
        return BW_OK;
    BWI_TEMPORARY(fmpz_poly_mat, row, 1, 1);
    BWI_TRY(bwi_find_signature(row, terms, context));
    BWI_TRY(judge(recurrence, spare, row, terms, context));
    if (*spare > 0)
        return BW_OK;
    for (slong window = 0; window < count && *spare == 0;) {
        window = FLINT_MIN(FLINT_MAX(2 * window, FIRST_WINDOW), count);
        BWI_TRY(search_window(recurrence, spare, terms, window, context));
    }
    return *spare > 0 && bwi_scalar_order(recurrence) > 1
               ? lower_order(recurrence, terms->count, context)
               : BW_OK;
}
