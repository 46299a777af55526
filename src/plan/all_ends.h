/* The driver of tables: the count for every end square. */
#ifndef BW_PLAN_ALL_ENDS_H
#define BW_PLAN_ALL_ENDS_H

#include "plan/methods/method.h"

/* For a goal of BWI_ALL_ENDS. A dry run takes no cell, and succeeds if the table is allowed. */
bw_status bwi_count_all_ends(bwi_cell_fn take, void *data, bwi_prepared_question *question,
                             const bw_query *query, const bwi_goal *goal, bw_context *context);

#endif
