/* Facts about a system's matrix, for bounds and predictions. */
#ifndef BW_LINEAR_SHAPE_H
#define BW_LINEAR_SHAPE_H

#include "linear/system.h"

/* The entries of all rows together. */
size_t bwi_system_edges(const bwi_system *system);

/* The largest row sum: a step multiplies the largest entry of a vector by at most this. */
size_t bwi_system_longest_row(const bwi_system *system);

static inline uint32_t bwi_class_size(const bwi_system *system, uint32_t class_index)
{
    return system->class_first[class_index + 1] - system->class_first[class_index];
}

static inline uint32_t bwi_class_after(const bwi_system *system, uint32_t class_index)
{
    return class_index + 1 == system->period ? 0 : class_index + 1;
}

/* The transpose, which has the same a(k) wherever k % period is `last_class`. Its class c is the
 * system's class (last_class - c) % period, with the states in the same order. */
void bwi_system_reverse(bwi_system *reversed, const bwi_system *system, uint32_t last_class);

/* Estimates the bits in the largest entry of A^k start, to within some per cent for large k. It is
 * no bound. k may be INFINITY. */
double bwi_system_bits(const bwi_system *system, double k);

/* If no entry grows faster than a polynomial, a bound on those bits for every k < 2^k_bits.
 * Otherwise INFINITY. */
double bwi_system_slow_bits(const bwi_system *system, double k_bits);

#endif
