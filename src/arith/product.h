/* Large products on all cores: by our transform where it runs and wins, else by GMP. */
#ifndef BW_ARITH_PRODUCT_H
#define BW_ARITH_PRODUCT_H

#include "base/cost.h"
#include "base/job.h"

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

#endif
