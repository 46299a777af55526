/* The plain table of mpz_t, in two rolling layers. It shares no shortcut with any other method, and
 * does not use the system's classes. */
#ifndef BW_LINEAR_REFERENCE_H
#define BW_LINEAR_REFERENCE_H

#include "linear/system.h"

bw_status bwi_reference_term(mpz_t term, const bwi_system *system, uint64_t k, mpz_srcptr modulus,
                             bw_context *context);
bwi_cost bwi_reference_cost(const bwi_system *system, uint64_t k, mpz_srcptr modulus);

#endif
