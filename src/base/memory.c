#include "base/memory.h"

#include "os/resources.h"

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

/* ---- Buffers ---- */

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

void *bwi_buffer_reserve(bwi_buffer *buffer, size_t size)
{
    if (buffer->start != NULL && size <= buffer->size)
        return buffer->start;
    bwi_buffer_clear(buffer);
    const size_t alignment = size < HUGE_PAGE / 2 ? CACHE_LINE : HUGE_PAGE;
    buffer->size = (size + alignment - 1) / alignment * alignment;
    char *allocation = bwi_resize(NULL, buffer->size + alignment, 1);
    buffer->allocation = allocation;
    buffer->start = allocation + (alignment - (uintptr_t)allocation % alignment);
    if (alignment == HUGE_PAGE)
        bwi_os_prefer_huge_pages(buffer->start, buffer->size);
    return buffer->start;
}

double bwi_buffer_peak(double size)
{
    return 2 * size < HUGE_PAGE ? size : ceil(size / HUGE_PAGE) * HUGE_PAGE;
}

void bwi_buffer_clear(bwi_buffer *buffer)
{
    bwi_free(buffer->allocation);
    *buffer = (bwi_buffer){.allocation = NULL};
}
