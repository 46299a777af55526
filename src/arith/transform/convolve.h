/* Sums of products of balanced numbers. Each number is transformed once, and each sum is taken
 * back once. The caller keeps within BWI_MAX_SUMMED_PRODUCTS and BWI_MAX_TRANSFORM_LIMBS. */
#ifndef BW_ARITH_TRANSFORM_CONVOLVE_H
#define BW_ARITH_TRANSFORM_CONVOLVE_H

#include "arith/transform/transform.h"

/* The sum of left[i] right[i], for count >= 1. It lies in `memory`, which takes bwi_dot_size
 * doubles, where `limbs` is the most on the left plus the most on the right. */
bwi_balanced bwi_balanced_dot(bwi_transform *transform, const bwi_balanced *left,
                              const bwi_balanced *right, size_t count, double *memory);
size_t bwi_dot_size(size_t limbs, size_t count);
/* How many numbers it holds the points of. */
uint32_t bwi_dot_places(size_t count);

/* One product, which lies in `memory`. */
bwi_balanced bwi_balanced_mul(bwi_transform *transform, bwi_balanced a, bwi_balanced b,
                              bwi_buffer *memory);

typedef struct {
    double *start;
    size_t count;
    size_t size; /* of each, in doubles */
} bwi_rows;

/* The 2 count - 1 coefficients of a polynomial's square. They lie in `memory`, which has at least
 * bwi_square_rows(count) rows, and gains by more. A row takes bwi_row_size of twice the most limbs.
 * The polynomial may lie in the first `count` rows. */
void bwi_balanced_square(bwi_transform *transform, bwi_balanced *square,
                         const bwi_balanced *polynomial, size_t count, bwi_rows memory);
size_t bwi_square_rows(size_t count);

#endif
