/* Two levels are done at once, on four vectors. Their products wait on one another, so each loop
 * starts one four while it finishes the four before. */
#include "arith/transform/field.h"
#include "arith/transform/thresholds.h"

#if BWI_HAVE_VECTORS

typedef struct {
    bwi_doubles a, b, c, d;
} four;

/* In units of p, from values up to 3: a and c come to just over 1.5 at most, and b and d to 4. */
BWI_VECTOR four split_node(four x, bwi_doubles w, bwi_field field)
{
    const bwi_doubles a = bwi_reduce(x.a, field);
    const bwi_doubles c = bwi_times(x.c, w, field);
    const bwi_doubles d = bwi_times(x.d, w, field);
    return (four){bwi_vadd(a, c), bwi_vadd(x.b, d), bwi_vsub(a, c), bwi_vsub(x.b, d)};
}

/* And then each to less than 3. */
BWI_VECTOR four split_children(four x, bwi_doubles left, bwi_doubles right, bwi_field field)
{
    const bwi_doubles b = bwi_times(x.b, left, field);
    const bwi_doubles d = bwi_times(x.d, right, field);
    return (four){bwi_vadd(x.a, b), bwi_vsub(x.a, b), bwi_vadd(x.c, d), bwi_vsub(x.c, d)};
}

/* From values up to 2: a and c come to 4 at most, and b and d to 1. */
BWI_VECTOR four join_children(four x, bwi_doubles left, bwi_doubles right, bwi_field field)
{
    return (four){bwi_vadd(x.a, x.b), bwi_times(bwi_vsub(x.a, x.b), left, field),
                  bwi_vadd(x.c, x.d), bwi_times(bwi_vsub(x.c, x.d), right, field)};
}

/* And then no factor passes 8, so nothing passes 2. */
BWI_VECTOR four join_node(four x, bwi_doubles w, bwi_field field)
{
    return (four){bwi_reduce(bwi_vadd(x.a, x.c), field), bwi_vadd(x.b, x.d),
                  bwi_times(bwi_vsub(x.a, x.c), w, field), bwi_times(bwi_vsub(x.b, x.d), w, field)};
}

BWI_VECTOR four load_four(const double *x, size_t gap)
{
    return (four){bwi_vload(x), bwi_vload(x + gap), bwi_vload(x + 2 * gap), bwi_vload(x + 3 * gap)};
}

BWI_VECTOR void store_four(double *x, size_t gap, four values)
{
    bwi_vstore(x, values.a);
    bwi_vstore(x + gap, values.b);
    bwi_vstore(x + 2 * gap, values.c);
    bwi_vstore(x + 3 * gap, values.d);
}

BWI_VECTOR void look_ahead(bwi_lookahead *ahead)
{
    if (ahead->pieces == 0)
        return;
#pragma GCC unroll 8
    for (size_t i = 0; i < BWI_STRIP_WIDTH; i += 8)
        __builtin_prefetch((const double *)ahead->next + i, 0, 2);
    ahead->next += ahead->pitch * sizeof(double);
    ahead->pieces--;
}

typedef struct {
    bwi_doubles node, left, right;
} family;

BWI_VECTOR family family_of(const double *nodes, const double *children, size_t i)
{
    return (family){bwi_vsplat(nodes[i]), bwi_vsplat(children[2 * i]),
                    bwi_vsplat(children[2 * i + 1])};
}

BWI_VECTOR four start_four(four x, family w, bwi_field field, bwi_direction direction)
{
    return direction == BWI_FORWARD ? split_node(x, w.node, field)
                                    : join_children(x, w.left, w.right, field);
}

BWI_VECTOR four finish_four(four x, family w, bwi_field field, bwi_direction direction)
{
    return direction == BWI_FORWARD ? split_children(x, w.left, w.right, field)
                                    : join_node(x, w.node, field);
}

/* Some adjacent nodes of one level. */
typedef struct {
    double *x;
    size_t size; /* of each */
    size_t first, count;
    int level;
} span;

/* Inlined for each `run`, the doubles that are taken from a quarter without a look at anything. */
BWI_VECTOR void two_levels_by(size_t run, const span *nodes, const bwi_roots *roots,
                              bwi_lookahead *ahead, bwi_direction direction)
{
    const bwi_field field = roots->field;
    const double *own = roots->level[nodes->level] + nodes->first;
    const double *children = roots->level[nodes->level + 1] + 2 * nodes->first;
    const size_t quarter = run < BWI_STRIP_WIDTH ? run : nodes->size / 4;
    const size_t total = nodes->count * quarter;
    double *x = nodes->x;
    size_t node = 0;
    four started = start_four(load_four(x, quarter), family_of(own, children, 0), field, direction);
    for (size_t done = run;; done += run) {
        const family w = family_of(own, children, node);
#pragma GCC unroll 3
        for (size_t i = 4; i < run; i += 4, x += 4) {
            const four next = start_four(load_four(x + 4, quarter), w, field, direction);
            store_four(x, quarter, finish_four(started, w, field, direction));
            started = next;
        }
        if (done == total) {
            store_four(x, quarter, finish_four(started, w, field, direction));
            return;
        }
        const bool node_ends = (done & (quarter - 1)) == 0;
        double *following = x + 4 + (node_ends ? 3 * quarter : 0);
        node += node_ends;
        const four next = start_four(load_four(following, quarter), family_of(own, children, node),
                                     field, direction);
        store_four(x, quarter, finish_four(started, w, field, direction));
        started = next;
        x = following;
        if (run == BWI_STRIP_WIDTH)
            look_ahead(ahead);
    }
}

