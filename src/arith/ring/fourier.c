/* Node j of a level is a polynomial modulo x^(2 h) - w_j^2. Its butterflies split it into nodes 2 j
 * and 2 j + 1 of the next, modulo x^h - w_j and x^h + w_j. So all levels share one list of roots,
 * and nothing is ever reordered. Every value lies below M. */
#include "arith/ring/fourier.h"
#include "base/vector.h"

enum { FORWARD, BACKWARD };

enum {
    LANES = 8,
    LEAST_SIZE = 8 * LANES,
    CACHED_SIZE = 4096 /* a node this small is finished level by level */
};

#define BUTTERFLY_SECONDS                                                                          \
    (BWI_USE_VECTORS ? 3.6 * BWI_RATE(narrow_product) : BWI_RATE(modular_product))
#define VALUE_SECONDS (0.7 * BWI_RATE(operation))
#define CALL_SECONDS (500 * BWI_RATE(operation))

/* ---- One word at a time ---- */

/* From between -M and M. Since M < 2^31, the wrong candidate is the larger. */
static inline uint32_t lift(uint32_t value, uint32_t modulus)
{
    return FLINT_MIN(value, value + modulus);
}

/* Montgomery's product a b / 2^32, for any word a. The multiple of M has the product's low word,
 * and both are below 2^32 M. */
static inline uint32_t times(uint32_t a, uint32_t b, uint32_t modulus, uint32_t inverse)
{
    const uint64_t product = (uint64_t)a * b;
    const uint64_t multiple = (uint64_t)((uint32_t)product * inverse) * modulus;
    return lift((uint32_t)((product - multiple) >> 32), modulus);
}

BWI_INLINE void plain_level(uint32_t *x, size_t size, size_t half, const uint32_t *roots,
                            int direction, const bwi_fourier *fourier)
{
    const uint32_t m = fourier->modulus, inverse = fourier->inverse;
    for (const uint32_t *end = x + size; x < end; x += 2 * half) {
        const uint32_t root = *roots++;
        for (size_t i = 0; i < half; i++) {
            const uint32_t a = x[i];
            const uint32_t b =
                direction == FORWARD ? times(x[half + i], root, m, inverse) : x[half + i];
            x[i] = lift(a + b - m, m);
            x[half + i] =
                direction == FORWARD ? lift(a - b, m) : times(a - b + m, root, m, inverse);
        }
    }
}

/* a(w) q(-w) + a(-w) q(w) is 2 even(w^2), and the difference is 2 w odd(w^2). */
static void plain_halves(uint32_t *half, const uint32_t *a, const uint32_t *q, bool is_odd,
                         const bwi_fourier *fourier)
{
    const uint32_t m = fourier->modulus, inverse = fourier->inverse;
    for (size_t i = 0; i < fourier->size / 2; i++) {
        const uint32_t plus = times(a[2 * i], q[2 * i + 1], m, inverse);
        const uint32_t minus = times(a[2 * i + 1], q[2 * i], m, inverse);
        half[i] = is_odd ? times(plus - minus + m, fourier->roots[BACKWARD][i], m, inverse)
                         : lift(plus + minus - m, m);
    }
}

/* ---- The same, eight at a time ---- */

#if BWI_HAVE_VECTORS

BWI_VECTOR bwi_integers lift_lanes(bwi_integers value, bwi_integers modulus)
{
    return bwi_vmin_u32(value, bwi_vadd32(value, modulus));
}

BWI_VECTOR bwi_integers add_lanes(bwi_integers a, bwi_integers b, bwi_integers modulus)
{
    return lift_lanes(bwi_vsub32(bwi_vadd32(a, b), modulus), modulus);
}

/* Of the even lanes, in 64 bits each. */
BWI_VECTOR bwi_integers reduced_products(bwi_integers a, bwi_integers b, bwi_integers modulus,
                                         bwi_integers inverse)
{
    const bwi_integers product = bwi_vmul_u32(a, b);
    return bwi_vsub64(product, bwi_vmul_u32(bwi_vmul_u32(product, inverse), modulus));
}

