#include "kernel/butterfly.h"

#include "kernel/field.h"
#include "kernel/thresholds.h"

#if BWI_HAVE_AVX2

/* The roots of a node and of its two children. */
typedef struct {
    __m256d node, left, right;
} family;

/* Two levels. In units of p, from values up to 2.2: the first level gives at most 1.28 on the even
 * side and 2.98 on the odd, and the second 1.28 + 0.5 + 2.98 / 8 < 2.2. */
BWI_VECTOR void split_in_four(__m256d x[4], family w, bwi_field field)
{
    const __m256d first = bwi_reduce(x[0], field);
    const __m256d third = bwi_times(x[2], w.node, field);
    const __m256d fourth = bwi_times(x[3], w.node, field);
    const __m256d left = bwi_times(x[1] + fourth, w.left, field);
    const __m256d right = bwi_times(x[1] - fourth, w.right, field);
    x[0] = (first + third) + left;
    x[1] = (first + third) - left;
    x[2] = (first - third) + right;
    x[3] = (first - third) - right;
}

/* From values up to p, no factor passes 4p, so no product passes p. */
BWI_VECTOR void join_four(__m256d x[4], family w, bwi_field field)
{
    const __m256d left_sum = x[0] + x[1];
    const __m256d right_sum = x[2] + x[3];
    const __m256d left = bwi_times(x[0] - x[1], w.left, field);
    const __m256d right = bwi_times(x[2] - x[3], w.right, field);
    x[0] = bwi_reduce(left_sum + right_sum, field);
    x[1] = bwi_reduce(left + right, field);
    x[2] = bwi_times(left_sum - right_sum, w.node, field);
    x[3] = bwi_times(left - right, w.node, field);
}

/* Two levels on `count` nodes of `size` doubles, from node `first` of the given level. */
BWI_VECTOR void two_levels(double *x, size_t size, size_t count, const bwi_roots *roots, int level,
                           size_t first, bwi_direction direction)
{
    const bwi_field field = bwi_field_of(roots->p);
    const double *nodes = roots->level[level] + first;
    const double *children = roots->level[level + 1] + 2 * first;
    const size_t quarter = size / 4;
    for (size_t i = 0; i < count; i++, x += size) {
        const family w = {_mm256_set1_pd(nodes[i]), _mm256_set1_pd(children[2 * i]),
                          _mm256_set1_pd(children[2 * i + 1])};
        for (double *at = x; at < x + quarter; at += 4) {
            __m256d values[] = {_mm256_load_pd(at), _mm256_load_pd(at + quarter),
                                _mm256_load_pd(at + 2 * quarter), _mm256_load_pd(at + 3 * quarter)};
            if (direction == BWI_FORWARD)
                split_in_four(values, w, field);
            else
                join_four(values, w, field);
            _mm256_store_pd(at, values[0]);
            _mm256_store_pd(at + quarter, values[1]);
            _mm256_store_pd(at + 2 * quarter, values[2]);
            _mm256_store_pd(at + 3 * quarter, values[3]);
        }
    }
}

/* The top level on its own, where the depth is odd. */
BWI_VECTOR void one_level(double *x, size_t size, const bwi_roots *roots, bwi_direction direction)
{
    const bwi_field field = bwi_field_of(roots->p);
    const __m256d w = _mm256_set1_pd(roots->level[0][0]);
    for (double *low = x, *high = x + size / 2; high < x + size; low += 4, high += 4) {
        const __m256d a = _mm256_load_pd(low);
        const __m256d b = _mm256_load_pd(high);
        if (direction == BWI_FORWARD) {
            _mm256_store_pd(low, bwi_reduce(a, field) + bwi_times(b, w, field));
            _mm256_store_pd(high, bwi_reduce(a, field) - bwi_times(b, w, field));
        } else {
            _mm256_store_pd(low, bwi_reduce(a + b, field));
            _mm256_store_pd(high, bwi_times(a - b, w, field));
        }
    }
}

/* The levels from `level` to `depth` under `count` nodes: node by node until they fit the cache. */
BWI_AVX2 static void descend(double *x, size_t size, size_t count, const bwi_roots *roots,
                             int level, int depth, size_t first)
{
    if (level == depth)
        return;
    const size_t run = size * count > BWI_CACHED_POINTS ? 1 : count;
    for (size_t i = 0; i < count; i += run) {
        two_levels(x + i * size, size, run, roots, level, first + i, BWI_FORWARD);
        descend(x + i * size, size / 4, 4 * run, roots, level + 2, depth, 4 * (first + i));
    }
}

