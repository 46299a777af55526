/* The exact terms of a system, with the vectors that they are read from. */
#ifndef BW_RECURRENCE_HOLONOMIC_FIT_ORBIT_H
#define BW_RECURRENCE_HOLONOMIC_FIT_ORBIT_H

#include "recurrence/holonomic/fit/scalar.h"

typedef struct {
    bwi_holonomic system;
    bwi_fractions terms;
    bwi_fractions vectors; /* v(0), v(1), ..., each times its denominator */
    /* The next vector. */
    uint64_t t;
    bwi_fmpz_vec_t numerators;
    fmpz_t denominator;
} bwi_orbit;

/* Its system is that of the terms at first + every n of a sequence with no end. Clear it even after
 * a failure. */
bw_status bwi_orbit_init(bwi_orbit *orbit, const bwi_holonomic *sequence, uint64_t every,
                         uint64_t first, bw_context *context);
void bwi_orbit_clear(bwi_orbit *orbit);

/* To at least so many terms. */
bw_status bwi_orbit_extend(bwi_orbit *orbit, uint64_t count, bw_context *context);

/* Replaces a matrix by its product with the other at origin + every t. */
void bwi_multiply_at(bwi_rational_matrix *product, const bwi_rational_matrix *matrix,
                     uint64_t origin, uint64_t every);

#endif
