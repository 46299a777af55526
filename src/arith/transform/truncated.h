/* Truncated transforms (van der Hoeven): only as many points as the product has coefficients, so
 * that the cost has no steps at powers of two. An element is `width` doubles, 16 or 64, each
 * of a transform of its own. There must be room for the next power of two of elements, which is at
 * most 2 BWI_LISTED_ROOTS. */
#ifndef BW_ARITH_TRANSFORM_TRUNCATED_H
#define BW_ARITH_TRANSFORM_TRUNCATED_H

#include "arith/transform/butterfly.h"

/* The least d with count <= 2^d. */
int bwi_depth_of(size_t count);

/* From `filled` coefficients to `count` points, with filled <= count. Values are up to 3p. */
void bwi_truncated_forward(double *x, size_t width, size_t filled, size_t count,
                           const bwi_prime *prime, bwi_lookahead *ahead);

/* From `count` points to as many coefficients, times 2^bwi_depth_of(count). Values are up to 2p. */
void bwi_truncated_backward(double *x, size_t width, size_t count, const bwi_prime *prime,
                            bwi_lookahead *ahead);

#endif