BWI_VECTOR bwi_integers times_lanes(bwi_integers a, bwi_integers b, bwi_integers modulus,
                                    bwi_integers inverse)
{
    const bwi_integers even = reduced_products(a, b, modulus, inverse);
    const bwi_integers odd =
        reduced_products(bwi_vrepeat_odds32(a), bwi_vrepeat_odds32(b), modulus, inverse);
    return lift_lanes(bwi_vodds32(even, odd), modulus);
}

BWI_VECTOR void butterflies(uint32_t *x, size_t gap, bwi_integers roots, int direction,
                            bool is_short, bwi_integers m, bwi_integers inverse)
{
    bwi_integers a = bwi_vload_integers(x), b = bwi_vload_integers(x + gap);
    if (direction == FORWARD && is_short)
        bwi_vzip32(&a, &b);
    if (direction == FORWARD)
        b = times_lanes(b, roots, m, inverse);
    bwi_integers sum = add_lanes(a, b, m);
    bwi_integers rest = direction == FORWARD
                            ? lift_lanes(bwi_vsub32(a, b), m)
                            : times_lanes(bwi_vadd32(bwi_vsub32(a, b), m), roots, m, inverse);
    if (direction == BACKWARD && is_short)
        bwi_vunzip32(&sum, &rest);
    bwi_vstore_integers(x, sum);
    bwi_vstore_integers(x + gap, rest);
}

/* A zip rotates the four bits of a place among 16 values. So in each of the last three levels it
 * puts the halves of each node in different vectors, and the nodes in turn in their lanes. At the
 * end the even values stand before the odd ones. */
BWI_VECTOR void level_of_lanes(uint32_t *x, size_t size, size_t half, const uint32_t *roots,
                               int direction, const bwi_fourier *fourier)
{
    const bwi_integers m = bwi_vsplat32(fourier->modulus), inverse = bwi_vsplat32(fourier->inverse);
    const uint32_t *end = x + size;
    if (half < LANES) {
        const uint32_t nodes = LANES / (uint32_t)half;
        for (; x < end; x += 2 * LANES, roots += nodes)
            butterflies(x, LANES, bwi_vrepeat32(bwi_vload_integers(roots), nodes), direction, true,
                        m, inverse);
    }
    for (; x < end; x += 2 * half) {
        const bwi_integers root = bwi_vsplat32(*roots++);
        for (size_t i = 0; i < half; i += LANES)
            butterflies(x + i, half, root, direction, false, m, inverse);
    }
}

BWI_VECTORIZED static void vector_level(uint32_t *x, size_t size, size_t half,
                                        const uint32_t *roots, int direction,
                                        const bwi_fourier *fourier)
{
    if (direction == FORWARD)
        level_of_lanes(x, size, half, roots, FORWARD, fourier);
    else
        level_of_lanes(x, size, half, roots, BACKWARD, fourier);
}

BWI_VECTORIZED static void vector_halves(uint32_t *half, const uint32_t *a, const uint32_t *q,
                                         bool is_odd, const bwi_fourier *fourier)
{
    const bwi_integers m = bwi_vsplat32(fourier->modulus), inverse = bwi_vsplat32(fourier->inverse);
    const uint32_t *roots = fourier->roots[BACKWARD];
    for (size_t first = 0; first < fourier->size / 2; first += 2 * LANES) {
        bwi_integers made[2];
        for (size_t j = 0, i = first; j < 2; j++, i += LANES) {
            const bwi_integers plus = times_lanes(
                bwi_vload_integers(a + 2 * i), bwi_vload_integers(q + 2 * i + LANES), m, inverse);
            const bwi_integers minus = times_lanes(bwi_vload_integers(a + 2 * i + LANES),
                                                   bwi_vload_integers(q + 2 * i), m, inverse);
            made[j] = is_odd ? times_lanes(bwi_vadd32(bwi_vsub32(plus, minus), m),
                                           bwi_vload_integers(roots + i), m, inverse)
                             : add_lanes(plus, minus, m);
        }
        bwi_vunzip32(&made[0], &made[1]);
        bwi_vstore_integers(half + first, made[0]);
        bwi_vstore_integers(half + first + LANES, made[1]);
    }
}

