#include "arith/transform/convolve.h"

#include "arith/thresholds.h"
#include "arith/transform/pointwise.h"

static size_t pairs_at_once(size_t count)
{
    return count < BWI_DOT_PAIRS ? count : BWI_DOT_PAIRS;
}

/* The sum takes the place of the first factor, so later pairs need one more place. */
uint32_t bwi_dot_places(size_t count)
{
    return 2 * (uint32_t)pairs_at_once(count) + (count > BWI_DOT_PAIRS);
}

size_t bwi_dot_size(size_t limbs, size_t count)
{
    return bwi_dot_places(count) * BWI_PRIME_COUNT * bwi_row_size(limbs);
}

#if BWI_HAVE_AVX2

typedef struct {
    const bwi_points *sum, *left, *right;
    size_t count;
} pairs;

BWI_AVX2 static void add_pairs(const void *data, int prime, size_t offset, size_t size)
{
    const pairs *group = data;
    const bwi_field field = bwi_field_of(bwi_primes()[prime].p);
    const bool first = group->sum == group->left;
    double *sum = group->sum->rows[prime];
    for (size_t at = offset; at < offset + size; at += BWI_TILE_POINTS) {
        __m256d totals[BWI_TILE_VECTORS];
#pragma GCC unroll 4
        for (int v = 0; v < BWI_TILE_VECTORS; v++)
            totals[v] = first ? _mm256_setzero_pd() : _mm256_load_pd(sum + at + 4 * v);
        bwi_add_products(totals, group->left, group->right, 1, group->count, prime, at, field);
#pragma GCC unroll 4
        for (int v = 0; v < BWI_TILE_VECTORS; v++)
            _mm256_store_pd(sum + at + 4 * v, totals[v]);
    }
}

bwi_balanced bwi_balanced_dot(bwi_transform *transform, const bwi_balanced *left,
                              const bwi_balanced *right, size_t count, double *memory)
{
    const size_t limbs = bwi_balanced_longest(left, count) + bwi_balanced_longest(right, count);
    const size_t row_size = bwi_row_size(limbs);
    bwi_points points[2 * BWI_DOT_PAIRS + 1];
    for (size_t row = 0; row * row_size < bwi_dot_size(limbs, count); row++)
        points[row / BWI_PRIME_COUNT].rows[row % BWI_PRIME_COUNT] = memory + row * row_size;
    bwi_transform_prepare(transform, limbs, 2 * pairs_at_once(count));

    for (size_t done = 0; done < count; done += BWI_DOT_PAIRS) {
        const size_t taken = pairs_at_once(count - done);
        const size_t factor_count = left == right ? taken : 2 * taken;
        const bwi_points *inputs = done == 0 ? points : points + 1;
        bwi_balanced factors[2 * BWI_DOT_PAIRS];
        for (size_t i = 0; i < factor_count; i++)
            factors[i] = i < taken ? left[done + i] : right[done + i - taken];
        bwi_columns_forward(transform, inputs, factors, factor_count);
        const pairs group = {points, inputs, inputs + factor_count - taken, taken};
        bwi_blocks_multiply(transform, &(bwi_block_pass){inputs, factor_count, add_pairs, &group,
                                                         points, done + taken == count});
    }
    bwi_balanced sum;
    bwi_columns_backward(transform, points, 1);
    bwi_recombine(transform, &sum, points, 1);
    return sum;
}

bwi_balanced bwi_balanced_mul(bwi_transform *transform, bwi_balanced a, bwi_balanced b,
                              bwi_buffer *memory)
{
    const size_t size = bwi_dot_size(bwi_balanced_limbs(a) + bwi_balanced_limbs(b), 1);
    const bool square = a.digits == b.digits && a.length == b.length;
    return bwi_balanced_dot(
        transform, &a, square ? &a : &b, 1,
        bwi_buffer_reserve(memory, (square ? size / 2 : size) * sizeof(double)));
}

#endif
