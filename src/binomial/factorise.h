/* The terms of a closed form as products of words. */
#ifndef BW_BINOMIAL_FACTORISE_H
#define BW_BINOMIAL_FACTORISE_H

#include "binomial/closed_form.h"
#include "binomial/sieve.h"

/* Takes more factors of term `part`, or of all terms if `part` is their number. Calls come from
 * several threads, and `worker` is as in kernel/parallel.h. */
typedef void (*bwi_factors_fn)(void *data, size_t part, const bwi_words *factors, uint32_t worker);

/* Term t is multipliers[t], a short integer that the caller initialises, times its own factors,
 * times the shared ones. */
bw_status bwi_factorise(mpz_t *multipliers, bwi_factors_fn take, void *data,
                        const bwi_closed_form *form, bw_context *context);
bwi_cost bwi_factorise_cost(const bwi_closed_form *form, uint32_t threads);

/* The exponent of a prime in a term's quotients. The coefficient makes good a negative one. */
int64_t bwi_quotients_valuation(const bwi_term *term, uint64_t prime);

#endif
