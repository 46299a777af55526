/* Two levels are done at once, on four vectors. Their products wait on one another, so each loop
 * starts one four while it finishes the four before. */
#ifndef BW_ARITH_TRANSFORM_KERNELS_BUTTERFLIES_H
#define BW_ARITH_TRANSFORM_KERNELS_BUTTERFLIES_H

#include "arith/transform/kernels.h"

#if BWI_HAVE_VECTORS

typedef struct {
    bwi_doubles a, b, c, d;
} four;

BWI_VECTOR bwi_field field_under(const bwi_roots *roots)
{
    return (bwi_field){bwi_vsplat(roots->p), bwi_vsplat(roots->inverse)};
}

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
                  bwi_times_large(bwi_vsub(x.a, x.c), w, field),
                  bwi_times(bwi_vsub(x.b, x.d), w, field)};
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

/* One cache line, which is about what memory gives while two levels are done on four vectors. */
BWI_VECTOR void look_ahead(bwi_lookahead *ahead)
{
    if (ahead->next >= ahead->end)
        return;
    __builtin_prefetch((const void *)ahead->next, 0, 2);
    ahead->next += 8 * sizeof(double);
    if ((ahead->next - ahead->end) % (BWI_STRIP_WIDTH * sizeof(double)) == 0)
        ahead->next += ahead->gap;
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
    ptrdiff_t shift; /* from x to where their values are read */
} span;

/* Inlined for each `run`, the doubles that are taken from a quarter without a look at anything. */
BWI_VECTOR void two_levels_by(size_t run, const span *nodes, const bwi_roots *roots,
                              bwi_lookahead *lookahead, bwi_direction direction)
{
    const bwi_field field = field_under(roots);
    const double *own = roots->level[nodes->level] + nodes->first;
    const double *children = roots->level[nodes->level + 1] + 2 * nodes->first;
    const size_t quarter = run == BWI_LANES ? run : nodes->size / 4;
    const size_t total = nodes->count * quarter;
    bwi_lookahead ahead = *lookahead;
    double *x = nodes->x;
    const ptrdiff_t shift = direction == BWI_FORWARD ? nodes->shift : 0;
    size_t node = 0;
    four started =
        start_four(load_four(x + shift, quarter), family_of(own, children, 0), field, direction);
    for (size_t done = run;; done += run) {
        const family w = family_of(own, children, node);
#pragma GCC unroll 3
        for (size_t i = BWI_LANES; i < run; i += BWI_LANES, x += BWI_LANES) {
            const four next =
                start_four(load_four(x + shift + BWI_LANES, quarter), w, field, direction);
            store_four(x, quarter, finish_four(started, w, field, direction));
            started = next;
            if (BWI_LANES == 8 || i == 2 * BWI_LANES)
                look_ahead(&ahead);
        }
        look_ahead(&ahead);
        if (done == total) {
            store_four(x, quarter, finish_four(started, w, field, direction));
            *lookahead = ahead;
            return;
        }
        const bool node_ends = (done & (quarter - 1)) == 0;
        double *following = x + BWI_LANES + (node_ends ? 3 * quarter : 0);
        node += node_ends;
        const four next = start_four(load_four(following + shift, quarter),
                                     family_of(own, children, node), field, direction);
        store_four(x, quarter, finish_four(started, w, field, direction));
        started = next;
        x = following;
    }
}

BWI_VECTOR void two_levels(const span *nodes, const bwi_roots *roots, bwi_lookahead *ahead,
                           bwi_direction direction)
{
    if (nodes->size > 4 * BWI_LANES)
        two_levels_by(4 * BWI_LANES, nodes, roots, ahead, direction);
    else
        two_levels_by(BWI_LANES, nodes, roots, ahead, direction);
}

/* One level: a node a + x^h b, whose halves have `size` doubles, has the children L = a + w b and
 * R = a - w b. They go to x, which may be `from`. */
BWI_VECTOR void split(double *x, const double *from, size_t size, double root, bwi_field field)
{
    const bwi_doubles w = bwi_vsplat(root);
    for (size_t i = 0; i < size; i += BWI_LANES) {
        const bwi_doubles low = bwi_reduce(bwi_vload(from + i), field);
        const bwi_doubles high = bwi_times(bwi_vload(from + size + i), w, field);
        bwi_vstore(x + i, bwi_vadd(low, high));
        bwi_vstore(x + size + i, bwi_vsub(low, high));
    }
}

/* From hL and hR to na and nb, where n = 2h. */
BWI_VECTORIZED static void join(double *a, double *b, size_t size, double inverse_root,
                                bwi_field field)
{
    const bwi_doubles w = bwi_vsplat(inverse_root);
    for (size_t i = 0; i < size; i += BWI_LANES) {
        const bwi_doubles left = bwi_vload(a + i);
        const bwi_doubles right = bwi_vload(b + i);
        bwi_vstore(a + i, bwi_reduce(bwi_vadd(left, right), field));
        bwi_vstore(b + i, bwi_times(bwi_vsub(left, right), w, field));
    }
}

/* A transform's levels down to `depth`, and what is done below them while the nodes are in the
 * cache. Those nodes are one vector, or at least four. */
