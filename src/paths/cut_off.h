#ifndef BW_PATHS_CUT_OFF_H
#define BW_PATHS_CUT_OFF_H

#include "board/instance.h"

/* True only if no path gets from a start to the end. It takes little time at any size, and so
 * misses some such instances. */
bool bwi_paths_are_cut_off(const bwi_board_instance *instance);

#endif
