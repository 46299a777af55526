/* Far terms by powers of x modulo the polynomial, for sequences with no pre-period. Counts of any
 * size are the job of exact/; this serves where the terms stay short. */
#ifndef BW_RECURRENCE_JUMP_H
#define BW_RECURRENCE_JUMP_H

#include "recurrence/recurrence.h"

/* x^n modulo a monic polynomial of positive degree. The caller admits the cost. */
bw_status bwi_jump_power(fmpz_poly_t power, const fmpz_t n, const fmpz_poly_t polynomial,
                         bw_context *context);

/* The sum of power_i terms[i]: a(n), if `power` is x^n modulo the polynomial. */
void bwi_apply_power(fmpz_t value, const fmpz_poly_t power, const fmpz *terms);

/* a(n), for a positive order. The caller admits the cost. */
bw_status bwi_recurrence_jump(fmpz_t term, const bwi_linear_recurrence *sequence, const fmpz_t n,
                              bw_context *context);
bwi_cost bwi_recurrence_jump_cost(const bwi_linear_recurrence *sequence, const fmpz_t n);

/* Drops the first `skip` terms. It admits its own cost. */
bw_status bwi_recurrence_shift(bwi_linear_recurrence *sequence, uint64_t skip, bw_context *context);

#endif
