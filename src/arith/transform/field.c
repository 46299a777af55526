#include "arith/transform/field.h"

#include "base/algebra.h"

#include <pthread.h>

#if BWI_HAVE_VECTORS

static const struct {
    uint64_t p, generator;
} SEEDS[BWI_PRIME_COUNT] = {
    {(UINT64_C(262131) << BWI_TWO_ADICITY) + 1, 5},
    {(UINT64_C(262125) << BWI_TWO_ADICITY) + 1, 7},
    {(UINT64_C(262123) << BWI_TWO_ADICITY) + 1, 3},
};

static pthread_once_t listed = PTHREAD_ONCE_INIT;
static bwi_prime primes[BWI_PRIME_COUNT];

static double reduced(uint64_t value, uint64_t p)
{
    return value > p / 2 ? -(double)(p - value) : (double)value;
}

/* Writes at least four, whatever the count. */
BWI_VECTORIZED static void scale_roots(double *scaled, const double *roots, size_t count,
                                       double factor, bwi_field field)
{
    const bwi_doubles factors = bwi_vsplat(factor);
    for (size_t i = 0; i < count; i += 4)
        bwi_vstore_unaligned(
            scaled + i,
            bwi_reduce(bwi_times(bwi_vload_unaligned(roots + i), factors, field), field));
}

BWI_VECTORIZED static void list_roots(bwi_prime *prime, bwi_direction direction, uint64_t generator)
{
    const uint64_t p = (uint64_t)prime->p;
    uint64_t root = n_powmod2(generator, (slong)(p >> BWI_TWO_ADICITY), p);
    for (int s = BWI_TWO_ADICITY - 2; s >= 0; s--) {
        prime->of_bit[direction][s] = reduced(root, p);
        root = n_mulmod2(root, root, p);
    }
    double *roots = prime->listed[direction];
    roots[0] = 1;
    for (size_t s = 0, count = 1; count < BWI_LISTED_ROOTS; s++, count *= 2)
        scale_roots(roots + count, roots, count, prime->of_bit[direction][s],
                    bwi_field_of(prime->p));
}

static void list_primes(void)
{
    for (int i = 0; i < BWI_PRIME_COUNT; i++) {
        const uint64_t p = SEEDS[i].p;
        primes[i].p = (double)p;
        list_roots(&primes[i], BWI_FORWARD, SEEDS[i].generator);
        list_roots(&primes[i], BWI_BACKWARD, n_invmod(SEEDS[i].generator, p));
        for (int j = 0; j < i; j++)
            primes[i].inverse_of[j] = reduced(n_invmod(SEEDS[j].p % p, p), p);
    }
}

const bwi_prime *bwi_primes(void)
{
    (void)pthread_once(&listed, list_primes);
    return primes;
}

BWI_VECTORIZED void bwi_roots_under(bwi_roots *roots, const bwi_prime *prime,
                                    bwi_direction direction, size_t node, int depth, double *room)
{
    const bwi_field field = bwi_field_of(prime->p);
    roots->p = prime->p;
    roots->inverse = 1 / prime->p;
    roots->direction = direction;
    int s = 0;
    for (; s < depth && (node + 1) << s <= BWI_LISTED_ROOTS; s++)
        roots->level[s] = prime->listed[direction] + (node << s);
    for (; s < depth; s += 4) {
        /* w(node 2^s), for four levels at once. */
        bwi_doubles first = bwi_vsplat(1);
        for (size_t bits = node; bits != 0; bits &= bits - 1) {
            const double *factors = prime->of_bit[direction] + s + __builtin_ctzll(bits);
            first = bwi_times(first, bwi_vload_unaligned(factors), field);
        }
        double firsts[4];
        bwi_vstore_unaligned(firsts, bwi_reduce(first, field));
        for (int i = 0; i < 4 && s + i < depth; i++) {
            const size_t count = (size_t)1 << (s + i);
            scale_roots(room + count, prime->listed[direction], FLINT_MIN(count, BWI_LISTED_ROOTS),
                        firsts[i], field);
            for (size_t done = BWI_LISTED_ROOTS; done < count; done *= 2)
                scale_roots(room + count + done, room + count, done,
                            prime->of_bit[direction][__builtin_ctzll(done)], field);
            roots->level[s + i] = room + count;
        }
    }
}

#endif
