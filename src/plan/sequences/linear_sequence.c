#include "plan/sequences/linear_sequence.h"

#include "base/context.h"

/* From this index on, the bits of terms that grow exponentially are in proportion to it. */
static const double STEADY_GROWTH_STEPS = 1024;

/* What it takes to factor a modulus of several words. */
#define FACTORING_SECONDS (1e6 * BWI_RATE(operation))

static void free_sequence(void *item)
{
    bwi_linear_sequence *sequence = item;
    bwi_memo_clear(&sequence->residues);
    bwi_memo_clear(&sequence->recurrence);
    bwi_walk_system_clear(&sequence->model);
    bwi_free(sequence);
}

bwi_linear_sequence *bwi_sequence_new(bwi_sequence_store *store, bwi_walk_system *model)
{
    bwi_linear_sequence *sequence = bwi_new(1, sizeof *sequence);
    sequence->cached = (bwi_cached){.free_item = free_sequence, .holders = 1};
    sequence->store = store;
    sequence->model = *model;
    *model = (bwi_walk_system){0};
    return sequence;
}

void bwi_sequence_keep(bwi_linear_sequence *sequence, uint64_t hash, const bw_context *context)
{
    bwi_cache *cache = &sequence->store->cache;
    bwi_cache_add(cache, hash, &sequence->cached, free_sequence);
    bwi_cache_charge(cache, &sequence->cached,
                     (double)sizeof *sequence + bwi_system_bytes(&sequence->model.system), context);
}

uint64_t bwi_sequence_order(const bwi_linear_sequence *sequence)
{
    const bwi_linear_recurrence *recurrence = bwi_sequence_recurrence(sequence);
    return recurrence != NULL ? (uint64_t)bwi_recurrence_order(recurrence)
                              : sequence->model.system.order_bound;
}

static bool has_modulus(const void *item, const void *modulus)
{
    return mpz_cmp(((const bwi_residues *)item)->ring.modulus, modulus) == 0;
}

bool bwi_sequence_is_solved(const bwi_linear_sequence *sequence, mpz_srcptr modulus)
{
    return bwi_sequence_recurrence(sequence) != NULL ||
           (modulus != NULL && bwi_memo_find(&sequence->residues, has_modulus, modulus) != NULL);
}

/* A modulus of many words can make the integer recurrence the cheaper way to the residues. The
 * other way begins by factoring the modulus, and so does its cost function. */
static bool goes_by_integers(const bwi_linear_sequence *sequence, mpz_srcptr modulus,
                             uint32_t threads)
{
    if (modulus == NULL || bwi_sequence_recurrence(sequence) != NULL)
        return true;
    if (mpz_size(modulus) == 1)
        return false;
    const bwi_system *system = &sequence->model.system;
    const double seconds = bwi_recurrence_find_cost(system, threads).seconds;
    return seconds < FACTORING_SECONDS ||
           seconds < bwi_residues_from_system_cost(system, modulus).seconds;
}

bwi_cost bwi_sequence_solve_cost(const bwi_linear_sequence *sequence, mpz_srcptr modulus,
                                 uint32_t threads)
{
    if (bwi_sequence_is_solved(sequence, modulus))
        return (bwi_cost){0, 0};
    return goes_by_integers(sequence, modulus, threads)
               ? bwi_recurrence_find_cost(&sequence->model.system, threads)
               : bwi_residues_from_system_cost(&sequence->model.system, modulus);
}

static void free_recurrence(void *recurrence)
{
    bwi_recurrence_clear(recurrence);
    bwi_free(recurrence);
}

static double recurrence_bytes(const bwi_linear_recurrence *recurrence)
{
    const slong order = bwi_recurrence_order(recurrence);
    const slong stored = recurrence->preperiod + order;
    slong words = 0;
    for (slong i = 0; i < stored; i++)
        words += (slong)fmpz_size(recurrence->terms + i);
    for (slong i = 0; i <= order; i++)
        words += (slong)fmpz_size(recurrence->polynomial->coeffs + i);
    return (double)words * sizeof(ulong) + (double)(stored + order) * BWI_HEAP_BLOCK_BYTES;
}

bw_status bwi_sequence_solve(bwi_linear_sequence *sequence, bw_context *context)
{
    if (bwi_sequence_recurrence(sequence) != NULL)
        return BW_OK;
    bwi_linear_recurrence *found = bwi_new(1, sizeof *found);
    bwi_recurrence_init(found);
    const bw_status status = bwi_recurrence_find(found, &sequence->model.system, context);
    if (status != BW_OK) {
        free_recurrence(found);
        return status;
    }
    bwi_memo_add(&sequence->recurrence, found, free_recurrence);
    sequence->bits_per_step = 0;
    bwi_cache_charge(&sequence->store->cache, &sequence->cached, recurrence_bytes(found), context);
    return BW_OK;
}

static void free_residues(void *residues)
{
    bwi_residues_free(residues);
}

bw_status bwi_sequence_residues(bwi_residues **residues, bwi_linear_sequence *sequence,
                                const mpz_t modulus, bw_context *context)
{
    *residues = bwi_memo_find(&sequence->residues, has_modulus, modulus);
    if (*residues != NULL)
        return BW_OK;
    bwi_sequence_store *store = sequence->store;
    if (goes_by_integers(sequence, modulus, context->threads)) {
        BWI_TRY(bwi_sequence_solve(sequence, context));
        BWI_TRY(bwi_residues_from_recurrence(residues, bwi_sequence_recurrence(sequence), modulus,
                                             &store->pool, context));
    } else {
        BWI_TRY(bwi_residues_from_system(residues, &sequence->model.system, modulus, &store->pool,
                                         context));
    }
    bwi_memo_add(&sequence->residues, *residues, free_residues);
    bwi_cache_charge(&store->cache, &sequence->cached, bwi_residues_bytes(*residues), context);
    return BW_OK;
}

/* An estimate takes passes over the system, so a batch of far terms keeps its slope. */
double bwi_sequence_bits(bwi_linear_sequence *sequence, const bwi_term_index *k)
{
    const bwi_system *system = &sequence->model.system;
    const bwi_linear_recurrence *recurrence = bwi_sequence_recurrence(sequence);
    const double steps = bwi_index_estimate(k);
    const bool is_far = steps >= STEADY_GROWTH_STEPS && isfinite(steps);
    if (is_far && sequence->bits_per_step > 0)
        return steps * sequence->bits_per_step;
    double bits = recurrence != NULL
                      ? bwi_recurrence_term_bits(recurrence, steps, bwi_index_bits(k))
                      : bwi_system_bits(system, steps);
    if (recurrence == NULL && !isfinite(bits))
        bits = bwi_system_slow_bits(system, bwi_index_bits(k));
    if (is_far && isinf(bwi_system_slow_bits(system, FLINT_BITS)))
        sequence->bits_per_step = bits / steps;
    return bits;
}
