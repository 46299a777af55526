#include "plan/sequences/linear_sequence.h"

/* From this index on, the bits of terms that grow exponentially are in proportion to it. */
static const double STEADY_GROWTH_STEPS = 1024;

/* What it takes to factor a modulus of several words. */
#define FACTORING_SECONDS (1e6 * BWI_RATE(operation))

static void free_sequence(void *item)
{
    bwi_linear_sequence *sequence = item;
    bwi_memo_clear(&sequence->laws);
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

/* The residues of a given sequence come straight from it, so they can check its exact terms. */
static const bwi_rational_recurrence *recurrence_for(const bwi_linear_sequence *sequence,
                                                     mpz_srcptr modulus)
{
    return modulus != NULL && sequence->given != NULL ? NULL : bwi_sequence_recurrence(sequence);
}

uint64_t bwi_sequence_order(const bwi_linear_sequence *sequence, mpz_srcptr modulus)
{
    const bwi_rational_recurrence *recurrence = recurrence_for(sequence, modulus);
    return recurrence != NULL ? (uint64_t)bwi_recurrence_order(&recurrence->integers)
                              : sequence->model.system.order_bound;
}

static bool has_modulus(const void *item, const void *modulus)
{
    return mpz_cmp(((const bwi_residues *)item)->ring.modulus, modulus) == 0;
}

bool bwi_sequence_is_solved(const bwi_linear_sequence *sequence, mpz_srcptr modulus)
{
    return recurrence_for(sequence, modulus) != NULL ||
           (modulus != NULL && bwi_memo_find(&sequence->residues, has_modulus, modulus) != NULL);
}

/* A modulus of many words can make the integer recurrence the cheaper way to the residues. The
 * other way begins by factoring the modulus, and so does its plan. */
bwi_table_plan bwi_sequence_solve_plan(const bwi_linear_sequence *sequence, mpz_srcptr modulus,
                                       uint32_t threads)
{
    const bwi_system *system = &sequence->model.system;
    if (sequence->given != NULL)
        return (bwi_table_plan){.layout.modulus = modulus,
                                .cost = modulus != NULL
                                            ? bwi_residues_given_cost(sequence->given, modulus)
                                            : bwi_rational_given_cost(sequence->given)};
    if (modulus != NULL && mpz_size(modulus) == 1)
        return bwi_residues_find_plan(system, modulus);
    const bwi_table_plan exact = bwi_recurrence_find_plan(system, threads);
    if (modulus == NULL || exact.cost.seconds < FACTORING_SECONDS)
        return exact;
    const bwi_table_plan modular = bwi_residues_find_plan(system, modulus);
    return exact.cost.seconds < modular.cost.seconds ? exact : modular;
}

static void free_recurrence(void *recurrence)
{
    bwi_rational_recurrence_clear(recurrence);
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

static bw_status find_recurrence(bwi_linear_sequence *sequence, const bwi_table_plan *plan,
                                 bw_context *context)
{
    BWI_LOCAL(bwi_rational_recurrence, found);
    BWI_TRY(sequence->given != NULL ? bwi_rational_from_given(&found, sequence->given, context)
                                    : bwi_rational_find(&found, *plan, context));
    bwi_cache_charge(&sequence->store->cache, &sequence->cached, recurrence_bytes(&found.integers),
                     context);
    bwi_memo_add(&sequence->recurrence, bwi_duplicate(&found, 1, sizeof found), free_recurrence);
    bwi_rational_recurrence_init(&found);
    sequence->bits_per_step = 0;
    return BW_OK;
}

static void keep_residues(bwi_linear_sequence *sequence, bwi_residues *residues,
                          const bw_context *context)
{
    bwi_memo_add(&sequence->residues, residues, bwi_residues_free);
    bwi_cache_charge(&sequence->store->cache, &sequence->cached, bwi_residues_bytes(residues),
                     context);
}

/* Another thread may have done it since the plan was made. */
bw_status bwi_sequence_solve(bwi_linear_sequence *sequence, const bwi_table_plan *plan,
                             bw_context *context)
{
    if (bwi_sequence_is_solved(sequence, plan->layout.modulus))
        return BW_OK;
    if (plan->layout.modulus == NULL)
        return find_recurrence(sequence, plan, context);
    bwi_residues *residues = NULL;
    bwi_power_pool *pool = &sequence->store->pool;
    BWI_TRY(sequence->given != NULL ? bwi_residues_from_given(&residues, sequence->given,
                                                              plan->layout.modulus, pool, context)
                                    : bwi_residues_find(&residues, *plan, pool, context));
    keep_residues(sequence, residues, context);
    return BW_OK;
}

bw_status bwi_sequence_residues(bwi_residues **residues, bwi_linear_sequence *sequence,
                                const mpz_t modulus, bw_context *context)
{
    *residues = bwi_memo_find(&sequence->residues, has_modulus, modulus);
    if (*residues != NULL)
        return BW_OK;
    const bwi_rational_recurrence *recurrence = bwi_sequence_recurrence(sequence);
    BWI_TRY(bwi_residues_from_recurrence(residues, &recurrence->integers, modulus,
                                         &sequence->store->pool, context));
    bwi_residues_divide(*residues, recurrence->first, recurrence->step);
    keep_residues(sequence, *residues, context);
    return BW_OK;
}

/* An estimate takes passes over the system, so a batch of far terms keeps its slope. */
double bwi_sequence_bits(bwi_linear_sequence *sequence, const bwi_term_index *k)
{
    const bwi_system *system = &sequence->model.system;
    const bwi_rational_recurrence *recurrence = bwi_sequence_recurrence(sequence);
    const double steps = bwi_index_estimate(k);
    const bool is_far = steps >= STEADY_GROWTH_STEPS && isfinite(steps);
    if (is_far && sequence->bits_per_step > 0)
        return steps * sequence->bits_per_step;
    double bits =
        recurrence != NULL
            ? fmax(bwi_recurrence_term_bits(&recurrence->integers, steps, bwi_index_bits(k)),
                   bwi_rational_step_bits(recurrence, steps))
            : bwi_system_bits(system, steps);
    if (recurrence == NULL && !isfinite(bits))
        bits = bwi_system_slow_bits(system, bwi_index_bits(k));
    if (is_far && isinf(bwi_system_slow_bits(system, FLINT_BITS)))
        sequence->bits_per_step = bits / steps;
    return bits;
}
