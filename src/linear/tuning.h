/* The thresholds and cost constants of this folder. Times are seconds on one core. */
#ifndef BW_LINEAR_TUNING_H
#define BW_LINEAR_TUNING_H

#include "base/machine.h"

/* A state and an edge of a graph, for searching and shrinking together. */
#define BWI_GRAPH_STATE_SECONDS (5 * BWI_RATE(cache_miss))
#define BWI_GRAPH_EDGE_SECONDS (30 * BWI_RATE(operation))
#define BWI_GRAPH_STATE_BYTES 110.0
#define BWI_GRAPH_EDGE_BYTES 16.0
/* Vertices are found through an array if their box has at most this many places for each. */
#define BWI_DENSE_BOX_RATIO 8.0
/* A second merge changes the direction of the system, so it must save more than a little. */
#define BWI_SECOND_MERGE_GAIN 0.9

/* Work between two reports of progress, and the least that is worth a thread. */
#define BWI_SLICE_SECONDS 0.05
#define BWI_THREAD_SECONDS 4e-4

/* Allocators round up, and growth is only estimated. */
#define BWI_MEMORY_MARGIN 1.15

/* Estimating growth: a few steps for a system with many edges, and more for a small one. */
enum { BWI_FEW_PROBES = 4, BWI_MANY_PROBES = 24, BWI_MANY_EDGES = 50000 };

/* The table. A step costs this much a plane, a run, an edge of a run's first row, and an addition.
 */
#define BWI_PLANE_SECONDS 2e-8
#define BWI_RUN_SECONDS 4e-9
#define BWI_RUN_EDGE_SECONDS 4.5e-10
#define BWI_ADD_SECONDS 7.5e-11
#define BWI_PORTABLE_ADD_SECONDS 1.2e-10
/* Carrying a limb, reducing a word, and reading out a number and each limb of it. */
#define BWI_CARRY_SECONDS 5e-10
#define BWI_REDUCE_SECONDS 1.2e-9
#define BWI_READ_SECONDS 2e-8
#define BWI_READ_LIMB_SECONDS 2.5e-9
/* Preparing a system for stepping, an edge. */
#define BWI_PREPARE_SECONDS 8e-9

enum {
    /* Runs that are sorted together: more of them cost locality. */
    BWI_SHEAF_RUNS = 64,
    /* If a row is this many times the mean, the growth of up to so many steps is measured. */
    BWI_UNEVEN_ROWS = 4,
    BWI_MEASURED_STEPS = 8,
    /* A modulus that leaves fewer steps than this between reductions is split into two halves. */
    BWI_LEAST_NARROW_STEPS = 2,
    /* Residues of many words may grow by at least this many bits before they are reduced. */
    BWI_SLACK_BITS = 128,
    /* Planes are widened while a number still fills this many, */
    BWI_LEAST_PLANES = 8,
    /* until a run has this many words, and a plane this many. */
    BWI_FULL_RUN_WORDS = 16,
    BWI_FULL_PLANE_WORDS = 1024
};

/* GMP: a call, one that multiplies, a limb of a sum, and a pair of limbs of a small product. */
#define BWI_MPZ_CALL_SECONDS 1e-8
#define BWI_MPZ_PRODUCT_SECONDS 1.8e-8
#define BWI_MPZ_ADD_SECONDS 5e-10
#define BWI_MPZ_MULTIPLY_SECONDS 7e-10
enum { BWI_KARATSUBA_LIMBS = 24, BWI_FFT_LIMBS = 8000 };
/* What an mpz_t and its allocation take besides the limbs. */
#define BWI_MPZ_BYTES 48.0

/* Dense matrices modulo a word: an entry of a product, and a term of it. */
#define BWI_DOT_SECONDS 1.2e-8
#define BWI_SMALL_TERM_SECONDS 2.5e-10
#define BWI_WORD_TERM_SECONDS 8e-10
/* The side of a square of entries that one task makes, and the most bits of an exponent that are
 * ever left to products with a vector. */
enum { BWI_TILE = 16, BWI_MOST_VECTOR_BITS = 20 };

#endif
