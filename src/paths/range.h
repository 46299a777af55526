#ifndef BW_PATHS_RANGE_H
#define BW_PATHS_RANGE_H

#include "api/engine.h"

/* The engine's `range`. */
bw_status bwi_paths_range(bwi_term_fn take, void *data, void *state, const bw_query *first,
                          const bw_query *stride, uint64_t terms, mpz_srcptr modulus,
                          bw_context *context);

#endif
