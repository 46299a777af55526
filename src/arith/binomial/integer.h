/* Binomials and products of consecutive integers, written out. */
#ifndef BW_ARITH_BINOMIAL_INTEGER_H
#define BW_ARITH_BINOMIAL_INTEGER_H

#include "boardwalk.h"

/* GMP's own binomial is quadratic in k when n is more than BWI_GMP_SIEVE_RATIO times k. */
enum { BWI_GMP_BINOMIAL_FACTORS = 1000, BWI_GMP_SIEVE_RATIO = 16 };

/* Multiplies `product` by the integers above `low` up to `high`. */
void bwi_mul_range(mpz_t product, uint64_t low, uint64_t high);

/* (i + j)! / (i! j!), for i + j < 2^64. */
void bwi_binomial(mpz_t value, uint64_t i, uint64_t j);

/* Its binary logarithm to within a bit, and the time it takes. */
double bwi_binomial_bits(double i, double j);
double bwi_binomial_seconds(double i, double j);

/* The exponent of a prime in n!. */
uint64_t bwi_factorial_valuation(uint64_t n, uint64_t prime);

#endif
