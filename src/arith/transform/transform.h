/* A number-theoretic transform of balanced numbers, limb by limb, modulo three primes.
 *
 * The points of one number modulo one prime are a row. Think of it as a matrix, a block to a line.
 * The top levels of the transform then work on each column alone, and are the truncated ones; the
 * others work on each block alone. So a product makes three passes over memory, each in pieces that
 * fit the cache and that threads can share: columns forward; blocks forward, the pointwise
 * products, and blocks backward; columns backward. */
#ifndef BW_ARITH_TRANSFORM_TRANSFORM_H
#define BW_ARITH_TRANSFORM_TRANSFORM_H

#include "arith/transform/kernels.h"

/* The most products of two limbs that may be summed into one coefficient. A limb is at most
 * (2^29 + 1)(2^30 + 1), so the sum is at most 0.932 * 2^149, and the product of the primes, which
 * is above 0.999 * 2^150, tells it and its sign. */
#define BWI_MAX_SUMMED_PRODUCTS 2e9

/* The longest product, in limbs: the primes have roots of unity for twice as many. */
#define BWI_MAX_TRANSFORM_LIMBS 0x1p31

/* Whether it runs here: with vectors, and with rounding to nearest, which a caller may have
 * changed. If not, nothing else in this header or in those built on it may be called. */
bool bwi_transform_usable(void);

/* How many of `threads` are worth starting for a product whose numbers have so many limbs in all.
 */
uint32_t bwi_transform_workers(uint32_t threads, double limbs);

/* Work on the transform, for products of so many limbs. */
typedef struct {
    double limbs;
    double forward, backward; /* numbers; those that come back are recombined too */
    double products;          /* pointwise */
} bwi_transform_work;

/* On one thread. */
double bwi_transform_seconds(bwi_transform_work work);

/* Of so many rows, with the workers' room. */
double bwi_transform_bytes(double limbs, double rows, uint32_t workers);

/* It also ends any threads that it has made the job keep. */
void bwi_transform_clear(bwi_transform *transform);

/* In doubles. It does not decrease with `limbs`, and rows this far apart share no cache sets. */
size_t bwi_row_size(size_t limbs);

/* Sums of products. Each number is transformed once, and each sum is taken back once. The caller
 * keeps within BWI_MAX_SUMMED_PRODUCTS and BWI_MAX_TRANSFORM_LIMBS. */

/* The sum of left[i] right[i], for count >= 1. It lies in `memory`, which takes bwi_dot_size
 * doubles, where `limbs` is the most on the left plus the most on the right. */
bwi_balanced bwi_balanced_dot(bwi_transform *transform, const bwi_balanced *left,
                              const bwi_balanced *right, size_t count, double *memory);
size_t bwi_dot_size(size_t limbs, size_t count);
size_t bwi_dot_rows(size_t count);

/* One product, which lies in transform->product. */
bwi_balanced bwi_balanced_mul(bwi_transform *transform, bwi_balanced a, bwi_balanced b);

/* Of a matrix of rows x inner, times one of inner x columns. */
typedef struct {
    slong rows, inner, columns;
} bwi_product_shape;

/* `factors` has the two matrices in turn, by rows. The product lies in transform->product. */
void bwi_balanced_matrix_mul(bwi_transform *transform, bwi_balanced *product,
                             const bwi_balanced *factors, bwi_product_shape shape);

typedef struct {
    double *start;
    size_t count;
    size_t size; /* of each, in doubles */
} bwi_rows;

/* Unless `limbs` is 0, a product wraps round, and so sums up to twice as many products: its limb i
 * + limbs is added to limb i, or if it `negates`, is taken from it, before any carry. That is a
 * power of 2, at least 64, and at least half the limbs of a factor. */
typedef struct {
    size_t limbs;
    bool negates;
} bwi_wrap;

/* The 2 count - 1 coefficients of a polynomial's square. They lie in `memory`, which has at least
 * bwi_square_rows(count) rows, and gains by more. A row takes bwi_row_size of twice the most limbs,
 * or of those of the wrap. The polynomial may lie in any but the last 3 count rows. */
void bwi_balanced_square(bwi_transform *transform, bwi_balanced *square,
                         const bwi_balanced *polynomial, size_t count, bwi_wrap wrap,
                         bwi_rows memory);
size_t bwi_square_rows(size_t count);

/* For a count up to BWI_MAX_SUMMED_SQUARE: up to as many sums of those coefficients, which spares
 * taking the coefficients back. Sum i has coefficient j times the whole number weights[i * pitch +
 * j]. The products that it holds, each counted as often as its weight's magnitude, are within
 * BWI_MAX_SUMMED_PRODUCTS. The sums lie in `memory`, which takes 3 count rows, and is apart from
 * the polynomial. */
void bwi_balanced_square_sums(bwi_transform *transform, bwi_balanced *results,
                              const bwi_weighted_sums *sums, const bwi_balanced *polynomial,
                              size_t count, double *memory);

#endif
