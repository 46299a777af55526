/* Between binary and the limbs of a decimal bwi_number. */
#ifndef BW_ARITH_RADIX_H
#define BW_ARITH_RADIX_H

#include "arith/number.h"
#include "base/job.h"

enum { BWI_LIMB_DIGITS = 18 };
#define BWI_LIMB_RADIX UINT64_C(1000000000000000000)

/* Replaces the value by that of `limbs`, which it takes over. Top limbs may be 0. */
void bwi_number_adopt(bwi_number *number, uint64_t *limbs, size_t length);

/* `value` is not negative, and may be the number's own. */
void bwi_radix_to_decimal(bwi_number *number, const mpz_t value, bwi_job *crew);

void bwi_radix_to_binary(mpz_t value, const uint64_t *limbs, size_t length, uint32_t threads);

#endif
