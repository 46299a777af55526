/* A chain or a sequence exactly, and a chain as a ball, from products of steps. Each admits its
 * memory again as it goes, since the size of the numbers is only an estimate. */
#ifndef BW_RECURRENCE_HOLONOMIC_SPLITTING_H
#define BW_RECURRENCE_HOLONOMIC_SPLITTING_H

#include "recurrence/holonomic/residues.h"

/* Estimates the bits in the longest entry on the way. */
double bwi_chain_bits(const bwi_chain *chain);

bwi_cost bwi_chain_value_cost(const bwi_chain *chain, uint32_t threads);
bw_status bwi_chain_value(fmpq_t value, const bwi_chain *chain, bw_context *context);

/* As a bwi_term_fn. A reading of several rows gives them in turn. A term need not be in lowest
 * terms, since a gcd takes far longer than a step, and its denominator has either sign. */
typedef bw_status (*bwi_fraction_fn)(void *data, const fmpz_t numerator, const fmpz_t denominator);

bwi_cost bwi_holonomic_values_cost(const bwi_holonomic *sequence, bwi_progression range,
                                   uint32_t threads);
bw_status bwi_holonomic_values(bwi_fraction_fn take, void *data, const bwi_holonomic *sequence,
                               bwi_progression range, bw_context *context);

/* The ball has about that many correct bits, unless the steps cancel what the start holds. */
bwi_cost bwi_chain_ball_cost(const bwi_chain *chain, slong precision, uint32_t threads);
bw_status bwi_chain_ball(arb_t ball, const bwi_chain *chain, slong precision, bw_context *context);

#endif
