/* Queries aimed at the known mistakes, found by running their models. */
#ifndef BW_APP_JUDGE_AIM_H
#define BW_APP_JUDGE_AIM_H

#include "app/judge/space.h"

/* Adds the smallest query found for each variant of each mistake that can show in the space,
 * preferring one whose answer is not 0. Adds to `needed`, unless that is NULL, only those for
 * mistakes that it does not expose yet. */
bw_status judge_add_aimed(judge_queries *list, judge_queries *needed, judge_space *space);

/* Adds the first queries at which 32 and 64 bits overflow. */
bw_status judge_add_overflows(judge_queries *list, judge_space *space);

#endif
