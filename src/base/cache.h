/* What the queries of a batch share. Any number of threads may call at once, and none waits for
 * another's work: two may then build the same thing, unless they claim its memo first. */
#ifndef BW_BASE_CACHE_H
#define BW_BASE_CACHE_H

#include "base/cost.h"

#include <pthread.h>

typedef bool (*bwi_match_fn)(const void *item, const void *key);
typedef void (*bwi_free_fn)(void *item);

/* ---- Memo: a few items that stay until it is cleared. Finding one takes no lock. ---- */

typedef struct bwi_memo_node {
    void *item;
    bwi_free_fn free_item;
    struct bwi_memo_node *older;
} bwi_memo_node;

/* All zeros is empty. */
typedef struct {
    _Atomic(bwi_memo_node *) newest;
    bool is_claimed;
} bwi_memo;

/* The newest item that matches, or NULL. With no `matches`, any does. */
static inline void *bwi_memo_find(const bwi_memo *memo, bwi_match_fn matches, const void *key)
{
    for (const bwi_memo_node *node = memo->newest; node != NULL; node = node->older)
        if (matches == NULL || matches(node->item, key))
            return node->item;
    return NULL;
}

void bwi_memo_add(bwi_memo *memo, void *item, bwi_free_fn free_item);
void bwi_memo_clear(bwi_memo *memo);

/* For an item that is too large to hold twice: claim the memo, look for it again, and only then
 * build it. A claim waits for any other on that memo. Scope it with bwi_memo_unclaim. */
bwi_memo *bwi_memo_claim(bwi_memo *memo);
void bwi_memo_unclaim(bwi_memo *const *claimed);

/* ---- Cache: many items, of which some go when they pass a budget of memory ---- */

/* The first member of an item. It lives until the cache and every holder have let it go. */
typedef struct {
    bwi_free_fn free_item;
    _Atomic uint32_t holders;
    double bytes; /* under the cache's lock; 0 once it is evicted */
} bwi_cached;

/* Items whose hashes differ in this many low bits never displace one another. */
enum { BWI_CACHE_SLOT_BITS = 12 };

typedef struct {
    pthread_mutex_t lock;
    bwi_cached **slots;
    size_t slot_count; /* 1 until a second item comes, since most counts are asked alone */
    uint64_t first_hash;
    size_t next_victim;
    double bytes;
} bwi_cache;

void bwi_cache_init(bwi_cache *cache);
void bwi_cache_clear(bwi_cache *cache);

/* The item, or NULL. After this or the next call, the caller holds it until bwi_cache_release. */
void *bwi_cache_find(bwi_cache *cache, uint64_t hash, bwi_match_fn matches, const void *key);
void bwi_cache_add(bwi_cache *cache, uint64_t hash, bwi_cached *item, bwi_free_fn free_item);

/* Records that an item has grown. Others go if need be, but it stays, however large. */
void bwi_cache_charge(bwi_cache *cache, bwi_cached *item, double bytes, const bw_context *context);

/* Accepts NULL. */
void bwi_cache_release(bwi_cached *item);

/* The most that one cache may hold; and the tables that a batch has paid for, which gain more. */
double bwi_cache_budget(const bw_context *context);
double bwi_table_budget(const bw_context *context);

#define BWI_MOST_TABLE_BYTES 0x1p29

/* Of what all the workers of a batch will use: each bears an equal part of the memory. */
static inline bwi_cost bwi_shared_cost(const bw_context *context, bwi_cost cost)
{
    return (bwi_cost){cost.seconds, cost.bytes / (context->fellows + 1)};
}

/* ---- Ski rental: a table is built once the queries have paid as much for want of it. A batch then
 * takes at most about twice as long as it need have, and a lone query builds nothing. ---- */

/* All zeros has paid nothing. */
typedef struct {
    _Atomic uint64_t nanoseconds;
} bwi_rent;

/* An hour is as good as more. */
static inline void bwi_rent_pay(bwi_rent *rent, double seconds)
{
    atomic_fetch_add_explicit(&rent->nanoseconds,
                              (uint64_t)(1e9 * (seconds < 3600 ? seconds : 3600)),
                              memory_order_relaxed);
}

static inline double bwi_rent_paid(const bwi_rent *rent)
{
    return 1e-9 * (double)rent->nanoseconds;
}

/* What is left to pay of a price in seconds. */
static inline double bwi_rent_owed(const bwi_rent *rent, double price)
{
    const double owed = price - bwi_rent_paid(rent);
    return owed > 0 ? owed : 0;
}

#endif
