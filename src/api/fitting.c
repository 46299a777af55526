/* The recurrence of a sequence that has no finite graph: proved from a system, or else guessed. */
#include "api/counter.h"
#include "api/study.h"
#include "plan/planner.h"
#include "plan/sequences/derived.h"
#include "recurrence/holonomic/fit/fit.h"

/* The counts for a guess start as many as come promptly, and grow by half while the new ones are
 * predicted to take no longer than a user will wait. */
enum { FEWEST_COUNTS = 8, MOST_PROMPT_COUNTS = 200, MOST_COUNTS = 2500 };
static const double PROMPT_SECONDS = 0.1, LONGEST_RANGE_SECONDS = 2;

/* Where a guess will do, no step of a proof or of a range may be predicted to take longer. */
static const double PATIENCE_SECONDS = 30;

/* The queries of a sequence's terms. */
typedef struct {
    bw_query first, stride;
} progression;

static void progression_clear(progression *queries)
{
    bwi_query_clear(&queries->first);
    bwi_query_clear(&queries->stride);
}

static bw_status progression_init(progression *queries, const bw_sequence *sequence, uint64_t first,
                                  bw_context *context)
{
    *queries = (progression){bwi_query_copy(NULL), bwi_query_copy(NULL)};
    BWI_SCOPED(bwi_query_clear) bw_query unit = bwi_query_copy(NULL);
    if (sequence->family == BW_WALKS) {
        mpz_set_ui(unit.length.value, 1);
    } else {
        bw_query_set_end_point(&unit, sequence->direction);
        queries->first.has_end = queries->stride.has_end = true;
    }
    if (!bwi_query_advance(&queries->first, &unit, first) ||
        !bwi_query_advance(&queries->stride, &unit, mpz_get_ui(sequence->every)))
        return BWI_FAIL(context, BW_LIMIT, "--every and --first take the end past 2^62");
    if (sequence->family == BW_WALKS)
        return BW_OK;
    /* The first paths have the smallest board, so they alone can be invalid. */
    const uint32_t notes = context->notes;
    BWI_TRY_LOCAL(bwi_prepared_question, prepared, BW_PATHS, sequence->question, context);
    BWI_TRY_LOCAL(bwi_prepared_query, query, &prepared, &queries->first, context);
    const bw_status status = bwi_query_instance(&query);
    context->notes = notes;
    return status;
}

/* ---- A proof ---- */

static bw_status prove_from(bw_recurrence *found, const bwi_holonomic *system, uint64_t every,
                            uint64_t first, const char *source, bw_context *context)
{
    size_t searched = 0;
    BWI_TRY(bwi_prove_scalar(&found->scalar, &searched, system, every, first, context));
    (void)snprintf(
        found->proof, BWI_PROOF_SIZE,
        "%s a system of order %ld, from which this follows exactly; no lower order fits %zu terms",
        source, (long)bwi_rows_of(&system->step), searched);
    return BW_OK;
}

static bw_status prove_from_steps(bw_recurrence *found, const bw_sequence *sequence, uint64_t first,
                                  uint64_t skipped, bw_context *context)
{
    BWI_TRY_LOCAL(progression, queries, sequence, first, context);
    bwi_holonomic system;
    BWI_TRY(bwi_whole_holonomic(&system, sequence->question, sequence->family, &queries.first,
                                &queries.stride, context));
    const bw_status status = prove_from(found, &system, 1, skipped, "the steps give", context);
    bwi_holonomic_clear(&system);
    return status;
}

static bw_status prove(bw_recurrence *found, const bw_sequence *sequence, bw_context *context)
{
    const bwi_given_recurrence *given = sequence->question->given;
    if (given != NULL) {
        BWI_TRY(bwi_equation_check(given->equation, BWI_UNLIMITED, context));
        return prove_from(found, &given->equation->terms, mpz_get_ui(sequence->every),
                          mpz_get_ui(sequence->first), "the equation is", context);
    }
    /* A system is found soonest near 0, and is stepped from there. But so near an end may be behind
     * a wall, or its board may not hold the starts. */
    const uint64_t every = mpz_get_ui(sequence->every), first = mpz_get_ui(sequence->first);
    const uint32_t notes = context->notes;
    const bw_status status =
        prove_from_steps(found, sequence, first % every, first / every, context);
    if (first < every || sequence->family == BW_WALKS)
        return status;
    context->notes = notes;
    return status == BW_INVALID || status == BW_LIMIT
               ? prove_from_steps(found, sequence, first, 0, context)
               : status;
}

