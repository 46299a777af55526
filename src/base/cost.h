/* Predict, then allocate: the price of work, and the one gate that all costly work passes. */
#ifndef BW_BASE_COST_H
#define BW_BASE_COST_H

#include "base/machine.h"

/* `bytes` is at least the real peak and at most twice it. Infinite seconds: cannot be done. */
typedef struct {
    double seconds;
    double bytes;
} bwi_cost;

#define BWI_OUT_OF_REACH ((bwi_cost){INFINITY, 0})

/* Of two pieces of work whose memory is held together. */
static inline bwi_cost bwi_cost_sum(bwi_cost a, bwi_cost b)
{
    return (bwi_cost){a.seconds + b.seconds, a.bytes + b.bytes};
}

/* The same if the first frees its memory before the second begins. */
static inline bwi_cost bwi_cost_then(bwi_cost first, bwi_cost second)
{
    return (bwi_cost){first.seconds + second.seconds, fmax(first.bytes, second.bytes)};
}

/* Whether the context allows this cost. Nearly free for small costs. */
bool bwi_affordable(const bw_context *context, bwi_cost cost);

/* Whether a cost is to be preferred: one that is allowed, or else the quicker. */
bool bwi_is_better(bwi_cost cost, bwi_cost best, const bw_context *context);

/* BW_LIMIT unless it is allowed, saying "`work` needs ..., and ... is allowed". */
bw_status bwi_admit(bw_context *context, bwi_cost cost, const char *work);

/* A way this quick is taken without pricing the others. */
#define BWI_QUICK_SECONDS (4000 * BWI_RATE(operation))

/* A double holds a count of digits up to here exactly, so it is written in full. */
#define BWI_MOST_DIGITS_IN_FULL 1e15

/* Nobody is advised to wait longer than a month. */
#define BWI_LONGEST_HINTED_SECONDS (30 * 86400.0)

/* How many times faster so many threads are than one. */
double bwi_speedup(uint32_t workers);

/* Of one product by GMP. */
double bwi_gmp_seconds(double a_bits, double b_bits);

/* GMP ends the process past 2^31 - 1 limbs; this leaves room for a product's scratch. */
#define BWI_MAX_BITS 6.0e10

/* What the allocator takes besides a small block, such as the limbs of an integer. */
#define BWI_HEAP_BLOCK_BYTES 32.0

/* ---- Sizes and times in the unit that suits them, for messages: "3.2 GB", "14 minutes" ---- */

typedef struct {
    char text[48];
} bwi_amount;

bwi_amount bwi_bytes_text(double bytes);
bwi_amount bwi_seconds_text(double seconds);

#endif
