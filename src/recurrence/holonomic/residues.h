/* A chain or a sequence modulo any M. Where a denominator on the way shares a factor with M, more
 * powers of that factor are carried. BW_INVALID, by bwi_fail_to_invert, only if the number's own
 * denominator does. None of this shares code with binary splitting, which it checks. */
#ifndef BW_RECURRENCE_HOLONOMIC_RESIDUES_H
#define BW_RECURRENCE_HOLONOMIC_RESIDUES_H

#include "recurrence/holonomic/holonomic.h"

/* Each leg goes step by step, or by baby and giant steps, whichever is quicker. */
bwi_cost bwi_chain_residue_cost(const bwi_chain *chain, const mpz_t modulus, uint32_t threads);
bw_status bwi_chain_residue(mpz_t residue, const bwi_chain *chain, const mpz_t modulus,
                            bw_context *context);

/* Here a range's indexes are all before the sequence's end, and below 2^62. */
bwi_cost bwi_holonomic_residues_cost(const bwi_holonomic *sequence, bwi_progression range,
                                     const mpz_t modulus, uint32_t threads);
bw_status bwi_holonomic_residues(bwi_term_fn take, void *data, const bwi_holonomic *sequence,
                                 bwi_progression range, const mpz_t modulus, bw_context *context);

#endif
