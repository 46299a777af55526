/* Walks that have few moves to spare. A state that is d steps from the start and e from an end
 * matters to a(k) only from step d to step k - e, and only then is it stepped. */
#ifndef BW_LINEAR_CORRIDOR_H
#define BW_LINEAR_CORRIDOR_H

#include "arith/certify.h"
#include "linear/system.h"

/* A level holds the states of one d, in rising order of e. */
typedef struct {
    const bwi_system *whole;
    bwi_system system; /* the states with d + e <= k, level by level */
    uint32_t *origins; /* of level 0: their numbers in the whole */
    uint32_t *to_end;  /* each state's e */
    uint32_t *level_first;
    uint32_t levels;
    uint64_t k, spare; /* the second is k less the fewest steps from the start to an end */
    bwi_cells cells;
    double bits; /* about those of the exact a(k) */
    bwi_cost cost;
} bwi_corridor;

/* For k < 2^62. It takes a few passes over the system, which it borrows. */
bwi_corridor *bwi_corridor_new(const bwi_system *system, uint64_t k, bwi_cells cells);
void bwi_corridor_free(void *corridor);
double bwi_corridor_plan_seconds(const bwi_system *system);
/* Before there is a system: about the bits of a count, if a state has so many edges. */
double bwi_corridor_guess_bits(double steps, double spare, double choices);

/* Takes a cell that is good until it returns. */
typedef bw_status (*bwi_term_cell_fn)(void *data, void *cell);

/* Gives the terms of some indexes, of which none is past k. The caller admits the cost. */
bw_status bwi_corridor_run(bwi_term_cell_fn take, void *data, const bwi_corridor *corridor,
                           bwi_progression indexes, bw_context *context);

#endif
