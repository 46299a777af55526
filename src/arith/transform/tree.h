/* Long decimal numbers built from short ones by a tree of products, with no division. Only where
 * bwi_transform_usable. */
#ifndef BW_ARITH_TRANSFORM_TREE_H
#define BW_ARITH_TRANSFORM_TREE_H

#include "arith/number.h"
#include "base/job.h"

/* By GMP alone, in binary. */
void bwi_multiply_words(mpz_t product, const uint64_t *factors, size_t count);

void bwi_tree_product(bwi_number *product, const uint64_t *factors, size_t count, bwi_job *crew);

/* `value` is positive, and may be the number's own. */
void bwi_tree_convert(bwi_number *number, const mpz_t value, bwi_job *crew);

#endif
