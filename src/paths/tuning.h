/* Thresholds, and the seconds that one core takes for each unit of work. */
#ifndef BW_PATHS_TUNING_H
#define BW_PATHS_TUNING_H

/* A method this quick is taken without pricing the others. */
#define BWI_PATHS_QUICK_SECONDS 4e-6
/* Before work longer than this, it is worth looking whether any path gets through. */
#define BWI_PATHS_SEARCH_SECONDS 1e-3
/* The time between two reports of progress. */
#define BWI_PATHS_REPORT_SECONDS 0.02

/* The sweep: its set-up, a row, a rectangle, a link where there are slides, and one sum. */
#define BWI_SWEEP_SECONDS 1e-6
#define BWI_SWEEP_ROW_SECONDS 1.5e-7
#define BWI_SWEEP_RECTANGLE_SECONDS 4e-8
#define BWI_SWEEP_SORT_SECONDS 1.5e-7
#define BWI_SWEEP_LINK_SECONDS 4e-9
#define BWI_ADD_WORD_SECONDS 2.5e-9
#define BWI_ADD_INTEGER_SECONDS 1.2e-8
#define BWI_ADD_LIMB_SECONDS 6e-10
#define BWI_ADD_BALL_SECONDS 1.2e-7

/* The frontier: one square, and one move from it. */
#define BWI_FRONTIER_SQUARE_SECONDS 2e-7
#define BWI_FRONTIER_MOVE_SECONDS 4e-8
#define BWI_FRONTIER_SQUARE_BYTES 160.0

/* The formula: placing a node; one binomial from a table that is in cache or is not, and what each
 * further digit in base p adds; one pair of nodes in a closed form; one binomial as a ball. */
#define BWI_NODE_SECONDS 3e-8
#define BWI_NEAR_BINOMIAL_SECONDS 1e-8
#define BWI_FAR_BINOMIAL_SECONDS 4e-8
#define BWI_CACHED_TABLE_ENTRIES 2e6
#define BWI_LUCAS_DIGIT_SECONDS 2e-8
#define BWI_CLOSED_FORM_PAIR_SECONDS 6e-7
#define BWI_BALL_BINOMIAL_SECONDS 6e-6
#define BWI_BALL_RATIO_SECONDS 3e-7
#define BWI_BALL_BITS 256.0 /* the precision past which those two grow */
/* Binary splitting: one term, and the products of full length that each level amounts to. */
#define BWI_SERIES_TERM_SECONDS 3e-7
#define BWI_SERIES_PRODUCTS 2.0
/* With no more nodes than this, threads go to single products. */
#define BWI_FEW_NODES 4
/* With more nodes than this, no closed form is tried. */
#define BWI_CLOSED_FORM_NODES 96
/* A blocked rectangle of more squares than this is entered through its edges. */
#define BWI_LARGEST_EXPANDED_RECTANGLE 4

/* Bands: for each column, a row, a series, and a product of series for each bit of the modulus. */
#define BWI_BAND_ROW_SECONDS 1.5e-9
#define BWI_BAND_SERIES_SECONDS 2e-8
#define BWI_BAND_PRODUCT_SECONDS 8e-9
#define BWI_BAND_PRODUCT_BYTES 200.0
#define BWI_BAND_STRIP_SECONDS 1e-5 /* the set-up, with finding a prime */
#define BWI_TALLEST_STEPPED_BAND 32
#define BWI_MOST_BAND_RECTANGLES 4096

/* Digits: the bits past those wanted at the first try, and the most that later tries add. */
#define BWI_GUARD_BITS 64
#define BWI_DEEPEST_CANCELLATION 32768
/* Valuations: the bits of the first power tried, and of the last. */
#define BWI_FIRST_POWER_BITS 16
#define BWI_LAST_POWER_BITS 8192

/* A range is counted in runs, each this many times as long as all before it, unless the rest
 * takes no longer than a reader will wait for the first term. */
#define BWI_RUN_GROWTH 3
#define BWI_PROMPT_SECONDS 0.3
#define BWI_LONGEST_RUN (1 << 22)
/* A run in which this many terms are found to be 0 is counted term by term. */
#define BWI_PRICED_TERMS 32

#endif
