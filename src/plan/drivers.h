/* The drivers of what is more than one count: a range, a table of all ends, and a whole sequence.
 */
#ifndef BW_PLAN_DRIVERS_H
#define BW_PLAN_DRIVERS_H

#include "plan/planner.h"

/* Streams the counts of a BWI_PROGRESSION as it goes: a reader may stop long before the last. While
 * one is being taken, *goal->used holds the groups that gave it. */
bw_status bwi_count_progression(bwi_term_fn take, void *data, bwi_prepared_question *question,
                                const bwi_goal *goal, bw_context *context);

/* For a goal of BWI_ALL_ENDS. A dry run takes no cell, and succeeds if the table is allowed. */
bw_status bwi_count_all_ends(bwi_cell_fn take, void *data, bwi_prepared_question *question,
                             const bw_query *query, const bwi_goal *goal, bw_context *context);

/* The shrunk system whose a(k), for every k, counts a question's walks of k moves. It raises the
 * notes. BW_LIMIT if the graph is not finite, or is too large for its recurrence to be found. The
 * system is set only on success. */
bw_status bwi_whole_system(bwi_system *system, const bw_question *question, bw_context *context);

#endif
