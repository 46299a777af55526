/* How a sequence is split for terms at one index, and what they will cost. */
#ifndef BW_RECURRENCE_EXACT_PLAN_H
#define BW_RECURRENCE_EXACT_PLAN_H

#include "base/term_index.h"
#include "recurrence/exact/route.h"
#include "recurrence/exact/split.h"
#include "recurrence/exact/thresholds.h"

typedef struct {
    bwi_term_index n; /* past the pre-period */
    bwi_split split;
    bwi_cost cost;
    double *shares; /* of the time, for each part */
} bwi_term_plan;

/* For `count` consecutive terms, or for one term on its own if that is 0. k is past the stored
 * terms. It splits where the work is `gain` times that of splitting. */
void bwi_term_plan_init(bwi_term_plan *plan, const bwi_linear_recurrence *sequence,
                        const bwi_term_index *k, slong count, uint32_t threads, double gain);
void bwi_term_plan_clear(bwi_term_plan *plan);

/* With a polynomial R(x^g) and no pre-period, the terms n % g + g m have the polynomial R. Sets
 * `class` to them. False, with nothing to clear, if they are all 0. */
bool bwi_class_init(bwi_linear_recurrence *class, const bwi_linear_recurrence *sequence,
                    const bwi_term_index *n);

/* Of term n of that class. */
bwi_term_size bwi_term_size_of(const bwi_linear_recurrence *sequence, const bwi_term_index *n);

/* Counting the conversion that a binary term needs before it is printed. */
bool bwi_decimal_wins(bwi_term_size size, uint32_t threads);

#endif
