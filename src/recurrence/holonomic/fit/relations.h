/* Linear relations with polynomial coefficients among sequences: found modulo a random prime, and
 * lifted to the integers. They are only proposals, which the caller must check. */
#ifndef BW_RECURRENCE_HOLONOMIC_FIT_RELATIONS_H
#define BW_RECURRENCE_HOLONOMIC_FIT_RELATIONS_H

#include "recurrence/holonomic/fit/scalar.h"

#include <flint/nmod_mat.h>

/* So many terms must be left over to confirm a guess, and one more for each irregular one. */
enum { BWI_LEAST_SPARE_TERMS = 3 };

/* `width` sequences, of which number j has the value values[t stride + j gap] at t, for t from
 * `first` up to `end`. A relation is a row q with the sum of q_j(t) times those 0, at each t. */
typedef struct {
    const fmpq *values;
    slong first, end, width, stride, gap;
} bwi_samples;

/* a(n) to a(n - order), for the terms from the index `first` on. */
static inline bwi_samples bwi_shifts_of(const bwi_fractions *terms, slong first, slong order)
{
    return (bwi_samples){terms->items, first + order, (slong)terms->count, order + 1, 1, -1};
}

/* A relation's lead is k width + j, for its highest power t^k, and the last q_j that has it. All
 * zeros is none. */
typedef struct {
    bwi_samples samples;
    slong count;
    slong *leads;   /* rising, and distinct modulo the width */
    slong decisive; /* so many samples, from the last backward, decide them; the rest confirm */
} bwi_relations;

void bwi_relations_clear(bwi_relations *relations);

/* Replaces the relations by a basis, of least degrees, for those that the samples confirm. A guess
 * may fail at the first samples, and is confirmed only where it meets a value that is not 0. */
bw_status bwi_find_relations(bwi_relations *relations, bwi_samples samples, bool is_guess,
                             bw_context *context);
/* Sets each row of a matrix of their width to the next of them. */
bw_status bwi_lift_relations(fmpz_poly_mat_t rows, const bwi_relations *relations,
                             bw_context *context);

/* The same for the shortest recurrence with constant coefficients, which gives the matrix its
 * width. It is left alone unless the terms confirm one. */
bw_status bwi_find_signature(fmpz_poly_mat_t row, const bwi_fractions *terms, bw_context *context);

#endif
