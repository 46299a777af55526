/* A natural number in the radix it was made in: binary from GMP, decimal from our transforms. */
#ifndef BW_ARITH_NUMBER_H
#define BW_ARITH_NUMBER_H

#include "boardwalk.h"

typedef struct {
    mpz_t binary;    /* the value while `limbs` is NULL, so a fresh number can be set through it */
    uint64_t *limbs; /* else the value in radix 10^limb_digits, lowest first, the top one not 0 */
    size_t length;
    uint32_t limb_digits;
} bwi_number;

/* Zero, in binary. Allocates nothing. */
void bwi_number_init(bwi_number *number);
void bwi_number_clear(bwi_number *number);
void bwi_number_swap(bwi_number *a, bwi_number *b);

/* Each call below that changes the radix checks its result, and gives BW_MISMATCH if it is wrong.
 */

bw_status bwi_number_get_mpz(mpz_t value, const bwi_number *number, bw_context *context);

/* The same for a decimal number, by GMP's reading of its text: a second, independent route. */
bw_status bwi_number_get_mpz_by_text(mpz_t value, const bwi_number *number, bw_context *context);

/* Sets a fresh number to `value` in a decimal radix. */
bw_status bwi_number_set_decimal(bwi_number *number, const mpz_t value, bw_context *context);

/* The value modulo a word below 2^62, from the limbs as they stand. */
uint64_t bwi_number_residue(const bwi_number *number, uint64_t modulus, uint32_t threads);

/* Its decimal digits, in pieces; or any text. BW_SYSTEM if the sink fails. */
bw_status bwi_number_write(const bwi_number *number, bw_sink_fn sink, void *data,
                           bw_context *context);
bw_status bwi_write_text(const char *text, size_t length, bw_sink_fn sink, void *data,
                         bw_context *context);

#endif
