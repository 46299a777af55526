/* A node a + x^h b has the children L = a + w b and R = a - w b. Sizes here are in doubles. */
#include "arith/transform/truncated.h"

#include <string.h>

#include "arith/transform/field.h"

int bwi_depth_of(size_t count)
{
    return count <= 1 ? 0 : 64 - __builtin_clzll(count - 1);
}

#if BWI_HAVE_AVX2

typedef struct {
    bwi_field field;
    const bwi_prime *prime;
    size_t width;
    bwi_lookahead *ahead;
} tree;

static void whole(double *x, size_t size, size_t node, const tree *in, bwi_direction direction)
{
    const int depth = bwi_depth_of(size / in->width);
    bwi_roots roots;
    bwi_roots_under(&roots, in->prime, direction, node, depth, NULL);
    if (direction == BWI_FORWARD)
        bwi_butterflies_forward(x, size, depth, &roots, in->ahead);
    else
        bwi_butterflies_backward(x, size, depth, &roots, in->ahead);
}

/* sum = a + w b, less than 2p. */
BWI_AVX2 static void fold(double *sum, const double *a, const double *b, size_t size, double root,
                          bwi_field field)
{
    const __m256d w = _mm256_set1_pd(root);
    for (size_t i = 0; i < size; i += 4)
        _mm256_store_pd(sum + i, bwi_reduce(_mm256_load_pd(a + i), field) +
                                     bwi_times(_mm256_load_pd(b + i), w, field));
}

/* One level of a whole transform, on the first `size` doubles of two halves. */
BWI_AVX2 static void split(double *a, double *b, size_t size, double root, bwi_field field)
{
    const __m256d w = _mm256_set1_pd(root);
    for (size_t i = 0; i < size; i += 4) {
        const __m256d low = bwi_reduce(_mm256_load_pd(a + i), field);
        const __m256d high = bwi_times(_mm256_load_pd(b + i), w, field);
        _mm256_store_pd(a + i, low + high);
        _mm256_store_pd(b + i, low - high);
    }
}

/* The first `wanted` points of a node, whose coefficients are at `from`, which may be x. */
BWI_AVX2 static void forward(double *x, const double *from, size_t size, size_t wanted, size_t node,
                             const tree *in)
{
    const size_t half = size / 2;
    if (wanted <= half) {
        fold(x, from, from + half, half, in->prime->listed[BWI_FORWARD][node], in->field);
        forward(x, x, half, wanted, 2 * node, in);
        return;
    }
    if (from != x)
        memcpy(x, from, size * sizeof *x);
    if (wanted == size) {
        whole(x, size, node, in, BWI_FORWARD);
        return;
    }
    split(x, x + half, half, in->prime->listed[BWI_FORWARD][node], in->field);
    whole(x, half, 2 * node, in, BWI_FORWARD);
    forward(x + half, x + half, half, wanted - half, 2 * node + 1, in);
}

/* Every node that is large enough to hold the polynomial holds the polynomial itself. */
BWI_AVX2 void bwi_truncated_forward(double *x, size_t width, size_t filled, size_t count,
                                    const bwi_prime *prime, bwi_lookahead *ahead)
{
    const tree in = {bwi_field_of(prime->p), prime, width, ahead};
    const size_t size = width << bwi_depth_of(filled);
    memset(x + filled * width, 0, (size - filled * width) * sizeof *x);
    for (size_t node = (count * width - 1) / size + 1; node-- > 0;) {
        const size_t left = count * width - node * size;
        forward(x + node * size, x, size, left < size ? left : size, node, &in);
    }
}

/* From hL and nb to na and hR, where n = 2h: hR = hL - w nb, and na = hL + hR. */
BWI_AVX2 static void cross(double *a, double *b, size_t size, double root, bwi_field field)
{
    const __m256d w = _mm256_set1_pd(root);
    for (size_t i = 0; i < size; i += 4) {
        const __m256d left = _mm256_load_pd(a + i);
        const __m256d right = left - bwi_times(_mm256_load_pd(b + i), w, field);
        _mm256_store_pd(a + i, bwi_reduce(left + right, field));
        _mm256_store_pd(b + i, bwi_reduce(right, field));
    }
}

/* From hL and hR to na and nb. */
BWI_AVX2 static void join(double *a, double *b, size_t size, double inverse_root, bwi_field field)
{
    const __m256d w = _mm256_set1_pd(inverse_root);
    for (size_t i = 0; i < size; i += 4) {
        const __m256d left = _mm256_load_pd(a + i);
        const __m256d right = _mm256_load_pd(b + i);
        _mm256_store_pd(a + i, bwi_reduce(left + right, field));
        _mm256_store_pd(b + i, bwi_times(left - right, w, field));
    }
}

/* From na and nb to hL = (na + w nb) / 2. Modulo p, half is (1 - p) / 2. */
BWI_AVX2 static void average(double *a, const double *b, size_t size, double root, bwi_field field)
{
    const __m256d w = _mm256_set1_pd(root);
    const __m256d half = (1.0 - field.p) * 0.5;
    for (size_t i = 0; i < size; i += 4) {
        const __m256d sum = _mm256_load_pd(a + i) + bwi_times(_mm256_load_pd(b + i), w, field);
        _mm256_store_pd(a + i, bwi_times(sum, half, field));
    }
}

/* The node holds `known` points, and after them its coefficients times its length n. Turns the
 * points into coefficients times n, and spoils the rest. */
BWI_AVX2 static void backward(double *x, size_t size, size_t known, size_t node, const tree *in)
{
    if (known == 0)
        return;
    if (known == size) {
        whole(x, size, node, in, BWI_BACKWARD);
        return;
    }
    const size_t half = size / 2;
    const double root = in->prime->listed[BWI_FORWARD][node];
    if (known < half) {
        average(x + known, x + half + known, half - known, root, in->field);
        backward(x, half, known, 2 * node, in);
        cross(x, x + half, known, root, in->field);
        return;
    }
    const size_t extra = known - half;
    whole(x, half, 2 * node, in, BWI_BACKWARD);
    cross(x + extra, x + known, half - extra, root, in->field);
    backward(x + half, half, extra, 2 * node + 1, in);
    join(x, x + half, extra, in->prime->listed[BWI_BACKWARD][node], in->field);
}

BWI_AVX2 void bwi_truncated_backward(double *x, size_t width, size_t count, const bwi_prime *prime,
                                     bwi_lookahead *ahead)
{
    const tree in = {bwi_field_of(prime->p), prime, width, ahead};
    const size_t size = width << bwi_depth_of(count);
    memset(x + count * width, 0, (size - count * width) * sizeof *x);
    backward(x, size, count * width, 0, &in);
}

#endif
