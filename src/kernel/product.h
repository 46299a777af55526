/* Large products on all cores: by our transform where it runs and wins, else by GMP. */
#ifndef BW_KERNEL_PRODUCT_H
#define BW_KERNEL_PRODUCT_H

#include "boardwalk.h"
#include "core/limits.h"

/* As mpz_mul: any signs, and the arguments may be the same. Small ones cost no more. */
void bwi_mul(mpz_t product, const mpz_t a, const mpz_t b, uint32_t threads);

/* For a product of `bits` bits, with its operands. It serves for bwi_number_mul too. */
bwi_cost bwi_mul_cost(double bits, uint32_t threads);

#endif
