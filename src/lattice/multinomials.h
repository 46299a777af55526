/* Paths by the unit steps, as sums of products of binomials. */
#ifndef BW_LATTICE_MULTINOMIALS_H
#define BW_LATTICE_MULTINOMIALS_H

#include "arith/binomial/binomial.h"
#include "lattice/lattice.h"

/* Why the lattice's moves and rules give no multinomials, whatever its squares; or NULL. */
const char *bwi_multinomial_obstacle(const bwi_lattice *lattice);

/* For a lattice with no such obstacle, whose boxes are sorted. Sets a sum that holds no terms yet,
 * and gives NULL; or says why there is no short one. */
const char *bwi_multinomial_sum(bwi_binomial_sum *sum, const bwi_lattice *lattice);

#endif
