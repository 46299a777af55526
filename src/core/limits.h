/* Predict, then allocate: the one gate that all costly work passes. */
#ifndef BW_CORE_LIMITS_H
#define BW_CORE_LIMITS_H

#include "boardwalk.h"

/* `bytes` is at least the real peak and at most twice it. Infinite seconds: cannot be done. */
typedef struct {
    double seconds;
    double bytes;
} bwi_cost;

/* Whether the context allows this cost. Nearly free for small costs. */
bool bwi_affordable(const bw_context *context, bwi_cost cost);

/* The same, but BW_LIMIT says "`work` needs ..., and ... is allowed; `advice`". Advice may be NULL.
 */
bw_status bwi_admit(bw_context *context, bwi_cost cost, const char *work, const char *advice);

/* GMP ends the process past 2^31 - 1 limbs; this leaves room for a product's scratch. */
#define BWI_MAX_BITS 6.0e10

#endif
