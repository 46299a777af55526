/* Thresholds and the constants of cost functions, for this folder and those in it. */
#ifndef BW_RECURRENCE_TUNING_H
#define BW_RECURRENCE_TUNING_H

#include "base/cost.h"

/* ---- Finding a recurrence, and its polynomial ---- */

/* The primes are those that follow this number, so each adds at least BWI_PRIME_BITS bits. */
enum { BWI_PRIME_BITS = 62 };
#define BWI_PRIMES_START (UINT64_C(1) << BWI_PRIME_BITS)
#define BWI_FIRST_PRIME (BWI_PRIMES_START + 135)

enum {
    /* A candidate is put to the proof once the modulus exceeds its coefficients by this much. */
    BWI_SETTLED_BITS = 16,
    /* From this order, and for as many new terms, dividing series beats stepping. */
    BWI_SERIES_ORDER = 192
};

/* n is below this many times Euler's phi of n, for all n below 2^32. */
enum { BWI_TOTIENT_RATIO = 7 };

/* Up to this many bits in all the terms, the proof is one product over the integers. */
#define BWI_DIRECT_PROOF_BITS 8.0e6

/* Berlekamp-Massey on n terms, over n^1.5; and a product of word polynomials, over n^1.5. */
#define BWI_MASSEY_SECONDS (60 * BWI_RATE(modular_product))
#define BWI_WORD_POLYNOMIAL_SECONDS (6 * BWI_RATE(modular_product))
#define BWI_PRIME_SECONDS (7500 * BWI_RATE(modular_product))
#define BWI_REDUCE_LIMB_SECONDS (1.7 * BWI_RATE(word_product))

/* Factoring a polynomial of degree d and height b bits, over d^2 b; and its memory, over d b. */
#define BWI_FACTOR_SECONDS (0.7 * BWI_RATE(word_product))
#define BWI_FACTOR_BYTES 1.5

/* A product of integer polynomials holds this many times the size of its result. */
#define BWI_PRODUCT_SPACE 6.0

/* ---- Exact terms ---- */

enum {
    /* Partial fractions are given up at this many bits more than the sequence's own size asks. */
    BWI_FRACTION_BITS = 1 << 14,
    /* One of two mirror images is worth a part's place only if its share is nearly whole. */
    BWI_HALF_FRACTION_BITS = 256,
    BWI_HALF_DENOMINATOR_BITS = 16,

    /* Factoring cannot be cancelled, and past this degree it takes about half a second. */
    BWI_MAX_FACTORED_DEGREE = 500,
    BWI_MAX_CYCLOTOMIC_DEGREE = 8000,

    /* Products of polynomials are left to FLINT below this many bits in all. */
    BWI_PACKED_PRODUCT_BITS = 1 << 18,

    /* The decimal route takes a power over from GMP at this many bits. */
    BWI_DECIMAL_START_BITS = 1000,
    /* It sizes its memory this many levels ahead, when the power's length shows what is needed. */
    BWI_LEVELS_PER_MOVE = 5,
    /* Its last square is done in halves from this order, where that square takes more memory than
     * the form, and from so many limbs in all of the power: about 30 MB. */
    BWI_LEAST_HALVED_ORDER = 8,
    BWI_LEAST_HALVED_LIMBS = 1 << 19,
    /* Its work grows as the cube of the order, and has lost long before this. */
    BWI_MAX_DECIMAL_ORDER = 2000
};

/* Splitting a polynomial of degree d takes about BASE + SQUARE d^2 + CUBE d^3 seconds. It is done
 * if the term would take GAIN times as long without it; and to price a term that takes less than
 * PRICING_BYTES, only at PRICING_GAIN. */
#define BWI_SPLIT_BASE_SECONDS (3300 * BWI_RATE(integer_call))
#define BWI_SPLIT_SQUARE_SECONDS (40 * BWI_RATE(integer_call))
#define BWI_SPLIT_CUBE_SECONDS (1.5 * BWI_RATE(modular_product))
#define BWI_SPLIT_GAIN 4.0
#define BWI_SPLIT_PRICING_GAIN 30.0
#define BWI_SPLIT_PRICING_BYTES 1.6e7

/* A square against a product; and the power against a whole term, for reporting progress. */
#define BWI_SQUARE_SHARE 0.7
#define BWI_POWER_SHARE 0.6

/* Packing polynomials into numbers and back, for each bit of one product. */
#define BWI_PACKING_SECONDS (0.6 * BWI_RATE(limb_sum))

/* The size of a term is estimated to within this factor. */
#define BWI_SIZE_MARGIN 1.04

/* ---- Terms modulo M ---- */

#define BWI_PRODUCTS_PER_MULMOD 2.4
#define BWI_SPLITTING_PRODUCTS 2.2 /* for each unit of degree */
#define BWI_PERIOD_POWERS 6.0

enum {
    BWI_ROWS_PER_KEPT = 5,    /* modulo p^e, about one in this many of the possible rows is kept, */
    BWI_RARE_ROWS_PRIME = 11, /* and from this p on, */
    BWI_ROWS_PER_KEPT_RARELY = 20,
    BWI_CYCLE_MIN_BITS = 256 /* a shorter k is never worth reducing */
};
#define BWI_ROW_SECONDS (27 * BWI_RATE(integer_call))
#define BWI_RANGE_TERM_SECONDS (2 * BWI_RATE(integer_call))

/* ---- Growth and leading digits ---- */

/* First guesses at the bits that Graeffe's steps lose; the precision doubles if they lose more. */
enum { BWI_LEAST_LOSS_BITS = 64, BWI_LOSS_BITS_PER_ROOT = 2 };

enum {
    BWI_SIGN_ACCURACY = 8,
    /* What holds from the index 2^this on is tried before a longer index is written out. */
    BWI_FAR_INDEX_BITS = 4096
};

/* Those steps make as many products in all as this many dense steps would. Each step also looks at
 * every pair that it skips, and sets up every ball. */
#define BWI_DENSE_STEPS 4.0
#define BWI_SKIP_SECONDS (10 * BWI_RATE(operation))
#define BWI_BALL_SECONDS (6.7 * BWI_RATE(ball_call))

/* A logarithm or exponential takes as long as this many products. */
#define BWI_LOGARITHM_PRODUCTS 120.0

/* Locating d complex roots takes this many products for each pair, in each of about d rounds. */
#define BWI_ROOT_PAIR_PRODUCTS 16.0

/* The least that a residue class takes to study. */
#define BWI_CLASS_SECONDS (170 * BWI_RATE(ball_call))

#define BWI_BITS_PER_DIGIT 3.3219280948873626

#endif
