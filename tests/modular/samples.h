/* Random sequences and moduli, and terms by routes that share nothing with those tested. */
#ifndef BW_TESTS_MODULAR_SAMPLES_H
#define BW_TESTS_MODULAR_SAMPLES_H

#include "recurrence/modular/residues.h"
#include "tests/support/support.h"

/* From a recurrence a(n + d) = the sum of rule[i] a(n + i) that holds from 0, and d terms. */
void sequence_from_rule(bwi_linear_recurrence *sequence, const slong *rule, const slong *terms,
                        slong order);

/* With pre-periods, repeated factors, polynomials in a power of x, and small primes in the
 * coefficients. Initialises the sequence. */
void random_sequence(bwi_linear_recurrence *sequence);

/* a(k) modulo M by FLINT's powers of x. */
void flint_term(mpz_t term, const bwi_linear_recurrence *sequence, const mpz_t k,
                const mpz_t modulus);

/* Initialises k as base^exponent + addend, unexpanded, and sets `written` to its value. */
void random_power(bwi_term_index *k, mpz_t written);

bwi_residues *reduced_sequence(const bwi_linear_recurrence *sequence, const mpz_t modulus);

/* A progress callback that counts down the int at `data`, and cancels at 0. */
bool cancel_later(void *data, const char *phase, double fraction);

#endif
