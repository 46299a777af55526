/* Truncated transforms, after van der Hoeven. Sizes are in doubles. */
#ifndef BW_ARITH_TRANSFORM_KERNELS_TRUNCATED_H
#define BW_ARITH_TRANSFORM_KERNELS_TRUNCATED_H

#include "arith/transform/kernels/butterflies.h"

#if BWI_HAVE_VECTORS

/* A strip's coefficients are at `x`. Its points are at `points`, in lines that are `pitch` apart.
 */
typedef struct {
    double *x, *points;
    size_t pitch;
    bool streamed;
    const bwi_prime *prime;
    bwi_lookahead *ahead;
} tree;

enum { LINE = BWI_STRIP_WIDTH };

BWI_VECTOR void copy_line(double *to, const double *from, bool streamed)
{
#pragma GCC unroll 16
    for (size_t i = 0; i < LINE; i += BWI_LANES)
        if (streamed)
            bwi_vstream(to + i, bwi_vload(from + i));
        else
            bwi_vstore(to + i, bwi_vload(from + i));
}

/* The nodes are one line, or two with a level still between them and their points. */
BWI_VECTORIZED static void move_points(const span *nodes, const descent *down)
{
    const tree in = *(const tree *)down->data;
    const bwi_field field = field_under(down->roots);
    const size_t size = nodes->size;
    double *x = nodes->x, *points = in.points + (size_t)(x - in.x) / LINE * in.pitch;
    for (size_t node = nodes->first; node < nodes->first + nodes->count; node++, x += size) {
        const double root = size > LINE ? down->roots->level[nodes->level][node] : 0;
        if (down->roots->direction == BWI_FORWARD) {
            if (size > LINE)
                split(x, x, LINE, root, field);
            for (size_t i = 0; i < size; i += LINE, points += in.pitch)
                copy_line(points, x + i, in.streamed);
        } else {
            for (size_t i = 0; i < size; i += LINE, points += in.pitch)
                copy_line(x + i, points, false);
            if (size > LINE)
                join(x, x + LINE, LINE, root, field);
        }
    }
}

/* Between a node's coefficients and all its points. Forward, those are at `from`, which may be x.
 */
BWI_VECTORIZED static void whole(double *x, const double *from, size_t size, size_t node,
                                 const tree *in, bwi_direction direction)
{
    const int depth = bwi_depth_of(size / LINE);
    bwi_roots roots;
    bwi_roots_under(&roots, in->prime, direction, node, depth, NULL);
    if (depth < 2)
        memmove(x, from, size * sizeof *x);
    walk(&(span){x, size, 0, 1, 0, from - x},
         &(descent){&roots, depth / 2 * 2, in->ahead, move_points, in});
}

/* sum = a + w b, less than 2p. */
BWI_VECTORIZED static void fold(double *sum, const double *a, const double *b, size_t size,
                                double root, bwi_field field)
{
    const bwi_doubles w = bwi_vsplat(root);
    for (size_t i = 0; i < size; i += BWI_LANES)
        bwi_vstore(sum + i, bwi_vadd(bwi_reduce(bwi_vload(a + i), field),
                                     bwi_times(bwi_vload(b + i), w, field)));
}

/* The first `wanted` points of a node, whose coefficients are at `from`, which may be x. */
BWI_VECTORIZED static void forward(double *x, const double *from, size_t size, size_t wanted,
                                   size_t node, const tree *in)
{
    const size_t half = size / 2;
    if (wanted <= half) {
        fold(x, from, from + half, half, in->prime->listed[BWI_FORWARD][node],
             bwi_field_of(in->prime->p));
        forward(x, x, half, wanted, 2 * node, in);
        return;
    }
    if (wanted == size) {
        whole(x, from, size, node, in, BWI_FORWARD);
        return;
    }
    split(x, from, half, in->prime->listed[BWI_FORWARD][node], bwi_field_of(in->prime->p));
    whole(x, x, half, 2 * node, in, BWI_FORWARD);
    forward(x + half, x + half, half, wanted - half, 2 * node + 1, in);
}

/* From `filled` lines of coefficients to `count` of points. Every node that is large enough to hold
 * the polynomial holds the polynomial itself. */
