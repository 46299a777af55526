/* Small matrices of long integers, as arrays by rows. On our transform, each entry goes forward
 * once, and each sum of products comes back once. */
#ifndef BW_ARITH_INTEGER_MATRIX_H
#define BW_ARITH_INTEGER_MATRIX_H

#include "arith/transform/transform.h"
#include "base/algebra.h"

/* One thread's working memory, which is kept from one product to the next. */
typedef struct {
    bwi_transform transform;
} bwi_multiplier;

void bwi_multiplier_init(bwi_multiplier *multiplier, bwi_job *job);
void bwi_multiplier_clear(bwi_multiplier *multiplier);

#define BWI_SCALARS ((bwi_product_shape){1, 1, 1})

/* The product is apart from both factors. */
void bwi_integer_matrix_mul(fmpz *product, const fmpz *a, const fmpz *b, bwi_product_shape shape,
                            bwi_multiplier *multiplier);
/* On one thread, if so many of the products of two entries are not 0. */
bwi_cost bwi_integer_matrix_mul_cost(bwi_product_shape shape, double products, double a_bits,
                                     double b_bits);

/* Sets the quotients, which are apart from the dividends, if all are whole; and says whether they
 * are. That takes longer unless it `is_known`. */
bool bwi_integer_matrix_divide(fmpz *quotients, const fmpz *dividends, slong count,
                               const fmpz_t divisor, bool is_known, bwi_multiplier *multiplier);
double bwi_integer_matrix_divide_seconds(double count, double quotient_bits, double divisor_bits,
                                         bool is_known);

static inline double bwi_longest_bits(const fmpz *entries, slong count)
{
    return (double)labs(_fmpz_vec_max_bits(entries, count));
}

#endif