/* Says how many it made. */
BWI_VECTORIZED static size_t vector_products(uint32_t *out, const uint32_t *a, const uint32_t *b,
                                             size_t step, size_t count, const bwi_fourier *fourier)
{
    const bwi_integers m = bwi_vsplat32(fourier->modulus), inverse = bwi_vsplat32(fourier->inverse),
                       first = bwi_vsplat32(*b);
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        bwi_vstore_integers(out + i,
                            times_lanes(bwi_vload_integers(a + i),
                                        step == 0 ? first : bwi_vload_integers(b + i), m, inverse));
    return i;
}

#else
#define vector_level plain_level
#define vector_halves plain_halves
#define vector_products(...) 0
#endif

/* ---- Transforms ---- */

/* out[i] = a[i] b[i step] / 2^32, for a step of 0 or 1. */
static void products(uint32_t *out, const uint32_t *a, const uint32_t *b, size_t step, size_t count,
                     const bwi_fourier *fourier)
{
    size_t i = BWI_USE_VECTORS ? vector_products(out, a, b, step, count, fourier) : 0;
    for (; i < count; i++)
        out[i] = times(a[i], b[i * step], fourier->modulus, fourier->inverse);
}

static void scale(uint32_t *out, const uint32_t *a, uint64_t factor, size_t count,
                  const bwi_fourier *fourier)
{
    const uint32_t shifted = (uint32_t)((factor << 32) % fourier->modulus);
    products(out, a, &shifted, 0, count, fourier);
}

/* Of a divisor of M - 1. */
static uint64_t inverse_of(size_t size, const bwi_fourier *fourier)
{
    return fourier->modulus - (fourier->modulus - 1) / size;
}

/* The level that has so many nodes under this one. */
static void level(uint32_t *x, size_t size, size_t node, size_t nodes, int direction,
                  const bwi_fourier *fourier)
{
    const uint32_t *roots = fourier->roots[direction] + node * nodes;
    const size_t half = size / nodes / 2;
    if (BWI_USE_VECTORS)
        vector_level(x, size, half, roots, direction, fourier);
    else if (direction == FORWARD)
        plain_level(x, size, half, roots, FORWARD, fourier);
    else
        plain_level(x, size, half, roots, BACKWARD, fourier);
}

static void forward(uint32_t *x, size_t size, size_t node, const bwi_fourier *fourier)
{
    for (size_t nodes = 1; nodes < (size > CACHED_SIZE ? 2 : size); nodes *= 2)
        level(x, size, node, nodes, FORWARD, fourier);
    for (size_t side = 0; side < 2 && size > CACHED_SIZE; side++)
        forward(x + side * size / 2, size / 2, 2 * node + side, fourier);
}

/* Gives the coefficients times the size. */
static void backward(uint32_t *x, size_t size, size_t node, const bwi_fourier *fourier)
{
    for (size_t side = 0; side < 2 && size > CACHED_SIZE; side++)
        backward(x + side * size / 2, size / 2, 2 * node + side, fourier);
    for (size_t nodes = size > CACHED_SIZE ? 1 : size / 2; nodes > 0; nodes /= 2)
        level(x, size, node, nodes, BACKWARD, fourier);
}

/* A w with w^(size / 2) = -1, or 0 if none is found. That is all that the transform needs, so M
 * need not be proved prime. Modulo a prime, half of all numbers give one. */
static ulong root_of_unity(ulong modulus, size_t size)
{
    for (ulong base = 3; (modulus - 1) % size == 0; base++) {
        const ulong root = n_powmod2(base, (slong)((modulus - 1) / size), modulus);
        const ulong sign = n_powmod2(root, (slong)size / 2, modulus);
        if (sign != 1)
            return sign == modulus - 1 ? root : 0;
    }
    return 0;
}

size_t bwi_fourier_size(const mpz_t modulus, double length)
{
    if (mpz_cmp_ui(modulus, INT32_MAX) > 0 || length >= (double)mpz_get_ui(modulus))
        return 0;
    size_t size = LEAST_SIZE;
    while ((double)size < length)
        size *= 2;
    return size < mpz_get_ui(modulus) && root_of_unity(mpz_get_ui(modulus), size) != 0 ? size : 0;
}

