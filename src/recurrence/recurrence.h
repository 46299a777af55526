/* A sequence of integers or fractions, given by its shortest linear recurrence. */
#ifndef BW_RECURRENCE_RECURRENCE_H
#define BW_RECURRENCE_RECURRENCE_H

#include "linear/table/table.h"
#include "recurrence/given.h"

/* With P = `polynomial`, of degree d: the sum of P_i a(n + i) is 0 for every n >= `preperiod`. P is
 * monic and P(0) is not 0; d, and then the pre-period, are least. P = 1 if the sequence ends. */
typedef struct {
    fmpz_poly_t polynomial;
    slong preperiod;
    fmpz *terms; /* the first preperiod + d */
    /* On each residue class of this modulus, one root should outgrow all the others. Nothing is
     * taken on trust from it: a poor value only leaves digits and growth uncertified. */
    uint64_t cycle;
} bwi_linear_recurrence;

/* The zero sequence. */
void bwi_linear_recurrence_init(bwi_linear_recurrence *sequence);
void bwi_linear_recurrence_clear(bwi_linear_recurrence *sequence);

static inline slong bwi_recurrence_order(const bwi_linear_recurrence *sequence)
{
    return fmpz_poly_degree(sequence->polynomial);
}

/* How many terms it holds. */
static inline slong bwi_recurrence_length(const bwi_linear_recurrence *sequence)
{
    return sequence->preperiod + bwi_recurrence_order(sequence);
}

/* Sets the sequence that a monic `annihilator` governs from index `from` on, given its first
 * from + degree terms. Neither need be least. The cycle is kept. */
void bwi_recurrence_set(bwi_linear_recurrence *sequence, const fmpz_poly_t annihilator, slong from,
                        const fmpz *terms);
/* The same, faster, for an annihilator with no spare factor but a power of x. */
void bwi_recurrence_set_shortest(bwi_linear_recurrence *sequence, const fmpz_poly_t annihilator,
                                 slong from, const fmpz *terms);

/* The generating function, in lowest terms; the denominator's constant term is 1. */
void bwi_recurrence_fraction(fmpz_poly_t numerator, fmpz_poly_t denominator,
                             const bwi_linear_recurrence *sequence);
/* The first `count` coefficients of the terms times the reversed polynomial. */
void bwi_series_numerator(fmpz_poly_t numerator, const fmpz_poly_t polynomial, const fmpz *terms,
                          slong count);
/* The same modulo the results' prime, with the reversed polynomial. */
void bwi_reduced_fraction(nmod_poly_t numerator, nmod_poly_t denominator,
                          const fmpz_poly_t polynomial, const fmpz *terms, slong count);
/* N such that N(z) / P(z) is the sum of terms[n] / z^(n + 1), for the terms that P governs. */
void bwi_pole_numerator(fmpz_poly_t numerator, const fmpz_poly_t polynomial, const fmpz *terms);

/* Finds and proves the recurrence of the integers C D^k a(k) of a system. The plan is that of the
 * stream of terms which it is found from, with the cost of all the work. It admits that. */
bw_status bwi_recurrence_find(bwi_linear_recurrence *sequence, bwi_table_plan plan,
                              bw_context *context);
bwi_table_plan bwi_recurrence_find_plan(const bwi_system *system, uint32_t threads);
/* A bound on the degree of the minimal polynomial of A^period on any one class. The class's size is
 * another. */
uint32_t bwi_class_order_bound(const bwi_system *system);

/* The two steps of finding one. The first is given 2 `bound` terms of a sequence that some monic
 * polynomial of degree `bound` annihilates from index 0, and sets the least such polynomial.
 * BW_MISMATCH if there is none whose coefficients are within `most_bits`. The caller admits the
 * cost. */
bw_status bwi_shortest_annihilator(fmpz_poly_t annihilator, const fmpz *terms, slong bound,
                                   double most_bits, bw_context *context);
