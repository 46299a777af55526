/* A table of x^(j 2^(w i)) for every w-bit digit j: a power then costs one product for each digit
 * of its exponent, and no squaring. */
#ifndef BW_RECURRENCE_MODULAR_WINDOWS_H
#define BW_RECURRENCE_MODULAR_WINDOWS_H

#include "recurrence/modular/quotient.h"

typedef struct {
    uint32_t digit_bits; /* w */
    uint32_t digits;
} bwi_windows_shape;

typedef struct {
    bwi_windows_shape shape;
    ulong *entries;
} bwi_windows;

/* Each entry costs one product, and holds d elements. */
double bwi_windows_entries(bwi_windows_shape shape);

/* The shape for exponents of up to `longest` bits with the fewest products, its own included, for
 * exponents of `total_bits` bits in all. It has no digits if not even the smallest fits. */
bwi_windows_shape bwi_windows_choose(uint64_t longest, double total_bits, double max_entries);

/* The table needs clearing only if this succeeds. */
bw_status bwi_windows_build(bwi_windows *table, const bwi_quotient *quotient,
                            bwi_windows_shape shape, bw_context *context);
void bwi_windows_clear(bwi_windows *table);

bool bwi_windows_cover(const bwi_windows *table, const mpz_t exponent);
void bwi_windows_power(bwi_remainder *power, const bwi_windows *table, const mpz_t exponent);

#endif
