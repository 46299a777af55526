/* A sequence modulo M straight from its system, with no recurrence over the integers. */
#include <math.h>

#include "base/context.h"
#include "base/memory.h"
#include "linear/system.h"
#include "linear/table/table.h"
#include "recurrence/modular/finder.h"
#include "recurrence/modular/residues.h"

/* The search for one class's recurrence. */
typedef struct {
    size_t bound; /* on its order; 0 if its terms are all 0 */
    ulong *terms;
    bwi_finder *finder;
} class_search;

typedef struct {
    const bwi_system *system;
    const bwi_ring *ring;
    class_search *classes;
    uint64_t made; /* terms of the whole sequence */
    size_t rounds; /* terms of each class that are wanted before the finders next read */
    bool proved;
    bw_context *context;
} search;

/* For a bound that holds on every class. */
static size_t class_bound(const bwi_system *system, uint32_t c, uint32_t bound)
{
    return bwi_class_has_ends(system, c) ? FLINT_MIN(bwi_class_size(system, c), bound) : 0;
}

/* Lets the finders read, and works out how many terms their proofs now need: see finder.h. */
static bw_status read_terms(search *s)
{
    size_t needed = 0;
    for (uint32_t c = 0; c < s->system->period; c++) {
        const class_search *class = &s->classes[c];
        if (class->bound == 0)
            continue;
        BWI_TRY(bwi_finder_read(class->finder, class->terms, FLINT_MIN(s->rounds, 2 * class->bound),
                                s->context));
        const size_t order = bwi_finder_order(class->finder);
        if (order > class->bound)
            return BWI_FAIL(
                s->context, BW_MISMATCH,
                "the terms modulo M have no recurrence of the order that the graph allows");
        needed = FLINT_MAX(needed, class->bound + order);
    }
    s->proved = needed <= s->rounds;
    s->rounds = needed;
    return BW_OK;
}

/* Stops the stream once the proof is complete. */
static bw_status take_term(void *data, const mpz_t term)
{
    search *s = data;
    const uint32_t period = s->system->period;
    const class_search *class = &s->classes[s->made % period];
    const size_t index = s->made++ / period;
    if (index < 2 * class->bound)
        bwi_ring_set_reduced(class->terms + index * s->ring->width, term, s->ring);
    if (s->made == s->rounds * period)
        BWI_TRY(read_terms(s));
    return s->proved ? BW_CANCELLED : BW_OK;
}

static bwi_progression all_terms(const bwi_system *system, size_t largest_bound)
{
    return (bwi_progression){0, 1, 2 * largest_bound * system->period};
}

static bw_status stream_terms(search *s)
{
    const bw_status status = bwi_table_stream(
        take_term, s, s->system, all_terms(s->system, s->rounds), s->ring->modulus, s->context);
    return s->proved ? BW_OK : status;
}

static bw_status find_classes(bwi_residues *residues, const bwi_system *system, bw_context *context)
{
    const bwi_ring *ring = &residues->ring;
    search s = {.system = system,
                .ring = ring,
                .classes = bwi_new(system->period, sizeof(class_search)),
                .context = context};
    bwi_factors factors;
    bwi_finder_factors(&factors, ring->modulus);
    const uint32_t any_bound = bwi_class_order_bound(system);
    for (uint32_t c = 0; c < system->period; c++) {
        const size_t bound = class_bound(system, c, any_bound);
        if (bound > 0)
            s.classes[c] = (class_search){bound, bwi_ring_vector(2 * bound, ring),
                                          bwi_finder_new(ring, &factors)};
        s.rounds = FLINT_MAX(s.rounds, bound);
    }
    bwi_factors_clear(&factors);

    bw_status status = BW_OK;
    if (s.rounds > 0)
        status = stream_terms(&s);

    for (uint32_t c = 0; c < system->period; c++) {
        const class_search *class = &s.classes[c];
        if (class->bound == 0)
            continue;
        if (status == BW_OK) {
            ulong *rule = bwi_finder_rule(class->finder);
            bwi_residues_set_class(residues, c, rule, class->terms,
                                   bwi_finder_order(class->finder));
            bwi_free(rule);
        }
        bwi_finder_free(class->finder);
        bwi_free(class->terms);
    }
    bwi_free(s.classes);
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
    const bw_status status = find_classes(found, system, context);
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
    const uint32_t any_bound = bwi_class_order_bound(system);
    for (uint32_t c = 0; c < system->period; c++) {
        const size_t bound = class_bound(system, c, any_bound);
        largest = FLINT_MAX(largest, bound);
        total += (double)bound;
    }
    const bwi_progression indexes = all_terms(system, largest);
    const bwi_cost stepping = bwi_table_stream_cost(system, indexes, modulus, 1);
    const bwi_cost finding = bwi_finder_cost(modulus, (double)largest);
    const double classes = total / fmax(1, (double)largest);
    const double class_seconds = 1.5 * total * (double)largest * bwi_ring_dot_seconds(modulus);
    const double class_bytes =
        (7 * total + (double)indexes.count / 2) * bwi_ring_element_bytes(modulus);
    return (bwi_cost){stepping.seconds + classes * finding.seconds + class_seconds,
                      stepping.bytes + classes * finding.bytes + class_bytes};
}
