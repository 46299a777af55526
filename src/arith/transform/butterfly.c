/* Two levels are done at once, on four vectors. Their products wait on one another, so each loop
 * starts one four while it finishes the four before. */
#include "arith/transform/butterfly.h"

#include "arith/thresholds.h"
#include "arith/transform/field.h"

#if BWI_HAVE_AVX2

typedef struct {
    __m256d a, b, c, d;
} four;

/* In units of p, from values up to 3: a and c come to just over 1.5 at most, and b and d to 4. */
BWI_VECTOR four split_node(four x, __m256d w, bwi_field field)
{
    const __m256d a = bwi_reduce(x.a, field);
    const __m256d c = bwi_times(x.c, w, field);
    const __m256d d = bwi_times(x.d, w, field);
    return (four){a + c, x.b + d, a - c, x.b - d};
}

/* And then each to less than 3. */
BWI_VECTOR four split_children(four x, __m256d left, __m256d right, bwi_field field)
{
    const __m256d b = bwi_times(x.b, left, field);
    const __m256d d = bwi_times(x.d, right, field);
    return (four){x.a + b, x.a - b, x.c + d, x.c - d};
}

/* From values up to 2: a and c come to 4 at most, and b and d to 1. */
BWI_VECTOR four join_children(four x, __m256d left, __m256d right, bwi_field field)
{
    return (four){x.a + x.b, bwi_times(x.a - x.b, left, field), x.c + x.d,
                  bwi_times(x.c - x.d, right, field)};
}

/* And then no factor passes 8, so nothing passes 2. */
BWI_VECTOR four join_node(four x, __m256d w, bwi_field field)
{
    return (four){bwi_reduce(x.a + x.c, field), x.b + x.d, bwi_times(x.a - x.c, w, field),
                  bwi_times(x.b - x.d, w, field)};
}

BWI_VECTOR four load_four(const double *x, size_t gap)
{
    return (four){_mm256_load_pd(x), _mm256_load_pd(x + gap), _mm256_load_pd(x + 2 * gap),
                  _mm256_load_pd(x + 3 * gap)};
}

BWI_VECTOR void store_four(double *x, size_t gap, four values)
{
    _mm256_store_pd(x, values.a);
    _mm256_store_pd(x + gap, values.b);
    _mm256_store_pd(x + 2 * gap, values.c);
    _mm256_store_pd(x + 3 * gap, values.d);
}

BWI_VECTOR bwi_field field_of(const bwi_roots *roots)
{
    return (bwi_field){_mm256_set1_pd(roots->p), _mm256_set1_pd(roots->inverse)};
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
    __m256d node, left, right;
} family;

