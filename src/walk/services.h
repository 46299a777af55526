/* The calls of the walk engine, one file for each kind of answer. count/engine.h describes them. */
#ifndef BW_WALK_SERVICES_H
#define BW_WALK_SERVICES_H

#include "api/engine.h"

bw_status bwi_walk_exact(bwi_number *count, void *state, const bw_query *query,
                         bw_context *context);
bw_status bwi_walk_residue(mpz_t residue, void *state, const bw_query *query, const mpz_t modulus,
                           bw_context *context);
bw_status bwi_walk_leading(mpz_t digit_count, mpz_t leading, void *state, const bw_query *query,
                           uint64_t wanted, bw_context *context);
bw_status bwi_walk_valuation(mpz_t valuation, void *state, const bw_query *query, const mpz_t prime,
                             bw_context *context);
bw_status bwi_walk_plan(bw_plan *plan, void *state, const bw_query *query, bw_form form,
                        mpz_srcptr parameter, bw_context *context);
bw_status bwi_walk_witness(mpz_t residue, void *state, const bw_query *query, const mpz_t modulus,
                           bw_algorithm used, bw_context *context);
bw_status bwi_walk_range(bwi_term_fn take, void *data, void *state, const bw_query *first,
                         const bw_query *stride, uint64_t terms, mpz_srcptr modulus,
                         bw_context *context);
bw_status bwi_walk_table(bwi_cell_fn take, void *data, void *state, const bw_query *query,
                         mpz_srcptr modulus, bw_context *context);
bw_status bwi_walk_shortest(mpz_t moves, bool *found, void *state, const bw_query *query,
                            bw_context *context);

#endif
