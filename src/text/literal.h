/* One unsigned number as it is written: 1_000, 2.5e9, 1.00E+01, 0xff. */
#ifndef BW_TEXT_LITERAL_H
#define BW_TEXT_LITERAL_H

#include "boardwalk.h"
#include "text/span.h"

/* The digits, read in `base` as an integer, times 10^tens. Decimal digits neither start nor end
 * with 0, so the number is an integer exactly if `tens` is not negative. */
typedef struct {
    bwi_span digits; /* underscores and a point among them are passed over; empty for zero */
    int base;
    int64_t tens; /* saturates near 10^18 */
} bwi_literal;

/* Takes the longest literal off the text. False if it starts with none. */
bool bwi_literal_take(bwi_literal *literal, bwi_span *text);

/* At least the size of its value, within a few bits for each underscore. */
double bwi_literal_bits(const bwi_literal *literal);

/* Rounds down. The caller has checked the size. */
void bwi_literal_get_mpz(mpz_t number, const bwi_literal *literal);

/* BW_INVALID if a number in text from a file has the form that a spreadsheet rounds to. */
bw_status bwi_refuse_rounded(bwi_span text, bw_context *context);

#endif
