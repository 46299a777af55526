/* Sums of products of points, with one reduction for several products. */
#ifndef BW_ARITH_TRANSFORM_POINTWISE_H
#define BW_ARITH_TRANSFORM_POINTWISE_H

#include "arith/transform/field.h"
#include "arith/transform/transform.h"

#if BWI_HAVE_AVX2

enum { BWI_TILE_VECTORS = 4, BWI_TILE_POINTS = 4 * BWI_TILE_VECTORS, BWI_PRODUCTS_AT_ONCE = 8 };

/* Fetches a later tile: the hardware follows only a few rows at a time. */
BWI_VECTOR void bwi_prefetch_tile(const double *tile)
{
    __builtin_prefetch(tile + 2 * BWI_TILE_POINTS);
    __builtin_prefetch(tile + 2 * BWI_TILE_POINTS + BWI_TILE_POINTS / 2);
}

/* Adds to `totals`, which are at most 2p, the products of reduced points left[i] and right[i step]
 * for i < count, from `offset` on in their rows. If there are any, the totals come out reduced.
 *
 * Eight products sum to less than 8 (p/2 + 2)^2 < 2^101 - 2^53, so `high` stays between 2^102 and
 * 2^103, where doubles are 2^50 apart. What it gains is thus exact, and the rest of a product is an
 * integer of at most 2^49, which goes to the total. That stays below 2p + p + 2^52 < 8p. */
BWI_VECTOR void bwi_add_products(__m256d totals[BWI_TILE_VECTORS], const bwi_points *left,
                                 const bwi_points *right, ptrdiff_t step, size_t count, int prime,
                                 size_t offset, bwi_field field)
{
    const __m256d base = _mm256_set1_pd(0x1.8p102);
    for (size_t i = 0; i < count;) {
        __m256d high[BWI_TILE_VECTORS] = {base, base, base, base};
        const size_t end = count - i < BWI_PRODUCTS_AT_ONCE ? count : i + BWI_PRODUCTS_AT_ONCE;
        for (; i < end; i++) {
            const double *a = left[i].rows[prime] + offset;
            const double *b = right[(ptrdiff_t)i * step].rows[prime] + offset;
#pragma GCC unroll 4
            for (int v = 0; v < BWI_TILE_VECTORS; v++) {
                const __m256d x = _mm256_load_pd(a + 4 * v);
                const __m256d y = _mm256_load_pd(b + 4 * v);
                const __m256d next = _mm256_fmadd_pd(x, y, high[v]);
                totals[v] += _mm256_fmadd_pd(x, y, high[v] - next);
                high[v] = next;
            }
        }
#pragma GCC unroll 4
        for (int v = 0; v < BWI_TILE_VECTORS; v++)
            totals[v] = bwi_reduce(totals[v] + bwi_reduce(high[v] - base, field), field);
    }
}

#endif
#endif
