/* Thresholds, and the price of each unit of work. */
#ifndef BW_PATHS_TUNING_H
#define BW_PATHS_TUNING_H

#include "base/machine.h"

/* The sweep: its set-up, a row, a rectangle, and a link where there are slides. */
#define BWI_SWEEP_SECONDS (1000 * BWI_RATE(operation))
#define BWI_SWEEP_ROW_SECONDS (150 * BWI_RATE(operation))
#define BWI_SWEEP_RECTANGLE_SECONDS (40 * BWI_RATE(operation))
#define BWI_SWEEP_SORT_SECONDS (150 * BWI_RATE(operation))
#define BWI_SWEEP_LINK_SECONDS (4 * BWI_RATE(operation))
enum { BWI_SAMPLED_RECTANGLES = 1000 };
/* Plain steps in words: one that is short and along the row, and one from a row that is in the
 * cache or is not. */
#define BWI_SWEEP_CHAINED_SECONDS BWI_RATE(operation)
#define BWI_SWEEP_NEAR_WORD_SECONDS (2 * BWI_RATE(vector_sum))
#define BWI_SWEEP_FAR_WORD_SECONDS (0.6 * BWI_RATE(operation))
#define BWI_SWEEP_CACHED_WORDS 1e5
#define BWI_SWEEP_SCALED_SECONDS (0.7 * BWI_RATE(operation)) /* what a weight adds */
/* Threads and slanted rows are tried for a sweep that takes so long. Threads must bring it down to
 * this part of its time. */
#define BWI_SWEEP_SHARED_SECONDS (40 * BWI_RATE(thread_start))
#define BWI_SWEEP_WORTH_SHARING 0.85
enum { BWI_TALLEST_BLOCK = 64, BWI_STRETCHES_PER_THREAD = 4 };
/* With weights: a product, in sums; and the call that lists a square's legal moves. */
#define BWI_SWEEP_PRODUCT_SUMS 4.0
#define BWI_LEGAL_SQUARE_SECONDS (100 * BWI_RATE(operation))
#define BWI_SUMMED_LOST_BITS 3.0 /* by a ball, across one range */

/* The frontier: one square, and one move from it. */
#define BWI_FRONTIER_SQUARE_SECONDS (5 * BWI_RATE(cache_miss))
#define BWI_FRONTIER_MOVE_SECONDS (40 * BWI_RATE(operation))
#define BWI_FRONTIER_WEIGHT_SECONDS (20 * BWI_RATE(integer_call))
#define BWI_FRONTIER_SQUARE_BYTES 160.0

/* The formula: placing a node; one binomial from a table that is in cache or is not, and what each
 * further digit in base p adds; one pair of nodes in a closed form; a ratio of balls. */
#define BWI_NODE_SECONDS (30 * BWI_RATE(operation))
#define BWI_NEAR_BINOMIAL_SECONDS (5 * BWI_RATE(modular_product))
#define BWI_FAR_BINOMIAL_SECONDS (20 * BWI_RATE(modular_product))
#define BWI_CACHED_TABLE_ENTRIES 2e6
#define BWI_LUCAS_DIGIT_SECONDS (10 * BWI_RATE(modular_product))
#define BWI_CLOSED_FORM_PAIR_SECONDS (150 * BWI_RATE(integer_call))
#define BWI_BALL_RATIO_SECONDS (2.5 * BWI_RATE(ball_call))
#define BWI_BALL_BITS 256.0 /* the precision past which that grows */
/* Binary splitting: one term, and the products of full length that each level amounts to. */
#define BWI_SERIES_TERM_SECONDS (20 * BWI_RATE(integer_call))
#define BWI_SERIES_PRODUCTS 2.0
/* The pairs within a block of nodes, which are done in order, take about this long. */
#define BWI_BLOCK_SECONDS (10 * BWI_RATE(thread_start))
/* With no more nodes than this, threads go to single products. */
#define BWI_FEW_NODES 4
/* With more nodes than this, no closed form is tried. */
#define BWI_CLOSED_FORM_NODES 96
/* A blocked rectangle of more squares than this is entered through its edges. */
#define BWI_LARGEST_EXPANDED_RECTANGLE 4

/* Bands: for each column, a row, a series, and a product of series for each bit of the modulus. */
#define BWI_BAND_ROW_SECONDS (1.5 * BWI_RATE(operation))
#define BWI_BAND_SERIES_SECONDS (10 * BWI_RATE(modular_product))
#define BWI_BAND_PRODUCT_SECONDS (4 * BWI_RATE(modular_product))
#define BWI_BAND_PRODUCT_BYTES 200.0
#define BWI_BAND_SET_UP_SECONDS (5000 * BWI_RATE(modular_product)) /* with finding a prime */
#define BWI_TALLEST_STEPPED_BAND 32
#define BWI_MOST_BAND_RECTANGLES 4096

/* Staircases: the set-up, a trap, a tick that is stepped and one of its sums, and roughly a place
 * of a product. Up to so many ticks, a power of two, are stepped. */
#define BWI_STAIRCASE_SECONDS (5000 * BWI_RATE(operation))
#define BWI_TRAP_SECONDS (150 * BWI_RATE(operation))
#define BWI_STAIRCASE_TICK_SECONDS (40 * BWI_RATE(operation))
#define BWI_STAIRCASE_SUM_SECONDS (0.5 * BWI_RATE(operation))
#define BWI_STAIRCASE_PLACE_SECONDS (10 * BWI_RATE(modular_product))
#define BWI_STEPPED_TICKS 64

#endif
