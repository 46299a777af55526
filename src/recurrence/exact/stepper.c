#include "recurrence/exact/stepper.h"

#include <flint/fmpz_vec.h>

#include "base/context.h"
#include "base/job.h"
#include "recurrence/exact/term.h"

/* Consecutive terms in a ring. They are enough for the next one to follow from the last d of them,
 * even if the first lies in the pre-period. */
typedef struct {
    const bwi_linear_recurrence *sequence;
    fmpz *terms;
    slong length, oldest;
    fmpz_t next;
} window;

static slong window_length(const bwi_linear_recurrence *sequence, const bwi_term_index *first)
{
    const uint64_t k = bwi_index_word(first);
    const slong irregular = k < (uint64_t)sequence->preperiod ? sequence->preperiod - (slong)k : 0;
    const slong length = irregular + bwi_recurrence_order(sequence);
    return bwi_recurrence_order(sequence) == 0 ? length + 1 : length;
}

/* Gives about how long it took. */
static double step(window *w)
{
    const slong order = bwi_recurrence_order(w->sequence);
    const fmpz *coefficients = w->sequence->polynomial->coeffs;
    slong place = (w->oldest + w->length - order) % w->length;
    fmpz_zero(w->next);
    for (slong i = 0; i < order; i++) {
        fmpz_submul(w->next, coefficients + i, w->terms + place);
        place = place + 1 == w->length ? 0 : place + 1;
    }
    fmpz_swap(w->next, w->terms + w->oldest);
    w->oldest = (w->oldest + 1) % w->length;
    return (double)(order + 1) *
           (BWI_RATE(integer_call) + BWI_RATE(word_product) * (double)fmpz_size(w->next));
}

static bw_status stream(bwi_term_fn take, void *data, window *w, mpz_t term, uint64_t stride,
                        uint64_t terms, bw_context *context)
{
    bwi_job job = bwi_job_of(context, "stepping");
    for (uint64_t position = 0; position < terms; position++) {
        for (uint64_t i = 0; position > 0 && i < stride; i++)
            BWI_TRY(bwi_job_advance(&job, step(w), (double)position / (double)terms));
        fmpz_get_mpz(term, w->terms + w->oldest);
        BWI_TRY(take(data, term));
    }
    return BW_OK;
}

bw_status bwi_recurrence_step(bwi_term_fn take, void *data, const bwi_linear_recurrence *sequence,
                              const bwi_term_index *first, uint64_t stride, uint64_t terms,
                              bw_context *context)
{
    window w = {.sequence = sequence, .length = window_length(sequence, first)};
    w.terms = _fmpz_vec_init(w.length);
    fmpz_init(w.next);
    mpz_t term;
    mpz_init(term);
    bw_status status = bwi_exact_terms(w.terms, sequence, first, w.length, context);
    if (status == BW_OK)
        status = stream(take, data, &w, term, stride, terms, context);
    mpz_clear(term);
    fmpz_clear(w.next);
    _fmpz_vec_clear(w.terms, w.length);
    return status;
}

bwi_cost bwi_recurrence_step_cost(const bwi_linear_recurrence *sequence,
                                  const bwi_term_index *first, double steps, double bits,
                                  uint32_t threads)
{
    const slong length = window_length(sequence, first);
    const slong order = bwi_recurrence_order(sequence);
    double words = 0;
    for (slong i = 0; i < order; i++)
        words += (double)fmpz_size(sequence->polynomial->coeffs + i);
    bwi_cost cost = bwi_exact_terms_cost(sequence, first, length, threads);
    cost.seconds += steps * (BWI_RATE(integer_call) * (double)(order + 1) +
                             0.9 * BWI_RATE(word_product) * words * bits / FLINT_BITS);
    cost.bytes += (double)(length + 2) * bits / 8;
    return cost;
}
