/* Reports of progress from a loop, however short its rounds are. */
#ifndef BW_RECURRENCE_MODULAR_PACE_H
#define BW_RECURRENCE_MODULAR_PACE_H

#include "base/job.h"
#include "recurrence/modular/tuning.h"

typedef struct {
    bw_context *context;
    const char *phase;
    double unreported_seconds;
} bwi_pace;

/* After a round that was predicted to take `seconds`. */
static inline bw_status bwi_pace_round(bwi_pace *pace, double seconds, double fraction)
{
    pace->unreported_seconds += seconds;
    if (pace->unreported_seconds < BWI_REPORT_SECONDS)
        return BW_OK;
    pace->unreported_seconds = 0;
    return bwi_progress(pace->context, pace->phase, fraction);
}

#endif
