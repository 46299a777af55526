/* Queries aimed at the known mistakes, found by running their models. */
#ifndef BW_JUDGE_AIM_H
#define BW_JUDGE_AIM_H

#include "judge/space.h"

/* Adds the smallest query found for each variant of each mistake that can show in the space,
 * preferring one whose answer is not 0. If `is_sparing`, it passes over a mistake that the list
 * already exposes. */
bw_status judge_add_aimed(judge_queries *list, judge_space *space, bool is_sparing);

/* Adds the first queries at which 32 and 64 bits overflow. */
bw_status judge_add_overflows(judge_queries *list, judge_space *space);

#endif
