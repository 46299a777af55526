/* Powers of sparse matrices applied to whole vectors modulo M, with no product of matrices. */
#ifndef BW_RECURRENCE_MODULAR_KRYLOV_H
#define BW_RECURRENCE_MODULAR_KRYLOV_H

#include "base/algebra.h"
#include "base/term_index.h"
#include "linear/piecewise.h"

/* A^k start, into an initialised vector with an entry for each state. The ends play no part. If k
 * is a power, BW_LIMIT unless bounded factoring splits M. */
bw_status bwi_residues_vector(fmpz *vector, const bwi_system *system, const bwi_term_index *k,
                              const mpz_t modulus, bw_context *context);
bwi_cost bwi_residues_vector_cost(const bwi_system *system, const bwi_term_index *k,
                                  const mpz_t modulus);

/* A piecewise system's value, for any modulus. It does not admit its cost. */
bw_status bwi_piecewise_residue(mpz_t residue, const bwi_piecewise *piecewise, const mpz_t modulus,
                                bw_context *context);
bwi_cost bwi_piecewise_residue_cost(const bwi_piecewise *piecewise, const mpz_t modulus);

#endif
