/* Thresholds and cost constants of this folder. Seconds are those of one Zen 3 core. */
#ifndef BW_RECURRENCE_TUNING_H
#define BW_RECURRENCE_TUNING_H

#include <math.h>
#include <stdint.h>

#include "arith/cost.h"

/* The primes are those that follow this number, so each adds at least BWI_PRIME_BITS bits. */
enum { BWI_PRIME_BITS = 62 };
#define BWI_PRIMES_START (UINT64_C(1) << BWI_PRIME_BITS)

enum {
    /* A candidate is put to the proof once the modulus exceeds its coefficients by this much. */
    BWI_SETTLED_BITS = 16,
    /* From this many terms, the primes are spread over threads. */
    BWI_THREADED_TERMS = 256,
    /* From this order, and for as many new terms, dividing series beats stepping. */
    BWI_SERIES_ORDER = 192,
    /* From this order, Graeffe's steps are spread over threads. */
    BWI_THREADED_ORDER = 128,
    /* First guesses at the bits those steps lose; the precision doubles if they lose more. */
    BWI_LEAST_LOSS_BITS = 64,
    BWI_LOSS_BITS_PER_ROOT = 2
};

/* Up to this many bits in all the terms, the proof is one product over the integers. */
#define BWI_DIRECT_PROOF_BITS 8.0e6

/* Berlekamp-Massey on n terms, over n^1.5; and a product of word polynomials, over n^1.5. */
#define BWI_MASSEY_SECONDS 1.2e-7
#define BWI_WORD_PRODUCT_SECONDS 1.2e-8
#define BWI_PRIME_SECONDS 1.5e-5
#define BWI_REDUCE_LIMB_SECONDS 1.2e-9

/* Graeffe's steps make as many products in all as this many dense steps would. Each step also
 * looks at every pair that it skips, and sets up every ball. */
#define BWI_DENSE_STEPS 4.0
#define BWI_SKIP_SECONDS 1.0e-8
#define BWI_BALL_SECONDS 8.0e-7

/* A logarithm or exponential takes as long as this many products. */
#define BWI_LOGARITHM_PRODUCTS 120.0

/* Factoring a polynomial of degree d and height b bits, over d^2 b; and its memory, over d b. */
#define BWI_FACTOR_SECONDS 5.0e-10
#define BWI_FACTOR_BYTES 1.5

/* The least that a residue class takes to study. */
#define BWI_CLASS_SECONDS 2.0e-5

#define BWI_BITS_PER_DIGIT 3.3219280948873626

/* A product of integer polynomials holds this many times the size of its result. */
#define BWI_PRODUCT_SPACE 6.0

#endif