BWI_VECTORIZED static void truncated_forward(const tree *in, size_t filled, size_t count)
{
    double *x = in->x;
    const size_t size = LINE << bwi_depth_of(filled);
    memset(x + filled * LINE, 0, (size - filled * LINE) * sizeof *x);
    for (size_t node = (count * LINE - 1) / size + 1; node-- > 0;) {
        const size_t left = count * LINE - node * size;
        forward(x + node * size, x, size, left < size ? left : size, node, in);
    }
}

/* The 2^n = `count` points of node 0 or 1, modulo z^count - 1 or z^count + 1, from up to twice as
 * many coefficients. */
BWI_VECTORIZED static void wrapped_forward(const tree *in, size_t filled, size_t count, size_t node)
{
    double *x = in->x;
    const size_t size = count * LINE;
    if (filled > count)
        fold(x, x, x + size, filled * LINE - size, node == 0 ? 1 : -1, bwi_field_of(in->prime->p));
    else
        memset(x + filled * LINE, 0, (size - filled * LINE) * sizeof *x);
    whole(x, x, size, node, in, BWI_FORWARD);
}

/* From hL and nb to na and hR, where n = 2h: hR = hL - w nb, and na = hL + hR. */
BWI_VECTORIZED static void cross(double *a, double *b, size_t size, double root, bwi_field field)
{
    const bwi_doubles w = bwi_vsplat(root);
    for (size_t i = 0; i < size; i += BWI_LANES) {
        const bwi_doubles left = bwi_vload(a + i);
        const bwi_doubles right = bwi_vsub(left, bwi_times(bwi_vload(b + i), w, field));
        bwi_vstore(a + i, bwi_reduce(bwi_vadd(left, right), field));
        bwi_vstore(b + i, bwi_reduce(right, field));
    }
}

/* From na and nb to hL = (na + w nb) / 2. Modulo p, half is (1 - p) / 2. */
BWI_VECTORIZED static void average(double *a, const double *b, size_t size, double root,
                                   bwi_field field)
{
    const bwi_doubles w = bwi_vsplat(root);
    const bwi_doubles half = bwi_vmul(bwi_vsub(bwi_vsplat(1), field.p), bwi_vsplat(0.5));
    for (size_t i = 0; i < size; i += BWI_LANES) {
        const bwi_doubles sum = bwi_vadd(bwi_vload(a + i), bwi_times(bwi_vload(b + i), w, field));
        bwi_vstore(a + i, bwi_times(sum, half, field));
    }
}

/* The node holds `known` points, and after them its coefficients times its length n. Turns the
 * points into coefficients times n, and spoils the rest. */
BWI_VECTORIZED static void backward(double *x, size_t size, size_t known, size_t node,
                                    const tree *in)
{
    if (known == 0)
        return;
    if (known == size) {
        whole(x, x, size, node, in, BWI_BACKWARD);
        return;
    }
    const size_t half = size / 2;
    const double root = in->prime->listed[BWI_FORWARD][node];
    if (known < half) {
        average(x + known, x + half + known, half - known, root, bwi_field_of(in->prime->p));
        backward(x, half, known, 2 * node, in);
        cross(x, x + half, known, root, bwi_field_of(in->prime->p));
        return;
    }
    const size_t extra = known - half;
    whole(x, x, half, 2 * node, in, BWI_BACKWARD);
    cross(x + extra, x + known, half - extra, root, bwi_field_of(in->prime->p));
    backward(x + half, half, extra, 2 * node + 1, in);
    join(x, x + half, extra, in->prime->listed[BWI_BACKWARD][node], bwi_field_of(in->prime->p));
}

BWI_VECTORIZED static void truncated_backward(const tree *in, size_t count)
{
    double *x = in->x;
    const size_t size = LINE << bwi_depth_of(count);
    memset(x + count * LINE, 0, (size - count * LINE) * sizeof *x);
    backward(x, size, count * LINE, 0, in);
}

/* ---- In place, with a line for each element ---- */

BWI_VECTORIZED static void lines_forward(double *x, size_t filled, size_t count,
                                         const bwi_prime *prime)
{
    truncated_forward(&(tree){x, x, LINE, false, prime, &(bwi_lookahead){0}}, filled, count);
}

BWI_VECTORIZED static void lines_backward(double *x, size_t count, const bwi_prime *prime)
{
    truncated_backward(&(tree){x, x, LINE, false, prime, &(bwi_lookahead){0}}, count);
}

#endif

#endif
