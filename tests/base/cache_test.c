#include "base/cache.h"
#include "base/context.h"
#include "tests/support/support.h"

typedef struct {
    bwi_cached cached;
    uint64_t key;
    bool is_freed;
} item;

static bool has_key(const void *held, const void *key)
{
    return ((const item *)held)->key == *(const uint64_t *)key;
}

static void mark_freed(void *held)
{
    ((item *)held)->is_freed = true;
}

static bool is_found(bwi_cache *cache, uint64_t key)
{
    bwi_cached *found = bwi_cache_find(cache, key, has_key, &key);
    bwi_cache_release(found);
    return found != NULL;
}

START_TEST(items_stay_until_they_pass_the_budget)
{
    item items[] = {{.key = 7}, {.key = 8}, {.key = 9}};
    bwi_cache cache;
    bwi_cache_init(&cache);
    for (size_t added = 0; added < BWI_LENGTH(items); added++) {
        bwi_cache_add(&cache, items[added].key, &items[added].cached, mark_freed);
        bwi_cache_release(&items[added].cached);
        for (size_t i = 0; i < BWI_LENGTH(items); i++)
            ck_assert(is_found(&cache, items[i].key) == (i <= added));
    }
    bwi_cache_charge(&cache, &items[1].cached, 2 * bwi_cache_budget(test_context), test_context);
    ck_assert(items[0].is_freed && !items[1].is_freed && items[2].is_freed);
    ck_assert(!is_found(&cache, 7) && is_found(&cache, 8));
    bwi_cache_clear(&cache);
    ck_assert(items[1].is_freed);
}
END_TEST

TEST_SUITE(cache)
{
    tcase_add_test(tests, items_stay_until_they_pass_the_budget);
}
