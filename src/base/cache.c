#include "base/cache.h"

enum { SLOTS = 1 << BWI_CACHE_SLOT_BITS };
static const double MOST_CACHE_BYTES = 0x1p27, CACHE_SHARE = 0.125, TABLE_SHARE = 0.75;

void bwi_memo_add(bwi_memo *memo, void *item, bwi_free_fn free_item)
{
    bwi_memo_node *node = bwi_new(1, sizeof *node);
    *node = (bwi_memo_node){item, free_item, memo->newest};
    while (!atomic_compare_exchange_weak(&memo->newest, &node->older, node)) {
    }
}

void bwi_memo_clear(bwi_memo *memo)
{
    for (bwi_memo_node *node = memo->newest; node != NULL; node = memo->newest) {
        memo->newest = node->older;
        node->free_item(node->item);
        bwi_free(node);
    }
}

/* One lock serves every memo, so that a memo needs no setting up. It is not held during a claim. */
static pthread_mutex_t claims_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t claim_ended = PTHREAD_COND_INITIALIZER;

bwi_memo *bwi_memo_claim(bwi_memo *memo)
{
    pthread_mutex_lock(&claims_lock);
    while (memo->is_claimed)
        pthread_cond_wait(&claim_ended, &claims_lock);
    memo->is_claimed = true;
    pthread_mutex_unlock(&claims_lock);
    return memo;
}

void bwi_memo_unclaim(bwi_memo *const *claimed)
{
    pthread_mutex_lock(&claims_lock);
    (*claimed)->is_claimed = false;
    pthread_cond_broadcast(&claim_ended);
    pthread_mutex_unlock(&claims_lock);
}

void bwi_cache_init(bwi_cache *cache)
{
    *cache = (bwi_cache){.slots = NULL};
    pthread_mutex_init(&cache->lock, NULL);
}

void bwi_cache_clear(bwi_cache *cache)
{
    for (size_t i = 0; i < cache->slot_count; i++)
        bwi_cache_release(cache->slots[i]);
    bwi_free(cache->slots);
    pthread_mutex_destroy(&cache->lock);
}

void *bwi_cache_find(bwi_cache *cache, uint64_t hash, bwi_match_fn matches, const void *key)
{
    pthread_mutex_lock(&cache->lock);
    bwi_cached *item = cache->slots == NULL ? NULL : cache->slots[hash & (cache->slot_count - 1)];
    if (item != NULL && matches(item, key))
        item->holders++;
    else
        item = NULL;
    pthread_mutex_unlock(&cache->lock);
    return item;
}

static void evict(bwi_cache *cache, size_t slot)
{
    bwi_cached *item = cache->slots[slot];
    if (item == NULL)
        return;
    cache->slots[slot] = NULL;
    cache->bytes -= item->bytes;
    item->bytes = 0;
    bwi_cache_release(item);
}

static void add_slots(bwi_cache *cache, uint64_t hash)
{
    BWI_FREED bwi_cached **old = cache->slots;
    cache->slot_count = old == NULL ? 1 : SLOTS;
    cache->slots = bwi_new(cache->slot_count, sizeof(bwi_cached *));
    if (old == NULL)
        cache->first_hash = hash;
    else
        cache->slots[cache->first_hash % SLOTS] = old[0];
}

void bwi_cache_add(bwi_cache *cache, uint64_t hash, bwi_cached *item, bwi_free_fn free_item)
{
    *item = (bwi_cached){.free_item = free_item, .holders = 2, .bytes = sizeof *item};
    pthread_mutex_lock(&cache->lock);
    if (cache->slot_count < SLOTS)
        add_slots(cache, hash);
    evict(cache, hash % cache->slot_count);
    cache->slots[hash % cache->slot_count] = item;
    cache->bytes += item->bytes;
    pthread_mutex_unlock(&cache->lock);
}

void bwi_cache_charge(bwi_cache *cache, bwi_cached *item, double bytes, const bw_context *context)
{
    pthread_mutex_lock(&cache->lock);
    if (item->bytes > 0) {
        item->bytes += bytes;
        cache->bytes += bytes;
    }
    const double budget = fmax(item->bytes, bwi_cache_budget(context));
    for (size_t tried = 0; tried < SLOTS && item->bytes > 0 && cache->bytes > budget; tried++) {
        cache->next_victim = (cache->next_victim + 1) % cache->slot_count;
        if (cache->slots[cache->next_victim] != item)
            evict(cache, cache->next_victim);
    }
    pthread_mutex_unlock(&cache->lock);
}

void bwi_cache_release(bwi_cached *item)
{
    if (item != NULL && atomic_fetch_sub(&item->holders, 1) == 1)
        item->free_item(item);
}

static double whole_limit(const bw_context *context)
{
    return context->max_memory == 0 ? INFINITY
                                    : (double)context->max_memory * (context->fellows + 1);
}

double bwi_cache_budget(const bw_context *context)
{
    return fmin(MOST_CACHE_BYTES, CACHE_SHARE * whole_limit(context));
}

double bwi_table_budget(const bw_context *context)
{
    return fmin(BWI_MOST_TABLE_BYTES, TABLE_SHARE * whole_limit(context));
}
