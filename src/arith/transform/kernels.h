/* The vector code of the transform. It is written once, in kernels/, and is compiled for each width
 * of vector. Points are in an order that depends on the width, so one product keeps to one table.
 */
#ifndef BW_ARITH_TRANSFORM_KERNELS_H
#define BW_ARITH_TRANSFORM_KERNELS_H

#include "arith/transform/balanced.h"
#include "arith/transform/field.h"
#include "arith/transform/thresholds.h"
#include "base/algebra.h"

/* Set the job and the radix, and the rest to zero. */
typedef struct {
    bwi_job *job;
    int32_t radix;

    size_t limbs; /* of the product, less the last carries */
    bool wraps;   /* if so, the points are only those under `node`, which is 0 or 1 */
    size_t node;
    size_t first_prime, primes; /* that a pass works on */
    int block_depth;
    size_t block, blocks;
    uint32_t workers;
    size_t room_size;
    bwi_buffer room, product;
} bwi_transform;

/* Of the coefficients of a square: see bwi_balanced_square_sums. */
typedef struct {
    const double *weights;
    size_t count, pitch;
} bwi_weighted_sums;

/* The data of the next transform, which this one fetches a little at a time while it computes:
 * lines of BWI_STRIP_WIDTH doubles, with a gap between them. All are in bytes, and all zero fetches
 * nothing. */
typedef struct {
    uintptr_t next, end;
    size_t gap;
} bwi_lookahead;

/* The rows of one number, each bwi_row_size long. */
typedef struct {
    double *rows[BWI_PRIME_COUNT];
} bwi_points;

/* Takes `inputs` forward, multiplies, and takes `outputs` backward. */
typedef struct {
    const bwi_transform *transform;
    enum { BWI_DOT_POINTS, BWI_MATRIX_POINTS, BWI_SQUARE_POINTS, BWI_WEIGHED_POINTS } kind;
    size_t terms; /* the pairs of a dot product, or the coefficients of a polynomial to square */
    const bwi_points *inputs;
    size_t input_count; /* 0 if an earlier pass has taken them forward */
    const bwi_points *outputs;
    size_t output_count; /* 0 if a later pass will take them backward */
    union {
        const bwi_weighted_sums *sums; /* of a square, if those are the outputs */
        size_t columns;                /* of a product of matrices */
    };
} bwi_block_pass;

/* Arrays are aligned to 64 bytes. Forward, values up to 3p stay so. Backward, values up to 2p stay
 * so, and come out multiplied by the length's next power of 2. */
typedef struct {
    /* All the levels on 2^depth >= 64 doubles, in the direction of the roots. Forward, the points
     * come out reduced. */
    void (*transform_block)(double *x, int depth, const bwi_roots *roots, bwi_lookahead *ahead);

    /* From `filled` coefficients to `count` >= filled points, and from those to as many
     * coefficients. With only as many points as the product has coefficients, the cost has no steps
     * at powers of two. An element is BWI_STRIP_WIDTH doubles, each of a transform of its own.
     * There must be room for the next power of two of elements, which is at most 2
     * BWI_LISTED_ROOTS. */
    void (*truncated_forward)(double *x, size_t filled, size_t count, const bwi_prime *prime);
    void (*truncated_backward)(double *x, size_t count, const bwi_prime *prime);

    /* Backward if `numbers` is NULL. */
    void (*pass_over_columns)(const bwi_transform *transform, const bwi_points *points,
                              const bwi_balanced *numbers, size_t count);
    void (*pass_over_blocks)(bwi_block_pass pass);
    /* After the three passes: each number takes the place of its first row. */
    void (*recombine)(const bwi_transform *transform, bwi_balanced *numbers,
                      const bwi_points *points, size_t count);

    /* As bwi_combine, on so many workers. */
    void (*combine)(bwi_balanced *outputs, size_t count, const bwi_combination *combination,
                    const bwi_balanced *inputs, size_t growth, uint32_t workers, bwi_job *job);
} bwi_kernels;

#if BWI_HAVE_VECTORS

extern const bwi_kernels bwi_narrow_kernels, bwi_wide_kernels;

static inline const bwi_kernels *bwi_widest_kernels(void)
{
#if BWI_HAVE_AVX2
    if (BWI_RATE(has_wide_vectors))
        return &bwi_wide_kernels;
#endif
    return &bwi_narrow_kernels;
}

#endif

#endif
