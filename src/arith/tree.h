/* Long numbers built from words by a tree: products, and conversions of radix, unchecked. */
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

/* The same in binary: the product, or if `converting`, the number whose decimal limbs they are. */
void bwi_binary_tree(mpz_t value, const uint64_t *words, size_t count, bool converting,
                     bwi_job *job);

/* `value` is not negative. The limbs are new. */
bwi_limbs bwi_radix_to_decimal(const mpz_t value, bwi_job *job);

/* Of whichever tree wins, for a result of `bits` bits, without the words' own memory. */
bwi_cost bwi_tree_cost(double bits, uint32_t threads);

#endif
