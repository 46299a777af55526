/* Linked in place of kernel/radix.c: the same conversions, which flip a bit under the faults
 * "to-decimal" and "to-binary". */
#include "tests/api/faulty.h"

#include <stdlib.h>

#define bwi_radix_to_decimal sound_radix_to_decimal
#define bwi_radix_to_binary sound_radix_to_binary
#include "arith/radix.c" /* NOLINT(bugprone-suspicious-include) */
#undef bwi_radix_to_decimal
#undef bwi_radix_to_binary

bool has_fault(const char *name)
{
    const char *fault = getenv("BOARDWALK_FAULT");
    return fault != NULL && strcmp(fault, name) == 0;
}

void bwi_radix_to_decimal(bwi_number *number, const mpz_t value, bwi_job *crew)
{
    sound_radix_to_decimal(number, value, crew);
    if (has_fault("to-decimal") && number->length > 0)
        number->limbs[number->length / 2] ^= 1;
}

void bwi_radix_to_binary(mpz_t value, const uint64_t *limbs, size_t length, uint32_t threads)
{
    sound_radix_to_binary(value, limbs, length, threads);
    if (has_fault("to-binary"))
        mpz_combit(value, mpz_sizeinbase(value, 2) / 2);
}
