/* A whole vector A^k start modulo M, for any k, by a recurrence of the vector itself. */
#ifndef BW_RECURRENCE_MODULAR_VECTOR_H
#define BW_RECURRENCE_MODULAR_VECTOR_H

#include "boardwalk.h"

#include <flint/fmpz.h>

#include "base/cost.h"
#include "base/term_index.h"
#include "linear/system.h"

/* Into an initialised vector with an entry for each state. The ends play no part. If k is a power,
 * BW_LIMIT unless bounded factoring splits M. */
bw_status bwi_residues_vector(fmpz *vector, const bwi_system *system, const bwi_term_index *k,
                              const mpz_t modulus, bw_context *context);
bwi_cost bwi_residues_vector_cost(const bwi_system *system, const bwi_term_index *k,
                                  const mpz_t modulus);

#endif
