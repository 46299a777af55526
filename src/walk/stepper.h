/* Exact terms of a sequence in order, each from the ones before it by the recurrence. */
#ifndef BW_WALK_STEPPER_H
#define BW_WALK_STEPPER_H

#include "core/index.h"
#include "recurrence/sequence.h"
#include "transition/table.h"

/* Streams a(first), a(first + stride), ...: `terms` of them. */
bw_status bwi_step_sequence(bwi_stream_fn take, void *data, const bwi_sequence *sequence,
                            const bwi_index *first, uint64_t stride, uint64_t terms,
                            bw_context *context);

/* For terms of up to `bits` bits. */
bwi_cost bwi_step_sequence_cost(const bwi_sequence *sequence, const bwi_index *first, double steps,
                                double bits, uint32_t threads);

#endif
