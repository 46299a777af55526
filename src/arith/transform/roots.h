/* The transform's primes and their roots of unity.
 *
 * A transform walks down a binary tree. Node j holds a polynomial modulo x^n - w(j)^2, and splits
 * it into node 2j, modulo x^(n/2) - w(j), and node 2j + 1, modulo x^(n/2) + w(j). Here w(j) is the
 * product, over the bits s of j, of a primitive 2^(s + 2)-th root of 1, each the square of the
 * next. So w(j) does not depend on the length, and w(j + i) = w(j) w(i) if j and i share no bit. */
#ifndef BW_ARITH_TRANSFORM_ROOTS_H
#define BW_ARITH_TRANSFORM_ROOTS_H

#include <stddef.h>

enum {
    BWI_PRIME_COUNT = 3,
    BWI_TWO_ADICITY = 32, /* 2^32 divides each p - 1 */
    BWI_LISTED_ROOTS = 1 << 12
};

typedef enum { BWI_FORWARD, BWI_BACKWARD } bwi_direction;

/* All values are reduced. Those for BWI_BACKWARD are the inverses. */
typedef struct {
    _Alignas(32) double listed[2][BWI_LISTED_ROOTS]; /* w(j) */
    double of_bit[2][2 * BWI_TWO_ADICITY];           /* w(2^s) */
    double p;
    double inverse_of[BWI_PRIME_COUNT]; /* each earlier prime */
} bwi_prime;

/* The BWI_PRIME_COUNT primes. */
const bwi_prime *bwi_primes(void);

/* w at the nodes under one node: level[s][i] is for the i-th of those s steps down. */
typedef struct {
    double p, inverse;
    const double *level[BWI_TWO_ADICITY];
} bwi_roots;

/* For `depth` levels. Roots that are not listed are made in `room`, which then takes 2^depth
 * doubles and at least 8. */
void bwi_roots_under(bwi_roots *roots, const bwi_prime *prime, bwi_direction direction, size_t node,
                     int depth, double *room);

#endif
