/* The thresholds and cost constants of this folder. */
#ifndef BW_LINEAR_TUNING_H
#define BW_LINEAR_TUNING_H

#include "base/job.h"

/* A state and an edge of a graph, for searching and shrinking together. */
#define BWI_GRAPH_STATE_SECONDS (5 * BWI_RATE(cache_miss))
#define BWI_GRAPH_EDGE_SECONDS (30 * BWI_RATE(operation))
#define BWI_GRAPH_STATE_BYTES 110.0
#define BWI_GRAPH_EDGE_BYTES 16.0
/* The same for a search that stops at the nearest end. It keeps about half of the edges. */
#define BWI_NEAREST_STATE_SECONDS (2 * BWI_RATE(cache_miss))
#define BWI_NEAREST_EDGE_SECONDS (10 * BWI_RATE(operation))
#define BWI_NEAREST_STATE_BYTES 50.0
#define BWI_NEAREST_EDGE_BYTES 3.0
/* Vertices are found through an array if their box has at most this many places for each. */
#define BWI_DENSE_BOX_RATIO 8.0
/* A second merge changes the direction of the system, so it must save more than a little. */
#define BWI_SECOND_MERGE_GAIN 0.9

/* A table takes this much predicted work at a time, and progress is reported between. */
#define BWI_SLICE_SECONDS (5 * BWI_REPORT_SECONDS)

/* Allocators round up, and growth is only estimated. */
#define BWI_MEMORY_MARGIN 1.15

/* Estimating growth: a few steps for a system with many edges, and more for a small one. */
enum { BWI_FEW_PROBES = 4, BWI_MANY_PROBES = 24, BWI_MANY_EDGES = 50000 };
/* The length of a common denominator is only bounded past this. */
enum { BWI_LONG_DENOMINATOR_BITS = 1 << 14 };

/* The table. A step costs this much for a limb block, a run, and an edge of a run's first row. */
#define BWI_LIMB_BLOCK_SECONDS (20 * BWI_RATE(operation))
#define BWI_RUN_SECONDS (4 * BWI_RATE(operation))
#define BWI_RUN_EDGE_SECONDS (0.45 * BWI_RATE(operation))
/* Reducing a word, and reading out a number and each limb of it. */
#define BWI_REDUCE_SECONDS (0.6 * BWI_RATE(modular_product))
#define BWI_READ_SECONDS (20 * BWI_RATE(operation))
#define BWI_READ_LIMB_SECONDS (2.5 * BWI_RATE(operation))
/* Preparing a system for stepping, an edge. */
#define BWI_PREPARE_SECONDS (8 * BWI_RATE(operation))

enum {
    /* Runs that are sorted together: more of them cost locality. */
    BWI_RUN_GROUP_SIZE = 64,
    /* If a row is this many times the mean, the growth of up to so many steps is measured. */
    BWI_UNEVEN_ROWS = 4,
    BWI_MEASURED_STEPS = 8,
    /* A modulus that leaves fewer steps than this between reductions is split into two halves. */
    BWI_LEAST_NARROW_STEPS = 2,
    /* Residues of many words may grow by at least this many bits before they are reduced. */
    BWI_SLACK_BITS = 128,
    /* Blocks are widened while a number still fills this many, */
    BWI_LEAST_BLOCKS = 8,
    /* until a run has this many words, and a block this many. */
    BWI_FULL_RUN_WORDS = 16,
    BWI_FULL_BLOCK_WORDS = 1024
};

/* The table with weights. An edge and a row of words or doubles, and an edge of balls. */
#define BWI_WEIGHTED_EDGE_SECONDS (1.5 * BWI_RATE(operation))
#define BWI_WEIGHTED_ROW_SECONDS (2 * BWI_RATE(modular_product))
#define BWI_BALL_EDGE_SECONDS (0.35 * BWI_RATE(ball_call))

enum {
    /* A row of words is dense with this many edges, if it spans at most so many states for each. */
    BWI_DENSE_ROW_EDGES = 32,
    BWI_DENSE_ROW_SPAN = 3,
    /* Edges are repeated in place of their weights only if there are so few weights, and then at
     * most so many times on average. */
    BWI_MOST_REPEATED_WEIGHTS = 256,
    BWI_MOST_REPEATS = 10,
    /* Doubles take fractions of at most this many bits, and should have so many bits to spare. */
    BWI_FLOAT_FRACTION_BITS = 300,
    BWI_FLOAT_SPARE_BITS = 3,
    /* The rows of a step are cut into this many parts for each thread. */
    BWI_ROW_TASKS_PER_WORKER = 4
};

/* A chain has at least so many steps to mix. It has more while they pass over no more edges than a
 * few squarings of its matrix have products, nor than this. */
enum { BWI_MIXING_STEPS = 1024, BWI_MIXING_SQUARINGS = 4, BWI_MIXING_EDGES = 100000000 };

/* A corridor is priced by so many stretches of its levels. */
enum { BWI_CORRIDOR_STRETCHES = 64 };

/* A call to GMP that does not multiply, and what an mpz_t takes besides its limbs. */
#define BWI_MPZ_CALL_SECONDS (0.7 * BWI_RATE(integer_call))
#define BWI_MPZ_BYTES (sizeof(mpz_t) + BWI_HEAP_BLOCK_BYTES)

/* Dense matrices modulo a word: an entry of a product, and a term of it. */
#define BWI_DOT_SECONDS (6 * BWI_RATE(modular_product))
#define BWI_SMALL_TERM_SECONDS (2.5 * BWI_RATE(narrow_product))
#define BWI_WORD_TERM_SECONDS (1.15 * BWI_RATE(word_product))
/* A tile is made smaller if it would take longer than this. */
#define BWI_TILE_SECONDS (BWI_REPORT_SECONDS / 6)
/* A product this quick is not worth tiles, nor a thread. */
#define BWI_UNTILED_SECONDS BWI_RATE(thread_start)
/* The side of a square of entries that one task makes. */
enum { BWI_TILE = 16 };

#endif
