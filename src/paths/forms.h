/* What can be known of a count without it. The contracts are those of count/engine.h. */
#ifndef BW_PATHS_FORMS_H
#define BW_PATHS_FORMS_H

#include "paths/route.h"

bw_status bwi_paths_leading(mpz_t digit_count, mpz_t leading, bwi_path_task *task, uint64_t wanted,
                            bw_context *context);
/* The route of its first try. */
bwi_route bwi_paths_leading_route(bwi_path_task *task, uint64_t wanted, const bw_context *context);

bw_status bwi_paths_valuation(mpz_t valuation, bwi_path_task *task, const mpz_t prime,
                              bw_context *context);
bw_status bwi_paths_valuation_route(bwi_route *route, bwi_path_task *task, const mpz_t prime,
                                    bw_context *context);

/* Sets `residue` to the count modulo `modulus`, by a route unlike the one that `used` names. */
bw_status bwi_paths_witness(mpz_t residue, bwi_path_task *task, const mpz_t modulus,
                            bw_algorithm used, bw_context *context);

#endif
