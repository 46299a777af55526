/* The leading term of a sequence with no negative term, on each residue class. */
#ifndef BW_RECURRENCE_GROWTH_ASYMPTOTICS_H
#define BW_RECURRENCE_GROWTH_ASYMPTOTICS_H

#include "recurrence/growth/dominant.h"

/* significand * 10^exponent. The significand is 0, or has exactly the digits asked for. */
typedef struct {
    mpz_t significand;
    int64_t exponent;
    bool is_exact;
    char *text; /* for the classes below the modulus */
} bwi_decimal;

/* a(n) ~ coefficient * n^power * base^n. Both numbers are 0 on a class that ends. */
typedef struct {
    bwi_decimal coefficient, base;
    slong power;
    bwi_dominant dominant; /* base^cycle */
} bwi_leading_term;

typedef struct {
    fmpz_poly_t polynomial;
    bwi_leading_term *terms; /* for n = 0, 1, ... modulo the cycle */
    uint64_t digits;
    size_t cycle;
    size_t studied; /* classes, for reporting progress */
    size_t modulus; /* the least divisor of the cycle with which the digits repeat */
    size_t fastest; /* a class whose base has the highest digits */
} bwi_asymptotics;

/* The first term is numbered `offset`. Clear the result whether or not this fails. */
bw_status bwi_asymptotics_init(bwi_asymptotics *growth, const bwi_linear_recurrence *sequence,
                               int64_t offset, uint64_t digits, bw_context *context);
void bwi_asymptotics_clear(bwi_asymptotics *growth);

/* Of the largest base. */
bw_status bwi_asymptotics_minimal_polynomial(fmpz_poly_t minimal, bwi_asymptotics *growth,
                                             bw_context *context);

#endif
