/* Where one way of multiplying overtakes another, which bench/exact/thresholds measures, and the
 * sizes of the transform's pieces. */
#ifndef BW_ARITH_TRANSFORM_THRESHOLDS_H
#define BW_ARITH_TRANSFORM_THRESHOLDS_H

enum {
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
    BWI_STREAMED_POINTS = 1 << 19,
    /* The least points in a task of the pass over blocks. */
    BWI_TASK_POINTS = 1 << 13,
    /* Pairs of a dot product that are transformed together. */
    BWI_DOT_PAIRS = 2,
    /* A chunk of a linear combination has this many digits, and some for each in its tail. */
    BWI_COMBINED_DIGITS = 768,
    BWI_CHUNK_PER_TAIL = 12,
    /* Its task is as many chunks as have this many addends between them. */
    BWI_TASK_ADDENDS = 1 << 15
};

/* Up to this many coefficients, weighing a square's points costs less than taking them back, and
 * they fit the memory of a dot product of as many pairs. */
enum { BWI_MAX_SUMMED_SQUARE = 2 * BWI_DOT_PAIRS + 1 };

#endif
