#include "base/buffer.h"

#include <math.h>
#include <stdint.h>
#include <sys/mman.h>

#include "base/memory.h"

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
#ifdef MADV_HUGEPAGE
    if (alignment == HUGE_PAGE)
        (void)madvise(buffer->start, buffer->size, MADV_HUGEPAGE);
#endif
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
