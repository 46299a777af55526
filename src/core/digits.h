/* Decimal digits read off a ball, only when they are certain. */
#ifndef BW_CORE_DIGITS_H
#define BW_CORE_DIGITS_H

#include "boardwalk.h"
#include "core/ball.h"

/* For a ball that holds a positive integer: sets how many digits that has, and its first `wanted`
 * (at least 1; all of it if it is shorter). False, with nothing set, if the ball leaves doubt. */
bool bwi_digits_of_ball(mpz_t digit_count, mpz_t leading, const arb_t ball, uint64_t wanted,
                        slong precision);

/* The same for a value in hand, which may be 0. */
void bwi_digits_of_mpz(mpz_t digit_count, mpz_t leading, const mpz_t value, uint64_t wanted);

/* Of a value that is not negative; 1 for 0. */
uint64_t bwi_digit_count(const mpz_t value);

#endif
