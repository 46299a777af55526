/* bw_sequence: a question's system, and which of its terms are studied. */
#include "api/sequence/handles.h"
#include "base/context.h"
#include "base/memory.h"
#include "plan/whole_system.h"
#include "recurrence/exact/decimate.h"
#include "recurrence/modular/residues.h"

enum { LARGEST_OFFSET = 1000000000 };

bw_status bw_sequence_new(bw_sequence **sequence, const bw_question *question, const mpz_t every,
                          const mpz_t first, int64_t offset, bw_context *context)
{
    if (every != NULL && mpz_sgn(every) <= 0)
        return BWI_FAIL(context, BW_INVALID, "--every must be at least 1");
    if (first != NULL && mpz_sgn(first) < 0)
        return BWI_FAIL(context, BW_INVALID, "--first must not be negative");
    if (offset < -LARGEST_OFFSET || offset > LARGEST_OFFSET)
        return BWI_FAIL(context, BW_LIMIT, "the --offset of a sequence must be within 10^9 of 0");
    bw_sequence *made = bwi_new(1, sizeof *made);
    mpz_init_set_ui(made->every, 1);
    mpz_init(made->first);
    if (every != NULL)
        mpz_set(made->every, every);
    if (first != NULL)
        mpz_set(made->first, first);
    made->offset = offset;
    const bw_status status = bwi_whole_system(&made->system, question, context);
    if (status == BW_OK)
        *sequence = made;
    else
        bw_sequence_free(made);
    return status;
}

void bw_sequence_free(bw_sequence *sequence)
{
    if (sequence == NULL)
        return;
    bwi_system_clear(&sequence->system);
    mpz_clears(sequence->every, sequence->first, NULL);
    bwi_free(sequence);
}

bool bwi_selection_is_whole(const bw_sequence *sequence)
{
    return mpz_cmp_ui(sequence->every, 1) == 0 && mpz_sgn(sequence->first) == 0;
}

bw_status bwi_selection_find(bwi_linear_recurrence *found, const bw_sequence *sequence,
                             bw_context *context)
{
    if (!mpz_fits_ulong_p(sequence->every) || !mpz_fits_ulong_p(sequence->first))
        return BWI_FAIL(context, BW_LIMIT, "--every and --first must be below 2^64");
    BWI_TRY(bwi_recurrence_find(found, &sequence->system, context));
    if (bwi_selection_is_whole(sequence))
        return BW_OK;
    return bwi_recurrence_decimate(found, found, mpz_get_ui(sequence->every),
                                   mpz_get_ui(sequence->first), context);
}

static bw_status reduce(bwi_residues **residues, const bw_sequence *sequence, const mpz_t modulus,
                        bw_context *context)
{
    BWI_TRY(bwi_residues_from_system(residues, &sequence->system, modulus, NULL, context));
    if (bwi_selection_is_whole(sequence))
        return BW_OK;
    bwi_residues *whole = *residues;
    const bw_status status =
        bwi_residues_subsequence(residues, whole, sequence->every, sequence->first, context);
    bwi_residues_free(whole);
    return status;
}

bw_status bw_sequence_period(mpz_t period, uint64_t *preperiod, bool *exact,
                             const bw_sequence *sequence, const mpz_t modulus, bw_context *context)
{
    if (mpz_sgn(modulus) <= 0)
        return BWI_FAIL(context, BW_INVALID, "the modulus must be at least 1");
    bwi_residues *residues = NULL;
    BWI_TRY(reduce(&residues, sequence, modulus, context));
    const bw_status status = bwi_residues_period(period, preperiod, exact, residues, context);
    bwi_residues_free(residues);
    return status;
}
