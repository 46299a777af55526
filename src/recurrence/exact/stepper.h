/* Exact terms of a sequence in order, each from the ones before it by the recurrence. */
#ifndef BW_RECURRENCE_EXACT_STEPPER_H
#define BW_RECURRENCE_EXACT_STEPPER_H

#include "base/term_index.h"
#include "recurrence/recurrence.h"

/* Streams a(first), a(first + stride), ...: `terms` of them. */
bw_status bwi_recurrence_step(bwi_term_fn take, void *data, const bwi_linear_recurrence *sequence,
                              const bwi_term_index *first, uint64_t stride, uint64_t terms,
                              bw_context *context);

/* For terms of up to `bits` bits. */
bwi_cost bwi_recurrence_step_cost(const bwi_linear_recurrence *sequence,
                                  const bwi_term_index *first, double steps, double bits,
                                  uint32_t threads);

#endif
