/* Linear combinations of long decimal numbers with short multipliers, such as the reduction modulo
 * a polynomial, in one pass over memory. Only where bwi_transform_usable. */
#ifndef BW_ARITH_TRANSFORM_COMBINE_H
#define BW_ARITH_TRANSFORM_COMBINE_H

#include "arith/transform/balanced.h"
#include "base/job.h"

/* One digit of a multiplier. */
typedef struct {
    uint32_t source; /* a variable */
    uint32_t place;
    int32_t digit;
} bwi_addend;

typedef struct {
    uint32_t target;
    size_t end; /* of its addends, which start where the last step's end */
} bwi_assignment;

/* Assignments to variables, in order. Set the number of variables, and the rest to zero. */
typedef struct {
    uint32_t variables;
    bwi_addend *addends;
    size_t addend_count, addend_capacity;
    bwi_assignment *steps;
    size_t step_count, step_capacity;
    uint32_t last_place;
    int64_t weight; /* of the digits in the assignment being built */
} bwi_combination;

void bwi_combination_clear(bwi_combination *combination);

/* Adds multiplier times a variable to the sum being built. */
void bwi_combination_add(bwi_combination *combination, bwi_balanced multiplier, uint32_t source);
/* Gives that sum to a variable, and starts the next. */
void bwi_combination_assign(bwi_combination *combination, uint32_t target);

/* Starts the variables at `inputs`, and writes the first `count` of them to the digits of
 * `outputs`, setting their lengths. These may be the digits of any inputs.
 *
 * `growth` is in digits: in an output, written in terms of the inputs, the multipliers' magnitudes
 * add up to less than radix^growth. An output needs room for bwi_combination_limbs. */
void bwi_combine(bwi_balanced *outputs, size_t count, const bwi_combination *combination,
                 const bwi_balanced *inputs, size_t growth, bwi_job *job);
size_t bwi_combination_limbs(size_t input_limbs, size_t growth);

/* On one thread. */
double bwi_combination_seconds(double limbs, double assignments, double addends);

#endif
