/* Squaring a power of x modulo a polynomial, in decimal, within one block of memory. Only where
 * bwi_transform_usable. */
#ifndef BW_RECURRENCE_EXACT_SQUARING_H
#define BW_RECURRENCE_EXACT_SQUARING_H

#include "arith/transform/transform.h"

typedef struct {
    size_t order;
    bwi_balanced *power; /* coefficient i is row i */
    bwi_buffer memory;
    size_t row_size;
    bwi_transform transform;
    const bwi_combination *reduction; /* of 2 order coefficients */
    size_t growth;                    /* in that, as bwi_combine has it */
} bwi_decimal_power;

static inline double *bwi_power_row(const bwi_decimal_power *power, size_t index)
{
    return (double *)power->memory.start + index * power->row_size;
}

/* At most, once a square of so many limbs has been carried and reduced. */
static inline size_t bwi_reduced_limbs(size_t limbs, size_t growth)
{
    return bwi_combination_limbs(limbs + 3, growth);
}

/* Widens the rows for the square. The power is left where it was, in the first `order` of them. */
void bwi_widen_rows(bwi_decimal_power *power);

/* Squares it, and multiplies it by x if `odd`. That takes bwi_square_rows, once they are wide. */
void bwi_square_power(bwi_decimal_power *power, bool odd);

/* A square in halves: modulo Y - 1 and Y + 1, where Y is the radix to so many limbs, and if those
 * do not tell it, also its lowest limbs. Each takes half the room of the whole, or a little more.
 */
typedef struct {
    size_t limbs, low_limbs;
    size_t row_size, power_rows; /* for a half; the power lies in the first so many rows */
    size_t square_row_size;
    size_t size; /* of all the memory, in doubles */
} bwi_halves;

/* For a power of up to `limbs`, in rows of up to their size. They are at least 64 (growth + 4). */
bwi_halves bwi_halves_for(size_t order, size_t limbs, size_t growth);

/* The same as bwi_square_power, in less memory. */
void bwi_square_in_halves(bwi_decimal_power *power, bool odd, const bwi_halves *halves);

#endif
