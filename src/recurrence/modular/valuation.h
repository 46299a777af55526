/* The exponent of a prime in a(k), without a(k). It is -1 only for a term proved to be 0. Work is
 * bounded: a term that stays 0 modulo the highest power tried is BW_LIMIT. The first try costs
 * what one residue does. */
#ifndef BW_RECURRENCE_MODULAR_VALUATION_H
#define BW_RECURRENCE_MODULAR_VALUATION_H

#include "base/term_index.h"
#include "boardwalk.h"
#include "linear/system.h"
#include "recurrence/recurrence.h"

/* Also settles exponents that grow in proportion to k, and classes of k on which a(k) is 0. */
bw_status bwi_valuation_from_recurrence(mpz_t valuation, const bwi_linear_recurrence *sequence,
                                        const bwi_term_index *k, const mpz_t prime,
                                        bw_context *context);

/* Tries a small power of the prime first, which nearly always settles it. If not, it finds the
 * integer recurrence and goes on as above, or tries higher powers where that costs too much. */
bw_status bwi_valuation_from_system(mpz_t valuation, const bwi_system *system,
                                    const bwi_term_index *k, const mpz_t prime,
                                    bw_context *context);

#endif
