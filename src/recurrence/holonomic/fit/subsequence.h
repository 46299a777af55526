/* The terms at first + every n of a sequence with no end, and the system that they obey. */
#ifndef BW_RECURRENCE_HOLONOMIC_FIT_SUBSEQUENCE_H
#define BW_RECURRENCE_HOLONOMIC_FIT_SUBSEQUENCE_H

#include "recurrence/holonomic/fit/scalar.h"

/* `count`, `step` and `reading` are as in a bwi_holonomic, for the vectors of those terms. */
typedef struct {
    const bwi_holonomic *whole;
    uint64_t first, every;
    size_t count;
    bwi_rational_matrix step, reading;
    bwi_fractions terms; /* so far */
} bwi_subsequence;

/* Clear it even after a failure. */
bw_status bwi_subsequence_init(bwi_subsequence *part, const bwi_holonomic *whole, uint64_t every,
                               uint64_t first, bw_context *context);
void bwi_subsequence_clear(bwi_subsequence *part);

/* To at least so many terms. */
bw_status bwi_subsequence_extend(bwi_subsequence *part, uint64_t count, bw_context *context);
/* Fills an empty list with the entries of v(0), v(1), ..., for the terms so far. */
bw_status bwi_subsequence_vectors(bwi_fractions *entries, const bwi_subsequence *part,
                                  bw_context *context);

/* Replaces a matrix by its product with the other at origin + every t. */
void bwi_multiply_at(bwi_rational_matrix *product, const bwi_rational_matrix *matrix,
                     uint64_t origin, uint64_t every);

#endif
