/* A^k start, for a table of all ends, by the method that is predicted to be cheapest. */
#ifndef BW_WALK_VECTOR_H
#define BW_WALK_VECTOR_H

#include "boardwalk.h"

#include <flint/fmpz.h>

#include "base/term_index.h"
#include "linear/system.h"

/* Into an initialised vector of zeros. `modulus` is NULL for exact values. It overwrites the
 * system's ends. */
bw_status bwi_choose_vector(fmpz *vector, bwi_system *system, const bwi_term_index *k,
                            mpz_srcptr modulus, bw_context *context);

#endif