/* For i below a power of two n, w_(n + i) is w_i times a root of order 4 n. */
void bwi_fourier_init(bwi_fourier *fourier, const bwi_ring *ring, size_t size, size_t arrays)
{
    const ulong modulus = ring->word.n;
    *fourier = (bwi_fourier){.modulus = (uint32_t)modulus, .inverse = 1, .size = size};
    while (fourier->inverse * fourier->modulus != 1) /* Newton's step doubles the right bits */
        fourier->inverse *= 2 - fourier->inverse * fourier->modulus;
    uint32_t *room = bwi_buffer_reserve(&fourier->buffer, (arrays + 1) * size * sizeof *room);
    fourier->values = room + size;
    ulong root = root_of_unity(modulus, size);
    for (size_t direction = FORWARD; direction <= BACKWARD; direction++) {
        uint32_t *roots = fourier->roots[direction] = room + direction * size / 2;
        roots[0] = (uint32_t)((UINT64_C(1) << 32) % modulus);
        for (size_t n = size / 4, power = root; n > 0; n /= 2, power = power * power % modulus)
            roots[n] = (uint32_t)power;
        for (size_t n = 1; n < size / 2; n *= 2)
            scale(roots + n, roots, roots[n], n, fourier);
        root = n_invmod(root, modulus);
    }
}

/* If the upper half is 0, the first level only copies. */
void bwi_fourier_evaluate(uint32_t *values, bwi_ring_poly poly, const bwi_fourier *fourier)
{
    const size_t size = 2 * poly.length <= fourier->size ? fourier->size / 2 : fourier->size;
    for (size_t i = 0; i < poly.length; i++)
        values[i] = (uint32_t)poly.at[i];
    memset(values + poly.length, 0, (size - poly.length) * sizeof *values);
    if (size < fourier->size) {
        memcpy(values + size, values, size * sizeof *values);
        forward(values + size, size, 1, fourier);
    }
    forward(values, size, 0, fourier);
}

static void interpolate(ulong *coefficients, size_t first, size_t count, uint32_t *values,
                        uint64_t factor, const bwi_fourier *fourier)
{
    backward(values, fourier->size, 0, fourier);
    scale(values + first, values + first,
          factor * inverse_of(fourier->size, fourier) % fourier->modulus, count, fourier);
    for (size_t i = 0; i < count; i++)
        coefficients[i] = values[first + i];
}

void bwi_fourier_interpolate(ulong *coefficients, size_t count, uint32_t *values,
                             const bwi_fourier *fourier)
{
    interpolate(coefficients, 0, count, values, 1, fourier);
}

/* The squares of the points are the first half of them, and those values give the other half. */
void bwi_fourier_halve(uint32_t *half, const uint32_t *a, const uint32_t *q, bool is_odd,
                       const bwi_fourier *fourier)
{
    const size_t size = fourier->size / 2;
    if (BWI_USE_VECTORS)
        vector_halves(half, a, q, is_odd, fourier);
    else
        plain_halves(half, a, q, is_odd, fourier);
    scale(half + size, half, inverse_of(size, fourier), size, fourier);
    backward(half + size, size, 0, fourier);
    forward(half + size, size, 1, fourier);
}

/* The product may wrap around, as long as it then falls below `first`. */
bool bwi_fourier_multiply(ulong *product, size_t first, size_t count, bwi_ring_poly a,
                          bwi_ring_poly b, const bwi_ring *ring)
{
    a.length = FLINT_MIN(a.length, first + count);
    b.length = FLINT_MIN(b.length, first + count);
    const size_t length = FLINT_MAX(first + count, a.length + b.length - 1 - first);
    const size_t size = bwi_fourier_size(ring->modulus, (double)length);
    if (size == 0)
        return false;
    const bool is_square = a.at == b.at && a.length == b.length;
    BWI_LOCAL(bwi_fourier, fourier, ring, size, is_square ? 1 : 2);
    uint32_t *values = fourier.values, *other = is_square ? values : values + size;
    bwi_fourier_evaluate(values, a, &fourier);
    if (!is_square)
        bwi_fourier_evaluate(other, b, &fourier);
    products(values, values, other, 1, size, &fourier);
    interpolate(product, first, count, values, (UINT64_C(1) << 32) % fourier.modulus, &fourier);
    return true;
}

double bwi_fourier_seconds(size_t size)
{
    return CALL_SECONDS +
           (double)size * (VALUE_SECONDS + log2((double)size) / 2 * BUTTERFLY_SECONDS);
}
