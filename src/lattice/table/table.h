/* A lattice's counts by a table that stores no graph: dense layers, each a sum of shifted copies
 * of those before it. */
#ifndef BW_LATTICE_TABLE_TABLE_H
#define BW_LATTICE_TABLE_TABLE_H

#include "base/term_index.h"
#include "lattice/lattice.h"

/* Term i is for walks of length + i length_stride moves. Paths have the lattice's own ends if there
 * is one term, and else term i is for the end `end` + i end_stride. */
typedef struct {
    const bwi_lattice *lattice;
    mpz_srcptr modulus; /* or NULL */
    uint64_t terms, length, length_stride;
    bw_point end, end_stride;
    bw_point height; /* every move of the paths raises it */
    uint32_t threads;
} bwi_table_request;

typedef struct bwi_lattice_table bwi_lattice_table;

/* What making one takes at most, as a rule. */
double bwi_lattice_table_plan_seconds(const bwi_lattice *lattice);

/* NULL, with a clause for the obstacle, if there is none. It holds no cell yet. The modulus
 * outlives it. */
bwi_lattice_table *bwi_lattice_table_new(const char **obstacle, const bwi_table_request *request);
void bwi_lattice_table_free(void *table);
bwi_cost bwi_lattice_table_cost(const bwi_lattice_table *table);
/* About the bits of the exact count, if the walks have so little to spare that those are fewer than
 * the moves suggest. Else 0. */
double bwi_lattice_table_narrow_bits(const bwi_lattice_table *table);

/* Gives the terms in order: residues, or else integers that `scale` turns into the counts. It
 * multiplies that first, and the taker advances it. The caller admits the cost. */
bw_status bwi_lattice_table_run(bwi_term_fn take, void *data, bwi_scale *scale,
                                const bwi_lattice_table *table, bw_context *context);

#endif