/* ---- A guess ---- */

static bw_status guess(bw_recurrence *found, const bwi_fractions *terms, bw_context *context)
{
    bw_recurrence_facts *facts = &found->facts;
    bwi_scalar_clear(&found->scalar);
    bwi_scalar_init(&found->scalar);
    *facts = (bw_recurrence_facts){.known_terms = terms->count};
    BWI_TRY(bwi_guess_scalar(&found->scalar, &facts->spare_terms, terms, context));
    (void)snprintf(found->proof, BWI_PROOF_SIZE,
                   "none; this is a guess, and %zu of the %zu terms were left over to confirm it",
                   facts->spare_terms, facts->known_terms);
    return BW_OK;
}

typedef struct {
    bwi_fractions terms;
    bw_counter *counter;
    const progression *queries;
    bw_context *context;
    bw_status status; /* of keeping the last term */
    bool has_value;   /* other than 0 */
} counts;

/* Clear it even after a failure. */
static bw_status counts_init(counts *known, const bw_sequence *sequence, const progression *queries,
                             bw_context *context)
{
    *known = (counts){.queries = queries, .context = context};
    return bw_counter_new(&known->counter, sequence->family, sequence->question, BW_FORM_EXACT,
                          NULL, context);
}

static void counts_clear(counts *known)
{
    bwi_fractions_clear(&known->terms);
    bw_counter_free(known->counter);
}

static bool keep_count(void *data, uint64_t position, const bw_answer *answer)
{
    (void)position;
    counts *known = data;
    BWI_TEMPORARY(mpq, value);
    BWI_TEMPORARY(fmpq, term);
    known->status = bw_answer_get_mpq(value, answer, known->context);
    fmpq_set_mpq(term, value);
    known->has_value |= !fmpq_is_zero(term);
    if (known->status == BW_OK)
        known->status = bwi_fractions_add(&known->terms, term, known->context);
    return known->status == BW_OK;
}

static bw_query query_at(const counts *known, uint64_t position)
{
    bw_query query = bwi_query_copy(&known->queries->first);
    (void)bwi_query_advance(&query, &known->queries->stride, position);
    return query;
}

/* The bytes are those that the list holds, if each count is as long as the last. */
static bwi_cost cost_up_to(const counts *known, uint64_t count)
{
    BWI_SCOPED(bwi_query_clear) bw_query next = query_at(known, known->terms.count);
    BWI_SCOPED(bwi_query_clear) bw_query last = query_at(known, count - 1);
    const uint32_t notes = known->context->notes;
    bw_plan plan;
    const bool is_planned = bw_explain(&plan, known->counter, &last, known->context) == BW_OK;
    known->context->notes = notes;
    return (bwi_cost){bwi_progression_seconds(&known->counter->prepared, &next,
                                              &known->queries->stride, count - known->terms.count,
                                              known->context),
                      is_planned ? (double)count * plan.digits : 0};
}

static bw_status count_up_to(counts *known, uint64_t count)
{
    const bw_query *stride = &known->queries->stride;
    BWI_SCOPED(bwi_query_clear) bw_query next = query_at(known, known->terms.count);
    const bw_status status = bw_count_range(keep_count, known, known->counter, &next, stride,
                                            count - known->terms.count, known->context);
    /* The range has replaced the cause by "cancelled". */
    if (known->status == BW_LIMIT)
        return BWI_FAIL(known->context, BW_LIMIT, "the counts are too large to keep");
    return known->status != BW_OK ? known->status : status;
}

