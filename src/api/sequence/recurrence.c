/* bw_recurrence: a proved recurrence, in the lists that users ask for. */
#include <inttypes.h>
#include <stdio.h>

#include "api/sequence/handles.h"

#include <flint/fmpz_vec.h>

#include "base/context.h"
#include "base/memory.h"

static void make_lists(bw_recurrence *recurrence)
{
    const bwi_linear_recurrence *sequence = &recurrence->sequence;
    const slong order = bwi_recurrence_order(sequence);
    fmpz_poly_t numerator;
    fmpz_poly_t denominator;
    fmpz_poly_init(numerator);
    fmpz_poly_init(denominator);
    bwi_recurrence_fraction(numerator, denominator, sequence);
    recurrence->initial = bwi_integers_new(sequence->terms, sequence->preperiod + order);
    recurrence->numerator = bwi_integers_new(numerator->coeffs, numerator->length);
    recurrence->denominator = bwi_integers_new(denominator->coeffs, order + 1);
    fmpz_poly_neg(denominator, denominator);
    recurrence->signature = bwi_integers_new(denominator->coeffs + 1, order);
    fmpz_poly_clear(numerator);
    fmpz_poly_clear(denominator);
}

static void describe_proof(char proof[BWI_PROOF_SIZE], const bw_sequence *sequence)
{
    const uint64_t bound = bwi_recurrence_find_bound(&sequence->system);
    if (bound == 0) {
        (void)snprintf(proof, BWI_PROOF_SIZE, "no walk leads from a start to an end");
        return;
    }
    (void)snprintf(proof, BWI_PROOF_SIZE,
                   "the transfer matrix bounds the order by %" PRIu64 ", so %" PRIu64
                   " exact terms decide it; %s",
                   bound, 2 * bound,
                   bwi_selection_is_whole(sequence)
                       ? "they obey this recurrence, and no shorter one"
                       : "this subsequence follows from their recurrence, in lowest terms");
}

bw_status bw_recurrence_new(bw_recurrence **recurrence, const bw_sequence *sequence,
                            bw_context *context)
{
    bw_recurrence *made = bwi_new(1, sizeof *made);
    bwi_recurrence_init(&made->sequence);
    const bw_status status = bwi_selection_find(&made->sequence, sequence, context);
    if (status != BW_OK) {
        bw_recurrence_free(made);
        return status;
    }
    made->offset = sequence->offset;
    make_lists(made);
    describe_proof(made->proof, sequence);
    *recurrence = made;
    return BW_OK;
}

void bw_recurrence_free(bw_recurrence *recurrence)
{
    if (recurrence == NULL)
        return;
    bwi_recurrence_clear(&recurrence->sequence);
    bw_integers_free(recurrence->signature);
    bw_integers_free(recurrence->initial);
    bw_integers_free(recurrence->numerator);
    bw_integers_free(recurrence->denominator);
    bwi_free(recurrence);
}

const bw_integers *bw_recurrence_signature(const bw_recurrence *recurrence)
{
    return recurrence->signature;
}

int64_t bw_recurrence_valid_from(const bw_recurrence *recurrence)
{
    return recurrence->offset + (int64_t)recurrence->initial->length;
}

const bw_integers *bw_recurrence_initial(const bw_recurrence *recurrence)
{
    return recurrence->initial;
}

const bw_integers *bw_recurrence_numerator(const bw_recurrence *recurrence)
{
    return recurrence->numerator;
}

const bw_integers *bw_recurrence_denominator(const bw_recurrence *recurrence)
{
    return recurrence->denominator;
}

const char *bw_recurrence_proof(const bw_recurrence *recurrence)
{
    return recurrence->proof;
}

bw_status bw_recurrence_terms(bw_integers **terms, const bw_recurrence *recurrence, size_t count,
                              bw_context *context)
{
    bwi_cost cost = bwi_recurrence_expand_cost(&recurrence->sequence, (double)count);
    cost.bytes *= 2;
    BWI_TRY(bwi_admit(context, cost, "listing the terms"));
    BWI_TRY(bwi_progress(context, "listing the terms", 0));
    const slong length = (slong)count;
    fmpz *values = _fmpz_vec_init(length + 1);
    bwi_recurrence_expand(values, &recurrence->sequence, length);
    *terms = bwi_integers_new(values, length);
    _fmpz_vec_clear(values, length + 1);
    return BW_OK;
}
