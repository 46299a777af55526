/* The terms of a closed form as products of words. */
#ifndef BW_ARITH_BINOMIAL_FACTORISE_H
#define BW_ARITH_BINOMIAL_FACTORISE_H

#include "arith/binomial/sieve.h"
#include "arith/binomial/sum.h"

/* Takes more factors of term `part`, or of all terms if `part` is their number. Calls come from
 * several threads, and `worker` is as in base/job.h. */
typedef void (*bwi_factors_fn)(void *data, size_t part, const bwi_words *factors, uint32_t worker);

/* Term t is multipliers[t], a short integer that the caller initialises, times its own factors,
 * times the shared ones. */
bw_status bwi_factorise(mpz_t *multipliers, bwi_factors_fn take, void *data,
                        const bwi_binomial_sum *form, bw_context *context);
bwi_cost bwi_factorise_cost(const bwi_binomial_sum *form, uint32_t threads);

/* The exponent of a prime in a term's quotients. The coefficient makes good a negative one. */
int64_t bwi_ratios_valuation(const bwi_binomial_term *term, uint64_t prime);

#endif
