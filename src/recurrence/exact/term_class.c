/* One far term, as a term of ever narrower residue classes, whose recurrences are simpler. */
#include "recurrence/exact/term.h"
#include "recurrence/tuning.h"

/* A ratio of two of d roots has degree below d^2, so as a root of unity its order is below 3 d^2.
 * The search goes that far up to a bound, and then on in proportion to d while that is quick. */
static const double SURE_REACH = 120, DEGENERACY_SECONDS = 0.1;

bw_status bwi_term_class_init(bwi_term_class *term, const bwi_rational_recurrence *sequence,
                              const bwi_term_index *k, uint64_t every, bw_context *context)
{
    const uint64_t preperiod = (uint64_t)sequence->integers.preperiod;
    bwi_rational_recurrence_init(&term->part);
    bwi_term_index_init(&term->k);
    bwi_index_set(&term->k, k);
    mpz_sub_ui(term->k.value, term->k.value, preperiod);
    term->stride = every;
    return bwi_rational_decimate(&term->part, sequence, every,
                                 preperiod + bwi_index_residue_word(&term->k, every), context);
}

void bwi_term_class_clear(bwi_term_class *term)
{
    bwi_rational_recurrence_clear(&term->part);
    bwi_term_index_clear(&term->k);
}

bw_status bwi_term_class_narrow(bwi_term_class *term, uint64_t every, bw_context *context)
{
    if (every > (uint64_t)INT64_MAX / term->stride)
        return BWI_FAIL(context, BW_LIMIT,
                        "the answer depends on a class of k modulo more than 2^63");
    const uint64_t first = bwi_index_residue_word(&term->k, term->stride * every) / term->stride;
    term->stride *= every;
    return bwi_rational_decimate(&term->part, &term->part, every, first, context);
}

static uint64_t longest_modulus(double order)
{
    const double trial_seconds = BWI_MASSEY_SECONDS * pow(2 * order, 1.5);
    return (uint64_t)fmax(fmin(3 * order * order, SURE_REACH),
                          fmin(BWI_TOTIENT_RATIO * order, DEGENERACY_SECONDS / trial_seconds));
}

bw_status bwi_term_class_merge(bwi_term_class *term, bw_context *context)
{
    for (slong before = WORD_MAX;
         0 < bwi_term_class_order(term) && bwi_term_class_order(term) < before;) {
        before = bwi_term_class_order(term);
        BWI_TRY(bwi_progress(context, "looking for roots that cancel", 0));
        const uint64_t every = bwi_recurrence_degeneracy(
            &term->part.integers, &term->k, term->stride, longest_modulus((double)before));
        if (every > 1)
            BWI_TRY(bwi_term_class_narrow(term, every, context));
    }
    return BW_OK;
}

void bwi_term_class_index(fmpz_t n, const bwi_term_class *term)
{
    BWI_TEMPORARY(mpz, k);
    bwi_index_write_out(k, &term->k);
    fmpz_set_mpz(n, k);
    fmpz_fdiv_q_ui(n, n, term->stride);
}
