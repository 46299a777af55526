/* Counts that are 0 by colour, by distance or by walls, which needs no graph and so no limit on the
 * board. */
#ifndef BW_BOARD_IMPOSSIBLE_H
#define BW_BOARD_IMPOSSIBLE_H

#include "board/instance.h"

/* True only if the count for length k is 0; for a NULL k, which paths need, only if it is 0 for
 * every length. */
bool bwi_is_impossible(const bwi_board_instance *instance, const bwi_term_index *k);

/* True only if no path gets from a start to the end. It takes little time at any size, and so
 * misses some such instances. */
bool bwi_paths_are_cut_off(const bwi_board_instance *instance);

#endif