BWI_VECTOR void two_levels(const span *nodes, const bwi_roots *roots, bwi_lookahead *ahead,
                           bwi_direction direction)
{
    if (nodes->size >= 4 * BWI_STRIP_WIDTH)
        two_levels_by(BWI_STRIP_WIDTH, nodes, roots, ahead, direction);
    else if (nodes->size == 64)
        two_levels_by(16, nodes, roots, ahead, direction);
    else
        two_levels_by(4, nodes, roots, ahead, direction);
}

/* One level, on the first `size` doubles of two halves: a node a + x^h b has the children
 * L = a + w b and R = a - w b. */
BWI_VECTORIZED static void split(double *a, double *b, size_t size, double root, bwi_field field)
{
    const bwi_doubles w = bwi_vsplat(root);
    for (size_t i = 0; i < size; i += 4) {
        const bwi_doubles low = bwi_reduce(bwi_vload(a + i), field);
        const bwi_doubles high = bwi_times(bwi_vload(b + i), w, field);
        bwi_vstore(a + i, bwi_vadd(low, high));
        bwi_vstore(b + i, bwi_vsub(low, high));
    }
}

/* From hL and hR to na and nb, where n = 2h. */
BWI_VECTORIZED static void join(double *a, double *b, size_t size, double inverse_root,
                                bwi_field field)
{
    const bwi_doubles w = bwi_vsplat(inverse_root);
    for (size_t i = 0; i < size; i += 4) {
        const bwi_doubles left = bwi_vload(a + i);
        const bwi_doubles right = bwi_vload(b + i);
        bwi_vstore(a + i, bwi_reduce(bwi_vadd(left, right), field));
        bwi_vstore(b + i, bwi_times(bwi_vsub(left, right), w, field));
    }
}

/* Node by node until the nodes fit the cache, and then level by level. Forward, a node comes before
 * those under it; backward, after them. */
BWI_VECTORIZED static void walk(const span *all, int depth, const bwi_roots *roots,
                                bwi_lookahead *ahead)
{
    span part = *all;
    part.count = all->size * all->count > BWI_CACHED_POINTS ? 1 : all->count;
    for (; part.first < all->first + all->count; part.first += part.count, part.x += part.size) {
        if (roots->direction == BWI_FORWARD)
            two_levels(&part, roots, ahead, BWI_FORWARD);
        if (part.level + 2 < depth)
            walk(&(span){part.x, part.size / 4, 4 * part.first, 4 * part.count, part.level + 2},
                 depth, roots, ahead);
        if (roots->direction == BWI_BACKWARD)
            two_levels(&part, roots, ahead, BWI_BACKWARD);
    }
}

/* `depth` levels on `size` doubles, which leaves pieces of 4, 16 or 64. Each place in a piece is a
 * transform of its own. An odd depth takes its top level alone. */
BWI_VECTORIZED static void levels(double *x, size_t size, int depth, const bwi_roots *roots,
                                  bwi_lookahead *ahead)
{
    const int odd = depth % 2;
    if (odd && roots->direction == BWI_FORWARD)
        split(x, x + size / 2, size / 2, roots->level[0][0], roots->field);
    if (depth >= 2)
        walk(&(span){x, size >> odd, 0, (size_t)1 << odd, odd}, depth, roots, ahead);
    if (odd && roots->direction == BWI_BACKWARD)
        join(x, x + size / 2, size / 2, roots->level[0][0], roots->field);
}

/* The last two levels lie within a vector. So the four nodes in the 16 doubles from i on are
 * transposed, a node to a lane, in the order 0, 2, 1, 3 in which their children's roots are
 * cheapest to load. */
typedef struct {
    double *x;
    const double *nodes, *children;
    bwi_field field;
} leaves;

BWI_VECTOR bwi_doubles node_roots(const leaves *in, size_t i)
{
    return bwi_vswap_middle(bwi_vload_unaligned(in->nodes + i / 4));
}

BWI_VECTOR bwi_doubles child_roots(const leaves *in, size_t i, int side)
{
    const bwi_doubles low = bwi_vload_unaligned(in->children + i / 2);
    const bwi_doubles high = bwi_vload_unaligned(in->children + i / 2 + 4);
    return side == 0 ? bwi_vevens(low, high) : bwi_vodds(low, high);
}

