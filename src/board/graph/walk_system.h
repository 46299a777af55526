/* The systems of an instance: for its own ends, and for all ends at once. */
#ifndef BW_BOARD_GRAPH_WALK_SYSTEM_H
#define BW_BOARD_GRAPH_WALK_SYSTEM_H

#include "base/algebra.h"
#include "board/graph/estimate.h"

typedef struct {
    bwi_system system;
    uint64_t horizon; /* a(k) is the count for every k up to this */
    uint64_t settled; /* a(k) is the same for every k from this on; or BWI_UNLIMITED */
    bool is_summed;
    double build_bytes;
} bwi_walk_system;

typedef struct {
    uint64_t horizon;
    bool is_plain; /* unshrunk, for a second opinion */
    bool merges;   /* worth it only for a long table, or another method */
    bwi_effort effort;
} bwi_walk_system_options;

/* With no horizon on an unbounded board, BW_LIMIT unless the graph is proved finite, as it is or
 * once folded. Clear the result even after a failure. */
bw_status bwi_walk_system_build(bwi_walk_system *walks, const bwi_board_instance *instance,
                                bwi_walk_system_options options, bw_context *context);
void bwi_walk_system_clear(bwi_walk_system *walks);

/* True only if a(k) is 0. */
bool bwi_walk_system_is_zero(const bwi_walk_system *walks, const bwi_term_index *k);

/* Its vector holds the counts for all end squares. */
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
