/* Exact terms of a linear recurrence, far out. The calls may run on several threads at once. */
#ifndef BW_RECURRENCE_EXACT_TERM_H
#define BW_RECURRENCE_EXACT_TERM_H

#include "arith/number.h"
#include "recurrence/recurrence.h"

/* Sets a fresh number to a(k), for any k >= 0; BW_INVALID if a(k) is negative. Where every root is
 * a root of unity k may be astronomical, even a power. It admits its own cost, in general words:
 * for a better refusal, admit bwi_exact_term_cost first. */
bw_status bwi_exact_term(bwi_number *term, const bwi_linear_recurrence *sequence,
                         const bwi_term_index *k, bw_context *context);
/* Takes under a second, and a small part of the time it predicts. */
bwi_cost bwi_exact_term_cost(const bwi_linear_recurrence *sequence, const bwi_term_index *k,
                             uint32_t threads);

/* The same from two figures, in no time, for a recurrence that has not been found yet. It takes the
 * polynomial for one that does not split: pass the order and the bits of a(period * n), and
 * k / period. */
bwi_cost bwi_exact_term_estimate(double order, double bits_per_term, double k, uint32_t threads);

/* Writes a(k) to a(k + count - 1), of any sign, into an initialised vector, which may be the
 * sequence's own. It is priced for up to d terms, and admits its own cost. */
bw_status bwi_exact_terms(fmpz *terms, const bwi_linear_recurrence *sequence,
                          const bwi_term_index *k, slong count, bw_context *context);
bwi_cost bwi_exact_terms_cost(const bwi_linear_recurrence *sequence, const bwi_term_index *k,
                              slong count, uint32_t threads);

/* Streams a(first), a(first + stride), ...: `terms` of them, each from the ones before it by the
 * recurrence. It is priced for terms of up to `bits` bits. */
bw_status bwi_recurrence_step(bwi_term_fn take, void *data, const bwi_linear_recurrence *sequence,
                              const bwi_term_index *first, uint64_t stride, uint64_t terms,
                              bw_context *context);
bwi_cost bwi_recurrence_step_cost(const bwi_linear_recurrence *sequence,
                                  const bwi_term_index *first, double steps, double bits,
                                  uint32_t threads);

#endif
