/* A system whose vector holds the counts for all end squares at once. */
#ifndef BW_WALK_SPREAD_H
#define BW_WALK_SPREAD_H

#include "boardwalk.h"

#include <flint/fmpz.h>

#include "walk/model.h"

typedef struct {
    bwi_system system;
    uint64_t settled; /* the vector is the same for every k from this on; or BWI_UNLIMITED */
    /* The free squares in reach, by rows, each with its state. One may stand twice. */
    bwi_point *squares;
    uint32_t *states;
    uint32_t count;
} bwi_spread;

/* The course's ends only stop a first arrival, and it must not be closed if they do. It ignores
 * `is_plain`. Clear the spread even after a failure. */
bw_status bwi_spread_build(bwi_spread *spread, const bwi_course *course, bwi_model_options options,
                           bw_context *context);
void bwi_spread_clear(bwi_spread *spread);

/* Adds a square's count, read from a vector of the system. */
void bwi_spread_add_count(fmpz_t sum, const bwi_spread *spread, const fmpz *vector,
                          bwi_point square);

#endif
