/* Large products on all cores: by our transform where it runs and wins, else by GMP. */
#ifndef BW_ARITH_PRODUCT_H
#define BW_ARITH_PRODUCT_H

#include "arith/cost.h"
#include "base/job.h"
#include "boardwalk.h"

/* As mpz_mul: any signs, and the arguments may be the same. Small ones cost no more. */
void bwi_mul(mpz_t product, const mpz_t a, const mpz_t b, uint32_t threads);

/* The same, in work that can be cancelled. A product that GMP has begun runs to its end. */
void bwi_job_mul(mpz_t product, const mpz_t a, const mpz_t b, bwi_job *crew);

/* Whether our transform takes a product whose shorter operand has so many bits. */
bool bwi_transform_wins(double bits);

#endif
