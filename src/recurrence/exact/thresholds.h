/* Where one route to a term overtakes another, and what each costs. */
#ifndef BW_RECURRENCE_EXACT_THRESHOLDS_H
#define BW_RECURRENCE_EXACT_THRESHOLDS_H

enum {
    /* Partial fractions are given up at this many bits more than the sequence's own size asks. */
    BWI_FRACTION_BITS = 1 << 14,

    /* Factoring cannot be cancelled, and past this degree it takes about half a second. */
    BWI_MAX_FACTORED_DEGREE = 500,

    /* Products of polynomials are left to FLINT below this many bits in all. */
    BWI_PACKED_PRODUCT_BITS = 1 << 18,

    /* The decimal route takes a power over from GMP at this many bits. */
    BWI_DECIMAL_START_BITS = 1000,
    /* It sizes its memory this many levels ahead, when the power's length shows what is needed. */
    BWI_LEVELS_PER_MOVE = 5,
    /* Its work grows as the cube of the order, and has lost long before this. */
    BWI_MAX_DECIMAL_ORDER = 2000
};

/* Splitting a polynomial of degree d takes about BASE + SQUARE d^2 + CUBE d^3 seconds. It is done
 * if the term would take GAIN times as long without it; and to price a term that takes less than
 * PRICING_BYTES, only at PRICING_GAIN. */
#define BWI_SPLIT_BASE_SECONDS 5e-5
#define BWI_SPLIT_SQUARE_SECONDS 6e-7
#define BWI_SPLIT_CUBE_SECONDS 3e-9
#define BWI_SPLIT_GAIN 4.0
#define BWI_SPLIT_PRICING_GAIN 30.0
#define BWI_SPLIT_PRICING_BYTES 1.6e7

/* A square against a product; and the power against a whole term, for reporting progress. */
#define BWI_SQUARE_SHARE 0.7
#define BWI_POWER_SHARE 0.6

/* Packing polynomials into numbers and back: for each bit of one product, and in its sizes. */
#define BWI_PACKING_SECONDS 3e-10
#define BWI_PACKING_SPACE 6.0
/* A word of GMP's products is as much work for a thread as this many of a transform's pass. */
#define BWI_GMP_WORD_WEIGHT 16.0

/* The size of a term is estimated to within this factor. */
#define BWI_SIZE_MARGIN 1.04

#endif
