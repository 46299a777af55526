/* What can be told of a count without the count: its digits, and the exponent of a prime in it. */
#ifndef BW_ARITH_CERTIFY_H
#define BW_ARITH_CERTIFY_H

#include "arith/weights.h"

/* ---- Decimal digits read off a ball, only when they are certain ---- */

/* What is known of a count's decimal digits. Zero has 1 digit, and its leading digits are 0. They
 * have the count's sign. If `is_rounding`, the count may be a fraction, `wanted` are places after
 * the point, and `leading` is the nearest integer to the count times 10^wanted, with ties to even.
 */
typedef struct {
    uint64_t wanted; /* else leading digits; at least 1 */
    bool is_rounding;
    const bwi_scale *scale; /* if set, a ball is multiplied by it before it is read */
    double whole_bits;      /* when rounding: those before the point, as far as a try has shown */
    bool is_certain;        /* if not, the next two mean nothing */
    mpz_t length, leading;  /* the second is all of the count if that is shorter than wanted */
} bwi_digits;

void bwi_digits_init(bwi_digits *digits, uint64_t wanted);
void bwi_digits_clear(bwi_digits *digits);

/* One try at a precision in bits, which may leave the digits uncertain. */
typedef bw_status (*bwi_digits_try_fn)(void *data, bwi_digits *digits, slong precision);

/* The driver of leading digits: tries at a rising precision until they are certain. BW_LIMIT if
 * they never are, or if a rounding is far too long to write. The count has at most about `bits`
 * bits, which may be INFINITY. */
bw_status bwi_certify_digits(bwi_digits *digits, double bits, bwi_digits_try_fn attempt, void *data,
                             bw_context *context);

/* The precision of its first try. */
slong bwi_first_precision(uint64_t wanted, double bits);

/* For a ball that holds the count: makes the digits certain, unless it leaves doubt. */
void bwi_digits_read(bwi_digits *digits, const arb_t ball, slong precision);

/* The same for a count that is in hand, whose denominator is positive, and 1 unless rounding. */
void bwi_digits_read_exact(bwi_digits *digits, const mpz_t numerator, const mpz_t denominator);
/* Sets how many digits a value in hand has, and its first `wanted` (all, if it is shorter). */
void bwi_digits_of_mpz(mpz_t digit_count, mpz_t leading, const mpz_t value, uint64_t wanted);

/* Without a sign; 1 for 0. */
uint64_t bwi_digit_count(const mpz_t value);

/* ---- The exponent of a prime p in a count, from its residues modulo rising powers of p ---- */

typedef struct {
    mpz_srcptr prime;
    bool is_certain;  /* if not, the next two mean nothing */
    bool is_infinite; /* the count is proved to be 0 */
    mpz_t exponent;
} bwi_valuation;

void bwi_valuation_init(bwi_valuation *valuation, const mpz_t prime);
void bwi_valuation_clear(bwi_valuation *valuation);

/* Takes the count modulo a power of p. Unless that is 0, it has the count's own exponent. */
void bwi_valuation_read(bwi_valuation *valuation, const mpz_t residue);

/* One try, modulo `power`, which may leave the valuation uncertain. */
typedef bw_status (*bwi_valuation_try_fn)(void *data, bwi_valuation *valuation, const mpz_t power);

/* The driver of valuations: squares the power from about `first_bits` on, until a try is certain.
 * BW_LIMIT if none is by 2^20 bits. */
bw_status bwi_find_valuation(bwi_valuation *valuation, size_t first_bits,
                             bwi_valuation_try_fn attempt, void *data, bw_context *context);

/* A power of the prime of at most so many bits, or else the prime. */
void bwi_prime_power_within(mpz_t power, const mpz_t prime, size_t bits);

#endif
