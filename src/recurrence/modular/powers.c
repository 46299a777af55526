#include "recurrence/modular/powers.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

#include "base/context.h"
#include "base/memory.h"
#include "recurrence/modular/cycle.h"
#include "recurrence/modular/tuning.h"
#include "recurrence/modular/windows.h"

static const char WORK[] = "a term of the recurrence modulo M";

/* A table never changes once it is published. One that is replaced may still be in use, so it stays
 * until the entry goes. */
typedef struct published {
    bwi_windows windows;
    struct published *older;
} published;

struct bwi_powers {
    bwi_quotient quotient;
    bwi_power_pool *pool;
    _Atomic(published *) table;
    _Atomic(bwi_cycle *) cycle;

    /* The exponents asked for so far, of those that a table could serve. */
    atomic_uint_fast64_t calls, total_bits, longest;

    /* Under the pool's lock. */
    bwi_powers *next;
    size_t users;
    double table_bytes;
};

struct bwi_power_pool {
    pthread_mutex_t lock;
    bwi_powers *first;
    double table_bytes;
};

bwi_power_pool *bwi_power_pool_new(void)
{
    bwi_power_pool *pool = bwi_new(1, sizeof(*pool));
    pthread_mutex_init(&pool->lock, NULL);
    return pool;
}

void bwi_power_pool_free(bwi_power_pool *pool)
{
    if (pool == NULL)
        return;
    pthread_mutex_destroy(&pool->lock);
    bwi_free(pool);
}

double bwi_power_pool_bytes(bwi_power_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    const double bytes = pool->table_bytes;
    pthread_mutex_unlock(&pool->lock);
    return bytes;
}

static bool matches(const bwi_quotient *quotient, const ulong *rule, size_t order,
                    const bwi_ring *ring)
{
    return quotient->order == order && mpz_cmp(quotient->ring.modulus, ring->modulus) == 0 &&
           bwi_ring_equal(quotient->rule, rule, order, ring);
}

bwi_powers *bwi_powers_acquire(bwi_power_pool *pool, const ulong *rule, size_t order,
                               const bwi_ring *ring)
{
    pthread_mutex_lock(&pool->lock);
    bwi_powers *powers = pool->first;
    while (powers != NULL && !matches(&powers->quotient, rule, order, ring))
        powers = powers->next;
    if (powers == NULL) {
        powers = bwi_new(1, sizeof(*powers));
        bwi_quotient_init(&powers->quotient, rule, order, ring->modulus);
        powers->pool = pool;
        powers->next = pool->first;
        pool->first = powers;
    }
    powers->users++;
    pthread_mutex_unlock(&pool->lock);
    return powers;
}

static void free_cycle(bwi_cycle *cycle)
{
    if (cycle != NULL)
        bwi_cycle_clear(cycle);
    bwi_free(cycle);
}

void bwi_powers_release(bwi_powers *powers)
{
    bwi_power_pool *pool = powers->pool;
    pthread_mutex_lock(&pool->lock);
    const bool last = --powers->users == 0;
    if (last) {
        bwi_powers **link = &pool->first;
        while (*link != powers)
            link = &(*link)->next;
        *link = powers->next;
        pool->table_bytes -= powers->table_bytes;
    }
    pthread_mutex_unlock(&pool->lock);
    if (!last)
        return;
    for (published *table = powers->table, *older = NULL; table != NULL; table = older) {
        older = table->older;
        bwi_windows_clear(&table->windows);
        bwi_free(table);
    }
    free_cycle(powers->cycle);
    bwi_quotient_clear(&powers->quotient);
    bwi_free(powers);
}

const bwi_quotient *bwi_powers_quotient(const bwi_powers *powers)
{
    return &powers->quotient;
}

/* Chooses a table on the bet that the batch goes on for some times as long as it has, and charges
 * its memory to the pool. No digits if none would pay. */
static bwi_windows_shape reserve_table(bwi_powers *powers, const bw_context *context)
{
    bwi_power_pool *pool = powers->pool;
    const double entry_bytes =
        (double)powers->quotient.order * bwi_ring_element_bytes(powers->quotient.ring.modulus);
    const double budget = fmin(BWI_TABLES_MAX_BYTES, (double)bw_context_memory_allowed(context) /
                                                         BWI_TABLES_MEMORY_SHARE);
    const double bits_to_come = BWI_BATCH_OUTLOOK * (double)powers->total_bits;
    const uint64_t longest = powers->longest;
    pthread_mutex_lock(&pool->lock);
    /* Half of what is left, so that later recurrences get some too. */
    bwi_windows_shape shape =
        bwi_windows_choose(longest, bits_to_come, (budget - pool->table_bytes) / 2 / entry_bytes);
    const published *current = powers->table;
    double bits_per_product = 1;
    if (current != NULL &&
        longest <= (uint64_t)current->windows.shape.digits * current->windows.shape.digit_bits)
        bits_per_product = current->windows.shape.digit_bits;
    if (shape.digits > 0 && bwi_windows_entries(shape) + bits_to_come / shape.digit_bits >=
                                bits_to_come / bits_per_product)
        shape.digits = 0;
    powers->table_bytes += bwi_windows_entries(shape) * entry_bytes;
    pool->table_bytes += bwi_windows_entries(shape) * entry_bytes;
    pthread_mutex_unlock(&pool->lock);
    return shape;
}

