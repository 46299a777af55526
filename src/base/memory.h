/* Allocation that never returns NULL. It goes through FLINT, so that running out of memory is one
 * event with one hook. Anything large is admitted first: see base/cost.h. */
#ifndef BW_BASE_MEMORY_H
#define BW_BASE_MEMORY_H

#include <stddef.h>

#include "base/scoped.h"

#define BWI_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

#define BWI_SWAP(type, a, b)                                                                       \
    do {                                                                                           \
        type swapped = (a);                                                                        \
        (a) = (b);                                                                                 \
        (b) = swapped;                                                                             \
    } while (0)

/* -1, 0 or 1, as qsort wants. */
#define BWI_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Zeroed. */
void *bwi_new(size_t count, size_t size) __attribute__((returns_nonnull));
void *bwi_duplicate(const void *items, size_t count, size_t size) __attribute__((returns_nonnull));
void *bwi_resize(void *items, size_t count, size_t size) __attribute__((returns_nonnull));
/* Makes room for `needed` items, at least doubling *capacity if it must grow. */
void *bwi_reserve(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));
void bwi_free(void *items);

/* The new last item of a growing array, to be assigned to. */
#define BWI_APPEND(items, count, capacity)                                                         \
    (*((count) == (capacity)                                                                       \
           ? (items) = bwi_reserve(items, &(capacity), (count) + 1, sizeof *(items))               \
           : NULL,                                                                                 \
       &(items)[(count)++]))

/* Before the declaration of a local pointer: it is given to bwi_free when its block ends. */
#define BWI_FREED BWI_SCOPED(bwi_free_variable)
void bwi_free_variable(const void *variable);

/* For a small block that each query of a batch clears. This call is several times quicker than
 * calloc, or than the string instruction that an initializer becomes. Returns the block. */
void *bwi_zero(void *block, size_t size);

#endif
