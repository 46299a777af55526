/* Where one way of multiplying overtakes another, and what each costs. bench/exact/thresholds
 * measures them. */
#ifndef BW_ARITH_THRESHOLDS_H
#define BW_ARITH_THRESHOLDS_H

enum {
    /* Starting a thread costs as much as a transform's pass over a quarter of this. */
    BWI_WORDS_PER_THREAD = 1 << 15,

    /* GMP's conversion of one number is split among threads from this many limbs on. */
    BWI_SPLIT_CONVERSION_LIMBS = 1 << 12,

    /* The transform overtakes GMP at a shorter operand of this many words. */
    BWI_TRANSFORM_WORDS = 500,
    /* Numbers of this many words are made in decimal, or converted by a tree. */
    BWI_DECIMAL_WORDS = 1500,
    /* A multiplier of up to this many balanced digits needs no transform. */
    BWI_SHORT_MULTIPLIER_DIGITS = 128,
    /* A tree's leaves are left to GMP, and a subtree to one thread. */
    BWI_PLAIN_PRODUCT_WORDS = 32,
    BWI_LEAF_WORDS = 64,
    BWI_SUBTREE_WORDS = 1 << 15,

    /* Points that fit the first cache, with their roots. */
    BWI_CACHED_POINTS = 2048,
    /* Columns transformed together, and the most such strips in a task. */
    BWI_STRIP_WIDTH = 64,
    BWI_TASK_STRIPS = 16,
    BWI_TASKS_PER_WORKER = 24,
    /* From this many points on, a pass writes around the cache. */
    BWI_STREAMED_POINTS = 1 << 21,
    /* The least points in a task of the pass over blocks. */
    BWI_TASK_POINTS = 1 << 15,
    /* Pairs of a dot product that are transformed together. */
    BWI_DOT_PAIRS = 2,
    /* A chunk of a linear combination has this many digits, and some for each in its tail. */
    BWI_COMBINED_DIGITS = 768,
    BWI_CHUNK_PER_TAIL = 12,
    /* Its task is as many chunks as have this many addends between them. */
    BWI_TASK_ADDENDS = 1 << 15
};

/* Of the time on one thread, what more threads do not shorten. */
#define BWI_SERIAL_SHARE 0.08
#define BWI_FRESH_BYTE_SECONDS 2.5e-10

/* GMP takes a call, and for each word of the longer operand the least of these times n, sqrt(n) and
 * log2(n)^2, where the shorter has n words. Its peak is some times the size of the product. */
#define BWI_CALL_SECONDS 1.5e-8
#define BWI_SCHOOLBOOK_SECONDS 8e-10
#define BWI_TOOM_SECONDS 3.7e-9
#define BWI_FFT_SECONDS 1.3e-9
#define BWI_GMP_PRODUCT_SPACE 6.0
/* Its conversion to decimal, in product trees of the same size. */
#define BWI_GMP_CONVERSION_TREES 2.2

/* In the decimal radix; the binary one has a little more. */
#define BWI_LIMB_BITS 59.79
/* One transform: a call, and for each limb its levels, and as much as some more for moving it. */
#define BWI_TRANSFORM_CALL_SECONDS 8e-7
#define BWI_LEVEL_SECONDS 6e-10
#define BWI_PASS_LEVELS 6.0
/* The rest are for each limb. */
#define BWI_RECOMBINE_SECONDS 5.5e-9
#define BWI_POINTWISE_SECONDS 1.1e-9
#define BWI_REPACK_SECONDS 6e-9
#define BWI_LEAF_SECONDS 2e-7
#define BWI_ASSIGNMENT_SECONDS 3.5e-9
#define BWI_ADDEND_SECONDS 2e-10

#endif
