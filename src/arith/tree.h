/* Long numbers built from words by a tree of products, with no division. */
#ifndef BW_ARITH_TREE_H
#define BW_ARITH_TREE_H

#include "arith/transform/balanced.h"
#include "base/cost.h"
#include "base/job.h"

/* Whether a number of so many words is best made by bwi_decimal_tree. */
bool bwi_decimal_tree_wins(double words);

/* The product of `count` >= 1 words, or if `converting`, the number whose binary limbs they are.
 * Only where bwi_transform_usable. */
bwi_limbs bwi_decimal_tree(const uint64_t *words, size_t count, bool converting, bwi_job *job);

/* The product by GMP alone. */
void bwi_binary_tree(mpz_t product, const uint64_t *factors, size_t count, bwi_job *job);

/* Of whichever tree wins, for a result of `bits` bits, without the words' own memory. */
bwi_cost bwi_tree_cost(double bits, uint32_t threads);

#endif
