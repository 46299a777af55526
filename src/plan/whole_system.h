/* What the study of a sequence needs from walks. */
#ifndef BW_PLAN_WHOLE_SYSTEM_H
#define BW_PLAN_WHOLE_SYSTEM_H

#include "boardwalk.h"
#include "linear/system.h"

/* The shrunk system whose a(k), for every k, counts a question's walks of k moves. It raises the
 * notes. BW_LIMIT if the graph is not finite, or is too large for its recurrence to be found. The
 * system is set only on success. */
bw_status bwi_whole_system(bwi_system *system, const bw_question *question, bw_context *context);

#endif