typedef struct descent {
    const bwi_roots *roots;
    int depth;
    bwi_lookahead *ahead;
    void (*below)(const span *nodes, const struct descent *down);
    const void *data;
} descent;

/* Node by node until the nodes fit the cache, and then level by level. Forward, a node comes before
 * those under it; backward, after them. */
BWI_VECTORIZED static void walk(const span *all, const descent *down)
{
    if (all->level == down->depth) {
        down->below(all, down);
        return;
    }
    span part = *all;
    part.count = all->size * all->count > BWI_CACHED_POINTS ? 1 : all->count;
    for (; part.first < all->first + all->count; part.first += part.count, part.x += part.size) {
        if (down->roots->direction == BWI_FORWARD)
            two_levels(&part, down->roots, down->ahead, BWI_FORWARD);
        walk(&(span){part.x, part.size / 4, 4 * part.first, 4 * part.count, part.level + 2, 0},
             down);
        if (down->roots->direction == BWI_BACKWARD)
            two_levels(&part, down->roots, down->ahead, BWI_BACKWARD);
    }
}

/* The last levels lie within a vector. Before each, two vectors exchange runs of lanes, so that one
 * has the low halves of their nodes in order, and the other the high halves. Several pairs go
 * together, since each level waits on the last. */
enum { LEAF_LEVELS = BWI_LANES == 8 ? 3 : 2, LEAF_VECTORS = 8 };

/* From values up to 3: only a third level would have a factor above 4. */
BWI_VECTOR void split_leaves(bwi_doubles pair[2], const double *roots, size_t run, bwi_field field)
{
    bwi_vexchange(&pair[0], &pair[1], run);
    const bwi_doubles low = run == 4 ? bwi_reduce(pair[0], field) : pair[0];
    const bwi_doubles high = bwi_times(pair[1], bwi_vload_runs(roots, run), field);
    pair[0] = bwi_vadd(low, high);
    pair[1] = bwi_vsub(low, high);
}

/* A level that reduces leaves values up to 1, so the one after it need not. */
BWI_VECTOR void join_leaves(bwi_doubles pair[2], const double *roots, size_t run, bwi_field field)
{
    const bwi_doubles sum = bwi_vadd(pair[0], pair[1]);
    pair[1] = bwi_times(bwi_vsub(pair[0], pair[1]), bwi_vload_runs(roots, run), field);
    pair[0] = run == 2 ? sum : bwi_reduce(sum, field);
    bwi_vexchange(&pair[0], &pair[1], run);
}

BWI_VECTOR void leaves(const span *nodes, const bwi_roots *roots, bwi_direction direction)
{
    double *x = nodes->x;
    const size_t size = nodes->count * BWI_LANES;
    const bwi_field field = field_under(roots);
    const double *above[LEAF_LEVELS];
    for (int height = 0; height < LEAF_LEVELS; height++)
        above[height] = roots->level[nodes->level + LEAF_LEVELS - 1 - height] +
                        (nodes->first << (LEAF_LEVELS - 1 - height));
    for (size_t at = 0; at < size; at += LEAF_VECTORS * BWI_LANES) {
        bwi_doubles values[LEAF_VECTORS];
#pragma GCC unroll 8
        for (size_t v = 0; v < LEAF_VECTORS; v++)
            values[v] = bwi_vload(x + at + v * BWI_LANES);
#pragma GCC unroll 3
        for (int i = 0; i < LEAF_LEVELS; i++) {
            const int height = direction == BWI_FORWARD ? LEAF_LEVELS - 1 - i : i;
            const size_t run = (size_t)1 << height;
#pragma GCC unroll 4
            for (size_t v = 0; v < LEAF_VECTORS; v += 2) {
                const double *w = above[height] + at / (2 * run) + v * BWI_LANES / (2 * run);
                if (direction == BWI_FORWARD)
                    split_leaves(values + v, w, run, field);
                else
                    join_leaves(values + v, w, run, field);
            }
        }
#pragma GCC unroll 8
        for (size_t v = 0; v < LEAF_VECTORS; v++)
            bwi_vstore(x + at + v * BWI_LANES,
                       direction == BWI_FORWARD ? bwi_reduce(values[v], field) : values[v]);
    }
}

BWI_VECTORIZED static void within_vectors(const span *nodes, const descent *down)
{
    if (down->roots->direction == BWI_FORWARD)
        leaves(nodes, down->roots, BWI_FORWARD);
    else
        leaves(nodes, down->roots, BWI_BACKWARD);
}

/* If the levels above the vectors are odd in number, the top one goes alone. */
BWI_VECTORIZED static void transform_block(double *x, int depth, const bwi_roots *roots,
                                           bwi_lookahead *ahead)
{
    const size_t size = (size_t)1 << depth;
    const int odd = (depth - LEAF_LEVELS) % 2;
    if (odd && roots->direction == BWI_FORWARD)
        split(x, x, size / 2, roots->level[0][0], field_under(roots));
    walk(&(span){x, size >> odd, 0, (size_t)1 << odd, odd, 0},
         &(descent){roots, depth - LEAF_LEVELS, ahead, within_vectors, NULL});
    if (odd && roots->direction == BWI_BACKWARD)
        join(x, x + size / 2, size / 2, roots->level[0][0], field_under(roots));
}

#endif

#endif
