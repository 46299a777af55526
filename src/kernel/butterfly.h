/* Whole transforms of a power-of-two size. All arrays are aligned to 32 bytes.
 * Forward, values up to 2.2p stay so. Backward, values up to p stay so, and come out multiplied by
 * 2^depth. */
#ifndef BW_KERNEL_BUTTERFLY_H
#define BW_KERNEL_BUTTERFLY_H

#include "kernel/roots.h"

/* `depth` levels on `size` doubles, which leaves pieces of at least 4. Each place in a piece is a
 * transform of its own. */
void bwi_butterflies_forward(double *x, size_t size, int depth, const bwi_roots *roots);
void bwi_butterflies_backward(double *x, size_t size, int depth, const bwi_roots *roots);

/* All the levels on 2^depth >= 16 doubles. The points come out reduced, in an order of their own.
 */
void bwi_block_forward(double *x, int depth, const bwi_roots *roots);
void bwi_block_backward(double *x, int depth, const bwi_roots *roots);

#endif
