/* A sequence modulo M straight from its system, with no recurrence over the integers. */
#include <math.h>

#include "base/context.h"
#include "base/memory.h"
#include "linear/system.h"
#include "linear/table/table.h"
#include "linear/table/word_terms.h"
#include "recurrence/modular/finder.h"
#include "recurrence/modular/residue_class.h"

/* The search for one strand's recurrence. */
typedef struct {
    size_t bound; /* on its order; 0 if it is the zero strand */
    ulong *terms;
    bwi_finder *finder;
} strand_search;

typedef struct {
    const bwi_system *system;
    const bwi_ring *ring;
    strand_search *strands;
    uint64_t made; /* terms of the whole sequence */
    size_t rounds; /* terms of each strand that are wanted before the finders next read */
    bool proved;
    bw_context *context;
} search;

/* A^period maps the class to itself, so the class's size is a bound. So is order_bound over the
 * period, rounded up: A is similar to A times a period-th root of unity, so its minimal polynomial
 * is a power of x times a polynomial in x^period. */
static size_t strand_bound(const bwi_system *system, uint32_t class)
{
    if (!bwi_class_has_ends(system, class))
        return 0;
    const size_t size = bwi_class_size(system, class);
    return FLINT_MIN(size, bwi_strand_order(system->order_bound, system->period));
}

/* Lets the finders read, and works out how many terms their proofs now need: see finder.h. */
static bw_status read_terms(search *job)
{
    size_t needed = 0;
    for (uint32_t class = 0; class < job->system->period; class ++) {
        const strand_search *strand = &job->strands[class];
        if (strand->bound == 0)
            continue;
        BWI_TRY(bwi_finder_read(strand->finder, strand->terms,
                                FLINT_MIN(job->rounds, 2 * strand->bound), job->context));
        const size_t order = bwi_finder_order(strand->finder);
        if (order > strand->bound)
            return BWI_FAIL(
                job->context, BW_MISMATCH,
                "the terms modulo M have no recurrence of the order that the graph allows");
        needed = FLINT_MAX(needed, strand->bound + order);
    }
    job->proved = needed <= job->rounds;
    job->rounds = needed;
    return BW_OK;
}

static bw_status take_element(search *job, const ulong *term)
{
    const uint32_t period = job->system->period;
    const strand_search *strand = &job->strands[job->made % period];
    const size_t index = job->made++ / period;
    if (index < 2 * strand->bound)
        bwi_ring_copy(strand->terms + index * job->ring->width, term, 1, job->ring);
    return job->made == job->rounds * period ? read_terms(job) : BW_OK;
}

static bw_status step_words(search *job)
{
    bwi_word_terms *source = bwi_word_terms_new(job->system, job->ring->word.n);
    bw_status status = BW_OK;
    while (status == BW_OK && !job->proved) {
        const size_t count = job->rounds * job->system->period - job->made;
        uint64_t *terms = bwi_new(count, sizeof(uint64_t));
        status = bwi_word_terms_next(terms, source, count, job->context);
        for (size_t i = 0; i < count && status == BW_OK; i++)
            status = take_element(job, &(ulong){terms[i]});
        bwi_free(terms);
    }
    bwi_word_terms_free(source);
    return status;
}

/* Stops the stream once the proof is complete. */
static bw_status take_integer(void *data, const mpz_t term)
{
    search *job = data;
    ulong *element = bwi_ring_vector(1, job->ring);
    bwi_ring_set(element, term, job->ring);
    const bw_status status = take_element(job, element);
    bwi_free(element);
    return status == BW_OK && job->proved ? BW_CANCELLED : status;
}

static bwi_progression all_terms(const bwi_system *system, size_t largest_bound)
{
    return (bwi_progression){0, 1, 2 * largest_bound * system->period};
}

static bw_status step_integers(search *job)
{
    const bw_status status =
        bwi_table_stream(take_integer, job, job->system, all_terms(job->system, job->rounds),
                         job->ring->modulus, job->context);
    return job->proved ? BW_OK : status;
}

static bw_status find_strands(bwi_residues *residues, const bwi_system *system, bw_context *context)
{
    const bwi_ring *ring = &residues->ring;
    search job = {.system = system,
                  .ring = ring,
                  .strands = bwi_new(system->period, sizeof(strand_search)),
                  .context = context};
    bwi_factors factors;
    bwi_finder_factors(&factors, ring->modulus);
    for (uint32_t class = 0; class < system->period; class ++) {
        const size_t bound = strand_bound(system, class);
        if (bound > 0)
            job.strands[class] = (strand_search){bound, bwi_ring_vector(2 * bound, ring),
                                                 bwi_finder_new(ring, &factors)};
        job.rounds = FLINT_MAX(job.rounds, bound);
    }
    bwi_factors_clear(&factors);

    bw_status status = BW_OK;
    if (job.rounds > 0)
        status = ring->word.n != 0 ? step_words(&job) : step_integers(&job);

    for (uint32_t class = 0; class < system->period; class ++) {
        const strand_search *strand = &job.strands[class];
        if (strand->bound == 0)
            continue;
        if (status == BW_OK) {
            ulong *rule = bwi_finder_rule(strand->finder);
            bwi_strand_init(&residues->strands[class], rule, strand->terms,
                            bwi_finder_order(strand->finder), ring, residues->pool);
            bwi_free(rule);
        }
        bwi_finder_free(strand->finder);
        bwi_free(strand->terms);
    }
    bwi_free(job.strands);
    return status;
}

static bool is_all_zero(const bwi_system *system, const mpz_t modulus)
{
    return system->states == 0 || mpz_cmp_ui(modulus, 1) == 0;
}

bw_status bwi_residues_from_system(bwi_residues **residues, const bwi_system *system,
                                   const mpz_t modulus, bwi_power_pool *pool, bw_context *context)
{
    if (is_all_zero(system, modulus)) {
        *residues = bwi_residues_new(modulus, 1, pool);
        return BW_OK;
    }
    BWI_TRY(bwi_admit(context, bwi_residues_from_system_cost(system, modulus),
                      "finding the recurrence modulo M"));
    bwi_residues *found = bwi_residues_new(modulus, system->period, pool);
    const bw_status status = find_strands(found, system, context);
    if (status == BW_OK)
        *residues = found;
    else
        bwi_residues_free(found);
    return status;
}

bwi_cost bwi_residues_from_system_cost(const bwi_system *system, const mpz_t modulus)
{
    if (is_all_zero(system, modulus))
        return (bwi_cost){0, 0};
    size_t largest = 0;
    double total = 0;
    for (uint32_t class = 0; class < system->period; class ++) {
        const size_t bound = strand_bound(system, class);
        largest = FLINT_MAX(largest, bound);
        total += (double)bound;
    }
    const bwi_progression indexes = all_terms(system, largest);
    const bwi_cost stepping =
        mpz_fits_ulong_p(modulus)
            ? bwi_word_terms_cost(system, mpz_get_ui(modulus), (double)indexes.count)
            : bwi_table_stream_cost(system, indexes, modulus, 1);
    const bwi_cost finding = bwi_finder_cost(modulus, (double)largest);
    const double strands = total / fmax(1, (double)largest);
    const double strand_seconds = 1.5 * total * (double)largest * bwi_ring_dot_seconds(modulus);
    const double strand_bytes =
        (7 * total + (double)indexes.count / 2) * bwi_ring_element_bytes(modulus);
    return (bwi_cost){stepping.seconds + strands * finding.seconds + strand_seconds,
                      stepping.bytes + strands * finding.bytes + strand_bytes};
}
