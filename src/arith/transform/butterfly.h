/* Whole transforms of a power-of-two size. All arrays are aligned to 32 bytes.
 * Forward, values up to 3p stay so. Backward, values up to 2p stay so, and come out multiplied by
 * 2^depth. */
#ifndef BW_ARITH_TRANSFORM_BUTTERFLY_H
#define BW_ARITH_TRANSFORM_BUTTERFLY_H

#include <stdint.h>

#include "arith/transform/roots.h"

/* The data of the next transform, which this one fetches a little at a time while it computes:
 * pieces of BWI_STRIP_WIDTH doubles, `pitch` doubles apart. All zero fetches nothing. */
typedef struct {
    uintptr_t next;
    size_t pitch, pieces;
} bwi_lookahead;

/* `depth` levels on `size` doubles, which leaves pieces of 4, 16 or 64. Each place in a piece is a
 * transform of its own. */
void bwi_butterflies_forward(double *x, size_t size, int depth, const bwi_roots *roots,
                             bwi_lookahead *ahead);
void bwi_butterflies_backward(double *x, size_t size, int depth, const bwi_roots *roots,
                              bwi_lookahead *ahead);

/* All the levels on 2^depth >= 16 doubles. The points come out reduced, in an order of their own.
 */
void bwi_block_forward(double *x, int depth, const bwi_roots *roots, bwi_lookahead *ahead);
void bwi_block_backward(double *x, int depth, const bwi_roots *roots, bwi_lookahead *ahead);

#endif
