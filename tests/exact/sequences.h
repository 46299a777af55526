/* Random recurrences, and their terms by the plainest means. */
#ifndef BW_TESTS_EXACT_SEQUENCES_H
#define BW_TESTS_EXACT_SEQUENCES_H

#include "arith/number.h"
#include "recurrence/recurrence.h"

/* Monic, with a constant term that is not 0 and other coefficients up to `bits` bits. */
void random_monic(fmpz_poly_t polynomial, slong degree, uint64_t bits);

/* With the given polynomial and random first terms. */
void sequence_of(bwi_linear_recurrence *sequence, const fmpz_poly_t polynomial, slong preperiod);

/* Its polynomial has repeated, mirrored, cyclotomic and sparse factors, of up to that degree. */
void random_sequence(bwi_linear_recurrence *sequence, slong factor_degree);

/* A new vector of the first `count` terms. */
fmpz *stepped_terms(const bwi_linear_recurrence *sequence, slong count);

/* a(k) modulo a prime, for k past the pre-period, by FLINT's power of x. */
ulong term_modulo(const bwi_linear_recurrence *sequence, const mpz_t k, ulong prime);

void assert_number_is(const bwi_number *number, const fmpz_t wanted);

#endif
