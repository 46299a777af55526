/* Sums of cells over a sliding interval, in a few additions each whatever its length. */
#ifndef BW_ARITH_SLIDING_SUM_H
#define BW_ARITH_SLIDING_SUM_H

#include "arith/cells.h"

/* Item i of either array is `lanes` cells, from cell i times `stride`. Only the items within the
 * bounds are touched, and each of `out` must be reached from one of `in`. */
typedef struct {
    void *out, *in;
    size_t stride, lanes;
    int64_t out_low, out_high, in_low, in_high;
    int64_t least, most;
    const void *factor; /* a cell, or NULL for 1 */
} bwi_sliding_sum;

/* Adds to out[i] the factor times the sum of in[i - most] to in[i - least]. It never subtracts, so
 * balls stay tight. `scratch` has `lanes` cells. */
void bwi_slide(bwi_cells cells, bwi_sliding_sum sum, void *scratch);

BWI_INLINE void bwi_cells_zero(bwi_cells cells, void *first, size_t count)
{
    if (cells.kind == BWI_WORD_CELLS && count > 1) {
        memset(first, 0, count * sizeof(uint64_t));
        return;
    }
    for (size_t i = 0; i < count; i++)
        bwi_cell_set_word(cells, bwi_cell_at(cells, first, i), 0);
}

#endif
