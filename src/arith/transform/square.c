/* Coefficient j of a square needs only the polynomial's coefficients up to j. So the low half of
 * the square, made from the top down, can take the place of the polynomial's points. The high half
 * is made first, a few coefficients at a time, in whichever rows are free: each takes three while
 * it is points, and then gives two back. For d coefficients that is 4d rows and a few, not 7d. */
#include "arith/transform/convolve.h"

#include "arith/transform/pointwise.h"
#include "base/memory.h"

static size_t spare_rows(size_t count)
{
    return count < 3 ? BWI_PRIME_COUNT - 1 : count / 6 + BWI_PRIME_COUNT;
}

size_t bwi_square_rows(size_t count)
{
    return (1 + BWI_PRIME_COUNT) * count + spare_rows(count);
}

#if BWI_HAVE_AVX2

/* The coefficients from `first` to first + count - 1. */
typedef struct {
    const bwi_points *points; /* of the square, and at first of the polynomial */
    size_t length;            /* of the polynomial */
    size_t first, count;
    bool fresh; /* the polynomial's blocks have yet to be transformed */
} coefficients;

static size_t lowest_factor(const coefficients *part, size_t j)
{
    return j < part->length ? 0 : j - part->length + 1;
}

BWI_AVX2 static void square_points(const void *data, int prime, size_t offset, size_t size)
{
    const coefficients *part = data;
    const bwi_points *polynomial = part->points;
    const bwi_field field = bwi_field_of(bwi_primes()[prime].p);
    for (size_t at = offset; at < offset + size; at += BWI_TILE_POINTS) {
        for (size_t i = lowest_factor(part, part->first); !part->fresh && i < part->length; i++)
            bwi_prefetch_tile(polynomial[i].rows[prime] + at);
        for (size_t j = part->first + part->count; j-- > part->first;) {
            const size_t low = lowest_factor(part, j);
            __m256d totals[BWI_TILE_VECTORS] = {{0}, {0}, {0}, {0}};
            bwi_add_products(totals, polynomial + low, polynomial + j - low, -1, (j + 1) / 2 - low,
                             prime, at, field);
            const double *middle = polynomial[j / 2].rows[prime] + at;
            double *result = part->points[j].rows[prime] + at;
            if (j >= part->length)
                bwi_prefetch_tile(result);
#pragma GCC unroll 4
            for (int v = 0; v < BWI_TILE_VECTORS; v++) {
                __m256d total = totals[v] + totals[v];
                if (j % 2 == 0) {
                    const __m256d x = _mm256_load_pd(middle + 4 * v);
                    total = bwi_reduce(total + bwi_times(x, x, field), field);
                }
                _mm256_store_pd(result + 4 * v, total);
            }
        }
    }
}

typedef struct {
    double **rows;
    size_t count;
} row_stack;

static void take_rows(bwi_points *points, size_t count, row_stack *free)
{
    for (size_t i = 0; i < count; i++)
        for (int prime = 0; prime < BWI_PRIME_COUNT; prime++)
            points[i].rows[prime] = free->rows[--free->count];
}

/* Makes the coefficients, and frees two rows of each. */
static void finish(bwi_transform *transform, bwi_balanced *square, const coefficients *part,
                   row_stack *free)
{
    const bwi_points *outputs = part->points + part->first;
    bwi_blocks_multiply(transform, &(bwi_block_pass){part->points, part->fresh ? part->length : 0,
                                                     square_points, part, outputs, part->count});
    bwi_columns_backward(transform, outputs, part->count);
    bwi_recombine(transform, square + part->first, outputs, part->count);
    for (size_t j = 0; j < part->count; j++)
        for (int prime = 1; prime < BWI_PRIME_COUNT; prime++)
            free->rows[free->count++] = outputs[j].rows[prime];
}

void bwi_balanced_square(bwi_transform *transform, bwi_balanced *square,
                         const bwi_balanced *polynomial, size_t count, bwi_rows memory)
{
    const size_t total = 2 * count - 1;
    row_stack free = {NULL, BWI_PRIME_COUNT * total + count};
    if (memory.count < free.count)
        free.count = memory.count;
    free.rows = bwi_new(free.count, sizeof *free.rows);
    for (size_t i = 0; i < free.count; i++)
        free.rows[i] = memory.start + i * memory.size;
    bwi_points *points = bwi_new(total, sizeof *points);
    take_rows(points, count, &free);
    bwi_transform_prepare(transform, 2 * bwi_balanced_longest(polynomial, count), count);
    bwi_columns_forward(transform, points, polynomial, count);

    if (free.count / BWI_PRIME_COUNT >= total - count) {
        take_rows(points + count, total - count, &free);
        finish(transform, square, &(coefficients){points, count, 0, total, true}, &free);
    } else {
        coefficients part = {points, count, count, 0, true};
        for (; part.first < total; part.first += part.count, part.fresh = false) {
            const size_t room = free.count / BWI_PRIME_COUNT;
            part.count = total - part.first < room ? total - part.first : room;
            take_rows(points + part.first, part.count, &free);
            finish(transform, square, &part, &free);
        }
        finish(transform, square, &(coefficients){points, count, 0, count, false}, &free);
    }
    bwi_free(points);
    bwi_free(free.rows);
}

#endif
