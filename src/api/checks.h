/* The self-check that every large count gets, and the cross-check that any answer may. */
#ifndef BW_API_CHECKS_H
#define BW_API_CHECKS_H

#include "api/counter.h"

/* The same settings, but free to choose a method: for work that only serves another answer. */
bw_context bwi_automatic_context(const bw_context *context);
void bwi_take_message(bw_context *context, const bw_context *source);

/* The count's residue by the modular route. */
typedef struct {
    uint64_t prime, residue;
} bwi_seal;

/* Whether an exact count is large enough to be sealed: about 10,000 digits. */
bool bwi_needs_seal(const bwi_number *count);

/* BW_MISMATCH unless the count fits the seal. */
bw_status bwi_check_seal(const bwi_number *count, bwi_seal seal, bw_context *context);

/* The exact count into a fresh answer, sealed if it is large. */
bw_status bwi_sealed_count(bw_answer *answer, bw_counter *counter, const bw_query *query,
                           bw_context *context);

/* The answer in the counter's form, cross-checked. Where it can, it hears the witness first, so
 * that a check that is out of reach is refused before the work. */
bw_status bwi_cross_checked_answer(bw_answer *answer, bw_counter *counter, const bw_query *query,
                                   bw_context *context);

/* BW_MISMATCH unless an independent route agrees with an answer in hand. BW_ALGORITHM_AUTO stands
 * for the method that the plan names. */
bw_status bwi_cross_check(const bw_answer *answer, bw_algorithm used, bw_counter *counter,
                          const bw_query *query, bw_context *context);

#endif
