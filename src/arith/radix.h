/* Between binary and decimal limbs, unchecked. */
#ifndef BW_ARITH_RADIX_H
#define BW_ARITH_RADIX_H

#include "arith/transform/balanced.h"
#include "base/job.h"

/* `value` is not negative. The limbs are new. */
bwi_limbs bwi_radix_to_decimal(const mpz_t value, bwi_job *job);

void bwi_radix_to_binary(mpz_t value, const uint64_t *limbs, size_t length);

#endif
