/* A sequence as a sum of sequences of lower order: partial fractions. */
#ifndef BW_RECURRENCE_EXACT_SPLIT_H
#define BW_RECURRENCE_EXACT_SPLIT_H

#include "recurrence/exact/route.h"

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

/* `part` has a monic factor of the whole's polynomial, prime to its cofactor, and room for as many
 * terms as its degree. Sets them, and their denominator, to that factor's share of the terms from
 * the pre-period on. False if they are `spare_bits` longer than the whole's own size asks. */
bool bwi_partial_fraction(bwi_linear_recurrence *part, fmpz_t denominator,
                          const bwi_linear_recurrence *whole, double spare_bits);

/* For a part with a root order, at any index: adds its terms n to n + count - 1 to `sums`. */
void bwi_periodic_add_terms(fmpz *sums, const bwi_part *part, const bwi_term_index *n, slong count);
bwi_cost bwi_periodic_cost(const bwi_part *part, const bwi_term_index *n, slong count);

#endif
