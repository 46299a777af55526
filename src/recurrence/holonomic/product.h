/* The exact product of consecutive steps of a system, by a tree: binary splitting. */
#ifndef BW_RECURRENCE_HOLONOMIC_PRODUCT_H
#define BW_RECURRENCE_HOLONOMIC_PRODUCT_H

#include "arith/integer_matrix.h"
#include "recurrence/holonomic/differences.h"
#include "recurrence/holonomic/holonomic.h"

/* ---- Integers by rows, and after them their denominator, which has either sign ---- */

typedef struct {
    fmpz *at;
    slong rows, columns;
} bwi_fraction_matrix;

/* Zeros over 1. All zero bytes are fit to clear too. */
void bwi_fraction_matrix_init(bwi_fraction_matrix *matrix, slong rows, slong columns);
void bwi_fraction_matrix_clear(bwi_fraction_matrix *matrix);

static inline fmpz *bwi_denominator_of(const bwi_fraction_matrix *matrix)
{
    return matrix->at + matrix->rows * matrix->columns;
}

/* ---- What a product's cost depends on ---- */

typedef struct {
    double rows, columns;
    double entries;                /* that are not 0 */
    double degree;                 /* for each step, as are the next two */
    double bits, denominator_bits; /* at the last step; the first is the greater */
    double block;                  /* the steps in a leaf of the tree */
} bwi_step_size;

/* The steps are those before `end`, and at most `longest` are multiplied together. */
typedef struct {
    double end, longest;
    double bits; /* of a block's values */
} bwi_block_limits;

/* Past this, evaluating a block in full takes longer than multiplying its halves. */
enum { BWI_EXACT_BLOCK_BITS = 2400 };

bwi_step_size bwi_step_size_of(const bwi_rational_matrix *step, bwi_block_limits limits);
/* The entries that are not 0, in the product of so many steps. */
double bwi_product_entries(const bwi_step_size *size, double steps);
/* On one thread: of the product of twice so many, given that of so many, or of 0. */
bwi_cost bwi_doubled_product_cost(const bwi_step_size *size, double steps, bwi_cost half);

/* ---- The steps, made ready ---- */

typedef struct bwi_tree_room bwi_tree_room;

/* It is never moved. */
typedef struct {
    const bwi_rational_matrix *step;
    bwi_step_size size;
    /* A leaf: the product of size.block steps from t on, in lowest terms. */
    bwi_rational_matrix block;
    double end; /* as in its limits */
    /* For each part of the block, or NULL. They hold the leaves from one step up to another. */
    bwi_differences *leaves;
    uint64_t leaves_from, leaves_end;
    bwi_job *job;
    bwi_tree_room *rooms; /* one for each of the job's threads */
} bwi_steps;

void bwi_steps_init(bwi_steps *steps, const bwi_rational_matrix *step, bwi_block_limits limits,
                    bwi_job *job);
void bwi_steps_clear(bwi_steps *steps);

/* Sets a matrix of the step's shape to M(from + count - 1) ... M(from), for count >= 1. The first
 * is for a task of the job, and must be short. The second takes all its threads. */
void bwi_steps_subtree(bwi_fraction_matrix *product, const bwi_steps *steps, uint64_t from,
                       uint64_t count, uint32_t worker);
void bwi_steps_product(bwi_fraction_matrix *product, bwi_steps *steps, uint64_t from,
                       uint64_t count, double seconds, bwi_multiplier *multiplier);

/* Where a tree cuts count >= 2 steps: near the middle, and between blocks if it can. */
uint64_t bwi_steps_cut(const bwi_steps *steps, uint64_t count);

#endif
