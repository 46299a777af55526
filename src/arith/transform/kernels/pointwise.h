/* The products of points, on the block at `offset` in one prime's rows. They take reduced values,
 * and leave values up to 2p. */
#ifndef BW_ARITH_TRANSFORM_KERNELS_POINTWISE_H
#define BW_ARITH_TRANSFORM_KERNELS_POINTWISE_H

#include "arith/transform/kernels.h"

#if BWI_HAVE_VECTORS

enum { TILE_VECTORS = 4, TILE_POINTS = BWI_LANES * TILE_VECTORS, PRODUCTS_AT_ONCE = 8 };

/* Fetches a later tile: the hardware follows only a few rows at a time. */
BWI_VECTOR void prefetch_tile(const double *tile)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < TILE_POINTS; i += 8)
        __builtin_prefetch(tile + 2 * TILE_POINTS + i);
}

/* Adds to `totals`, which are at most 2p, the products of reduced points left[i] and right[i step]
 * for i < count, from `offset` on in their rows. If there are any, the totals come out reduced.
 *
 * Eight products sum to less than 8 (p/2 + 2)^2 < 2^101 - 2^53, so `high` stays between 2^102 and
 * 2^103, where doubles are 2^50 apart. What it gains is thus exact, and the rest of a product is an
 * integer of at most 2^49, which goes to the total. That stays below 2p + p + 2^52 < 8p. */
BWI_VECTOR void add_products(bwi_doubles totals[TILE_VECTORS], const bwi_points *left,
                             const bwi_points *right, ptrdiff_t step, size_t count, int prime,
                             size_t offset, bwi_field field)
{
    const bwi_doubles base = bwi_vsplat(0x1.8p102);
    for (size_t i = 0; i < count;) {
        bwi_doubles high[TILE_VECTORS] = {base, base, base, base};
        const size_t end = count - i < PRODUCTS_AT_ONCE ? count : i + PRODUCTS_AT_ONCE;
        for (; i < end; i++) {
            const double *a = left[i].rows[prime] + offset;
            const double *b = right[(ptrdiff_t)i * step].rows[prime] + offset;
#pragma GCC unroll 4
            for (int v = 0; v < TILE_VECTORS; v++) {
                const bwi_doubles x = bwi_vload(a + BWI_LANES * v);
                const bwi_doubles y = bwi_vload(b + BWI_LANES * v);
                const bwi_doubles next = bwi_vfma(x, y, high[v]);
                totals[v] = bwi_vadd(totals[v], bwi_vfma(x, y, bwi_vsub(high[v], next)));
                high[v] = next;
            }
        }
#pragma GCC unroll 4
        for (int v = 0; v < TILE_VECTORS; v++)
            totals[v] =
                bwi_reduce(bwi_vadd(totals[v], bwi_reduce(bwi_vsub(high[v], base), field)), field);
    }
}

/* The right factors are the last inputs, which for a square are also the first. */
BWI_VECTORIZED static void add_pairs(const bwi_block_pass *pass, int prime, size_t offset)
{
    const bwi_field field = bwi_field_of(bwi_primes()[prime].p);
    const size_t count = pass->terms;
    const bwi_points *left = pass->inputs;
    const bwi_points *right = left + pass->input_count - count;
    const bool first = pass->outputs == left;
    double *sum = pass->outputs->rows[prime];
    for (size_t at = offset, end = offset + pass->transform->block; at < end; at += TILE_POINTS) {
        bwi_doubles totals[TILE_VECTORS];
#pragma GCC unroll 4
        for (int v = 0; v < TILE_VECTORS; v++)
            totals[v] = first ? bwi_vsplat(0) : bwi_vload(sum + at + BWI_LANES * v);
        add_products(totals, left, right, 1, count, prime, at, field);
#pragma GCC unroll 4
        for (int v = 0; v < TILE_VECTORS; v++)
            bwi_vstore(sum + at + BWI_LANES * v, totals[v]);
    }
}

/* The inputs are the two matrices, whose inner side is pass->terms. */
BWI_VECTORIZED static void multiply_matrices(const bwi_block_pass *pass, int prime, size_t offset)
{
    const bwi_field field = bwi_field_of(bwi_primes()[prime].p);
    const size_t inner = pass->terms, columns = pass->columns;
    const bwi_points *right = pass->inputs + pass->input_count - inner * columns;
    for (size_t i = 0; i < pass->output_count; i++) {
        const bwi_points *row = pass->inputs + i / columns * inner, *column = right + i % columns;
        double *sum = pass->outputs[i].rows[prime];
        for (size_t at = offset; at < offset + pass->transform->block; at += TILE_POINTS) {
            bwi_doubles totals[TILE_VECTORS] = {0};
            add_products(totals, row, column, (ptrdiff_t)columns, inner, prime, at, field);
#pragma GCC unroll 4
            for (int v = 0; v < TILE_VECTORS; v++)
                bwi_vstore(sum + at + BWI_LANES * v, totals[v]);
        }
    }
}

