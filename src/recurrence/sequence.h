/* An integer sequence, given by its shortest linear recurrence. */
#ifndef BW_RECURRENCE_SEQUENCE_H
#define BW_RECURRENCE_SEQUENCE_H

#include "boardwalk.h"

#include <flint/fmpz.h>
#include <flint/fmpz_poly.h>

#include "core/limits.h"
#include "transition/system.h"

/* With P = `polynomial`, of degree d: the sum of P_i a(n + i) is 0 for every n >= `preperiod`. P is
 * monic and P(0) is not 0; d, and then the pre-period, are least. P = 1 if the sequence ends. */
typedef struct {
    fmpz_poly_t polynomial;
    slong preperiod;
    fmpz *terms; /* the first preperiod + d */
    /* On each residue class of this modulus, one root should outgrow all the others. Nothing is
     * taken on trust from it: a poor value only leaves digits and growth uncertified. */
    uint64_t cycle;
} bwi_sequence;

/* The zero sequence. */
void bwi_sequence_init(bwi_sequence *sequence);
void bwi_sequence_clear(bwi_sequence *sequence);
void bwi_sequence_swap(bwi_sequence *a, bwi_sequence *b);

static inline slong bwi_sequence_order(const bwi_sequence *sequence)
{
    return fmpz_poly_degree(sequence->polynomial);
}

/* Sets the sequence that a monic `annihilator` governs from index `from` on, given its first
 * from + degree terms. Neither need be least. The cycle is kept. */
void bwi_sequence_set(bwi_sequence *sequence, const fmpz_poly_t annihilator, slong from,
                      const fmpz *terms);
/* The same, faster, for an annihilator with no spare factor but a power of x. */
void bwi_sequence_set_shortest(bwi_sequence *sequence, const fmpz_poly_t annihilator, slong from,
                               const fmpz *terms);

/* The generating function, in lowest terms; the denominator's constant term is 1. */
void bwi_sequence_fraction(fmpz_poly_t numerator, fmpz_poly_t denominator,
                           const bwi_sequence *sequence);
/* N such that N(z) / P(z) is the sum of terms[n] / z^(n + 1), for the terms that P governs. */
void bwi_pole_numerator(fmpz_poly_t numerator, const fmpz_poly_t polynomial, const fmpz *terms);

/* Finds and proves the recurrence of a system. */
bw_status bwi_sequence_find(bwi_sequence *sequence, const bwi_system *system, bw_context *context);
bwi_cost bwi_sequence_find_cost(const bwi_system *system);
/* The bound on the order that the proof rests on. It checks twice as many terms. */
uint64_t bwi_sequence_find_bound(const bwi_system *system);

/* Writes a(0) to a(count - 1) into an initialised vector. */
void bwi_sequence_expand(fmpz *terms, const bwi_sequence *sequence, slong count);
bwi_cost bwi_sequence_expand_cost(const bwi_sequence *sequence, double count);

/* The sequence a(first + every n), for every >= 1. */
bw_status bwi_sequence_decimate(bwi_sequence *part, const bwi_sequence *sequence, uint64_t every,
                                uint64_t first, bw_context *context);

/* log2 of the largest modulus of a root, to within some per cent, for predicting sizes. It is 0 if
 * the growth is polynomial, and then a(n) has up to d log2(n) bits more than the first terms. */
double bwi_sequence_bits_per_term(const bwi_sequence *sequence);
/* Estimates the bits in a(n), for n below 2^`index_bits`; n may be INFINITY. */
double bwi_sequence_term_bits(const bwi_sequence *sequence, double n, double index_bits);

#endif
