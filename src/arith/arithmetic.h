/* Arithmetic on natural numbers that are going to be printed. Operands may be in either radix.
 * Large results are decimal where our transform runs, so that printing them is free; others are
 * binary. A result is any initialised number, and may be an operand. Nothing here admits its cost.
 * After a failure the result can only be cleared. */
#ifndef BW_ARITH_ARITHMETIC_H
#define BW_ARITH_ARITHMETIC_H

#include "arith/cost.h"
#include "arith/number.h"

/* The product of `count` words, none of them 0, by a tree on all the context's threads. It is
 * fastest if the words are of like size, such as primes packed until a word is full. */
bw_status bwi_number_product(bwi_number *product, const uint64_t *factors, size_t count,
                             bw_context *context);

/* Linear in the longer operand if the other is short. */
bw_status bwi_number_mul(bwi_number *product, const bwi_number *a, const bwi_number *b,
                         bw_context *context);
bw_status bwi_number_add(bwi_number *sum, const bwi_number *a, const bwi_number *b,
                         bw_context *context);
/* BW_INVALID if a < b. */
bw_status bwi_number_sub(bwi_number *difference, const bwi_number *a, const bwi_number *b,
                         bw_context *context);

/* Divides in place by a positive divisor of the number. The cost is the product of their lengths,
 * so the divisor should be short. */
void bwi_number_divexact(bwi_number *number, const mpz_t divisor);

#endif
