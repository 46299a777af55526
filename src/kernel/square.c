/* Coefficient j of a square needs only the polynomial's coefficients up to j. So the low half of
 * the square, made from the top down, can take the place of the polynomial's points. The high half
 * is made first, a few coefficients at a time, in whichever rows are free: each takes three while
 * it is points, and then gives two back. For d coefficients that is 4d rows and a few, not 7d. */
#include "kernel/convolve.h"

#include "core/memory.h"
#include "kernel/pointwise.h"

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
    const bwi_points *polynomial;
    size_t length;
    const bwi_points *square;
    size_t first, count;
} coefficients;

BWI_AVX2 static void square_points(const void *data, int prime, size_t offset, size_t size)
{
    const coefficients *part = data;
    const bwi_points *polynomial = part->polynomial;
    const bwi_field field = bwi_field_of(bwi_primes()[prime].p);
    for (size_t at = offset; at < offset + size; at += BWI_TILE) {
        for (size_t j = part->first + part->count; j-- > part->first;) {
            const size_t low = j < part->length ? 0 : j - part->length + 1;
            __m256d totals[BWI_TILE_VECTORS] = {{0}, {0}, {0}, {0}};
            bwi_add_products(totals, polynomial + low, polynomial + j - low, -1, (j + 1) / 2 - low,
                             prime, at, field);
            const double *middle = polynomial[j / 2].rows[prime] + at;
            double *result = part->square[j].rows[prime] + at;
#pragma GCC unroll 4
            for (int v = 0; v < BWI_TILE_VECTORS; v++) {
                __m256d total = totals[v] + totals[v];
                if (j % 2 == 0) {
                    const __m256d x = _mm256_load_pd(middle + 4 * v);
                    total += bwi_times(x, x, field);
                }
                _mm256_store_pd(result + 4 * v, bwi_reduce(total, field));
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

void bwi_square(bwi_transform *transform, bwi_balanced *square, const bwi_balanced *polynomial,
                size_t count, double *memory, size_t row_size)
{
    row_stack free = {bwi_new(bwi_square_rows(count), sizeof *free.rows), bwi_square_rows(count)};
    for (size_t i = 0; i < free.count; i++)
        free.rows[i] = memory + i * row_size;
    bwi_points *points = bwi_new(2 * count - 1, sizeof *points);
    take_rows(points, count, &free);
    bwi_transform_prepare(transform, 2 * bwi_balanced_longest(polynomial, count), count);
    bwi_columns_forward(transform, points, polynomial, count);

    coefficients part = {points, count, points, 2 * count - 1, 0};
    bwi_block_pass pass = {points, count, square_points, &part, NULL, 0};
    for (size_t end = part.first; end > 0; end = part.first) {
        const size_t room = free.count / BWI_PRIME_COUNT;
        part.first = end - count <= room ? 0 : end - room;
        part.count = end - part.first;
        const size_t first_high = part.first == 0 ? count : part.first;
        take_rows(points + first_high, end - first_high, &free);
        pass.outputs = points + part.first;
        pass.output_count = part.count;
        bwi_blocks_multiply(transform, &pass);
        pass.input_count = 0;
        bwi_columns_backward(transform, pass.outputs, part.count);
        bwi_recombine(transform, square + part.first, pass.outputs, part.count);
        for (size_t j = part.first; j < end; j++)
            for (int prime = 1; prime < BWI_PRIME_COUNT; prime++)
                free.rows[free.count++] = points[j].rows[prime];
    }
    bwi_free(points);
    bwi_free(free.rows);
}

#endif
