/* Faults that are linked in, and switched on by naming one in BOARDWALK_FAULT. */
#ifndef BW_TESTS_API_FAULTY_H
#define BW_TESTS_API_FAULTY_H

#include "arith/number.h"

bool has_fault(const char *name);

/* The conversions as the library has them. */
bwi_limbs sound_radix_to_decimal(const mpz_t value, bwi_job *job);
void sound_binary_tree(mpz_t value, const uint64_t *words, size_t count, bool converting,
                       bwi_job *job);

/* Turns a binary number into a decimal one, without a fault. */
void sound_make_decimal(bwi_number *number);

#endif
