/* Linked in place of arith/tree.c: the same conversions, which flip a bit under the faults
 * "to-decimal" and "to-binary". */
#include "tests/api/faulty.h"

#include <stdlib.h>

#define bwi_radix_to_decimal sound_radix_to_decimal
#define bwi_binary_tree sound_binary_tree
#include "arith/tree.c" /* NOLINT(bugprone-suspicious-include) */
#undef bwi_radix_to_decimal
#undef bwi_binary_tree

bool has_fault(const char *name)
{
    const char *fault = getenv("BOARDWALK_FAULT");
    return fault != NULL && strcmp(fault, name) == 0;
}

bwi_limbs bwi_radix_to_decimal(const mpz_t value, bwi_job *job)
{
    const bwi_limbs decimal = sound_radix_to_decimal(value, job);
    if (has_fault("to-decimal") && decimal.length > 0)
        decimal.limbs[decimal.length / 2] ^= 1;
    return decimal;
}

void bwi_binary_tree(mpz_t value, const uint64_t *words, size_t count, bool converting,
                     bwi_job *job)
{
    sound_binary_tree(value, words, count, converting, job);
    if (converting && has_fault("to-binary"))
        mpz_combit(value, mpz_sizeinbase(value, 2) / 2);
}

void sound_make_decimal(bwi_number *number)
{
    const bwi_limbs decimal = sound_radix_to_decimal(number->binary, &(bwi_job){.threads = 1});
    number->limbs = decimal.limbs;
    number->length = decimal.length;
    while (number->length > 0 && number->limbs[number->length - 1] == 0)
        number->length--;
}
