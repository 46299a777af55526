/* Counts that are 0 by colour or by distance, which needs no graph and so no limit on the board. */
#ifndef BW_WALK_IMPOSSIBLE_H
#define BW_WALK_IMPOSSIBLE_H

#include "walk/course.h"

/* k, or BWI_UNLIMITED if it is that or more. */
uint64_t bwi_horizon_of(const bwi_index *k);

/* True only if the count for length k is 0; for a NULL k, only if it is 0 for every length. */
bool bwi_is_impossible(const bwi_course *course, const bwi_index *k);

#endif