BWI_AVX2 static void ascend(double *x, size_t size, size_t count, const bwi_roots *roots, int level,
                            int depth, size_t first)
{
    if (level == depth)
        return;
    const size_t run = size * count > BWI_CACHED_POINTS ? 1 : count;
    for (size_t i = 0; i < count; i += run) {
        ascend(x + i * size, size / 4, 4 * run, roots, level + 2, depth, 4 * (first + i));
        two_levels(x + i * size, size, run, roots, level, first + i, BWI_BACKWARD);
    }
}

BWI_AVX2 void bwi_butterflies_forward(double *x, size_t size, int depth, const bwi_roots *roots)
{
    const int odd = depth % 2;
    if (odd)
        one_level(x, size, roots, BWI_FORWARD);
    descend(x, size >> odd, (size_t)1 << odd, roots, odd, depth, 0);
}

BWI_AVX2 void bwi_butterflies_backward(double *x, size_t size, int depth, const bwi_roots *roots)
{
    const int odd = depth % 2;
    ascend(x, size >> odd, (size_t)1 << odd, roots, odd, depth, 0);
    if (odd)
        one_level(x, size, roots, BWI_BACKWARD);
}

/* The last two levels lie within a vector. So four nodes of four doubles are transposed, a node to
 * a lane, in the order 0, 2, 1, 3 in which their children's roots are cheapest to load. */
BWI_VECTOR family last_roots(const bwi_roots *roots, int depth, size_t first)
{
    const __m256d nodes = _mm256_loadu_pd(roots->level[depth - 2] + first);
    const __m256d low = _mm256_loadu_pd(roots->level[depth - 1] + 2 * first);
    const __m256d high = _mm256_loadu_pd(roots->level[depth - 1] + 2 * first + 4);
    return (family){_mm256_permute4x64_pd(nodes, 0xD8), _mm256_unpacklo_pd(low, high),
                    _mm256_unpackhi_pd(low, high)};
}

BWI_AVX2 void bwi_block_forward(double *x, int depth, const bwi_roots *roots)
{
    const bwi_field field = bwi_field_of(roots->p);
    const size_t size = (size_t)1 << depth;
    bwi_butterflies_forward(x, size, depth - 2, roots);
    for (size_t node = 0; node < size / 4; node += 4, x += 16) {
        const __m256d a = _mm256_loadu2_m128d(x + 4, x);
        const __m256d b = _mm256_loadu2_m128d(x + 12, x + 8);
        const __m256d c = _mm256_loadu2_m128d(x + 6, x + 2);
        const __m256d d = _mm256_loadu2_m128d(x + 14, x + 10);
        __m256d values[] = {_mm256_unpacklo_pd(a, b), _mm256_unpackhi_pd(a, b),
                            _mm256_unpacklo_pd(c, d), _mm256_unpackhi_pd(c, d)};
        split_in_four(values, last_roots(roots, depth, node), field);
        _mm256_store_pd(x, bwi_reduce(values[0], field));
        _mm256_store_pd(x + 4, bwi_reduce(values[1], field));
        _mm256_store_pd(x + 8, bwi_reduce(values[2], field));
        _mm256_store_pd(x + 12, bwi_reduce(values[3], field));
    }
}

BWI_AVX2 void bwi_block_backward(double *x, int depth, const bwi_roots *roots)
{
    const bwi_field field = bwi_field_of(roots->p);
    const size_t size = (size_t)1 << depth;
    for (size_t node = 0; node < size / 4; node += 4) {
        double *at = x + 4 * node;
        __m256d values[] = {_mm256_load_pd(at), _mm256_load_pd(at + 4), _mm256_load_pd(at + 8),
                            _mm256_load_pd(at + 12)};
        join_four(values, last_roots(roots, depth, node), field);
        _mm256_storeu2_m128d(at + 4, at, _mm256_unpacklo_pd(values[0], values[1]));
        _mm256_storeu2_m128d(at + 12, at + 8, _mm256_unpackhi_pd(values[0], values[1]));
        _mm256_storeu2_m128d(at + 6, at + 2, _mm256_unpacklo_pd(values[2], values[3]));
        _mm256_storeu2_m128d(at + 14, at + 10, _mm256_unpackhi_pd(values[2], values[3]));
    }
    bwi_butterflies_backward(x, size, depth - 2, roots);
}

#endif
