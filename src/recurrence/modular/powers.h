/* Powers of x by the cheapest route, with what the queries of a batch share. */
#ifndef BW_RECURRENCE_MODULAR_POWERS_H
#define BW_RECURRENCE_MODULAR_POWERS_H

#include "base/cache.h"
#include "base/term_index.h"
#include "recurrence/modular/quotient.h"

/* For each modulus and recurrence, of which most ends of one board have the same: the cycle, and a
 * table of windows once enough powers have been asked for. */
typedef bwi_cache bwi_power_pool;

/* x^floor(k / stride). It admits its own cost. */
bw_status bwi_powers_of_x(bwi_remainder *power, bwi_power_pool *pool, const bwi_term_index *k,
                          uint64_t stride, bw_context *context);
bwi_cost bwi_powers_cost(const mpz_t modulus, double order, const bwi_term_index *k);

#endif
