/* From sums of up to 64 bits, one for each place, to balanced digits. A carry goes three places at
 * most, so whole vectors are done at once. */
#ifndef BW_ARITH_TRANSFORM_CARRY_H
#define BW_ARITH_TRANSFORM_CARRY_H

#include <stddef.h>
#include <stdint.h>

/* Eight places. */
typedef struct {
    _Alignas(32) int64_t even[4];
    int64_t odd[4];
} bwi_sums;

/* Writes 8 count digits, whose value is that of the sums modulo radix^(8 count). The radix is one
 * of kernel/balanced.h. */
void bwi_carry(int32_t *digits, const bwi_sums *sums, size_t count, int32_t radix);

#endif
