/* The cross-check: any answer again, by a method of another group. */
#ifndef BW_API_CROSS_CHECK_H
#define BW_API_CROSS_CHECK_H

#include "api/evaluation.h"

/* For a planned evaluation: takes the second route first where it can, so that a check that is out
 * of reach is refused before the work. A dry run only admits it. */
bw_status bwi_cross_check_start(bwi_evaluation *evaluation);

/* BW_MISMATCH unless a second route agrees with an answer that came from the groups it has used. */
bw_status bwi_cross_check(const bw_answer *answer, bwi_evaluation *evaluation);

#endif
