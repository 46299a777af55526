/* Routes to a term b(n) of a sequence of order d >= 1 with no pre-period.
 *
 * With r = x^n modulo the polynomial, b(n) is the sum of r_i b(i). But the last squaring is never
 * done: with r = x^(n / 2), it is the sum of r_i r_j b(i + j + n % 2), which takes d long products
 * and no reduction. */
#ifndef BW_RECURRENCE_EXACT_ROUTE_H
#define BW_RECURRENCE_EXACT_ROUTE_H

#include "arith/number.h"
#include "recurrence/recurrence.h"

/* What the cost of a term depends on. */
typedef struct {
    double order;
    double index;
    double bits;      /* of the coefficients of x^index */
    double height;    /* the bits of the polynomial's largest coefficient */
    double term_bits; /* of b(order), which stands for the first 2 order terms */
    bool is_exponential;
} bwi_term_size;

/* Of term n, for a polynomial R(x^g): that is term n / g of a class whose polynomial is R. */
bwi_term_size bwi_term_size_of(const bwi_linear_recurrence *sequence, const bwi_term_index *n);

/* Of the term at the index over 2^`times`. */
static inline bwi_term_size bwi_term_size_halved(bwi_term_size size, int times)
{
    size.index = ldexp(size.index, -times);
    size.bits = ldexp(size.bits, -times);
    return size;
}

/* The arguments may be the same. */
void bwi_poly_mul(fmpz_poly_t product, const fmpz_poly_t a, const fmpz_poly_t b, bwi_job *job);

/* x^exponent modulo a monic polynomial of degree at least 1. Progress goes up by `share`. */
void bwi_power_of_x(fmpz_poly_t power, const fmpz_poly_t modulus, uint64_t exponent, double share,
                    bwi_job *job);
bwi_cost bwi_power_of_x_cost(bwi_term_size size, uint32_t threads);

/* Sets shifted[j], for j < count, to the sum of power_i terms[i + j]: the terms moved on by the
 * exponent of the power. */
void bwi_shift_terms(fmpz *shifted, slong count, const fmpz_poly_t power, const fmpz *terms,
                     bwi_job *job);
bwi_cost bwi_shift_terms_cost(bwi_term_size size, uint32_t threads);

/* In binary, on GMP's numbers. */
void bwi_binary_term(mpz_t term, const bwi_linear_recurrence *sequence, uint64_t n, double share,
                     bwi_job *job);
bwi_cost bwi_binary_term_cost(bwi_term_size size, uint32_t threads);

/* In decimal, on our transform; only where its cost is finite. `bits` is an estimate, as in
 * bwi_term_size. Says whether the term is negative. `memory` is kept for the next call, which then
 * faults no pages in. */
bool bwi_decimal_term(bwi_number *magnitude, const bwi_linear_recurrence *sequence, uint64_t n,
                      double bits, double share, bwi_buffer *memory, bwi_job *job);
bwi_cost bwi_decimal_term_cost(bwi_term_size size, uint32_t threads);

/* ---- A sequence as a sum of sequences of lower order: partial fractions ---- */

typedef struct {
    bwi_linear_recurrence sequence; /* with no pre-period */
    /* If not 0, every root to this power is 1, and none has a multiplicity above `repeats`. */
    slong root_order;
    slong repeats;
    /* For the caller to set. */
    bwi_term_size size;
    double share; /* of the time that the terms will take */
} bwi_part;

/* a(preperiod + n) is the sum of the parts' terms n, over the denominator. */
typedef struct {
    bwi_part *parts;
    size_t count;
    fmpz_t denominator;
    double seconds; /* that factoring was predicted to take */
} bwi_split;

/* Splits as far as about `seconds` allow. First go the roots 1 and -1, with which sums hide a
 * period. If what is left has at most `most_degree`, it goes into powers of irreducibles; but f(x)
 * stays with f(-x). The sequence is left whole where the parts' terms would be too long to be of
 * use. */
void bwi_split_init(bwi_split *split, const bwi_linear_recurrence *sequence, double seconds,
                    slong most_degree);
void bwi_split_clear(bwi_split *split);

/* A part whose polynomial is F(x^g) F(-x^g) becomes one of F(x^g) that has the same term n. Its
 * order on a class is the same, and its coefficients are half as long. */
void bwi_split_for_term(bwi_split *split, const bwi_term_index *n);

/* `part` has a monic factor of the whole's polynomial, prime to its cofactor, and room for as many
 * terms as its degree. Sets them, and their denominator, to that factor's share of the terms from
 * the pre-period on. False if they are `spare_bits` longer than the whole's own size asks. */
bool bwi_partial_fraction(bwi_linear_recurrence *part, fmpz_t denominator,
                          const bwi_linear_recurrence *whole, double spare_bits);

/* For a whole root r of a sequence with no pre-period: D a(n) = X r^(n - m + 1) + rest(n), in whole
 * numbers. Sets D and X, leaves the rest in the sequence's place, and gives the multiplicity m. */
slong bwi_split_pole(fmpz_t scale, fmpz_t multiple, bwi_linear_recurrence *sequence,
                     const fmpz_t root, const fmpz_t n);

/* For a part with a root order, at any index: adds its terms n to n + count - 1 to `sums`. */
void bwi_periodic_add_terms(fmpz *sums, const bwi_part *part, const bwi_term_index *n, slong count);
bwi_cost bwi_periodic_cost(const bwi_part *part, const bwi_term_index *n, slong count);

#endif
