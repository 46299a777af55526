/* Exact terms of a linear recurrence, far out. The calls may run on several threads at once. */
#ifndef BW_RECURRENCE_EXACT_TERM_H
#define BW_RECURRENCE_EXACT_TERM_H

#include "arith/number.h"
#include "recurrence/recurrence.h"

/* How a(k) is to be found, for any k >= 0. Where every root is a root of unity k may be
 * astronomical, even a power. Planning takes under a second, and a small part of the time that it
 * predicts. The sequence and k outlive the plan. */
typedef struct bwi_term_plan bwi_term_plan;
bwi_term_plan *bwi_term_plan_new(bwi_cost *cost, const bwi_linear_recurrence *sequence,
                                 const bwi_term_index *k, uint32_t threads);
/* Accepts NULL. */
void bwi_term_plan_free(bwi_term_plan *plan);

/* Sets a fresh number to |a(k)|. It admits its own cost. */
bw_status bwi_exact_term(bwi_number *term, bool *is_negative, bwi_term_plan *plan,
                         bw_context *context);

/* That cost from two figures, in no time, for a recurrence that has not been found yet. It takes
 * the polynomial for one that does not split: pass the order and the bits of a(period * n), and k /
 * period. */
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

/* ---- The terms of a sequence on one residue class ---- */

/* The sequence a(first + every n), for every >= 1. The two may be the same. */
bw_status bwi_recurrence_decimate(bwi_linear_recurrence *part,
                                  const bwi_linear_recurrence *sequence, uint64_t every,
                                  uint64_t first, bw_context *context);
bw_status bwi_rational_decimate(bwi_rational_recurrence *part,
                                const bwi_rational_recurrence *sequence, uint64_t every,
                                uint64_t first, bw_context *context);

/* Roots whose ratio is a root of unity can cancel on a whole class of indexes. This looks for an m
 * such that the class of floor(k / stride) modulo m has a shorter recurrence, and gives 1 if it
 * sees none up to `most`. It works modulo a prime, so it is only a hint. `stride` times m is below
 * 2^63. The order is positive. */
uint64_t bwi_recurrence_degeneracy(const bwi_linear_recurrence *sequence, const bwi_term_index *k,
                                   uint64_t stride, uint64_t most);

/* A term, as the one of index floor(k / stride) in a part that has no pre-period. */
typedef struct {
    bwi_rational_recurrence part;
    bwi_term_index k;
    uint64_t stride;
} bwi_term_class;

/* For a k past the pre-period: its class modulo `every`. Clear the result in any case. */
bw_status bwi_term_class_init(bwi_term_class *term, const bwi_rational_recurrence *sequence,
                              const bwi_term_index *k, uint64_t every, bw_context *context);
void bwi_term_class_clear(bwi_term_class *term);
/* Multiplies the stride by `every`. With 2, it turns negative roots positive. */
bw_status bwi_term_class_narrow(bwi_term_class *term, uint64_t every, bw_context *context);
/* Narrows it for as long as bwi_recurrence_degeneracy sees that this shortens the recurrence. */
bw_status bwi_term_class_merge(bwi_term_class *term, bw_context *context);
/* The index in the part, for a k that the caller has room for. */
void bwi_term_class_index(fmpz_t n, const bwi_term_class *term);

static inline slong bwi_term_class_order(const bwi_term_class *term)
{
    return bwi_recurrence_order(&term->part.integers);
}

#endif
