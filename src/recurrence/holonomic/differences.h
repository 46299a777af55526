/* A polynomial's values at evenly spaced points, by one long addition each. */
#ifndef BW_RECURRENCE_HOLONOMIC_DIFFERENCES_H
#define BW_RECURRENCE_HOLONOMIC_DIFFERENCES_H

#include "base/algebra.h"

typedef struct {
    /* The forward differences at the next point, as signed digits of `width` bits. The lowest is
     * the value, plus the bias 2^(width - 1) that keeps it from borrowing. */
    mpz_t table, bias, higher;
    mp_bitcnt_t width;
    mpz_t *values; /* from the last run */
    size_t capacity;
} bwi_differences;

void bwi_differences_init(bwi_differences *table);
void bwi_differences_clear(bwi_differences *table);

/* Sets coefficient j to the difference of order j at `from`. */
void bwi_differences_at(fmpz_poly_t differences, const fmpz_poly_t polynomial, uint64_t from,
                        uint64_t spacing);
/* Each value that is to be taken has at most so many bits. */
void bwi_differences_start(bwi_differences *table, const fmpz_poly_t differences, ulong bits);
/* Sets the next so many values. */
void bwi_differences_run(bwi_differences *table, size_t count);

#endif
