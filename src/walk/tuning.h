/* Limits, thresholds and cost constants of the walk engine. bench/chooser measures the times. */
#ifndef BW_WALK_TUNING_H
#define BW_WALK_TUNING_H

#include "board/graph/tuning.h"

/* A table of fewer steps times words costs less than merging its states would. */
#define BWI_MERGE_FROM_WORD_STEPS 1500.0

/* ---- The chooser ---- */

/* No table is faster than this for each move and step, nor matrix for each product of entries. */
#define BWI_TABLE_FLOOR_SECONDS 1.5e-10
#define BWI_MATRIX_FLOOR_SECONDS 1e-10
#define BWI_MATRIX_FLOOR_PRODUCTS 40.0 /* the time to set up an entry, in products */
#define BWI_METHOD_FLOOR_SECONDS 2e-6
/* No recurrence is found faster than this, and this for each move if it takes several words. */
#define BWI_SETUP_FLOOR_SECONDS 2e-5
#define BWI_PRICING_EDGE_SECONDS 3e-7
#define BWI_FACTORING_SECONDS 1e-3 /* of a modulus of several words */
/* A recurrence is often far shorter than its bound. It is found on that chance if this share of
 * the best other method's time will do. */
#define BWI_GAMBLE_SHARE 0.2
/* From this length on, the bits of a count that grows exponentially are in proportion to it. */
#define BWI_STEADY_GROWTH_MOVES 1024.0
/* What may be spent to make a refusal, or a plan, precise. */
#define BWI_REFUSAL_SECONDS 0.3
#define BWI_PLAN_SECONDS 0.02

/* For a graph that has not been built: how far it shrinks as a rule and at best, and the table's
 * time for a move, a step and a word. */
#define BWI_TYPICAL_SHRINKING 4.0
#define BWI_BEST_SHRINKING 32.0
#define BWI_ROUGH_WORD_SECONDS 3e-10

/* A range is judged by this many terms at most, since its reader may stop early. */
#define BWI_RANGE_JUDGED_TERMS 100000
/* A range whose graph keeps growing is served in stages, each on a graph this much larger. */
#define BWI_STAGE_GROWTH 8.0
#define BWI_STAGE_SECONDS 0.03 /* a graph this quick is never put off */
#define BWI_RANGE_GAMBLE_SHARE 0.5

/* ---- Batches ---- */

#define BWI_CACHE_BYTES 0x1p27
#define BWI_LAYERS_BYTES 0x1p27
/* Each of the two takes at most this share of --max-memory. */
#define BWI_CACHE_SHARE 0.125
#define BWI_QUERY_SECONDS 2e-6
#define BWI_LAYER_EDGE_SECONDS 1e-8
#define BWI_LAYER_WORD_SECONDS 5e-10
#define BWI_INTEGER_OVERHEAD_WORDS 6.0 /* of an integer past one word */

/* ---- Tables ---- */

#define BWI_MAX_TABLE_CELLS 0x1p24
enum { BWI_CELLS_PER_PROGRESS = 256 };

#endif
