/* The cross-check: any answer again, by a method of another group. */
#ifndef BW_API_CROSS_CHECK_H
#define BW_API_CROSS_CHECK_H

#include "api/evaluation.h"

/* Runs a planned evaluation, and confirms its answer. Where it can, it takes the second route
 * first, so that a check that is out of reach is refused before the work. */
bw_status bwi_run_cross_checked(bw_answer *answer, bwi_evaluation *evaluation);

/* Whether that would be allowed, for a dry run that is. */
bool bwi_cross_check_is_allowed(bwi_evaluation *evaluation);

/* BW_MISMATCH unless a second route agrees with an answer that came from the `used` groups. */
bw_status bwi_cross_check(const bw_answer *answer, uint32_t used, bw_counter *counter,
                          const bw_query *query, bw_context *context);

#endif
