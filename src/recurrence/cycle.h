/* The modulus whose residue classes each have one dominant root. */
#ifndef BW_RECURRENCE_CYCLE_H
#define BW_RECURRENCE_CYCLE_H

#include "linear/system.h"

/* The least common multiple h of the periods of the strongly connected components, less any that
 * would take it past 32 bits. Every component of A^h is primitive, so by Perron and Frobenius its
 * positive eigenvalue is larger in modulus than all its others. */
uint64_t bwi_system_cycle(const bwi_system *system);

#endif
