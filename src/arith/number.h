/* A natural number in the radix it was made in: binary from GMP, decimal from our transforms. */
#ifndef BW_ARITH_NUMBER_H
#define BW_ARITH_NUMBER_H

#include "arith/transform/balanced.h"

typedef struct {
    mpz_t binary;    /* the value while `limbs` is NULL, so a fresh number can be set through it */
    uint64_t *limbs; /* else the value in radix BWI_LIMB_RADIX, lowest first, the top one not 0 */
    size_t length;
} bwi_number;

/* Zero, in binary. Allocates nothing. */
void bwi_number_init(bwi_number *number);
void bwi_number_clear(bwi_number *number);

/* From balanced decimal digits. Says whether their number is negative. */
bool bwi_balanced_get_magnitude(bwi_number *magnitude, bwi_balanced number);

/* A call that changes the radix checks its result, and gives BW_MISMATCH if it is wrong. */

bw_status bwi_number_get_mpz(mpz_t value, const bwi_number *number, bw_context *context);

/* The same for a decimal number, by GMP's reading of its text: a second, independent route. */
bw_status bwi_number_get_mpz_by_text(mpz_t value, const bwi_number *number, bw_context *context);

/* Sets a fresh number to `value` in a decimal radix. */
bw_status bwi_number_set_decimal(bwi_number *number, const mpz_t value, bw_context *context);
bwi_cost bwi_conversion_cost(double bits, uint32_t threads);

/* The value modulo a word below 2^62, from the limbs as they stand. */
uint64_t bwi_number_residue(const bwi_number *number, uint64_t modulus);

/* Its decimal digits, in pieces; or any text. BW_SYSTEM if the sink fails. */
bw_status bwi_number_write(const bwi_number *number, bw_sink_fn sink, void *data,
                           bw_context *context);
bw_status bwi_write_text(const char *text, size_t length, bw_sink_fn sink, void *data,
                         bw_context *context);

/* Arithmetic on numbers that are going to be printed. Operands may be in either radix.
 * Large results are decimal where our transform runs, so that printing them is free; others are
 * binary. A result is any initialised number, and may be an operand. Nothing here admits its cost.
 * After a failure the result can only be cleared. */

/* The product of `count` words, none of them 0, by a tree on all the context's threads. It is
 * fastest if the words are of like size, such as primes packed until a word is full. It costs
 * bwi_tree_cost. */
bw_status bwi_number_product(bwi_number *product, const uint64_t *factors, size_t count,
                             bw_context *context);

/* Linear in the longer operand if the other is short. */
bw_status bwi_number_mul(bwi_number *product, const bwi_number *a, const bwi_number *b,
                         bw_context *context);
/* Adds to a sum, and spoils the addend. */
bw_status bwi_number_absorb(bwi_number *sum, bwi_number *addend, bw_context *context);
/* In place: the magnitude of the difference. */
bw_status bwi_number_distance(bwi_number *number, bool *is_below, const bwi_number *other,
                              bw_context *context);
/* In place. BW_INVALID if the result would be negative. */
bw_status bwi_number_sub(bwi_number *number, const bwi_number *less, bw_context *context);

/* Divides in place by a positive divisor of the number. The cost is the product of their lengths,
 * so the divisor should be short. */
void bwi_number_divexact(bwi_number *number, const mpz_t divisor);

/* ---- Large products on all cores: by our transform where it runs and wins, else by GMP ---- */

/* As mpz_mul: any signs, and the arguments may be the same. Small ones cost no more. */
void bwi_mul(mpz_t product, const mpz_t a, const mpz_t b, uint32_t threads);

/* The same, in work that can be cancelled. A product that GMP has begun runs to its end. */
void bwi_job_mul(mpz_t product, const mpz_t a, const mpz_t b, bwi_job *job);

/* Whether our transform takes a product whose shorter operand has so many bits. */
bool bwi_transform_wins(double bits);
/* By the transform whether it wins or not, where bwi_transform_usable. */
void bwi_mul_by_transform(mpz_t product, const mpz_t a, const mpz_t b, bwi_job *job);

/* For a product of `bits` bits, with its operands: by bwi_mul or by bwi_number_mul. */
bwi_cost bwi_mul_cost(double bits, uint32_t threads);

/* ---- Long numbers built from words by a tree: products, and conversions, unchecked ---- */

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
