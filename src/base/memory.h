/* Allocation that never returns NULL. It goes through FLINT, so that running out of memory is one
 * event with one hook. Anything large is admitted first: see base/cost.h. */
#ifndef BW_BASE_MEMORY_H
#define BW_BASE_MEMORY_H

#include "base/platform.h"
#include "boardwalk.h"

#include <flint/flint.h>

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

/* ---- Scoped locals ----
 * Locals that are cleared when their block ends, however it ends, so that no function needs a path
 * of its own for cleaning up after a failure. Never jump into such a block. */

/* Before a declaration: `clear` is given the variable's address. So the variable must be fit to
 * clear before anything can return. */
#define BWI_SCOPED(clear) __attribute__((cleanup(clear)))

/* BWI_TEMPORARY(nmod_poly, image, prime) declares `nmod_poly_t image`, and calls
 * nmod_poly_init(image, prime) now and nmod_poly_clear(image) at the end of the block. */
#define BWI_TEMPORARY(type, ...)                                                                   \
    BWI_SCOPED(bwi_clear_##type) type##_t BWI_FIRST_ARGUMENT(__VA_ARGS__, 0);                      \
    type##_init(__VA_ARGS__)
#define BWI_FIRST_ARGUMENT(first, ...) first

/* The same for a type of ours, whose functions take its address; and for one whose init can fail.
 */
#define BWI_LOCAL(type, ...)                                                                       \
    BWI_SCOPED(type##_clear) type BWI_FIRST_ARGUMENT(__VA_ARGS__, 0);                              \
    type##_init(&__VA_ARGS__)
#define BWI_TRY_LOCAL(type, ...)                                                                   \
    BWI_SCOPED(type##_clear) type BWI_FIRST_ARGUMENT(__VA_ARGS__, 0);                              \
    BWI_TRY(type##_init(&__VA_ARGS__))

/* Lets a type of GMP or FLINT be a temporary. Each is an array of one, so its own clear function
 * does not take the variable's address. */
#define BWI_ALLOW_TEMPORARY(type)                                                                  \
    static inline void bwi_clear_##type(type##_t *variable)                                        \
    {                                                                                              \
        type##_clear(*variable);                                                                   \
    }

BWI_ALLOW_TEMPORARY(mpz)

/* ---- Working memory that is used again and again, on huge pages where it is large ---- */

/* All zero is an empty buffer. */
typedef struct {
    void *allocation;
    void *start;
    size_t size;
} bwi_buffer;

/* At least `size` bytes, aligned to a cache line. The contents are lost if it has to grow. */
void *bwi_buffer_reserve(bwi_buffer *buffer, size_t size) __attribute__((returns_nonnull));

/* The most memory that a buffer of that size can make resident. */
double bwi_buffer_peak(double size);

/* Leaves it empty. */
void bwi_buffer_clear(bwi_buffer *buffer);

#endif
