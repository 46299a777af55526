/* How a table holds its numbers, how many steps it may take before a word could overflow, and what
 * it will cost. Finding that takes a few dozen passes over the system at most.
 *
 * A number is the sum of limb j times 2^(radix j), where a limb is any word. A limb block holds
 * `width` consecutive limbs of every number in a class, so a step works on each block by itself.
 * A system with weights has cells instead, unless its edges can be repeated in their place. */
#ifndef BW_LINEAR_TABLE_TABLE_H
#define BW_LINEAR_TABLE_TABLE_H

#include "arith/certify.h"
#include "linear/system.h"

enum { BWI_MAX_HEADROOM = 64, BWI_LINE_BYTES = 64 };

/* The positions from `low` up to `high` within a class. An empty one is 0, 0. */
typedef struct {
    uint32_t low, high;
} bwi_window;

/* A run is a stretch of rows in which each has the sources of the one before, plus one. A board
 * numbered row by row is nearly all runs, and a step on a run is a sum of contiguous arrays. */
typedef struct {
    uint32_t low, high;           /* positions */
    uint32_t first_source, count; /* of its first row */
} bwi_row_run;

/* The longest that begins at a position of a class. */
bwi_row_run bwi_row_run_at(const bwi_system *system, uint32_t class_index, uint32_t low);

typedef struct {
    const bwi_system *system;
    bwi_window start;       /* the least that holds the start weights */
    size_t runs, run_edges; /* the second counts the first row of each run */
    uint32_t largest_class;
    /* A step adds at least and at most this to a position. */
    int64_t least_shift, most_shift;

    mpz_srcptr modulus; /* or NULL */
    /* Not 0 if the modulus fits in a word. Then there is one block, of width 1 or 2, and it is
     * reduced where the others are carried. Otherwise the width is a multiple of 4. */
    uint64_t word_modulus;
    uint32_t radix; /* 32 to 62 */
    size_t width;
    uint32_t headroom;  /* steps between carries */
    size_t most_blocks; /* past which the numbers are reduced */

    /* With cells there is one block, whose width is the words that a cell takes. */
    bool has_cells, has_floats; /* the second: balls are held in doubles */
    bwi_cells cells;
    double dense_edges, dense_words; /* in the dense rows, and their spans */
    double weight_bits;
    size_t repeated_edges; /* if not 0, the layout is that of bwi_system_repeat_edges */

    /* What is expected, which only guides speed. The bits are as if nothing were reduced. */
    double steps, bits, blocks;
    double position_seconds; /* of a step on one block, with its share of the carries */
} bwi_layout;

/* For a system that has states. It and the modulus outlive the layout. */
bwi_layout bwi_layout_of(const bwi_system *system, double steps, mpz_srcptr modulus);

/* The same for the reverse of a layout's system, with the same kind of cells. */
bwi_layout bwi_layout_mirror(const bwi_layout *layout, const bwi_system *reversed);

/* The memory of a vector that has this many blocks and threads. */
double bwi_layout_bytes(const bwi_layout *layout, double blocks, double threads);

typedef struct {
    bwi_layout layout;       /* only the system and the modulus, if there is nothing to step */
    bwi_progression indexes; /* just k, unless it is for a stream */
    bwi_cost cost;
} bwi_table_plan;

/* For a(k) if `is_term`, and else for A^k start. */
bwi_table_plan bwi_table_plan_of(const bwi_system *system, uint64_t k, mpz_srcptr modulus,
                                 bool is_term, uint32_t threads);

/* For balls around a(k) or A^k start, on a system with weights. Doubles are tried if they are
 * likely to give `needed_bits`; otherwise it has the precision. */
bwi_table_plan bwi_ball_plan_of(const bwi_system *system, uint64_t k, slong precision,
                                slong needed_bits, bool is_term, uint32_t threads);

/* For a stream of terms; and the cost of its first so many. */
bwi_table_plan bwi_stream_plan_of(const bwi_system *system, bwi_progression indexes,
                                  mpz_srcptr modulus, uint32_t threads);
bwi_cost bwi_stream_cost(const bwi_table_plan *plan, uint64_t terms, uint32_t threads);

/* ---- Kernels ----
 * The table's kernels, on the words of one limb block: a step, and what gives the words their
 * headroom back. */

/* Runs stand in order of class, and within it in run groups of BWI_RUN_GROUP_SIZE neighbours. A
 * group is sorted by the shape of its runs, so that the processor can foresee the branches of a
 * step. */
