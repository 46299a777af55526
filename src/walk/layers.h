/* For a batch of short walks to many ends: the count for every square and every length up to some
 * power of two. They are made once the queries have cost as much as making them would, and each
 * query is then a look-up. Any number of threads may call at once. */
#ifndef BW_WALK_LAYERS_H
#define BW_WALK_LAYERS_H

#include <stdatomic.h>

#include "board/graph/all_ends_system.h"

enum { BWI_LAYER_SIZES = 20 };

typedef struct bwi_stack bwi_stack;

/* All zeros to begin with. Size i serves the lengths below 2^i. */
typedef struct {
    _Atomic(bwi_stack *) stack; /* the highest; readers may still hold the lower ones */
    atomic_bool is_building;
    _Atomic uint64_t spent_nanoseconds[BWI_LAYER_SIZES];
    _Atomic uint64_t cost_nanoseconds[BWI_LAYER_SIZES]; /* 0 until known */
} bwi_layers;

void bwi_layers_clear(bwi_layers *layers);

/* False if the layers do not have this count. `modulus` is NULL for exact counts. */
bool bwi_layers_look_up(mpz_t count, bwi_layers *layers, const bw_question *question,
                        const bw_query *query, mpz_srcptr modulus, const bw_context *context);

/* Records what a query cost without them, and makes them if it is time. Fails only if cancelled. */
bw_status bwi_layers_miss(bwi_layers *layers, const bw_question *question, const bw_query *query,
                          mpz_srcptr modulus, double seconds, bw_context *context);

#endif
