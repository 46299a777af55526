/* The driver of ranges. */
#ifndef BW_PLAN_RANGE_H
#define BW_PLAN_RANGE_H

#include "plan/methods/method.h"

/* Streams the counts of a BWI_PROGRESSION as it goes: a reader may stop long before the last. While
 * one is being taken, *goal->used holds the groups that gave it. */
bw_status bwi_count_progression(bwi_term_fn take, void *data, bwi_prepared_question *question,
                                const bwi_goal *goal, bw_context *context);

#endif
