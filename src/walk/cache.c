#include "walk/cache.h"

#include <math.h>

#include "base/context.h"
#include "base/memory.h"
#include "linear/system.h"
#include "walk/tuning.h"

/* The ends of a board of up to 64x64 never share a slot. */
enum { SLOT_SIDE = 64, SLOTS = SLOT_SIDE * SLOT_SIDE };

struct bwi_kept_residues {
    mpz_t modulus;
    bwi_residues *residues;
};

void bwi_end_cache_init(bwi_end_cache *cache)
{
    *cache =
        (bwi_end_cache){.slots = bwi_new(SLOTS, sizeof(bwi_entry *)), .pool = bwi_power_pool_new()};
    pthread_mutex_init(&cache->lock, NULL);
}

void bwi_end_cache_clear(bwi_end_cache *cache)
{
    for (size_t i = 0; i < SLOTS; i++)
        bwi_entry_release(cache->slots[i]);
    bwi_free(cache->slots);
    bwi_power_pool_free(cache->pool);
    pthread_mutex_destroy(&cache->lock);
}

static void free_sequence(bwi_linear_recurrence *sequence)
{
    if (sequence != NULL)
        bwi_recurrence_clear(sequence);
    bwi_free(sequence);
}

static void free_kept(bwi_kept_residues *kept)
{
    mpz_clear(kept->modulus);
    bwi_free(kept);
}

void bwi_entry_release(bwi_entry *entry)
{
    if (entry == NULL || atomic_fetch_sub(&entry->holders, 1) > 1)
        return;
    for (size_t i = 0; i < BWI_CACHED_MODULI && entry->residues[i] != NULL; i++) {
        bwi_kept_residues *kept = entry->residues[i];
        bwi_residues_free(kept->residues);
        free_kept(kept);
    }
    free_sequence(entry->sequence);
    bwi_walk_system_clear(&entry->model);
    bwi_free(entry);
}

double bwi_end_cache_budget(const bw_context *context, double bytes)
{
    return context->max_memory == 0 ? bytes
                                    : fmin(bytes, BWI_CACHE_SHARE * (double)context->max_memory);
}

static bwi_vector end_of(const bw_query *query)
{
    return query->has_end ? (bwi_vector){query->end_x, query->end_y} : (bwi_vector){0, 0};
}

static size_t slot_of(bwi_vector end)
{
    return (uint64_t)end.y % SLOT_SIDE * SLOT_SIDE + (uint64_t)end.x % SLOT_SIDE;
}

bwi_entry *bwi_end_cache_find(bwi_end_cache *cache, const bw_query *query, uint64_t horizon)
{
    const bwi_vector end = end_of(query);
    pthread_mutex_lock(&cache->lock);
    bwi_entry *entry = cache->slots[slot_of(end)];
    if (entry != NULL && entry->has_end == query->has_end && entry->end.x == end.x &&
        entry->end.y == end.y && horizon <= entry->model.horizon)
        entry->holders++;
    else
        entry = NULL;
    pthread_mutex_unlock(&cache->lock);
    return entry;
}

static void evict(bwi_end_cache *cache, size_t slot)
{
    bwi_entry *entry = cache->slots[slot];
    if (entry == NULL)
        return;
    cache->slots[slot] = NULL;
    cache->bytes -= entry->bytes;
    entry->bytes = 0;
    bwi_entry_release(entry);
}

/* Under the lock. The entry itself stays, however large: a plan is followed by its count. */
static void charge(bwi_end_cache *cache, bwi_entry *entry, double bytes, const bw_context *context)
{
    entry->bytes += bytes;
    cache->bytes += bytes;
    const double budget = fmax(entry->bytes, bwi_end_cache_budget(context, BWI_CACHE_BYTES));
    for (size_t tried = 0; tried < SLOTS && cache->bytes > budget; tried++) {
        cache->next_victim = (cache->next_victim + 1) % SLOTS;
        if (cache->slots[cache->next_victim] != entry)
            evict(cache, cache->next_victim);
    }
}

static void charge_if_cached(bwi_end_cache *cache, bwi_entry *entry, double bytes,
                             const bw_context *context)
{
    pthread_mutex_lock(&cache->lock);
    if (entry->bytes > 0)
        charge(cache, entry, bytes, context);
    pthread_mutex_unlock(&cache->lock);
}

bwi_entry *bwi_end_cache_add(bwi_end_cache *cache, const bw_query *query, bwi_walk_system model,
                             uint32_t notes, const bw_context *context)
{
    bwi_entry *entry = bwi_new(1, sizeof *entry);
    entry->model = model;
    entry->notes = notes;
    entry->has_end = query->has_end;
    entry->end = end_of(query);
    entry->holders = 2;
    const size_t slot = slot_of(entry->end);
    pthread_mutex_lock(&cache->lock);
    evict(cache, slot);
    cache->slots[slot] = entry;
    charge(cache, entry, (double)sizeof *entry + bwi_system_bytes(&model.system), context);
    pthread_mutex_unlock(&cache->lock);
    return entry;
}

static double sequence_bytes(const bwi_linear_recurrence *sequence)
{
    const slong order = bwi_recurrence_order(sequence);
    size_t words = 0;
    for (slong i = 0; i < sequence->preperiod + order; i++)
        words += 1 + (size_t)BWI_INTEGER_OVERHEAD_WORDS + (size_t)fmpz_size(sequence->terms + i);
    for (slong i = 0; i <= order; i++)
        words += 1 + (size_t)fmpz_size(sequence->polynomial->coeffs + i);
    return (double)(words * sizeof(ulong));
}

bw_status bwi_entry_find_sequence(bwi_entry *entry, bwi_end_cache *cache, bw_context *context)
{
    if (entry->sequence != NULL)
        return BW_OK;
    bwi_linear_recurrence *found = bwi_new(1, sizeof *found);
    bwi_recurrence_init(found);
    const bw_status status = bwi_recurrence_find(found, &entry->model.system, context);
    bwi_linear_recurrence *none = NULL;
    if (status == BW_OK && atomic_compare_exchange_strong(&entry->sequence, &none, found))
        charge_if_cached(cache, entry, sequence_bytes(found), context);
    else
        free_sequence(found);
    return status;
}

bwi_residues *bwi_entry_residues(bwi_entry *entry, const mpz_t modulus)
{
    for (size_t i = 0; i < BWI_CACHED_MODULI; i++) {
        const bwi_kept_residues *kept = entry->residues[i];
        if (kept != NULL && mpz_cmp(kept->modulus, modulus) == 0)
            return kept->residues;
    }
    return NULL;
}

bool bwi_entry_keep_residues(bwi_entry *entry, bwi_end_cache *cache, bwi_residues *residues,
                             const mpz_t modulus, const bw_context *context)
{
    bwi_kept_residues *kept = bwi_new(1, sizeof *kept);
    mpz_init_set(kept->modulus, modulus);
    kept->residues = residues;
    for (size_t i = 0; i < BWI_CACHED_MODULI; i++) {
        bwi_kept_residues *there = NULL;
        if (atomic_compare_exchange_strong(&entry->residues[i], &there, kept)) {
            charge_if_cached(cache, entry, bwi_residues_bytes(residues), context);
            return true;
        }
        if (mpz_cmp(there->modulus, modulus) == 0)
            break;
    }
    free_kept(kept);
    return false;
}
