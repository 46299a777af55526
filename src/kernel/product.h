/* Large products on all cores: by our transform where it runs and wins, else by GMP. */
#ifndef BW_KERNEL_PRODUCT_H
#define BW_KERNEL_PRODUCT_H

#include "boardwalk.h"
#include "kernel/cost.h"
#include "kernel/crew.h"

/* As mpz_mul: any signs, and the arguments may be the same. Small ones cost no more. */
void bwi_mul(mpz_t product, const mpz_t a, const mpz_t b, uint32_t threads);

/* The same, in work that can be cancelled. A product that GMP has begun runs to its end. */
void bwi_crew_mul(mpz_t product, const mpz_t a, const mpz_t b, bwi_crew *crew);

/* Whether our transform takes a product whose shorter operand has so many bits. */
bool bwi_transform_wins(double bits);

#endif
