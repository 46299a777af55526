/* Parts whose roots are all roots of unity: their terms can be had at any index at all. */
#ifndef BW_RECURRENCE_EXACT_PERIODIC_H
#define BW_RECURRENCE_EXACT_PERIODIC_H

#include "base/term_index.h"
#include "recurrence/exact/split.h"

/* Adds the part's terms n to n + count - 1 to `sums`. */
void bwi_periodic_add_terms(fmpz *sums, const bwi_part *part, const bwi_term_index *n, slong count);
bwi_cost bwi_periodic_cost(const bwi_part *part, const bwi_term_index *n, slong count);

#endif
