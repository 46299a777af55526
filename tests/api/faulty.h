/* Faults that are linked in, and switched on by naming one in BOARDWALK_FAULT. */
#ifndef BW_TESTS_API_FAULTY_H
#define BW_TESTS_API_FAULTY_H

#include "arith/radix.h"

bool has_fault(const char *name);

/* The conversions as the library has them. */
void sound_radix_to_decimal(bwi_number *number, const mpz_t value, bwi_job *crew);
void sound_radix_to_binary(mpz_t value, const uint64_t *limbs, size_t length, uint32_t threads);

#endif
