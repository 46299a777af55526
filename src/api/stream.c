#include "api/stream.h"

#include "api/checks.h"
#include "api/forms.h"
#include "base/context.h"
#include "base/cost.h"
#include "base/memory.h"

/* Up to here, a step on exact counts costs less than one answer by a form's own route. */
static const double SHORT_COUNT_DIGITS = 10000;

/* A count may be 0 between long ones, so the query's own size must be modest as well. */
static const double SHORT_QUERY_SIZE = 30000;

enum { WORD_MODULUS_BITS = 62 };

/* The share of trailing digits that start with 0, and so need the count's length. */
static const double UNSETTLED_TRAILING = 0.1;

/* A quicker plan may be for a count that is plainly 0, which says nothing of the others. */
static const double LEAST_TABLE_SECONDS = 1e-4;

static bool is_short(const bw_plan *plan, const bw_counter *counter, const bw_query *largest)
{
    const double size = counter->family == BW_WALKS
                            ? bwi_index_estimate(&largest->length)
                            : (double)largest->end_x + (double)largest->end_y;
    return size <= SHORT_QUERY_SIZE && plan->digits <= SHORT_COUNT_DIGITS;
}

/* The table that reaches the largest count passes all the others on its way, where answers that are
 * asked for alone may each fill one of their own. */
static bool one_table_wins(const bw_plan *exact, bw_counter *counter, const bw_query *largest,
                           double answers, bw_context *context)
{
    if (exact->algorithm != BW_ALGORITHM_DP || exact->seconds < LEAST_TABLE_SECONDS ||
        (counter->form == BW_FORM_VALUATION && counter->family == BW_WALKS))
        return false;
    bw_plan alone;
    bool by_exact = false;
    const double share = counter->form == BW_FORM_TRAILING ? UNSETTLED_TRAILING : 1;
    return bwi_form_plan(&alone, &by_exact, counter, largest, context) == BW_OK &&
           exact->seconds <= share * answers * alone.seconds;
}

static bool prefers_exact(bw_counter *counter, const bw_query *largest, double answers,
                          bw_context *context)
{
    bw_plan plan;
    return counter->engine->plan(&plan, counter->state, largest, BW_FORM_EXACT, NULL, context) ==
               BW_OK &&
           bwi_affordable(context, (bwi_cost){plan.seconds, plan.bytes}) &&
           (is_short(&plan, counter, largest) ||
            one_table_wins(&plan, counter, largest, answers, context));
}

/* A residue that is not 0 has the valuation of the count. Paths cannot afford high powers. */
static void choose_prime_power(mpz_t modulus, const bw_counter *counter)
{
    const size_t fitting = WORD_MODULUS_BITS / mpz_sizeinbase(counter->parameter, 2);
    mpz_pow_ui(modulus, counter->parameter,
               counter->family == BW_PATHS ? 0 : (fitting > 0 ? fitting : 1));
}

void bwi_stream_init(bwi_stream *stream, bw_counter *counter, const bw_query *largest,
                     double answers, bwi_replay_fn replay, bw_context *context)
{
    *stream = (bwi_stream){.context = context, .replay = replay};
    mpz_init(stream->modulus);
    bwi_answer_init(&stream->answer);
    if (counter->form == BW_FORM_EXACT ||
        (counter->form != BW_FORM_RESIDUE && prefers_exact(counter, largest, answers, context)))
        return;
    if (mpz_sgn(counter->modulus) != 0)
        mpz_set(stream->modulus, counter->modulus);
    else if (counter->form == BW_FORM_VALUATION)
        choose_prime_power(stream->modulus, counter);
    else
        mpz_set_ui(stream->modulus, 1);
}

void bwi_stream_clear(bwi_stream *stream)
{
    mpz_clear(stream->modulus);
    bwi_answer_clear(&stream->answer);
    bwi_free(stream->residues);
}

mpz_srcptr bwi_stream_modulus(const bwi_stream *stream)
{
    return mpz_sgn(stream->modulus) == 0 ? NULL : stream->modulus;
}

bw_status bwi_stream_keep_residue(void *stream, const mpz_t residue)
{
    bwi_stream *kept = stream;
    kept->residues = bwi_reserve(kept->residues, &kept->residue_capacity, kept->residue_count + 1,
                                 sizeof *kept->residues);
    kept->residues[kept->residue_count++] = mpz_get_ui(residue);
    return BW_OK;
}

static bw_status fetch_residues(bwi_stream *stream, const bw_counter *counter)
{
    stream->prime = bwi_counter_prime(counter);
    stream->first_residue = stream->position;
    stream->residue_count = 0;
    mpz_t prime;
    mpz_init_set_ui(prime, stream->prime);
    bw_context automatic = bwi_automatic_context(stream->context);
    bw_status status = stream->replay(stream, prime, &automatic);
    mpz_clear(prime);
    if (status == BW_OK && stream->residue_count == 0)
        status = BWI_FAIL(&automatic, BW_MISMATCH, "the modular route ends too soon");
    if (status != BW_OK)
        bwi_set_message(stream->context, "the count cannot be checked: %s", automatic.message);
    return status;
}

static bw_status take_count(bwi_stream *stream, const mpz_t count, const bw_counter *counter)
{
    bw_answer *answer = &stream->answer;
    mpz_set(answer->number.binary, count);
    if (bwi_needs_seal(&answer->number)) {
        if (stream->position >= stream->first_residue + stream->residue_count)
            BWI_TRY(fetch_residues(stream, counter));
        const uint64_t residue = stream->residues[stream->position - stream->first_residue];
        BWI_TRY(
            bwi_check_seal(&answer->number, (bwi_seal){stream->prime, residue}, stream->context));
    }
    return bwi_form_of_count(answer, counter, stream->context);
}

bw_status bwi_stream_take(bwi_stream *stream, const mpz_t value, bw_counter *counter,
                          const bw_query *query)
{
    bwi_answer_clear(&stream->answer);
    bwi_answer_init(&stream->answer);
    BWI_TRY(mpz_sgn(stream->modulus) == 0
                ? take_count(stream, value, counter)
                : bwi_form_of_residue(&stream->answer, counter, query, value, stream->context));
    stream->position++;
    if (stream->context->cross_check)
        return bwi_cross_check(&stream->answer, stream->method, counter, query, stream->context);
    return BW_OK;
}
