/* What the study of a sequence needs from walks. Counting goes through count/engine.h. */
#ifndef BW_WALK_WALK_H
#define BW_WALK_WALK_H

#include "board/question.h"
#include "linear/system.h"

/* The shrunk system whose a(k), for every k, counts the walks of k moves of a question prepared
 * for BW_WALKS. Raises the question's notes. BW_INVALID for a first arrival with no end;
 * BW_LIMIT if too many squares are in reach, or endlessly many that do not fold. `system` is
 * overwritten, and is all zeros after a failure; release it with bwi_system_clear. */
bw_status bwi_walk_whole_system(bwi_system *system, const bw_question *question,
                                bw_context *context);

#endif
