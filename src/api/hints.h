/* What would work in place of a refused call, as the planner finds it. */
#ifndef BW_API_HINTS_H
#define BW_API_HINTS_H

#include "api/counter.h"

typedef struct {
    bw_counter *counter;
    const bw_query *query;
    bool is_table;
    /* Of a range that was refused at `query`: so many terms come after that. */
    const bw_query *stride;
    uint64_t later_terms;
} bwi_call;

/* Gives the call's status back. If that is BW_LIMIT, it sets the context's hints. */
bw_status bwi_with_hints(bw_status status, bwi_call call, bw_context *context);

#endif
