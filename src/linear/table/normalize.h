/* What gives a table's words their headroom back: a carry, or a reduction. */
#ifndef BW_LINEAR_TABLE_NORMALIZE_H
#define BW_LINEAR_TABLE_NORMALIZE_H

#include "linear/table/layout.h"

/* For `count` numbers of a plane: each limb keeps its low bits and gains the high bits of the limb
 * below, so nothing ripples. carries[i] goes into number i, and is replaced by what comes out. */
void bwi_settle_carry(uint64_t *words, uint64_t *carries, size_t count, const bwi_layout *layout,
                      bool avx2);

/* Reduces `count` numbers modulo the layout's word. Those of width 2 are left in 32-bit halves. */
void bwi_settle_reduce(uint64_t *words, size_t count, const bwi_layout *layout);

#endif