/* Counts a call. Each time the count has grown fourfold, that one caller may build a better table,
 * while the others go on with what there is. */
static bw_status improve_table(bwi_powers *powers, uint64_t bits, bw_context *context)
{
    powers->total_bits += bits;
    uint_fast64_t longest = powers->longest;
    while (bits > longest && !atomic_compare_exchange_weak(&powers->longest, &longest, bits)) {
    }
    const uint64_t calls = ++powers->calls;
    const bool is_power_of_four = (calls & (calls - 1)) == 0 && calls % 3 == 1;
    if (calls < BWI_TABLE_FIRST_CALLS || !is_power_of_four)
        return BW_OK;
    const bwi_windows_shape shape = reserve_table(powers, context);
    if (shape.digits == 0)
        return BW_OK;
    bwi_windows windows;
    BWI_TRY(bwi_windows_build(&windows, &powers->quotient, shape, context));
    published *table = bwi_new(1, sizeof(*table));
    table->windows = windows;
    table->older = atomic_exchange(&powers->table, table);
    return BW_OK;
}

static bw_status raise_x(bwi_remainder *power, bwi_powers *powers, const mpz_t exponent,
                         bw_context *context)
{
    const bwi_quotient *quotient = &powers->quotient;
    const size_t bits = mpz_sizeinbase(exponent, 2);
    if (mpz_cmp_ui(exponent, 2 * quotient->order) < 0)
        return bwi_remainder_power_of_x(power, exponent, context);
    if (bits <= BWI_TABLE_MAX_EXPONENT_BITS)
        BWI_TRY(improve_table(powers, bits, context));
    const published *table = powers->table;
    if (table != NULL && bwi_windows_cover(&table->windows, exponent)) {
        bwi_windows_power(power, &table->windows, exponent);
        return BW_OK;
    }
    BWI_TRY(bwi_admit(
        context,
        bwi_quotient_power_cost(quotient->ring.modulus, (double)quotient->order, (double)bits),
        WORK));
    return bwi_remainder_power_of_x(power, exponent, context);
}

/* The cost of the cheaper route, and whether that goes by the cycle. */
static bool plan_route(bwi_cost *cost, const mpz_t modulus, double order, const bwi_term_index *k)
{
    const double bits = (double)mpz_sizeinbase(k->value, 2);
    *cost = bwi_quotient_power_cost(modulus, order, bits);
    if (!k->is_power &&
        bits <= fmax(BWI_CYCLE_MIN_BITS, order + (double)mpz_sizeinbase(modulus, 2)))
        return false;
    const bwi_cost by_cycle = bwi_cycle_power_cost(modulus, order, k);
    if (!k->is_power && by_cycle.seconds >= cost->seconds)
        return false;
    *cost = by_cycle;
    return true;
}

bwi_cost bwi_powers_cost(const mpz_t modulus, double order, const bwi_term_index *k)
{
    bwi_cost cost;
    plan_route(&cost, modulus, order, k);
    return cost;
}

/* Finds the cycle if k needs it, or would be quicker by it. */
static bw_status seek_cycle(bwi_powers *powers, const bwi_term_index *k, bw_context *context)
{
    const bwi_quotient *quotient = &powers->quotient;
    bwi_cost cost;
    if (!plan_route(&cost, quotient->ring.modulus, (double)quotient->order, k))
        return BW_OK;
    BWI_TRY(bwi_admit(context, cost, WORK));
    if (powers->cycle != NULL)
        return BW_OK;
    bwi_cycle found;
    const bw_status status = bwi_cycle_find(&found, quotient, context);
    if (status != BW_OK) /* a k that is written out can do without the primes of M */
        return status == BW_LIMIT && !k->is_power ? BW_OK : status;
    bwi_cycle *cycle = bwi_duplicate(&found, 1, sizeof(found));
    bwi_cycle *none = NULL;
    if (!atomic_compare_exchange_strong(&powers->cycle, &none, cycle))
        free_cycle(cycle);
    return BW_OK;
}

bw_status bwi_powers_of_x(bwi_remainder *power, bwi_powers *powers, const bwi_term_index *k,
                          uint64_t stride, bw_context *context)
{
    if (k->is_power || (powers->cycle == NULL && mpz_sizeinbase(k->value, 2) > BWI_CYCLE_MIN_BITS))
        BWI_TRY(seek_cycle(powers, k, context));
    const bwi_cycle *cycle = powers->cycle;
    mpz_t exponent;
    mpz_init(exponent);
    mpz_fdiv_q_ui(exponent, k->value, stride);
    if (cycle != NULL && (k->is_power || (mpz_cmp(exponent, cycle->length) > 0 &&
                                          mpz_cmp_ui(exponent, cycle->start) >= 0)))
        bwi_cycle_shorten(exponent, cycle, k, stride);
    const bw_status status = raise_x(power, powers, exponent, context);
    mpz_clear(exponent);
    return status;
}