typedef struct {
    const bwi_layout *layout;
    bwi_row_run *runs;
    uint32_t *run_first; /* of each class, and one more */
} bwi_stepper;

/* For a layout whose cost is finite. It outlives the stepper. */
bwi_stepper bwi_stepper_new(const bwi_layout *layout);
void bwi_stepper_clear(bwi_stepper *stepper);

/* Writes a window of the class after `from`, with no carry and no reduction. */
void bwi_stepper_apply(uint64_t *next, const uint64_t *now, const bwi_stepper *stepper,
                       uint32_t from, bwi_window window);

/* For `count` numbers: each limb keeps its low bits and gains the high bits of the limb below, so
 * nothing ripples. carries[i] goes into number i, and is replaced by what comes out. */
void bwi_stepper_carry(uint64_t *words, uint64_t *carries, size_t count,
                       const bwi_stepper *stepper);

/* Reduces `count` numbers modulo the layout's word. Those of width 2 are left in 32-bit halves. */
void bwi_stepper_reduce(uint64_t *words, size_t count, const bwi_layout *layout);

/* ---- Kernels with weights ---- */

/* The live class of a vector of cells. */
typedef struct bwi_cell_vector bwi_cell_vector;

/* The start of a layout that has cells. */
bwi_cell_vector *bwi_cell_vector_new(const bwi_layout *layout);
void bwi_cell_vector_free(bwi_cell_vector *vector);

/* Moves on to a window of the class after `from`. All else becomes 0. */
void bwi_cell_vector_step(bwi_cell_vector *vector, uint32_t from, bwi_window window,
                          uint32_t workers);

/* The sum of some words or integers, each so many `times`, which are by position or NULL. */
void bwi_cell_vector_sum(mpz_t sum, const bwi_cell_vector *vector, const uint32_t *positions,
                         size_t count, const uint32_t *times);
void bwi_cell_vector_ball(arb_t ball, const bwi_cell_vector *vector, uint32_t position);
/* Of all its integers together. The layer before has about as many. */
double bwi_cell_vector_bits(const bwi_cell_vector *vector);

/* The states that a row spans, if it is dense. */
bwi_window bwi_dense_span(const bwi_system *system, uint32_t state);

/* ---- Stepping ----
 * The table: a system's vector, stepped k times.
 *
 * Here, as for the plain table and the matrix, `modulus` is at least 1, or NULL for exact values.
 * The caller admits the cost. Outputs may hold anything after a failure. */

/* a(k). It leaves out the states that are too far from the start or the end at each step. */
bw_status bwi_table_term(mpz_t term, const bwi_table_plan *plan, bw_context *context);
bw_status bwi_table_ball(arb_t ball, const bwi_table_plan *plan, bw_context *context);

/* A^k start, into an initialised entry for each state. The ends play no part. */
bw_status bwi_table_vector(fmpz *entries, const bwi_table_plan *plan, bw_context *context);

/* The same as balls, into zeros. */
bw_status bwi_table_balls(arb_ptr balls, const bwi_table_plan *plan, bw_context *context);

/* The terms in order. The reader may stop early, so the plan's cost may be that of the first few:
 * the stream admits its memory as it grows past that. */
bw_status bwi_table_stream(bwi_term_fn take, void *data, const bwi_table_plan *plan,
                           bw_context *context);

/* Balls around the terms, by a plan for balls that has been given their indexes. */
typedef bw_status (*bwi_ball_fn)(void *data, const arb_t ball);
bw_status bwi_table_ball_stream(bwi_ball_fn take, void *data, const bwi_table_plan *plan,
                                bw_context *context);

/* ---- Chains that mix ----
 * If no weight is negative and each row of A sums to 1, every entry of A^t v is a mean of entries
 * of the vector before. So the least and the greatest entry at any time bound all later ones. The
 * same holds for the columns, and the transpose. */

typedef struct {
    const bwi_system *system;
    bool is_reversed;
    uint64_t steps; /* the most to take */
} bwi_mixing_plan;

/* False unless the system is such a chain, and k is far past the steps that are worth a try. */
bool bwi_mixing_plan_init(bwi_mixing_plan *plan, const bwi_system *system, const bwi_term_index *k);

/* One try at the digits of a(k). They stay in doubt if the chain has not mixed in those steps. */
bw_status bwi_mixing_digits(bwi_digits *digits, const bwi_mixing_plan *plan,
                            const bwi_term_index *k, slong precision, bw_context *context);

#endif