/* Counts that are all 0 may only be short of a far end, so nothing is fitted to them. */
static bw_status guess_from_counts(bw_recurrence *found, const bw_sequence *sequence,
                                   const progression *queries, bw_context *context)
{
    BWI_TRY_LOCAL(counts, known, sequence, queries, context);
    uint64_t count = FEWEST_COUNTS;
    while (count < MOST_PROMPT_COUNTS &&
           cost_up_to(&known, count + count / 2).seconds < PROMPT_SECONDS)
        count += count / 2;
    bw_status status = BW_OK;
    do {
        status = count_up_to(&known, count);
        if (status != BW_OK && (status != BW_LIMIT || known.terms.count == 0))
            return status;
        found->facts.known_terms = known.terms.count;
        BWI_TRY(known.has_value ? guess(found, &known.terms, context) : BW_OK);
        count += count / 2;
    } while (status == BW_OK && found->facts.spare_terms == 0 && count <= MOST_COUNTS &&
             cost_up_to(&known, count).seconds < LONGEST_RANGE_SECONDS);
    return BW_OK;
}

/* If all but so many counts are 0, those are the initial terms of a(n) = 0. The first counts could
 * only suggest a false recurrence, so there is no guess. */
static bw_status count_all(bw_recurrence *found, const bw_sequence *sequence,
                           const progression *queries, uint64_t count, bw_context *context)
{
    if (count > BWI_MAX_ORDER)
        return BWI_FAIL(context, BW_LIMIT,
                        "the sequence ends, but only after %" PRIu64
                        " terms, and a recurrence is limited to %d initial ones",
                        count, BWI_MAX_ORDER);
    BWI_TRY_LOCAL(counts, known, sequence, queries, context);
    if (count > 0)
        BWI_TRY(bwi_admit(context, cost_up_to(&known, count), "counting up to the sequence's end"));
    BWI_TRY(count_up_to(&known, count));
    BWI_SWAP(bwi_fractions, found->scalar.initial, known.terms);
    (void)snprintf(found->proof, BWI_PROOF_SIZE,
                   "the later ends are off the board or out of the moves' reach, and the earlier "
                   "ones were counted");
    return BW_OK;
}

static bw_status prove_or_guess(bw_recurrence *found, const bw_sequence *sequence, bool may_guess,
                                bw_context *context)
{
    BWI_TRY_LOCAL(progression, queries, sequence, mpz_get_ui(sequence->first), context);
    const uint64_t length =
        sequence->family == BW_PATHS
            ? bwi_paths_before_zeros(sequence->question, &queries.first, &queries.stride, context)
            : BWI_UNLIMITED;
    if (length != BWI_UNLIMITED)
        return count_all(found, sequence, &queries, length, context);
    const bw_status status = prove(found, sequence, context);
    if (status == BW_LIMIT && may_guess)
        return guess_from_counts(found, sequence, &queries, context);
    if (status != BW_LIMIT)
        return status;
    char cause[BWI_MESSAGE_SIZE];
    memcpy(cause, context->message, sizeof cause);
    return BWI_FAIL(context, BW_LIMIT,
                    "no recurrence can be proved: %.400s; --guess fits one to the first counts",
                    cause);
}

bw_status bwi_fit_sequence(bw_recurrence *found, const bw_sequence *sequence, bool may_guess,
                           bw_context *context)
{
    if (sequence->question == NULL && !may_guess)
        return BWI_FAIL(context, BW_LIMIT, "a list of terms proves no recurrence");
    const double allowed = context->max_seconds;
    if (may_guess && sequence->question != NULL && isfinite(allowed))
        context->max_seconds = fmin(allowed, PATIENCE_SECONDS);
    const bw_status status = sequence->question == NULL
                                 ? guess(found, &sequence->terms, context)
                                 : prove_or_guess(found, sequence, may_guess, context);
    context->max_seconds = allowed;
    const size_t known = found->facts.known_terms;
    if (status != BW_OK || (found->facts.is_proved && known == 0) || found->facts.spare_terms > 0)
        return status;
    return BWI_FAIL(context, BW_LIMIT, "no recurrence fits the %zu %s with terms to spare", known,
                    sequence->question != NULL ? "counts that come in good time"
                    : known == 1               ? "term"
                                               : "terms");
}