static size_t lowest_factor(size_t j, size_t length)
{
    return j < length ? 0 : j - length + 1;
}

/* One tile of coefficient j, up to 2p. */
BWI_VECTOR void square_tile(bwi_doubles totals[TILE_VECTORS], const bwi_block_pass *pass, size_t j,
                            int prime, size_t at, bwi_field field)
{
    const bwi_points *points = pass->inputs;
    const size_t low = lowest_factor(j, pass->terms);
    const double *middle = points[j / 2].rows[prime] + at;
#pragma GCC unroll 4
    for (int v = 0; v < TILE_VECTORS; v++)
        totals[v] = bwi_vsplat(0);
    add_products(totals, points + low, points + j - low, -1, (j + 1) / 2 - low, prime, at, field);
#pragma GCC unroll 4
    for (int v = 0; v < TILE_VECTORS; v++) {
        totals[v] = bwi_vadd(totals[v], totals[v]);
        if (j % 2 == 0) {
            const bwi_doubles x = bwi_vload(middle + BWI_LANES * v);
            totals[v] = bwi_reduce(bwi_vadd(totals[v], bwi_times(x, x, field)), field);
        }
    }
}

/* A weight is below 2^31, and so reduced. One up to 3 leaves a total below 8p as it is. The sums
 * take the place of the polynomial's points. */
BWI_VECTORIZED static void weigh_square_points(const bwi_block_pass *pass, int prime, size_t offset)
{
    const bwi_field field = bwi_field_of(bwi_primes()[prime].p);
    const bwi_weighted_sums *sums = pass->sums;
    bwi_doubles square[2 * BWI_MAX_SUMMED_SQUARE][TILE_VECTORS];
    for (size_t at = offset, end = offset + pass->transform->block; at < end; at += TILE_POINTS) {
        for (size_t j = 0; j + 1 < 2 * pass->terms; j++)
            square_tile(square[j], pass, j, prime, at, field);
        for (size_t i = 0; i < sums->count; i++) {
            bwi_doubles totals[TILE_VECTORS] = {0};
            for (size_t j = 0; j + 1 < 2 * pass->terms; j++) {
                const double weight = sums->weights[i * sums->pitch + j];
                const bwi_doubles times = bwi_vsplat(weight);
#pragma GCC unroll 4
                for (int v = 0; v < TILE_VECTORS; v++) {
                    const bwi_doubles x = square[j][v];
                    const bwi_doubles weighted =
                        fabs(weight) <= 3 ? bwi_vmul(x, times) : bwi_times(x, times, field);
                    totals[v] = bwi_reduce(bwi_vadd(totals[v], weighted), field);
                }
            }
#pragma GCC unroll 4
            for (int v = 0; v < TILE_VECTORS; v++)
                bwi_vstore(pass->outputs[i].rows[prime] + at + BWI_LANES * v, totals[v]);
        }
    }
}

/* The points of the square are one array, which starts with those of the polynomial. */
BWI_VECTORIZED static void square_points(const bwi_block_pass *pass, int prime, size_t offset)
{
    const bwi_points *points = pass->inputs;
    const size_t length = pass->terms;
    const size_t first = (size_t)(pass->outputs - points);
    const bwi_field field = bwi_field_of(bwi_primes()[prime].p);
    for (size_t at = offset, end = offset + pass->transform->block; at < end; at += TILE_POINTS) {
        for (size_t i = lowest_factor(first, length); pass->input_count == 0 && i < length; i++)
            prefetch_tile(points[i].rows[prime] + at);
        for (size_t j = first + pass->output_count; j-- > first;) {
            double *result = points[j].rows[prime] + at;
            if (j >= length)
                prefetch_tile(result);
            bwi_doubles totals[TILE_VECTORS];
            square_tile(totals, pass, j, prime, at, field);
#pragma GCC unroll 4
            for (int v = 0; v < TILE_VECTORS; v++)
                bwi_vstore(result + BWI_LANES * v, totals[v]);
        }
    }
}

#endif

#endif
