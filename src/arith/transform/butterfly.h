/* Transforms of one array, which is aligned to 32 bytes. Forward, values up to 3p stay so.
 * Backward, values up to 2p stay so, and come out multiplied by 2^depth. */
#ifndef BW_ARITH_TRANSFORM_BUTTERFLY_H
#define BW_ARITH_TRANSFORM_BUTTERFLY_H

#include <stdint.h>

#include "arith/transform/field.h"

/* The least d with count <= 2^d. */
static inline int bwi_depth_of(size_t count)
{
    return count <= 1 ? 0 : 64 - __builtin_clzll(count - 1);
}

/* The data of the next transform, which this one fetches a little at a time while it computes:
 * pieces of BWI_STRIP_WIDTH doubles, `pitch` doubles apart. All zero fetches nothing. */
typedef struct {
    uintptr_t next;
    size_t pitch, pieces;
} bwi_lookahead;

#if BWI_HAVE_AVX2

/* All the levels on 2^depth >= 16 doubles. The points come out reduced, in their own order. */
void bwi_block_forward(double *x, int depth, const bwi_roots *roots, bwi_lookahead *ahead);
void bwi_block_backward(double *x, int depth, const bwi_roots *roots, bwi_lookahead *ahead);

/* Truncated transforms (van der Hoeven): only as many points as the product has coefficients, so
 * that the cost has no steps at powers of two. An element is `width` doubles, 16 or 64, each
 * of a transform of its own. There must be room for the next power of two of elements, which is at
 * most 2 BWI_LISTED_ROOTS. */

/* From `filled` coefficients to `count` points, with filled <= count. Values are up to 3p. */
void bwi_truncated_forward(double *x, size_t width, size_t filled, size_t count,
                           const bwi_prime *prime, bwi_lookahead *ahead);

/* From `count` points to as many coefficients, times 2^bwi_depth_of(count). Values are up to 2p. */
void bwi_truncated_backward(double *x, size_t width, size_t count, const bwi_prime *prime,
                            bwi_lookahead *ahead);

#endif
#endif
