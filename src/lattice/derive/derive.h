/* From the steps to a system with polynomial coefficients. docs/methods/lattices.md has the proof.
 * What comes out leaves out the count's factor and divisor. */
#ifndef BW_LATTICE_DERIVE_DERIVE_H
#define BW_LATTICE_DERIVE_DERIVE_H

#include "lattice/free_count.h"
#include "recurrence/holonomic/residues.h"

/* Where a coefficient stands: at a power of x, and for walks, after so many moves. */
typedef struct {
    bw_point at;
    int64_t moves;
} bwi_site;

/* Past any, the status is BW_LIMIT. The time that is taken is subtracted. */
typedef struct {
    double searching_seconds, proving_seconds;
    size_t order;
} bwi_derivation_limits;

/* Sets an empty chain to the count of so many moves, which are 0 for paths. Clear it in any case.
 */
bw_status bwi_derive_count(bwi_chain *chain, const bwi_free_count *count, int64_t moves,
                           bwi_derivation_limits *limits, bw_context *context);

/* The counts of walks of moves + n stride.moves moves, or of paths whose ends have moved by n
 * stride.at, which is not 0. With a `range`, they are the terms first + n stride of a sequence that
 * is quicker to find. The sequence is initialised only on success. */
bw_status bwi_derive_sequence(bwi_holonomic *sequence, bwi_progression *range,
                              const bwi_free_count *count, int64_t moves, bwi_site stride,
                              bwi_derivation_limits *limits, bw_context *context);

/* A bound on the bits in the coefficient at a site. */
double bwi_free_count_bits(const bwi_free_count *count, bwi_site site);

#endif
