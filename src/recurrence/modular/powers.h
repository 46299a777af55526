/* The powers of x for one modulus and one recurrence, with what their users share: a table of
 * windows, and the cycle. Any number of threads may use it at once. */
#ifndef BW_RECURRENCE_MODULAR_POWERS_H
#define BW_RECURRENCE_MODULAR_POWERS_H

#include "base/term_index.h"
#include "recurrence/modular/quotient.h"
#include "recurrence/modular/residues.h"

typedef struct bwi_powers bwi_powers;

/* The pool's entry for this rule, of order at least 1. It lives until its last user releases it. */
bwi_powers *bwi_powers_acquire(bwi_power_pool *pool, const ulong *rule, size_t order,
                               const bwi_ring *ring);
void bwi_powers_release(bwi_powers *powers);

const bwi_quotient *bwi_powers_quotient(const bwi_powers *powers);

/* x^floor(k / stride), by the cheapest route, whose cost it admits. */
bw_status bwi_powers_of_x(bwi_remainder *power, bwi_powers *powers, const bwi_term_index *k,
                          uint64_t stride, bw_context *context);
bwi_cost bwi_powers_cost(const mpz_t modulus, double order, const bwi_term_index *k);

/* The bytes of all the pool's tables. */
double bwi_power_pool_bytes(bwi_power_pool *pool);

#endif
