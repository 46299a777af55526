/* Locals that are cleared when their block ends, however it ends, so that no function needs a path
 * of its own for cleaning up after a failure. Never jump into such a block. */
#ifndef BW_BASE_SCOPED_H
#define BW_BASE_SCOPED_H

#include <gmp.h>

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

#endif
