/* Random lattices, and their counts by a plain table of fractions. */
#ifndef BW_TESTS_LATTICE_ORACLE_H
#define BW_TESTS_LATTICE_ORACLE_H

#include "lattice/lattice.h"
#include "tests/support/support.h"

/* Sets counts[k] for k below `lengths`; for paths, counts[0]. It obeys every rule of a lattice,
 * which must be small, and bounded if anything slides in a walk or if paths could go on for ever.
 */
void plain_lattice_counts(fmpq *counts, const bwi_lattice *lattice, size_t lengths);

/* An open lattice with one start and one end at 0, and no moves yet. */
void open_lattice(bwi_lattice *lattice, size_t dimension);
/* False if it has that displacement already. */
bool add_lattice_move(bwi_lattice *lattice, bw_point by, bool slides, slong numerator,
                      ulong denominator);
bw_point random_point(size_t dimension, int64_t low, int64_t high);

#endif