/* Whether the sum of P_i terms[n + i] is 0 for every n below `places`. */
bw_status bwi_annihilates(bool *holds, const fmpz_poly_t polynomial, const fmpz *terms,
                          slong places, bw_context *context);

/* Writes a(0) to a(count - 1) into an initialised vector. */
void bwi_recurrence_expand(fmpz *terms, const bwi_linear_recurrence *sequence, slong count);
bwi_cost bwi_recurrence_expand_cost(const bwi_linear_recurrence *sequence, double count);

/* log2 of the largest modulus of a root, to within some per cent, for predicting sizes. It is 0 if
 * the growth is polynomial, and then a(n) has up to d log2(n) bits more than the first terms. */
double bwi_recurrence_bits_per_term(const bwi_linear_recurrence *sequence);
/* Estimates the bits in a(n), for n below 2^`index_bits`; n may be INFINITY. */
double bwi_recurrence_term_bits(const bwi_linear_recurrence *sequence, double n, double index_bits);

/* The bits of the largest coefficient. */
slong bwi_height(const fmpz_poly_t polynomial);
/* The largest g such that the polynomial is one in x^g; 1 for a constant. */
slong bwi_stride_of(const fmpz_poly_t polynomial);
/* Divides by the factor as often as that is exact, and says how often. */
slong bwi_remove_factor(fmpz_poly_t polynomial, const fmpz_poly_t factor);

/* Moves the cyclotomic factors whose order divides `cycle`, which may be 0, to a list. */
void bwi_remove_cyclotomic(fmpz_poly_factor_t factors, fmpz_poly_t rest, uint64_t cycle);
/* Adds the monic factors of a sequence's polynomial, whose cycle is given or 0, to an empty list.
 * It admits its own cost. */
bw_status bwi_polynomial_factors(fmpz_poly_factor_t factors, const fmpz_poly_t polynomial,
                                 uint64_t cycle, bw_context *context);

/* ---- Sequences of fractions ---- */

/* Term n is that of `integers` over first * step^n, so its roots are theirs over `step`. Both
 * numbers are positive, and as small as bounded factoring can make them: 1 if all terms are whole.
 */
typedef struct {
    bwi_linear_recurrence integers;
    fmpz_t first, step;
    /* It comes from negative numbers. Then its largest roots may be negative or complex, and the
     * cycle may not keep them apart. */
    bool has_signs;
} bwi_rational_recurrence;

/* The zero sequence. */
void bwi_rational_recurrence_init(bwi_rational_recurrence *sequence);
void bwi_rational_recurrence_clear(bwi_rational_recurrence *sequence);

/* As bwi_recurrence_find, for the true a(k). */
bw_status bwi_rational_find(bwi_rational_recurrence *sequence, bwi_table_plan plan,
                            bw_context *context);
/* The shortest recurrence of a given sequence. It admits its own cost. */
bw_status bwi_rational_from_given(bwi_rational_recurrence *sequence,
                                  const bwi_given_recurrence *given, bw_context *context);
bwi_cost bwi_rational_given_cost(const bwi_given_recurrence *given);
/* For a part that has just been given the integers at first + every n of a sequence, which may be
 * itself: sets the rest of it. */
bw_status bwi_rational_rescale(bwi_rational_recurrence *part,
                               const bwi_rational_recurrence *sequence, uint64_t every,
                               uint64_t first, bw_context *context);
/* Divides a scale by the denominator of term n, which gains `stride`, or NULL, with each term. */
void bwi_rational_scale(bwi_scale *scale, const bwi_rational_recurrence *sequence, const mpz_t n,
                        mpz_srcptr stride);

/* The bits in step^n; n may be INFINITY. */
static inline double bwi_rational_step_bits(const bwi_rational_recurrence *sequence, double n)
{
    return fmpz_is_one(sequence->step) ? 0 : n * fmpz_dlog(sequence->step) / M_LN2;
}

#endif
