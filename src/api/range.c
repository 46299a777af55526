#include "api/stream.h"
#include "base/context.h"

/* Residues for the self-check come in runs: each as long as the range so far, within these. */
enum { SHORTEST_RUN = 256, LONGEST_RUN = 1 << 16 };

typedef struct {
    bwi_stream stream; /* first, so that a replay can find the rest */
    bw_counter *counter;
    bw_query query; /* at stream.position */
    const bw_query *stride;
    uint64_t terms;
    bw_term_fn take;
    void *data;
} range;

static bw_status replay(bwi_stream *stream, const mpz_t prime, bw_context *context)
{
    const range *run = (range *)stream;
    uint64_t terms = stream->position < SHORTEST_RUN ? SHORTEST_RUN : stream->position;
    terms = terms < LONGEST_RUN ? terms : LONGEST_RUN;
    const uint64_t left = run->terms - stream->position;
    return run->counter->engine->range(bwi_stream_keep_residue, stream, run->counter->state,
                                       &run->query, run->stride, terms < left ? terms : left, prime,
                                       context);
}

static bw_status take_term(void *data, const mpz_t value)
{
    range *run = data;
    const uint64_t position = run->stream.position;
    BWI_TRY(bwi_stream_take(&run->stream, value, run->counter, &run->query));
    if (!run->take(run->data, position, &run->stream.answer))
        return BWI_FAIL(run->stream.context, BW_CANCELLED, "cancelled");
    (void)bwi_query_advance(&run->query, run->stride, 1);
    return bwi_progress(run->stream.context, "range", (double)(position + 1) / (double)run->terms);
}

/* Every count is 0 modulo 1, and no engine is needed to say so. */
static bw_status take_terms_one_by_one(range *run)
{
    mpz_t zero;
    mpz_init(zero);
    bw_status status = BW_OK;
    while (status == BW_OK && run->stream.position < run->terms)
        status = take_term(run, zero);
    mpz_clear(zero);
    return status;
}

static bw_status check_stride(const bw_counter *counter, const bw_query *stride,
                              bw_context *context)
{
    if (stride->length.is_power)
        return BWI_FAIL(context, BW_LIMIT, "the step of a range is too large to write out");
    const int sign = mpz_sgn(stride->length.value);
    const bool moves_end = stride->end_x != 0 || stride->end_y != 0;
    if (counter->family == BW_WALKS && (sign <= 0 || moves_end))
        return BWI_FAIL(context, BW_INVALID, "a range of walks steps by a length of at least 1");
    if (counter->family == BW_PATHS && (sign != 0 || stride->end_x < 0 || stride->end_y < 0))
        return BWI_FAIL(context, BW_INVALID, "a range of paths steps by an end, never backward");
    return BW_OK;
}

bw_status bw_count_range(bw_term_fn take, void *data, bw_counter *counter, const bw_query *first,
                         const bw_query *stride, uint64_t terms, bw_context *context)
{
    BWI_TRY(bwi_counter_accept(counter, first, context));
    BWI_TRY(check_stride(counter, stride, context));
    if (terms == 0)
        return BW_OK;
    range run = {.counter = counter, .stride = stride, .terms = terms, .take = take, .data = data};
    bwi_query_init(&run.query);
    bwi_query_set(&run.query, first);
    if (!bwi_query_advance(&run.query, stride, terms - 1)) {
        bwi_query_clear(&run.query);
        return BWI_FAIL(context, BW_LIMIT, "the range ends past the limit of 2^62");
    }
    bwi_stream_init(&run.stream, counter, &run.query, (double)terms, replay, context);
    bwi_query_set(&run.query, first);
    const bool needs_engine =
        counter->form == BW_FORM_RESIDUE || mpz_cmp_ui(run.stream.modulus, 1) != 0;
    const bw_status status =
        needs_engine ? counter->engine->range(take_term, &run, counter->state, first, stride, terms,
                                              bwi_stream_modulus(&run.stream), context)
                     : take_terms_one_by_one(&run);
    bwi_stream_clear(&run.stream);
    bwi_query_clear(&run.query);
    return status;
}