BWI_VECTOR family family_of(const double *nodes, const double *children, size_t i)
{
    return (family){_mm256_set1_pd(nodes[i]), _mm256_set1_pd(children[2 * i]),
                    _mm256_set1_pd(children[2 * i + 1])};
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
    const bwi_field field = field_of(roots);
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

/* The top level on its own, where the depth is odd. */
BWI_VECTOR void one_level(double *x, size_t size, const bwi_roots *roots, bwi_direction direction)
{
    const bwi_field field = field_of(roots);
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

/* Both go node by node until the nodes fit the cache, and then level by level. */
BWI_AVX2 static void descend(const span *all, int depth, const bwi_roots *roots,
                             bwi_lookahead *ahead)
{
    span part = *all;
    part.count = all->size * all->count > BWI_CACHED_POINTS ? 1 : all->count;
    for (; part.first < all->first + all->count; part.first += part.count, part.x += part.size) {
        two_levels(&part, roots, ahead, BWI_FORWARD);
        if (part.level + 2 < depth)
            descend(&(span){part.x, part.size / 4, 4 * part.first, 4 * part.count, part.level + 2},
                    depth, roots, ahead);
    }
}

BWI_AVX2 static void ascend(const span *all, int depth, const bwi_roots *roots,
                            bwi_lookahead *ahead)
{
    span part = *all;
    part.count = all->size * all->count > BWI_CACHED_POINTS ? 1 : all->count;
    for (; part.first < all->first + all->count; part.first += part.count, part.x += part.size) {
        if (part.level + 2 < depth)
            ascend(&(span){part.x, part.size / 4, 4 * part.first, 4 * part.count, part.level + 2},
                   depth, roots, ahead);
        two_levels(&part, roots, ahead, BWI_BACKWARD);
    }
}

BWI_AVX2 void bwi_butterflies_forward(double *x, size_t size, int depth, const bwi_roots *roots,
                                      bwi_lookahead *ahead)
{
    const int odd = depth % 2;
    if (odd)
        one_level(x, size, roots, BWI_FORWARD);
    if (depth >= 2)
        descend(&(span){x, size >> odd, 0, (size_t)1 << odd, odd}, depth, roots, ahead);
}

BWI_AVX2 void bwi_butterflies_backward(double *x, size_t size, int depth, const bwi_roots *roots,
                                       bwi_lookahead *ahead)
{
    const int odd = depth % 2;
    if (depth >= 2)
        ascend(&(span){x, size >> odd, 0, (size_t)1 << odd, odd}, depth, roots, ahead);
    if (odd)
        one_level(x, size, roots, BWI_BACKWARD);
}

/* The last two levels lie within a vector. So the four nodes in the 16 doubles from i on are
 * transposed, a node to a lane, in the order 0, 2, 1, 3 in which their children's roots are
 * cheapest to load. */
typedef struct {
    double *x;
    const double *nodes, *children;
    bwi_field field;
} leaves;

BWI_VECTOR __m256d node_roots(const leaves *in, size_t i)
{
    return _mm256_permute4x64_pd(_mm256_loadu_pd(in->nodes + i / 4), 0xD8);
}

BWI_VECTOR __m256d child_roots(const leaves *in, size_t i, int side)
{
    const __m256d low = _mm256_loadu_pd(in->children + i / 2);
    const __m256d high = _mm256_loadu_pd(in->children + i / 2 + 4);
    return side == 0 ? _mm256_unpacklo_pd(low, high) : _mm256_unpackhi_pd(low, high);
}

BWI_VECTOR four start_splitting(const leaves *in, size_t i)
{
    const double *x = in->x + i;
    const four halves = {_mm256_loadu2_m128d(x + 4, x), _mm256_loadu2_m128d(x + 12, x + 8),
                         _mm256_loadu2_m128d(x + 6, x + 2), _mm256_loadu2_m128d(x + 14, x + 10)};
    const four lanes = {
        _mm256_unpacklo_pd(halves.a, halves.b), _mm256_unpackhi_pd(halves.a, halves.b),
        _mm256_unpacklo_pd(halves.c, halves.d), _mm256_unpackhi_pd(halves.c, halves.d)};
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
    _mm256_storeu2_m128d(x + 4, x, _mm256_unpacklo_pd(lanes.a, lanes.b));
    _mm256_storeu2_m128d(x + 12, x + 8, _mm256_unpackhi_pd(lanes.a, lanes.b));
    _mm256_storeu2_m128d(x + 6, x + 2, _mm256_unpacklo_pd(lanes.c, lanes.d));
    _mm256_storeu2_m128d(x + 14, x + 10, _mm256_unpackhi_pd(lanes.c, lanes.d));
}

BWI_AVX2 void bwi_block_forward(double *x, int depth, const bwi_roots *roots, bwi_lookahead *ahead)
{
    const leaves in = {x, roots->level[depth - 2], roots->level[depth - 1], field_of(roots)};
    const size_t size = (size_t)1 << depth;
    bwi_butterflies_forward(x, size, depth - 2, roots, ahead);
    four started = start_splitting(&in, 0);
    for (size_t i = 16; i < size; i += 16) {
        const four next = start_splitting(&in, i);
        finish_splitting(&in, i - 16, started);
        started = next;
    }
    finish_splitting(&in, size - 16, started);
}

BWI_AVX2 void bwi_block_backward(double *x, int depth, const bwi_roots *roots, bwi_lookahead *ahead)
{
    const leaves in = {x, roots->level[depth - 2], roots->level[depth - 1], field_of(roots)};
    const size_t size = (size_t)1 << depth;
    four started = start_joining(&in, 0);
    for (size_t i = 16; i < size; i += 16) {
        const four next = start_joining(&in, i);
        finish_joining(&in, i - 16, started);
        started = next;
    }
    finish_joining(&in, size - 16, started);
    bwi_butterflies_backward(x, size, depth - 2, roots, ahead);
}

#endif
