#include "arith/transform/convolve.h"

#include "base/memory.h"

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

size_t bwi_square_rows(size_t count)
{
    const size_t spare = count < 3 ? BWI_PRIME_COUNT - 1 : count / 6 + BWI_PRIME_COUNT;
    return (1 + BWI_PRIME_COUNT) * count + spare;
}

#if BWI_HAVE_AVX2

enum { TILE_VECTORS = 4, TILE_POINTS = 4 * TILE_VECTORS, PRODUCTS_AT_ONCE = 8 };

/* Fetches a later tile: the hardware follows only a few rows at a time. */
BWI_VECTOR void prefetch_tile(const double *tile)
{
    __builtin_prefetch(tile + 2 * TILE_POINTS);
    __builtin_prefetch(tile + 2 * TILE_POINTS + TILE_POINTS / 2);
}

/* Adds to `totals`, which are at most 2p, the products of reduced points left[i] and right[i step]
 * for i < count, from `offset` on in their rows. If there are any, the totals come out reduced.
 *
 * Eight products sum to less than 8 (p/2 + 2)^2 < 2^101 - 2^53, so `high` stays between 2^102 and
 * 2^103, where doubles are 2^50 apart. What it gains is thus exact, and the rest of a product is an
 * integer of at most 2^49, which goes to the total. That stays below 2p + p + 2^52 < 8p. */
BWI_VECTOR void add_products(__m256d totals[TILE_VECTORS], const bwi_points *left,
                             const bwi_points *right, ptrdiff_t step, size_t count, int prime,
                             size_t offset, bwi_field field)
{
    const __m256d base = _mm256_set1_pd(0x1.8p102);
    for (size_t i = 0; i < count;) {
        __m256d high[TILE_VECTORS] = {base, base, base, base};
        const size_t end = count - i < PRODUCTS_AT_ONCE ? count : i + PRODUCTS_AT_ONCE;
        for (; i < end; i++) {
            const double *a = left[i].rows[prime] + offset;
            const double *b = right[(ptrdiff_t)i * step].rows[prime] + offset;
#pragma GCC unroll 4
            for (int v = 0; v < TILE_VECTORS; v++) {
                const __m256d x = _mm256_load_pd(a + 4 * v);
                const __m256d y = _mm256_load_pd(b + 4 * v);
                const __m256d next = _mm256_fmadd_pd(x, y, high[v]);
                totals[v] += _mm256_fmadd_pd(x, y, high[v] - next);
                high[v] = next;
            }
        }
#pragma GCC unroll 4
        for (int v = 0; v < TILE_VECTORS; v++)
            totals[v] = bwi_reduce(totals[v] + bwi_reduce(high[v] - base, field), field);
    }
}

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
    for (size_t at = offset; at < offset + size; at += TILE_POINTS) {
        __m256d totals[TILE_VECTORS];
#pragma GCC unroll 4
        for (int v = 0; v < TILE_VECTORS; v++)
            totals[v] = first ? _mm256_setzero_pd() : _mm256_load_pd(sum + at + 4 * v);
        add_products(totals, group->left, group->right, 1, group->count, prime, at, field);
#pragma GCC unroll 4
        for (int v = 0; v < TILE_VECTORS; v++)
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

/* Coefficient j of a square needs only the polynomial's coefficients up to j. So the low half of
 * the square, made from the top down, can take the place of the polynomial's points. The high half
 * is made first, a few coefficients at a time, in whichever rows are free: each takes three while
 * it is points, and then gives two back. For d coefficients that is 4d rows and a few, not 7d. */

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
    for (size_t at = offset; at < offset + size; at += TILE_POINTS) {
        for (size_t i = lowest_factor(part, part->first); !part->fresh && i < part->length; i++)
            prefetch_tile(polynomial[i].rows[prime] + at);
        for (size_t j = part->first + part->count; j-- > part->first;) {
            const size_t low = lowest_factor(part, j);
            __m256d totals[TILE_VECTORS] = {{0}, {0}, {0}, {0}};
            add_products(totals, polynomial + low, polynomial + j - low, -1, (j + 1) / 2 - low,
                         prime, at, field);
            const double *middle = polynomial[j / 2].rows[prime] + at;
            double *result = part->points[j].rows[prime] + at;
            if (j >= part->length)
                prefetch_tile(result);
#pragma GCC unroll 4
            for (int v = 0; v < TILE_VECTORS; v++) {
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
