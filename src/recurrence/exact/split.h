/* A sequence as a sum of sequences of lower order: partial fractions. */
#ifndef BW_RECURRENCE_EXACT_SPLIT_H
#define BW_RECURRENCE_EXACT_SPLIT_H

#include "base/term_index.h"
#include "recurrence/recurrence.h"

typedef struct {
    bwi_linear_recurrence sequence; /* with no pre-period */
    /* If not 0, every root to this power is 1, and none has a multiplicity above `repeats`. */
    slong root_order;
    slong repeats;
} bwi_part;

/* a(preperiod + n) is the sum of the parts' terms n, over the denominator. */
typedef struct {
    bwi_part *parts;
    size_t count;
    fmpz_t denominator;
} bwi_split;

typedef enum {
    BWI_SPLIT_NOTHING,
    BWI_SPLIT_UNITS,  /* only the roots 1 and -1, with which sums hide a period */
    BWI_SPLIT_FACTORS /* into powers of irreducibles; but f(x) stays with f(-x) */
} bwi_split_depth;

/* Leaves the sequence whole where the parts' terms would be too long to be of use. */
void bwi_split_init(bwi_split *split, const bwi_linear_recurrence *sequence, bwi_split_depth depth);
void bwi_split_clear(bwi_split *split);

/* The degree that BWI_SPLIT_FACTORS has to factor. */
slong bwi_split_core_degree(const fmpz_poly_t polynomial);

/* For a part with a root order, at any index at all: adds its terms n to n + count - 1 to `sums`.
 */
void bwi_periodic_add_terms(fmpz *sums, const bwi_part *part, const bwi_term_index *n, slong count);
bwi_cost bwi_periodic_cost(const bwi_part *part, const bwi_term_index *n, slong count);

#endif
