/* A system whose vector holds the counts for all end squares at once. */
#ifndef BW_BOARD_GRAPH_ALL_ENDS_SYSTEM_H
#define BW_BOARD_GRAPH_ALL_ENDS_SYSTEM_H

#include "boardwalk.h"

#include <flint/fmpz.h>

#include "board/graph/walk_system.h"

typedef struct {
    bwi_system system;
    uint64_t settled; /* the vector is the same for every k from this on; or BWI_UNLIMITED */
    /* The free squares in reach, by rows, each with its state. One may stand twice. */
    bwi_vector *squares;
    uint32_t *states;
    uint32_t count;
} bwi_all_ends_system;

/* The instance's ends only stop a first arrival, and it must not be closed if they do. It ignores
 * `is_plain`. Clear the result even after a failure. */
bw_status bwi_all_ends_build(bwi_all_ends_system *all, const bwi_board_instance *instance,
                             bwi_walk_system_options options, bw_context *context);
void bwi_all_ends_clear(bwi_all_ends_system *all);

/* Adds a square's count, read from a vector of the system. */
void bwi_all_ends_add_count(fmpz_t sum, const bwi_all_ends_system *all, const fmpz *vector,
                            bwi_vector square);

#endif