BWI_VECTOR four start_splitting(const leaves *in, size_t i)
{
    const double *x = in->x + i;
    const four halves = {bwi_vload_pairs(x, x + 4), bwi_vload_pairs(x + 8, x + 12),
                         bwi_vload_pairs(x + 2, x + 6), bwi_vload_pairs(x + 10, x + 14)};
    const four lanes = {bwi_vevens(halves.a, halves.b), bwi_vodds(halves.a, halves.b),
                        bwi_vevens(halves.c, halves.d), bwi_vodds(halves.c, halves.d)};
    return split_node(lanes, node_roots(in, i), in->field);
}

BWI_VECTOR void finish_splitting(const leaves *in, size_t i, four started)
{
    const four x = split_children(started, child_roots(in, i, 0), child_roots(in, i, 1), in->field);
    store_four(in->x + i, 4,
               (four){bwi_reduce(x.a, in->field), bwi_reduce(x.b, in->field),
                      bwi_reduce(x.c, in->field), bwi_reduce(x.d, in->field)});
}

BWI_VECTOR four start_joining(const leaves *in, size_t i)
{
    return join_children(load_four(in->x + i, 4), child_roots(in, i, 0), child_roots(in, i, 1),
                         in->field);
}

BWI_VECTOR void finish_joining(const leaves *in, size_t i, four started)
{
    const four lanes = join_node(started, node_roots(in, i), in->field);
    double *x = in->x + i;
    bwi_vstore_pairs(x, x + 4, bwi_vevens(lanes.a, lanes.b));
    bwi_vstore_pairs(x + 8, x + 12, bwi_vodds(lanes.a, lanes.b));
    bwi_vstore_pairs(x + 2, x + 6, bwi_vevens(lanes.c, lanes.d));
    bwi_vstore_pairs(x + 10, x + 14, bwi_vodds(lanes.c, lanes.d));
}

BWI_VECTORIZED void bwi_block_forward(double *x, int depth, const bwi_roots *roots,
                                      bwi_lookahead *ahead)
{
    const leaves in = {x, roots->level[depth - 2], roots->level[depth - 1], roots->field};
    const size_t size = (size_t)1 << depth;
    levels(x, size, depth - 2, roots, ahead);
    four started = start_splitting(&in, 0);
    for (size_t i = 16; i < size; i += 16) {
        const four next = start_splitting(&in, i);
        finish_splitting(&in, i - 16, started);
        started = next;
    }
    finish_splitting(&in, size - 16, started);
}

BWI_VECTORIZED void bwi_block_backward(double *x, int depth, const bwi_roots *roots,
                                       bwi_lookahead *ahead)
{
    const leaves in = {x, roots->level[depth - 2], roots->level[depth - 1], roots->field};
    const size_t size = (size_t)1 << depth;
    four started = start_joining(&in, 0);
    for (size_t i = 16; i < size; i += 16) {
        const four next = start_joining(&in, i);
        finish_joining(&in, i - 16, started);
        started = next;
    }
    finish_joining(&in, size - 16, started);
    levels(x, size, depth - 2, roots, ahead);
}

/* ---- Truncated transforms. Sizes are in doubles. ---- */

typedef struct {
    bwi_field field;
    const bwi_prime *prime;
    size_t width;
    bwi_lookahead *ahead;
} tree;

BWI_VECTORIZED static void whole(double *x, size_t size, size_t node, const tree *in,
                                 bwi_direction direction)
{
    const int depth = bwi_depth_of(size / in->width);
    bwi_roots roots;
    bwi_roots_under(&roots, in->prime, direction, node, depth, NULL);
    levels(x, size, depth, &roots, in->ahead);
}

/* sum = a + w b, less than 2p. */
BWI_VECTORIZED static void fold(double *sum, const double *a, const double *b, size_t size,
                                double root, bwi_field field)
{
    const bwi_doubles w = bwi_vsplat(root);
    for (size_t i = 0; i < size; i += 4)
        bwi_vstore(sum + i, bwi_vadd(bwi_reduce(bwi_vload(a + i), field),
                                     bwi_times(bwi_vload(b + i), w, field)));
}

/* The first `wanted` points of a node, whose coefficients are at `from`, which may be x. */
BWI_VECTORIZED static void forward(double *x, const double *from, size_t size, size_t wanted,
                                   size_t node, const tree *in)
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
BWI_VECTORIZED void bwi_truncated_forward(double *x, size_t width, size_t filled, size_t count,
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
BWI_VECTORIZED static void cross(double *a, double *b, size_t size, double root, bwi_field field)
{
    const bwi_doubles w = bwi_vsplat(root);
    for (size_t i = 0; i < size; i += 4) {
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
    for (size_t i = 0; i < size; i += 4) {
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

BWI_VECTORIZED void bwi_truncated_backward(double *x, size_t width, size_t count,
                                           const bwi_prime *prime, bwi_lookahead *ahead)
{
    const tree in = {bwi_field_of(prime->p), prime, width, ahead};
    const size_t size = width << bwi_depth_of(count);
    memset(x + count * width, 0, (size - count * width) * sizeof *x);
    backward(x, size, count * width, 0, &in);
}

#endif
