/* What the kernel's work costs. */
#ifndef BW_ARITH_COST_H
#define BW_ARITH_COST_H

#include "base/cost.h"

/* How many of `threads` are worth starting for a pass over so many words. */
uint32_t bwi_useful_threads(uint32_t threads, double words);

/* Work on the transform, for products of so many limbs. */
typedef struct {
    double limbs;
    double forward, backward; /* numbers; those that come back are recombined too */
    double products;          /* pointwise */
} bwi_transform_work;

/* On one thread. */
double bwi_transform_seconds(bwi_transform_work work);
double bwi_combination_seconds(double limbs, double assignments, double addends);

/* Of so many rows, with the workers' room. */
double bwi_transform_bytes(double limbs, double rows, uint32_t workers);

/* For a product of `bits` bits, with its operands: by bwi_mul or by bwi_number_mul. */
bwi_cost bwi_mul_cost(double bits, uint32_t threads);

/* Of bwi_number_product, without the factors' own memory, and of bwi_number_set_decimal. */
bwi_cost bwi_number_product_cost(double bits, uint32_t threads);
bwi_cost bwi_conversion_cost(double bits, uint32_t threads);

#endif
