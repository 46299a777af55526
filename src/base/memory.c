#include "base/memory.h"

#include <stdint.h>
#include <string.h>

#include <flint/flint.h>

/* At least 1, since FLINT takes NULL for failure; an overflow becomes a request that must fail. */
static size_t byte_count(size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes))
        return PTRDIFF_MAX;
    return bytes == 0 ? 1 : bytes;
}

void *bwi_new(size_t count, size_t size)
{
    return flint_calloc(byte_count(count, size), 1);
}

void *bwi_duplicate(const void *items, size_t count, size_t size)
{
    void *copy = flint_malloc(byte_count(count, size));
    if (count > 0)
        memcpy(copy, items, count * size);
    return copy;
}

void *bwi_resize(void *items, size_t count, size_t size)
{
    return flint_realloc(items, byte_count(count, size));
}

void *bwi_reserve(void *items, size_t *capacity, size_t needed, size_t size)
{
    if (items != NULL && needed <= *capacity)
        return items;
    *capacity = needed > 2 * *capacity ? needed : 2 * *capacity;
    return bwi_resize(items, *capacity, size);
}

void bwi_free(void *items)
{
    if (items != NULL)
        flint_free(items);
}

void bwi_free_variable(const void *variable)
{
    void *items = NULL;
    memcpy(&items, variable, sizeof items);
    bwi_free(items);
}

void *bwi_zero(void *block, size_t size)
{
    return memset(block, 0, size);
}
