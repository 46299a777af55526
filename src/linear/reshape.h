/* Changes to a system that know nothing of boards. Results are new systems of period 1, but for
 * those that say otherwise. */
#ifndef BW_LINEAR_RESHAPE_H
#define BW_LINEAR_RESHAPE_H

#include <stdbool.h>

#include "linear/system.h"

#define BWI_NO_STATE UINT32_MAX

/* With no moves yet, and all weights 0. */
bwi_system bwi_system_new(uint32_t states, size_t edges);

double bwi_system_bytes(const bwi_system *system);

/* For a period of 1. The moves reversed, and the start and end exchanged: the same sequence. */
bwi_system bwi_system_transpose(const bwi_system *system);

/* State i becomes image[i], or is dropped if that is BWI_NO_STATE. A new state has the row and the
 * start of the first that becomes it, and the sum of all their ends. */
bwi_system bwi_system_project(const bwi_system *system, const uint32_t *image, uint32_t states);

/* For each state, the fewest steps until it adds to an end, or BWI_NO_STATE. The caller frees. */
uint32_t *bwi_system_distances(const bwi_system *system);

/* The most steps that any path of the graph has, or BWI_NO_STATE if it has a cycle. */
uint32_t bwi_system_longest_path(const bwi_system *system);

/* Makes a(k) the old a(k - 1) if `delayed`, and the sum of those up to it if `summed`. It adds one
 * state to each class, and keeps the period. */
void bwi_system_add_tail(bwi_system *system, bool delayed, bool summed);

/* Makes each state hold the sum of its old values so far. It adds a last state, which stays 1. */
void bwi_system_add_spring(bwi_system *system);

#endif
