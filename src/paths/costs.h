#ifndef BW_PATHS_COSTS_H
#define BW_PATHS_COSTS_H

#include <math.h>

#include "core/limits.h"

/* Whether to prefer a to b: one that the context allows, and then the quicker. */
static inline bool bwi_is_better(bwi_cost a, bwi_cost b, const bw_context *context)
{
    if (!isfinite(a.seconds) || !isfinite(b.seconds))
        return isfinite(a.seconds);
    if (a.seconds < b.seconds)
        return a.bytes <= b.bytes || bwi_affordable(context, a) || !bwi_affordable(context, b);
    return a.bytes < b.bytes && !bwi_affordable(context, b) && bwi_affordable(context, a);
}

/* Of two pieces of work whose memory is held together. */
static inline bwi_cost bwi_cost_sum(bwi_cost a, bwi_cost b)
{
    return (bwi_cost){a.seconds + b.seconds, a.bytes + b.bytes};
}

#endif
