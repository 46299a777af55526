/* What the queries of a batch share: for each end its model, and the recurrences found for it.
 * Everything here may be called from several threads. None waits for another's set-up: two may do
 * the same work, and then one result is dropped. */
#ifndef BW_WALK_CACHE_H
#define BW_WALK_CACHE_H

#include <pthread.h>
#include <stdatomic.h>

#include "board/graph/walk_system.h"
#include "recurrence/modular/residues.h"

/* A batch has its own modulus, and that of its checks. */
enum { BWI_CACHED_MODULI = 2 };

typedef struct bwi_kept_residues bwi_kept_residues;

typedef struct {
    bwi_walk_system model;
    uint32_t notes;
    bool has_end;
    bwi_vector end;
    /* Each is set once, and then stays until the entry goes. */
    _Atomic(bwi_linear_recurrence *) sequence;
    _Atomic(bwi_kept_residues *) residues[BWI_CACHED_MODULI];
    _Atomic uint64_t spent_nanoseconds;    /* on methods that need no recurrence */
    _Atomic uint64_t unbilled_nanoseconds; /* of its model, until a count answers for them */
    _Atomic double bits_per_move; /* of long walks whose count grows exponentially; 0 if unknown */
    _Atomic uint32_t holders;
    double bytes; /* under the cache's lock; 0 once it is evicted */
} bwi_entry;

typedef struct {
    pthread_mutex_t lock;
    bwi_entry **slots;
    size_t next_victim;
    double bytes;
    bwi_power_pool *pool;
} bwi_end_cache;

void bwi_end_cache_init(bwi_end_cache *cache);
void bwi_end_cache_clear(bwi_end_cache *cache);

/* An entry for the query's end that holds up to `horizon`, or NULL. Release it after use. */
bwi_entry *bwi_end_cache_find(bwi_end_cache *cache, const bw_query *query, uint64_t horizon);

/* Takes over the model. Release the entry after use. */
bwi_entry *bwi_end_cache_add(bwi_end_cache *cache, const bw_query *query, bwi_walk_system model,
                             uint32_t notes, const bw_context *context);

/* Accepts NULL. */
void bwi_entry_release(bwi_entry *entry);

/* Finds the entry's sequence, unless it has one. */
bw_status bwi_entry_find_sequence(bwi_entry *entry, bwi_end_cache *cache, bw_context *context);

/* The entry's residues modulo this, or NULL. */
bwi_residues *bwi_entry_residues(bwi_entry *entry, const mpz_t modulus);

/* Hands them over if the entry has room. If not, false, and they remain the caller's. */
bool bwi_entry_keep_residues(bwi_entry *entry, bwi_end_cache *cache, bwi_residues *residues,
                             const mpz_t modulus, const bw_context *context);

/* Time in a form that threads can add up. An hour is as good as more. */
static inline uint64_t bwi_nanoseconds(double seconds)
{
    return (uint64_t)(1e9 * (seconds < 3600 ? seconds : 3600));
}

/* The lesser of `bytes` and a share of --max-memory. */
double bwi_end_cache_budget(const bw_context *context, double bytes);

#endif
